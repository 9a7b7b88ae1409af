package io.rowtap.cli.ui;

import io.rowtap.RowtapException;
import io.rowtap.cli.display.Display;
import io.rowtap.cli.draft.RsdColumn;
import io.rowtap.row.Layout;
import io.rowtap.row.Row;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the rows of one topic show of its key and its columns. */
final class RowCounts {
    private static final int SHOWN_ROWS = 100;
    private static final int MOST_KEYS = 200_000;

    /** The rows of one topic. */
    record Grid(String table, List<RsdColumn> columns, List<List<@Nullable String>> rows) {}

    private final List<Row> shown = new ArrayList<>();
    private final Set<List<@Nullable Object>> keys = new HashSet<>();
    private final BitSet filled = new BitSet();

    private long keyedRows;

    void add(Row row) {

        if (shown.size() < SHOWN_ROWS) {
            shown.add(row);
        }
        int[] key = row.layout().keyIndexes();
        if (key.length > 0 && keyedRows < MOST_KEYS && !row.deleted()) {
            keyedRows++;
            keys.add(IntStream.of(key).mapToObj(row::get).toList());
        }
        for (int i = filled.nextClearBit(0); i < row.layout().columns().size(); i = filled.nextClearBit(i + 1)) {
            filled.set(i, row.get(i) != null);
        }
    }

    /** A table only ever gains columns, so a later row has them all. */
    private Layout layout() {
        return shown.get(shown.size() - 1).layout();
    }

    Grid grid(UnaryOperator<String> redact) {
        var columns = layout().columns().stream().map(RsdColumn::of).toList();
        List<List<@Nullable String>> lines = new ArrayList<>();
        for (Row row : shown) {
            IntFunction<@Nullable String> cell =
                    i -> row.get(i) == null ? null : Display.cut(redact.apply(Display.text(row.get(i))));
            lines.add(IntStream.range(0, columns.size()).mapToObj(cell).toList());
        }
        return new Grid(layout().table(), columns, lines);
    }

    Stream<Check> checks() {
        List<Check> checks = new ArrayList<>();
        String table = layout().table();
        if (keys.size() < keyedRows) {
            checks.add(Check.doubt(
                    Display.count(keyedRows, "row") + " of " + table + " have only " + Display.count(keys.size(), "key")
                            + ", so a sink would keep only the last of each. Tick columns that are unique together."));
        } else if (keyedRows > 0) {
            checks.add(Check.passed("No key of " + table + " repeats in " + Display.count(keyedRows, "row") + "."));
        }
        List<String> names = layout().names();
        List<String> blank = IntStream.range(0, names.size())
                .filter(i -> !filled.get(i))
                .mapToObj(names::get)
                .toList();
        if (!blank.isEmpty()) {
            String text = "Null in every row: " + RowtapException.excerpt(String.join(", ", blank)) + ".";
            checks.add(
                    blank.size() == names.size()
                            ? Check.doubt(text + " Check the repeating element.")
                            : Check.open(text));
        }
        return checks.stream();
    }
}
