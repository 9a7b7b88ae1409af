package io.rowtap.it;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Times stock workers, and prints ratios from one run. It is no part of the build: {@code it/benchmarks/run worker} starts it. */
@ExtendWith(SharedCluster.class)
class WorkerBenchmark {
    private static final int ROWS = 400_000;
    private static final int PAGE = 1000;
    private static final int WARM_ROUNDS = 3;
    private static final int ROUNDS = 3;
    private static final String KAFKAS = "org.apache.kafka.connect.json.JsonConverter";
    private static final String[] OWN = withSchemas("io.rowtap.json.JsonConverter");
    private static final Map<String, String> TUNED = Map.of(
            "key.converter.schemas.enable",
            "false",
            "value.converter.schemas.enable",
            "false",
            "producer.batch.size",
            "262144",
            "producer.linger.ms",
            "20",
            "offset.flush.interval.ms",
            "60000");

    private record Runner(Worker worker, Map<String, String> config) {}

    private static String page(int after, int size, int total) {
        return IntStream.rangeClosed(after + 1, Math.min(after + size, total))
                .mapToObj(
                        id -> """
                {"id":%d,"number":"ORD-%1$d","status":"shipped","total":%d.25,"paid":true,"quantity":%d,"updated_at":"%s",\
                "customer":{"id":%2$d,"name":"harbour lantern","email":"c%2$d@example.com","address":{"city":"Malmö","country":"SE"}}}""".formatted(id, id * 7 % 100_000, id % 50, Instant.ofEpochSecond(1_700_000_000L + id)))
                .collect(joining(",", "{\"data\":[", "]}"));
    }

