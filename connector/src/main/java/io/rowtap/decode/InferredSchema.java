package io.rowtap.decode;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowtap.RowtapException;
import io.rowtap.detect.TypeGuess;
import io.rowtap.path.Arrangement;
import io.rowtap.path.DataPath;
import io.rowtap.row.Column;
import io.rowtap.row.ColumnType;
import io.rowtap.row.Conversions;
import io.rowtap.row.Layout;
import io.rowtap.text.Spelling;
import io.rowtap.token.Cell;
import io.rowtap.token.Format;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What has been inferred of one table. Once a row has been sent it only grows. It can be stored as text and restored. */
public final class InferredSchema {
    private static final int MAX_COLUMNS = 2000;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final List<Column> columns = new ArrayList<>();

    /** The members that have only been null, by their paths. */
    private final Map<String, Column> blanks = new LinkedHashMap<>();

    /** The paths of the times that have had digits beyond the millisecond. */
    private final Set<String> fineTimes = new LinkedHashSet<>();

    /** The values that a column's type was chosen for, by its path, for as long as no row has been sent with it. */
    private final Map<String, List<Cell>> samples = new HashMap<>();

    private List<DataPath> rowPaths = List.of();
    private Arrangement arrangement = Arrangement.OBJECTS;
    private Format.@Nullable Syntax syntax;
    private int version;
    private int revision;
    private List<String> keys = List.of();
    private final Map<String, ColumnType> placeholderTypes = new HashMap<>();
    private final Set<List<String>> decimals = new HashSet<>();

    /** Sets which members of a row are the source's own key. */
    public void expectKeys(List<String> names) {
        keys = names;
    }

    /** Notes the type of a placeholder's values, such as that of a parent's column. */
    public void expectPlaceholder(String name, ColumnType type) {
        placeholderTypes.putIfAbsent(name, type);
    }

    Map<String, ColumnType> placeholderTypes() {
        return Map.copyOf(placeholderTypes);
    }

    /** Notes that the source keeps the number at these members as a decimal. */
    public void expectDecimal(List<String> names) {
        if (decimals.size() < MAX_COLUMNS) {
            decimals.add(names);
        }
    }

    boolean isKey(Route route) {
        return route.steps().size() == 1 && keys.contains(route.name());
    }

    boolean isDecimal(Route route) {
        return decimals.contains(route.names());
    }

    /** A column that shares its path with an earlier one has taken over from that, as its type is wider. */
    public List<Column> columns() {
        return List.copyOf(columns);
    }

    /** A layout with these columns after its own. */
    public Layout after(Layout declared) {
        return new Layout(
                declared.table(),
                Stream.concat(declared.columns().stream(), columns.stream()).toList());
    }

    /** The members that have only been null, as columns of text. */
    public List<Column> blanks() {
        return blanks.values().stream()
                .filter(blank ->
                        columns.stream().noneMatch(column -> column.name().startsWith(blank.name() + ".")))
                .toList();
    }

    /** Whether any reply has given it a column. */
    public boolean hasHadRows() {
        return columns.stream()
                .anyMatch(column ->
                        column.path().fact().isEmpty() && !column.name().endsWith(":" + Level.ID));
    }

    /** Those that were detected; none if they are set, or not known yet. */
    public List<DataPath> rowPaths() {
        return rowPaths;
    }

    public Arrangement arrangement() {
        return arrangement;
    }

    /** Changes whenever there is something new to store. */
    public int version() {
        return version + revision;
    }

    /** Changes whenever the table's records get other fields. */
    public int revision() {
        return revision;
    }

    /** A row is being sent, so that no type may change any more. */
    public void settle() {
        if (!samples.isEmpty()) {
            samples.clear();
        }
    }

    /** Takes the columns that were found in several responses, with the types that one response with all their values would give. */
    public void startFrom(List<InferredSchema> others, Conversions conversions) {
        List<InferredSchema> withRows =
                others.stream().filter(other -> other.syntax != null).toList();
        for (InferredSchema other : withRows) {
            if (other.syntax == withRows.get(0).syntax && other.rowPaths.equals(withRows.get(0).rowPaths)) {
                found(other.rowPaths, other.arrangement, requireNonNull(other.syntax));
                other.columns.forEach(column -> merge(column, other, conversions));
            }
        }
    }

    /** A header that another file spells differently is the same column, unless that file has both spellings. */
    private void merge(Column column, InferredSchema from, Conversions conversions) {
        String path = column.path().text();
        List<Cell> sample = from.samples.getOrDefault(path, List.of());
        Predicate<String> respelled = other -> syntax == Format.Syntax.TABLE
                && !Spelling.loose(path).isEmpty()
                && Spelling.loose(other).equals(Spelling.loose(path))
                && from.latest(other) < 0;
        Optional<Column> known = columns.stream()
                .filter(own -> own.path().text().equals(path)
                        || respelled.test(own.path().text()))
                .findFirst();
        if (known.isEmpty()) {
            add(column, sample);
        } else if (!sample.isEmpty()) {
            widen(known.get().path(), sample, false, conversions);
        }
    }

    private int latest(String path) {
        return columns.stream().map(column -> column.path().text()).toList().lastIndexOf(path);
    }

    /** @param sample the values that its type was chosen for; none if it is to stay */
    void add(Column column, List<Cell> sample) {
        checkWidth(columns.size() + 1);
        columns.add(column.withType(column.type().asGuess()));
        blanks.remove(column.path().text());
        if (!sample.isEmpty()) {
            samples.put(column.path().text(), new ArrayList<>(sample));
        }
        revision++;
    }

