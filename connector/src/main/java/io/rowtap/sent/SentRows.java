package io.rowtap.sent;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.dynatrace.hash4j.hashing.HashStream64;
import io.rowtap.RowtapException;
import io.rowtap.keyed.BytesReader;
import io.rowtap.keyed.BytesWriter;
import io.rowtap.keyed.EntryKind;
import io.rowtap.keyed.Format1Keys;
import io.rowtap.keyed.KeyedState;
import io.rowtap.offset.OffsetFields;
import io.rowtap.row.ColumnType;
import io.rowtap.row.Layout;
import io.rowtap.row.Row;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The latest version that was sent under each key. A run that reads everything can so tell what has changed, and a key
 * that two such runs in a row lack has been deleted.
 */
public final class SentRows {
    static final int MOST_IN_OFFSETS = 1_000_000;
    static final String KEY_COLUMNS = "key.columns";
    /** In its place from a resync until the next row, whose key may be another. */
    static final String FORMER_KEY_COLUMNS = "former.key.columns";
    /** In place of a key's first value: a bad row is remembered by its version, so that it is set aside only once. */
    private static final int BAD = 0;

    private static final int GOOD = 1;
    static final long UNKNOWN_VERSION = 0;

    /** What is known of a key beside its version. */
    private enum Presence {
        PRESENT(0),
        /** The last run that read everything lacked it. */
        MISSING(1),
        /** Its latest record is a tombstone. */
        DELETED(2);

        /** How it is stored. */
        private final int code;

        Presence(int code) {
            this.code = code;
        }

        static Presence of(int code) {
            return switch (code) {
                case 0 -> PRESENT;
                case 1 -> MISSING;
                case 2 -> DELETED;
                default ->
                    throw new RowtapException("what it remembers of a key is damaged, or of a newer Rowtap (presence "
                            + code + "). Upgrade Rowtap, or reset the table's offset");
            };
        }
    }

    private record SentRow(long version, Presence presence, long rank) {
        static SentRow of(BytesReader value) {
            return new SentRow(value.hash(), Presence.of(value.oneByte()), value.number());
        }

        SentRow with(Presence other) {
            return new SentRow(version, other, rank);
        }
    }

    /** Why a row is shown. */
    public enum Occasion {
        /** It is sent if it differs. */
        OFFERED,
        /** It was sent before and is not now, so it must not replace a later version: a sweep is to find that they differ. */
        WITHHELD,
        /** As when it is offered, but of the rows that share a key only the latest counts. */
        SWEPT
    }

    private final KeyedState state;
    private final boolean seesPart;
    private final boolean deletes;
    private final int mostKeys;
    private final BytesWriter key = new BytesWriter();
    private final BytesWriter value = new BytesWriter();
    private final HashStream64 scratch = Row.HASH.hashStream();
    private @Nullable String keyColumns;
    private @Nullable String formerKeyColumns;
    private @Nullable Layout layout;
    private int[] keys = {};
    /** Whether a key that this run lacks is one that the source lacks. */
    private boolean counting;

    /** Whether the last count has left a key missing, which the next may delete. */
    private boolean someAreMissing;

    private long seen;
    private long confirmed;
    private boolean presenceChanged;

    /** @param seesPart whether other shards send rows too, so that a key which is missing here may have been sent there */
    public SentRows(Remembered start, boolean deletes, boolean seesPart) {
        this.seesPart = seesPart;
        this.state = start.state();
        this.deletes = deletes;
        this.mostKeys = start.inFiles() ? Integer.MAX_VALUE : MOST_IN_OFFSETS;
        this.keyColumns = start.fields().text(KEY_COLUMNS).orElse(null);
        this.formerKeyColumns = start.fields().text(FORMER_KEY_COLUMNS).orElse(null);
        if (start.distrusted()) {
            state.forEach(
                    EntryKind.ROW, (stale, rest) -> write(stale, new SentRow(UNKNOWN_VERSION, Presence.PRESENT, 0)));
        } else if (deletes) {
            state.forEach(EntryKind.ROW, (known, rest) -> someAreMissing |= stored(known).presence == Presence.MISSING);
        }
    }

