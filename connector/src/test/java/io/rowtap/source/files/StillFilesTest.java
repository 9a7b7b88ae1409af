package io.rowtap.source.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtap.FakeApi;
import io.rowtap.engine.Rig;
import io.rowtap.offset.Cursor;
import io.rowtap.plan.TablePlan;
import io.rowtap.source.ReadRequest;
import io.rowtap.source.TableSession;
import io.rowtap.storage.Entry;
import io.rowtap.storage.Store;
import io.rowtap.storage.remote.Stores;
import io.rowtap.text.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StillFilesTest {
    @TempDir
    Path folder;

    private void write(String name, String text) {
        Uncheck.run(() -> Files.writeString(folder.resolve(name), text));
    }

    @Test
    void aFileThatGrowsIsLeftAndItsRowsAreNotTakenForDeleted() {
        write("a.csv", "id\n1\n");
        write("b.csv", "id\n2\n");
        Rig rig = Rig.table(folder.toString(), "id:long*", "mode=changes", "deletes=true")
                .allow(folder);
        assertThat(rig.ids()).containsExactly(1L, 2L);
        StringBuilder growing = new StringBuilder("id\n2\n3");
        Runnable append = () -> {
            write("b.csv", growing.append("0").toString());
            Uncheck.run(() -> Files.setLastModifiedTime(folder.resolve("b.csv"), FileTime.from(rig.clock.instant())));
        };
        rig.postpones = () -> {
            append.run();
            return false;
        };
        for (int run = 0; run < 3; run++) {
            append.run();
            assertThat(rig.ids()).isEmpty();
        }
        assertThat(rig.notes).anyMatch(note -> note.contains("b.csv is still being written"));
        append.run();
        assertThat(rig.set("schedule=once", "resync=1", "retry.timeout.ms=0").failure())
                .contains("b.csv is still being written");
        rig.set("schedule=", "resync=");
        rig.postpones = () -> false;
        write("b.csv", "id\n2\n31\n");
        assertThat(rig.ids()).containsExactly(31L);
    }

    /** Each wait of the table adds a piece to a file, until there are no more. */
    private void growing(Rig rig, String name, String... pieces) {
        Deque<String> rest = new ArrayDeque<>(List.of(pieces));
        StringBuilder text = new StringBuilder();
        rig.postpones = () -> {
            if (!rest.isEmpty()) {
                write(name, text.append(rest.remove()).toString());
                Uncheck.run(() -> Files.setLastModifiedTime(folder.resolve(name), FileTime.from(rig.clock.instant())));
            }
            return false;
        };
        assertThat(rig.postpones.getAsBoolean()).isFalse();
    }

    @Test
    void aFileThatIsNamedAloneIsWaitedFor() {
        Rig rig = Rig.table(folder.resolve("a.csv").toString(), "id:long*").allow(folder);
        growing(rig, "a.csv", "id\n1\n2", "0", "0\n");
        assertThat(rig.ids()).containsExactly(1L, 200L);
        growing(rig.set("retry.timeout.ms=0"), "a.csv", "id\n3", "0");
        assertThat(rig.failure()).contains("a.csv is still being written");
    }

    @Test
    void theChildrenOfAFileThatGrowsAreNotTakenForDeleted() {
        try (FakeApi api = new FakeApi().answer(asked -> FakeApi.rows(asked.number("of"), asked.number("of")))) {
            write("a.csv", "id\n1\n");
            write("b.csv", "id\n2\n");
            Rig rig = Rig.table(
                            api.url() + "/?of={{parent.id}}",
                            "id:long*",
                            "tables=t",
                            "table.t.parent=p",
                            "table.t.mode=changes",
                            "table.t.deletes=true",
                            "table.p.uri=" + folder)
                    .allow(folder);
            assertThat(rig.ids()).containsExactly(1L, 2L);
            for (int run = 0; run < 3; run++) {
                growing(rig, "b.csv", "id\n2\n", "3");
                assertThat(rig.ids()).isEmpty();
            }
        }
    }

    @Test
    void aFileThatHasGoneIsForgottenWithoutARestart() throws IOException {
        write("a.csv", "id\n1\n");
        Rig rig = Rig.table(folder + "/*.csv", "id:long*").allow(folder);
        assertThat(rig.ids()).containsExactly(1L);
        Files.move(folder.resolve("a.csv"), folder.resolve("a.old"));
        assertThat(rig.ids()).isEmpty();
        Files.move(folder.resolve("a.old"), folder.resolve("a.csv"));
        assertThat(rig.ids()).containsExactly(1L);
    }

    @Test
    void anOldFileCostsNoWait() throws IOException {
        write("a.csv", "id\n1\n");
        Files.setLastModifiedTime(
                folder.resolve("a.csv"), FileTime.from(Instant.now().minusSeconds(60)));
        Rig rig = Rig.table(folder.toString(), "id:long*").allow(folder);
        assertThat(rig.ids()).containsExactly(1L);
        assertThat(rig.waits).isEmpty();
    }

    @Test
    void aFileThatIsListedButNotFoundByItsNameHasNotGone() {
        Entry.File odd = new Entry.File("?.csv", 5, Instant.EPOCH, "", () -> {
            throw new NoSuchFileException("?.csv");
        });
        Store store = path -> Optional.<Entry>of(new Entry.Folder("in", prefix -> List.of(odd)))
                .filter(unused -> path.equals("/in"));
        TablePlan plan = Rig.table(folder.toString(), "id:long", "retry.interval.ms=1")
                .allow(folder)
                .plan()
                .tables()
                .get(0);
        TableSession session = TableSession.quiet(plan.settings());
        FileSource source = new FileSource(
                plan.table().context(session), new Stores.Location(store, "ftp://host", "/in"), Runnable::run);
        assertThatThrownBy(() -> source.read(ReadRequest.of(Scope.EMPTY), Cursor.FIRST, rows -> true))
                .hasMessageContaining("cannot be opened by that name");
    }
}
