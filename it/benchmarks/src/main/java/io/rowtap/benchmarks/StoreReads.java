package io.rowtap.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Reads CSV files from S3Proxy and by SFTP, beside the same files by plain HTTP from that same S3Proxy. */
final class StoreReads implements AutoCloseable {
    private static final int STEP = 1000;
    private static final int SMALL_ROWS = 10;
    private static final List<String> RUN = List.of("run", "--once");

    /** The time of each file, as a new one would be waited for by SFTP. */
    private static final FileTime LONG_AGO = FileTime.from(Instant.parse("2024-01-01T00:00:00Z"));

    private final Path folder = Files.createTempDirectory("rowtap-stores-");
    private final Path bucket = Files.createDirectories(folder.resolve("buckets/bucket"));
    private final List<String> login = SftpFolder.login(bucket);
    private final ServerJvm s3 = startS3Proxy();
    private final ServerJvm sftp = ServerJvm.of(SftpFolder.class, bucket.toString());

    /** @param settings for a port and a path */
    private record Way(String name, int port, BiFunction<Integer, String, List<String>> settings) {
        List<String> to(String path) {
            return settings.apply(port, path);
        }

        Way behind(DelayLine line) {
            return new Way(name, line.port(), settings);
        }
    }

    private final Way http = new Way("HTTP", s3.port(), this::byHttp);
    private final Way byS3 = new Way("S3", s3.port(), StoreReads::byS3);
    private final Way bySftp = new Way("SFTP", sftp.port(), this::bySftp);

