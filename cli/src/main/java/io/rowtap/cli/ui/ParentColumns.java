package io.rowtap.cli.ui;

import io.rowtap.cli.draft.RsdColumn;
import io.rowtap.cli.draft.RsdDocument;
import io.rowtap.slice.SliceSettings;
import java.io.IOException;
import java.util.List;

/** Gives a child its parent's key, without which its rows could neither be joined nor be told apart. */
record ParentColumns(ProfileFolder profile) {
    /** An empty name makes it no child. */
    RsdDocument withParent(RsdDocument child, String parent) throws IOException {
        RsdDocument orphan = ColumnEdits.without(child, column -> column.path().startsWith("{parent."));
        return addTo(orphan.with(SliceSettings.PARENT, parent));
    }

    /** It becomes part of any key, as ids may start anew under each parent. A table that infers its columns gets none. */
    RsdDocument addTo(RsdDocument child) throws IOException {
        boolean keyed = child.columns().stream().anyMatch(RsdColumn::key);
        List<String> parents = child.columns().isEmpty() ? List.of() : new TableLinks(profile).parentsOf(child);
        RsdDocument filled = child;
        for (String file : parents) {
            String parent = ProfileFolder.tableOf(file);
            for (RsdColumn key : keyOf(profile.readLeniently(file), child)) {
                String path = "{parent." + (parents.size() > 1 ? parent + "." : "") + key.name() + "}";
                if (filled.columns().stream().noneMatch(column -> column.path().equalsIgnoreCase(path))) {
                    String name = ColumnEdits.nameFor(parent + "_" + key.name(), filled.columns());
                    filled = filled.info().plusColumns(List.of(new RsdColumn(name, key.type(), path, keyed)));
                }
            }
        }
        return filled;
    }

    /** If it has none, the columns that the child's request uses. */
    private static List<RsdColumn> keyOf(RsdDocument parent, RsdDocument child) {
        List<RsdColumn> columns = parent.orBlank().columns();
        List<RsdColumn> key = columns.stream().filter(RsdColumn::key).toList();
        return key.isEmpty()
                ? columns.stream()
                        .filter(column -> child.text().contains("{{parent." + column.name() + "}}"))
                        .toList()
                : key;
    }
}
