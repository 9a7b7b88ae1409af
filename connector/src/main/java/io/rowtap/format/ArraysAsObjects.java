package io.rowtap.format;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtap.RowtapException;
import io.rowtap.path.Arrangement;
import io.rowtap.path.DataPath;
import io.rowtap.path.DataPath.PathStep;
import io.rowtap.token.Body;
import io.rowtap.token.Cell;
import io.rowtap.token.Format;
import io.rowtap.token.Kind;
import io.rowtap.token.MalformedException;
import io.rowtap.token.Tokens;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a JSON reply whose rows are arrays, or whose columns are, as one whose rows are objects. All else in it stays as it is. */
public final class ArraysAsObjects {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final JsonGenerator out;
    private final List<PathStep> rows;
    private final Arrangement arrangement;
    private final List<PathStep> namesPath;
    private final TableOptions spellings;

    /** Whether the reply is so small that rows can wait for labels that follow them. */
    private final boolean canWait;

    /** How many steps the paths of the rows and of their names have in common. */
    private final int shared;

    /** The names that hold for the rows that come next; null until they are known. */
    private @Nullable List<String> names;

    /** What tells one list of rows from its siblings, such as the name and the tags of a series. Each row gets it. */
    private final Map<String, String> labels = new LinkedHashMap<>();

    private ArraysAsObjects(
            JsonGenerator out, List<PathStep> rows, Arrangement arrangement, List<String> expected, boolean canWait) {
        this.out = out;
        this.canWait = canWait;
        this.rows = rows;
        this.arrangement = arrangement;
        this.namesPath =
                arrangement.names() == null ? List.of() : arrangement.names().resolve(rows, Format.Syntax.JSON);
        this.spellings = new TableOptions(true, null, List.of(), expected, name -> true, null, null, null);
        int common = 0;
        while (common < Math.min(rows.size(), namesPath.size()) - 1
                && rows.get(common).equals(namesPath.get(common))) {
            common++;
        }
        this.shared = namesPath.isEmpty() ? -1 : common;
    }

    /**
     * The caller closes the new body.
     *
     * @param expected the names that the table's columns look for
     */
    public static Body rewrite(
            Body body, Format format, List<PathStep> rows, Arrangement arrangement, List<String> expected)
            throws IOException {
        if (rows.stream().anyMatch(DataPath.JsonPathStep.class::isInstance)) {
            throw new RowtapException("rows that are arrays need a repeat.element without a filter or ..");
        }
        return Body.written(body.label().ofText(body.label().name()), bytes -> {
            try (Tokens in = format.open(body);
                    JsonGenerator out = JSON.createGenerator(bytes)) {
                ArraysAsObjects writer = new ArraysAsObjects(out, rows, arrangement, expected, body.isOrdinary());
                while (in.next()) {
                    writer.follow(in, 0, false);
                }
            }
        });
    }

    /** Copies a value that lies so many steps along the row path. */
    private void follow(Tokens in, int depth, boolean listed) throws IOException {
        if (depth == rows.size()
                && in.kind() == (arrangement.naming() == Arrangement.Naming.COLUMNS ? Kind.OBJECT : Kind.ARRAY)) {
            if (in.kind() == Kind.OBJECT) {
                writeColumns(in);
            } else {
                writeRows(in);
            }
        } else if (depth < rows.size() && in.kind() == Kind.OBJECT) {
            followMembers(in, depth, listed);
        } else if (in.kind() == Kind.ARRAY) {
            int picked = depth == rows.size() ? -1 : rows.get(depth).index();
            out.writeStartArray();
            for (int i = 0; in.next(); i++) {
                if (picked < 0 || picked == i) {
                    follow(in, picked < 0 ? depth : depth + 1, picked < 0);
                } else {
                    copy(in);
                }
            }
            out.writeEndArray();
        } else {
            copy(in);
        }
    }

    /** Rows that may come before their names or labels wait until the end of the object that holds both. */
    private void followMembers(Tokens in, int depth, boolean listed) throws IOException {
        Map<String, Tokens.Fragment> waiting = new LinkedHashMap<>();
        if (depth == shared) {
            names = null;
            labels.clear();
        }
        out.writeStartObject();
        while (in.next()) {
            String name = in.name();
            boolean leadsToRows = leadsTo(rows.get(depth), name);
            if (leadsToRows && depth == shared && (names == null || (listed && canWait))) {
                waiting.put(name, in.capture());
                continue;
            }
            out.writeFieldName(name);
            if (leadsToRows) {
                follow(in, depth + 1, false);
            } else {
                boolean label = listed && (in.kind() == Kind.OBJECT || in.kind() == Kind.STRING);
                String json = copy(in);
                if (depth == shared && leadsTo(namesPath.get(depth), name)) {
                    List<String> found = namesIn(JSON.readTree(json), depth + 1).toList();
                    names = found.isEmpty() ? null : spellings.fieldNames(found, found.size());
                } else if (depth == shared && label) {
                    labels.put(name, json);
                }
            }
        }
        for (Map.Entry<String, Tokens.Fragment> member : waiting.entrySet()) {
            out.writeFieldName(member.getKey());
            follow(member.getValue().open(), depth + 1, false);
        }
        out.writeEndObject();
    }

