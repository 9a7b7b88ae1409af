package io.rowtap.rows;

import io.rowtap.format.Cell;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The values found in one occurrence of a {@link Level}. */
final class Frame {
    final Level level;
    final @Nullable Frame parent;

    @Nullable
    Object[] values;
    /** Values that wait for their type or for more of their kind, by column. */
    @Nullable
    Map<Integer, List<Cell>> pending;

    /** Values at nodes that inference has not given a column yet. */
    @Nullable
    Map<Node, List<Cell>> unplaced;

    @Nullable
    Map<Level, List<Frame>> nested;

    @Nullable
    String problem;

    boolean deleted;
    /** Whether no more values can come. */
    boolean closed;
    /** For an outer frame: the same occurrence, as an earlier pass saw it to its end. */
    @Nullable
    Frame scouted;

    int ordinal;
    /** An estimate of the memory held, nested frames included. */
    long bytes;

    Frame(Level level, @Nullable Frame parent, int width) {
        this.level = level;
        this.parent = parent;
        this.values = new Object[width];
        this.bytes = 64 + 24L * width;
    }

    List<Cell> pending(int column) {
        pending = pending == null ? new HashMap<>() : pending;
        return pending.computeIfAbsent(column, unused -> new ArrayList<>(1));
    }

    void keepAside(Node node, Cell value) {
        unplaced = unplaced == null ? new HashMap<>() : unplaced;
        unplaced.computeIfAbsent(node, unused -> new ArrayList<>(1)).add(value);
    }

    /** Moves the values that were kept aside to the columns that their nodes now have. */
    void placeValues() {
        if (unplaced != null) {
            unplaced.forEach((node, cells) ->
                    IntStream.of(node.columns).forEach(column -> pending(column).addAll(cells)));
            unplaced = null;
        }
        forEachNested(Frame::placeValues);
    }

    void forEachNested(Consumer<Frame> action) {
        if (nested != null) {
            nested.values().forEach(children -> children.forEach(action));
        }
    }

    void nest(Frame child) {
        nested = nested == null ? new LinkedHashMap<>() : nested;
        nested.computeIfAbsent(child.level, unused -> new ArrayList<>()).add(child);
        bytes += child.bytes;
    }

    void fail(String cause) {
        problem = problem == null ? cause : problem;
    }

    /** Whether all that the frames around this one lend it is known. */
    boolean hasOuterValues() {
        for (Frame outer = parent; outer != null; outer = outer.parent) {
            for (int column : outer.level.columns) {
                if (!outer.closed && outer.scouted == null && outer.values[column] == null) {
                    return false;
                }
            }
        }
        return true;
    }
}
