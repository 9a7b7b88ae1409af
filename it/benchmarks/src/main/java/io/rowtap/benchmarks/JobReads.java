package io.rowtap.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Times what a table does beyond turning pages: against the nearest plain table, and at ten times the size. */
final class JobReads {
    private static final String PAGED = "page.number.param=page";
    private static final String CART_PATHS = "repeat.element=/data;/data/lines;/data/lines/taxes";

    private final int port;

    private JobReads(int port) {
        this.port = port;
    }

    /** @param named whether a name is among the command's words, as the longest runs must be */
    static void print(Predicate<String> wanted, Predicate<String> named) throws Exception {
        if (wanted.test("validation")) {
            validation();
        }
        if (Stream.of("details", "levels", "discovery", "sweeps").noneMatch(wanted) && !named.test("jobs")) {
            return;
        }
        try (ServerJvm api = ServerJvm.of(ShopApi.class)) {
            JobReads reads = new JobReads(api.port());
            if (wanted.test("details")) {
                reads.details();
            }
            if (wanted.test("levels")) {
                reads.levels();
            }
            if (wanted.test("discovery")) {
                reads.discovery();
            }
            if (wanted.test("sweeps")) {
                reads.sweeps();
            }
            if (named.test("jobs")) {
                reads.commands();
            }
        }
    }

    private String url(String path) {
        return "http://127.0.0.1:" + port + "/" + path;
    }

    private List<String> table(String kind, int rows, String... more) {
        return Stream.concat(Stream.of("table.t.uri=" + url(kind + "/" + rows), "key.columns=id"), Stream.of(more))
                .toList();
    }

    private void details() throws Exception {
        Turns.compare("detail.uri with concurrency=32, against 1", detailed(10_000, 32), detailed(10_000, 1));
        Turns.compare("detail.uri, 10,000 rows, against 1,000", detailed(10_000, 1), detailed(1000, 1));
        try (DelayLine line = new DelayLine(port)) {
            JobReads far = new JobReads(line.port());
            Turns.compare(
                    "detail.uri at " + DelayLine.MILLIS + " ms with concurrency=8, against 1",
                    2,
                    far.detailed(300, 8),
                    far.detailed(300, 1));
        }
    }

    private Turns.Side detailed(int rows, int concurrency) {
        return Turns.table(rows, detailTable(rows, concurrency));
    }

    private List<String> detailTable(int rows, int concurrency) {
        return table(
                "ids",
                rows,
                PAGED,
                "repeat.element=/data",
                "table.t.rsd=" + Orders.NARROW.rsd(""),
                "detail.uri=" + url("order/{{row.id}}"),
                "concurrency=" + concurrency);
    }

    private void levels() throws Exception {
        int carts = 50_000;
        Turns.Side flattened = Turns.table(
                6L * carts, table("carts", carts, PAGED, CART_PATHS), "data.model=FlattenedDocuments", "key.columns=");
        Turns.compare("Relational, 50,000 carts, against 5,000", relational(carts), relational(carts / 10));
        Turns.compare("Relational, against FlattenedDocuments", relational(carts), flattened);
    }

    private Turns.Side relational(int carts) {
        return Turns.table((long) ShopApi.ROWS_OF_CART * carts, relationalTable(carts));
    }

    private List<String> relationalTable(int carts) {
        return table("carts", carts, PAGED, CART_PATHS, "data.model=Relational");
    }

    private void discovery() throws Exception {
        for (int rows : new int[] {200_000, 20_000, 1000}) {
            Turns.compare(
                    "Paging that is found, %,d rows, against paging that is set".formatted(rows),
                    Turns.table(rows, table("orders", rows)),
                    Turns.table(rows, table("orders", rows, PAGED)));
        }
        Turns.compare(
                "A later run where one page is all, against paging that is set",
                Turns.secondRun(1000, table("orders", 1000)),
                Turns.secondRun(1000, table("orders", 1000, PAGED)));
    }

    private void sweeps() throws Exception {
        int rows = 200_000;
        Turns.Side sweep = sweep(rows);
        Turns.compare("A sweep of 200,000 rows, against 20,000", sweep, sweep(rows / 10));
        Turns.compare("A sweep, against a plain run", sweep, Turns.table(rows, table("orders", rows, PAGED)));
    }

    /** It finds no row to send. */
    private Turns.Side sweep(int rows) {
        return Turns.secondRun(0, sweptTable("orders", rows));
    }

    private List<String> sweptTable(String kind, int rows) {
        return table(kind, rows, PAGED, "incremental.column=updated_at", "sweep.interval.ms=1", "deletes=true");
    }

    private void commands() throws Exception {
        Command.compareSizes("detail.uri", 10_000, 1, rows -> detailTable(rows, 1));
        Command.compareSizes("Relational", 50_000, ShopApi.ROWS_OF_CART, this::relationalTable);
        Command.compareSizes("paging that is found", 200_000, 1, rows -> table("orders", rows));
        Command.compareSizes("the first run of a table with sweeps", 200_000, 1, rows -> sweptTable("orders", rows));
        Turns.compare("run, a sweep, 200,000 against 20,000", 2, sweepByCommand(200_000), sweepByCommand(20_000));
    }

    /** The second of two commands. Only a sweep sends the one row that has been edited behind the mark. */
    private Turns.Side sweepByCommand(int rows) {
        List<String> table = sweptTable("edited", rows);
        return first -> {
            Path data = Files.createTempDirectory("rowtap-");
            try {
                Command.run(rows, table, "--data-dir", data.toString()).run(first);
                return Command.run(1, table, "--data-dir", data.toString()).run(first);
            } finally {
                FileUtils.deleteQuietly(data.toFile());
            }
        };
    }

    private static void validation() throws Exception {
        Turns.compare("Validation of 500 tables, against 50", validate(500), validate(50));
        Turns.compare("Validation of 5,000 tables, against 500", 2, validate(5000), validate(500));
        Turns.compare(
                "lint, 500 tables, against 50",
                2,
                Command.of(List.of("lint"), tables(500)),
                Command.of(List.of("lint"), tables(50)));
    }

    private static Turns.Side validate(int count) {
        List<String> settings = tables(count);
        return first -> {
            var watch = new Turns.Stopwatch();
            Turns.plan(settings);
            return watch.stop("");
        };
    }

    /** Each has twelve columns, paging, a mark and a secret of its own. Nothing is asked of their address. */
    private static List<String> tables(int count) {
        return IntStream.range(0, count)
                .boxed()
                .flatMap(table -> Stream.of(
                                "uri=http://127.0.0.1/t" + table + "?since={{cursor}}",
                                "rsd=" + Orders.NARROW.rsd(""),
                                "repeat.element=/data",
                                PAGED,
                                "incremental.column=updated_at",
                                "request.header.X-Api-Key=dummy-secret-" + table)
                        .map(setting -> "table.t" + table + "." + setting))
                .toList();
    }
}
