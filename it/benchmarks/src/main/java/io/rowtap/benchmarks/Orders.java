package io.rowtap.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowtap.settings.Type;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Made-up orders, of which a table reads twelve columns. */
enum Orders {
    /** About 250 bytes a row. */
    NARROW,
    /** The same columns among 2.5 KB. */
    WIDE,
    XML,
    CSV;

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final List<String> WORDS =
            List.of("north", "harbour", "lantern", "Malmö", "quay", "anchor", "tide", "Århus", "rope", "sail");
    private static final String COLUMNS =
            "id:long number:string status:string total:double paid:boolean quantity:long updated_at:datetime "
                    + "customer/id:long customer/name:string customer/email:string customer/address/city:string customer/address/country:string";

    /** The orders after an id. They depend on nothing but their ids. */
    byte[] page(int after, int size) {
        Stream<ObjectNode> rows = IntStream.rangeClosed(after + 1, after + size).mapToObj(this::order);
        String header = Type.split(COLUMNS, " ").stream().map(Orders::name).collect(joining(","));
        String text = switch (this) {
            case NARROW, WIDE -> rows.map(JsonNode::toString).collect(joining(",", "{\"data\":[", "]}"));
            case XML -> rows.map(row -> xml("row", row)).collect(joining("\n", "<data>", "</data>"));
            case CSV ->
                rows.map(row -> leaves(row).collect(joining(",")) + "\n").collect(joining("", header + "\n", ""));
        };
        return text.getBytes(UTF_8);
    }

    String mediaType() {
        return this == XML ? "application/xml" : this == CSV ? "text/csv" : "application/json";
    }

    String rowPath() {
        return this == XML ? "/data/row" : this == CSV ? "" : "/data";
    }

    String rsd(String script) {
        return Type.split(COLUMNS, " ").stream()
                .map(column -> "<attr name='%s' xs:type='%s' key='%s' other:xPath='%s'/>"
                        .formatted(
                                name(column),
                                column.replaceFirst(".*:", ""),
                                column.startsWith("id:"),
                                this == CSV ? "" : column.replaceFirst(":.*", "")))
                .collect(joining("", "<api:script><api:info>", "</api:info>" + script + "</api:script>"));
    }

    ObjectNode order(int id) {
        Random random = new Random(id * 0x9E3779B97F4A7C15L);
        ObjectNode order = JSON.createObjectNode()
                .put("id", id)
                .put("number", "ORD-" + id)
                .put("status", words(random, 1))
                .put("total", random.nextInt(1_000_000) / 100.0)
                .put("paid", random.nextBoolean())
                .put("quantity", random.nextInt(50))
                .put("updated_at", Instant.ofEpochSecond(1_700_000_000L + id).toString());
        order.putObject("customer")
                .put("id", random.nextInt(1_000_000))
                .put("name", words(random, 2))
                .put("email", "c" + random.nextInt(1_000_000) + "@example.com")
                .putObject("address")
                .put("city", words(random, 1))
                .put("country", "SE");
        for (int i = 0; this == WIDE && i < 3; i++) {
            ObjectNode event = order.withArrayProperty("events")
                    .addObject()
                    .put("id", random.nextInt())
                    .put("note", words(random, 25));
            WORDS.forEach(word -> event.put(word, "https://api.example.com/orders/" + id + "/" + word));
        }
        return order;
    }

    private static String name(String column) {
        return column.replaceFirst(":.*", "").replace('/', '_');
    }

    private static String words(Random random, int count) {
        return random.ints(count, 0, WORDS.size()).mapToObj(WORDS::get).collect(joining(" "));
    }

    static Stream<String> leaves(JsonNode node) {
        return node.isObject() ? node.valueStream().flatMap(Orders::leaves) : Stream.of(node.asText());
    }

    private static String xml(String name, JsonNode node) {
        String content = node.isObject()
                ? node.propertyStream()
                        .map(member -> xml(member.getKey(), member.getValue()))
                        .collect(joining())
                : node.asText();
        return "<" + name + ">" + content + "</" + name + ">";
    }
}
