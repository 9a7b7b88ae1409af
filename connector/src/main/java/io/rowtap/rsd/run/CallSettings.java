package io.rowtap.rsd.run;

import static java.util.stream.Collectors.joining;

import io.rowtap.format.Formats;
import io.rowtap.path.Probe;
import io.rowtap.row.Layout;
import io.rowtap.row.RowSettings;
import io.rowtap.rsd.vendor.CallAnalysis;
import io.rowtap.rsd.vendor.ColumnPaths;
import io.rowtap.rsd.vendor.Item;
import io.rowtap.rsd.vendor.VendorNames;
import io.rowtap.settings.Catalog;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Settings;
import io.rowtap.settings.Trait;
import io.rowtap.source.SourceContext;
import io.rowtap.source.TableSession;
import io.rowtap.storage.Store;
import io.rowtap.text.Text;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/**
 * Works out the settings of a table's calls. From the strongest: the table's own keys, what its RSD sets, the plain
 * keys, and the connection properties.
 *
 * @param implied what holds as if the RSD had set it
 * @param rsdKey the key of the connector's config that gives the RSD
 * @param files gives the files that a setting may name
 */
public record CallSettings(
        Catalog catalog,
        Settings.Layer own,
        Settings.Layer plain,
        Settings.Layer properties,
        Map<String, Text> implied,
        String rsdKey,
        BiFunction<Settings, Setting<?>, Store> files) {
    /** What the RSD has set for a call, under Rowtap's keys. */
    Map<String, Text> scripted(Item inputs, Operation operation) {
        Map<String, Text> scripted = VendorNames.translate(inputs, catalog);
        if (operation.format() != null) {
            scripted.putIfAbsent(Formats.FORMAT.key(), Text.of(operation.format()));
        }
        implied.forEach(scripted::putIfAbsent);
        return scripted;
    }

    /**
     * All settings of a call.
     *
     * @param main whether the call's rows are the table's, so that the settings of its request apply
     */
    Settings layered(Map<String, Text> scripted, boolean main) {
        Predicate<String> applies = key -> main || !catalog.reaches(key, Setting.Reach.MAIN_CALL);
        Settings all = new Settings(List.of(
                own.filter(applies),
                new Settings.Layer(scripted, key -> rsdKey),
                plain.filter(applies),
                properties.filter(applies)));
        String read = columnsRead(all);
        return read.isEmpty() ? all : all.with(RowSettings.COLUMNS_ALSO_READ, read);
    }

    private String columnsRead(Settings settings) {
        return settings.keys()
                .map(key -> catalog.has(key, Trait.NAMES_COLUMN)
                        ? settings.written(key)
                        : catalog.has(key, Trait.READS_ANY_COLUMN)
                                        && settings.text(key).isPresent()
                                ? RowSettings.ALL_COLUMNS
                                : "")
                .filter(name -> !name.isEmpty())
                .collect(joining("\n"));
    }

    SourceContext context(
            CallAnalysis.Role role, Settings settings, Layout rows, List<Probe> probes, TableSession session) {
        return new SourceContext(
                settings, rows, probes, role.main(), role.site(), setting -> files.apply(settings, setting), session);
    }

    /** The settings that a call would have, as far as a dry run knows them. */
    public Settings of(DryRun.Planned planned) {
        return layered(
                scripted(planned.inputs(), planned.operation()), planned.role().main());
    }

    /** The context that a call would have, as far as a dry run knows it. */
    public SourceContext context(DryRun.Planned planned, Layout rows, TableSession session) {
        return context(planned.role(), of(planned), ColumnPaths.resolve(rows, planned.inputs()), List.of(), session);
    }
}
