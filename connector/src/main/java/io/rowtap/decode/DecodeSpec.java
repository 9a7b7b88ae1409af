package io.rowtap.decode;

import static java.util.Objects.requireNonNull;

import io.rowtap.path.Condition;
import io.rowtap.path.DataPath;
import io.rowtap.path.Probe;
import io.rowtap.row.Column;
import io.rowtap.row.ColumnOverrides;
import io.rowtap.row.ColumnType;
import io.rowtap.row.Conversions;
import io.rowtap.row.DataModel;
import io.rowtap.row.Layout;
import io.rowtap.row.RowSettings;
import io.rowtap.settings.Settings;
import io.rowtap.text.Scope;
import io.rowtap.text.Template;
import io.rowtap.text.Text;
import io.rowtap.token.Format;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is wanted from a response.
 *
 * @param layout the declared columns
 * @param rowPaths empty if they are to be detected
 * @param keys the names in {@code key.columns}
 * @param values the templates of {@code column.value}, by their columns' names
 * @param wishes what else the reader wants
 */
public record DecodeSpec(
        Layout layout,
        @Nullable Inference inference,
        List<DataPath> rowPaths,
        DataModel model,
        List<String> keys,
        List<Probe> probes,
        Conversions conversions,
        Map<String, Template> values,
        ColumnOverrides overrides,
        Set<Wish> wishes) {

    public enum Wish {
        /** Bad rows need their source text. */
        SOURCE_TEXT,
        /** Refuse rows that have none of the columns. A script that only wants the call made leaves this out. */
        SOME_COLUMN,
        /** No row's source text is to be had, as it holds values that are dropped or hashed. */
        NO_SOURCE_TEXT
    }

    /** How a table gets the columns that it does not declare.
     *
     * @param depth the number of rows that decide a type; 0 for all of a response
     * @param flattenArrays the number of an array's elements that get columns; -1 for all
     * @param addsColumns whether a column that has been sent gets a wider sibling for a value that does not fit
     * @param reliedOn the names of the columns that are keys or marks
     */
    record Inference(
            InferredSchema known,
            ColumnOverrides overrides,
            int depth,
            boolean flattenObjects,
            int flattenArrays,
            boolean addsColumns,
            List<String> reliedOn) {
        /** Refuses a name in exclude.columns or hash.columns that would let its values through. */
        void checkHidden(Layout layout) {
            if (!overrides.hidden().masks().isEmpty()) {
                overrides.hidden().check(layout, known.blanks());
            }
        }
    }

    /**
     * Reads the row settings.
     *
     * @param inferred where the table keeps the columns that it gets; null if it is to get none
     */
    public static DecodeSpec of(
            Layout layout, @Nullable InferredSchema inferred, Settings settings, List<Probe> probes, Set<Wish> wishes) {
        Stream<Probe> deletions = settings.find(RowSettings.DELETE_PATH).orElse(Condition.NEVER).alternatives().stream()
                .map(probe -> probe.as(Probe.Purpose.DELETION));
        List<DataPath> rowPaths = settings.find(RowSettings.REPEAT_ELEMENT).orElse(List.of());
        DataModel model = settings.get(RowSettings.DATA_MODEL);
        if (model == DataModel.DOCUMENT && rowPaths.size() > 1) {
            List<Route> routes = rowPaths.stream()
                    .map(path -> new Route(path.resolve(List.of(), Format.Syntax.JSON)))
                    .toList();
            if (!routes.stream().allMatch(route -> route.isWithin(routes.get(0)))) {
                throw settings.mistake(
                        RowSettings.REPEAT_ELEMENT,
                        "the Document model reads one row path. Give one, or set data.model");
            }
            rowPaths = rowPaths.subList(0, 1);
        }
        Set<Wish> all = new HashSet<>(wishes);
        ColumnOverrides overrides =
                ColumnOverrides.of(settings, inferred == null ? Map.of() : inferred.placeholderTypes());
        if (!overrides.hidden().masks().isEmpty()) {
            all.add(Wish.NO_SOURCE_TEXT);
        } else if (settings.has(RowSettings.DEAD_LETTER_TOPIC)) {
            all.add(Wish.SOURCE_TEXT);
        }
        List<String> keys = settings.find(RowSettings.KEY_COLUMNS).orElse(List.of());
        Inference inference = inferred == null || !RowSettings.infers(layout, settings)
                ? null
                : new Inference(
                        inferred,
                        overrides,
                        settings.get(RowSettings.SCAN_DEPTH),
                        settings.get(RowSettings.FLATTEN_OBJECTS),
                        settings.get(RowSettings.FLATTEN_ARRAYS),
                        RowSettings.addsWiderColumns(settings),
                        Stream.concat(
                                        keys.stream(),
                                        settings.find(RowSettings.COLUMNS_ALSO_READ).orElse(List.of()).stream())
                                .toList());
        return new DecodeSpec(
                overrides.withTypedValues(layout),
                inference,
                rowPaths,
                model,
                keys,
                Stream.concat(probes.stream(), deletions).distinct().toList(),
                Conversions.of(settings),
                RowSettings.valueTemplates(settings),
                overrides,
                all);
    }

    /**
     * A spec for comparing replies: the top rows with all their members, whatever the table makes of them.
     *
     * @param known is left as it is
     */
    public static DecodeSpec ofTopRows(Optional<DataPath> rowPath, InferredSchema known, List<Probe> probes) {
        Settings plain = Settings.of(rowPath.map(path -> Map.of(RowSettings.REPEAT_ELEMENT.key(), path.text()))
                .orElse(Map.of()));
        return of(new Layout("", List.of()), known.withoutColumns(), plain, probes, Set.of());
    }

    /** The tables that the Relational model makes of the declared columns. */
    public List<Layout> relations() {
        PathTree tree = PathCompiler.compile(this, rowPaths, Format.Syntax.JSON);
        return tree.rows.stream()
                .map(row -> requireNonNull(tree.relations.get(row)).layout())
                .toList();
    }

    /** The declared columns, and then those inferred so far. */
    Layout columns() {
        return inference == null ? layout : inference.overrides.apply(inference.known.after(layout));
    }

    /** A scope that has the values of the columns from templates too. One whose placeholder has no value is null. */
    Scope withValues(Scope around) {
        return values.isEmpty()
                ? around
                : around.with(name -> {
                    Template template = name.startsWith(DataPath.VALUE_PREFIX)
                            ? values.get(name.substring(DataPath.VALUE_PREFIX.length()))
                            : null;
                    return template == null || template.requiredNames().anyMatch(wanted -> around.find(wanted) == null)
                            ? null
                            : Text.of(template.plain(around));
                });
    }

    /** Whether the values under this name in a flat file have any bearing on what is sent. */
    boolean readsHeader(String name) {
        Predicate<DataPath> reads =
                path -> path.fact().isEmpty() && path.headerName().orElse(name).equals(name);
        List<Column> own = columns().columns().stream()
                .filter(column -> reads.test(column.path()))
                .toList();
        return probes.stream().anyMatch(probe -> probe.isInRow() && reads.test(probe.path()))
                || own.stream().anyMatch(overrides::uses)
                || (own.isEmpty() && inference != null && overrides.uses(new Column(name, ColumnType.STRING)));
    }

    boolean wants(Wish wish) {
        return wishes.contains(wish);
    }
}
