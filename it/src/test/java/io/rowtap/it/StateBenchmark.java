package io.rowtap.it;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rowtap.cli.kafka.TopicReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Measures keyed state and shards on stock workers. It is no part of the build: {@code it/benchmarks/run state} starts it. */
@ExtendWith(SharedCluster.class)
class StateBenchmark {
    private static final int PAGE = 10_000;
    private static final Map<String, String> TUNED = Map.of(
            "key.converter.schemas.enable", "false",
            "value.converter.schemas.enable", "false",
            "producer.batch.size", "262144",
            "producer.linger.ms", "20");

    @AutoClose
    private Admin admin;

    @BeforeEach
    void connect(Cluster cluster) {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        admin = Admin.create(Map.of("bootstrap.servers", cluster.address()));
    }

    private static int number(HttpUrl url, String name) {
        return Integer.parseInt(requireNonNullElse(url.queryParameter(name), "0"));
    }

    private static FakeApi.Reply rows(IntStream ids, IntFunction<String> row) {
        return FakeApi.Reply.ok(ids.mapToObj(row).collect(joining(",", "[", "]")));
    }

    private void deploy(Worker worker, String name, String... settings) throws Exception {
        admin.createTopics(List.of(new NewTopic(name + ".t", 1, (short) 1)))
                .all()
                .get();
        Map<String, String> all = new HashMap<>(Map.of("key.columns", "id"));
        Stream.of(settings).map(setting -> setting.split("=", 2)).forEach(pair -> all.put(pair[0], pair[1]));
        worker.api().deploy(name, all);
    }

    private static void waitFor(Callable<Boolean> condition) {
        await().atMost(Duration.ofMinutes(10))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .until(condition);
    }

    private void awaitRows(String name, long rows) {
        TopicPartition partition = new TopicPartition(name + ".t", 0);
        waitFor(() -> admin.listOffsets(Map.of(partition, OffsetSpec.latest()))
                        .partitionResult(partition)
                        .get()
                        .offset()
                >= rows);
    }

    private static double secondsSince(long start) {
        return (System.nanoTime() - start) / 1e9;
    }

