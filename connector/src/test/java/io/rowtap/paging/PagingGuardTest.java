package io.rowtap.paging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtap.RowtapException;
import io.rowtap.engine.Rig;
import io.rowtap.row.Column;
import io.rowtap.row.ColumnType;
import io.rowtap.row.Layout;
import io.rowtap.row.Row;
import io.rowtap.source.Outcome;
import io.rowtap.source.ReadRequest;
import io.rowtap.token.Cell;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Styles and pages are written as {@link Walk} reads them. */
class PagingGuardTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            offset              | 1-3, 4, 5-7, none                        | 0 3 4 7   | 7 | is empty
            offset start=1      | 1-3 total=6, 4-6 total=6                 | 1 4       | 6 | all 6 rows
            offset start=4      | 1-3 total=9, 4-6 total=9                 | 4 7       | 6 | all 9 rows
            offset              | 1-3 total=3 more, 4-6 last               | 0 3       | 6 | the flag says
            offset              | 1-3 total=8, 4-6 total=8, none           | 0 3 6     | 6 | is empty
            offset hides size=3 | 1-2 total=9, none total=9, 3 total=9     | 0 3 6     | 3 | all 9 rows
            offset hides size=3 | 1 total=8, none total=8, none            | 0 3 6     | 1 | is empty
            offset              | 1-3, 1-3 last                            | 0 3       | 3 | repeats
            offset tail         | 1-3 total=30, none total=30              | 0 3       | 3 | is empty
            number              | 1-3 pages=3, none pages=3, 4 pages=3     | 1 2 3     | 4 | all 3 pages
            number start=0      | 1-3 pages=2, 4 pages=2                   | 0 1       | 4 | all 2 pages
            number start=3      | 1-3 pages=4, 4 pages=4                   | 3 4       | 4 | all 4 pages
            number              | 1-3 total=6, 4 total=6, 5-6 total=6      | 1 2 3     | 6 | all 6 rows
            number              | 1-3 total=7, none total=7, 4 total=7, none total=7 | 1 2 3 4 | 4 | is empty
            number              | 1-3 total=6, none total=6                | 1 2       | 3 | FAILS promises 6 rows
            number hides size=3 | 1-2 total=6, 3 total=6                   | 1 2       | 3 | all 6 rows
            number              | 1-3 more, none more, 4 last              | 1 2 3     | 4 | the flag says
            number continue     | 1-3, none, 4 last                        | 1 2 3     | 4 | the flag says
            number              | 1-3, 1-3, 1-3                            | 1 2 3     | 3 | repeats
            number              | 1-3, 1-3, 4-6, 4-6, 7, none              | 1 2 3 4 5 6 | 7 | is empty
            number              | 1-3, restart, 1-3, restart, 4, none      | 1 2 3 4   | 4 | is empty
            number              | 1-3 total=3 more, 1-3 total=3 last       | 1 2       | 3 | repeats
            number              | 1-3 total=4, 1-3 total=4, 1-3 total=4    | 1 2 3     | 3 | FAILS ignores the page number
            number              | 1-3 more, 4 more, 4 more, 4 more         | 1 2 3 4   | 4 | FAILS says that there is more
            number stop         | 1-3 more, none more                      | 1 2       | 3 | FAILS Check page.number.param
            offset              | 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1          | 0 1 2 3 4 5 6 7 8 9 10 | 1 | FAILS ignores the offset. Check page.offset.param
            token               | 1-3 >a, none >b, 4                       | - a b     | 4 | no next page at /next
            token               | 1-3 total=3 >a, 4 total=3                | - a       | 4 | no next page
            token stop          | 1-3 >a, none >b                          | - a       | 3 | is empty
            token               | 1-3 >a, 4 >a, 4 >a                       | - a a     | 4 | this one again
            token start=5       | 1-3 >5                                   | 5         | 3 | this one again
            token               | 1-3 >a, 4-5 >b, 4-5 >b                   | - a b     | 5 | this one again
            token               | 1-3 >a, 4-6 >b, 4-6 >b                   | - a b     | 6 | this one again
            token               | 1-3 >a, 4-6 >a, 4-6 >a                   | - a a     | 6 | this one again
            token               | 1-3 >a, 4-6 >a, restart, 3-7 >a          | - a a     | 6 | this one again
            token               | 1-3 >a, 4-6 last >a                      | - a       | 6 | the flag says
            token               | 1-3 >a, 4-6 >a, 7-9 >a                   | - a a     | 6 | FAILS keeps the position itself
            token               | 1-3 >a, 4-6 total=7 >a, restart, 7 >a    | - a a     | 6 | FAILS keeps the position itself
            token               | 1-3 >a, 4-6 >a, none >a                  | - a a     | 6 | FAILS keeps the position itself
            token               | 1-3 >a, 4-5 >a, 6-7 >a                   | - a a     | 5 | FAILS keeps the position itself
            token               | 1-3 >a, 4-6 total=6 >a                   | - a       | 6 | this one again
            token tail          | 1-3 >a, 4-6 >a                           | - a       | 6 | this one again
            key                 | 1-3 >a, 4-5 >a                           | - a       | 5 | this one again
            key                 | 1 >a, 2 >b, 2 >b                         | - a b     | 2 | this one again
            key                 | 1-3 >a, 4-6 >a                           | - a       | 3 | FAILS same value at page.key.path
            key                 | 1-3 >a, 4-6 >b, 4-6 >b                   | - a b     | 6 | this one again
            token               | 1 >a, 1 >a                               | - a       | 1 | this one again
            token               | 1-3 >a, 1-3 >a                           | - a       | 3 | FAILS did not take the next page's token
            token               | 1 >a, 2 >b, 3 >a                         | - a b     | 2 | FAILS already read
            token               | 1-3 >a, 4 >0, 1-3 >a                     | - a 0     | 4 | first one again
            token               | 1-3 >a, 4 >-1, restart, 1-3 more >a      | - a -1    | 4 | first one again
            token               | 1-3 >a, 4 >0, 7-9 >a                     | - a 0     | 4 | first one again
            token               | 1-3 >0, 4 >b, 5                          | - 0 b     | 5 | no next page
            token               | 1-4 total=6                              | -         | 4 | no next page
            token               | 1-4 total=7                              | -         | 0 | FAILS promises 7 rows
            token size=4        | 1-4 total=7                              | -         | 0 | FAILS promises 7 rows
            token size=5        | 1-4 total=7                              | -         | 4 | no next page
            token               | 1-4 total=9 >a, 5-6                      | - a       | 6 | no next page
            token               | 1-4 total=10 >a, 5-6                     | - a       | 4 | FAILS promises 10 rows
            token hides size=4  | 1 total=11 >a, 2                         | - a       | 2 | no next page
            token hides size=4  | 1 total=12 >a, 2                         | - a       | 1 | FAILS promises 12 rows
            token               | 1 >a, 2 pages=2                          | - a       | 2 | no next page
            token               | 1 >a, 2 pages=3                          | - a       | 1 | FAILS promises 3 pages
            token tail          | 1-3 >a, none >b                          | - a       | 3 | is empty
            token tail          | none unfinished >a, 1                    | - a       | 1 | no next page
            offset overlap      | 1-3, 3-5, 5                              | 0 2 4     | 5 | is empty
            offset overlap      | 1-3 total=5, restart, 3-5 total=5        | 0 2       | 5 | all 5 rows
            offset overlap      | 1, 2, none                               | 0 1 2     | 2 | is empty
            offset overlap      | 1-3, 1-3, 4-6, none                      | 0 2 3 6   | 6 | is empty
            number overlap      | 1-3, 4-6, none                           | 1 2 3     | 6 | is empty
            offset overlap hides size=3 | 1-3, none                        | 0 3       | 3 | is empty
            """)
    void aReadEndsOrFails(String style, String pages, String asked, int sent, String ending) {
        Walk walk = new Walk(style);
        if (ending.startsWith("FAILS ")) {
            assertThatThrownBy(() -> walk.through(pages))
                    .isInstanceOf(RowtapException.class)
                    .hasMessageContaining(ending.substring(6));
        } else {
            assertThat(walk.through(pages).verdict.ending()).contains(ending);
        }
        assertThat(String.join(" ", walk.asked)).isEqualTo(asked);
        assertThat(walk.sent).isEqualTo(Rig.range(1, sent));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            offset overlap | 1-3, 3-5, 5                | WHOLE
            offset overlap | 1-3, 4-6, 6                | MAY_HAVE_GAPS
            offset overlap | 1-3, 4-6, restart, 6       | MAY_HAVE_GAPS
            offset overlap | 1-3, none                  | MAY_HAVE_GAPS
            offset overlap | 1-3, 1-3, 4, none          | MAY_HAVE_GAPS
            number         | 1-3, restart, 4 last       | MAY_HAVE_GAPS
            number         | 1-3, none                  | WHOLE
            number size=4  | 1-3, none                  | WHOLE
            number size=3  | 1-3, none                  | MAY_HAVE_GAPS
            number         | 1-3 total=4, none total=3  | MAY_HAVE_GAPS
            link           | 1-3 >2, none               | MAY_HAVE_GAPS
            link full=5    | 1-3 >2, none               | WHOLE
            token          | 1-3 >a, 4-6 >b, 7          | WHOLE
            """)
    void countedPagesMayHaveGapsUnlessTheyOverlap(String style, String pages, Outcome.Coverage coverage) {
        Walk walk = new Walk(style).through(pages);
        assertThat(walk.verdict.coverage()).isEqualTo(coverage);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            number               | -                 | false | false | false
            number full=3        | -                 | false | false | false
            number               | 1-3               | false | false | false
            number size=3        | 1-3               | false | true  | false
            number size=9        | 1-3               | false | false | false
            number size=9 full=3 | 1-3               | false | true  | false
            number size=2 full=3 | 1-2               | false | true  | false
            number size=9        | 1-3, 4-6          | false | true  | false
            number               | 1-3, 4-5, restart | true  | false | false
            number               | 1-3, 4 more       | false | true  | true
            number               | 1-3 total=6       | false | true  | true
            number               | 1-3 total=5       | false | false | false
            """)
    void thePageBefore(String style, String pages, boolean mayHaveEnded, boolean wasFull, boolean promisedMore) {
        PagingGuard guard = new Walk(style).through(pages).guard;
        assertThat(List.of(
                        guard.sequel() == ReadRequest.Sequel.COUNTED_AFTER_SHORT_PAGE,
                        guard.followsFullPage(),
                        guard.expectsMore()))
                .containsExactly(mayHaveEnded, wasFull, promisedMore);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            number | 1-3    | none         | false
            number | 1-3    | none last    | true
            number | 1-3    | none more    | false
            number | 1-3    | none total=5 | true
            number | 1-3    | none total=6 | false
            number | 1-3    | none total=0 | false
            number start=5 | - | none total=0 | true
            number | 1-3    | none pages=2 | true
            number | 1-3    | none pages=3 | false
            number | 1-3    | none pages=0 | false
            number | -      | none pages=0 | true
            token  | 1-3 >a | none >b      | true
            token  | 1-3 >a | none >a      | false
            """)
    void anEmptyPageIsBackedByASignalOrANextPage(String style, String pages, String empty, boolean backed) {
        Walk walk = new Walk(style).through(pages);
        assertThat(walk.guard.isBacked(walk.summary(empty, 0))).isEqualTo(backed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            offset              | 1-3          | 3 6 9 12
            offset size=3       | 1-3 total=9  | 3 6
            offset size=4       | 1-3          | 3
            offset size=4       | 1-3, 4-6     | 6 9 12 15
            offset              | 1-3, 4-5     | 5
            offset hides size=3 | 1            | 3 6 9 12
            offset hides size=3 | none more    | 3
            offset overlap      | 1-3 total=7  | 2 4
            number              | 1-3 pages=3  | 2 3
            number              | 1-3 total=10 | 2 3 4
            token               | 1-3 >a       | a
            """)
    void pagesAheadAreThoseThatAreLikelyToHaveRows(String style, String pages, String ahead) {
        Walk walk = new Walk(style).through(pages);
        assertThat(walk.guard.ahead(walk.last, 4)).extracting(Cell::text).containsExactly(ahead.split(" ", -1));
    }

    @Test
    void anOverlapThatIsRefusedIsGivenUpForTheRestOfTheRead() {
        Walk walk = new Walk("offset overlap");
        assertThat(walk.guard.giveUpOverlap()).isFalse();
        assertThat(walk.through("1-3").guard.overlapRefused()).isFalse();
        assertThat(walk.guard.coverageIfEmpty()).isEqualTo(Outcome.Coverage.MAY_HAVE_GAPS);
        assertThat(walk.guard.giveUpOverlap()).isTrue();
        assertThat(walk.guard.overlapRefused()).isTrue();
        assertThat(walk.guard.current().mayHaveGaps()).isTrue();
        assertThat(walk.through("4-6").guard.current().mayHaveGaps()).isTrue();
        assertThat(walk.through("none").asked).containsExactly("0", "3", "6");
    }

    @Test
    void theRowThatOverlapsComesWithItsChildren() {
        Walk walk = new Walk("offset overlap").read("", List.of(Walk.row(1, 0), Walk.row(2, 1), Walk.row(3, 1)));
        assertThat(walk.guard.unsent(List.of(Walk.row(2, 0), Walk.row(3, 0), Walk.row(4, 1))))
                .extracting(row -> row.get(0))
                .containsExactly(4L);
    }

    @Test
    void aFailedAttemptAtAPageIsForgotten() {
        PagingGuard guard = new Walk("number").through("1-3").guard;
        assertThat(guard.unsent(Walk.rows("1-3"))).isEmpty();
        assertThat(guard.isRepeat()).isTrue();
        guard.startPage();
        assertThat(guard.unsent(Walk.rows("4-6"))).hasSize(3);
        assertThat(guard.isRepeat()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"number continue, 100", "token, 10000"})
    void emptyPagesInARowHaveALimit(String style, int most) {
        Walk walk = new Walk(style).through("none >a, 1 >b");
        IntStream.range(1, most).forEach(page -> walk.through("none >t" + page));
        assertThatThrownBy(() -> walk.through("none >z")).hasMessageContaining("last of " + most + " empty pages");
    }

    @Test
    void aTailKeepsTheTokenOfItsEmptyPageButNotOneThatLeadsNowhere() {
        assertThat(new Walk("token tail")
                        .through("1 >a, none >b")
                        .verdict
                        .next()
                        .value())
                .isEqualTo(Cell.string("b"));
        assertThat(new Walk("token tail").through("1 >a, 2 >a").verdict.next()).isNull();
    }

    @Test
    void aCursorThatWasNotStoredKeepsWhatTheReadHasSeen() {
        Walk walk = new Walk("token").through("1 >a, 2 >b");
        walk.from(PageCursor.of(walk.guard.current()));
        assertThatThrownBy(() -> walk.through("3 >a")).hasMessageContaining("already read");
    }

    @ParameterizedTest
    @CsvSource({"offset, ROWS", "number, PAGES"})
    void aStoredCursorSaysWhatItCounts(String style, String counts) {
        PageCursor cursor = new Walk(style).through("1-3, 4-5, restart").guard.current();
        assertThat(cursor.fields().asMap())
                .containsEntry("counts", counts)
                .containsEntry("rows", 5L)
                .containsEntry("pages", 2L);
        assertThat(cursor.largestBefore()).isEqualTo(3);
    }

    private static List<Row> alike(boolean keyed, String source) {
        Row.Provenance origin = new Row.Provenance() {
            @Override
            public String describe(int ordinal) {
                return "here";
            }

            @Override
            public String sourceText(int ordinal) {
                return source;
            }
        };
        Layout layout = new Layout("t", List.of(new Column("a", ColumnType.STRING).named("a", keyed)));
        return List.of(new Row(layout, new Object[] {"same"}, false, null, origin, 0));
    }

    @ParameterizedTest
    @CsvSource({"true, b, true", "false, a, true", "false, b, false"})
    void withoutAKeyOnlyTheSameSourceTextIsARepeat(boolean keyed, String second, boolean repeat) {
        assertThat(new Walk("number")
                        .read("", alike(keyed, "a"))
                        .read("", alike(keyed, second))
                        .verdict
                        .repeat())
                .isEqualTo(repeat);
    }

    @Test
    void pagesThatOnlyLookAlikeHaveALimit() {
        Walk walk = new Walk("number");
        IntStream.range(0, 100).forEach(page -> walk.read("", alike(false, "page " + page)));
        assertThatThrownBy(() -> walk.read("", alike(false, "last"))).hasMessageContaining("100 pages in a row");
    }

    @Test
    void aRepeatCountsAsAPageButNotItsRows() {
        assertThat(new Walk("number")
                        .through("1-3, 1-3")
                        .guard
                        .current()
                        .fields()
                        .asMap())
                .containsEntry("pages", 2L)
                .containsEntry("rows", 3L);
    }
}
