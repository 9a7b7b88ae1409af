package io.rowtap.benchmarks;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs comparisons and prints their ratios, which hold on a noisy machine where times do not. */
public final class Benchmarks {
    private record Side(Class<?> benchmark, String variant) {
        static Side table(String variant) {
            return new Side(TableBenchmark.class, variant);
        }
    }

    private record Comparison(String name, Side measured, Side baseline) {}

    private static final Side PLAIN = Side.table("NARROW plain");
    private static final List<Comparison> COMPARISONS = List.of(
            new Comparison("script", Side.table("NARROW script"), PLAIN),
            new Comparison("marks", Side.table("NARROW marks"), PLAIN),
            new Comparison("sql", Side.table("NARROW sql"), PLAIN));

    private final Map<Side, Double> nanosPerRow = new HashMap<>();

    private Benchmarks() {}

    public static void main(String[] names) throws RunnerException {
        Benchmarks run = new Benchmarks();
        for (Comparison comparison : COMPARISONS) {
            if (names.length == 0 || List.of(names).contains(comparison.name)) {
                double measured = run.time(comparison.measured);
                double baseline = run.time(comparison.baseline);
                System.out.printf(
                        "%-12s %6.0f ns a row, %.2f times the %.0f ns of %s%n",
                        comparison.name, measured, measured / baseline, baseline, comparison.baseline.variant);
            }
        }
    }

    /** The median of the iterations. */
    private double time(Side side) throws RunnerException {
        Double known = nanosPerRow.get(side);
        if (known == null) {
            known = new Runner(new OptionsBuilder()
                            .include(side.benchmark.getName())
                            .param("variant", side.variant)
                            .mode(Mode.AverageTime)
                            .timeUnit(TimeUnit.NANOSECONDS)
                            .operationsPerInvocation(TableBenchmark.ROWS)
                            .warmupIterations(5)
                            .warmupTime(TimeValue.seconds(1))
                            .measurementIterations(5)
                            .measurementTime(TimeValue.seconds(1))
                            .forks(1)
                            .jvmArgs("-Xmx2g", "-Xms2g", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn")
                            .shouldFailOnError(true)
                            .verbosity(VerboseMode.SILENT)
                            .build())
                    .runSingle()
                    .getPrimaryResult()
                    .getStatistics()
                    .getPercentile(50);
            nanosPerRow.put(side, known);
        }
        return known;
    }
}
