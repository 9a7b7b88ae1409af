package io.rowtap.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** With a server that answers as a worker does, as far as a dry run goes. */
class DeployCommandTest {
    private static final String ORDERS = "http://127.0.0.1/orders";

    private final Map<String, String> running = new HashMap<>(Map.of(
            "connector.class", "RowtapSourceConnector", "table.orders.uri", ORDERS, "table.orders.resync", "now"));
    private HttpServer worker;

    @BeforeEach
    void start() throws IOException {
        worker = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        worker.createContext("/", exchange -> {
            try (exchange) {
                boolean validates = exchange.getRequestURI().getPath().endsWith("/validate");
                exchange.sendResponseHeaders(200, 0);
                new ObjectMapper()
                        .writeValue(exchange.getResponseBody(), validates ? Map.of("error_count", 0) : running);
            }
        });
        worker.start();
    }

    @AfterEach
    void stop() {
        worker.stop(0);
    }

    @Test
    void aResyncStaysUnlessAllIsReplaced() {
        assertThat(dryRun(0)).contains("--replace: table.orders.resync").doesNotContain("- table.orders.resync");
        assertThat(dryRun(0, "--replace")).contains("- table.orders.resync=now");
    }

    @Test
    void anotherProfilesConnectorIsTakenOnlyOnRequest() {
        running.put("deploy.profile", "theirs");

        assertThat(dryRun(1)).contains("is of another profile, theirs", "--replace");
        assertThat(dryRun(0, "--replace")).contains("- deploy.profile=theirs");
    }

    private String dryRun(int status, String... more) {
        StringWriter text = new StringWriter();
        PrintWriter out = new PrintWriter(text);
        String connect = "--connect=http://127.0.0.1:" + worker.getAddress().getPort();
        String[] arguments = Stream.concat(Stream.of("deploy", ORDERS, "--dry-run", connect), Stream.of(more))
                .toArray(String[]::new);
        assertThat(Rowtap.execute(out, out, arguments)).as("%s", text).isEqualTo(status);
        return text.toString();
    }
}
