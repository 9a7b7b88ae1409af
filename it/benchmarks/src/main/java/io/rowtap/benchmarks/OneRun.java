package io.rowtap.benchmarks;

import io.rowtap.RowtapException;
import io.rowtap.connect.Records;
import io.rowtap.engine.Engine;
import io.rowtap.engine.Reporter;
import io.rowtap.offset.StoredOffsets;
import io.rowtap.output.Message;
import io.rowtap.output.Output;
import io.rowtap.plan.Plan;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.connect.source.SourceRecord;

/** One run of a connector's table, all the way to Connect's records but without Kafka. */
final class OneRun implements Output, Reporter {
    private final Records records = new Records();
    private final CompletableFuture<Outcome> done = new CompletableFuture<>();
    private final AtomicLong fetches = new AtomicLong();
    private final Consumer<List<SourceRecord>> sink;
    private final Runnable ended;
    private int others;

    private OneRun(int others, Runnable ended, Consumer<List<SourceRecord>> sink) {
        this.others = others;
        this.ended = ended;
        this.sink = sink;
    }

    /** @param cpuNanos of the engine's threads */
    record Outcome(long rows, long cpuNanos, long fetches) {}

    static Outcome of(Plan plan, Consumer<List<SourceRecord>> sink) {
        return after(0, () -> {}, plan, sink);
    }

    /** The run that follows so many others, of which {@code ended} is told. */
    static Outcome after(int others, Runnable ended, Plan plan, Consumer<List<SourceRecord>> sink) {
        OneRun run = new OneRun(others, ended, sink);
        try (Engine unused = Engine.start(plan, plan.tables(), run, StoredOffsets.NONE, table -> run)) {
            return run.done.join();
        }
    }

    @Override
    public void emit(List<Message> batch) {
        sink.accept(records.convert(batch));
    }

    @Override
    public void fetched(String request, String outcome, long bytes, long rows) {
        fetches.incrementAndGet();
    }

    @Override
    public void fail(RowtapException failure) {
        done.completeExceptionally(failure);
    }

    @Override
    public void completed(long rows, Duration duration, String reason) {
        if (others-- > 0) {
            fetches.set(0);
            ended.run();
            return;
        }
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long cpu = Stream.of(threads.getThreadInfo(threads.getAllThreadIds()))
                .filter(thread -> thread != null && thread.getThreadName().startsWith("rowtap-"))
                .mapToLong(thread -> Math.max(0, threads.getThreadCpuTime(thread.getThreadId())))
                .sum();
        done.complete(new Outcome(rows, cpu, fetches.get()));
    }
}
