package io.rowtap.rows;

/**
 * A column of a table.
 *
 * @param path where its value is in a response
 */
public record Column(String name, ColumnType type, boolean key, DataPath path) {
    public Column(String name, ColumnType type) {
        this(name, type, false, DataPath.member(name));
    }

    public Column withType(ColumnType other) {
        return new Column(name, other, key, path);
    }
}
