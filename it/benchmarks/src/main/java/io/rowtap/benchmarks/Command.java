package io.rowtap.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Times {@code ./rowtap} with a heap of 256 MB. The CPU time of {@code run} is its worker's, without the broker's. */
final class Command {
    private Command() {}

    static Turns.Side of(List<String> words, List<String> settings) {
        return first -> {
            Path errors = Files.createTempFile("rowtap-", ".log");
            Path config = Files.createTempFile("rowtap-", ".json");
            new ObjectMapper().writeValue(config.toFile(), Turns.config(settings));
            ProcessBuilder command = new ProcessBuilder(
                            Stream.of(List.of("./rowtap"), words, List.of(config.toString()))
                                    .flatMap(List::stream)
                                    .toList())
                    .redirectOutput(Redirect.DISCARD)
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
                return new Turns.Cost(cpu.toMillis() / 1e3, (System.nanoTime() - start) / 1e9, "");
            } finally {
                process.destroy();
                Files.delete(errors);
                Files.delete(config);
            }
        };
    }
}
