package io.rowtap.cli.ui;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.rowtap.RowtapException;
import io.rowtap.cli.server.Exchanges;
import io.rowtap.engine.Engine;
import java.io.IOException;
import java.io.InputStream;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * Serves the workbench's page and its API. Any page in the user's browser can send requests to loopback, so each must
 * show by its Host, its Origin and a token that it comes from this one.
 */
public final class Workbench implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Map<String, String> MEDIA_TYPES =
            Map.of("html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");
    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
                    "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
            "X-Content-Type-Options", "nosniff",
            "Referrer-Policy", "no-referrer",
            "Cache-Control", "no-store");

    private final String token = UUID.randomUUID().toString().replace("-", "");
    private final ExecutorService threads = Executors.newCachedThreadPool(Engine.threads("workbench"));
    private final HttpServer server;
    private final Api api;
    private final Map<String, Activity> underWay = new ConcurrentHashMap<>();

    public Workbench(Path folder, int port) throws IOException {
        api = new Api(new Profiles(folder));
        System.setProperty("sun.net.httpserver.nodelay", "true");
        try {
            server = HttpServer.create(
                    new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port), 0);
        } catch (BindException e) {
            throw new IOException(
                    "The workbench cannot listen on port " + port + ": " + e.getMessage() + ". Choose another --port",
                    e);
        }
        server.setExecutor(threads);
        server.createContext("/", this::handle);
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/?token=" + token;
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            var headers = exchange.getRequestHeaders();
            String host = String.valueOf(headers.getFirst("Host"));
            String origin = requireNonNullElse(headers.getFirst("Origin"), "http://" + host);
            HttpUrl url = Exchanges.queryOf(exchange);
            String path = exchange.getRequestURI().getPath();
            int port = server.getAddress().getPort();
            boolean own = host.matches("(127\\.0\\.0\\.1|localhost):" + port) && origin.equals("http://" + host);
            if (own && path.matches("/[a-z-]+\\.(js|css|svg)")) {
                serve(exchange, path);
            } else if (own && path.equals("/") && isToken(url.queryParameter("token"))) {
                serve(exchange, "/index.html");
            } else if (own && path.startsWith("/api/") && isToken(headers.getFirst("X-Rowtap-Token"))) {
                answer(exchange, path.substring("/api/".length()), url);
            } else {
                String refusal = "Open the address that rowtap ui printed, with its token.";
                send(exchange, 403, "text/plain", refusal.getBytes(UTF_8));
            }
        }
    }

    private boolean isToken(@Nullable String given) {
        return given != null && MessageDigest.isEqual(given.getBytes(UTF_8), token.getBytes(UTF_8));
    }

    private static void serve(HttpExchange exchange, String path) throws IOException {
        try (InputStream file = Workbench.class.getResourceAsStream("/workbench" + path)) {
            String type = MEDIA_TYPES.getOrDefault(path.replaceFirst(".*\\.", ""), "text/plain");
            send(exchange, file == null ? 404 : 200, type, file == null ? new byte[0] : file.readAllBytes());
        }
    }

    private void answer(HttpExchange exchange, String action, HttpUrl url) throws IOException {
        Object result;
        int status = 200;
        String id = String.valueOf(exchange.getRequestHeaders().getFirst("X-Rowtap-Request"));
        try (Activity activity = new Activity()) {
            underWay.put(id, activity);
            InputStream body = exchange.getRequestBody();
            result = switch (action) {
                case "upload" ->
                    api.profiles()
                            .open(String.valueOf(url.queryParameter("profile")), activity)
                            .upload(String.valueOf(url.queryParameter("file")), body);
                case "progress" -> activityOf(body).map(Activity::progress).orElse("");
                case "cancel" -> activityOf(body).map(Activity::cancel).orElse(false);
                default -> api.call(action, JSON.readTree(body), activity);
            };
        } catch (IOException | InterruptedException | RuntimeException e) {
            status = 400;
            result = Map.of("error", e instanceof FileSystemException ? e.toString() : RowtapException.describe(e));
        } finally {
            underWay.remove(id);
        }
        send(exchange, status, "application/json", JSON.writeValueAsBytes(result));
    }

    private Optional<Activity> activityOf(InputStream request) throws IOException {
        return Optional.ofNullable(underWay.get(Api.text(JSON.readTree(request), "id")));
    }

    private static void send(HttpExchange exchange, int status, String type, byte[] body) throws IOException {
        HEADERS.forEach(exchange.getResponseHeaders()::set);
        Exchanges.reply(exchange, status, type, body);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
