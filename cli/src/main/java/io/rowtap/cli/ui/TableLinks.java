package io.rowtap.cli.ui;

import static java.util.stream.Collectors.joining;

import io.rowtap.cli.draft.RsdDocument;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Type;
import io.rowtap.slice.SliceSettings;
import io.rowtap.source.SourceContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** How a profile's tables refer to its other files: as their parents, or as their samples. */
record TableLinks(ProfileFolder profile) {
    /** The tables that read the file, or are children of it. */
    List<String> dependants(String file) throws IOException {
        List<String> found = new ArrayList<>();
        for (String table : profile.tables()) {
            RsdDocument document = profile.readLeniently(table).orBlank();
            if (!table.equals(file) && namedBy(document, file).anyMatch(nameOf(file)::equalsIgnoreCase)) {

                found.add(table);
            }
        }
        return found;
    }

    /** The files of the tables that a table is a child of. */
    List<String> parentsOf(RsdDocument child) throws IOException {
        List<String> named = Type.split(child.orBlank().get(SliceSettings.PARENT), ",");
        return named.isEmpty()
                ? named
                : profile.tables().stream()
                        .filter(table -> named.stream().anyMatch(ProfileFolder.tableOf(table)::equalsIgnoreCase))
                        .toList();
    }

    private static Stream<String> namedBy(RsdDocument table, String file) {
        String value = table.get(settingThatNames(file));
        return ProfileFolder.isTable(file) ? Type.split(value, ",").stream() : Stream.of(value);
    }

    private static String nameOf(String file) {
        return ProfileFolder.isTable(file) ? ProfileFolder.tableOf(file) : file;
    }

    private static Setting<?> settingThatNames(String file) {
        return ProfileFolder.isTable(file) ? SliceSettings.PARENT : SourceContext.URI;
    }

    /** Gives one of a file's {@link #dependants} the file's new name. */
    static RsdDocument renamedIn(RsdDocument table, String file, String name) {
        Stream<String> named = namedBy(table, file).map(any -> any.equalsIgnoreCase(nameOf(file)) ? nameOf(name) : any);
        return table.with(settingThatNames(file), named.collect(joining(",")));
    }
}