    void addBlank(Column member) {
        version +=
                blanks.size() < MAX_COLUMNS && blanks.putIfAbsent(member.path().text(), member) == null ? 1 : 0;
    }

    /** Whether a column's type may still change. */
    boolean isUnsent(DataPath path) {
        return samples.containsKey(path.text());
    }

    /**
     * Chooses the type of a column that is unsent anew, for these values too.
     *
     * @param decimal whether the source declares its numbers to be decimals
     */
    void widen(DataPath path, List<Cell> more, boolean decimal, Conversions conversions) {
        List<Cell> sample = samples.computeIfAbsent(path.text(), unused -> new ArrayList<>());
        sample.addAll(more);
        int index = latest(path.text());
        ColumnType type = TypeGuess.of(sample, conversions, decimal).asGuess();
        columns.set(
                index,
                columns.get(index).withType(TypeGuess.holds(type, more, conversions) ? type : ColumnType.STRING));
        revision++;
    }

    /** Adds a column of a wider type beside one that these values do not fit. */
    void addWider(DataPath path, List<Cell> misfits, Conversions conversions) {
        Column first = columns.stream()
                .filter(column -> column.path().text().equals(path.text()))
                .findFirst()
                .orElseThrow();
        ColumnType type = TypeGuess.wider(columns.get(latest(path.text())).type(), misfits, conversions);
        add(
                first.withType(type)
                        .named(first.name() + "_" + type.base().name().toLowerCase(Locale.ROOT), false),
                List.of());
    }

    public boolean isFineTime(DataPath path) {
        return fineTimes.contains(path.text());
    }

    void addFineTime(DataPath path) {
        revision += fineTimes.add(path.text()) ? 1 : 0;
    }

    static void checkWidth(int count) {
        if (count > MAX_COLUMNS) {
            throw new RowtapException(
                    "its rows have more than " + MAX_COLUMNS
                            + " different members, which is the limit for inferred columns. "
                            + "If an object is really a map, set column.type.<object> to string, or repeat.element to /path/* for its values");
        }
    }

    /** That of the responses since the task started; null before the first rows. */
    public Format.@Nullable Syntax syntax() {
        return syntax;
    }

    void found(List<DataPath> paths, Arrangement arranged, Format.Syntax of) {
        syntax = of;
        version += paths.equals(rowPaths) && arranged.equals(arrangement) ? 0 : 1;
        rowPaths = paths;
        arrangement = arranged;
    }

    /** One that knows how the rows are arranged, and nothing of their columns. */
    InferredSchema withoutColumns() {
        InferredSchema bare = new InferredSchema();
        bare.arrangement = arrangement;
        return bare;
    }

    /** What has been guessed of the rows, if they are anything but a list of objects. */
    public Optional<String> unusualShape() {
        String place = rowPaths.isEmpty() ? "" : " at " + rowPaths.get(0);
        return Optional.ofNullable(
                switch (arrangement.naming()) {
                    case BESIDE ->
                        "its rows are the arrays" + place + ", named by " + arrangement.names()
                                + " (column.names.path)";
                    case FIRST_ROW -> "its rows are the arrays" + place + ", named by the first of them (has.header)";
                    default ->
                        place.endsWith("*")
                                ? "its rows are the values of the map" + place
                                        + ", without what is around it (repeat.element)"
                                : null;
                });
    }

    public String store() {
        ObjectNode stored = JSON.createObjectNode();
        rowPaths.forEach(path -> stored.withArrayProperty("rows").add(path.text()));
        columns.forEach(column -> write(column, stored.withArrayProperty("columns")));
        blanks.values().forEach(column -> write(column, stored.withArrayProperty("blanks")));
        fineTimes.forEach(path -> stored.withArrayProperty("fine").add(path));
        if (!arrangement.equals(Arrangement.OBJECTS)) {
            stored.put("naming", arrangement.naming().name()).put("names", Objects.toString(arrangement.names(), null));
        }
        return stored.toString();
    }

    private static void write(Column column, ArrayNode list) {
        ArrayNode parts = list.addArray()
                .add(column.name())
                .add(column.type().toString())
                .add(column.path().text())
                .add(column.key());
        if (!column.type().unit().isEmpty()) {
            parts.add(column.type().unit());
        }
    }

    private static Column read(JsonNode column) {
        ColumnType type = ColumnType.named(column.path(1).asText()).orElse(ColumnType.STRING);
        return new Column(
                column.path(0).asText(),
                type.asGuess().withUnit(column.path(4).asText()),
                column.path(3).asBoolean(),
                DataPath.ofInferred(column.path(2).asText(), column.path(0).asText()));
    }

    public void restore(String text) {
        try {
            JsonNode stored = JSON.readTree(text);
            rowPaths = stored.path("rows")
                    .valueStream()
                    .map(path -> DataPath.parse(path.asText()))
                    .toList();
            stored.path("columns").valueStream().map(InferredSchema::read).forEach(columns::add);
            stored.path("blanks")
                    .valueStream()
                    .map(InferredSchema::read)
                    .forEach(blank -> blanks.put(blank.path().text(), blank));
            stored.path("fine").forEach(path -> fineTimes.add(path.asText()));
            arrangement = new Arrangement(
                    Arrangement.Naming.valueOf(stored.path("naming")
                            .asText(Arrangement.OBJECTS.naming().name())),
                    stored.hasNonNull("names")
                            ? DataPath.parse(stored.path("names").asText())
                            : null);
        } catch (JsonProcessingException | IllegalArgumentException e) {
            throw new RowtapException("its stored columns are damaged. Reset the connector's offsets", e);
        }
    }
}
