package io.rowtap.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Input past each stated limit is refused, by a JVM whose heap could not hold it. */
class LimitsIT {
    private static final String RSD =
            "table.rows.rsd=<api:script><api:info><attr name='v'/><attr name='w' xPath='/b/v'/></api:info></api:script>";

    @TempDir
    Path folder;

    static Stream<Arguments> inputs() {
        String laughs = IntStream.range(1, 10)
                .mapToObj(i -> "<!ENTITY e" + i + " '" + ("&e" + (i - 1) + ";").repeat(10) + "'>")
                .collect(joining("", "<!DOCTYPE a [<!ENTITY e0 'lol'>", "]><a><v>&e9;</v></a>"));
        String list = "[" + "{\"v\":1},".repeat(3000) + "{}]";
        return Stream.of(
                Arguments.of("{\"a\":[{\"v\":", "[", "nested more than 200"),
                Arguments.of("{\"a\":[{\"v\":\"", "x", "larger than 16 MB"),
                Arguments.of("{\"a\":[{\"v\":[", "1,", "larger than 16 MB"),
                Arguments.of("<a><v>", "x", "larger than 16 MB"),
                Arguments.of("<a><v>", "<v/>", "larger than 16 MB"),
                Arguments.of(laughs, "", "entity"),
                Arguments.of("{\"a\":" + list + ",\"b\":" + list + "}", "", "more than a million rows"));
    }

    @ParameterizedTest(name = "{index}: {2}")
    @MethodSource("inputs")
    void isRefused(String start, String filler, String message) throws IOException {
        Path file = folder.resolve("rows.data");
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write(start);
            for (int megabytes = 0; !filler.isEmpty() && megabytes < 200; megabytes++) {
                out.write(filler.repeat((1 << 20) / filler.length()));
            }
        }
        String[] arguments = {
            "preview",
            file.toString(),
            RSD,
            "repeat.element=" + (start.endsWith("}") ? "/a;/b" : "/a"),
            "data.model=FlattenedDocuments"
        };
        try (Launch preview = new Launch(Map.of("ROWTAP_OPTS", "-Xmx160m"), arguments)) {
            preview.awaitExit(1);
            assertThat(preview.err()).contains(message).doesNotContain("out of memory");
        }
    }

    @Test
    void aHeapTooSmallForARowIsNamed() throws IOException {
        Path file = Files.writeString(folder.resolve("rows.xml"), "<a><v>" + "x".repeat(15 << 20) + "</v></a>");
        try (Launch preview =
                new Launch(Map.of("ROWTAP_OPTS", "-Xmx48m"), "preview", file.toString(), RSD, "repeat.element=/a")) {
            preview.awaitExit(1);
            assertThat(preview.err()).contains("Table rows", "ran out of memory", "-Xmx");
        }
    }
}
