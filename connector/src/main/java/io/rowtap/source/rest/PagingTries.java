package io.rowtap.source.rest;

import io.rowtap.detect.LikelyParameters;
import io.rowtap.detect.LikelyParameters.Parameter;
import io.rowtap.detect.PageSigns;
import io.rowtap.paging.PagingSettings;
import io.rowtap.settings.Setting;
import io.rowtap.token.Cell;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Judges by its replies whether a parameter leads from one first page to the next. */
final class PagingTries {
    private static final int MOST_REQUESTS = 25;

    /** As many as it takes to test one parameter, and to learn the end. */
    private static final int REQUESTS_IN_HAND = 5;

    enum Effect {
        /** It brings the rows of the plain request, or nothing of their kind. */
        NONE,
        REFUSED,
        /** It brings an empty page, and may lead to rows one day. */
        EMPTY,
        /** It brings other rows, but not in the way that a page does. */
        OTHER_ROWS,
        PAGES
    }

    /** @param settings those that page by the parameter; none unless it does */
    record Finding(Effect effect, Map<Setting<?>, String> settings) {}

    private final TrialRequests requests;
    private final PageSigns signs;
    private final TriedRows first;
    private final Optional<String> id;

    /** The columns that rows are known by, as others may differ in every reply. Null until rows are compared. */
    private @Nullable Set<String> identity;

    /** @param plain the rows of the request as it is */
    PagingTries(TrialRequests requests, Optional<TriedRows> plain, PageSigns signs) {
        this.requests = requests;
        this.signs = signs;
        this.first = plain.orElse(TriedRows.EMPTY);
        this.id = first.id();
    }

    /** The ids, if they are the rows' own and not those of something that the rows refer to. */
    List<String> ownIds() {
        return id.filter(column -> LikelyParameters.rankAsId(column) < 2)
                .map(first::valuesAt)
                .orElse(List.of());
    }

    /** False once the budget is spent, or the plain request has shown that its rows differ every time. */
    boolean mayGoOn() {
        return requests.count() + REQUESTS_IN_HAND <= MOST_REQUESTS
                && (identity == null || id.isPresent() || isSteady());
    }

    private TriedRows known(TriedRows rows) {
        identity = identity != null
                ? identity
                : id.map(Set::of)
                        .orElseGet(() -> first.steadyColumns(requests.again().orElse(TriedRows.EMPTY)));
        return rows.only(identity);
    }

    private boolean isSteady() {
        return first.size() == 0
                || requests.again()
                        .filter(again -> known(again).sharedWith(known(first)) > 0)
                        .isPresent();
    }

    /** @param own the number that the request itself gives the parameter */
    Finding test(Parameter parameter, OptionalLong own) {
        String name = parameter.name();
        return switch (parameter.kind()) {
            case TOKEN ->
                confirm(
                        effectOf(name, signs.at(parameter.token())),
                        () -> Map.of(PagingSettings.TOKEN_PATH, parameter.token(), PagingSettings.TOKEN_PARAM, name));
            case LAST_ID -> {
                Cell last = Cell.string(ownIds().get(first.size() - 1));
                yield confirm(
                        effectOf(name, last),
                        () -> hasOnlyOthers(name, last)
                                ? Map.of(PagingSettings.KEY_PATH, id.orElseThrow(), PagingSettings.TOKEN_PARAM, name)
                                : Map.of());
            }
            case OFFSET ->
                confirmCounted(
                        effectOf(name, Cell.of(own.orElse(0) + first.size())), leadsOn -> asOffset(name, own, leadsOn));
            case NUMBER ->
                confirmCounted(effectOf(name, Cell.of(own.orElse(1) + 1)), leadsOn -> asNumber(name, own, leadsOn));
        };
    }

    /** Whether an offset or a number brings rows that are neither the first page's nor those of the one before it. */
    boolean leadsPast(String parameter, long before, long next) {
        return effectOf(parameter, Cell.of(next)) == Effect.PAGES
                && !known(rowsAt(parameter, next)).repeats(known(rowsAt(parameter, before)));
    }

    private TriedRows rowsAt(String parameter, long count) {
        return requests.with(parameter, Cell.of(count)).orElse(TriedRows.EMPTY);
    }

