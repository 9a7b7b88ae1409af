package io.rowtap.benchmarks;

import io.rowtap.settings.Type;
import java.io.IOException;
import java.util.List;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/** Two readings take turns in one JVM, so that whatever disturbs the machine disturbs both. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class PairBenchmark {
    /** The orders, the way that is measured and its baseline. */
    @Param("NARROW script plain")
    public String pair;

    private OrdersApi api;
    private Reading measured;
    private Reading baseline;

    /** Sums for one iteration. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class Times {
        public long rows;
        public long measuredCpu;
        public long baselineCpu;
        public long measuredWall;
        public long baselineWall;

        @Setup(Level.Iteration)
        public void reset() {
            rows = 0;
            measuredCpu = 0;
            baselineCpu = 0;
            measuredWall = 0;
            baselineWall = 0;
        }
    }

    @Setup
    public void start() throws IOException {
        List<String> words = Type.split(pair, " ");
        Orders orders = Orders.valueOf(words.get(0));
        api = new OrdersApi(orders, Reading.ROWS, Reading.PAGE);
        measured = Reading.of(orders, words.get(1), api.url());
        baseline = Reading.of(orders, words.get(2), api.url());
    }

    @Benchmark
    public void inTurn(Times times, Blackhole sink) throws Exception {
        long start = System.nanoTime();
        times.measuredCpu += measured.read(sink::consume);
        long middle = System.nanoTime();
        times.baselineCpu += baseline.read(sink::consume);
        times.measuredWall += middle - start;
        times.baselineWall += System.nanoTime() - middle;
        times.rows += Reading.ROWS;
    }

    @TearDown
    public void stop() {
        api.close();
    }
}
