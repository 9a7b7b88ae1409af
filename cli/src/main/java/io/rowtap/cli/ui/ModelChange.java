package io.rowtap.cli.ui;

import io.rowtap.RowtapException;
import io.rowtap.cli.draft.RsdColumn;
import io.rowtap.cli.draft.RsdDocument;
import io.rowtap.row.RowSettings;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Type;
import java.io.IOException;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Gives a table another data model. The first row path and its columns stay, and the lists inside it come or go. */
record ModelChange(ProfileFolder profile, String file) {
    private static final Setting<?> ROWS = RowSettings.REPEAT_ELEMENT;
    private static final Setting<?> MODEL = RowSettings.DATA_MODEL;

    RsdDocument apply(RsdDocument old, String model) throws IOException {
        RsdDocument placed = old.has(ROWS) ? old : old.with(ROWS, generate(old).get(ROWS));
        RsdDocument changed = placed.with(MODEL, model);
        if (rowPaths(placed).isEmpty()) {
            return changed;
        } else if (model.equalsIgnoreCase("Document")) {
            changed = firstPathOnly(changed);
        } else if (!hasLists(placed)) {
            changed = withLists(changed);
        }
        return withFittingKey(placed, withDistinctNames(changed));
    }

    /** A list that is joined repeats a row for each element, so the row's key is set aside for as long as any is. */
    static RsdDocument withFittingKey(RsdDocument before, RsdDocument after) {
        if (joined(after).isEmpty()) {
            return after.info().withKeyRestored();
        }
        return joined(before).containsAll(joined(after)) ? after : after.info().withKeySetAside();
    }

    private RsdDocument generate(RsdDocument document) throws IOException {
        return new Detection(profile, file).generate(document);
    }

    private static List<String> rowPaths(RsdDocument document) {
        return Type.split(document.get(ROWS), ";");
    }

    private static boolean hasLists(RsdDocument document) {
        return rowPaths(document).size() > 1 && !document.hasModel("Document");
    }

    private static List<List<String>> joined(RsdDocument document) {
        return document.hasModel("FlattenedDocuments") ? TreePaths.of(document).lists() : List.of();
    }

    static RsdDocument firstPathOnly(RsdDocument document) {
        return withoutColumnsOfLists(document).with(ROWS, rowPaths(document).get(0));
    }

    private RsdDocument withLists(RsdDocument document) throws IOException {
        List<String> first = TreePaths.of(document).first();
        StringJoiner paths = new StringJoiner(";").add(rowPaths(document).get(0));
        for (String path : lists(document).toList()) {
            List<String> names = TreePaths.namesOf(path);
            if (TreePaths.isWithin(names, first) && !names.equals(first)) {
                paths.add(path);
            }
        }
        RsdDocument wider = document.with(ROWS, paths.toString());
        if (wider.columns().isEmpty() || !hasLists(wider)) {
            return wider;
        }
        Stream<RsdColumn> inLists = generate(wider).columns().stream().filter(TreePaths.of(wider)::isInList);
        return withoutColumnsOfLists(wider)
                .info()
                .plusColumns(inLists.map(column -> column.withKey(false)).toList());
    }

    /** The paths of the response's lists: from the engine if it picks the same rows, as it sees more, else from the tree. */
    private Stream<String> lists(RsdDocument document) throws IOException {
        try {
            RsdDocument found = generate(document.with(ROWS, ""));
            if (TreePaths.of(found).first().equals(TreePaths.of(document).first())) {
                return rowPaths(found).stream();
            }
        } catch (RowtapException ignored) {
            // It may refuse to choose between rows, and a failure of the source comes again below.
        }
        PreviewCollector.PreviewReport report = PreviewCollector.ofStart(profile, file);
        if (report.tree() == null && report.error() != null) {
            throw new RowtapException(report.error());
        }
        return report.tree() == null
                ? Stream.empty()
                : ResponseTree.listsOfObjects(report.tree()).distinct();
    }

    private static RsdDocument withoutColumnsOfLists(RsdDocument document) {
        Predicate<RsdColumn> inList = TreePaths.of(document)::isInList;
        return ColumnEdits.without(document, inList);
    }

    /** Renames columns that share a name, unless the model allows that. */
    private static RsdDocument withDistinctNames(RsdDocument document) {
        RsdDocument renamed = document;
        List<RsdColumn> columns = document.columns();
        for (int i = 0; i < columns.size(); i++) {
            RsdColumn column = columns.get(i);
            if (ColumnEdits.clashes(document, column.name(), columns.subList(0, i))) {
                String name = ColumnEdits.nameFor(column.path(), renamed.columns());
                renamed = renamed.info().withColumn(i, column.withName(name));
            }
        }
        return renamed;
    }
}
