package io.rowtap.benchmarks;

import io.rowtap.settings.Type;
import io.rowtap.sync.Plan;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/** Reads paged orders from loopback into Structs, in one of several ways. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class TableBenchmark {
    static final int ROWS = 100_000;
    static final int PAGE = 1000;

    /** The orders and the way to read them, such as {@code NARROW plain}. */
    @Param("NARROW plain")
    public String variant;

    private OrdersApi api;
    private Plan plan;

    @Setup
    public void start() throws IOException {
        List<String> words = Type.split(variant, " ");
        Orders orders = Orders.valueOf(words.get(0));
        api = new OrdersApi(orders, ROWS, PAGE);
        plan = Plan.of(config(orders, words.get(1), api.url())).requireRunnable();
    }

    static Map<String, String> config(Orders orders, String way, String url) {
        Map<String, String> config = new HashMap<>(Map.of(
                "table.t.uri",
                url,
                "table.t.rsd",
                orders.rsd(""),
                "repeat.element",
                orders.rowPath(),
                "page.key.path",
                "id",
                "page.token.param",
                "after"));
        config.putAll(
                switch (way) {
                    case "script" ->
                        Map.of(
                                "table.t.uri",
                                "",
                                "page.key.path",
                                "",
                                "page.token.param",
                                "",
                                "table.t.rsd",
                                orders.rsd("""
                    <api:set attr="URI" value="%s?after=[rows@next | def(0)]"/>
                    <api:call op="jsonproviderGet"><api:set attr="rows@next" value="[id]"/><api:push/></api:call>""".formatted(url)));
                    case "marks" -> Map.of("incremental.column", "updated_at");
                    case "sql" ->
                        Map.of(
                                "query",
                                "SELECT *, total * 2 AS doubled FROM t WHERE quantity >= 0 AND status <> 'lost'");
                    default -> Map.<String, String>of();
                });
        config.remove("table.t.uri", "");
        return config;
    }

    @Benchmark
    public void read(Blackhole sink) {
        long rows = OneRun.of(plan, sink::consume);
        if (rows != ROWS) {
            throw new IllegalStateException(rows + " rows were read, not " + ROWS);
        }
    }

    @TearDown
    public void stop() {
        api.close();
    }
}
