package io.rowtap.cli.draft;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rowtap.cli.draft.WireServer.WireRequest;
import io.rowtap.text.Escaping;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares what Rowtap sends for a command with what the program curl sends. */
class CurlRequestTest {
    @AutoClose
    final WireServer server = new WireServer();

    static Stream<Arguments> samples() throws IOException {
        try (InputStream in = CurlRequestTest.class.getResourceAsStream("curl-commands.txt")) {
            String all = new String(in.readAllBytes(), UTF_8).strip();
            return Stream.of(all.split("\n== ", -1)).skip(1).map(sample -> {
                String[] titleAndCommands = sample.split("\n", 2);
                String[] commands = titleAndCommands[1].split("\n--\n", -1);
                return Arguments.of(titleAndCommands[0], commands[0], commands[commands.length - 1]);
            });
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("samples")
    void aTableSendsWhatCurlSends(String title, String command, String forBash) throws Exception {
        assumeTrue(bash("curl --help all | grep -e --json"), "this test needs bash, and curl 7.82 or later");
        assertThat(bash(forBash.replace("SERVER", server.url()))).as(title).isTrue();
        String expected = sent();

        String pasted = command.replace("SERVER", server.url());
        Map<String, String> settings = Curl.settings(pasted);
        Map<String, String> config = new HashMap<>();
        settings.forEach((key, value) -> config.put(TableName.key("t", key), value));
        WireServer.read(config);
        assertThat(sent()).as(title + ", as a config").isEqualTo(expected);

        WireServer.read(
                Map.of("table.t.rsd", RsdDocument.of("t", List.of(), settings).text()));
        assertThat(sent()).as(title + ", as an RSD").isEqualTo(expected);

        assertThat(Curl.settings(pasted.replaceAll("(?m)(?<=[\\\\^]|^)\n", "\r\n")))
                .as(title + ", with the line ends of Windows")
                .isEqualTo(settings);
    }

    /** Without the proxies and the .curlrc of whoever runs the test. */
    private static boolean bash(String script) throws IOException, InterruptedException {
        ProcessBuilder builder =
                new ProcessBuilder("bash").redirectErrorStream(true).redirectOutput(ProcessBuilder.Redirect.DISCARD);
        builder.environment().keySet().retainAll(List.of("PATH"));
        builder.environment().put("LC_ALL", "C.UTF-8");
        Process process;
        try {
            process = builder.start();
        } catch (IOException absent) {
            return false;
        }
        try {
            try (OutputStream in = process.getOutputStream()) {
                in.write(script.replaceFirst("^curl", "curl -q").getBytes(UTF_8));
            }
            return process.waitFor(1, TimeUnit.MINUTES) && process.exitValue() == 0;
        } finally {
            process.destroy();
        }
    }

    /** The one request since the last call, less what each client may choose for itself. */
    private String sent() {
        assertThat(server.requests).hasSize(1);
        WireRequest request = server.requests.remove(0);
        Map<String, String> headers = new TreeMap<>(request.headers());
        headers.keySet().removeAll(List.of("accept-encoding", "connection", "content-length"));
        headers.remove("accept", "*/*");
        headers.computeIfPresent("user-agent", (name, value) -> value.matches("Rowtap|curl/.*") ? null : value);
        String boundary = headers.getOrDefault("content-type", "").replaceFirst("^.*?(boundary=|$)", "");
        // A client may encode what has no meaning in a URL, and write hex digits in either case.
        String target = Pattern.compile("(%\\p{XDigit}{2})|[\"'<>{}\\P{ASCII}]")
                .matcher(request.target())
                .replaceAll(found -> found.group(1) != null
                        ? found.group().toUpperCase(Locale.ROOT)
                        : Escaping.percent(found.group()));
        // The body is compared as bytes, so that a wrong encoding shows.
        String all = request.method() + " " + target + "\n" + headers + "\n"
                + request.body().string(ISO_8859_1);
        return boundary.isEmpty() ? all : all.replace(boundary, "BOUNDARY");
    }
}