    private static FakeApi serve(int size, int total) throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        List<String> pages = IntStream.rangeClosed(0, total / size)
                .mapToObj(page -> page(page * size, size, total))
                .toList();
        return new FakeApi(url -> FakeApi.Reply.ok(
                url.encodedPath().startsWith("/subjects")
                        ? "{\"id\":1}"
                        : pages.get(Integer.parseInt(requireNonNullElse(url.queryParameter("after"), "0")) / size)));
    }

    private static Map<String, String> with(Map<String, String> settings, String... more) {
        Map<String, String> all = new HashMap<>(settings);
        Stream.of(more).map(setting -> setting.split("=", 2)).forEach(pair -> all.put(pair[0], pair[1]));
        return all;
    }

    /** A converter that a connector names has its defaults, and not the worker's settings. */
    private static String[] withSchemas(String converter) {
        return new String[] {"key.converter=" + converter, "value.converter=" + converter};
    }

    private static Map<String, String> rowtap(FakeApi api) {
        return with(
                Map.of(),
                "connector.class=io.rowtap.connect.RowtapSourceConnector",
                "table.t.uri=" + api.url(),
                "key.columns=id",
                "page.key.path=id",
                "page.token.param=after");
    }

    /** castorm/kafka-connect-http, which goes on to its next page only when offsets are flushed. */
    private static Runner peer(Cluster cluster, String jars, FakeApi api) throws IOException {
        String home = "com.github.castorm.kafka.connect.http";
        return new Runner(
                cluster.startWorker(
                        "peer",
                        "1g",
                        with(TUNED, "plugin.path=" + jars, "plugin.discovery=only_scan", "offset.flush.interval.ms=5")),
                with(
                        Map.of(),
                        "connector.class=" + home + ".HttpSourceConnector",
                        "http.request.url=" + api.url(),
                        "http.request.params=after=${offset.key}",
                        "http.offset.initial=key=0",
                        "http.response.list.pointer=/data",
                        "http.response.record.offset.pointer=key=/id, timestamp=/updated_at",
                        "http.response.record.timestamp.parser=" + home
                                + ".response.timestamp.DateTimeFormatterTimestampParser",
                        "http.response.record.timestamp.parser.pattern=yyyy-MM-dd'T'HH:mm:ssX",
                        "http.timer.interval.millis=0",
                        "http.timer.catchup.interval.millis=0"));
    }

    @Test
    void throughput(Cluster cluster) throws Exception {
        try (FakeApi api = serve(PAGE, ROWS);
                FakeApi smallPages = serve(10, 50_000);
                Admin admin = Admin.create(Map.of("bootstrap.servers", cluster.address()));
                Worker plain = cluster.startWorker("plain", "1g", TUNED);
                Worker once =
                        cluster.startWorker("exactly", "1g", with(TUNED, "exactly.once.source.support=enabled"))) {
            Map<String, Runner> runners = new LinkedHashMap<>();
            runners.put("JSON", new Runner(plain, rowtap(api)));
            runners.put(
                    "own JSON",
                    new Runner(
                            plain,
                            with(
                                    with(rowtap(api), OWN),
                                    "key.converter.schemas.enable=false",
                                    "value.converter.schemas.enable=false")));
            runners.put("schemas", new Runner(plain, with(rowtap(api), withSchemas(KAFKAS))));
            runners.put("own schemas", new Runner(plain, with(rowtap(api), OWN)));
            runners.put(
                    "Avro",
                    new Runner(
                            plain,
                            with(
                                    rowtap(api),
                                    "key.converter=io.rowtap.avro.AvroConverter",
                                    "value.converter=io.rowtap.avro.AvroConverter",
                                    "key.converter.schema.registry.url=" + api.url(),
                                    "value.converter.schema.registry.url=" + api.url())));
            runners.put("exactly once", new Runner(once, rowtap(api)));
            if (!System.getProperty("peer", "").isEmpty()) {
                Runner peer = peer(cluster, System.getProperty("peer"), api);
                runners.put("peer", peer);
                runners.put("peer, schemas", new Runner(peer.worker, with(peer.config, withSchemas(KAFKAS))));
            }
            compare(admin, runners);
            Runner small = new Runner(plain, rowtap(smallPages));
            rowsPerSecond(admin, small, 50_000);
            System.out.printf(
                    "A page of 10 rows takes %.2f ms, round trip included%n",
                    10_000 / rowsPerSecond(admin, small, 50_000));
            idle(plain, smallPages);
        }
    }

    /** Rows with their schemas, which are most of their bytes, on a worker with Kafka's own defaults. */
    @Test
    void producerSettings(Cluster cluster) throws Exception {
        try (FakeApi api = serve(PAGE, ROWS);
                Admin admin = Admin.create(Map.of("bootstrap.servers", cluster.address()));
                Worker worker = cluster.startWorker("stock", "1g", Map.of("offset.flush.interval.ms", "60000"))) {
            Map<String, Runner> runners =
                    new LinkedHashMap<>(Map.of("defaults", new Runner(worker, with(rowtap(api), OWN))));
            for (String tried : List.of("256 none", "256 lz4", "256 snappy", "256 zstd", "64 lz4", "512 lz4")) {
                String[] sizeAndCodec = tried.split(" ", 2);
                runners.put(
                        tried,
                        new Runner(
                                worker,
                                with(
                                        with(rowtap(api), OWN),
                                        "producer.override.linger.ms=20",
                                        "producer.override.batch.size=" + 1024 * Integer.parseInt(sizeAndCodec[0]),
                                        "producer.override.compression.type=" + sizeAndCodec[1])));
            }
            compare(admin, runners);
        }
    }

    /** They take turns, and each is held against the first. */
    private static void compare(Admin admin, Map<String, Runner> runners) throws Exception {
        Map<String, List<Double>> rates = new LinkedHashMap<>();
        for (int round = 0; round < WARM_ROUNDS + ROUNDS; round++) {
            for (var runner : runners.entrySet()) {
                rates.computeIfAbsent(runner.getKey(), name -> new ArrayList<>())
                        .add(rowsPerSecond(admin, runner.getValue(), ROWS));
            }
        }
        String first = rates.keySet().iterator().next();
        rates.forEach((name, all) -> System.out.printf(
                "%-13s %,8.0f rows/s, %.2f times %s%n",
                name, median(all), median(all) / median(rates.get(first)), first));
    }

    private static double median(List<Double> rounds) {
        return rounds.stream().skip(WARM_ROUNDS).sorted().toList().get(ROUNDS / 2);
    }

    /** From the first row in Kafka to the last. */
    private static double rowsPerSecond(Admin admin, Runner runner, int rows) throws Exception {
        String name = "run" + System.nanoTime();
        admin.createTopics(List.of(new NewTopic(name, 1, (short) 1))).all().get();
        runner.worker
                .api()
                .call(
                        "PUT",
                        "/connectors/" + name + "/config",
                        new ObjectMapper()
                                .writeValueAsString(with(runner.config, "topic=" + name, "kafka.topic=" + name)));
        TopicPartition partition = new TopicPartition(name, 0);
        Callable<Long> end = () -> admin.listOffsets(Map.of(partition, OffsetSpec.latest()))
                .partitionResult(partition)
                .get()
                .offset();
        // The broker may not yet know a topic that has just been created.
        var often = await().atMost(Duration.ofMinutes(2))
                .ignoreExceptionsInstanceOf(ExecutionException.class)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20));
        long first = often.until(end, offset -> offset > 0);
        long start = System.nanoTime();
        long last = often.until(end, offset -> offset >= rows);
        double rate = (last - first) * 1e9 / (System.nanoTime() - start);
        runner.worker.api().delete(name);
        admin.deleteTopics(List.of(name)).all().get();
        return rate;
    }

    private static void idle(Worker worker, FakeApi api) throws Exception {
        int before = api.requests().size();
        Map<String, String> tables = IntStream.range(0, 500)
                .boxed()
                .collect(Collectors.toMap(i -> "table.t" + i + ".uri", i -> api.url() + "?after=50000"));
        worker.api().deploy("idle", tables);
        await().atMost(Duration.ofMinutes(2)).until(() -> api.requests().size() >= before + tables.size());
        // The sleeps are the measurement: one for the JIT compiler to finish, and one to count in.
        Thread.sleep(5000);
        Duration start = worker.cpuTime();
        Thread.sleep(5000);
        System.out.printf(
                "A worker with 500 idle tables uses %.1f%% of a core%n",
                worker.cpuTime().minus(start).toMillis() / 50.0);
    }
}
