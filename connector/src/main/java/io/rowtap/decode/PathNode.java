package io.rowtap.decode;

import io.rowtap.decode.Binding.Use;
import io.rowtap.path.DataPath;
import io.rowtap.path.DataPath.PathStep;
import io.rowtap.text.Numbers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One place in a response that some path leads to or through. It never changes once it is built. */
final class PathNode {
    final Route route;

    /** Its number among its parent's children. */
    final int position;

    /** The columns and the probes that end here. */
    final int[] columns;

    final int[] probes;
    final @Nullable Level level;

    /** What JSONPath queries from here lead to. */
    final Map<String, PathNode> matches;

    final @Nullable PathNode anyMember;

    /** Whether a row path leads to or through here. */
    final boolean onRowPath;

    final boolean isRow;

    /** Whether it stands for each member of its parent, and so for the values of a map. */
    final boolean isAnyMember;

    /** Whether the elements of an array here are each looked into, as opposed to picked by index. */
    final boolean walksElements;

    /** Whether a member that is unknown here becomes a column. */
    final boolean inferring;

    final boolean keepsMarkup;
    final boolean hasColumnsBelow;
    private final @Nullable String memberName;
    private final PathNode[] children;
    private final boolean hasElements;
    private final Map<String, PathNode> members = new HashMap<>();
    private final Map<Integer, PathNode> elements = new HashMap<>();

    /**
     * Builds the node and all below it.
     *
     * @param bindings those that lead to or through here
     * @param infers whether the table's columns are inferred
     * @param inRow whether names and indexes alone lead here from a row
     */
    PathNode(
            Route route,
            int position,
            List<Binding> bindings,
            Map<Route, Level> levels,
            boolean infers,
            boolean inRow) {
        this.route = route;
        this.position = position;
        int depth = route.steps().size();
        List<Binding> own = new ArrayList<>();
        Map<PathStep, List<Binding>> below = new LinkedHashMap<>();
        for (Binding binding : bindings) {
            List<PathStep> steps = binding.route().steps();
            (steps.size() == depth ? own : below.computeIfAbsent(steps.get(depth), step -> new ArrayList<>()))
                    .add(binding);
        }
        columns = indexes(own, Use.COLUMN);
        probes = indexes(own, Use.PROBE);
        keepsMarkup = indexes(own, Use.MARKUP).length > 0;
        onRowPath = indexes(bindings, Use.ROWS).length > 0;
        isRow = indexes(own, Use.ROWS).length > 0;
        level = levels.get(route);
        isAnyMember = depth > 0 && route.steps().get(depth - 1) == DataPath.Special.ANY;
        inferring = infers && (inRow || isRow);

        // Parsers intern names, so that equal ones compare at once.
        memberName = depth > 0 && route.steps().get(depth - 1) instanceof DataPath.Name
                ? route.name().intern()
                : null;

        children = new PathNode[below.size()];
        Map<String, PathNode> queries = new HashMap<>();
        PathNode any = null;
        int count = 0;
        for (var next : below.entrySet()) {
            PathStep step = next.getKey();
            boolean plain = step instanceof DataPath.Name || step instanceof DataPath.Index;
            PathNode child = new PathNode(route.then(step), count, next.getValue(), levels, infers, inferring && plain);
            children[count++] = child;
            any = step == DataPath.Special.ANY ? child : any;
            if (child.memberName != null) {
                members.put(child.memberName, child);
            } else if (step instanceof DataPath.JsonPathStep query) {
                queries.put(query.text(), child);
            }
            if (step.index() >= 0) {
                elements.putIfAbsent(step.index(), child);
            }
        }
        matches = Collections.unmodifiableMap(queries);
        anyMember = any;
        hasElements = !elements.isEmpty();
        walksElements = any != null || members.keySet().stream().anyMatch(name -> !Numbers.isPlain(name, 9, false));
        hasColumnsBelow = Stream.of(children).anyMatch(child -> child.columns.length > 0 || child.hasColumnsBelow);
    }

    static int[] indexes(List<Binding> bindings, Use use) {
        return bindings.stream()
                .filter(binding -> binding.use() == use)
                .mapToInt(Binding::index)
                .distinct()
                .toArray();
    }

    /** @param likely the position to try first: members mostly come in the order of their columns */
    @SuppressWarnings("ReferenceEquality") // A miss only costs the lookup.
    @Nullable
    PathNode member(String name, int likely) {
        return likely < children.length && children[likely].memberName == name ? children[likely] : members.get(name);
    }

    @Nullable
    PathNode element(int index) {
        return hasElements ? elements.get(index) : null;
    }

    boolean hasMembers() {
        return !members.isEmpty();
    }

    boolean hasElements() {
        return hasElements;
    }

    int childCount() {
        return children.length;
    }

    boolean takesValue() {
        return columns.length > 0 || probes.length > 0;
    }

    /** This node and all below it. */
    Stream<PathNode> subtree() {
        return Stream.concat(Stream.of(this), Stream.of(children).flatMap(PathNode::subtree));
    }
}
