package io.rowtap.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtap.cli.kafka.TopicReader;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** API, Rowtap, Avro and a registry, Debezium's JDBC sink under the sample config, PostgreSQL. */
@ExtendWith(SharedCluster.class)
class WarehouseIT {
    private static final ObjectMapper JSON = new ObjectMapper();

    @AutoClose
    private static SchemaRegistry registry;

    @AutoClose
    private static EmbeddedPostgres postgres;

    @AutoClose
    private static Worker worker;

    private volatile String rows;

    @BeforeAll
    static void start(Cluster cluster) throws IOException {
        registry = new SchemaRegistry();
        postgres = EmbeddedPostgres.builder()
                .setServerConfig("listen_addresses", "127.0.0.1")
                .start();
        worker = cluster.startWorker(
                "warehouse",
                "512m",
                Map.of(
                        "plugin.path",
                        cluster.plugins() + "," + Build.HOME.resolve("it/target/sinks"),
                        "consumer.metadata.max.age.ms",
                        "1000"));
    }

    private FakeApi serve(String first) throws IOException {
        rows = first;
        return new FakeApi(url -> FakeApi.Reply.ok(("{'data':[" + rows + "]}").replace('\'', '"')));
    }

    private static void connect(String name, String topics, Map<String, String> settings) throws IOException {
        connect(worker, name, topics, settings, Map.of());
    }

    /** @param sinkEdits changes to the sample config; the source gets the sink's converters */
    private static void connect(
            Worker ofSource, String name, String topics, Map<String, String> settings, Map<String, String> sinkEdits)
            throws IOException {
        Map<String, String> sink = JSON.convertValue(
                JSON.readTree(Build.HOME.resolve("config/sinks/postgresql.json").toFile())
                        .get("config"),
                new TypeReference<>() {});
        sink.putAll(Map.of(
                "topics",
                topics,
                "connection.url",
                "jdbc:postgresql://127.0.0.1:" + postgres.getPort() + "/postgres",
                "connection.username",
                "postgres",
                "connection.password",
                "unused"));
        sink.replaceAll((key, value) -> key.endsWith("registry.url") ? registry.url() : value);
        sink.putAll(sinkEdits);
        Map<String, String> source = new HashMap<>(sink);
        source.keySet().removeIf(key -> !key.contains("converter"));
        source.put("poll.interval.ms", "300");
        source.putAll(settings);
        ofSource.api().deploy(name, source);
        worker.api().call("PUT", "/connectors/" + name + "-sink/config", JSON.writeValueAsString(sink));
    }

    private static void awaitRows(String sql, String... expected) {
        await().atMost(Duration.ofMinutes(2))
                .ignoreExceptionsInstanceOf(SQLException.class)
                .untilAsserted(() -> {
                    List<String> found = new ArrayList<>();
                    try (Connection connection = postgres.getPostgresDatabase().getConnection();
                            Statement statement = connection.createStatement();
                            ResultSet result = statement.executeQuery(sql)) {
                        while (result.next()) {
                            found.add(result.getString(1));
                        }
                    }
                    List<String> wanted = List.of(expected);
                    assertThat(found)
                            .as("missing %s, surplus %s", without(wanted, found), without(found, wanted))
                            .containsExactlyInAnyOrderElementsOf(wanted);
                });
    }

    private static List<String> without(List<String> rows, List<String> others) {
        return rows.stream().filter(row -> !others.contains(row)).toList();
    }

