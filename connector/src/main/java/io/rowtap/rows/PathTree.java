package io.rowtap.rows;

import static java.util.Objects.requireNonNull;

import io.rowtap.format.Format;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A shape's paths, compiled for one syntax into a tree of nodes that a {@link Walk} follows. */
final class PathTree {
    final Shape shape;
    final Format.Syntax syntax;
    final List<DataPath> rowPaths;
    final Node root = new Node(null, "");
    final List<Level> rowLevels = new ArrayList<>();
    /** The probes that each new row starts without. */
    final int[] rowProbes;

    final Column[] columns;
    private final List<List<DataPath.Step>> rowSteps;
    private final List<Level> levels = new ArrayList<>();

    PathTree(Shape shape, List<DataPath> rowPaths, Format.Syntax syntax) {
        this.shape = shape;
        this.syntax = syntax;
        this.rowPaths = rowPaths;
        this.columns = shape.layout().columns().toArray(Column[]::new);
        this.rowSteps =
                rowPaths.stream().map(path -> path.resolve(List.of(), syntax)).toList();
        rowSteps.forEach(this::addRowPath);
        for (int i = 0; i < columns.length && !rowPaths.isEmpty(); i++) {
            addColumn(i);
        }
        assignRoles();
        List<Probe> probes = shape.probes();
        for (int i = 0; i < probes.size(); i++) {
            addProbe(probes.get(i), i);
        }
        this.rowProbes = IntStream.range(0, probes.size())
                .filter(i -> probes.get(i).isInRow())
                .toArray();
    }

    boolean hasOuterColumns() {
        return levels.stream().anyMatch(level -> level.role == Level.Role.OUTER && level.columns.length > 0);
    }

    private void addRowPath(List<DataPath.Step> steps) {
        Node end = root.descend(steps);
        for (Node node = end; node != null; node = node.parent) {
            node.onRowPath = true;
        }
        levelAt(end).isRow = true;
        rowLevels.add(levelAt(end));
    }

    private Level levelAt(Node node) {
        if (node.level == null) {
            node.level = new Level(node);
            levels.add(node.level);
        }
        return node.level;
    }

    /** A column belongs to the deepest place on a row path that its own path goes through. */
    private void addColumn(int index) {
        for (List<DataPath.Step> steps : readings(columns[index].path(), rowSteps.get(0))) {
            Node node = root.descend(steps);
            node.columns = Node.plus(node.columns, index);
            while (!node.onRowPath) {
                node = requireNonNull(node.parent);
            }
            Level owner = levelAt(node);
            owner.columns = Node.plus(owner.columns, index);
        }
    }

    private List<List<DataPath.Step>> readings(DataPath path, List<DataPath.Step> base) {
        Stream<DataPath> dotted = syntax == Format.Syntax.JSON ? path.dotted().stream() : Stream.empty();
        return Stream.concat(Stream.of(path), dotted)
                .map(reading -> inRow(reading.resolve(base, syntax)))
                .toList();
    }

    /** Under the row path {@code /fleet/*}, the path {@code /fleet/boat/id} means the current row's id. */
    private List<DataPath.Step> inRow(List<DataPath.Step> steps) {
        for (List<DataPath.Step> row : rowSteps) {
            boolean inside = steps.size() > row.size()
                    && IntStream.range(0, row.size())
                            .allMatch(i -> row.get(i) == DataPath.Special.ANY
                                    || row.get(i).equals(steps.get(i)));
            if (inside && row.contains(DataPath.Special.ANY)) {
                return Stream.concat(row.stream(), steps.stream().skip(row.size()))
                        .toList();
            }
        }
        return steps;
    }

    /** Sibling row paths are joined, so the record is what holds them all. */
    private void assignRoles() {
        if (rowLevels.isEmpty()) {
            return;
        }
        Node top = rowLevels.get(0).node;
        for (Level level : rowLevels) {
            while (!level.node.isWithin(top)) {
                top = requireNonNull(top.parent);
            }
        }
        levelAt(top);
        for (Level level : levels) {
            level.role = level.node == top
                    ? Level.Role.RECORD
                    : level.node.isWithin(top) ? Level.Role.NESTED : Level.Role.OUTER;
        }
    }

    private void addProbe(Probe probe, int index) {
        if (probe.isInRow() && rowSteps.isEmpty()) {
            return;
        }
        boolean unclaimed = probe.purpose() == Probe.Purpose.UNCLAIMED_CONDITION;
        for (List<DataPath.Step> steps : readings(probe.path(), probe.isInRow() ? rowSteps.get(0) : List.of())) {
            // In XML the top level is inside the root element, whatever that is called.
            List<Node> starts = new ArrayList<>(List.of(root));
            if (unclaimed && syntax == Format.Syntax.XML) {
                starts.addAll(root.members.values());
                starts.add(root.child(DataPath.Special.ANY));
            }
            for (Node start : starts) {
                Node node = start.descend(steps);
                if (!unclaimed || (!node.onRowPath && node.columns.length == 0 && !node.leadsOn())) {
                    node.probes = Node.plus(node.probes, index);
                }
            }
        }
    }
}
