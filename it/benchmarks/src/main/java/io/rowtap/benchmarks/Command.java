package io.rowtap.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Times {@code ./rowtap} with a heap of 256 MB. The CPU time of {@code run} is its worker's, without the broker's. */
final class Command {
    private static final Pattern TOPIC_COUNT = Pattern.compile("\\s*\\S+\\.\\S+\\s+([\\d,]+)\\s*");

    private Command() {}

    static Turns.Side of(List<String> words, List<String> settings) {
        return of(words, settings, lines -> {});
    }

    /** Times a table, and a tenth of it, into Kafka and as a preview to its end. Each must give the rows that it should. */
    static void compareSizes(String title, int size, int rowsEach, IntFunction<List<String>> table) throws Exception {
        String sizes = "%s, %,d against %,d".formatted(title, size, size / 10);
        long rows = (long) size * rowsEach;
        Turns.compare("run, " + sizes, 2, run(rows, table.apply(size)), run(rows / 10, table.apply(size / 10)));
        Turns.compare(
                "preview, " + sizes, 2, preview(rows, table.apply(size)), preview(rows / 10, table.apply(size / 10)));
    }

    /** The command ends with the count of records that it has read back from each topic. */
    static Turns.Side run(long rows, List<String> settings, String... options) {
        List<String> words =
                Stream.concat(Stream.of("run", "--once"), Stream.of(options)).toList();
        return of(words, settings, lines -> Turns.requireRows(sumOfTopics(lines), rows));
    }

    private static long sumOfTopics(Stream<String> lines) {
        return lines.map(TOPIC_COUNT::matcher)
                .filter(Matcher::matches)
                .mapToLong(found -> Long.parseLong(found.group(1).replace(",", "")))
                .sum();
    }

    private static Turns.Side preview(long rows, List<String> settings) {
        return of(List.of("preview", "--all", "--json"), settings, lines -> Turns.requireRows(lines.count(), rows));
    }

    /** @param check is given the lines that were printed */
    private static Turns.Side of(List<String> words, List<String> settings, Consumer<Stream<String>> check) {
        return first -> {
            Path output = Files.createTempFile("rowtap-", ".out");
            Path errors = Files.createTempFile("rowtap-", ".log");
            Path config = Files.createTempFile("rowtap-", ".json");
            // Without the class, a file that has no table.* key would be read as data.
            new ObjectMapper()
                    .writeValue(
                            config.toFile(),
                            Turns.config(settings, "connector.class=io.rowtap.connect.RowtapSourceConnector"));
            ProcessBuilder command = new ProcessBuilder(
                            Stream.of(List.of("./rowtap"), words, List.of(config.toString()))
                                    .flatMap(List::stream)
                                    .toList())
                    .redirectOutput(output.toFile())
                    .redirectError(errors.toFile());
            command.environment().merge("ROWTAP_OPTS", " -Xmx256m", String::concat);
            long start = System.nanoTime();
            Process process = command.start();
            try {
                // The system tells the time of a process only while that lives.
                Duration cpu = Duration.ZERO;
                while (!process.waitFor(20, TimeUnit.MILLISECONDS)) {
                    cpu = process.info().totalCpuDuration().orElse(cpu);
                }
                if (process.exitValue() != 0) {
                    throw new IllegalStateException(words + " failed: " + Files.readString(errors));
                }
                double seconds = (System.nanoTime() - start) / 1e9;
                try (Stream<String> lines = Files.lines(output)) {
                    check.accept(lines);
                }
                return new Turns.Cost(cpu.toMillis() / 1e3, seconds, "");
            } finally {
                process.destroy();
                Files.delete(output);
                Files.delete(errors);
                Files.delete(config);
            }
        };
    }
}
