package io.rowtap.script;

import io.rowtap.rows.Column;
import io.rowtap.rows.ColumnType;
import io.rowtap.rows.DataPath;
import io.rowtap.rows.Layout;
import io.rowtap.text.Text;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parts of column paths that depend on what a call sets. */
final class ColumnPaths {
    private static final Pattern ANCHOR =
            Pattern.compile("\\{((?:Sub)?RepeatElement(?:#\\d+)?)}", Pattern.CASE_INSENSITIVE);

    private ColumnPaths() {}

    /** Replaces {@code {SubRepeatElement}} and its like with the path that it names. */
    static Layout resolve(Layout layout, Item inputs) {
        if (layout.columns().stream().noneMatch(column -> column.path().text().startsWith("{"))) {
            return layout;
        }
        return new Layout(
                layout.table(),
                layout.columns().stream().map(column -> resolve(column, inputs)).toList());
    }

    private static Column resolve(Column column, Item inputs) {
        Matcher anchor = ANCHOR.matcher(column.path().text());
        Text base = anchor.lookingAt() ? inputs.find(anchor.group(1)) : null;
        return base == null
                ? column
                : new Column(
                        column.name(),
                        column.type(),
                        column.key(),
                        DataPath.parse(base + column.path().text().substring(anchor.end())));
    }

    /** The values that a call asks for beside the table's columns. */
    static List<Column> elementMap(Item inputs) {
        return VendorNames.pairs(inputs, "ElementMapName", "ElementMapPath").entrySet().stream()
                .map(entry -> new Column(
                        entry.getKey(),
                        ColumnType.STRING,
                        false,
                        DataPath.parse(entry.getValue().toString())))
                .toList();
    }
}
