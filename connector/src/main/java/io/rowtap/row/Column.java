package io.rowtap.row;

import com.google.re2j.Matcher;
import io.rowtap.path.DataPath;
import io.rowtap.text.Patterns;
import io.rowtap.token.Cell;
import io.rowtap.token.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table.
 *
 * @param path where its value is in a response
 * @param extract a regular expression, whose first group is kept of the value
 * @param mask null unless its values are dropped or hashed
 */
public record Column(
        String name,
        ColumnType type,
        boolean key,
        DataPath path,
        @Nullable String extract,
        @Nullable Mask mask) {
    public Column(String name, ColumnType type, boolean key, DataPath path) {
        this(name, type, key, path, null, null);
    }

    public Column(String name, ColumnType type) {
        this(name, type, false, DataPath.member(name));
    }

    public Column withType(ColumnType other) {
        return new Column(name, other, key, path, extract, mask);
    }

    public Column withPath(DataPath other) {
        return new Column(name, type, key, other, extract, mask);
    }

    Column withExtract(String regex) {
        return new Column(name, type, key, path, regex, mask);
    }

    /** A hidden column is text, so that no value of it can make a row bad and be quoted. */
    public Column withMask(@Nullable Mask other) {
        return new Column(name, other == null ? type : ColumnType.STRING, key, path, extract, other);
    }

    public Column named(String otherName, boolean isKey) {
        return new Column(otherName, type, isKey, path, extract, mask);
    }

    /** Whether a setting that has this name means it. */
    public boolean isNamed(String given) {
        return new Layout("", List.of(this)).indexOf(given) >= 0;
    }

    /** Whether it holds a value as it is, and not something that is made from that. */
    public boolean isPlain() {
        return extract == null && mask == null && !path.wantsNanos();
    }

    public Cell masked(Cell value) {
        return mask == null ? value : mask.apply(value);
    }

    /** The part of a value that this column keeps; null where the expression does not match. */
    public Cell extractFrom(Cell value) {
        return masked(matchIn(value));
    }

    private Cell matchIn(Cell value) {
        if (extract == null || value.kind() == Kind.NULL) {
            return value;
        }
        Matcher found = Patterns.regex(extract).matcher(value.text());
        String kept = found.find() ? found.group(Math.min(1, found.groupCount())) : null;
        return kept == null
                ? Cell.NULL
                : new Cell(value.kind() == Kind.STRING ? Kind.STRING : Kind.TEXT, kept, value.decimals());
    }
}
