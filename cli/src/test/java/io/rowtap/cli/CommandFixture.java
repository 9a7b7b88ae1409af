package io.rowtap.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.rowtap.cli.demo.DemoApi;
import io.rowtap.cli.demo.Shop;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands that need no Kafka, on the demo's profile and API. */
abstract class CommandFixture {
    static final String DEMO = "../config/demo/connector.json";
    static final String BOATS = """
            <api:script>
              <api:info>
                <attr name="id" xs:type="long" other:xPath="id"/>
                <attr name="price" xs:type="decimal" other:xPath="price"/>
              </api:info>
              <api:script method="GET"><api:call op="jsonproviderGet"><api:push/></api:call></api:script>
            </api:script>
            """;

    @AutoClose
    DemoApi api;

    String atApi;

    @TempDir
    Path folder;

    @BeforeEach
    void startApi() throws IOException {
        api = new DemoApi(
                new Shop(Instant.parse("2024-03-11T00:00:00Z")),
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        atApi = "input.api=" + api.url();
    }

    void assertNamesUnresolvedReference(String command, String key, String value, String message) {
        assertThat(rowtap(command, DEMO, atApi, "auth.scheme=basic", "user=ann", "password=known", key + "=" + value)
                        .failed())
                .contains(key + ": the provider " + message);
    }

    /** Answers each path and query with its text, in which SERVER stands for the server's own URL. */
    static HttpServer serve(Map<String, String> replies) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            String reply = replies.get(exchange.getRequestURI().toString());
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody()
                    .write(reply.replace("SERVER", urlOf(server)).getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        return server;
    }

    static String urlOf(HttpServer server) {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    Path write(String name, String content) throws IOException {
        return Files.writeString(folder.resolve(name), content);
    }

    static Result rowtap(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Rowtap.execute(new PrintWriter(out), new PrintWriter(err), arguments);
        return new Result(status, out.toString(), err.toString());
    }

    record Result(int status, String out, String err) {
        String succeeded() {
            assertThat(status).as(out + err).isZero();
            return out;
        }

        String failed() {
            assertThat(status).as(out + err).isOne();
            return err;
        }
    }
}
