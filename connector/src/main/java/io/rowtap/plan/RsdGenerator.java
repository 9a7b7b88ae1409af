package io.rowtap.plan;

import static java.util.stream.Collectors.joining;

import io.rowtap.decode.InferredSchema;
import io.rowtap.decode.NanoColumns;
import io.rowtap.format.Formats;
import io.rowtap.paging.PagingSettings;
import io.rowtap.paging.PagingStyles;
import io.rowtap.path.Arrangement;
import io.rowtap.path.DataPath;
import io.rowtap.row.Column;
import io.rowtap.row.FieldNames;
import io.rowtap.row.Layout;
import io.rowtap.row.Row;
import io.rowtap.row.RowSettings;
import io.rowtap.rsd.RsdWriter;
import io.rowtap.settings.Settings;
import io.rowtap.settings.Trait;
import io.rowtap.source.Concurrency;
import io.rowtap.source.SourceContext;
import io.rowtap.source.TableSession;
import io.rowtap.source.Uris;
import io.rowtap.source.document.Databases;
import io.rowtap.token.Format;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns what was inferred of a table into an RSD. */
public final class RsdGenerator {
    private final TablePlan plan;
    private final InferredSchema inferred;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final List<String> notes = new ArrayList<>();

    public RsdGenerator(TablePlan plan, TableSession session) {
        this.plan = plan;
        this.inferred = session.inferred();
        Settings configured = plan.table().configured();
        Format.Syntax syntax = inferred.syntax();
        if (syntax != null && syntax != Format.Syntax.TABLE && !Sources.isDatabase(configured)) {
            settings.put(Formats.FORMAT.key(), syntax.name().toLowerCase(Locale.ROOT));
        }
        Stream<String> keys =
                configured.keys().filter(key -> AllSettings.catalog().has(key, Trait.FINDS_COLUMNS));
        keys.forEach(key -> configured.text(key).ifPresent(text -> settings.put(key, text.toString())));
        if (!inferred.rowPaths().isEmpty() && syntax != Format.Syntax.TABLE) {
            String paths = inferred.rowPaths().stream().map(DataPath::text).collect(joining(";"));
            settings.putIfAbsent(RowSettings.REPEAT_ELEMENT.key(), paths);
        }
        Arrangement arrangement = inferred.arrangement();
        Optional.ofNullable(arrangement.names())
                .ifPresent(names -> settings.putIfAbsent(Formats.NAMES_PATH.key(), names.text()));
        if (arrangement.naming() == Arrangement.Naming.FIRST_ROW) {
            settings.put(Formats.HAS_HEADER.key(), "true");
        }
        if (PagingStyles.isDetected(plan.settings())
                && Uris.schemeOf(Uris.written(plan.settings())).startsWith("http")) {
            Map<String, String> found = new TreeMap<>(session.detectedSettings());
            settings.putAll(found.isEmpty() ? Map.of(PagingSettings.URL_PATH.key(), PagingSettings.DETECT) : found);
            if (found.isEmpty()) {
                notes.add("One page is all that could be found. If the API has more, set its paging in place of auto.");
            }
        }
    }

    /** For a file beside a connector, whose config goes on giving all else. A URI that may hold a secret stays there. */
    String forProfile() {
        String uri = Uris.written(plan.table().configured());
        if (!uri.isEmpty() && plan.codec().redactor().redact(uri).equals(uri) && !Sources.isDatabase(plan.settings())) {
            settings.put(SourceContext.URI.key(), uri);
        }
        return write(Set.of());
    }

    /** For a file that stands alone. The sample shows whether there is a key. */
    public String standalone(List<Row> sample) {
        if (Sources.isDatabase(plan.settings())) {
            settings.putIfAbsent(Databases.COLLECTION.key(), plan.name());
        }
        Settings configured = plan.table().configured();

        Stream<String> keys =
                configured.keys().filter(key -> !AllSettings.catalog().has(key, Trait.NOT_IN_RSD));
        keys.forEach(key -> settings.put(key, configured.written(key)));
        if (SideBySide.isPossible(settings)) {
            settings.putIfAbsent(SourceContext.CONCURRENCY.key(), Concurrency.AUTO);
        }
        boolean keyIsSettled = configured.mentions(RowSettings.KEY_COLUMNS) || Sources.isDatabase(configured);
        return write(keyIsSettled ? Set.of() : evidentKey(sample));
    }

    /** A column that is called id, and that is different in every row. */
    private static Set<String> evidentKey(List<Row> sample) {
        if (sample.isEmpty()
                || sample.stream().map(row -> row.layout().table()).distinct().count() > 1) {
            return Set.of();
        }
        Layout layout = sample.get(sample.size() - 1).layout();
        for (String name : List.of("id", "_id", "uuid", "guid", layout.table().replaceFirst("s$", "") + "_id")) {
            int index = layout.indexOf(name);
            Stream<Object> values = sample.stream().flatMap(row -> Stream.ofNullable(row.get(index)));
            if (index >= 0 && values.distinct().count() == sample.size()) {
                return Set.of(layout.names().get(index));
            }
        }
        return Set.of();
    }

    private String write(Set<String> keys) {
        List<Column> found = Stream.concat(inferred.columns().stream(), inferred.blanks().stream())
                .toList();
        if (!inferred.blanks().isEmpty()) {
            notes.add("These were null in every row, so their type is not known: "
                    + String.join(", ", new Layout("", inferred.blanks()).names()));
        }
        List<DataPath> paths = found.stream().map(Column::path).toList();
        List<Column> all = Stream.concat(
                        found.stream()
                                .map(column -> column.withPath(column.path().beside(paths))),
                        found.stream()
                                .filter(column -> inferred.isFineTime(column.path())
                                        && column.path().fact().isEmpty())
                                .map(NanoColumns::siblingOf))
                .toList();
        // The tables of the Relational model may each have a column of one name.
        List<String> written = all.stream().map(Column::name).toList();
        List<String> names = plan.isRelational() ? written : FieldNames.of(written, false);
        List<Column> columns = IntStream.range(0, all.size())
                .mapToObj(i -> all.get(i).named(names.get(i), all.get(i).key() || keys.contains(names.get(i))))
                .toList();
        Map<String, String> ordered = new LinkedHashMap<>();
        Optional.ofNullable(settings.get(SourceContext.URI.key()))
                .ifPresent(uri -> ordered.put(SourceContext.URI.key(), uri));
        ordered.putAll(settings);
        return RsdWriter.write(new Layout(plan.name(), columns), ordered, notes, AllSettings.catalog());
    }
}
