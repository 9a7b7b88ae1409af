package io.rowtap.sent;

import io.rowtap.keyed.EntryKind;
import io.rowtap.keyed.KeyedState;
import io.rowtap.keyed.StateBlocks;
import io.rowtap.offset.OffsetFields;
import java.util.EnumSet;

/**
 * What earlier tasks have left of a table.
 *
 * @param fields those of the table's offset
 * @param inFiles whether the state is kept in {@code state.storage}
 * @param distrusted whether the state's versions say nothing of what the sink has, so that only its keys count
 */
public record Remembered(OffsetFields fields, KeyedState state, boolean inFiles, boolean distrusted) {
    /** The fields of an offset that outlast a resync, so that a row or a child which has gone still gets its tombstone. */
    public static OffsetFields keysIn(OffsetFields offset) {
        return StateBlocks.fieldsIn(offset)
                .put(
                        SentRows.FORMER_KEY_COLUMNS,
                        offset.text(SentRows.KEY_COLUMNS)
                                .or(() -> offset.text(SentRows.FORMER_KEY_COLUMNS))
                                .orElse(null));
    }

    /** What is left after a resync: the keys of rows and children, and nothing that would keep a row from being sent. */
    public Remembered onlyKeys() {
        EnumSet.complementOf(EnumSet.of(EntryKind.ROW, EntryKind.CHILD, EntryKind.FLAGGED))
                .forEach(state::removeAll);
        return new Remembered(fields, state, inFiles, true);
    }
}
