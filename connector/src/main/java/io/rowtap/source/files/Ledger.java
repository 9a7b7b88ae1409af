package io.rowtap.source.files;

import io.rowtap.keyed.BytesReader;
import io.rowtap.keyed.BytesWriter;
import io.rowtap.keyed.EntryKind;
import io.rowtap.keyed.KeyedState;
import io.rowtap.offset.Cursor;
import io.rowtap.offset.OffsetFields;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The files that have been read, each with an entry in the table's keyed state. The offset has only the ledger's number,
 * which the entries repeat, so they cease to count when an edit drops that.
 */
final class Ledger {
    private static final String NUMBER = "ledger";
    /** Where offset format 1 had its ledger. */
    private static final String FORMAT_1 = "files";

    private final KeyedState state;
    private final OffsetFields stored;
    private final long number;
    private final BytesWriter key = new BytesWriter();

    Ledger(KeyedState state, Cursor baseline) {
        this.state = state;
        this.stored = baseline.fields();
        this.number = stored.has(NUMBER)
                ? stored.hash(NUMBER)
                : ThreadLocalRandom.current().nextLong() | 1;
    }

    /** The ids of those files that have been read. */
    Set<Long> known(List<Listed> listing) {
        return stored.has(FORMAT_1)
                ? inFormat1(listing)
                : listing.stream().map(Listed::id).filter(this::has).collect(Collectors.toSet());
    }

    private boolean has(long id) {
        BytesReader entry = state.get(key.key(EntryKind.FILE).hash(id));
        return entry != null && entry.hash() == number;
    }

    /** The baseline after a read that leaves these files read. Nothing is written unless the table keeps it. */
    Cursor after(List<Listed> read) {
        return new Cursor() {
            @Override
            public OffsetFields fields() {
                return new OffsetFields().putHash(NUMBER, number);
            }

            @Override
            public Cursor kept() {
                return Cursor.stored(fields().putHash("sum", write(read)));
            }
        };
    }

    /** Makes these the ledger's files, and gives a sum of them. */
    private long write(List<Listed> read) {
        Set<Long> ids = read.stream().map(Listed::id).collect(Collectors.toSet());
        BytesWriter value = new BytesWriter();
        for (long id : ids) {
            if (!has(id)) {
                state.put(key, value.clear().hash(number));
            }
        }
        if (state.count(EntryKind.FILE) > ids.size()) {
            state.forEach(EntryKind.FILE, (file, id) -> {
                if (!ids.contains(id.hash())) {
                    state.remove(file);
                }
            });
        }
        return ids.stream().mapToLong(id -> id).sum();
    }

    /** Format 1 grouped the files by time, and stored each group as its last file and a sum of all. */
    private Set<Long> inFormat1(List<Listed> listing) {
        Set<Long> known = new HashSet<>();
        List<Listed> files = listing.stream()
                .sorted(Comparator.comparingLong(Listed::time).thenComparingLong(Listed::id))
                .toList();
        int end = 0;
        for (ByteBuffer groups = ByteBuffer.wrap(stored.bytes(FORMAT_1)); groups.hasRemaining(); ) {
            long time = groups.getLong();
            long id = groups.getLong();
            int from = end;
            Predicate<Listed> inGroup = file -> file.time() == time ? file.id() <= id : file.time() < time;
            while (end < files.size() && inGroup.test(files.get(end))) {
                end++;
            }
            known.add(id);
            List<Listed> group = files.subList(from, end);
            long excess = group.stream().mapToLong(Listed::id).sum() - groups.getLong();
            // One file that has come with an old time is just the difference.
            if (excess == 0 || group.stream().anyMatch(file -> file.id() == excess)) {
                group.stream().map(Listed::id).filter(own -> own != excess).forEach(known::add);
            }
        }
        return known;
    }
}
