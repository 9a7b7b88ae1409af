package io.rowtap.mode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtap.engine.Rig;
import io.rowtap.keyed.BytesWriter;
import io.rowtap.keyed.EntryKind;
import io.rowtap.row.ConversionException;
import io.rowtap.row.Layout;
import io.rowtap.row.Row;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangesTrackerTest {
    private static Driver table(boolean deletes) {
        return new Driver("id:long* v:long", "mode=changes", "deletes=" + deletes);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aKeyIsGoneAfterTwoRunsWithoutIt(boolean deletes) {
        Driver table = table(deletes);
        Stream.of("1 2", "1", "1", "1").forEach(table::run);
        assertThat(table.tombstones).map(Rig::quoted).isEqualTo(deletes ? List.of("{'id':2,'v':null}") : List.of());
        assertThat(table.run("1 2")).isEqualTo("2");
    }

    @Test
    void aRunThatWasResumedCountsAgainstNoKey() {
        Driver table = table(true);
        table.run("1 2");
        table.run("1");
        table.start().resume().finish("1");
        assertThat(table.tombstones).isEmpty();
    }

    @Test
    void aKeyOfEveryTypeGivesItsTombstone() throws ConversionException {
        Driver table = new Driver("a* b:double* c:decimal* d:boolean* e:date* f:time*", "mode=changes", "deletes=true");
        Layout layout = table.layout;
        Row row = Row.made(
                layout,
                new Object[] {"1:2", 1.5, new BigDecimal("1.50"), true, LocalDate.EPOCH, LocalTime.NOON},
                false,
                "here");
        Row withoutKey = row.with(layout, new Object[6]);
        for (Row given : List.of(row, withoutKey, withoutKey)) {
            table.start().tracker.admit(given, given);
            table.complete();
        }
        assertThat(table.tombstones)
                .singleElement()
                .matches(Row::deleted)
                .extracting(Row::json)
                .isEqualTo(row.json());
    }

    @Test
    void aPresenceThatIsNotKnownIsNotTakenForADeletion() {
        Driver table = new Driver("id:long* n:long", "mode=changes");
        table.run("1");
        table.state.forEach(
                EntryKind.ROW,
                (key, rest) -> table.state.put(
                        key, new BytesWriter().hash(1).oneByte(3).number(0)));
        assertThatThrownBy(() -> table.run("1")).hasMessageContaining("presence 3");
    }
}
