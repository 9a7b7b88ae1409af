package io.rowtap.source.rest;

import static java.util.stream.Collectors.joining;

import io.rowtap.RowtapException;
import io.rowtap.detect.LikelyParameters;
import io.rowtap.detect.LikelyParameters.Parameter;
import io.rowtap.detect.LikelyParameters.ParameterKind;
import io.rowtap.detect.PageSigns;
import io.rowtap.detect.PagingGuess;
import io.rowtap.http.HttpSettings;
import io.rowtap.http.Page;
import io.rowtap.http.Reply;
import io.rowtap.paging.DetectedPaging;
import io.rowtap.paging.PageCursor;
import io.rowtap.paging.PagingSettings;
import io.rowtap.row.HiddenColumns;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Settings;
import io.rowtap.source.ReadRequest;
import io.rowtap.source.TableSession;
import io.rowtap.source.Uris;
import io.rowtap.source.rest.PagingTries.Effect;
import io.rowtap.text.Numbers;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the paging of a call that names none, where its first page has no link to follow. */
final class PagingDiscovery {
    /** A source may answer every unknown parameter with an empty page. */
    private static final int MOST_OPEN = 3;

    final FoundPaging found;
    private final TableSession session;

    /** Those of the search that is under way. */
    private final Map<String, Optional<TriedRows>> replies = new HashMap<>();

    PagingDiscovery(TableSession session, String site) {
        this.session = session;
        this.found = new FoundPaging(session.learned(), site);
    }

    /** A call's settings, with the paging that has been found. */
    Settings over(Settings settings) {
        if (found.settings().isEmpty()) {
            return settings;
        }
        session.detectedSettings().clear();
        session.detectedSettings().putAll(found.settings());
        return Settings.of(found.settings()).with(PagingSettings.URL_PATH, "").over(settings);
    }

    /** Whether there may be a second page one day, though the first stays as it is. */
    boolean isOpen() {
        return !found.open().orElse(List.of()).isEmpty();
    }

    /**
     * Is shown the page at which a read would end. True if it has found a way to more, so that the page must be read again.
     *
     * @param next the page after it, if its style names one
     * @throws RowtapException if the page shows that there is more, and nothing leads to it
     */
    boolean findsMoreAfter(
            Page page, PageCursor at, @Nullable PageCursor next, Reply reply, HttpSource source, ReadRequest request) {
        Settings settings = source.resource().context.settings();
        PageSigns signs = source.resource().signsOf(page);
        boolean followsLinks = source.resource().paging instanceof DetectedPaging;
        if (followsLinks && (signs.saysLastPage() || DetectedPaging.hasLink(page))) {
            return false;
        } else if (followsLinks && at.isFirst()) {
            return (settings.get(HttpSettings.METHOD).equals("GET") && allowsTries(settings))
                    ? search(page, signs, reply, source, request)
                    : readConnection(page, signs, reply, settings);
        }
        // Rows come and go during a run, so a total counts only if a whole page is missing, and the URL has skipped
        // none.
        boolean fromStart = parametersOf(settings).keySet().stream().noneMatch(LikelyParameters::isCounted);
        Optional<String> sign = followsLinks
                ? signs.flag()
                        .or(signs::nextToken)
                        .or(() -> signs.totalAbove(page.rowsBefore() + 2L * page.rows())
                                .filter(unused -> fromStart))
                : signs.flag();
        sign.filter(unused -> page.rows() > 0).ifPresent(place -> refuse(signs.describe(place), remedy(signs)));
        GuessedTotals totals =
                new GuessedTotals(found.settings(), new TrialRequests(source, request, new HashMap<>()), signs);
        boolean full = page.rows()
                >= Math.max(1, Math.max(at.largestBefore(), source.known().fullPage()));
        OptionalLong count = numberIn(
                next == null || next.value() == null ? null : next.value().text());
        if (full && count.isPresent() && totals.hasRowsAt(count.getAsLong(), page.rows())) {
            adopt(totals.withoutTotal());
            return true;
        }
        return false;
    }

    private static boolean allowsTries(Settings settings) {
        return settings.has(PagingSettings.TRY_PARAM) || !settings.mentions(PagingSettings.TRY_PARAM);
    }

    private static Map<String, String> parametersOf(Settings settings) {
        return Uris.writtenParameters(settings, settings.family(HttpSettings.PARAM));
    }

    /** A sign of more other than a token. The total of an empty page may be that of rows which a filter has left out. */
    private static Optional<String> countedSign(Page page, PageSigns signs, Reply reply) {
        return signs.flag()
                .or(() -> signs.totalAbove(page.rows()).or(signs::pagesAboveOne).filter(unused -> page.rows() > 0))
                .map(signs::describe)
                .or(() -> Optional.of("its status is 206").filter(unused -> reply.status() == 206));
    }

