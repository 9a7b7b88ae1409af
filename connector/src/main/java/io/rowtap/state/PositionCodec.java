package io.rowtap.state;

import io.rowtap.RowtapException;
import io.rowtap.mode.Tracker;
import io.rowtap.offset.Bookmark;
import io.rowtap.offset.Cursor;
import io.rowtap.offset.OffsetFields;
import io.rowtap.text.Redactor;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes a table's position, with the state of its mode, as an offset. It reads back what still holds under the
 * table's settings.
 *
 * @param resyncs whether the table is read from the beginning after an edit of what selects its rows
 * @param backfill the label and the mark that the settings ask for; null if they have no label
 */
public record PositionCodec(
        SettingsSignature signature,
        boolean resyncs,
        @Nullable Backfill backfill,
        Version1 version1,
        Redactor redactor) {
    public static final String TABLE = "table";
    public static final String FINISHED = "finished";
    public static final String SENT = "run.sent";
    public static final String LEARNED = "learned.";
    private static final String VERSION = "version";
    private static final long FORMAT = 2;
    private static final String RESYNC = "resync";
    private static final String MARK_CHECK = "mark.check";
    private static final String RUN_CURSOR = Tracker.RUN + "cursor.";
    /** The fields that may hold a link, and so a credential. */
    private static final List<String> LINKS =
            List.of(Tracker.MARK, RUN_CURSOR + Cursor.VALUE, Tracker.TAIL + "cursor." + Cursor.VALUE);

    /**
     * What an offset held.
     *
     * @param fields all of the offset, of which the mode knows its own
     * @param resynced whether the offset was given up because of an edit, or of a new label */
    public record Decoded(Position position, OffsetFields fields, boolean resynced) {}

    /**
     * A table starts anew once for each label.
     *
     * @param from the mark that it then has; null for none
     */
    public record Backfill(String label, @Nullable String from) {}

    public static Map<String, String> partition(String table) {
        return Map.of(TABLE, table);
    }

    public Map<String, Object> write(Position position, OffsetFields state) {
        OffsetFields offset = new OffsetFields()
                .put(VERSION, FORMAT)
                .putAll("", signature.fields())
                .put(RESYNC, backfill == null ? null : backfill.label)
                .put(FINISHED, position.finished())
                .putAll("", state);
        RunPosition run = position.run();
        if (run != null) {
            SlicePosition.Range piece = run.slice().piece();
            offset.put("run.began", run.began())
                    .put("run.due", run.due())
                    .putHash("run.id", run.id())
                    .putHash("run.stream", run.slice().stream())
                    .put("run.slice", run.slice().index())
                    .putHash("run.slices.digest", run.slice().digest())
                    .put("run.piece.start", piece == null ? null : piece.start())
                    .put("run.piece.end", piece == null ? null : piece.end())
                    .put(SENT, run.sent())
                    .putAll(Tracker.RUN, run.page().fields());
        }
        LINKS.forEach(key -> seal(offset, key));
        boolean scoped = offset.has(Tracker.MARK) || offset.has(Tracker.TAIL + "rows");
        return offset.put(MARK_CHECK, check(offset))
                .put("scope", scoped ? signature.scope() : null)
                .asMap();
    }

    /** A cursor as it is stored. Offsets are written late, by when a slice's secret may no longer be known. */
    public Cursor withoutCredentials(Cursor cursor) {
        OffsetFields fields = new OffsetFields().putAll("", cursor.fields());
        seal(fields, Cursor.VALUE);
        return Cursor.stored(fields);
    }

    private void seal(OffsetFields fields, String key) {
        fields.text(key).ifPresent(text -> fields.put(key, StoredLinks.seal(text, redactor)));
    }

    /** What a table starts from when an edit has made its offset worthless. */
    public static Decoded resynced() {
        return new Decoded(Position.START, new OffsetFields().put(VERSION, FORMAT), true);
    }

    /** Whether an offset was stored under another label. A mark that was set by hand has none, and is newer than any. */
    public boolean isAskedToResync(Map<String, ?> stored) {
        return backfill != null && stored.containsKey(VERSION) && !backfill.label.equals(stored.get(RESYNC));
    }

    /** Whether an offset was stored for the rows that the settings select now. */
    public boolean isOfSameRows(Map<String, ?> stored) {
        return SettingsSignature.of(OffsetFields.of(stored), signature).rows().equals(signature.rows());
    }

    /** When an offset's run was due, or else when its last run finished. */
    public static Optional<Instant> timeOf(@Nullable Map<String, ?> stored) {
        OffsetFields offset = OffsetFields.of(stored);
        return offset.time("run.due").or(() -> offset.time(FINISHED));
    }

    public Decoded read(@Nullable Map<String, ?> stored) {
        OffsetFields offset = OffsetFields.of(stored);
        if (offset.number(VERSION) > FORMAT) {
            throw new RowtapException("its stored offset has format " + offset.number(VERSION)
                    + ", which a newer Rowtap wrote. Upgrade Rowtap, or reset the offset");
        }
        if (backfill != null && (stored == null || isAskedToResync(stored))) {
            // The mark is for one backfill, and stays in the config after it. A table that has no offset is read whole.
            return new Decoded(
                    Position.START,
                    resynced().fields.put(Tracker.MARK, stored == null ? null : backfill.from),
                    stored != null);
        }
        // A mark that someone has edited stands alone: the rest was about the old one.
        String mark = offset.text(Tracker.MARK).orElse(null);
        if (mark != null && !offset.text(MARK_CHECK).orElse("").equals(check(offset))) {
            return new Decoded(Position.START, new OffsetFields().put(Tracker.MARK, mark), false);
        }
        return readCurrent(
                stored != null && offset.number(VERSION) == 1 ? version1.upgrade(stored, signature) : offset);
    }

    private Decoded readCurrent(OffsetFields offset) {
        SettingsSignature then = SettingsSignature.of(offset, signature);
        boolean sameRows = signature.selectsNoMoreThan(then, offset.has(Tracker.MARK));
        if (!sameRows && resyncs) {
            return resynced();
        } else if (!then.scope().equals(signature.scope())) {
            throw new RowtapException(
                    "its stored mark is for " + then.scope() + ", but the settings are now " + signature.scope()
                            + ". To read it from the beginning, give it a new resync label or reset its offset. Or undo the change");
        }
        boolean samePaging = then.paging().equals(signature.paging());
        boolean countsOtherPages = !then.sizes().equals(signature.sizes())
                && offset.text(RUN_CURSOR + Cursor.COUNTS).orElse("").equals("PAGES");
        dropUnless(samePaging, offset, Tracker.TAIL);
        dropUnless(samePaging && sameRows, offset, LEARNED);
        dropUnless(samePaging && sameRows && !countsOtherPages, offset, Tracker.RUN);
        dropUnless(samePaging && sameRows && then.columns().equals(signature.columns()), offset, Tracker.BASELINE);
        for (String key : LINKS) {
            Optional<String> text = offset.text(key)
                    .map(masked -> StoredLinks.unseal(masked, redactor).orElse(""));
            text.ifPresent(link -> offset.put(key, link));
            dropUnless(!text.orElse("none").isEmpty(), offset, key.replaceFirst("(?<=\\.).*", ""));
        }
        Position position = new Position(
                offset.time(FINISHED).orElse(null),
                offset.time("run.due").map(due -> run(due, offset)).orElse(null));
        return new Decoded(position, offset, false);
    }

    private static void dropUnless(boolean holds, OffsetFields offset, String prefix) {
        if (!holds) {
            offset.removeAll(prefix);
        }
    }

    private static RunPosition run(Instant due, OffsetFields offset) {
        String start = offset.text("run.piece.start").orElse(null);
        String end = offset.text("run.piece.end").orElse("");
        SlicePosition.Range piece = start == null ? null : new SlicePosition.Range(start, end);
        return new RunPosition(
                offset.hash("run.id") | 1,
                due,
                offset.time("run.began").orElse(null),
                new SlicePosition(
                        offset.hash("run.stream"), offset.number("run.slice"), offset.hash("run.slices.digest"), piece),
                Bookmark.read(offset.under(Tracker.RUN)),
                offset.number(SENT),
                offset.has(Version1.RECOUNTS));
    }

    private static @Nullable String check(OffsetFields offset) {
        return offset.text(Tracker.MARK)
                .map(mark -> Integer.toHexString(mark.hashCode()))
                .orElse(null);
    }
}
