package io.rowtap.row;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.rowtap.path.DataPath;
import io.rowtap.settings.Settings;
import io.rowtap.text.Escaping;
import io.rowtap.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes rows ready to send: the chosen columns under legal field names, the key, and the checks of a whole row. */
public final class Projection {
    private final Settings settings;
    private final boolean inferred;
    private final int maxRowBytes;
    private final LayoutCache<Mapping> mappings = new LayoutCache<>(this::newMapping);

    /** What is done to the rows of one layout. If no columns are picked, all are sent. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Mapping(
            Layout input, Layout output, int[] picked, int[] keys, int[] timeKeys, int[] strings, long overhead) {}

    /** @param inferred whether a column that a setting names may be yet to come */
    public Projection(Settings settings, boolean inferred) {
        this.settings = settings;
        this.inferred = inferred;
        this.maxRowBytes = settings.get(RowSettings.MAX_ROW_BYTES);
    }

    /** The layout that rows of the given one are sent with. */
    public Layout output(Layout input) {
        return mappings.get(input).output;
    }

    @SuppressWarnings("ReferenceEquality") // An output that equals its input is the same instance.
    public Row apply(Row row) {
        Mapping mapping = mappings.get(row.layout());
        Row ready = mapping.picked.length > 0
                ? row.with(mapping.output, pick(row, mapping.picked))
                : mapping.output == mapping.input ? row : row.with(mapping.output);
        for (int key : mapping.keys) {
            if (ready.get(key) == null) {
                return ready.withProblem(
                        "its key column " + mapping.output.columns().get(key).name()
                                + " is null. Check the column's path, or set key.columns");
            }
        }
        for (int key : mapping.timeKeys) {
            Column column = mapping.output.columns().get(key);
            if (TimePrecision.lostNanos(ready.get(key), column.type()) != 0) {
                return ready.withProblem(
                        "its key " + ready.get(key) + " would lose digits, and so could become another row's. Set "
                                + (column.type().isInMicros() ? "" : "time.precision to microseconds, or ")
                                + "column.type." + column.name() + " to string");
            }
        }
        long characters = 0;
        for (int column : mapping.strings) {
            characters += ready.get(column) instanceof String text ? text.length() : 0;
        }
        ready.weigh(mapping.overhead + characters);
        // No character takes more than six bytes, so most rows need no closer look.
        if (mapping.overhead + 6 * characters > maxRowBytes && mapping.overhead + bytes(ready) > maxRowBytes) {
            return ready.withProblem("it is about " + (mapping.overhead + bytes(ready))
                    + " bytes, more than max.row.bytes. Leave the large "
                    + "column out, or raise that setting together with the producer's max.request.size");
        }
        return ready;
    }

    private static @Nullable Object[] pick(Row row, int[] columns) {
        @Nullable Object[] values = new Object[columns.length];
        for (int i = 0; i < columns.length; i++) {
            values[i] = row.get(columns[i]);
        }
        return values;
    }

    /** The columns that are sent, under their new names, each with its place in the input. */
    private List<Map.Entry<Integer, Column>> choose(Layout input) {
        List<Map.Entry<Integer, Column>> chosen = new ArrayList<>();
        List<Selection> selections = settings.find(RowSettings.COLUMNS).orElse(List.of());
        for (int i = 0; selections.isEmpty() && i < input.columns().size(); i++) {
            chosen.add(Map.entry(i, input.columns().get(i)));
        }
        for (Selection selection : selections) {
            if (!inferred
                    || input.indexOf(selection.column()) >= 0
                    || Spelling.nearest(selection.column(), input.names()).isPresent()) {
                int named = RowSettings.columnIndex(input, selection.column(), settings, RowSettings.COLUMNS.key());
                String name = input.columns().get(named).name();
                IntStream.range(named, input.columns().size())
                        .filter(i -> i == named
                                || (inferred && input.originOf(i) == named)
                                || (hasNanosOf(input, i, named)
                                        && selections.stream().noneMatch(other -> input.indexOf(other.column()) == i)))
                        .forEach(i -> {
                            Column column = input.columns().get(i);
                            chosen.add(Map.entry(
                                    i,
                                    column.named(
                                            requireNonNullElse(selection.alias(), name)
                                                    + column.name().substring(name.length()),
                                            column.key())));
                        });
            }
        }
        if (chosen.isEmpty() && !selections.isEmpty()) {
            throw settings.mistake(
                    RowSettings.COLUMNS, input.lacks(selections.get(0).column()));
        }
        HiddenColumns hidden = HiddenColumns.of(settings);
        if (chosen.removeIf(column ->
                        Mask.DROP.equals(column.getValue().mask()) || Mask.DROP.equals(hidden.of(column.getValue())))
                && chosen.isEmpty()) {
            throw settings.mistake(RowSettings.EXCLUDE, "it leaves no column");
        }
        chosen.stream()
                .map(Map.Entry::getValue)
                .filter(column -> column.mask() == null && hidden.of(column) != null)
                .findFirst()
                .ifPresent(renamed -> {
                    throw settings.mistake(
                            RowSettings.HASH,
                            "values are hashed as they are read, and " + renamed.name()
                                    + " gets its name later. Name the column as the source has it");
                });
        return chosen;
    }

