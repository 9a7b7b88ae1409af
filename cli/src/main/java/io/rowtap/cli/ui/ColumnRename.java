package io.rowtap.cli.ui;

import io.rowtap.cli.draft.RsdColumn;
import io.rowtap.cli.draft.RsdDocument;
import io.rowtap.plan.AllSettings;
import io.rowtap.row.Column;
import io.rowtap.row.ColumnType;
import io.rowtap.row.HiddenColumns;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Settings;
import io.rowtap.settings.Trait;
import io.rowtap.settings.Type;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Has a table's settings follow a column to its new name. A query or a template is the user's own text, and stays.
 *
 * @param columns all of the table's, after the change
 */
record ColumnRename(RsdColumn old, RsdColumn renamed, List<RsdColumn> columns) {
    RsdDocument followedIn(RsdDocument document) {
        RsdDocument edited = document;
        for (Map.Entry<String, String> written : document.settings().entrySet()) {
            String key = written.getKey();
            String value = written.getValue();
            Setting<?> setting = AllSettings.catalog().find(key).orElseThrow();
            Set<Trait> traits = setting.traits();
            if (traits.contains(Trait.NAMES_COLUMN) && isLost(value)) {
                edited = edited.with(key, renamed.name());
            } else if (traits.contains(Trait.ADJUSTS_COLUMN)
                    && isLost(key.substring(setting.prefix().length()))) {
                edited = edited.with(key, "").with(setting.prefix() + renamed.name(), value);
            } else if (traits.contains(Trait.LISTS_COLUMNS)) {
                edited = withItems(edited, key, value, this::chosen);
            } else if (traits.contains(Trait.HIDES_COLUMNS)) {
                edited = withItems(edited, key, value, this::hidden);
            }
        }
        return edited;
    }

    /** Whether a name was the column's, and is now that of none. */
    private boolean isLost(String name) {
        return answersTo(old, name) && columns.stream().noneMatch(column -> answersTo(column, name));
    }

    private static boolean answersTo(RsdColumn column, String name) {
        return new Column(column.name(), ColumnType.STRING).isNamed(name);
    }

    private static RsdDocument withItems(RsdDocument document, String key, String list, UnaryOperator<String> change) {
        List<String> items = Type.split(list, ",");
        List<String> changed = items.stream().map(change).toList();
        return changed.equals(items) ? document : document.with(key, String.join(", ", changed));
    }

    /** @param item a name, perhaps with an alias */
    private String chosen(String item) {
        String name = item.replaceFirst("(?is)\\s+as\\s.*", "");
        return isLost(name) ? renamed.name() + item.substring(name.length()) : item;
    }

    /** A name also hides by paths, and all that it has hidden must stay so. */
    private String hidden(String name) {
        if (!hidesAny(name, List.of(old)) || hidesAny(name, List.of(renamed))) {
            return name;
        }
        return hidesAny(name, columns) ? name + ", " + renamed.name() : renamed.name();
    }

    private static boolean hidesAny(String name, List<RsdColumn> columns) {
        return HiddenColumns.of(Settings.of(Map.of("exclude.columns", name)))
                .unusedBy(columns.stream().map(RsdColumn::toColumn).toList())
                .isEmpty();
    }
}
