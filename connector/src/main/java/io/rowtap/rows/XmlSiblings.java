package io.rowtap.rows;

import io.rowtap.format.Cell;
import io.rowtap.format.Kind;
import io.rowtap.format.Tokens;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Those members of one XML element whose place in a {@link Walk} depends on their siblings. */
final class XmlSiblings {
    /**
     * An attribute, or an element with a prefix, that a path of its bare name reads only if no sibling has just that name.
     * This is not known until their parent ends.
     *
     * @param node where the bare name leads
     * @param name its own, with the prefix or {@code @}
     * @param element set if there is more to it than text
     */
    private record StandIn(Node node, String name, Cell text, Tokens.@Nullable Fragment element) {
        static StandIn of(Tokens in, Node node) throws IOException {
            return new StandIn(
                    node, in.fullName(), Cell.of(in), in.kind() == Kind.ATTRIBUTED_TEXT ? in.capture() : null);
        }
    }

    private final Walk walk;
    private final Node parent;
    /** Where the parent has a prefix too, its children's do not mark them as extensions. */
    private final boolean parentHasPrefix;

    private final Frame frame;
    private final boolean many;
    private final Map<Node, Integer> occurrences = new HashMap<>();
    private final List<StandIn> standIns = new ArrayList<>();

    XmlSiblings(Walk walk, Node parent, boolean parentHasPrefix, Frame frame, boolean many) {
        this.walk = walk;
        this.parent = parent;
        this.parentHasPrefix = parentHasPrefix;
        this.frame = frame;
        this.many = many;
    }

    /** @param named the node of the member's local name, if there is one */
    static boolean matterTo(Tokens member, @Nullable Node named) throws IOException {
        return member.hasPrefix() || (named == null ? isAttribute(member) : !named.elements.isEmpty());
    }

    private static boolean isAttribute(Tokens member) throws IOException {
        return member.name().charAt(0) == '@';
    }

    void meet(Tokens member, @Nullable Node named) throws IOException {
        Node own = member.hasPrefix() ? parent.members.get(member.fullName()) : null;
        Node namesake = own == null ? namesake(member, named) : null;
        Node node = own != null ? own : named;
        if (namesake != null) {
            standIns.add(StandIn.of(member, namesake));
        } else if (node != null) {
            node.metInWalk = parent.walks;
            visit(member, node);
        } else if (!isAttribute(member)) {
            walk.unnamed(member, parent, frame);
        }
    }

    /** The node for which the member may stand in. */
    private @Nullable Node namesake(Tokens member, @Nullable Node named) throws IOException {
        if (named == null) {
            return isAttribute(member) ? parent.members.get(member.name().substring(1)) : null;
        }
        boolean extension = member.hasPrefix() && !parentHasPrefix;
        return extension && named.takesStandIns() && member.kind() != Kind.OBJECT ? named : null;
    }

    /** An index counts the siblings of one name. */
    private void visit(Tokens member, Node node) throws IOException {
        if (node.elements.isEmpty()) {
            walk.visit(member, node, frame, many);
            return;
        }
        Node picked = node.elements.get(occurrences.merge(node, 1, Integer::sum) - 1);
        Tokens.Fragment element = member.capture();
        if (picked != null) {
            walk.visit(element.open(), picked, frame, many);
        }
        walk.visit(element.open(), node, frame, many);
    }

    /** Under inference, a stand-in that is not needed in its namesake's place gets a column of its own. */
    void end() throws IOException {
        for (StandIn standIn : standIns) {
            if (standIn.node().metInWalk != parent.walks) {
                place(standIn, standIn.node());
            } else if (walk.flattening.discoversIn(parent)) {
                place(standIn, walk.flattening.discover(parent, standIn.name()));
            }
        }
    }

    private void place(StandIn standIn, Node node) throws IOException {
        if (standIn.element() == null) {
            walk.take(standIn.text(), node, frame, many);
        } else {
            walk.visit(standIn.element().open(), node, frame, many);
        }
    }
}
