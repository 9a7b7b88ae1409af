package io.rowtap.cli.draft;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowtap.detect.RowPathGuess;
import io.rowtap.path.DataPath;
import io.rowtap.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells one resource with lists inside, such as an order with its lines, from a page of rows. */
final class SingleResource {
    private SingleResource() {}

    /**
     * Where a response has such a resource. It has values that no envelope has, and either it has an id, or the path picks
     * it by a parameter, or none of its lists is named as rows are.
     *
     * @param path the operation's, such as <code>/orders/{number}</code>
     */
    static Optional<DataPath> in(JsonNode sample, String path) {
        List<String> wrappers = new ArrayList<>();
        JsonNode object = sample;
        List<String> own = content(object);
        while (own.size() == 1 && object.path(own.get(0)).isObject()) {
            wrappers.add(own.get(0));
            object = object.path(own.get(0));
            own = content(object);
        }
        List<String> lists = listsIn(object).toList();
        List<String> steps =
                Stream.of(path.split("[/.]", -1)).map(Spelling::loose).toList();
        boolean hasValues = own.stream().map(object::path).anyMatch(JsonNode::isValueNode);
        boolean hasRows =
                lists.stream().anyMatch(name -> RowPathGuess.isUsualName(name) || steps.contains(Spelling.loose(name)));
        boolean identified = object.has("id") || object.has("_id") || path.matches(".*}[^/]*/?");
        return !lists.isEmpty() && hasValues && (identified || !hasRows)
                ? Optional.of(DataPath.of(wrappers))
                : Optional.empty();
    }

    /** Whether a row path leads to one object, and so not to or through a list. */
    static boolean isOneObject(JsonNode sample, DataPath rows) {
        JsonNode node = sample;
        for (DataPath.PathStep step : rows.steps()) {
            node = node.path(step instanceof DataPath.Name name ? name.name() : "");
        }
        return node.isObject();
    }

    private static List<String> content(JsonNode object) {
        return object.propertyStream()
                .map(Map.Entry::getKey)
                .filter(name -> !RowPathGuess.isEnvelopeMember(name))
                .toList();
    }

    /** The names of the lists that are in no other list. */
    private static Stream<String> listsIn(JsonNode object) {
        return object.propertyStream()
                .flatMap(member ->
                        member.getValue().isArray() ? Stream.of(member.getKey()) : listsIn(member.getValue()));
    }
}
