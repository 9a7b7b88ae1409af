package io.rowtap.rows;

import io.rowtap.format.Format;
import io.rowtap.settings.Settings;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * What is wanted from a response.
 *
 * @param rowPaths empty if they are to be detected
 * @param keepSource whether bad rows need their source text
 * @param needsColumns whether rows that have none of the columns show a mistake; a script may only want the call made
 */
public record Shape(
        Layout layout,
        List<DataPath> rowPaths,
        DataModel model,
        List<Probe> probes,
        Conversions conversions,
        boolean keepSource,
        boolean needsColumns) {

    public static Shape of(Layout layout, Settings settings, List<Probe> probes, boolean needsColumns) {
        Stream<Probe> deletions = settings.find(RowSettings.DELETE_PATH).orElse(Condition.NEVER).alternatives().stream()
                .map(probe -> probe.as(Probe.Purpose.DELETION));
        List<DataPath> rowPaths = settings.find(RowSettings.REPEAT_ELEMENT).orElse(List.of());
        DataModel model = settings.get(RowSettings.DATA_MODEL);
        if (model == DataModel.DOCUMENT && rowPaths.size() > 1) {
            List<DataPath.Step> first = rowPaths.get(0).resolve(List.of(), Format.Syntax.JSON);
            if (!rowPaths.stream()
                    .allMatch(path ->
                            Collections.indexOfSubList(path.resolve(List.of(), Format.Syntax.JSON), first) == 0)) {
                throw settings.mistake(
                        RowSettings.REPEAT_ELEMENT,
                        "the Document model reads one row path. Give one, or set data.model");
            }
            rowPaths = rowPaths.subList(0, 1);
        }
        return new Shape(
                layout,
                rowPaths,
                model,
                Stream.concat(probes.stream(), deletions).distinct().toList(),
                Conversions.of(settings),
                settings.has(RowSettings.DEAD_LETTER_TOPIC),
                needsColumns);
    }
}
