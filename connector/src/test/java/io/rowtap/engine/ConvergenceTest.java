package io.rowtap.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.FakeApi;
import io.rowtap.row.Row;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What sweeps and changed parents must not miss. */
class ConvergenceTest {
    private static final String COLUMNS = "id:long* at:datetime v";
    private static final String SWEEP_DAILY = "sweep.interval.ms=86400000";

    @AutoClose
    private final FakeApi api = new FakeApi();

    private static String row(int id, int day, String value) {
        return "{\"id\":%d,\"at\":\"2024-03-%02dT00:00:00Z\",\"v\":\"%s\"}".formatted(id, day, value);
    }

    private static String list(String... rows) {
        return "[" + String.join(",", rows) + "]";
    }

    private static List<Row> nextDay(Rig rig) {
        rig.clock.set(rig.clock.instant().plus(Duration.ofHours(25)));
        return rig.runRows();
    }

    private Rig childOfChanged(String parentColumns, String... more) {
        return Rig.table(
                        api.url() + "/c/{{parent.id}}",
                        COLUMNS,
                        "table.t.parent=p",
                        "table.t.parent.mode=changed",
                        "table.p.uri=" + api.url() + "/p",
                        "table.p.rsd=" + Rig.rsd(parentColumns, ""))
                .set(more);
    }

    @Test
    void aRowThatReturnsAfterItsTombstoneIsSentAgain() {
        Rig rig = Rig.table(api.url(), COLUMNS, "incremental.column=at", SWEEP_DAILY, "deletes=true");
        api.always(list(row(1, 1, "a"), row(2, 2, "a")));
        rig.runRows();
        api.always(list(row(1, 1, "a")));
        assertThat(nextDay(rig)).isEmpty();
        assertThat(nextDay(rig)).singleElement().matches(Row::deleted);
        api.always(list(row(1, 1, "a"), row(2, 2, "a")));
        assertThat(rig.runRows()).singleElement().matches(row -> !row.deleted());
    }

    @Test
    void goingBackToAnEarlierNumberOfShardsReadsEverythingAgain() {
        api.answer(asked -> list(row(asked.number("n"), 1, "a")));
        Rig rig = Rig.table(api.url() + "/?n={{loop}}", COLUMNS, "mode=changes", "foreach=1,2,3,4,5,6,7,8");
        assertThat(rig.runRows()).hasSize(8);
        rig.clock.set(rig.clock.instant().plusSeconds(1));
        assertThat(rig.set("shards=2").shard(0).runRows()).isNotEmpty();
        rig.clock.set(rig.clock.instant().plusSeconds(1));
        assertThat(rig.set("shards=1").runRows()).hasSize(8);
        assertThat(rig.restart().runRows()).isEmpty();
    }

    @Test
    void aSweepHealsARowThatWentBackToAnEarlierVersionWithinTheLookback() {
        Rig rig = Rig.table(
                api.url(), COLUMNS, "incremental.column=at", "incremental.lookback.ms=864000000", SWEEP_DAILY);
        api.inTurn(list(row(1, 1, "a")), list(row(1, 2, "b")), list(row(1, 1, "a")));
        rig.runRows();
        rig.runRows();
        rig.runRows();
        nextDay(rig);
        assertThat(rig.topic("c.t")).extracting(row -> row.get(2)).containsExactly("a", "b", "a");
    }

