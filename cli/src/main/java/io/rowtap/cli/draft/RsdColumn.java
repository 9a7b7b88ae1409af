package io.rowtap.cli.draft;

import io.rowtap.path.DataPath;
import io.rowtap.row.Column;
import io.rowtap.row.ColumnType;

/** A column as it is written. */
public record RsdColumn(String name, String type, String path, boolean key) {
    /** For showing a column of rows, whose path is of no use there. */
    public static RsdColumn of(Column column) {
        return new RsdColumn(column.name(), column.type().toString(), "", column.key());
    }

    public RsdColumn withKey(boolean isKey) {
        return new RsdColumn(name, type, path, isKey);
    }

    public Column toColumn() {
        return new Column(name, ColumnType.named(type).orElse(ColumnType.STRING), key, DataPath.parse(path));
    }

    public RsdColumn withName(String other) {
        return new RsdColumn(other, type, path, key);
    }

    /** The engine ignores the case of names. */
    public boolean isNamed(String other) {
        return name.equalsIgnoreCase(other);
    }
}
