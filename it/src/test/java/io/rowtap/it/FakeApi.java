package io.rowtap.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import okhttp3.HttpUrl;

/** An API on loopback that answers by a function of the URL, and remembers what it was asked. */
final class FakeApi implements AutoCloseable {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private final Queue<Asked> requests = new ConcurrentLinkedQueue<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;

    FakeApi(Function<HttpUrl, Reply> answer) throws IOException {
        server = HttpServer.create(ANY_PORT, 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                HttpUrl request = HttpUrl.get(url() + exchange.getRequestURI());
                String sent = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
                requests.add(new Asked(request, exchange.getRequestHeaders(), sent));
                Reply reply = answer.apply(request);
                byte[] body = reply.json().getBytes(UTF_8);
                exchange.getResponseHeaders().set("Content-Type", "application/json");
                exchange.sendResponseHeaders(reply.status(), body.length);
                exchange.getResponseBody().write(body);
            }
        });
        server.setExecutor(threads);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    List<HttpUrl> requests() {
        return requests.stream().map(Asked::url).toList();
    }

    List<Asked> asked() {
        return List.copyOf(requests);
    }

    record Asked(HttpUrl url, Headers headers, String body) {}

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    record Reply(int status, String json) {
        static Reply ok(String json) {
            return new Reply(200, json);
        }
    }
}
