package io.rowtap.decode;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import io.rowtap.path.DataPath;
import io.rowtap.row.Column;
import io.rowtap.row.Conversions;
import io.rowtap.row.Row;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Gives the rows of one response ids that hold from run to run: a hash of the parent's id and the row's key, or else of
 * its values and how often they have occurred. Users have stored these ids, so the hash must not change.
 */
final class RowIds {
    private static final int MAX_REMEMBERED = 100_000;

    private final Map<HashValue128, Integer> repeats = new HashMap<>();
    private final HashStream128 hash = Hashing.murmur3_128().hashStream();
    private final IdentityHashMap<Level, Identity> identities = new IdentityHashMap<>();

    /** The columns that a level's ids are made of, which are its key if it has one, each with a hash of its name. */
    private record Identity(boolean keyed, Map<Integer, Long> columns) {}

    /** The values must be typed. A row that has an _id of its own keeps it. */
    String of(PathTree tree, Occurrence row, String parentId) {
        Object own = row.level.idColumn() < 0 ? null : row.values[row.level.idColumn()];
        if (own != null) {
            return Conversions.cell(own).text();
        }
        Identity identity = identities.computeIfAbsent(row.level, level -> identity(tree, level));
        hash.reset().putString(parentId).putString(row.level.route().name());
        identity.columns.forEach((column, name) -> {
            Object value = row.values[column];
            if (value != null) {
                Row.hashValue(hash.putLong(name), value);
            }
        });
        var content = hash.get();
        if (repeats.size() > MAX_REMEMBERED && parentId.isEmpty()) {
            repeats.clear();
        }
        int repeat = identity.keyed ? 1 : repeats.merge(content, 1, Integer::sum);
        var id = repeat == 1 ? content : hash.putInt(repeat).get();
        return HexFormat.of().toHexDigits(id.getMostSignificantBits())
                + HexFormat.of().toHexDigits(id.getLeastSignificantBits());
    }

    private static Identity identity(PathTree tree, Level level) {
        int[] keys = IntStream.of(level.columns())
                .filter(column -> column != level.idColumn() && isKey(tree.columns[column], tree.spec.keys()))
                .toArray();
        Map<Integer, Long> columns = new LinkedHashMap<>();
        // The order of columns depends on which were seen first, and must not change an id.
        IntStream.of(keys.length > 0 ? keys : level.columns())
                .filter(column -> !DataPath.FILE_TIME.equals(tree.facts.get(column)))
                // A sibling that a column gains must not change the ids of rows that are as they were.
                .filter(column -> tree.layout.originOf(column) == column
                        && !tree.columns[column].path().wantsNanos())
                .mapToObj(
                        column -> Map.entry(column, tree.columns[column].path().lastStep()))
                .sorted(Map.Entry.comparingByValue())
                .forEach(step -> columns.put(step.getKey(), Row.HASH.hashCharsToLong(step.getValue())));
        return new Identity(keys.length > 0, columns);
    }

    private static boolean isKey(Column column, List<String> keys) {
        return column.key() || keys.stream().anyMatch(column::isNamed);
    }
}