    private StoreReads() throws IOException, InterruptedException, GeneralSecurityException {
        // A run that is interrupted must not leave its gigabytes behind.
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** @param named whether a name is among the command's words, as the longest runs must be */
    static void print(Predicate<String> wanted, Predicate<String> named) throws Exception {
        if (Stream.of("s3", "sftp").noneMatch(wanted)
                && Stream.of("commands", "5gb").noneMatch(named)) {
            return;
        }
        try (StoreReads reads = new StoreReads()) {
            for (Way way : List.of(reads.byS3, reads.bySftp)) {
                if (wanted.test(way.name)) {
                    reads.near(way);
                    reads.far(way);
                }
            }
            if (named.test("commands")) {
                reads.commands();
            }
            if (named.test("5gb")) {
                reads.fiveGigabytes();
            }
        }
    }

    private void near(Way way) throws Exception {
        long rows = writeLarge("50.csv", 50L << 20);
        Turns.compare(
                way.name + ", 50 MB, against HTTP",
                Turns.table(rows, way.to("50.csv")),
                Turns.table(rows, http.to("50.csv")));
        Turns.Side many = Turns.table(writeSmall(10_000), way.to("10000/"));
        Turns.Side few = Turns.table(writeSmall(1000), way.to("1000/"));
        Turns.compare(way.name + ", 10,000 files, against 1,000", 4, many, few);
        Turns.compare(way.name + ", 1,000 files, against HTTP", few, Turns.table(writeSmall(1000), http.to("1000/")));
    }

    private void far(Way way) throws Exception {
        try (DelayLine toStore = new DelayLine(way.port);
                DelayLine toHttp = new DelayLine(http.port)) {
            String title = "%s at %d ms, ".formatted(way.name, DelayLine.MILLIS);
            for (long megabytes : List.of(50, 500)) {
                String name = megabytes + ".csv";
                long rows = writeLarge(name, megabytes << 20);
                Turns.compare(
                        title + megabytes + " MB, against HTTP",
                        2,
                        Turns.table(rows, way.behind(toStore).to(name)),
                        Turns.table(rows, http.behind(toHttp).to(name)));
            }
            for (String concurrency : List.of("concurrency=1", "concurrency=8")) {
                Turns.compare(
                        title + "200 files with " + concurrency + ", against HTTP",
                        2,
                        Turns.table(writeSmall(200), way.behind(toStore).to("200/"), concurrency),
                        Turns.table(writeSmall(200), http.behind(toHttp).to("200/"), concurrency));
            }
        }
    }

    private void commands() throws Exception {
        writeLarge("50.csv", 50L << 20);
        writeSmall(1000);
        writeSmall(10_000);
        for (Way way : List.of(byS3, bySftp)) {
            Turns.compare(
                    "run, " + way.name + ", 50 MB, against HTTP", 2, run(way.to("50.csv")), run(http.to("50.csv")));
        }
        Turns.compare("run, S3, 10,000 files, against 1,000", 1, run(byS3.to("10000/")), run(byS3.to("1000/")));
        Turns.compare("preview, S3, 10,000 files, against 1,000", 2, preview("10000/"), preview("1000/"));
    }

    /** One row in a thousand is sent, as all would take far more of the disk in Kafka than the file does. */
    private void fiveGigabytes() throws Exception {
        writeLarge("500.csv", 500_000_000L);
        writeLarge("5000.csv", 5_000_000_000L);
        Turns.compare("preview, S3, 5 GB, against 500 MB", 2, preview("5000.csv"), preview("500.csv"));
        String query = "query=SELECT * FROM t WHERE id = 1";
        for (Way way : List.of(byS3, bySftp)) {
            Turns.compare(
                    "run, " + way.name + ", 5 GB, against 500 MB",
                    1,
                    run(way.to("5000.csv"), query),
                    run(way.to("500.csv"), query));
        }
        Turns.compare(
                "run, SFTP, 5 GB, against HTTP", 1, run(bySftp.to("5000.csv"), query), run(http.to("5000.csv"), query));
    }

    private Turns.Side run(List<String> settings, String... more) {
        return Command.of(RUN, Stream.concat(settings.stream(), Stream.of(more)).toList());
    }

    private Turns.Side preview(String path) {
        return Command.of(List.of("preview"), byS3.to(path));
    }

    private List<String> byHttp(int port, String path) {
        String uri = "table.t.uri=http://127.0.0.1:" + port + "/bucket/" + path;
        if (!path.endsWith("/")) {
            return List.of(uri, "page.url.path=");
        }
        int count = Integer.parseInt(path.replace("/", ""));
        String names = IntStream.range(0, count).mapToObj(String::valueOf).collect(joining(","));
        return List.of(uri + "{{loop}}.csv", "page.url.path=", "foreach=" + names);
    }

    private static List<String> byS3(int port, String path) {
        return List.of(
                "table.t.uri=s3://bucket/" + path,
                "endpoint=http://127.0.0.1:" + port,
                "aws.access.key.id=dummy-key",
                "aws.secret.access.key=dummy-secret");
    }

    private List<String> bySftp(int port, String path) {
        return Stream.concat(Stream.of("table.t.uri=sftp://127.0.0.1:" + port + "/" + path), login.stream())
                .toList();
    }

    /** It checks no signature, so that a plain GET has the same objects. Rowtap signs all the same. */
    private ServerJvm startS3Proxy() throws IOException, InterruptedException {
        int port = ServerJvm.freePort();
        Path settings = Files.write(
                folder.resolve("s3proxy.properties"),
                List.of(
                        "s3proxy.endpoint=http://127.0.0.1:" + port,
                        "s3proxy.authorization=none",
                        "jclouds.provider=filesystem-nio2",
                        "jclouds.filesystem.basedir=" + bucket.getParent()));
        String jars = Files.readString(Path.of("it/s3proxy/target/classpath")).strip();
        return ServerJvm.start(
                port, List.of("-cp", jars, "org.gaul.s3proxy.Main", "--properties", settings.toString()));
    }

    /** Gives the number of rows. */
    private long writeLarge(String name, long bytes) throws IOException {
        byte[] page = Orders.CSV.page(0, STEP);
        int header = new String(page, UTF_8).indexOf('\n') + 1;
        long pages = bytes / page.length;
        try (OutputStream out = Files.newOutputStream(bucket.resolve(name))) {
            out.write(page, 0, header);
            for (long i = 0; i < pages; i++) {
                out.write(page, header, page.length - header);
            }
        }
        Files.setLastModifiedTime(bucket.resolve(name), LONG_AGO);
        return pages * STEP;
    }

    /** Fills the folder that is named after the count, and gives the number of rows. */
    private long writeSmall(int count) throws IOException {
        Path files = bucket.resolve(String.valueOf(count));
        for (int i = Files.exists(files) ? count : 0; i < count; i++) {
            Path file = Files.createDirectories(files).resolve(i + ".csv");
            Files.write(file, Orders.CSV.page(i * SMALL_ROWS, SMALL_ROWS));
            Files.setLastModifiedTime(file, LONG_AGO);
        }
        return (long) count * SMALL_ROWS;
    }

    @Override
    public void close() {
        s3.close();
        sftp.close();
        FileUtils.deleteQuietly(folder.toFile());
    }
}
