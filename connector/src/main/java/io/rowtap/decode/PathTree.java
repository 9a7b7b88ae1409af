package io.rowtap.decode;

import static java.util.Objects.requireNonNull;

import io.rowtap.decode.Binding.Use;
import io.rowtap.path.Arrangement;
import io.rowtap.path.DataPath;
import io.rowtap.path.Probe;
import io.rowtap.row.Column;
import io.rowtap.row.ColumnType;
import io.rowtap.row.DataModel;
import io.rowtap.row.Layout;
import io.rowtap.row.PlainForm;
import io.rowtap.token.Format;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's paths as a tree that a {@link Walk} follows. It is immutable: new columns give a new tree. */
final class PathTree {
    /** A table of the Relational model. Its columns are its id, its parent's if it has one, and then the given ones. */
    record Relation(Layout layout, List<Integer> columns) {}

    final DecodeSpec spec;
    final Format.Syntax syntax;
    final List<DataPath> rowPaths;
    final Arrangement arrangement;

    /** Where the row paths lead. */
    final List<Route> rows;

    final Layout layout;
    final Column[] columns;

    /** Each column's, kept at hand because every value needs it. */
    final PlainForm[] plainForms;

    /** The columns whose values come from outside the response, each with the name of its value. */
    final Map<Integer, String> facts;

    final List<Level> levels;
    final PathNode root;

    /** The node of each level. */
    final PathNode[] levelNodes;

    /** The nodes that inference has met and not yet given a column, in the order of the source. */
    final List<PathNode> undecided;

    /** How many members and elements inference has added, which is limited. */
    final int discoveredCount;

    /** The table of each row path; none unless the model is Relational. */
    final Map<Route, Relation> relations;

    /** The columns that a wider one has taken over from, so that a value which does not fit them is only left out. */
    final Set<Integer> superseded;

    /** A flag of deletion that is at no level, and so can reach no row. */
    final @Nullable DataPath strayFlag;

    private final int revision;
    private final List<Binding> bindings;
    private final Map<Route, PathNode> nodes;

    PathTree(
            DecodeSpec spec,
            List<DataPath> rowPaths,
            Format.Syntax syntax,
            Arrangement arrangement,
            List<Binding> bindings) {
        this.arrangement = arrangement;
        this.revision = spec.inference() == null ? 0 : spec.inference().known().revision();
        this.spec = spec;
        this.syntax = syntax;
        this.rowPaths = rowPaths;
        this.bindings = List.copyOf(bindings);
        rows = bound(Use.ROWS).map(Binding::route).toList();
        layout = spec.columns();
        columns = layout.columns().toArray(Column[]::new);
        plainForms = Stream.of(columns).map(spec.conversions()::plainFormOf).toArray(PlainForm[]::new);
        superseded = layout.superseded();
        Map<Integer, String> outside = new TreeMap<>();
        IntStream.range(0, columns.length)
                .forEach(i -> columns[i].path().fact().ifPresent(name -> outside.put(i, name)));
        facts = Collections.unmodifiableMap(outside);
        levels = findLevels();
        strayFlag = findStrayFlag();
        Map<Route, Level> byRoute = levels.stream().collect(Collectors.toMap(Level::route, level -> level));
        root = new PathNode(Route.ROOT, 0, bindings, byRoute, spec.inference() != null, false);
        nodes = root.subtree().collect(Collectors.toMap(node -> node.route, node -> node));
        levelNodes = levels.stream().map(level -> node(level.route())).toArray(PathNode[]::new);
        undecided = bound(Use.UNDECIDED)
                .map(binding -> node(binding.route()))
                .filter(node -> node.columns.length == 0)
                .toList();
        discoveredCount = (int) bound(Use.DISCOVERED).count();
        relations = levels.stream()
                .filter(level -> level.isRow() && spec.model() == DataModel.RELATIONAL)
                .collect(Collectors.toUnmodifiableMap(level -> level.route(), this::relation));
    }

    /** A tree with these bindings too, and with the columns that the table has now. */
    PathTree with(List<Binding> more) {
        List<Binding> all = Stream.concat(bindings.stream(), more.stream()).toList();
        return more.isEmpty() && isCurrent() ? this : new PathTree(spec, rowPaths, syntax, arrangement, all);
    }

    PathTree arranged(Arrangement other) {
        return other.equals(arrangement) ? this : new PathTree(spec, rowPaths, syntax, other, bindings);
    }

    /** Whether the table's columns are still those that it was built with. */
    boolean isCurrent() {
        return spec.inference() == null || spec.inference().known().revision() == revision;
    }

    /** Whether a column's type was guessed from the values of replies. */
    boolean isInferred(int column) {
        return spec.inference() != null && column >= spec.layout().columns().size() && !facts.containsKey(column);
    }

    /** Whether a declared column reads the node. */
    boolean isDeclared(@Nullable PathNode node) {
        return node != null
                && node.columns.length > 0
                && node.columns[0] < spec.layout().columns().size();
    }

    Route routeOf(int column) {
        return bound(Use.COLUMN)
                .filter(binding -> binding.index() == column)
                .findFirst()
                .orElseThrow()
                .route();
    }

    private Stream<Binding> bound(Use use) {
        return bindings.stream().filter(binding -> binding.use() == use);
    }

    @Nullable
    PathNode find(Route route) {
        return nodes.get(route);
    }

    PathNode node(Route route) {
        return requireNonNull(find(route));
    }

