package io.rowtap.rows;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One place in a response that some path leads to or through. The nodes of a table form a tree. */
final class Node {
    private static final int[] NONE = {};

    final @Nullable Node parent;
    final String name;
    final Map<String, Node> members = new HashMap<>();
    final Map<Integer, Node> elements = new HashMap<>();

    @Nullable
    Node anyMember;

    /** The columns and the probes that end here. */
    int[] columns = NONE;

    int[] probes = NONE;
    /** Whether a row path leads to or through here. */
    boolean onRowPath;
    /** Whether the elements of an array here are each looked into, as opposed to picked by index. */
    boolean walksElements;

    @Nullable
    Level level;

    Node(@Nullable Node parent, String name) {
        this.parent = parent;
        this.name = name;
    }

    boolean takesValue() {
        return columns.length > 0 || probes.length > 0;
    }

    boolean leadsOn() {
        return walksElements || !elements.isEmpty();
    }

    /** The node for a step, which is made if there is none. */
    Node child(DataPath.Step step) {
        if (step instanceof DataPath.Index index) {
            return elements.computeIfAbsent(index.index(), unused -> new Node(this, name));
        }
        if (step instanceof DataPath.Name member) {
            // Parsers intern names, so that equal ones compare at once.
            Node child = members.computeIfAbsent(member.name().intern(), key -> new Node(this, key));
            if (member.name().matches("\\d{1,9}")) {
                elements.putIfAbsent(Integer.valueOf(member.name()), child);
            } else {
                walksElements = true;
            }
            return child;
        }
        walksElements = true;
        anyMember = anyMember == null ? new Node(this, "*") : anyMember;
        return anyMember;
    }

    Node descend(List<DataPath.Step> steps) {
        Node node = this;
        for (DataPath.Step step : steps) {
            node = node.child(step);
        }
        return node;
    }

    boolean isWithin(Node ancestor) {
        return this == ancestor || (parent != null && parent.isWithin(ancestor));
    }

    static int[] plus(int[] indexes, int index) {
        return IntStream.concat(IntStream.of(indexes), IntStream.of(index))
                .distinct()
                .toArray();
    }
}
