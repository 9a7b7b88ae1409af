package io.rowtap.paging;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.http.Locator;
import io.rowtap.http.Target;
import io.rowtap.offset.Cursor;
import io.rowtap.row.Column;
import io.rowtap.row.ColumnType;
import io.rowtap.row.Layout;
import io.rowtap.row.Row;
import io.rowtap.token.Cell;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Leads a guard through pages that are written as text. A page is its ids ({@code 1-3}, or {@code none}) and then any of
 * {@code >token}, {@code total=9}, {@code pages=3}, {@code more}, {@code last} and {@code unfinished}.
 */
final class Walk {
    private static final Layout LAYOUT =
            new Layout("t", List.of(new Column("id", ColumnType.of(ColumnType.Base.LONG)).named("id", true)));
    private static final Target AT = new Target(Target.Carrier.QUERY, "at");

    final List<String> asked = new ArrayList<>();
    final List<Object> sent = new ArrayList<>();
    PagingGuard guard;
    PagingGuard.Verdict verdict;
    PageSummary last;

    private final String style;
    private final Paging paging;
    private final PagingLimits limits;

    /**
     * @param style {@code offset}, {@code number}, {@code key}, {@code token} or {@code link} (a token that counts pages), and any of {@code start=}, {@code size=}, {@code full=},
     *     {@code hides}, {@code tail}, {@code overlap}, {@code stop} and {@code continue}
     */
    Walk(String style) {
        this.style = style;
        boolean hides = style.contains("hides");
        int size = number(style, "size=").orElse(0L).intValue();
        Optional<Long> start = number(style, "start=");
        Boolean pastEmpty = style.matches(".*(stop|continue).*") ? style.contains("continue") : null;
        this.limits = new PagingLimits(size, size, 0, hides, List.of(), List.of("at"), pastEmpty)
                .withKnownFull(number(style, "full=").orElse(0L));
        this.paging = style.startsWith("offset")
                ? new OffsetPaging(AT, start.orElse(0L), hides ? size : 0)
                : style.startsWith("number")
                        ? new NumberPaging(AT, start.orElse(1L), hides)
                        : new TokenPaging(
                                style.startsWith("key") ? PagingSettings.KEY_PATH : PagingSettings.TOKEN_PATH,
                                Locator.parse(style.startsWith("link") ? "/next_page" : "/next"),
                                AT,
                                start.map(Cell::of).orElse(null));
        from(PageCursor.at(null));
    }

    private static Optional<String> word(String text, String prefix) {
        return Stream.of(text.split(" +", -1))
                .filter(word -> word.startsWith(prefix))
                .map(word -> word.substring(prefix.length()))
                .findFirst();
    }

    private static Optional<Long> number(String text, String prefix) {
        return word(text, prefix).map(Long::valueOf);
    }

    Walk from(PageCursor cursor) {
        guard = new PagingGuard(paging, limits, style.contains("tail"), style.contains("overlap"), cursor);
        return this;
    }

    /** A new guard, which knows only what an offset holds. */
    Walk restart() {
        return from(PageCursor.of(Cursor.stored(guard.current().fields())));
    }

    /** Rows of the ids in {@code 1-3}. */
    static List<Row> rows(String ids) {
        String[] ends = ids.split("-", 2);
        return ids.equals("none")
                ? List.of()
                : LongStream.rangeClosed(Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1]))
                        .mapToObj(id -> row(id, (int) id))
                        .toList();
    }

    static Row row(long id, int ordinal) {
        return new Row(LAYOUT, new Object[] {id}, false, null, place -> "row " + place, ordinal);
    }

    private Cell value() {
        return guard.current().isFirst() ? paging.first() : guard.current().value();
    }

    PageSummary summary(String page, int rows) {
        return new PageSummary(
                rows,
                paging.countsByItself()
                        ? paging.foresee(value(), rows)
                        : word(page, ">").map(Cell::string).orElse(null),
                paging.emptyPagesBelieved(),
                page.contains("unfinished"),
                new EndSignals.Values(
                        word(page, "more")
                                .map(any -> true)
                                .or(() -> word(page, "last").map(any -> false)),
                        "the flag",
                        number(page, "total="),
                        number(page, "pages=")));
    }

    /** Pages with commas between them. {@code restart} stands for one of the task, and {@code -} for nothing. */
    Walk through(String pages) {
        for (String page : pages.split(", *", -1)) {
            if (page.equals("restart")) {
                restart();
            } else if (!page.equals("-")) {
                read(page, rows(page.split(" ", 2)[0]));
            }
        }
        return this;
    }

    Walk read(String page, List<Row> rows) {
        assertThat(verdict == null ? null : verdict.ending())
                .as("the ending before " + page)
                .isNull();
        asked.add(value() == null ? "-" : value().text());
        List<Row> unsent = guard.unsent(rows);
        last = summary(page, rows.size());
        verdict = guard.after(last);
        if (!verdict.repeat()) {
            unsent.forEach(row -> sent.add(row.get(0)));
        }
        return this;
    }
}
