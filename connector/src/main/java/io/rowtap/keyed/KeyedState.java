package io.rowtap.keyed;

import io.rowtap.row.Row;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Remembers a value for each key of a table. It is a log that is only ever appended to or replaced, so a snapshot costs
 * nothing, and a hash index finds the latest entry of a key.
 *
 * <p>An entry is the length of its key, the key, the length of its value, and the value. An empty value removes the key.
 */
public final class KeyedState {
    /** In a slot of the index: part of the key's hash, the flag, and the entry's place in the log plus one. */
    private static final long HASH_BITS = 0xFFFF_FFFF_0000_0000L;

    private static final long FLAG = 1L << 31;
    private static final long PLACE_BITS = Integer.MAX_VALUE;

    private final Map<Byte, Predicate<BytesReader>> filters = new HashMap<>();
    private final BytesWriter entry = new BytesWriter();
    private final BytesWriter otherKey = new BytesWriter();
    private int[] counts = new int[Byte.MAX_VALUE];
    private ByteBuffer log = Scratch.allocate(256);
    private int size;
    private LongBuffer index = newIndex(0);
    private int slotsInUse;
    private int generation;

    private static LongBuffer newIndex(long keys) {
        return Scratch.allocate(Long.BYTES * Math.max(16, 2 * Long.highestOneBit(keys * 4 / 3)))
                .asLongBuffer();
    }

    /** Makes room in an empty state for what is about to be loaded. */
    void expect(long keys, long bytes) {
        index = newIndex(keys);
        log = Scratch.allocate(Math.max(bytes, Math.min(Integer.MAX_VALUE, bytes + bytes / 4 + 256)));
    }

    /** Takes over entries that were stored, after those that it has. */
    void load(byte[] entries) {
        ByteBuffer all = ByteBuffer.wrap(entries);
        for (int at = 0; at < entries.length; at += lengthAt(all, at)) {
            add(all, at, 0);
        }
    }

    /** The value of a key, to be read before the state is next changed; null if it has none. */
    public @Nullable BytesReader get(BytesWriter key) {
        return valueIn(index.get(slotOf(key, hashOf(key))));
    }

    /** As {@link #get}, and flags the key if it is there. Flags are not stored. */
    public @Nullable BytesReader getAndFlag(BytesWriter key) {
        int slot = slotOf(key, hashOf(key));
        long held = index.get(slot);
        index.put(slot, held == 0 ? 0 : held | FLAG);
        return valueIn(held);
    }

    public boolean isFlagged(BytesWriter key) {
        return (index.get(slotOf(key, hashOf(key))) & FLAG) != 0;
    }

    /** Also flags the key. */
    public void put(BytesWriter key, BytesWriter value) {
        entry.clear().count(key.length()).append(key.buffer(), 0, key.length());
        entry.count(value.length()).append(value.buffer(), 0, value.length());
        add(entry.buffer(), 0, FLAG);
    }

    public void remove(BytesWriter key) {
        put(key, new BytesWriter());
    }

    public void removeAll(EntryKind kind) {
        forEach(kind, (key, rest) -> remove(key));
    }

    public void clearFlags() {
        for (int slot = 0; slot < index.capacity(); slot++) {
            index.put(slot, index.get(slot) & ~FLAG);
        }
    }

    /**
     * Shows each key of a kind that is not flagged. The visitor may change the state, even compact it.
     *
     * @param visitor is given the key, and a reader of what follows its kind
     */
    public void forEachUnflagged(EntryKind kind, BiConsumer<BytesWriter, BytesReader> visitor) {
        forEachWithout(FLAG, kind, visitor);
    }

    /** The same for all keys of a kind. */
    public void forEach(EntryKind kind, BiConsumer<BytesWriter, BytesReader> visitor) {
        forEachWithout(0, kind, visitor);
    }

    private void forEachWithout(long flag, EntryKind kind, BiConsumer<BytesWriter, BytesReader> visitor) {
        LongBuffer slots = index;
        ByteBuffer entries = log;
        BytesWriter key = new BytesWriter();
        IntStream.Builder places = IntStream.builder();
        for (int slot = 0; slot < slots.capacity(); slot++) {
            long held = slots.get(slot);
            if ((held & flag) == 0 && valueIn(held) != null && kindAt(placeOf(held)) == kind.code) {
                places.add(placeOf(held));
            }
        }
        places.build().forEach(at -> {
            copyKey(entries, at, key);
            visitor.accept(key, new BytesReader(key.buffer(), 1));
        });
    }

    /** The number of keys of a kind, with those that the next {@link #compact} will drop. */
    public int count(EntryKind kind) {
        return counts[kind.code];
    }

    /** From now on, compaction drops the entries of this kind whose values do not pass. */
    public void keepOnly(EntryKind kind, Predicate<BytesReader> values) {
        filters.put(kind.code, values);
    }

