package io.rowtap.cli.ui;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowtap.RowtapException;
import io.rowtap.cli.draft.RsdColumn;
import io.rowtap.cli.draft.RsdDocument;
import io.rowtap.paging.PagingSettings;
import io.rowtap.path.DataPath;
import io.rowtap.row.RowSettings;
import io.rowtap.settings.Type;
import io.rowtap.token.Format;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Translates between the nodes of a response's tree and the paths of a table.
 *
 * @param rows the names that lead to each of the table's row paths
 */
record TreePaths(List<List<String>> rows) {
    /** A table that has no row path has its rows at the top. */
    static TreePaths of(RsdDocument document) {
        List<String> paths = Type.split(document.get(RowSettings.REPEAT_ELEMENT, "/"), ";");
        return new TreePaths(paths.stream().map(TreePaths::namesOf).toList());
    }

    List<String> first() {
        return rows.isEmpty() ? List.of() : rows.get(0);
    }

    /** The row paths after the first. */
    List<List<String>> lists() {
        return rows.stream().skip(1).toList();
    }

    /** The row paths once a list is picked. It is added if several are allowed and it is inside the rows; else it replaces them. */
    String plus(List<String> names, boolean several) {
        return Stream.concat(several && isWithin(names, first()) ? rows.stream() : Stream.empty(), Stream.of(names))
                .distinct()
                .map(TreePaths::id)
                .collect(joining(";"));
    }

    boolean isInList(RsdColumn column) {
        return lists().stream().anyMatch(list -> isWithin(namesTo(column.path()), list));
    }

    static boolean isWithin(List<String> names, List<String> outer) {
        return Collections.indexOfSubList(names, outer) == 0;
    }

    /** A node's id, which is its path without indexes: {@code /orders/total} in every element of the list. */
    static String id(List<String> names) {
        return DataPath.of(names).text();
    }

    static List<String> namesOf(String path) {
        try {
            return DataPath.parse(path).leadingNames();
        } catch (RowtapException reportedElsewhere) {
            return List.of(path);
        }
    }

    /** The names among a node's steps, which are names and the indexes of elements. */
    static List<String> names(JsonNode steps) {
        return steps.valueStream()
                .filter(JsonNode::isTextual)
                .map(JsonNode::asText)
                .toList();
    }

    /** A node's path, from the row if it is in one. An index stays unless it only picks a row. */
    DataPath pathTo(JsonNode steps) {
        List<String> names = new ArrayList<>();
        List<DataPath.PathStep> path = new ArrayList<>();
        for (JsonNode step : steps) {
            if (step.isTextual()) {
                names.add(step.asText());
                path.add(new DataPath.Name(step.asText()));
            } else if (rows.stream().noneMatch(row -> isWithin(row, names))) {
                path.add(new DataPath.Index(step.asInt()));
            }
        }
        boolean inRow = isWithin(names, first());
        return DataPath.of(!inRow, List.copyOf(path.subList(inRow ? first().size() : 0, path.size())));
    }

    /** The names that lead to a path's nodes. A relative path starts at the first of the row paths. */
    List<String> namesTo(String path) {
        Stream<String> base = path.matches("[/$].*") ? Stream.empty() : first().stream();
        return Stream.concat(base, namesOf(path).stream()).toList();
    }

    /** The same for each way to write a path: from the root or the row, with or without XML's prefixes, in any case. */
    String placeOf(String path) {
        try {
            List<DataPath.PathStep> row = DataPath.of(first()).steps();
            return DataPath.parse(path).resolve(row, Format.Syntax.JSON).stream()
                    .filter(step -> step != DataPath.Special.ANY)
                    .map(step -> step instanceof DataPath.Name name && step.index() < 0
                            ? name.name().replaceAll("(^|@)[^:@]+:", "$1").replaceFirst("(?<=.)@", "/@")
                            : step.index() < 0 ? step.toString() : String.valueOf(step.index()))
                    .collect(joining("/"))
                    .toLowerCase(Locale.ROOT);
        } catch (RowtapException reportedElsewhere) {
            return path;
        }
    }

    /** What the table uses nodes for, by their ids: as rows, column, key, mark or next page. */
    static Map<String, List<String>> roles(RsdDocument document) {
        Map<String, List<String>> roles = new HashMap<>();
        TreePaths paths = of(document);
        Function<String, List<String>> rolesOf =
                path -> roles.computeIfAbsent(id(paths.namesTo(path)), unused -> new ArrayList<>());
        paths.rows.forEach(row -> rolesOf.apply(id(row)).add("rows"));
        for (RsdColumn column : document.columns()) {
            rolesOf.apply(column.path()).add(column.key() ? "key" : "column");
            if (document.isMark(column)) {
                rolesOf.apply(column.path()).add("mark");
            }
        }
        Stream.of(PagingSettings.URL_PATH, PagingSettings.TOKEN_PATH, PagingSettings.KEY_PATH)
                .filter(document::has)
                .forEach(setting -> rolesOf.apply(document.get(setting)).add("next page"));
        return roles;
    }
}
