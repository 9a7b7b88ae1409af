package io.rowtap.keyed;

import io.rowtap.offset.Stamp;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Where the blocks of a table's state are kept. A block never changes while any offset that may be stored lists it. */
interface BlockStore {
    /** The most that the table's own offset holds of the log, given whether there are blocks already. */
    int mostInline(boolean hasBlocks);

    /** The largest block. Smaller ones are joined as they come, so that an offset lists few. */
    int largestBlock();

    /**
     * Stores a block, and gives its name.
     *
     * @param ahead takes the offsets that must be sent before one that lists the block
     */
    String write(Supplier<byte[]> content, Consumer<Stamp> ahead);

    /** Whether there may be blocks to delete. */
    boolean hasGarbage(Set<String> current);

    /**
     * Deletes the blocks that are older than an offset which Connect has stored, and that neither it nor the current one
     * lists.
     */
    void deleteBefore(Set<String> stored, Set<String> current, Consumer<Stamp> ahead);
}
