package io.rowtap.keyed;

import static java.util.stream.Collectors.joining;

import io.rowtap.RowtapException;
import io.rowtap.offset.OffsetFields;
import io.rowtap.offset.Stamp;
import io.rowtap.offset.StoredOffsets;
import io.rowtap.row.Row;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Stores a table's {@link KeyedState}. The end of its log is in the table's offset. What comes before is cut into blocks,
 * and that offset lists them with their checksums. So state counts only together with the position that it belongs to.
 */
public final class StateBlocks {
    private static final String PREFIX = "state.";
    static final String BLOCKS = PREFIX + "blocks";
    private static final String END = PREFIX + "end";
    private static final String KEYS = PREFIX + "keys";
    /** Looking a state of this size over takes no time worth saving. */
    private static final int SMALL = 4 << 20;
    /** Reading an offset back goes to the end of Connect's topic, so a long run does it only after so many blocks. */
    private static final int BLOCKS_BETWEEN_CLEANUPS = 16;

    /** A block costs a status record and is written again when it is joined, which so few repeats or bytes are not worth. */
    private static final int MOST_REPEATS = 8;

    private static final int SHORT_END = 4 << 10;

    private final KeyedState state = new KeyedState();
    private final BlockStore store;
    private final Supplier<OffsetFields> readBack;
    private List<StoredBlock> blocks = List.of();
    private int bytesInBlocks;
    private int generation;
    private int sizeWhenLookedOver;
    private int writtenSinceCleanup;
    private int repeats;
    private boolean runHasEnded;
    private boolean lostPart;

    /**
     * Loads what an offset holds and lists.
     *
     * @param files null unless {@code state.storage} is set
     * @param readBack gives the table's offset as Connect has it now
     */
    public StateBlocks(
            OffsetFields offset,
            OffsetBlocks inOffsets,
            @Nullable FileBlocks files,
            StoredOffsets stored,
            Supplier<OffsetFields> readBack) {
        this.store = files != null ? files : inOffsets;
        this.readBack = readBack;
        List<StoredBlock> listed = StoredBlock.listedIn(offset);
        Function<String, byte[]> found = inOffsets.read(listed, stored);
        long bytes = listed.stream().mapToLong(StoredBlock::length).sum();
        state.expect(offset.number(KEYS), bytes);
        for (StoredBlock block : listed) {
            byte[] content = block.isFile() ? readFile(block, files) : found.apply(block.name());
            lostPart |= !block.matches(content);
            state.load(block.matches(content) ? content : new byte[0]);
        }
        boolean inPlace = !lostPart && listed.stream().allMatch(block -> block.isFile() == isInFiles());
        this.blocks = inPlace ? listed : List.of();
        this.bytesInBlocks = inPlace ? state.size() : 0;
        this.sizeWhenLookedOver = state.size();
        state.load(offset.bytes(END));
    }

    /** Those fields of an offset that hold or list its state. */
    public static OffsetFields fieldsIn(OffsetFields offset) {
        return new OffsetFields().putAll(PREFIX, offset.under(PREFIX));
    }

    private static byte[] readFile(StoredBlock block, @Nullable FileBlocks files) {
        if (files == null) {
            throw new RowtapException(
                    "its state is in files, but state.storage is not set. Set it again, or reset the table's offset");
        }
        byte[] content = files.read(block.name());
        if (!block.matches(content)) {
            throw new RowtapException("the file " + block.name()
                    + " in state.storage is damaged. Restore it, or reset the table's offset to read everything again");
        }
        return content;
    }

    public KeyedState state() {
        return state;
    }

    /** Whether a crash has left a block in the offsets unwritten. What it replaced is then out of date, so no version can be trusted. */
    public boolean hasLostPart() {
        return lostPart;
    }

    /** If so, each run leaves all of its state in blocks. */
    public boolean isInFiles() {
        return store instanceof FileBlocks;
    }

