package io.rowtap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okio.ByteString;
import org.apache.commons.io.function.Uncheck;

/** An API on loopback that answers by a function and records what it was asked. */
public final class FakeApi implements AutoCloseable {
    static {
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    public record Asked(String method, HttpUrl url, Headers headers, ByteString bytes) {
        public String body() {
            return bytes.utf8();
        }

        public String param(String name) {
            return url.queryParameter(name);
        }

        public int number(String name) {
            return param(name) == null ? 0 : Integer.parseInt(param(name));
        }

        public String header(String name) {
            return headers.get(name);
        }

        public JsonNode json() {
            return Uncheck.get(() -> new ObjectMapper().readTree(body()));
        }

        public String path() {
            return url.encodedPath();
        }
    }

    /** A reply. With a length other than its body's, the connection breaks off. */
    public static final class Answer {
        final int status;
        final byte[] body;
        final Map<String, String> headers = new HashMap<>(Map.of("Content-Type", "application/json"));
        int cutAt = -1;
        boolean stalls;

        public Answer(int status, byte[] body) {
            this.status = status;
            this.body = body;
        }

        public Answer header(String name, Object value) {
            headers.put(name, value.toString());
            return this;
        }

        public Answer cutAt(int bytes) {
            cutAt = bytes;
            return this;
        }

        /** Falls silent after so many bytes, until the API is closed. */
        public Answer stallAt(int bytes) {
            stalls = true;
            return cutAt(bytes);
        }
    }

    public final List<Asked> requests = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private volatile Function<Asked, Object> answers = asked -> status(404, "");

    public FakeApi() {
        this(plainServer());
    }

    public FakeApi(HttpServer server) {
        this.server = server;
        server.setExecutor(threads);
        server.createContext("/", this::handle);
        server.start();
    }

    private static HttpServer plainServer() {
        try {
            return HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** JSON with single quotes for double ones, which is easier to read in a test. */
    public static String json(String singleQuoted, Object... values) {
        return singleQuoted.replace('\'', '"').formatted(values);
    }

    /** Rows with the ids from first to last. */
    public static String rows(int first, int last) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(id -> "{\"id\":" + id + "}")
                .collect(joining(",", "[", "]"));
    }

    public static Answer status(int status, String body) {
        return new Answer(status, body.getBytes(UTF_8));
    }

    public static Answer ok(String body) {
        return status(200, body);
    }

    /** The function gives an Answer, or the text of a 200. */
    public FakeApi answer(Function<Asked, Object> function) {
        answers = function;
        return this;
    }

    public FakeApi always(Object reply) {
        return answer(asked -> reply);
    }

    /** These replies in turn, and then the last one for ever. */
    public FakeApi inTurn(Object... replies) {
        AtomicInteger next = new AtomicInteger();
        return answer(asked -> replies[Math.min(next.getAndIncrement(), replies.length - 1)]);
    }

    public String url() {
        return (server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:"
                + server.getAddress().getPort();
    }

    public Asked last() {
        return requests.get(requests.size() - 1);
    }

    private void handle(HttpExchange exchange) throws IOException {
        Headers.Builder headers = new Headers.Builder();
        exchange.getRequestHeaders()
                .forEach((name, values) -> values.forEach(value -> headers.addUnsafeNonAscii(name, value)));
        Asked asked = new Asked(
                exchange.getRequestMethod(),
                HttpUrl.get(url()).resolve(exchange.getRequestURI().toString()),
                headers.build(),
                ByteString.of(exchange.getRequestBody().readAllBytes()));
        requests.add(asked);
        Answer answer;
        try {
            Object reply = answers.apply(asked);
            answer = reply instanceof Answer given ? given : ok(reply.toString());
        } catch (RuntimeException | AssertionError e) {
            answer = status(400, "the fake API did not expect this: " + e);
        }
        answer.headers.forEach(exchange.getResponseHeaders()::set);
        exchange.sendResponseHeaders(answer.status, answer.body.length == 0 ? -1 : answer.body.length);
        try (OutputStream out = exchange.getResponseBody()) {
            out.write(answer.body, 0, answer.cutAt < 0 ? answer.body.length : answer.cutAt);
            out.flush();
            if (answer.stalls) {
                closed.join();
            }
        }
    }

    @Override
    public void close() {
        closed.complete(null);
        server.stop(0);
        threads.shutdownNow();
    }
}