    /** A token that may well be something else, such as {@code utc_offset}, is a sign only beside a round number of rows. */
    private static Optional<String> tokenSign(Page page, PageSigns signs) {
        return (LikelyParameters.isRound(page.rows()) ? signs.likelyToken() : signs.nextToken()).map(signs::describe);
    }

    private boolean search(Page page, PageSigns signs, Reply reply, HttpSource source, ReadRequest request) {
        Map<String, String> written = parametersOf(source.resource().context.settings());
        Optional<String> named = source.resource().context.settings().find(PagingSettings.TRY_PARAM);
        named.ifPresent(name -> written.putIfAbsent(name, ""));
        Optional<String> counted = countedSign(page, signs, reply);
        // A source may give a token with every page. Once that has led to an empty one, it is no news.
        Optional<List<String>> open = found.open()
                .filter(names -> counted.isEmpty() && (tokenSign(page, signs).isEmpty() || !names.isEmpty()));
        if (counted.isEmpty()
                && (open.filter(List::isEmpty).isPresent()
                        || (signs.likelyToken().isEmpty()
                                && named.isEmpty()
                                && !mayBeCut(page, signs, reply, written)))) {
            return false;
        }
        TrialRequests requests = new TrialRequests(source, request, replies);
        PagingTries tries =
                new PagingTries(requests, reply.body().isOrdinary() ? requests.read(reply) : requests.again(), signs);
        Map<Parameter, Effect> effects = new LinkedHashMap<>();
        for (Parameter parameter : LikelyParameters.of(signs, written, tries.ownIds())) {
            OptionalLong own = numberIn(written.get(parameter.name()));
            boolean isToken = parameter.kind() == ParameterKind.TOKEN;
            // A parameter that the request fills with something else, such as a date or its mark, is not for paging.
            boolean free = page.url().queryParameter(parameter.name()) == null
                    || own.isPresent()
                    || (isToken && written.containsKey(parameter.name()));
            if (free
                    && (isToken || page.rows() > 0)
                    && open.map(names -> names.contains(parameter.name())).orElse(true)
                    && tries.mayGoOn()) {
                PagingTries.Finding finding = tries.test(parameter, own);
                if (finding.settings().containsKey(PagingSettings.NUMBER_PARAM) && counted.isEmpty()) {
                    requests.learnEnd(parameter.name());
                }
                if (finding.effect() == Effect.PAGES) {
                    Map<String, String> settings = withEndSignals(
                            finding.settings(),
                            signs,
                            page,
                            source.resource().context.settings());
                    GuessedTotals totals = new GuessedTotals(settings, requests, signs);
                    adopt(totals.isTooLow(page.rows()) ? totals.withoutTotal() : settings);
                    return true;
                }
                effects.put(parameter, finding.effect());
            }
        }
        boolean tokenIsExplained = effects.entrySet().stream()
                .anyMatch(tried -> tried.getKey().kind() == ParameterKind.TOKEN && tried.getValue() == Effect.EMPTY);
        if (open.isPresent() && !tokenIsExplained && tokenSign(page, signs).isPresent()) {
            found.setOpen(List.of());
            return search(page, signs, reply, source, request);
        }
        conclude(
                effects, requests, counted.or(() -> tokenSign(page, signs).filter(unused -> !tokenIsExplained)), signs);
        return false;
    }

    private static OptionalLong numberIn(@Nullable String text) {
        return text != null && Numbers.isPlain(text, 9, false)
                ? OptionalLong.of(Long.parseLong(text))
                : OptionalLong.empty();
    }

    private static boolean mayBeCut(Page page, PageSigns signs, Reply reply, Map<String, String> written) {
        boolean document = reply.body().start(256).matches("(?s)\\s*[{\\[<].*");
        return page.rows() > 0
                && !signs.hasEmptyLink()
                && ((document && LikelyParameters.isRound(page.rows()))
                        || signs.mayCountMoreThan(page.rows())
                        || written.entrySet().stream()
                                .anyMatch(given -> LikelyParameters.isOfPaging(given.getKey(), given.getValue())));
    }