    /** Takes over the keys of offset format 1. */
    public void adopt(Format1Keys old) {
        keyColumns = old.keyColumns();
        old.forEach((values, fingerprint, missing) -> {
            key.key(EntryKind.ROW).oneByte(values.isEmpty() ? BAD : GOOD);
            values.forEach(this::appendValue);
            // A crash could leave a key in two segments. Nobody knows which is newer, so it is sent again.
            boolean twice = !values.isEmpty() && state.get(key) != null;
            Presence presence = missing ? Presence.MISSING : Presence.PRESENT;
            someAreMissing |= missing;
            write(
                    values.isEmpty() ? key.hash(fingerprint) : key,
                    new SentRow(twice ? UNKNOWN_VERSION : fingerprint, presence, 0));
        });
    }

    public Supplier<OffsetFields> snapshot() {
        String now = keyColumns;
        String former = formerKeyColumns;
        return () -> new OffsetFields().put(KEY_COLUMNS, now).put(FORMER_KEY_COLUMNS, former);
    }

    /** A run that reads everything begins. One that resumes does not know which keys the task before it saw. */
    public void startCount(boolean resumed) {
        counting = !resumed;
        state.clearFlags();
        seen = 0;
        presenceChanged = false;
    }

    /** The run may have missed rows, so it counts no key as missing. */
    public void abandonCount() {
        counting = false;
    }

    /**
     * Remembers a row, and says how it compares with what was last sent under its key.
     *
     * @param rank that of its mark; 0 if it has none
     */
    public Comparison add(Row ready, long version, long rank, Occasion occasion) {
        seen++;
        boolean keyed = selectKeyOf(ready);
        if (ready.problem() != null || !keyed) {
            if (keyed) {
                // A row that has gone bad has not gone away.
                Optional.ofNullable(state.getAndFlag(key))
                        .ifPresent(known -> keep(SentRow.of(known), Presence.PRESENT));
            }
            if (state.getAndFlag(key.key(EntryKind.ROW).oneByte(BAD).hash(ready.fingerprint(scratch))) != null) {
                return Comparison.SAME;
            }
            key.key(EntryKind.ROW).oneByte(BAD).hash(version);
        }
        boolean twice = (occasion == Occasion.SWEPT || mayDelete()) && state.isFlagged(key);
        BytesReader stored = state.getAndFlag(key);
        Presence now = ready.deleted() ? Presence.DELETED : Presence.PRESENT;
        if (stored == null) {
            checkRoom();
            write(key, new SentRow(version, now, rank));
            return Comparison.ABSENT;
        }
        confirmed += twice ? 0 : 1;
        SentRow known = SentRow.of(stored);
        if (known.version == version) {
            keep(known, now);
            return Comparison.SAME;
        } else if (twice && rank < known.rank) {
            return Comparison.OUTDATED;
        } else if (occasion != Occasion.WITHHELD) {
            write(key, new SentRow(version, now, rank));
        }
        // Format 1 had a fingerprint of the row as it was sent.
        return known.version == ready.fingerprint(scratch) ? Comparison.SAME : Comparison.DIFFERS;
    }

    /** Whether the run that is under way could end with a tombstone. */
    public boolean mayDelete() {
        return counting && deletes && someAreMissing;
    }

    /** While {@link #mayDelete}, it grows by one for each remembered key that the run is given for the first time. */
    public long confirmed() {
        return confirmed;
    }

    private SentRow stored(BytesWriter known) {
        return SentRow.of(requireNonNull(state.get(known)));
    }

    private void checkRoom() {
        if (state.count(EntryKind.ROW) >= (seen > mostKeys ? mostKeys : 3L * mostKeys)) {
            throw new RowtapException("it has more than " + mostKeys
                    + " keys, the most that Connect's offsets hold for a table. Set state.storage");
        }
    }

    /** False if part of the key is null. */
    @SuppressWarnings("ReferenceEquality") // Rows of one shape share their layout, and comparing columns is slow.
    private boolean selectKeyOf(Row row) {
        if (row.layout() != layout) {
            adoptLayout(row.layout());
        }
        key.key(EntryKind.ROW).oneByte(GOOD);
        for (int column : keys) {
            Object part = row.get(column);
            if (part == null) {
                return false;
            }
            appendValue(part);
        }
        return keys.length > 0;
    }