    private static Set<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(Files::isRegularFile).collect(Collectors.toSet());
        }
    }

    private static long bytes(Stream<Path> files) {
        return files.mapToLong(file -> file.toFile().length()).sum();
    }

    /** Each run waits at its first request until it is let go, and finds 100 rows changed. */
    private static final class Keys {
        final Semaphore runs = new Semaphore(0);
        final AtomicInteger asked = new AtomicInteger();
        final int count;

        Keys(int count) {
            this.count = count;
        }

        FakeApi.Reply answer(HttpUrl url) {
            int after = number(url, "after");
            if (after == 0) {
                asked.incrementAndGet();
                runs.acquireUninterruptibly();
            }
            int run = asked.get();
            return rows(
                    IntStream.rangeClosed(after + 1, Math.min(count, after + PAGE)),
                    id -> "{\"id\":" + id + ",\"status\":\"shipped\",\"total\":" + id % 9973 + ".25,\"edits\":"
                            + (id % (count / 100) == 1 ? run : 0) + "}");
        }

        /** Lets one run go, and returns when the next asks. */
        void run() {
            waitFor(runs::hasQueuedThreads);
            int before = asked.get();
            runs.release();
            waitFor(() -> asked.get() > before);
        }
    }

    private void deploy(Worker worker, String name, FakeApi api, String... more) throws Exception {
        Stream<String> usual = Stream.of(
                "table.t.uri=" + api.url(),
                "page.key.path=id",
                "page.token.param=after",
                "poll.interval.ms=100",
                "timeout.ms=600000");
        deploy(worker, name, Stream.concat(usual, Stream.of(more)).toArray(String[]::new));
    }

    private static double cpuOf(Worker worker, Runnable work) {
        Duration before = worker.cpuTime();
        work.run();
        return worker.cpuTime().minus(before).toMillis() / 1000.0;
    }

    @Test
    void keys(Cluster cluster) throws Exception {
        try (Worker worker = cluster.startWorker("keys", "512m", TUNED)) {
            for (int count : new int[] {2_000_000, 20_000_000}) {
                measure(worker, cluster.newFolder(), count);
            }
        }
    }

    private void measure(Worker worker, Path folder, int count) throws Exception {
        String name = "keys" + count;
        Keys keys = new Keys(count);
        Keys plain = new Keys(count);
        try (FakeApi api = new FakeApi(keys::answer);
                FakeApi plainApi = new FakeApi(plain::answer)) {
            deploy(worker, name, api, "mode=changes", "state.storage=" + folder.toUri());
            long start = System.nanoTime();
            keys.run();
            awaitRows(name, count);
            Set<Path> first = filesIn(folder);
            long stored = bytes(first.stream());
            System.out.printf(
                    "%,d keys: the first run takes %.1f s and stores %.1f bytes a key%n",
                    count, secondsSince(start), (double) stored / count);

            double changes = cpuOf(worker, keys::run);
            awaitRows(name, count + 100);
            long written = bytes(filesIn(folder).stream().filter(file -> !first.contains(file)));
            // The mark keeps the plain table from sending rows, which would cost more than reading them.
            deploy(worker, name + "plain", plainApi, "incremental.column=id", "incremental.start=" + count);
            double reading = cpuOf(worker, plain::run);
            worker.api().delete(name + "plain");
            System.out.printf(
                    "  100 changes write %.4f%% of that, for %.1f s of CPU: %.2f times a read that sends nothing%n",
                    100.0 * written / stored, changes, changes / reading);

            start = System.nanoTime();
            worker.api().call("POST", "/connectors/" + name + "/tasks/0/restart", "");
            keys.runs.release(2);
            awaitRows(name, count + 101);
            System.out.printf("  after a restart of the task, the first row takes %.1f s%n", secondsSince(start));
            worker.api().delete(name);
        }
    }

    @Test
    void changedParents(Cluster cluster) throws Exception {
        AtomicInteger edited = new AtomicInteger();
        try (FakeApi api = new FakeApi(url -> url.encodedPath().equals("/parents")
                ? rows(IntStream.rangeClosed(1, 10_000), id -> "{\"id\":" + id + ",\"v\":" + (id <= edited.get()) + "}")
                : rows(IntStream.of(number(url, "of")), id -> "{\"id\":" + id + "}"))) {
            Worker worker = cluster.worker();
            deploy(
                    worker,
                    "parents",
                    "tables=t",
                    "table.p.uri=" + api.url() + "/parents",
                    "table.t.uri=" + api.url() + "/?of={{parent.id}}",
                    "table.t.parent=p",
                    "table.t.parent.mode=changed",
                    "poll.interval.ms=5000");
            awaitRows("parents", 10_000);
            int before = api.requests().size();
            edited.set(10);
            awaitRows("parents", 10_010);
            System.out.printf(
                    "10,000 parents, of which 10 changed: %d requests%n",
                    api.requests().size() - before);
            worker.api().delete("parents");
        }
    }

    /** Only a connector that requires exactly-once support keeps its offsets short, so one that requests it is the baseline. */
    @Test
    void offsets(Cluster cluster) throws Exception {
        Map<String, String> settings = new HashMap<>(TUNED);
        settings.put("exactly.once.source.support", "enabled");
        try (Worker worker = cluster.startWorker("once", "512m", settings)) {
            measureOffsets(cluster, worker, "requested");
            measureOffsets(cluster, worker, "required");
        }
    }

    /** A first load by slow pages of 100 rows, and then 40 runs that find ten more each. */
    private void measureOffsets(Cluster cluster, Worker worker, String support) throws Exception {
        AtomicInteger count = new AtomicInteger(20_000);
        AtomicInteger arrived = new AtomicInteger();
        List<Integer> sizes = new ArrayList<>();
        try (FakeApi api = new FakeApi(url -> timedRows(url, count.get()));
                var reader = new TopicReader(Map.of("bootstrap.servers", cluster.address()), Instant.now())) {
            deploy(
                    worker,
                    support,
                    api,
                    "exactly.once.support=" + support,
                    "status.topic=status",
                    "incremental.column=at",
                    "incremental.param=since");
            reader.follow(List.of(support + ".t", "connect-once-offset"));
            for (int run = 0; run <= 40; run++, count.addAndGet(10)) {
                await().atMost(Duration.ofMinutes(2)).pollInSameThread().until(() -> {
                    reader.drain(record -> {
                        if (record.topic().endsWith(".t")) {
                            arrived.incrementAndGet();
                        } else {
                            sizes.add(Math.max(0, record.serializedValueSize()));
                        }
                    });
                    return arrived.get() == count.get();
                });
                if (run % 40 == 0) {
                    var all = sizes.stream().mapToInt(size -> size).summaryStatistics();
                    System.out.printf(
                            "exactly.once.support=%s, %s: %d offsets of %,d KB in all; the largest has %d KB%n",
                            support,
                            run == 0 ? "the first load" : "40 later runs",
                            all.getCount(),
                            all.getSum() >> 10,
                            all.getMax() >> 10);
                    sizes.clear();
                }
            }
            worker.api().delete(support);
        }
    }

    /** The rows are 30 ms apart, so 10,000 are within the lookback. */
    private static FakeApi.Reply timedRows(HttpUrl url, int count) {
        Instant start = Instant.parse("2024-01-01T00:00:00Z");
        String since = url.queryParameter("since");
        int after = number(url, "after");
        LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
        return rows(
                IntStream.rangeClosed(after + 1, since == null ? Math.min(count, after + 100) : count)
                        .filter(id ->
                                since == null || !start.plusMillis(30L * id).isBefore(Instant.parse(since))),
                id -> "{\"id\":" + id + ",\"at\":\"" + start.plusMillis(30L * id) + "\"}");
    }

    @Test
    void validation(Cluster cluster) throws Exception {
        Worker worker = cluster.worker();
        Map<Integer, Double> least = new TreeMap<>();
        for (int round = 0; round < 5; round++) {
            for (int count : new int[] {50, 500}) {
                Map<String, String> tables = IntStream.range(0, count)
                        .boxed()
                        .collect(Collectors.toMap(i -> "table.t" + i + ".uri", i -> "http://127.0.0.1/t" + i));
                long start = System.nanoTime();
                assertThat(worker.api().validate(tables)).isEmpty();
                least.merge(count, secondsSince(start), Math::min);
            }
        }
        least.forEach(
                (count, seconds) -> System.out.printf("A worker validates %d tables in %.2f s%n", count, seconds));
    }

    @Test
    void shards(Cluster cluster) throws Exception {
        try (Worker one = cluster.startWorker("shards", "512m", TUNED);
                Worker two = cluster.startWorker("shards", "512m", TUNED)) {
            double whole = secondsWith(1, one);
            System.out.printf(
                    "A 100 ms API: 4 shards on 2 workers are %.2f times as fast as one%n", whole / secondsWith(4, two));
        }
    }

    /** From the first request to the last reply, for 1,000 foreach values. */
    private double secondsWith(int shards, Worker worker) throws Exception {
        LongSummaryStatistics times = new LongSummaryStatistics();
        try (FakeApi api = new FakeApi(url -> {
            long start = System.nanoTime();
            LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
            synchronized (times) {
                times.accept(start);
                times.accept(System.nanoTime());
            }
            int first = number(url, "of") * 100;
            return rows(IntStream.range(first, first + 100), id -> "{\"id\":" + id + "}");
        })) {
            String name = "shards" + shards;
            deploy(
                    worker,
                    name,
                    "table.t.uri=" + api.url() + "/?of={{loop}}",
                    "shards=" + shards,
                    "tasks.max=4",
                    "poll.interval.ms=3600000",
                    "foreach="
                            + IntStream.range(0, 1000).mapToObj(String::valueOf).collect(joining(",")));
            awaitRows(name, 100_000);
            worker.api().delete(name);
        }
        synchronized (times) {
            return (times.getMax() - times.getMin()) / 1e9;
        }
    }
}
