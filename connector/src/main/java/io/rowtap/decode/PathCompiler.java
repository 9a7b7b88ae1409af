package io.rowtap.decode;

import io.rowtap.decode.Binding.Use;
import io.rowtap.path.Arrangement;
import io.rowtap.path.DataPath;
import io.rowtap.path.DataPath.PathStep;
import io.rowtap.path.Probe;
import io.rowtap.row.Column;
import io.rowtap.token.Format;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Resolves the paths of a table's rows, columns and probes for one syntax. */
final class PathCompiler {
    private final DecodeSpec spec;
    private final Format.Syntax syntax;
    private final List<Route> rows;
    private final List<Binding> bindings = new ArrayList<>();

    /** For each element that a path picks, the first spelling: {@code a/0} or {@code a[0]}. */
    private final Map<Route, Route> elements = new HashMap<>();

    private PathCompiler(DecodeSpec spec, List<DataPath> rowPaths, Format.Syntax syntax) {
        this.spec = spec;
        this.syntax = syntax;
        this.rows = rowPaths.stream()
                .map(path -> route(path.resolve(List.of(), syntax)))
                .toList();
        rows.forEach(row -> bindings.add(new Binding(row, Use.ROWS)));
    }

    /** Without row paths, the tree serves only the probes. */
    static PathTree compile(DecodeSpec spec, List<DataPath> rowPaths, Format.Syntax syntax) {
        PathCompiler compiler = new PathCompiler(spec, rowPaths, syntax);
        if (!rowPaths.isEmpty()) {
            if (spec.inference() != null) {
                PathTree onlyRows = new PathTree(spec, rowPaths, syntax, Arrangement.OBJECTS, compiler.bindings);
                SchemaInferrer.addGeneratedColumns(onlyRows, spec.inference());
            }
            compiler.addColumns(spec.columns().columns());
        }
        IntStream.range(0, spec.probes().size())
                .forEach(i -> compiler.addProbe(spec.probes().get(i), i));
        return new PathTree(spec, rowPaths, syntax, Arrangement.OBJECTS, compiler.bindings);
    }

    private void addColumns(List<Column> columns) {
        XmlPrefixes prefixes = XmlPrefixes.of(columns, spec.probes(), syntax);
        for (int i = 0; i < columns.size(); i++) {
            DataPath path = columns.get(i).path();
            for (List<PathStep> steps :
                    readings(path, rows.get(0), i < spec.layout().columns().size())) {
                Route end = route(prefixes.restore(path, steps, rows));
                bindings.add(new Binding(end, Use.COLUMN, i));
                if (path.wantsMarkup()) {
                    bindings.add(new Binding(end, Use.MARKUP));
                }
            }
        }
    }

    private void addProbe(Probe probe, int index) {
        if (probe.isInRow() ? rows.isEmpty() : syntax == Format.Syntax.TABLE) {
            return;
        }
        boolean unclaimed = probe.purpose() == Probe.Purpose.UNCLAIMED_CONDITION;
        for (List<PathStep> found : readings(probe.path(), probe.isInRow() ? rows.get(0) : Route.ROOT, true)) {
            // Paging goes by a page's last row, whether or not a filter lets it through.
            List<PathStep> steps = probe.purpose() == Probe.Purpose.LAST_ROW ? withoutFilters(found) : found;
            List<Route> ends = new ArrayList<>(List.of(route(steps)));
            if (probe.purpose() == Probe.Purpose.DELETION && probe.path().absolute() && startsAtRow(steps)) {
                ends.add(route(Stream.concat(rows.get(0).steps().stream(), steps.stream())
                        .toList()));
            }
            if (unclaimed && syntax == Format.Syntax.XML) {
                // In XML the top level is inside the root element, whatever that is called.
                Stream<PathStep> tops = bindings.stream()
                        .flatMap(other -> other.route().steps().stream().limit(1));
                Stream.concat(tops, Stream.of(DataPath.Special.ANY))
                        .distinct()
                        .forEach(top -> ends.add(route(
                                Stream.concat(Stream.of(top), steps.stream()).toList())));
            }
            // A row path that was detected leads through no record, so all on its way is envelope.
            List<PathStep> way = unclaimed && spec.rowPaths().isEmpty() && !rows.isEmpty()
                    ? rows.get(0).steps()
                    : List.of();
            for (int depth = 1; depth < way.size() && way.get(depth) instanceof DataPath.Name; depth++) {
                ends.add(route(Stream.concat(way.subList(0, depth).stream(), steps.stream())
                        .toList()));
            }
            for (Route end : ends) {
                if (!unclaimed || !isClaimed(end)) {
                    bindings.add(new Binding(end, Use.PROBE, index));
                }
            }
        }
    }

    /** Whether a path from the root leads towards no rows, so that its writer has taken the row for the root. */
    private boolean startsAtRow(List<PathStep> steps) {
        return !steps.isEmpty()
                && rows.stream()
                        .map(row -> withoutFilters(row.steps()))
                        .noneMatch(way -> way.isEmpty()
                                || way.get(0).equals(steps.get(0))
                                || (way.get(0) instanceof DataPath.JsonPathStep && steps.size() > 1));
    }

    /** Whether rows or a column are there, or any path leads further. */
    private boolean isClaimed(Route end) {
        return bindings.stream()
                .anyMatch(other -> other.route().equals(end)
                        ? other.use() != Use.PROBE
                        : other.route().isWithin(end));
    }

    private Route route(List<PathStep> steps) {
        Route route = Route.ROOT;
        for (PathStep step : steps) {
            Route next = route.then(step);
            int index = step.index();
            Route first =
                    index < 0 ? next : elements.computeIfAbsent(route.then(new DataPath.Index(index)), key -> next);
            route = step instanceof DataPath.Index ? first : next;
        }
        return route;
    }

    /** The places that a path may mean: none for {@code {file.name}}, and two for {@code hull.length} in JSON. */
    private List<List<PathStep>> readings(DataPath path, Route base, boolean mayBeDotted) {
        if (path.fact().isPresent()) {
            return List.of();
        } else if (syntax == Format.Syntax.TABLE) {
            return List.of(
                    path.headerName().stream().<PathStep>map(DataPath.Name::new).toList());
        }
        Stream<DataPath> dotted = syntax == Format.Syntax.JSON && mayBeDotted ? path.dotted().stream() : Stream.empty();
        return Stream.concat(Stream.of(path), dotted)
                .map(reading -> inRow(reading.resolve(base.steps(), syntax)))
                .toList();
    }

    /** Under the row paths {@code /fleet/*} and {@code $.boats[?(...)]}, {@code /fleet/boat/id} and {@code /boats/id} mean the current row's. */
    private List<PathStep> inRow(List<PathStep> steps) {
        for (Route row : rows) {
            List<PathStep> plain = withoutFilters(row.steps());
            boolean inside = steps.size() > plain.size()
                    && !new Route(steps).isWithin(row)
                    && IntStream.range(0, plain.size())
                            .allMatch(i -> plain.get(i) == DataPath.Special.ANY
                                    || plain.get(i).equals(steps.get(i)));
            if (inside) {
                return Stream.concat(row.steps().stream(), steps.stream().skip(plain.size()))
                        .toList();
            }
        }
        return steps;
    }

    private static List<PathStep> withoutFilters(List<PathStep> steps) {
        return steps.stream()
                .filter(step -> !(step instanceof DataPath.JsonPathStep query && query.onlyPicksElements()))
                .toList();
    }
}
