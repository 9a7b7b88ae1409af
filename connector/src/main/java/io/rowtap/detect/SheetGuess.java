package io.rowtap.detect;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.rowtap.row.ColumnType;
import io.rowtap.text.Dates;
import io.rowtap.text.Spelling;
import io.rowtap.token.Cell;
import io.rowtap.token.Kind;
import io.rowtap.token.Line;
import java.util.List;
import java.util.Set;

/** Tells a workbook's cover from a table, by the first lines of each sheet that have text. */
public final class SheetGuess {
    /** No cover has so many lines. */
    private static final int MANY_LINES = 50;

    /** From the least like a table to the most. */
    private enum Shape {
        NO_ROWS,
        ONE_COLUMN,
        /** Lines of two cells, which may be labels with their values or a table of text. */
        PAIRS,
        TABLE
    }

    private final Shape shape;
    private final int lines;

    /** @param expected the names that the table's columns look for */
    public SheetGuess(List<Line> sample, List<String> expected) {
        List<Line> withText = sample.stream().filter(line -> line.width() > 0).toList();
        this.shape = shapeOf(withText, expected);
        this.lines = withText.size();
    }

    public boolean isTable() {
        return shape == Shape.TABLE;
    }

    public boolean isMoreLikeATableThan(SheetGuess other) {
        return shape == other.shape ? shape == Shape.PAIRS && lines > other.lines : shape.compareTo(other.shape) > 0;
    }

    /** A table has two lines with several cells, or ends with a header, as an export without rows does. */
    private static Shape shapeOf(List<Line> sample, List<String> expected) {
        List<List<String>> rows = sample.stream()
                .map(SheetGuess::filled)
                .filter(SheetGuess::hasColumns)
                .toList();
        if (rows.isEmpty() || (rows.size() == 1 && !isHeader(sample.get(sample.size() - 1)))) {
            return sample.size() > 1 ? Shape.ONE_COLUMN : Shape.NO_ROWS;
        }
        Set<String> wanted = expected.stream().map(Spelling::loose).collect(toSet());
        boolean mayBeCover = sample.size() > 1
                && sample.size() < MANY_LINES
                && rows.stream().allMatch(row -> row.size() == 2)
                && rows.stream()
                        .noneMatch(row -> row.stream().map(Spelling::loose).allMatch(wanted::contains))
                && !hasOneType(rows, 0, 1)
                && !hasOneType(rows, 1, 2);
        return mayBeCover ? Shape.PAIRS : Shape.TABLE;
    }

    private static List<String> filled(Line line) {
        return line.fields().stream().filter(field -> !field.isBlank()).toList();
    }

    /** A label with its value, such as {@code Author:} and a name, does not count. */
    private static boolean hasColumns(List<String> cells) {
        return cells.size() > 2 || (cells.size() == 2 && !cells.get(0).strip().endsWith(":"));
    }

    private static boolean isHeader(Line line) {
        return hasColumns(filled(line))
                && requireNonNull(line.kinds()).stream().allMatch(kind -> kind == Kind.TEXT || kind == Kind.NULL);
    }

    /** Whether a column has at least so many values below its header, and all of one type other than text. */
    private static boolean hasOneType(List<List<String>> rows, int column, int least) {
        List<Cell> values = rows.stream()
                .skip(1)
                .map(row -> new Cell(Kind.TEXT, row.get(column)))
                .toList();
        return values.size() >= least
                && !TypeGuess.of(values, Dates.Order.UNKNOWN, false).equals(ColumnType.STRING);
    }
}