    private static boolean leadsTo(PathStep step, String member) {
        return step == DataPath.Special.ANY || step.equals(new DataPath.Name(member));
    }

    private Stream<String> namesIn(JsonNode node, int depth) {
        if (depth < namesPath.size() && node.isArray() && namesPath.get(depth).index() >= 0) {
            return namesIn(node.path(namesPath.get(depth).index()), depth + 1);
        } else if (node.isArray()) {
            return node.valueStream().flatMap(element -> namesIn(element, depth));
        } else if (depth < namesPath.size()) {
            return namesPath.get(depth) instanceof DataPath.Name member && node.has(member.name())
                    ? namesIn(node.path(member.name()), depth + 1)
                    : Stream.empty();
        } else if (node.isObject() && !node.has("name")) {
            throw new RowtapException("the objects at " + arrangement.names()
                    + " have no name. Let column.names.path lead to the member that names each");
        }
        return Stream.of((node.isObject() ? node.path("name") : node).asText(""));
    }

    private void writeRows(Tokens in) throws IOException {
        List<String> header = arrangement.naming() == Arrangement.Naming.BESIDE ? names : null;
        out.writeStartArray();
        while (in.next()) {
            List<Cell> cells = in.kind() == Kind.ARRAY ? cellsOf(in) : null;
            if (cells != null && cells.isEmpty()) {
                continue;
            }
            if (cells == null) {
                copy(in);
            } else if (arrangement.naming() == Arrangement.Naming.BESIDE
                    && (header == null || cells.size() > header.size())) {
                throw new MalformedException("a row has " + cells.size() + " values, but there are "
                        + (header == null ? "no" : header.size()) + " names at " + arrangement.names()
                        + ". Check column.names.path");
            } else if (header == null) {
                header = spellings.fieldNames(
                        cells.stream()
                                .map(cell -> cell.kind() == Kind.NULL ? "" : cell.text())
                                .toList(),
                        cells.size());
            } else {
                header = cells.size() > header.size() ? spellings.fieldNames(header, cells.size()) : header;
                writeRow(header, cells);
            }
        }
        out.writeEndArray();
    }

    /** A member that is no list goes into every row. */
    private void writeColumns(Tokens in) throws IOException {
        List<String> header = new ArrayList<>();
        List<Tokens> columns = new ArrayList<>();
        labels.clear();
        while (in.next()) {
            String name = in.name();
            Tokens.Fragment member = in.capture();
            if (member.cell().kind() == Kind.ARRAY) {
                header.add(name);
                columns.add(member.open());
            } else {
                labels.put(name, member.cell().json());
            }
        }
        if (columns.isEmpty() && !labels.isEmpty()) {
            throw new MalformedException("it has no lists where its columns should be, but " + "single values at "
                    + RowtapException.excerpt(String.join(", ", labels.keySet()))
                    + ". Check repeat.element and layout");
        }
        out.writeStartArray();
        for (List<Cell> cells = nextOfEach(columns); !cells.isEmpty(); cells = nextOfEach(columns)) {
            if (cells.size() < columns.size()) {
                throw new MalformedException(
                        "the lists of its columns differ in length, so their values cannot be matched");
            }
            writeRow(header, cells);
        }
        out.writeEndArray();
    }

    private static List<Cell> nextOfEach(List<Tokens> columns) throws IOException {
        List<Cell> cells = new ArrayList<>();
        for (Tokens column : columns) {
            if (column.next()) {
                cells.add(cellOf(column));
            }
        }
        return cells;
    }

    private static List<Cell> cellsOf(Tokens array) throws IOException {
        List<Cell> cells = new ArrayList<>();
        while (array.next()) {
            cells.add(cellOf(array));
        }
        return cells;
    }

    private static Cell cellOf(Tokens in) throws IOException {
        return in.kind().isContainer() ? in.capture().cell() : Cell.of(in);
    }

    private void writeRow(List<String> header, List<Cell> cells) throws IOException {
        out.writeStartObject();
        for (int i = 0; i < cells.size(); i++) {
            out.writeFieldName(header.get(i));
            write(cells.get(i));
        }
        for (Map.Entry<String, String> label : labels.entrySet()) {
            if (!header.contains(label.getKey())) {
                out.writeFieldName(label.getKey());
                out.writeRawValue(label.getValue());
            }
        }
        out.writeEndObject();
    }

    private String copy(Tokens in) throws IOException {
        Cell cell = cellOf(in);
        write(cell);
        return cell.json();
    }

    private void write(Cell cell) throws IOException {
        if (cell.kind() == Kind.STRING) {
            out.writeString(cell.text());
        } else {
            out.writeRawValue(cell.text());
        }
    }
}