    @Test
    void ofRowsThatShareAKeyASweepLeavesTheLatest() {
        Rig rig = Rig.table(api.url(), COLUMNS, "incremental.column=at", SWEEP_DAILY);
        api.inTurn(list(row(1, 1, "old")), list(row(1, 2, "new"), row(1, 1, "old")));
        rig.runRows();
        assertThat(rig.runRows()).extracting(row -> row.get(2)).containsExactly("new");
        assertThat(nextDay(rig)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aTopRowThatReturnsAfterItsTombstoneBringsItsChildren(int recordsBeforeACrash) {
        String first = FakeApi.json("{'id':1,'at':'2024-03-01T00:00:00Z','lines':[{'sku':'A'}]}");
        String second = FakeApi.json("{'id':2,'at':'2024-03-02T00:00:00Z','lines':[{'sku':'B'}]}");
        Rig rig = carts("incremental.column=at", SWEEP_DAILY, "deletes=true");
        api.always("{\"carts\":" + list(first, second) + "}");
        rig.runRows();
        api.always("{\"carts\":" + list(first) + "}");
        nextDay(rig);
        nextDay(rig);
        api.always("{\"carts\":" + list(first, second) + "}");
        int before = rig.sent.size();
        rig.run();
        rig.crashAfter(before + recordsBeforeACrash).run();
        assertThat(rig.topic("c.lines")).extracting(Row::deleted).containsExactly(false, false, true, false);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            mode=changes
            incremental.column=at
            incremental.column=at sweep.interval.ms=1 deletes=true
            mode=token incremental.token.path=/sync incremental.param=since
            """)
    void eachChildOfAFlaggedRowGetsOneTombstoneWhereverACrashComes(String mode) {
        String carts = "{'carts':[{'id':1,'at':'2024-03-01T00:00:00Z','state':'open','lines':[]}%s],'sync':'%s'}";
        String second = ",{'id':2,'at':'2024-03-0%dT00:00:00Z','state':'%s','lines':[{'sku':'A'}%s]}";
        for (boolean purged : List.of(false, true)) {
            for (int recordsBeforeACrash = 1; recordsBeforeACrash <= 2; recordsBeforeACrash++) {
                Rig rig = carts(mode.split(" ")).set("delete.path=state=gone");
                api.always(FakeApi.json(carts, FakeApi.json(second, 2, "open", FakeApi.json(",{'sku':'B'}")), "a"));
                rig.run();
                api.always(FakeApi.json(carts, FakeApi.json(second, 3, "gone", ""), "b"));
                rig.run();
                int tombstone = IntStream.range(0, rig.sent.size())
                        .filter(i -> rig.sent.get(i).row().deleted())
                        .findFirst()
                        .orElseThrow();
                rig.crashAfter(tombstone + recordsBeforeACrash);
                if (purged) {
                    api.always(FakeApi.json(carts, "", "c"));
                }
                rig.run();
                String when = (purged ? "purged" : "kept") + " after " + recordsBeforeACrash;
                assertThat(rig.topic("c.lines"))
                        .as(when)
                        .extracting(Row::deleted)
                        .containsExactly(false, false, true, true);
                assertThat(rig.topic("c.carts"))
                        .as(when)
                        .filteredOn(Row::deleted)
                        .hasSize(1);
            }
        }
    }

    @Test
    void aCrashAmongTheTombstonesOfOrphansResumesTheRunThatSentThem() {
        String cart =
                "{'carts':[{'id':%d,'at':'2024-03-0%dT00:00:00Z','state':'%s','lines':[{'sku':'A'},{'sku':'B'}]}]}";
        Rig rig = carts("incremental.column=at", "incremental.param=since", "delete.path=state=gone");
        api.always(FakeApi.json(cart, 1, 1, "open"));
        rig.run();
        int before = rig.sent.size();
        api.always(FakeApi.json(cart, 1, 2, "gone"));
        rig.run();
        rig.crashAfter(before + 1);
        List<String> marks = new CopyOnWriteArrayList<>();
        api.answer(asked -> {
            marks.add(asked.param("since"));
            return FakeApi.json(cart, 2, 9, "open");
        });
        rig.run();
        rig.crashAfter(rig.sent.size() - 1).run();
        // From a later mark, the run's page would be another.
        assertThat(marks).hasSizeGreaterThan(1).containsOnly(marks.get(0));
        assertThat(rig.topic("c.lines")).filteredOn(Row::deleted).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void childrenFollowTheirParentThroughAnExpiredToken(boolean restarts) {
        String cart = "{'carts':[{'id':1,'lines':[%s]}],'sync':'%s'}";
        api.inTurn(
                FakeApi.json(cart, FakeApi.json("{'sku':'A'},{'sku':'B'},{'sku':'C'}"), "a"),
                FakeApi.status(410, "expired"),
                FakeApi.json(cart, FakeApi.json("{'sku':'A'},{'sku':'B'}"), "b"),
                FakeApi.json(cart, FakeApi.json("{'sku':'A'}"), "c"));
        Rig rig = carts("mode=token", "incremental.token.path=/sync", "incremental.param=since");
        rig.run();
        rig.run();
        assertThat(rig.topic("c.lines")).filteredOn(Row::deleted).hasSize(1);
        (restarts ? rig.restart() : rig).run();
        assertThat(rig.topic("c.lines")).filteredOn(Row::deleted).hasSize(2);
    }

    @Test
    void aShardSendsARowAgainThatHasBeenWithAnotherMeanwhile() {
        Rig rig = Rig.table(api.url() + "/?n={{loop}}", COLUMNS, "mode=changes", "foreach=1,2,3,4,5,6,7,8", "shards=2");
        api.answer(asked -> list(row(asked.number("n"), 1, "a")));
        int own = rig.runRows().size();
        api.always("[]");
        rig.runRows();
        api.answer(asked -> list(row(asked.number("n"), 1, "a")));
        assertThat(rig.restart().runRows()).hasSize(own).isNotEmpty();
    }

    @Test
    void pagesThatALoopCountsAreReadAgainForAParentThatHasNotChanged() {
        AtomicBoolean hidden = new AtomicBoolean(true);
        api.answer(asked -> asked.path().equals("/p")
                ? list(row(1, 1, "p"))
                : asked.number("page") == 1 ? list(row(1, 3, "a")) : hidden.get() ? "[]" : list(row(2, 2, "a")));
        Rig rig = childOfChanged(
                COLUMNS, "table.t.incremental.column=at", "table.t.loop=1,1,2", "table.t.request.param.page={{loop}}");
        assertThat(rig.ids()).containsExactly(1L);
        hidden.set(false);
        assertThat(rig.ids()).containsExactly(2L);
        rig.runRows();
        api.requests.clear();
        rig.runRows();
        assertThat(api.requests).extracting(FakeApi.Asked::path).containsOnly("/p");
    }

    private Rig carts(String... more) {
        return Rig.table(api.url(), "", "data.model=Relational", "repeat.element=/carts;/carts/lines", "key.columns=id")
                .set(more);
    }

    @Test
    void childrenFollowTheirParentInTokenMode() {
        api.inTurn(
                FakeApi.json("{'carts':[{'id':1,'lines':[{'sku':'A'},{'sku':'B'}]}],'sync':'a'}"),
                FakeApi.json("{'carts':[{'id':1,'lines':[{'sku':'A'}]}],'sync':'b'}"));
        Rig rig = carts("mode=token", "incremental.token.path=/sync", "incremental.param=since");
        rig.runRows();
        rig.restart().runRows();
        List<Row> lines = rig.topic("c.lines");
        assertThat(lines)
                .filteredOn(Row::deleted)
                .singleElement()
                .matches(gone -> gone.get(0).equals(lines.get(1).get(0)));
    }

    @Test
    void shardsThatARowCanMoveBetweenMayNotDeleteChildren() {
        Rig rig = carts("shards=2", "loop=1,1,4", "request.param.part={{loop}}");
        assertThat(rig.problems()).contains("another shard");
        assertThat(rig.set("deletes=false").problems()).isEmpty();
        assertThat(carts("shards=2", "foreach=a,b", "request.param.part={{loop}}")
                        .problems())
                .isEmpty();
    }

    @Test
    void aSweepOfADatedRequestMayNotDelete() {
        assertThat(Rig.table(api.url() + "/{{year}}", COLUMNS, "incremental.column=at", SWEEP_DAILY, "deletes=true")
                        .problems())
                .contains("earlier days");
    }

    @Test
    void aChildsSweepReadsUnchangedParentsToo() {
        String[] value = {"a"};
        api.answer(asked -> asked.path().equals("/p")
                ? list(row(1, 1, ""), row(2, 9, ""))
                : asked.path().endsWith("1") ? list(row(10, 1, value[0]), row(11, 5, "a")) : "[]");
        Rig rig = childOfChanged(COLUMNS, "incremental.column=at", SWEEP_DAILY);
        assertThat(rig.runRows()).hasSize(2);
        value[0] = "b";
        assertThat(rig.runRows()).isEmpty();
        assertThat(nextDay(rig)).hasSize(1);
        assertThat(rig.runRows()).isEmpty();
        assertThat(api.last().path()).isEqualTo("/p");
    }

    @Test
    void aParentThatSweepsIsStillAskedByItsMark() {
        api.answer(asked -> asked.path().equals("/p") ? list(row(1, 1, "")) : "[]");
        Rig rig = childOfChanged(
                COLUMNS, "table.p.incremental.column=at", "table.p.incremental.param=since", "table.p." + SWEEP_DAILY);
        rig.runRows();
        nextDay(rig);
        assertThat(api.last().param("since")).isEqualTo("2024-02-29T23:55:00Z");
    }

    @Test
    void anEditOfTheParentBringsItsOlderRows() {
        api.answer(asked -> !asked.path().equals("/p")
                ? list(row(Integer.parseInt(asked.path().substring(3)), 1, ""))
                : asked.param("all") == null ? list(row(2, 9, "")) : list(row(1, 1, ""), row(2, 9, "")));
        Rig rig = childOfChanged(COLUMNS, "table.p.incremental.column=at");
        assertThat(rig.runRows()).hasSize(1);
        assertThat(rig.set("table.p.uri=" + api.url() + "/p?all=1").runRows()).hasSize(1);
    }

    @Test
    void anyOfTheParentsThatAreAlikeCanChange() {
        String[] value = {"a"};
        api.answer(asked ->
                asked.path().equals("/p") ? list(row(1, 1, ""), row(1, 2, value[0])) : list(row(10, 1, value[0])));
        Rig rig = childOfChanged("id:long v");
        rig.runRows();
        assertThat(rig.runRows()).isEmpty();
        value[0] = "b";
        assertThat(rig.runRows()).hasSize(1);
    }

    @Test
    void aChildThatMovesToAnEarlierParentGetsNoTombstone() {
        String carts = "{'carts':[{'no':1,'lines':[%s]},{'no':2,'lines':[%s]}]}".replace('\'', '"');
        String line = "{\"_id\":\"" + "ab".repeat(16) + "\",\"sku\":\"A\"}";
        Rig rig = new Rig().set("table.t.uri=" + api.url(), "data.model=Relational", "key.columns=no", "mode=changes");
        api.always(carts.formatted("", line));
        rig.run();
        rig.sent.clear();
        api.always(carts.formatted(line, ""));
        rig.run();
        assertThat(rig.sent)
                .filteredOn(message -> message.topic().endsWith("lines"))
                .singleElement()
                .matches(message -> !message.row().deleted());
    }
}
