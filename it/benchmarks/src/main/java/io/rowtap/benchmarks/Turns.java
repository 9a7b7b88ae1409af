package io.rowtap.benchmarks;

import static java.util.Objects.requireNonNull;

import com.sun.management.OperatingSystemMXBean;
import io.rowtap.plan.Plan;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/**
 * Lets two pieces of work take turns, and prints the least that each has cost. The CPU time is that of this whole process, so
 * servers must have processes of their own.
 */
final class Turns {
    private static final int ROUNDS = Integer.getInteger("rounds", 5);

    private Turns() {}

    /** @param counts what else is to be said of it */
    record Cost(double cpuSeconds, double seconds, String counts) {
        private Cost least(Cost other) {
            return new Cost(Math.min(cpuSeconds, other.cpuSeconds), Math.min(seconds, other.seconds), counts);
        }

        @Override
        public String toString() {
            return "%.2f s of CPU in %.2f s%s".formatted(cpuSeconds, seconds, counts);
        }
    }

    /** Runs from when it is made. */
    static final class Stopwatch {
        private final OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        private final long cpu = system.getProcessCpuTime();
        private final long start = System.nanoTime();

        Cost stop(String counts) {
            // The system counts in hundredths of a second, and a ratio cannot take zero.
            return new Cost(
                    Math.max(0.01, (system.getProcessCpuTime() - cpu) / 1e9),
                    (System.nanoTime() - start) / 1e9,
                    counts);
        }
    }

    interface Side {
        /** Does the work once. In the first round, which warms up, it may also measure its heap. */
        Cost run(boolean first) throws Exception;
    }

    static void compare(String title, Side measured, Side baseline) throws Exception {
        compare(title, ROUNDS, measured, baseline);
    }

    static void compare(String title, int rounds, Side measured, Side baseline) throws Exception {
        Cost one = measured.run(true);
        Cost other = baseline.run(true);
        for (int round = 1; round < rounds; round++) {
            one = one.least(measured.run(false));
            other = other.least(baseline.run(false));
        }
        System.out.printf(
                "%s: CPU %.2f times, elapsed %.2f times%n    %s%n    %s%n",
                title, one.cpuSeconds / other.cpuSeconds, one.seconds / other.seconds, one, other);
    }

    /** The first run of the table that these settings describe, which must send so many rows. */
    static Side table(long rows, List<String> settings, String... more) {
        Plan plan = plan(settings, more);
        return first -> {
            AtomicLong seen = new AtomicLong();
            AtomicLong heap = new AtomicLong();
            Stopwatch watch = new Stopwatch();
            OneRun.Outcome outcome = OneRun.of(plan, batch -> {
                if (first && heap.get() == 0 && seen.addAndGet(batch.size()) >= 0.9 * rows) {
                    var memory = ManagementFactory.getMemoryMXBean();
                    memory.gc();
                    heap.set(memory.getHeapMemoryUsage().getUsed());
                }
            });
            return watch.stop(counts(outcome, rows) + ", live heap " + (heap.get() >> 20) + " MB");
        };
    }

    /** The same for its second run. */
    static Side secondRun(long rows, List<String> settings, String... more) {
        Plan plan = plan(
                Stream.concat(settings.stream(), Stream.of("poll.interval.ms=1"))
                        .toList(),
                more);
        return first -> {
            AtomicReference<Stopwatch> watch = new AtomicReference<>();
            OneRun.Outcome outcome = OneRun.after(1, () -> watch.set(new Stopwatch()), plan, batch -> {});
            return requireNonNull(watch.get()).stop(counts(outcome, rows));
        };
    }

    private static String counts(OneRun.Outcome outcome, long rows) {
        requireRows(outcome.rows(), rows);
        return ", %,d pages or files".formatted(outcome.fetches());
    }

    static void requireRows(long sent, long rows) {
        if (sent != rows) {
            throw new IllegalStateException(sent + " rows were sent, not " + rows);
        }
    }

    static Plan plan(List<String> settings, String... more) {
        return Plan.of(config(settings, more)).requireRunnable();
    }

    static Map<String, String> config(List<String> settings, String... more) {
        Map<String, String> config = new HashMap<>();
        Stream.concat(settings.stream(), Stream.of(more))
                .map(setting -> setting.split("=", 2))
                .forEach(pair -> config.put(pair[0], pair[1]));
        return config;
    }
}
