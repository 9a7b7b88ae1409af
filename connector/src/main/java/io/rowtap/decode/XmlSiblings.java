package io.rowtap.decode;

import io.rowtap.path.DataPath;
import io.rowtap.token.Cell;
import io.rowtap.token.Kind;
import io.rowtap.token.Tokens;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out the nodes of one XML element's members, where that depends on their siblings. */
final class XmlSiblings {
    /**
     * A member such as {@code @id} or {@code media:id}. The path {@code id} reads it only if no sibling has just that
     * name, which is not known until their parent ends.
     *
     * @param node where the bare name leads
     * @param element set if there is more to it than text
     */
    record Fallback(PathNode node, String fullName, Cell text, Tokens.@Nullable Fragment element) {}

    final List<Fallback> fallbacks = new ArrayList<>();
    private final SchemaInferrer nodes;
    private final PathNode parent;

    /** Where the parent has a prefix too, its children's do not mark them as extensions. */
    private final boolean parentHasPrefix;

    /** How often each child was met, by its position. */
    private int[] counts;

    XmlSiblings(SchemaInferrer nodes, PathNode parent, boolean parentHasPrefix) {
        this.nodes = nodes;
        this.parent = parent;
        this.parentHasPrefix = parentHasPrefix;
        this.counts = new int[parent.childCount()];
    }

    /** The node of a member's name with its prefix if there is one, and else the given one of its local name. */
    @Nullable
    PathNode nodeOf(Tokens member, @Nullable PathNode local) throws IOException {
        PathNode own = member.hasPrefix() ? nodes.child(parent, new DataPath.Name(member.fullName())) : null;
        return own != null ? own : local;
    }

    /** Whether nothing is to be done with the member now: it is kept as a fallback, or is an attribute that no path names. */
    boolean defers(Tokens member, @Nullable PathNode node) throws IOException {
        boolean attribute = node == null && member.name().charAt(0) == '@';
        boolean extension = member.hasPrefix() && !parentHasPrefix && node != null && canWait(member, node);
        PathNode bare = attribute
                ? nodes.child(parent, new DataPath.Name(member.name().substring(1)))
                : extension ? node : null;
        if (bare != null) {
            Cell text = Cell.of(member);
            Tokens.Fragment element = text.kind() == Kind.ATTRIBUTED_TEXT ? member.capture() : null;
            fallbacks.add(new Fallback(bare, member.fullName(), text, element));
        }
        return attribute || extension;
    }

    private static boolean canWait(Tokens member, PathNode node) throws IOException {
        boolean byBareName = node.route.name().equals(member.name());
        return byBareName && !node.onRowPath && !node.hasElements() && member.kind() != Kind.OBJECT;
    }

    /** Counts a member, and gives its index among those of its name. */
    int count(PathNode node) {
        if (node.position >= counts.length) {
            counts = Arrays.copyOf(counts, 2 * node.position + 1);
        }
        return counts[node.position]++;
    }

    boolean wasMet(PathNode node) {
        return node.position < counts.length && counts[node.position] > 0;
    }
}
