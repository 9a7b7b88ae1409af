package io.rowtap.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtap.settings.Settings;
import io.rowtap.text.Escaping;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes rows ready to send: legal field names, the key, and the checks that only a whole row can pass. */
public final class Projection {
    private final Settings settings;
    private final int maxRowBytes;
    private final Map<String, Plan> plans = new HashMap<>();
    private @Nullable Plan latest;

    private record Plan(Layout input, Layout output, List<Integer> keys, long overhead) {}

    public Projection(Settings settings) {
        this.settings = settings;
        this.maxRowBytes = settings.get(RowSettings.MAX_ROW_BYTES);
    }

    /** The layout that rows of the given one are sent with. */
    public Layout output(Layout input) {
        return planFor(input).output;
    }

    public Row apply(Row row) {
        Plan plan = planFor(row.layout());
        Row ready = row.with(plan.output);
        for (int key : plan.keys) {
            if (ready.get(key) == null) {
                return ready.withProblem(
                        "its key column " + plan.output.columns().get(key).name()
                                + " is null. Check the column's path, or set key.columns");
            }
        }
        // No character takes more than six bytes, so most rows need no closer look.
        if (plan.overhead + 6 * characters(ready) > maxRowBytes && plan.overhead + bytes(ready) > maxRowBytes) {
            return ready.withProblem("it is about " + (plan.overhead + bytes(ready))
                    + " bytes, more than max.row.bytes. Leave the large "
                    + "column out, or raise that setting together with the producer's max.request.size");
        }
        return ready;
    }

    @SuppressWarnings("ReferenceEquality") // Rows of one shape share their layout, and comparing columns is slow.
    private Plan planFor(Layout input) {
        if (latest == null || latest.input != input) {
            Plan known = plans.get(input.table());
            latest = known != null && known.input.equals(input)
                    ? new Plan(input, known.output, known.keys, known.overhead)
                    : plan(input);
            plans.put(input.table(), latest);
        }
        return latest;
    }

    private Plan plan(Layout input) {
        Set<Integer> keys = new TreeSet<>();
        if (settings.mentions(RowSettings.KEY_COLUMNS)) {
            settings.find(RowSettings.KEY_COLUMNS)
                    .orElse(List.of())
                    .forEach(name ->
                            keys.add(RowSettings.columnIndex(input, name, settings, RowSettings.KEY_COLUMNS.key())));
        } else {
            IntStream.of(input.keyIndexes()).forEach(keys::add);
        }
        if (keys.isEmpty() && settings.has(RowSettings.DELETE_PATH)) {
            throw settings.mistake(RowSettings.DELETE_PATH, "a tombstone needs a key. Set key.columns");
        }
        List<String> fields = FieldNames.of(input.names(), false);
        List<Column> columns = IntStream.range(0, fields.size())
                .mapToObj(i -> new Column(
                        fields.get(i),
                        input.columns().get(i).type(),
                        keys.contains(i),
                        input.columns().get(i).path()))
                .toList();
        long overhead = fields.stream().mapToLong(field -> field.length() + 24L).sum();
        return new Plan(input, new Layout(input.table(), columns), List.copyOf(keys), overhead);
    }

    public static long characters(Row row) {
        long count = 0;
        for (int i = row.layout().columns().size() - 1; i >= 0; i--) {
            count += row.get(i) instanceof String text ? text.length() : 0;
        }
        return count;
    }

    private static long bytes(Row row) {
        return IntStream.range(0, row.layout().columns().size())
                .mapToLong(i ->
                        row.get(i) instanceof String text ? Escaping.json(text).getBytes(UTF_8).length : 0)
                .sum();
    }
}
