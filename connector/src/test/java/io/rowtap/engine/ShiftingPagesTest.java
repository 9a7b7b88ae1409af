package io.rowtap.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.FakeApi;
import io.rowtap.row.Row;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Under a mark, and before a tombstone, rows that come and go during a run hide no other. */
class ShiftingPagesTest {
    @AutoClose
    private final FakeApi api = new FakeApi();

    private final List<Long> rows = new CopyOnWriteArrayList<>(Rig.range(1, 8));

    /** What happens to the rows just before the request of this number, from 1. */
    private final Map<Integer, Runnable> events = new ConcurrentHashMap<>();

    private volatile boolean refusesOverlap;

    /** Pages of three. A row's time is its id in seconds, long ago. */
    private Rig table(String settings) {
        api.answer(asked -> {
            events.getOrDefault(api.requests.size(), () -> {}).run();
            int from = asked.param("p") == null ? asked.number("at") : 3 * asked.number("p") - 3;
            return refusesOverlap && from % 3 != 0 && from < rows.size()
                    ? FakeApi.status(400, "{}")
                    : rows.stream()
                            .filter(id -> id >= asked.number("min"))
                            .skip(from)
                            .limit(3)
                            .map(id ->
                                    FakeApi.json("{'id':%d,'at':'%s'}", id, Instant.ofEpochSecond(1_700_000_000 + id)))
                            .collect(joining(",", "[", "]"));
        });
        return Rig.table(api.url(), "id:long* at:datetime", "incremental.column=at", "concurrency=1")
                .set(settings.split(" +", -1));
    }

    @Test
    void pagesThatALoopCountsAreReadAgainByTheNextRun() {
        Rig rig = table("loop=1,1,4 request.param.p={{loop}}");
        events.put(2, () -> rows.remove(0));
        assertThat(rig.ids()).containsExactly(1L, 2L, 3L, 5L, 6L, 7L, 8L);
        assertThat(rig.restart().ids()).containsExactly(4L);
        assertThat(rig.offset()).doesNotContainKey("mark");
        rows.add(9L);
        assertThat(rig.restart().ids()).containsExactly(9L);
        assertThat(rig.offset())
                .containsEntry("mark", Instant.ofEpochSecond(1_700_000_008).toString());
        assertThat(rig.restart().ids()).isEmpty();
    }