    @Test
    void exactValuesUpsertsDeletesAndALateColumn(Cluster cluster) throws IOException {
        try (FakeApi api = serve(
                        "{'id':1,'total':12345678901234567890.12,'at':'2024-03-31T02:30:00.123+02:00'},{'id':2,'total':0.1,'at':null}");
                TopicReader topic = new TopicReader(Map.of("bootstrap.servers", cluster.address()), Instant.EPOCH)) {
            connect(
                    "exact",
                    "exact.orders",
                    Map.of(
                            "table.orders.uri",
                            api.url(),
                            "mode",
                            "changes",
                            "deletes",
                            "true",
                            "key.columns",
                            "id",
                            "column.type.total",
                            "decimal(38,2)"));
            awaitRows(
                    "SELECT concat_ws('|', id, total, at) FROM exact_orders",
                    "1|12345678901234567890.12|2024-03-31 00:30:00.123",
                    "2|0.10");

            rows = "{'id':1,'total':5,'city':'Malmö'}";
            awaitRows("SELECT concat_ws('|', id, total, at, city) FROM exact_orders", "1|5.00|Malmö");
            assertThat(registry.get("/subjects/exact.orders-value/versions")).hasSize(2);

            List<byte[]> values = new ArrayList<>();
            await().pollInSameThread().until(() -> {
                topic.follow(List.of("exact.orders"));
                topic.drain(record -> values.add(record.value()));
                return values.size() >= 4;
            });
            assertThat(registry.decode(values.get(0)).toString()).contains("\"id\": 1", "\"at\": 1711845000123");
            assertThat(values.get(3)).isNull();
        }
    }

    @Test
    void equalsASourceThatKeepsChangingThoughItsWorkerIsKilled(Cluster cluster) throws IOException {
        ChangingCarts carts = new ChangingCarts(1);
        try (FakeApi api = new FakeApi(carts::answer);
                Worker killed =
                        cluster.startWorker("killed", "512m", Map.of("exactly.once.source.support", "enabled"))) {
            connect(
                    killed,
                    "shop",
                    "shop.carts,shop.lines",
                    Map.of(
                            "table.carts.uri", api.url(),
                            "data.model", "Relational",
                            "key.columns", "no",
                            "incremental.column", "changed",
                            "incremental.param", "since",
                            "page.token.path", "/next",
                            "page.token.param", "after",
                            "sweep.interval.ms", "1000",
                            "deletes", "true",
                            "state.storage", cluster.newFolder().toUri().toString()),
                    Map.of());
            for (int kills = 0; kills <= 2; kills++) {
                int before = api.requests().size();
                await().atMost(Duration.ofMinutes(2)).until(() -> api.requests().size() >= before + 40);
                if (kills < 2) {
                    killed.kill();
                    killed.start();
                }
            }
            carts.calmDown();
            awaitRows("SELECT concat_ws('|', no, changed, note) FROM shop_carts", carts.carts());
            awaitRows(
                    "SELECT concat_ws('|', c.no, l.sku, l.quantity) FROM shop_lines l LEFT JOIN shop_carts c ON l.carts_id = c._id",
                    carts.lines());
        }
    }