    private Effect effectOf(String parameter, Cell value) {
        TriedRows rows = requests.with(parameter, value).orElse(null);
        if (rows == null || rows.size() == 0) {
            return rows == null ? Effect.REFUSED : Effect.EMPTY;
        }
        // One row of another kind is a message.
        boolean alike = rows.hasShapeOf(first);
        return (alike ? known(rows).repeats(known(first)) : rows.size() == 1) || !isSteady()
                ? Effect.NONE
                : alike ? Effect.PAGES : Effect.OTHER_ROWS;
    }

    /** @param settings asked if the try has brought other rows of the same shape; none if they fail a further check */
    private static Finding confirm(Effect effect, Supplier<Map<Setting<?>, String>> settings) {
        Map<Setting<?>, String> found = effect == Effect.PAGES ? settings.get() : Map.of();
        return new Finding(effect == Effect.PAGES && found.isEmpty() ? Effect.OTHER_ROWS : effect, found);
    }

    /** An empty page may also come of counting in another way than the try has, so a count is looked at more closely even then. */
    private static Finding confirmCounted(Effect effect, Function<Boolean, Map<Setting<?>, String>> settings) {
        Map<Setting<?>, String> ofEmpty = effect == Effect.EMPTY ? settings.apply(false) : Map.of();
        return ofEmpty.isEmpty() ? confirm(effect, () -> settings.apply(true)) : new Finding(Effect.PAGES, ofEmpty);
    }

    /** Moves the offset by two rows, which shows whether it counts from 0, from 1, or in pages. */
    private Map<Setting<?>, String> asOffset(String name, OptionalLong own, boolean leadsOn) {
        long start = own.orElse(0);
        int step = Math.min(2, first.size() - 1);
        Optional<TriedRows> moved = step == 0
                ? Optional.empty()
                : requests.with(name, Cell.of(start + step)).map(this::known);
        boolean fromOne = own.isEmpty()
                && moved.filter(rows -> rows.isShifted(known(first), step - 1)).isPresent();
        if (fromOne || moved.filter(rows -> rows.isShifted(known(first), step)).isPresent()) {
            return counted(PagingSettings.OFFSET_PARAM, name, fromOne ? 1 : start, 0);
        } else if (step > 0 && effectOf(name, Cell.of(start + step)) == Effect.PAGES) {
            return asNumber(name, own, effectOf(name, Cell.of(own.orElse(1) + 1)) == Effect.PAGES);
        }
        // Some sources take only multiples of their page size, and refuse or round down any other offset.
        boolean takesMultiples = leadsOn
                && name.matches("(?i).*(offset|skip)]?")
                && hasOnlyOthers(name, Cell.of(start + first.size()))
                && moved.map(known(first)::equals).orElse(true);
        return takesMultiples ? counted(PagingSettings.OFFSET_PARAM, name, start, 0) : Map.of();
    }

    private Map<Setting<?>, String> asNumber(String name, OptionalLong own, boolean leadsOn) {
        if (own.isPresent() || bringsFirstPage(name, 1)) {
            return leadsOn ? counted(PagingSettings.NUMBER_PARAM, name, own.orElse(1), 1) : Map.of();
        }
        return effectOf(name, Cell.of(1)) == Effect.PAGES && bringsFirstPage(name, 0)
                ? counted(PagingSettings.NUMBER_PARAM, name, 0, 1)
                : Map.of();
    }

    private static Map<Setting<?>, String> counted(Setting<?> style, String name, long start, long usualStart) {
        return start == usualStart
                ? Map.of(style, name)
                : Map.of(style, name, PagingSettings.START, String.valueOf(start));
    }

    /** A page that is asked for by its number may have another size. */
    private boolean bringsFirstPage(String name, long number) {
        return requests.with(name, Cell.of(number))
                .map(this::known)
                .filter(rows -> rows.repeats(known(first)) || known(first).repeats(rows))
                .isPresent();
    }

    private boolean hasOnlyOthers(String name, Cell value) {
        return requests.with(name, value)
                .filter(rows -> known(rows).sharedWith(known(first)) == 0)
                .isPresent();
    }
}