    private List<Level> findLevels() {
        Map<Route, List<Binding>> owned = new LinkedHashMap<>();
        rows.forEach(row -> owned.put(row, new ArrayList<>()));
        bound(Use.COLUMN)
                .forEach(column -> owned.computeIfAbsent(ownerOf(column.route()), key -> new ArrayList<>())
                        .add(column));
        List<Route> records = recordRoutes();
        if (!records.isEmpty()) {
            List<Binding> first = owned.computeIfAbsent(records.get(0), key -> new ArrayList<>());
            facts.keySet().forEach(column -> first.add(new Binding(records.get(0), Use.COLUMN, column)));
        }
        List<Level> found = new ArrayList<>();
        owned.forEach((route, own) -> {
            Level.Nesting nesting = records.contains(route)
                    ? Level.Nesting.RECORD
                    : records.stream().anyMatch(route::isWithin) ? Level.Nesting.NESTED : Level.Nesting.OUTER;
            boolean isRow = rows.contains(route);
            int id = -1;
            for (Binding column : isRow && spec.model() != DataModel.DOCUMENT ? own : List.<Binding>of()) {
                id = column.route().equals(route.then(new DataPath.Name(Level.ID))) ? column.index() : id;
            }
            found.add(new Level(found.size(), route, nesting, isRow, PathNode.indexes(own, Use.COLUMN), id));
        });
        return List.copyOf(found);
    }

    private @Nullable DataPath findStrayFlag() {
        for (int i = 0; i < spec.probes().size(); i++) {
            int probe = i;
            if (spec.probes().get(i).purpose() == Probe.Purpose.DELETION
                    && !rows.isEmpty()
                    && bound(Use.PROBE)
                            .filter(end -> end.index() == probe)
                            .noneMatch(end -> levels.stream()
                                    .anyMatch(level -> end.route().isWithin(level.route())))) {
                return spec.probes().get(i).path();
            }
        }
        return null;
    }

    /** A column belongs to the deepest place on a row path that its own path goes through. */
    private Route ownerOf(Route route) {
        boolean onRowPath = rows.stream().anyMatch(row -> row.isWithin(route));
        boolean betweenRows = !rows.contains(route) && rows.stream().anyMatch(route::isWithin);
        boolean rowsOnly = spec.inference() != null || spec.model() == DataModel.RELATIONAL;
        return onRowPath && !(betweenRows && rowsOnly) ? route : ownerOf(route.parent());
    }

    /** The outermost rows. Where several of those are joined, the record is what holds them all. */
    private List<Route> recordRoutes() {
        List<Route> tops =
                rows.stream().filter(row -> parentRow(row).isEmpty()).distinct().toList();
        if (tops.size() < 2 || spec.model() == DataModel.RELATIONAL) {
            return tops;
        }
        return Stream.iterate(tops.get(0), Route::parent)
                .filter(holder -> tops.stream().allMatch(top -> top.isWithin(holder)))
                .limit(1)
                .toList();
    }

    /** The nearest row that another lies within. */
    private Optional<Route> parentRow(Route row) {
        return rows.stream()
                .filter(other -> row.isWithin(other) && !row.equals(other))
                .max(Comparator.comparing(other -> other.steps().size()));
    }

    IntStream outerColumns() {
        return levels.stream()
                .filter(level -> level.nesting() == Level.Nesting.OUTER)
                .flatMapToInt(level -> IntStream.of(level.columns()));
    }

    private Relation relation(Level level) {
        Optional<Route> parent = parentRow(level.route());
        IntStream outer = parent.isEmpty() ? outerColumns() : IntStream.empty();
        List<Integer> own = IntStream.concat(IntStream.of(level.columns()), outer)
                .filter(column -> column != level.idColumn())
                .sorted()
                .boxed()
                .toList();
        List<Column> all = new ArrayList<>(List.of(new Column(Level.ID, ColumnType.STRING).named(Level.ID, true)));
        parent.ifPresent(row -> all.add(new Column(tableOf(row) + Level.ID, ColumnType.STRING)));
        own.forEach(column -> all.add(columns[column].named(columns[column].name(), false)));
        return new Relation(new Layout(tableOf(level.route()), List.copyOf(all)), own);
    }

    /** The name of a row path's table: its last name, with the one before if that alone would clash. */
    String tableOf(Route row) {
        String name = row.label().orElse(spec.layout().table());
        boolean clashes = rows.subList(0, rows.indexOf(row)).stream()
                .anyMatch(other -> other.label().equals(row.label()));
        return clashes && !row.equals(Route.ROOT) ? row.parent().label().orElse("") + "_" + name : name;
    }

    /** An inferred column's name: the steps from the row, joined by dots. Under Relational, from its own table's row. */
    String nameOf(Route route) {
        Deque<String> names = new ArrayDeque<>();
        for (Route at = route; !rows.get(0).isWithin(at) && !relations.containsKey(at); at = at.parent()) {
            String name = at.name().equals(DataPath.KEY.name()) ? "_key" : at.name();
            names.addFirst(syntax == Format.Syntax.XML ? name.replaceFirst("^[@#](?=.)", "") : name);
        }
        return names.isEmpty() ? "value" : String.join(".", names);
    }

    /** An inferred column's path: from the first row path if it lies within that, and else from the root. */
    DataPath pathOf(Route route) {
        boolean relative = route.isWithin(rows.get(0));
        int from = relative ? rows.get(0).steps().size() : 0;
        return DataPath.of(!relative, route.steps().subList(from, route.steps().size()));
    }
}