    /** A run has ended, after which many entries may have ceased to count. */
    public void endRun() {
        if (state.size() < SMALL || state.size() >= 1.25 * sizeWhenLookedOver) {
            lookOver(0.5);
        }
        runHasEnded = true;
        writtenSinceCleanup = BLOCKS_BETWEEN_CLEANUPS;
    }

    private void lookOver(double leastSaving) {
        state.compact(blocks.isEmpty() ? 0 : leastSaving);
        sizeWhenLookedOver = state.size();
    }

    /**
     * The state as it is now, as fields for the table's offset.
     *
     * @param ahead takes the offsets that must be sent before that one
     */
    public Supplier<OffsetFields> save(Consumer<Stamp> ahead) {
        if (writtenSinceCleanup >= BLOCKS_BETWEEN_CLEANUPS) {
            writtenSinceCleanup = 0;
            Set<String> current = names(blocks);
            if (store.hasGarbage(current)) {
                store.deleteBefore(names(StoredBlock.listedIn(readBack.get())), current, ahead);
            }
        }
        int endBytes = state.size() - (generation == state.generation() ? bytesInBlocks : 0);
        boolean wasteful = repeats >= MOST_REPEATS && endBytes > SHORT_END;
        int mostInline = wasteful || (runHasEnded && isInFiles()) ? 0 : store.mostInline(!blocks.isEmpty());
        repeats = wasteful ? 0 : repeats;
        runHasEnded = false;
        if (generation != state.generation() || state.size() - bytesInBlocks > mostInline) {
            cut(mostInline, ahead);
        }
        List<StoredBlock> listed = blocks;
        long keys = state.slotsInUse();
        Supplier<byte[]> end = state.range(bytesInBlocks, state.size());
        return () -> new OffsetFields()
                .put(BLOCKS, listed.stream().map(StoredBlock::toString).collect(joining(",")))
                .put(KEYS, listed.isEmpty() ? null : keys)
                .put(END, Base64.getEncoder().encodeToString(end.get()));
    }

    /** Connect is about to store the end of the log once more. An end that it keeps storing goes into a block. */
    public void countRepeat() {
        repeats = Math.min(repeats + 1, MOST_REPEATS);
    }

    /** A new run has begun, so the end of the log may be in the offset again. */
    public void startRun() {
        runHasEnded = false;
    }

    private static Set<String> names(List<StoredBlock> listed) {
        return listed.stream().map(StoredBlock::name).collect(Collectors.toSet());
    }

    private void cut(int mostInline, Consumer<Stamp> ahead) {
        if (generation == state.generation() && (blocks.isEmpty() || state.size() >= 2L * sizeWhenLookedOver)) {
            lookOver(0.25);
        }
        List<StoredBlock> next = new ArrayList<>(generation == state.generation() ? blocks : List.of());
        bytesInBlocks = next.isEmpty() ? 0 : bytesInBlocks;
        generation = state.generation();
        // A log that compaction has only just got under the limit would be compacted again after every few rows.
        int most = next.isEmpty() && mostInline > 0 ? store.mostInline(false) / 16 * 15 : mostInline;
        while (state.size() - bytesInBlocks > most) {
            int from = bytesInBlocks;
            int to = state.endWithin(from, store.largestBlock());
            while (!next.isEmpty()
                    && 2 * (to - from) > last(next).length()
                    && last(next).length() + to - from <= store.largestBlock()) {
                from -= next.remove(next.size() - 1).length();
            }
            Supplier<byte[]> content = state.range(from, to);
            next.add(new StoredBlock(store.write(content, ahead), to - from, Row.HASH.hashBytesToLong(content.get())));
            bytesInBlocks = to;
            writtenSinceCleanup++;
            most = Math.min(most, store.mostInline(true));
        }
        blocks = List.copyOf(next);
    }

    private static StoredBlock last(List<StoredBlock> listed) {
        return listed.get(listed.size() - 1);
    }
}
