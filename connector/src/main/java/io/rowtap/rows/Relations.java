package io.rowtap.rows;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The tables of the Relational model: one for each row path, with its own columns and the ids that link them. */
final class Relations {
    static final String ID = "_id";

    /** @param columns which of the tree's columns follow the ids */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Relation(Layout layout, boolean hasParent, int[] columns) {}

    private final Map<Level, Relation> byLevel = new HashMap<>();

    Relations(PathTree tree) {
        for (Level level : tree.rowLevels) {
            Level parent = level.parentRow();
            int[] own = IntStream.concat(
                            IntStream.of(level.columns), parent == null ? tree.outerColumns() : IntStream.empty())
                    .filter(column -> column != level.idColumn)
                    .sorted()
                    .toArray();
            List<Column> columns = new ArrayList<>(List.of(new Column(ID, ColumnType.STRING).named(ID, true)));
            if (parent != null) {
                columns.add(new Column(tree.tableOf(parent) + ID, ColumnType.STRING));
            }
            IntStream.of(own)
                    .mapToObj(column -> tree.columns[column])
                    .forEach(column -> columns.add(column.named(column.name(), false)));
            byLevel.put(
                    level, new Relation(new Layout(tree.tableOf(level), List.copyOf(columns)), parent != null, own));
        }
    }

    @Nullable
    Relation of(Level level) {
        return byLevel.get(level);
    }
}
