package io.rowtap.row;

import io.rowtap.RowtapException;
import io.rowtap.text.Spelling;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The columns of a table. Rows with the same columns share one instance, so that what is derived from it can be kept. */
public record Layout(String table, List<Column> columns) {
    private static final Pattern SIBLING = Pattern.compile("(.+)_(double|decimal|datetime|string)");

    /** Finds a column by its own name or its field name, in any case; -1 if there is none. */
    public int indexOf(String name) {
        int exact = names().indexOf(name);
        if (exact >= 0) {
            return exact;
        }
        for (boolean clean : new boolean[] {false, true}) {
            List<String> fields = FieldNames.of(names(), clean);
            for (int i = 0; i < fields.size(); i++) {
                if (fields.get(i).equalsIgnoreCase(name)
                        || columns.get(i).name().equalsIgnoreCase(name)) {
                    return i;
                }
            }
        }
        return -1;
    }

    /** The column that drift has added this one for, as {@code price} is for {@code price_double}; else itself. */
    public int originOf(int column) {
        Column own = columns.get(column);
        Matcher sibling = SIBLING.matcher(own.name());
        return !sibling.matches()
                ? column
                : IntStream.range(0, column)
                        .filter(i -> columns.get(i).name().equals(sibling.group(1))
                                && columns.get(i).path().equals(own.path()))
                        .findFirst()
                        .orElse(column);
    }

    /** The columns that a later one of a wider type has taken over from. They keep only the values that fit them. */
    public Set<Integer> superseded() {
        Map<Integer, Integer> latest = new HashMap<>();
        Set<Integer> earlier = new HashSet<>();
        for (int column = 0; column < columns.size(); column++) {
            Optional.ofNullable(latest.put(originOf(column), column)).ifPresent(earlier::add);
        }
        return earlier;
    }

    public List<String> names() {
        return columns.stream().map(Column::name).toList();
    }

    public int[] keyIndexes() {
        return IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).key())
                .toArray();
    }

    /** The columns of these names, as far as there are any, and else those that are marked as the key. */
    public int[] keyIndexes(List<String> names) {
        int[] named = names.stream()
                .mapToInt(this::indexOf)
                .filter(index -> index >= 0)
                .toArray();
        return named.length > 0 ? named : keyIndexes();
    }

    /** The end of a message about a name that is not one of the columns. */
    public String lacks(String name) {
        return "there is no column " + name + "." + Spelling.suggest(name, names()) + " The columns are "
                + RowtapException.excerpt(String.join(", ", names()));
    }
}
