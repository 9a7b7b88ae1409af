package io.rowtap.engine;

import static io.rowtap.FakeApi.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtap.FakeApi;
import io.rowtap.connect.RowtapSourceConnector;
import io.rowtap.output.Message;
import io.rowtap.plan.PositionChecks;
import io.rowtap.plan.TablePlan;
import io.rowtap.row.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResyncTest {
    @AutoClose
    final FakeApi api = new FakeApi()
            .answer(asked ->
                    FakeApi.ok(FakeApi.rows(asked.number("after") + 1, 3)).header("ETag", "v1"));

    private Rig table(String mode) {
        return Rig.table(api.url(), "id:long*", mode.split(";", -1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mode=changes",
                "incremental.column=id",
                "incremental.column=id;foreach=a;request.param.of={{loop}}",
                "mode=token;page.key.path=id;page.token.param=after"
            })
    void aNewLabelOrANullOffsetReadsATableAgainOnce(String mode) {
        Rig rig = table(mode);
        assertThat(rig.ids()).hasSize(3);
        for (String label : List.of("first", "second")) {
            assertThat(rig.set("resync=" + label).ids()).as(label).hasSize(3);
            assertThat(rig.restart().ids()).isEmpty();
        }
        assertThat(rig.set("resync=").ids()).isEmpty();
        assertThat(rig.editOffset(null).ids()).hasSize(3);
    }

    @Test
    void aResyncThatACrashInterruptsGoesOn() {
        Rig rig = table("mode=changes");
        rig.ids();
        int before = rig.sent.size();
        rig.set("resync=1").ids();
        assertThat(rig.crashAfter(before + 1).ids()).containsExactly(2L, 3L);
    }

    @Test
    void itMayStartFromAMarkAndAMarkSetByHandComesAfterIt() {
        Rig rig = table("incremental.column=id");
        rig.ids();
        assertThat(rig.set("resync=1", "resync.from=2").ids()).containsExactly(2L, 3L);
        assertThat(rig.restart().ids()).isEmpty();
        assertThat(rig.editOffset(Map.of("mark", "3")).ids()).containsExactly(3L);
        assertThat(rig.editOffset(null).ids()).containsExactly(1L, 2L, 3L);
        assertThat(rig.set("resync.from=soon").problems()).contains("resync.from", "soon");
        assertThat(table("mode=changes;resync=1;resync.from=2").problems()).contains("has no mark");
    }

    @Test
    void aResyncWithoutRowsIsStoredToo() {
        Rig rig = table("incremental.column=id");
        rig.ids();
        api.always("[]");
        rig.set("resync=1").ids();
        assertThat(rig.offset()).containsEntry("resync", "1").doesNotContainKey("mark");
    }

    @Test
    void itEndsAFailureOverTheMarksColumnOrAnInferredType() {
        Rig rig = Rig.table(api.always(json("[{'id':1,'n':1}]")).url(), "", "incremental.column=id");
        rig.run();
        api.always(json("[{'id':'a','n':2}]"));
        assertThat(rig.set("incremental.column=n").failure()).contains("new resync label");
        assertThat(rig.set("resync=1").run()).containsExactly("{'id':'a','n':2}");
    }

    @Test
    void theWholeOfAShardedTableHasNoOffsetToReset() {
        Map<String, String> config = table("foreach=a,b;request.param.of={{loop}};shards=2").config;
        assertThatThrownBy(() -> new RowtapSourceConnector()
                        .alterOffsets(config, Collections.singletonMap(Map.of("table", "t"), null)))
                .hasMessageContainingAll("t#1/2", "resync");
    }

    @ParameterizedTest
    @CsvSource({
        "resync=1, 'from the beginning, as its resync label'",
        "request.param.state=open, what selects its rows",
        "incremental.column=at, will fail",
        "poll.interval.ms=5, ''"
    })
    void theEffectOfAnEditIsKnownBeforehand(String edit, String effect) {
        Rig rig = Rig.table(api.url(), "id:long* at:datetime", "incremental.column=id");
        TablePlan before = rig.plan().tables().get(0);
        String found = PositionChecks.effectOfEdit(
                        before, rig.set(edit).plan().tables().get(0))
                .orElse("");
        assertThat(found).contains(effect);
        assertThat(found.isEmpty()).isEqualTo(effect.isEmpty());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mode=changes",
                "incremental.column=id;sweep.interval.ms=0",
                "incremental.column=id;sweep.interval.ms=0;foreach=a;request.param.of={{loop}}"
            })
    void aRowThatWentJustBeforeStillGetsItsTombstone(String mode) {
        Rig rig = table(mode + ";deletes=true");
        rig.ids();
        api.always(FakeApi.rows(1, 2));
        assertThat(rig.set("resync=1").ids()).containsExactly(1L, 2L);
        int before = rig.topic("c.t").size();
        rig.restart().run();
        rig.restart().run();
        assertThat(rig.topic("c.t").stream().skip(before))
                .singleElement()
                .matches(row -> row.deleted() && row.get(0).equals(3L));
    }

    @ParameterizedTest
    @ValueSource(strings = {"mode=changes", "incremental.column=id"})
    void soDoesAChildAndTheOthersAreSentAgainThroughACrash(String mode) {
        Rig rig = Rig.table(
                api.url(), "", "data.model=Relational", "repeat.element=/carts;/carts/lines", "key.columns=id", mode);
        api.always(json("{'carts':[{'id':1,'lines':[{'sku':'A'},{'sku':'B'},{'sku':'C'}]}]}"));
        rig.run();
        api.always(json("{'carts':[{'id':1,'lines':[{'sku':'A'},{'sku':'B'}]}]}"));
        rig.set("resync=1").run();
        rig.crashAfter(rig.sent.stream()
                        .map(Message::row)
                        .toList()
                        .lastIndexOf(rig.topic("c.lines").get(4)))
                .run();
        List<Row> lines = rig.topic("c.lines");
        assertThat(lines).extracting(Row::deleted).containsExactly(false, false, false, false, false, true);
        assertThat(lines.get(5).get(0)).isEqualTo(lines.get(2).get(0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"request.param.state=open", "key.columns=n"})
    void theKeysOfOtherRowsOrOfAnotherKeyAreForgotten(String edit) {
        Rig rig = Rig.table(
                api.always(json("[{'id':1,'n':7},{'id':2,'n':8}]")).url(),
                "id:long* n:long",
                "mode=changes",
                "deletes=true");
        rig.run();
        api.always("[]");
        rig.set("resync=1", edit).run();
        api.always(json("[{'id':1,'n':7}]"));
        assertThat(rig.restart().ids()).containsExactly(1L);
        assertThat(rig.ids()).isEmpty();
        assertThat(rig.ids()).isEmpty();
    }

    @Test
    void itEndsAFailureOverStateThatIsLost(@TempDir Path folder) throws IOException {
        Rig rig = table("mode=changes;deletes=true;state.storage=" + folder).allow(folder);
        rig.run();
        PathUtils.cleanDirectory(folder);
        assertThat(rig.restart().failure()).contains("state.storage");
        assertThat(rig.set("resync=1").ids()).hasSize(3);
        assertThat(rig.notes).anyMatch(note -> note.contains("gets no tombstone"));
        assertThat(rig.restart().ids()).isEmpty();
    }

    @Test
    void keysThatFillSeveralBlocksAreKeptToo() {
        Rig rig = table("mode=changes;deletes=true");
        api.always(FakeApi.rows(1, 80_000));
        rig.runRows();
        api.always(FakeApi.rows(2, 80_000));
        int before = rig.sent.size();
        rig.set("resync=1").runRows();
        rig.crashAfter(before + 40_000).runRows();
        assertThat(rig.topic("c.t")).hasSize(80_000 + 79_999);
        assertThat(rig.restart().ids()).isEmpty();
        assertThat(rig.restart().ids()).containsExactly((Long) null);
    }
}