    private void appendValue(Object part) {
        if (part instanceof Long number) {
            key.number(number);
        } else {
            key.text(part.toString());
        }
    }

    private void adoptLayout(Layout next) {
        if (deletes && layout != null && !layout.table().equals(next.table())) {
            throw new RowtapException(
                    "it has top rows in both " + layout.table() + " and " + next.table()
                            + ", so a key that has gone could be of either. Read each with a table of its own, or remove deletes");
        }
        keys = next.keyIndexes();
        String signature = IntStream.of(keys)
                .mapToObj(next.columns()::get)
                .map(column -> column.name() + " " + column.type())
                .collect(joining(", "));
        if (keyColumns != null && !keyColumns.equals(signature) && state.count(EntryKind.ROW) > 0) {
            throw new RowtapException(
                    "its stored keys are of " + keyColumns + ", but the key is now " + signature
                            + ". Stop the connector and reset the table's offset through Connect's offsets API, or undo the change");
        }
        if (formerKeyColumns != null && !formerKeyColumns.equals(signature)) {
            state.removeAll(EntryKind.ROW);
        }
        formerKeyColumns = null;
        keyColumns = signature;
        layout = next;
    }

    /**
     * Ends a run that has read everything. An empty one is more likely a fault of the source than the end of every row, so
     * it counts against no key, and the count of two starts anew.
     *
     * @param leaving is given each deleted key while the state still has it, so that a crash cannot orphan its children
     * @param tombstones is given each key that is deleted by its absence, when the state no longer has it
     * @return whether a deletion has come nearer or been called off, which a restart should know
     */
    public boolean endCount(Consumer<Row> leaving, Consumer<Row> tombstones) {
        if (!counting) {
            return false;
        }
        counting = false;
        someAreMissing = false;
        state.forEachUnflagged(EntryKind.ROW, (absent, parts) -> {
            SentRow known = stored(absent);
            Presence was = known.presence;
            if (seesPart) {
                state.remove(absent);
                presenceChanged = true;
            } else if (seen == 0 ? was == Presence.MISSING : was == Presence.PRESENT) {
                write(absent, known.with(seen == 0 ? Presence.PRESENT : Presence.MISSING));
                someAreMissing = seen > 0;
                presenceChanged = true;
            } else if (seen > 0) {
                // A flagged row has had its tombstone, and its children are only to be forgotten.
                boolean flagged = was == Presence.DELETED;
                Optional<Row> gone = (deletes || flagged) && parts.oneByte() == GOOD
                        ? Optional.of(tombstone(parts))
                        : Optional.empty();
                gone.ifPresent(leaving);
                state.remove(absent);
                gone.filter(unused -> !flagged).ifPresent(tombstones);
            }
        });
        return (deletes || seesPart) && presenceChanged;
    }

    private Row tombstone(BytesReader parts) {
        Layout of = requireNonNull(layout);
        @Nullable Object[] values = new Object[of.columns().size()];
        for (int column : keys) {
            ColumnType.Base type = of.columns().get(column).type().base();
            values[column] = type == ColumnType.Base.LONG ? (Object) parts.number() : parse(type, parts.text());
        }
        return Row.made(of, values, true, "a deleted key");
    }

    private static Object parse(ColumnType.Base type, String text) {
        return switch (type) {
            case STRING -> text;
            case LONG -> Long.valueOf(text);
            case DOUBLE -> Double.valueOf(text);
            case DECIMAL -> new BigDecimal(text);
            case BOOLEAN -> Boolean.valueOf(text);
            case DATE -> LocalDate.parse(text);
            case TIME -> LocalTime.parse(text);
            case DATETIME -> Instant.parse(text);
        };
    }

    /** Writes the current key only if its presence is not the stored one. */
    private void keep(SentRow known, Presence presence) {
        if (known.presence != presence) {
            write(key, known.with(presence));
            presenceChanged = true;
        }
    }

    private void write(BytesWriter of, SentRow row) {
        state.put(of, value.clear().hash(row.version).oneByte(row.presence.code).number(row.rank));
    }
}