    private String asked() {
        return api.requests.stream()
                .map(asked -> Objects.toString(asked.param("p"), asked.param("at")))
                .collect(joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            page.offset.param=at                            | 8 | 0 2 4 6 7
            page.offset.param=at page.verify=false          | 8 | 0 3 6 8
            page.offset.param=at incremental.column=        | 8 | 0 3 6 8
            page.offset.param=at page.step=size page.size=3 | 8 | 0 3 6 9 0 3 6 9
            page.number.param=p                             | 8 | 1 2 3 4 1 2 3 4
            page.number.param=p page.verify=false           | 8 | 1 2 3 4
            page.number.param=p page.size=3                 | 2 | 1 2
            """)
    void whatACalmSourceIsAsked(String settings, int count, String requests) {
        rows.removeIf(id -> id > count);
        assertThat(table(settings).ids()).isEqualTo(Rig.range(1, count));
        assertThat(asked()).isEqualTo(requests);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            page.offset.param=at                   | 1 2 3 4 5 6 7 8 | 0 2 4 6 0 2 4 6
            page.number.param=p                    | 1 2 3 5 6 7 8 4 | 1 2 3 4 1 2 3 4 1 2 3 4
            page.number.param=p page.verify=false  | 1 2 3 5 6 7 8   | 1 2 3 4
            """)
    void aDeletionHidesNoRowUnlessVerifyingIsOff(String settings, String ids, String requests) {
        events.put(2, () -> rows.remove(0));
        Rig rig = table(settings);
        assertThat(rig.ids().stream().map(String::valueOf).collect(joining(" ")))
                .isEqualTo(ids);
        assertThat(asked()).isEqualTo(requests);
        assertThat(rig.offset()).containsEntry("mark", "2023-11-14T22:13:28Z");
        assertThat(rig.notes).isEmpty();
    }

    @Test
    void aServerThatRefusesTheOverlapIsReadTwiceInstead() {
        refusesOverlap = true;
        assertThat(table("page.offset.param=at").ids()).isEqualTo(Rig.range(1, 8));
        assertThat(asked()).isEqualTo("0 2 3 6 8 0 3 6 8");
    }

    @Test
    void aRunThatMovesNoMarkIsNotReadAgain() {
        Rig rig = table("page.number.param=p");
        rig.run();
        api.requests.clear();
        assertThat(rig.ids()).isEmpty();
        assertThat(asked()).isEqualTo("1 2 3 4");
    }

    @Test
    void afterThreeReadsThatFindOldRowsTheMarkStays() {
        rows.replaceAll(id -> id + 10);
        events.put(5, () -> rows.set(0, 1L));
        events.put(9, () -> rows.set(0, 2L));
        Rig rig = table("page.number.param=p");
        assertThat(rig.ids()).hasSize(10).endsWith(1L, 2L);
        assertThat(api.requests).hasSize(12);
        assertThat(rig.notes).singleElement().asString().contains("kept shifting", "the mark stays");
        assertThat(rig.offset()).doesNotContainKey("mark");
        assertThat(rig.restart().ids()).isEmpty();
    }

    @Test
    void aCrashAtAnyRowStillFindsTheHiddenOneAndRepeatsNone() {
        for (int records = 4; records <= 7; records++) {
            api.requests.clear();
            events.put(2, () -> rows.remove(0));
            Rig rig = table("page.number.param=p");
            rig.run();
            rig.crashAfter(records).run();
            assertThat(Rig.idsOf(rig.topic("c.t"))).containsExactlyInAnyOrderElementsOf(Rig.range(1, 8));
            rows.add(0, 1L);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            3 1 2     | 3
            1 2, 3 4  | 4
            1 2, 2 4  | 4
            2 1, 4 3  | 2
            1 3, 5 2  | 3
            """)
    void aNumericMarkMovesOnlyAsFarAsIsKnownToHaveExisted(String pages, String mark) {
        String[] each = pages.split(", ", -1);
        api.answer(asked -> FakeApi.json(
                "{'data':[{'id':%s}],'next':%s}",
                each[asked.number("t")].replace(" ", "},{\"id\":"),
                asked.number("t") + 1 < each.length ? asked.number("t") + 1 : null));
        Rig rig = Rig.table(
                api.url(),
                "id:long*",
                "repeat.element=/data",
                "incremental.column=id",
                "page.token.path=/next",
                "page.token.param=t");
        List<Long> ids = rig.ids();
        assertThat(rig.offset()).containsEntry("mark", mark);
        for (int records = ids.size() - 1; records > 0; records--) {
            assertThat(rig.crashAfter(records).ids()).isEqualTo(ids.subList(records, ids.size()));
            assertThat(rig.offset()).containsEntry("mark", mark);
        }
        assertThat(rig.restart().ids())
                .as("the rows above the mark are remembered")
                .isEmpty();
    }

    /** Each of these runs loses the first row after its first page, which hides the row 4 unless that is looked for. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sweep.interval.ms=0 page.number.param=p                   | false
            sweep.interval.ms=0 page.offset.param=at                  | false
            mode=changes page.number.param=p                          | false
            mode=changes page.offset.param=at                         | false
            mode=changes page.number.param=p page.verify=false        | true
            """)
    void aRowThatTwoRunsInARowWouldHideIsNotDeleted(String settings, boolean deleted) {
        Rig rig = table(settings + " deletes=true");
        rig.run();
        rig.run();
        events.put(api.requests.size() + 2, () -> rows.remove(0));
        rig.run();
        rows.add(0, 1L);
        events.put(api.requests.size() + 2, () -> rows.remove(0));
        assertThat(rig.restart().runRows().stream().anyMatch(Row::deleted)).isEqualTo(deleted);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sweep.interval.ms=0 page.number.param=p  | 1 2 3 4 | 1 2 3 4 1 2 3 4
            mode=changes page.number.param=p         | 1 2 3 4 | 1 2 3 4 1 2 3 4
            mode=changes page.offset.param=at        | 0 3 6 7 | 0 2 4 6
            """)
    void onlyARunThatCouldDeleteChecksItsPages(String settings, String usual, String checked) {
        Rig rig = table(settings + " deletes=true");
        rig.run();
        rig.run();
        rows.remove(1);
        for (String requests : List.of(usual, checked, usual)) {
            api.requests.clear();
            assertThat(rig.ids()).isEqualTo(requests.equals(checked) ? Collections.singletonList(null) : List.of());
            assertThat(asked()).isEqualTo(requests);
        }
    }

    @Test
    void aThirdReadThatStillFindsAHiddenRowPutsDeletionsOff() {
        Rig rig = table("mode=changes deletes=true page.number.param=p");
        rig.run();
        rows.remove(1);
        rig.run();
        rows.remove(0);
        api.requests.clear();
        events.put(4, () -> rows.add(9L));
        events.put(8, () -> rows.add(0, 1L));
        assertThat(rig.ids()).containsExactly(9L);
        assertThat(rig.notes).singleElement().asString().contains("takes no row for deleted");
        events.clear();
        assertThat(rig.ids()).containsExactly((Long) null);
    }
}
