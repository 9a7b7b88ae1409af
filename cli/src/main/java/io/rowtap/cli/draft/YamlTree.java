package io.rowtap.cli.draft;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowtap.RowtapException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.util.IdentityHashMap;
import java.util.stream.Stream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Reads a spec in YAML as the JSON that it stands for, with its aliases and merge keys filled in. No tag makes an object. */
final class YamlTree {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final int MAX_DEPTH = 500;

    /** Aliases of aliases multiply. They share their memory here, but not once they are written out or compared. */
    private static final long MAX_VALUES = 10_000_000;

    private record Anchored(JsonNode json, long values) {}

    private final IdentityHashMap<Node, Anchored> anchors = new IdentityHashMap<>();
    private long values;

    private YamlTree() {}

    static JsonNode of(String text) {
        var limits = new LoaderOptions();
        limits.setCodePointLimit(ApiSpec.MAX_BYTES);
        limits.setMaxAliasesForCollections(Integer.MAX_VALUE);
        limits.setNestingDepthLimit(MAX_DEPTH);
        try {
            Node root = new Yaml(limits).compose(new StringReader(text));
            return root == null ? NODES.missingNode() : new YamlTree().json(root, JsonPointer.empty());
        } catch (MarkedYAMLException e) {
            throw new RowtapException("the spec is not valid YAML at line "
                    + (e.getProblemMark().getLine() + 1) + ": " + RowtapException.excerpt(e.getProblem()));
        } catch (YAMLException e) {
            throw new RowtapException("the spec is not valid YAML: " + RowtapException.describe(e));
        }
    }

    private JsonNode json(Node node, JsonPointer place) {
        Anchored known = anchors.get(node);
        long before = values;
        values += known == null ? 1 : known.values;
        if (values > MAX_VALUES) {
            throw new RowtapException("the spec has more than " + MAX_VALUES
                    + " values once its aliases are filled in. Use $ref in their place");
        } else if (known != null) {
            return known.json;
        } else if (node.getAnchor() == null) {
            return convert(node, place);
        }
        // An alias inside its own anchor becomes a reference, so that the tree has an end.
        anchors.put(
                node,
                new Anchored(
                        NODES.objectNode().put("$ref", "#" + place.toString().replace("%", "%25")), 1));
        JsonNode json = convert(node, place);
        anchors.put(node, new Anchored(json, values - before));
        return json;
    }

    private JsonNode convert(Node node, JsonPointer place) {
        if (node instanceof MappingNode mapping) {
            return object(mapping, place);
        } else if (node instanceof SequenceNode sequence) {
            ArrayNode array = NODES.arrayNode();
            sequence.getValue().forEach(item -> array.add(json(item, place.appendIndex(array.size()))));
            return array;
        }
        String text = ((ScalarNode) node).getValue();
        Tag tag = node.getTag();
        // OpenAPI takes only JSON's spellings, so no, 012 and 12:30 are text.
        if (tag.equals(Tag.BOOL) && text.matches("(?i)true|false")) {
            return NODES.booleanNode(Boolean.parseBoolean(text));
        } else if ((tag.equals(Tag.INT) || tag.equals(Tag.FLOAT))
                && text.matches("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d{1,3})?")) {
            return NODES.numberNode(new BigDecimal(text));
        }
        return tag.equals(Tag.NULL) ? NODES.nullNode() : NODES.textNode(text);
    }

    /** A mapping's own members win over merged ones wherever they stand, and of those the first wins. */
    private ObjectNode object(MappingNode mapping, JsonPointer place) {
        ObjectNode object = NODES.objectNode();
        for (NodeTuple member : mapping.getValue()) {
            String name = json(member.getKeyNode(), place).asText();
            if (member.getKeyNode().getTag().equals(Tag.MERGE)) {
                JsonNode merged = json(member.getValueNode(), place);
                (merged.isArray() ? merged.valueStream() : Stream.of(merged))
                        .forEach(one -> one.forEachEntry(object::putIfAbsent));
            } else {
                object.set(name, json(member.getValueNode(), place.appendProperty(name)));
            }
        }
        return object;
    }
}
