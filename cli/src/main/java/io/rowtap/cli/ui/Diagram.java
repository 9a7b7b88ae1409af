package io.rowtap.cli.ui;

import static java.util.stream.Collectors.joining;

import io.rowtap.RowtapException;
import io.rowtap.cli.draft.RsdColumn;
import io.rowtap.cli.draft.RsdDocument;
import io.rowtap.decode.DecodeSpec;
import io.rowtap.row.Column;
import io.rowtap.row.Layout;
import io.rowtap.row.RowSettings;
import io.rowtap.settings.Settings;
import io.rowtap.slice.SliceSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A profile's tables, with their keys and their links to parents. */
final class Diagram {
    /**
     * One topic.
     *
     * @param link the parent's columns that it is joined on
     */
    record Box(
            String name,
            String file,
            List<RsdColumn> columns,
            @Nullable String parent,
            String link,
            List<String> mistakes) {}

    private Diagram() {}

    static List<Box> of(ProfileFolder profile) throws IOException {
        List<Box> boxes = new ArrayList<>();
        ProfileReading reading = new ProfileReading(profile);
        for (String file : profile.tables()) {
            try {
                boxes.addAll(boxes(reading, file, profile.read(file).orBlank()));
            } catch (RowtapException e) {
                boxes.add(new Box(
                        ProfileFolder.tableOf(file), file, List.of(), null, "", List.of(RowtapException.describe(e))));
            }
        }
        return boxes;
    }

    private static List<Box> boxes(ProfileReading reading, String file, RsdDocument table) throws IOException {
        var mistakes = reading.plan(file).problems().stream()
                .map(problem -> TableView.withoutTable(problem.message()))
                .toList();
        if (table.hasModel("Relational")) {
            return relations(file, table, mistakes);
        }
        var uses = Pattern.compile("\\{\\{\\s*parent\\.([^\\s|}]+)").matcher(table.text());
        String link = uses.results().map(use -> use.group(1)).distinct().collect(joining(", "));
        String parent = table.settings().get(SliceSettings.PARENT.key());
        return List.of(new Box(ProfileFolder.tableOf(file), file, table.columns(), parent, link, mistakes));
    }

    /** The tables of the Relational model, as the engine lays them out. A child's second column is its parent's id. */
    private static List<Box> relations(String file, RsdDocument document, List<String> mistakes) {
        List<Column> columns =
                document.columns().stream().map(RsdColumn::toColumn).toList();
        Settings settings = Settings.of(Map.of(RowSettings.DATA_MODEL.key(), "Relational"))
                .with(RowSettings.REPEAT_ELEMENT, document.get(RowSettings.REPEAT_ELEMENT, "/"));
        Layout whole = new Layout(ProfileFolder.tableOf(file), columns);
        List<Layout> layouts =
                DecodeSpec.of(whole, null, settings, List.of(), Set.of()).relations();
        List<Box> boxes = new ArrayList<>();
        for (Layout layout : layouts) {
            var fields = layout.columns().stream().map(RsdColumn::of).toList();
            String parent = layouts.stream()
                    .map(Layout::table)
                    .filter(other ->
                            !other.equals(layout.table()) && layout.names().indexOf(other + "_id") == 1)
                    .findFirst()
                    .orElse(null);
            boxes.add(new Box(layout.table(), file, fields, parent, "_id", mistakes));
        }
        return boxes;
    }
}
