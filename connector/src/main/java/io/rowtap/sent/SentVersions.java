package io.rowtap.sent;

import com.dynatrace.hash4j.hashing.HashStream64;
import io.rowtap.keyed.BytesReader;
import io.rowtap.keyed.BytesWriter;
import io.rowtap.keyed.EntryKind;
import io.rowtap.keyed.KeyedState;
import io.rowtap.mark.Mark;
import io.rowtap.offset.OffsetFields;
import io.rowtap.row.Row;
import io.rowtap.slice.Slice;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The versions of rows that have been sent and may be given again. For each key and mark value the latest is kept, so a
 * value that goes A, B, A is sent three times. Rows without a key can be alike, so there each entry stands for one row.
 */
public final class SentVersions {
    public static final int MOST = 1_000_000;
    /** The fields in which offset format 1 had fingerprints of whole rows: of the last run, and of the one under way. */
    private static final String FORMAT_1 = "overlap";

    /** Tells the entries that are still needed. */
    public interface Retention {
        boolean keeps(long stream, long rank);
    }

    /**
     * Numbers the reads of slices, across runs. An entry has the number of the read that wrote it, which for a row without
     * a key or without a mark is the last that gave it.
     *
     * @param ofSlice the first read of the current slice
     * @param ofRun the first read of the current run
     */
    record Reads(long current, long ofSlice, long ofRun, long ofLastRun) {
        static Reads of(OffsetFields stored) {
            long[] all = Stream.of(stored.text("reads").orElse("2 2 2 1").split(" ", 4))
                    .mapToLong(Long::parseLong)
                    .toArray();
            return new Reads(all[0], all[1], all[2], all[3]);
        }

        OffsetFields fields() {
            return new OffsetFields().put("reads", current + " " + ofSlice + " " + ofRun + " " + ofLastRun);
        }
    }

    private record VersionEntry(long version, long rank, long read, boolean undated, long stream) {
        static VersionEntry of(BytesReader value) {
            long version = value.hash();
            long rank = value.number();
            long flags = value.count();
            return new VersionEntry(version, rank, flags >> 2, (flags & 1) != 0, (flags & 2) != 0 ? value.hash() : 0);
        }

        BytesWriter write(BytesWriter value) {
            value.clear().hash(version).number(rank).count(read << 2 | (stream != 0 ? 2 : 0) | (undated ? 1 : 0));
            return stream != 0 ? value.hash(stream) : value;
        }
    }

    private final KeyedState state;
    private final RowVersions versions;
    private final boolean chunksShareRows;
    private final Retention retention;
    private final BytesWriter key = new BytesWriter();
    private final BytesWriter value = new BytesWriter();
    private final HashStream64 scratch = Row.HASH.hashStream();
    /** For rows that are alike, the first of their numbers that may still be free in this read. */
    private final Map<Long, Long> alike = new HashMap<>();
    /** The keys and marks that this read has been given again, unchanged. */
    private final Set<Long> givenAgain = new HashSet<>();

    private Reads reads;
    private long stream;
    private long slice;
    /** The rank that the fingerprints of format 1 were given, for as long as any may be left. */
    private @Nullable Long format1Rank;

    private int refused;

    /** @param chunksShareRows whether a row that several chunks give is one row */
    public SentVersions(Remembered start, RowVersions versions, boolean chunksShareRows, Retention retention) {
        this.state = start.state();
        this.versions = versions;
        this.chunksShareRows = chunksShareRows;
        this.retention = retention;
        this.reads = Reads.of(start.fields());
        this.format1Rank = start.fields().text("format1").map(Long::valueOf).orElse(null);
        if (start.distrusted()) {
            state.removeAll(EntryKind.VERSION);
        }
        state.keepOnly(EntryKind.VERSION, stored -> {
            VersionEntry entry = VersionEntry.of(stored);
            return (entry.undated && entry.read >= reads.ofLastRun) || retention.keeps(entry.stream, entry.rank);
        });
    }

    /** Takes over the fingerprints of format 1. They have no marks, so all get the rank of the table's. */
    public void adoptFormat1(OffsetFields stored, OffsetFields run, long rank) {
        format1Rank = rank;
        load(stored, reads.ofLastRun, rank);
        load(run, reads.current, rank);
    }

    private void load(OffsetFields fields, long read, long rank) {
        LongBuffer fingerprints = ByteBuffer.wrap(fields.bytes(FORMAT_1)).asLongBuffer();
        Map<Long, Long> counts = new HashMap<>();
        while (fingerprints.hasRemaining()) {
            long fingerprint = fingerprints.get();
            select(RowVersions.mix(fingerprint, counts.merge(fingerprint, 1L, Long::sum) - 1));
            write(new VersionEntry(0, rank, read, true, 0));
        }
    }