    private static boolean hasNanosOf(Layout input, int sibling, int time) {
        Column own = input.columns().get(sibling);
        return own.path().wantsNanos()
                && own.name().startsWith(input.columns().get(time).name() + "_")
                && own.path().equals(input.columns().get(time).path().forNanos());
    }

    private Mapping newMapping(Layout input) {
        List<Map.Entry<Integer, Column>> choice = choose(input);
        List<Integer> picked = choice.stream().map(Map.Entry::getKey).toList();
        TimePrecision precision = settings.get(RowSettings.TIME_PRECISION);
        Layout chosen = new Layout(
                input.table(),
                choice.stream()
                        .map(Map.Entry::getValue)
                        .map(column -> column.withType(precision.apply(column.type())))
                        .toList());
        Set<Integer> keys = keys(input, chosen, picked);
        List<String> fields = FieldNames.of(chosen.names(), settings.get(RowSettings.CLEAN_NAMES));
        List<Column> sent = IntStream.range(0, fields.size())
                .mapToObj(i -> chosen.columns().get(i).named(fields.get(i), keys.contains(i)))
                .toList();
        Layout output = sent.equals(input.columns()) ? input : new Layout(input.table(), sent);
        int[] strings = IntStream.range(0, sent.size())
                .filter(i -> sent.get(i).type().equals(ColumnType.STRING))
                .toArray();
        long overhead = fields.stream().mapToLong(field -> field.length() + 24L).sum();
        boolean all =
                picked.equals(IntStream.range(0, input.columns().size()).boxed().toList());
        int[] indexes =
                all ? new int[0] : picked.stream().mapToInt(index -> index).toArray();
        return new Mapping(input, output, indexes, output.keyIndexes(), timeKeys(output), strings, overhead);
    }

    /** The times in a key, unless their further digits are in it too. */
    private static int[] timeKeys(Layout output) {
        List<Column> columns = output.columns();
        Set<DataPath> ofKey =
                columns.stream().filter(Column::key).map(Column::path).collect(Collectors.toSet());
        return IntStream.of(output.keyIndexes())
                .filter(key -> columns.get(key).type().hasTimeOfDay()
                        && !ofKey.contains(columns.get(key).path().forNanos()))
                .toArray();
    }

    private Set<Integer> keys(Layout input, Layout chosen, List<Integer> picked) {
        Set<Integer> keys = new TreeSet<>();
        // Under Relational, key.columns goes into the ids, which are the keys.
        if (settings.mentions(RowSettings.KEY_COLUMNS)
                && settings.get(RowSettings.DATA_MODEL) != DataModel.RELATIONAL) {
            for (String name : settings.find(RowSettings.KEY_COLUMNS).orElse(List.of())) {
                int renamed = picked.indexOf(input.indexOf(name));
                keys.add(
                        renamed >= 0 && chosen.indexOf(name) < 0
                                ? renamed
                                : RowSettings.columnIndex(chosen, name, settings, RowSettings.KEY_COLUMNS.key()));
            }
        } else if (chosen.keyIndexes().length >= input.keyIndexes().length) {
            IntStream.of(chosen.keyIndexes()).forEach(keys::add);
        }
        if (keys.isEmpty() && settings.has(RowSettings.DELETE_PATH)) {
            throw settings.mistake(RowSettings.DELETE_PATH, "a tombstone needs a key. Set key.columns");
        }
        return keys;
    }

    private static long bytes(Row row) {
        return IntStream.range(0, row.layout().columns().size())
                .mapToLong(i ->
                        row.get(i) instanceof String text ? Escaping.json(text).getBytes(UTF_8).length : 0)
                .sum();
    }
}