    /** A killed worker leaves such a transaction, and the next task knows nothing of its records. */
    @Test
    void aTombstoneOfAnAbortedTransactionDeletesNothing(Cluster cluster) throws Exception {
        Map<String, Object> transactional =
                Map.of("bootstrap.servers", cluster.address(), "transactional.id", "aborted");
        try (FakeApi api = serve("{'id':1}");
                TopicReader topic = new TopicReader(Map.of("bootstrap.servers", cluster.address()), Instant.EPOCH);
                Producer<byte[], byte[]> producer =
                        new KafkaProducer<>(transactional, new ByteArraySerializer(), new ByteArraySerializer())) {
            connect(
                    "aborted",
                    "aborted.orders",
                    Map.of("table.orders.uri", api.url(), "mode", "changes", "key.columns", "id"));
            awaitRows("SELECT id FROM aborted_orders", "1");
            List<byte[]> keys = new ArrayList<>();
            topic.follow(List.of("aborted.orders"));
            topic.drain(record -> keys.add(record.key()));

            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>("aborted.orders", keys.get(0), null))
                    .get();
            producer.abortTransaction();

            // The topic has one partition, so the sink has passed the tombstone once it has this row.
            rows = "{'id':1},{'id':2}";
            awaitRows("SELECT id FROM aborted_orders", "1", "2");
        }
    }

    @Test
    void reservedAndMixedCaseNamesAreKept() throws IOException {
        try (FakeApi api = serve("{'orderId':1,'user':'ann','firstName':'Ann'},{'orderId':2,'user':'bo'}")) {
            connect(
                    "names",
                    "names.Orders",
                    Map.of(
                            "table.Orders.uri",
                            api.url(),
                            "mode",
                            "changes",
                            "deletes",
                            "true",
                            "key.columns",
                            "orderId"));
            String select = "SELECT jsonb_strip_nulls(to_jsonb(o))::text FROM \"names_Orders\" o";
            awaitRows(
                    select,
                    "{\"user\": \"ann\", \"orderId\": 1, \"firstName\": \"Ann\"}",
                    "{\"user\": \"bo\", \"orderId\": 2}");

            rows = "{'orderId':1,'user':'cy','lastName':'Ek'}";
            awaitRows(select, "{\"user\": \"cy\", \"orderId\": 1, \"lastName\": \"Ek\"}");
        }
    }

    /** The reason why the docs tell those with a table not to switch. */
    @Test
    void quotingSplitsAMixedCaseColumnThatWasMadeWithoutIt() throws IOException {
        try (FakeApi api = serve("{'id':1,'firstName':'Ann'}")) {
            Map<String, String> source = Map.of("table.orders.uri", api.url(), "mode", "changes", "key.columns", "id");
            connect(worker, "split", "split.orders", source, Map.of("quote.identifiers", "false"));
            awaitRows("SELECT firstname FROM split_orders", "Ann");

            // Without the deletion, the old task might still be the one that takes the next row.
            worker.api().delete("split-sink");
            connect("split", "split.orders", source);
            rows = "{'id':1,'firstName':'Bo'}";
            awaitRows("SELECT concat_ws('|', firstname, \"firstName\") FROM split_orders", "Ann|Bo");
        }
    }

    @Test
    void aRegistryBehindTlsServesOnlyOnceItsCertificateIsTrusted() throws IOException {
        try (FakeApi api = serve("{'id':1,'city':'Lund'}")) {
            Map<String, String> source =
                    Map.of("table.orders.uri", api.url(), "key.columns", "id", "errors.tolerance", "all");
            Map<String, String> converters = new HashMap<>(Map.of(
                    "key.converter.schema.registry.url", registry.tlsUrl(),
                    "value.converter.schema.registry.url", registry.tlsUrl()));
            connect(worker, "tls", "tls.orders", source, converters);
            await().atMost(Duration.ofMinutes(2))
                    .untilAsserted(() -> assertThat(worker.api()
                                    .call("GET", "/connectors/tls/status", "")
                                    .at("/tasks/0/trace")
                                    .asText())
                            .contains(registry.tlsUrl(), "has a certificate that is not trusted"));
            assertThat(registry.get("/subjects").toString()).doesNotContain("tls.orders");

            for (String side : List.of("key", "value")) {
                converters.put(
                        side + ".converter.schema.registry.ssl.truststore.location",
                        registry.certificate().toString());
            }
            connect(worker, "tls", "tls.orders", source, converters);
            awaitRows("SELECT concat_ws('|', id, city) FROM tls_orders", "1|Lund");
        }
    }

    @Test
    void relationalTablesJoin() throws IOException {
        try (FakeApi api = serve("{'no':1,'lines':[{'sku':'a'},{'sku':'b'}]},{'no':2,'lines':[{'sku':'a'}]}")) {
            connect(
                    "joined",
                    "joined.data,joined.lines",
                    Map.of("table.orders.uri", api.url(), "data.model", "Relational"));
            awaitRows(
                    "SELECT o.no || l.sku FROM joined_data o JOIN joined_lines l ON l.data_id = o._id",
                    "1a",
                    "1b",
                    "2a");
        }
    }
}
