package io.rowtap.benchmarks;

import static java.util.Objects.requireNonNull;

import io.rowtap.settings.Type;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs comparisons and prints their ratios, which hold on a noisy machine where times do not. */
public final class Benchmarks {
    private static final List<String> PAIRS = List.of(
            "NARROW plain bare",
            "WIDE plain bare",
            "XML plain bare",
            "CSV plain bare",
            "NARROW script plain",
            "NARROW marks plain",
            "NARROW changes plain",
            "NARROW sql plain",
            "NARROW inferred plain",
            "NARROW flattened plain",
            "NARROW relational plain",
            "NARROW avro json");

    private Benchmarks() {}

    /** Takes words, and runs what has any of them in its name. */
    public static void main(String[] words) throws Exception {
        Predicate<String> named =
                name -> !Collections.disjoint(List.of(words), Type.split(name.toLowerCase(Locale.ROOT), " "));
        Predicate<String> wanted = name -> words.length == 0 || named.test(name);
        for (String pair : PAIRS.stream().filter(wanted).toList()) {
            compare(pair);
        }
        if (wanted.test("sizes")) {
            Sizes.print();
        }
        StoreReads.print(wanted, named);
        JobReads.print(wanted, named);
        if (named.test("mongodb")) {
            MongoScan.print(Integer.parseInt(requireNonNull(System.getenv("MONGODB_PORT"), "Set MONGODB_PORT")));
        }
    }

    private static void compare(String pair) throws RunnerException {
        RunResult result = new Runner(new OptionsBuilder()
                        .include(PairBenchmark.class.getName())
                        .param("pair", pair)
                        .warmupIterations(1)
                        .warmupTime(TimeValue.seconds(Integer.getInteger("warmup", 45)))
                        .measurementIterations(1)
                        .measurementTime(TimeValue.seconds(Integer.getInteger("seconds", 10)))
                        .forks(1)
                        .jvmArgs("-Xmx2g", "-Xms2g")
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .runSingle();
        ToDoubleFunction<String> sum =
                name -> requireNonNull(result.getSecondaryResults().get(name)).getScore();
        System.out.printf(
                "%-24s CPU %5.0f ns a row against %5.0f: %.2f times; elapsed %.2f times%n",
                pair,
                sum.applyAsDouble("measuredCpu") / sum.applyAsDouble("rows"),
                sum.applyAsDouble("baselineCpu") / sum.applyAsDouble("rows"),
                sum.applyAsDouble("measuredCpu") / sum.applyAsDouble("baselineCpu"),
                sum.applyAsDouble("measuredWall") / sum.applyAsDouble("baselineWall"));
    }
}