    /** What must be stored beside the entries. */
    public Supplier<OffsetFields> snapshot() {
        Reads now = reads;
        Long format1 = format1Rank;
        return () -> now.fields().put("format1", Objects.toString(format1, null));
    }

    public void enter(Slice next, long identity) {
        stream = next.stream();
        slice = chunksShareRows ? identity : 0;
    }

    /** Starts the next read, which is of the same slice if {@code again} is set. */
    public void nextRead(boolean again) {
        start(new Reads(reads.current + 1, again ? reads.ofSlice : reads.current + 1, reads.ofRun, reads.ofLastRun));
    }

    /** Starts the next run. After one that was given up, and so is not complete, it is given the same rows again. */
    public void nextRun(boolean complete) {
        long next = reads.current + 1;
        start(new Reads(next, next, next, complete ? reads.ofRun : reads.ofLastRun));
        format1Rank = format1Rank != null && (!complete || retention.keeps(0, format1Rank)) ? format1Rank : null;
    }

    private void start(Reads next) {
        reads = next;
        alike.clear();
        givenAgain.clear();
    }

    /** Whether there is no room for more, even after dropping what is no longer needed. */
    public boolean isFull() {
        if (state.count(EntryKind.VERSION) >= MOST && refused++ % (MOST / 4) == 0) {
            state.compact(0);
        }
        return state.count(EntryKind.VERSION) >= MOST;
    }

    /**
     * Remembers a row, and says whether it is yet to be sent.
     *
     * @param version as {@link RowVersions} has it
     * @param rank that of its mark. A row without one is kept for at least as long as each run gives it
     */
    public boolean add(Row ready, long version, @Nullable Mark mark, long rank) {
        long place = RowVersions.mix(stream, mark == null ? 0 : RowVersions.valueHash(mark.plain()));
        VersionEntry entry = new VersionEntry(version, rank, reads.current, mark == null, stream);
        boolean isNew = versions.isKeyed(ready)
                ? addKeyed(RowVersions.mix(versions.keyOf(ready), place), entry)
                : addKeyless(RowVersions.mix(version + slice, place), entry);
        return isNew && !(format1Rank != null && takeFormat1(ready));
    }

    private boolean addKeyed(long identity, VersionEntry entry) {
        VersionEntry known = select(identity);
        boolean sentByEarlierRead = known != null && known.read >= reads.ofSlice && known.read < reads.current;
        if (sentByEarlierRead && !entry.undated && givenAgain.add(identity)) {
            // Reading again is for hidden rows. Columns such as signed links differ in every reply.
            return false;
        }
        if (known != null && known.version != entry.version && (isTaken(known) || givenAgain.contains(identity))) {
            // The source has several rows with this key and mark, which must not displace each other on every run.
            known = select(RowVersions.mix(identity, entry.version));
        }
        boolean same = known != null && known.version == entry.version;
        if (same && !entry.undated) {
            givenAgain.add(identity);
        } else if (known != null || !isFull()) {
            write(entry);
        }
        return !same;
    }

    private boolean addKeyless(long identity, VersionEntry entry) {
        long number = alike.isEmpty() ? 0 : alike.getOrDefault(identity, 0L);
        VersionEntry known = select(RowVersions.mix(identity, number));
        while (known != null && isTaken(known)) {
            known = select(RowVersions.mix(identity, ++number));
        }
        if (number > 0) {
            alike.put(identity, number);
        }
        if (known != null || !isFull()) {
            write(entry);
        }
        return known == null;
    }

    /** Whether this run has already matched an entry with a row, which is not the same row given again. */
    private boolean isTaken(VersionEntry entry) {
        return entry.read == reads.current
                || (!chunksShareRows && entry.read >= reads.ofRun && entry.read < reads.ofSlice);
    }

    /** Uses up a fingerprint of format 1, if the row has one. */
    private boolean takeFormat1(Row ready) {
        long fingerprint = ready.fingerprint(scratch);
        for (long number = 0; ; number++) {
            VersionEntry known = select(RowVersions.mix(fingerprint, number));
            if (known == null) {
                return false;
            } else if (known.version == 0 && (versions.isKeyed(ready) || !isTaken(known))) {
                write(new VersionEntry(1, known.rank, reads.current, true, 0));
                return true;
            }
        }
    }

    /** Looks an entry up, and makes its key the one that {@link #write} writes. */
    private @Nullable VersionEntry select(long identity) {
        BytesReader stored = state.get(key.key(EntryKind.VERSION).hash(identity));
        return stored == null ? null : VersionEntry.of(stored);
    }

    private void write(VersionEntry entry) {
        state.put(key, entry.write(value));
    }
}
