package io.rowtap.cli.ui;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowtap.RowtapException;
import io.rowtap.cli.draft.RsdColumn;
import io.rowtap.cli.draft.RsdDocument;
import io.rowtap.row.FieldNames;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Adds, changes and removes columns. The settings that name a column follow it. */
final class ColumnEdits {
    private ColumnEdits() {}

    /** The column with this name and path. The Relational model may have a name twice. */
    static Predicate<RsdColumn> named(JsonNode column) {
        return any -> any.name().equals(Api.text(column, "name")) && any.path().equals(Api.text(column, "path"));
    }

    /** Only the parts that are given change. */
    static RsdDocument withParts(RsdDocument document, JsonNode column, JsonNode parts) {
        RsdColumn old = document.columns().stream()
                .filter(named(column))
                .findFirst()
                .orElseThrow(() ->
                        new RowtapException("The table no longer has the column " + Api.text(column, "name") + "."));
        String name = parts.path("name").asText(old.name()).strip();
        if (name.isEmpty()) {
            throw new RowtapException("A column needs a name.");
        }
        checkFree(
                document,
                name,
                document.columns().stream()
                        .filter(other -> !name.equals(old.name()) && !other.equals(old))
                        .toList());
        RsdColumn wanted = new RsdColumn(
                name,
                parts.path("type").asText(old.type()),
                parts.path("path").asText(old.path()),
                parts.path("key").asBoolean(old.key()));
        return changed(document, old, wanted, parts.path("mark").asBoolean(document.isMark(old)));
    }

    private static RsdDocument changed(RsdDocument document, RsdColumn old, RsdColumn wanted, boolean isMark) {
        RsdDocument edited = document.info().withColumn(document.columns().indexOf(old), wanted);
        if (!old.name().equals(wanted.name())) {
            edited = new ColumnRename(old, wanted, edited.columns()).followedIn(edited);
        }
        // Under Relational a child's column may keep the old name, and the mark must not stay with that.
        boolean markStays =
                isMark == document.isMark(old) && (!isMark || old.name().equals(wanted.name()));
        return markStays ? edited : MarkEdits.withColumn(edited, isMark ? wanted.name() : "");
    }

    /** Either of the name and the path may be empty, and is then made of the other. */
    static RsdDocument plus(RsdDocument document, String name, String path, String type) {
        String own = name.isBlank() ? nameFor(path, document.columns()) : name.strip();
        checkFree(document, own, document.columns());
        return document.info()
                .plusColumns(List.of(new RsdColumn(own, type, path.isBlank() ? own : path.strip(), false)));
    }

    static RsdDocument without(RsdDocument document, Predicate<RsdColumn> unwanted) {
        boolean hadMark = document.columns().stream().anyMatch(document::isMark);
        RsdDocument rest = document.info().withoutColumns(unwanted);
        return hadMark && rest.columns().stream().noneMatch(rest::isMark) ? MarkEdits.withColumn(rest, "") : rest;
    }

    /** Gives a node of the response the role of column, key or mark, or takes it away if the node has it. */
    static RsdDocument withRole(RsdDocument document, String role, JsonNode steps, String type) {
        TreePaths paths = TreePaths.of(document);
        String path = paths.pathTo(steps).text();
        RsdColumn column = document.columns().stream()
                .filter(any -> paths.placeOf(any.path()).equals(paths.placeOf(path)))
                .findFirst()
                .orElse(null);
        if (column == null) {
            RsdDocument wider = plus(document, "", path, type);
            return role.equals("column") ? wider : withRole(wider, role, steps, type);
        }
        return switch (role) {
            case "key" -> changed(document, column, column.withKey(!column.key()), document.isMark(column));
            case "mark" -> changed(document, column, column, !document.isMark(column));
            default -> without(document, column::equals);
        };
    }

    private static void checkFree(RsdDocument document, String name, List<RsdColumn> others) {
        if (clashes(document, name, others)) {
            throw new RowtapException("The table has a column " + name + " already. Choose another name.");
        }
    }

    /** Only the Relational model may have a name twice, as the columns are in different tables there. */
    static boolean clashes(RsdDocument document, String name, List<RsdColumn> others) {
        return !document.hasModel("Relational") && others.stream().anyMatch(other -> other.isNamed(name));
    }

    /** A name for the column at a path that none of these has. */
    static String nameFor(String path, List<RsdColumn> columns) {
        String wanted = path.replaceAll("[^\\p{L}\\p{M}\\p{N}_]+", " ").strip().replace(' ', '_');
        Stream<String> names =
                Stream.concat(columns.stream().map(RsdColumn::name), Stream.of(wanted.isEmpty() ? "value" : wanted));
        return FieldNames.of(names.toList(), false).get(columns.size());
    }
}