    /** Replaces the log with one of only the entries that still count, if that saves at least this part of it. */
    public void compact(double leastSaving) {
        BitSet kept = new BitSet();
        long bytes = 0;
        for (int slot = 0; slot < index.capacity(); slot++) {
            long held = index.get(slot);
            BytesReader value = valueIn(held);
            if (value != null
                    && filters.getOrDefault(kindAt(placeOf(held)), any -> true).test(value)) {
                kept.set(slot);
                bytes += lengthAt(log, placeOf(held));
            }
        }
        if (bytes < size && bytes <= size * (1 - leastSaving)) {
            ByteBuffer entries = log;
            LongBuffer slots = index;
            expect(kept.cardinality(), bytes);
            counts = new int[counts.length];
            size = 0;
            slotsInUse = 0;
            generation++;
            kept.stream().mapToLong(slots::get).forEach(held -> add(entries, placeOf(held), held & FLAG));
        }
    }

    private void add(ByteBuffer from, int at, long flag) {
        int length = lengthAt(from, at);
        if ((long) size + length > log.capacity()) {
            log = Scratch.allocate(Math.max((long) size + length, Math.min(Integer.MAX_VALUE, 2L * size)))
                    .put(0, log, 0, size);
        }
        if (4L * slotsInUse >= 3L * index.capacity()) {
            grow();
        }
        log.put(size, from, at, length);
        copyKey(from, at, otherKey);
        long hash = hashOf(otherKey);
        int slot = slotOf(otherKey, hash);
        long before = index.get(slot);
        long after = hash | flag | (size + 1);
        index.put(slot, after);
        slotsInUse += before == 0 ? 1 : 0;
        counts[kindAt(size)] += (valueIn(after) == null ? 0 : 1) - (valueIn(before) == null ? 0 : 1);
        size += length;
    }

    private static long hashOf(BytesWriter key) {
        return Row.HASH.hashBytesToLong(key.buffer().array(), 0, key.length()) & HASH_BITS;
    }

    /** The slot that has this key, or else the free one where it belongs. */
    private int slotOf(BytesWriter key, long hash) {
        int mask = index.capacity() - 1;
        for (int slot = (int) (hash >>> 32) & mask; ; slot = (slot + 1) & mask) {
            long held = index.get(slot);
            if (held == 0 || ((held & HASH_BITS) == hash && hasKey(placeOf(held), key))) {
                return slot;
            }
        }
    }

    private void grow() {
        LongBuffer old = index;
        index = newIndex(old.capacity());
        int mask = index.capacity() - 1;
        for (int from = 0; from < old.capacity(); from++) {
            long held = old.get(from);
            if (held != 0) {
                int slot = (int) (held >>> 32) & mask;
                while (index.get(slot) != 0) {
                    slot = (slot + 1) & mask;
                }
                index.put(slot, held);
            }
        }
    }

    private boolean hasKey(int at, BytesWriter key) {
        BytesReader stored = new BytesReader(log, at);
        boolean same = stored.count() == key.length();
        for (int i = 0; same && i < key.length(); i++) {
            same = stored.oneByte() == key.buffer().get(i);
        }
        return same;
    }

    private static void copyKey(ByteBuffer entries, int at, BytesWriter into) {
        BytesReader stored = new BytesReader(entries, at);
        int length = (int) stored.count();
        into.clear().append(entries, stored.position(), length);
    }

    private static int placeOf(long slot) {
        return (int) (slot & PLACE_BITS) - 1;
    }

    private byte kindAt(int at) {
        BytesReader key = new BytesReader(log, at);
        key.count();
        return key.oneByte();
    }

    private @Nullable BytesReader valueIn(long slot) {
        if (slot == 0) {
            return null;
        }
        BytesReader value = new BytesReader(log, placeOf(slot)).skipPart();
        return value.count() > 0 ? value : null;
    }

    private static int lengthAt(ByteBuffer entries, int at) {
        return new BytesReader(entries, at).skipPart().skipPart().position() - at;
    }

    /** Gives some bytes of the log as they are now, whenever and on whatever thread it is asked. */
    Supplier<byte[]> range(int from, int to) {
        ByteBuffer entries = log;
        return () -> {
            byte[] bytes = new byte[to - from];
            entries.get(from, bytes);
            return bytes;
        };
    }

    int size() {
        return size;
    }

    int slotsInUse() {
        return slotsInUse;
    }

    /** Changes when the log is replaced. */
    int generation() {
        return generation;
    }

    /** Where the last entry ends that lies within so many bytes from a place; at least one entry on. */
    int endWithin(int from, int bytes) {
        int end = from + lengthAt(log, from);
        while (end < size && end + lengthAt(log, end) - from <= bytes) {
            end += lengthAt(log, end);
        }
        return end;
    }
}
