package io.rowtap.row;

import io.rowtap.path.DataPath;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The settings that give a table's columns their final types, and that add columns which no response has.
 *
 * @param wanted the names that the table keeps or relies on; empty if that is all
 * @param added the columns whose values come from the file or from a template
 */
public record ColumnOverrides(
        Map<String, ColumnType> types,
        Map<String, String> extracts,
        List<String> wanted,
        List<Column> added,
        HiddenColumns hidden) {
    public static ColumnOverrides of(Settings settings) {
        return of(settings, Map.of());
    }

    /** A column whose value is a lone placeholder takes that placeholder's type, if it has one. */
    public static ColumnOverrides of(Settings settings, Map<String, ColumnType> placeholders) {
        List<String> wanted = new ArrayList<>();
        List<String> alsoRead = settings.find(RowSettings.COLUMNS_ALSO_READ).orElse(List.of());
        if (settings.has(RowSettings.COLUMNS) && !alsoRead.contains(RowSettings.ALL_COLUMNS)) {
            settings.get(RowSettings.COLUMNS).forEach(selection -> wanted.add(selection.column()));
            settings.find(RowSettings.KEY_COLUMNS).ifPresent(wanted::addAll);
            wanted.addAll(alsoRead);
        }
        List<Column> added = new ArrayList<>();
        settings.find(RowSettings.FILE_NAME_COLUMN)
                .ifPresent(name -> added.add(ofFact(name, ColumnType.STRING, DataPath.FILE_NAME)));
        settings.find(RowSettings.FILE_TIME_COLUMN)
                .ifPresent(
                        name -> added.add(ofFact(name, ColumnType.of(ColumnType.Base.DATETIME), DataPath.FILE_TIME)));
        settings.family(RowSettings.COLUMN_VALUE).forEach((name, template) -> {
            String lone = template.source().toString().strip().replaceFirst("^\\{\\{\\s*(.*?)\\s*}}$", "{$1}");
            ColumnType type = placeholders.entrySet().stream()
                    .filter(known -> lone.equals("{" + known.getKey() + "}"))
                    .map(Map.Entry::getValue)
                    .findFirst()
                    .orElse(ColumnType.STRING);
            added.add(ofFact(name, type, DataPath.VALUE_PREFIX + name));
        });
        return new ColumnOverrides(
                settings.family(RowSettings.COLUMN_TYPE),
                settings.family(RowSettings.EXTRACT),
                wanted,
                added,
                HiddenColumns.of(settings));
    }

    private static Column ofFact(String name, ColumnType type, String fact) {
        return new Column(name, type, false, DataPath.parse("{" + fact + "}"));
    }

    /** A declared layout whose columns from templates, which it has as text, have the types of their placeholders. */
    public Layout withTypedValues(Layout declared) {
        List<Column> columns = new ArrayList<>(declared.columns());
        for (Column own : added) {
            change(
                    columns,
                    typeOf(own.name()).isPresent() ? -1 : columns.indexOf(own.withType(ColumnType.STRING)),
                    column -> own);
        }
        return columns.equals(declared.columns()) ? declared : new Layout(declared.table(), List.copyOf(columns));
    }

    /** The columns that the settings add and that these lack. */
    public List<Column> addedBeyond(List<Column> columns) {
        List<Column> lacking = new ArrayList<>(added);
        for (Column column : columns) {
            lacking.removeIf(own -> own.name().equals(column.name())
                    && own.path().fact().equals(column.path().fact()));
        }
        return lacking;
    }

    /** Refuses a setting that names none of a declared layout's columns, unless it may gain some. */
    public Layout applyToDeclared(Layout declared, Settings settings) {
        List<Column> columns = new ArrayList<>(declared.columns());
        columns.addAll(addedBeyond(columns));
        Layout layout = new Layout(declared.table(), columns);
        if (!RowSettings.infers(declared, settings)) {
            for (Setting<?> family : List.of(RowSettings.COLUMN_TYPE, RowSettings.EXTRACT)) {
                settings.family(family)
                        .keySet()
                        .forEach(name -> RowSettings.columnIndex(layout, name, settings, family.prefix() + name));
            }
            hidden.check(layout, null);
        }
        return apply(layout);
    }

    /** The type that a setting gives the column, or the object, of this name. */
    public Optional<ColumnType> typeOf(String name) {
        Column column = new Column(name, ColumnType.STRING);
        return types.keySet().stream().filter(column::isNamed).findFirst().map(types::get);
    }

    /** Whether inference is to give the object of this name one column, and not one for each member. */
    public boolean keepsWhole(String name) {
        return typeOf(name).equals(Optional.of(ColumnType.STRING)) || hidden.hides(name);
    }

    /** Whether the table keeps a column's values, or relies on them. */
    public boolean uses(Column column) {
        return !Mask.DROP.equals(hidden.of(column))
                && (wanted.isEmpty() || column.key() || wanted.stream().anyMatch(column::isNamed));
    }

    /** A column that is not wanted is read as text, so that its values cannot make a row bad. */
    public Layout apply(Layout layout) {
        List<Column> columns = new ArrayList<>(layout.columns());
        Set<DataPath> kept = wanted.stream()
                .map(layout::indexOf)
                .filter(index -> index >= 0)
                .map(index -> columns.get(index).path())
                .flatMap(path -> Stream.of(path, path.forNanos()))
                .collect(Collectors.toSet());
        columns.replaceAll(column -> wanted.isEmpty() || kept.contains(column.path()) || column.key()
                ? column
                : column.withType(ColumnType.STRING));
        types.forEach((name, type) -> change(columns, layout.indexOf(name), column -> column.withType(type)));
        extracts.forEach((name, regex) -> change(columns, layout.indexOf(name), column -> column.withExtract(regex)));
        if (!hidden.masks().isEmpty()) {
            columns.replaceAll(column -> column.withMask(hidden.of(column)));
        }
        return new Layout(layout.table(), List.copyOf(columns));
    }

    private static void change(List<Column> columns, int index, UnaryOperator<Column> change) {
        if (index >= 0) {
            columns.set(index, change.apply(columns.get(index)));
        }
    }
}