    /** No try has found a second page. A source that ignores what it does not know may refuse a page past its last, so that stays open too. */
    private void conclude(
            Map<Parameter, Effect> effects, TrialRequests requests, Optional<String> unexplained, PageSigns signs) {
        List<String> earlier = found.open().orElse(List.of());
        List<String> open = effects.entrySet().stream()
                .filter(tried -> tried.getValue() == Effect.EMPTY
                        || (tried.getValue() == Effect.REFUSED
                                && (requests.takesUnknownParameters()
                                        || earlier.contains(tried.getKey().name()))))
                .sorted(Comparator.comparing(tried -> tried.getValue() != Effect.EMPTY))
                .map(tried -> tried.getKey().name())
                .distinct()
                .limit(MOST_OPEN)
                .toList();
        int count = requests.count();
        replies.clear();
        effects.entrySet().stream()
                .filter(tried -> tried.getValue() == Effect.OTHER_ROWS
                        && LikelyParameters.isOnlyForPaging(tried.getKey().name()))
                .findFirst()
                .ifPresent(tried -> refuse(
                        "the parameter " + tried.getKey().name()
                                + " brings other rows, but not as the page after these",
                        remedy(signs)));
        unexplained.ifPresent(sign -> refuse(sign + ", and " + count + " tries brought no other rows", remedy(signs)));
        if (found.open().isEmpty()) {
            session.monitor()
                    .note("one page is all that " + count + " tries found"
                            + (open.isEmpty() ? "" : "; later runs try " + String.join(", ", open) + " again"));
        }
        // An empty page has been tried with tokens alone.
        if (effects.keySet().stream().anyMatch(parameter -> parameter.kind() != ParameterKind.TOKEN)
                || !open.isEmpty()) {
            found.setOpen(open);
        }
    }

    /** For a request that is not tried, such as one with a body. A GraphQL connection says by itself how it is paged. */
    private boolean readConnection(Page page, PageSigns signs, Reply reply, Settings settings) {
        Optional<String> cursor = signs.nextToken().filter(place -> place.endsWith("/pageInfo/endCursor"));
        Optional<String> variable = cursor.flatMap(place -> PagingGuess.afterVariable(
                settings.written(HttpSettings.DATA.key()),
                place.replaceAll("/pageInfo/endCursor$", "").replaceAll(".*/", "")));
        if (variable.isPresent()) {
            adopt(withEndSignals(
                    Map.of(
                            PagingSettings.TOKEN_PATH,
                            cursor.orElseThrow(),
                            PagingSettings.TOKEN_PARAM,
                            "body:/variables/" + variable.get()),
                    signs,
                    page,
                    settings));
            return true;
        }
        countedSign(page, signs, reply)
                .or(() -> tokenSign(page, signs).filter(unused -> page.rows() > 0))
                .ifPresent(sign -> refuse(
                        sign,
                        cursor.isPresent()
                                ? "Give the query a variable for after, as in after: $cursor"
                                : remedy(signs)));
        if (allowsTries(settings)
                && LikelyParameters.isRound(page.rows())
                && found.open().isEmpty()) {
            session.monitor()
                    .warn("its reply has " + page.rows()
                            + " rows, which may be one page of several, and only a GET is tried for more. "
                            + remedy(signs));
            found.setOpen(List.of());
        }
        return false;
    }

    /** A style's settings, with the signals by which its end is known. */
    private static Map<String, String> withEndSignals(
            Map<Setting<?>, String> style, PageSigns signs, Page page, Settings given) {
        Map<String, String> settings = new TreeMap<>();
        style.forEach((setting, value) -> settings.put(setting.key(), value));
        if (style.containsKey(PagingSettings.KEY_PATH)
                && HiddenColumns.of(given).hides(style.get(PagingSettings.KEY_PATH))) {
            refuse(
                    "it is paged by " + style.get(PagingSettings.KEY_PATH) + ", whose values would go into the offsets",
                    "Take that out of exclude.columns and hash.columns");
        }
        signs.flag()
                .filter(signs::tellsOfPages)
                .ifPresent(place -> settings.put(
                        (signs.at(place).isTrue() ? PagingSettings.MORE_PATH : PagingSettings.LAST_PATH).key(), place));
        Optional<String> total = signs.totalAbove(page.rows());
        total.ifPresent(place -> settings.put(PagingSettings.TOTAL_PATH.key(), place));
        // The last page of a source that counts from 0 is not the number of its pages.
        signs.pagesAboveOne()
                .filter(place -> total.isEmpty()
                        && style.containsKey(PagingSettings.NUMBER_PARAM)
                        && !style.containsKey(PagingSettings.START))
                .ifPresent(place -> settings.put(PagingSettings.COUNT_PATH.key(), place));
        return settings;
    }

    private void adopt(Map<String, String> settings) {
        session.monitor()
                .note("it is paged by "
                        + settings.entrySet().stream().map(Object::toString).collect(joining(", ")));
        found.setSettings(settings);
        replies.clear();
    }

    private static String remedy(PageSigns signs) {
        return signs.likelyToken()
                .map(place ->
                        "Set page.token.path=" + place + ", and page.token.param to where the API takes that token")
                .orElse(
                        "Set page.number.param, page.offset.param, page.token.path or page.key.path, as the API's manual says");
    }

    private static void refuse(String sign, String remedy) {
        throw new RowtapException("there seem to be more pages, but nothing is known to lead to them: " + sign + ". "
                + remedy + ". If one page is all, set page.url.path to nothing");
    }
}
