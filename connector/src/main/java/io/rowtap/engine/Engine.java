package io.rowtap.engine;

import io.rowtap.Stop;
import io.rowtap.http.Http;
import io.rowtap.http.auth.TokenStore;
import io.rowtap.offset.StoredOffsets;
import io.rowtap.output.Output;
import io.rowtap.plan.Plan;
import io.rowtap.plan.Sources;
import io.rowtap.plan.TablePlan;
import io.rowtap.source.TableSession;
import io.rowtap.state.OffsetTokenStore;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Delayed;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Runs tables on a bounded number of threads. A table has a thread only while it reads: one that is idle has none, and
 * one that must wait gives its thread back if too many others are waiting too.
 */
public final class Engine implements AutoCloseable {
    private static final int TABLE_THREADS = 32;
    private static final int WAITING_THREADS = TABLE_THREADS / 2;

    final Output output;
    final Clock clock = Clock.systemUTC();
    final Sources sources;
    private final ScheduledThreadPoolExecutor tables;
    private final ThreadPoolExecutor fetchers;
    private final Semaphore waiting = new Semaphore(WAITING_THREADS);
    private final CountDownLatch closed = new CountDownLatch(1);

    public Engine(Plan plan, Output output, TokenStore tokens) {

        this.output = output;
        var discard = new ThreadPoolExecutor.DiscardPolicy();
        this.tables = new ScheduledThreadPoolExecutor(TABLE_THREADS, threads(plan.name() + "-table"), discard);
        this.tables.setKeepAliveTime(1, TimeUnit.MINUTES);
        this.tables.allowCoreThreadTimeOut(true);
        // A fetch that finds no free thread is made by its table's own thread when it is needed.
        ThreadFactory fetching = threads(plan.name() + "-fetch");
        this.fetchers = new ThreadPoolExecutor(
                0, Http.MOST_FETCHES, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), fetching, discard);
        this.sources = new Sources(Http::newClient, fetchers, plan.redactor(), tokens, clock);
    }

    public static ThreadFactory threads(String name) {
        AtomicInteger count = new AtomicInteger();
        return task -> {
            Thread thread = new Thread(task, "rowtap-" + name + "-" + count.incrementAndGet());
            thread.setDaemon(true);
            return thread;
        };
    }

    /** Starts tables from their stored offsets, and returns at once. */
    public static Engine start(
            Plan plan,
            List<TablePlan> tables,
            Output output,
            StoredOffsets stored,
            Function<TablePlan, Reporter> reporters) {
        var offsets = stored.read(
                tables.stream().flatMap(table -> table.partitions().stream()).toList());
        Engine engine = new Engine(
                plan, output, new OffsetTokenStore(output, stored, tables.get(0).topics()));
        boolean several = tables.stream().map(TablePlan::name).distinct().count() > 1;
        // No thread starts until every table's offsets have been read.
        Map<TableJob, Optional<Instant>> jobs = new LinkedHashMap<>();
        for (TablePlan table : tables) {
            TableJob job = new TableJob(engine, table, reporters.apply(table), offsets, stored, several);
            jobs.put(job, job.open());
        }
        jobs.forEach(engine::schedule);
        return engine;
    }

    /**
     * Makes one run of a table from its start, on the caller's thread.
     *
     * @param opened is given the table's session before anything is read
     */
    public void readOnce(TablePlan table, long maxRows, Reporter reporter, Consumer<TableSession> opened) {
        TaskContext task = new TaskContext(sources, output, this::sleep, reporter, clock);
        try (TableReader reader = new TableReader(TableStart.ofPreview(table, maxRows), task)) {
            reader.session().onlyPreview();
            opened.accept(reader.session());
            // It sleeps through its waits, but a read that has to start again comes back here.
            do {
                reader.work();
            } while (reader.isInRun());
        }
    }

    private boolean sleep(Duration wait) {
        try {
            if (closed.await(wait.toNanos(), TimeUnit.NANOSECONDS)) {
                throw new CancellationException();
            }
            return true;
        } catch (InterruptedException e) {
            throw Stop.of(e);
        }
    }

    /** Stops all reading, without waiting for the threads. */
    @Override
    public void close() {
        closed.countDown();
        tables.shutdownNow();
        fetchers.shutdownNow();
        sources.close();
    }

    boolean isClosed() {
        return closed.getCount() == 0;
    }

    void schedule(TableJob job, Optional<Instant> due) {
        due.ifPresent(time -> {
            var unused =
                    tables.schedule(job, Duration.between(clock.instant(), time).toMillis() + 1, TimeUnit.MILLISECONDS);
        });
    }

    /** False, at once, if too many tables are sleeping already. */
    boolean sleepIfFewDo(Duration wait) {
        if (!waiting.tryAcquire()) {
            return false;
        }
        try {
            return sleep(wait);
        } finally {
            waiting.release();
        }
    }

    /** Whether a table has been waiting for a thread. */
    boolean hasOverdueTable() {
        return tables.getQueue().peek() instanceof Delayed next && next.getDelay(TimeUnit.SECONDS) < 0;
    }
}
