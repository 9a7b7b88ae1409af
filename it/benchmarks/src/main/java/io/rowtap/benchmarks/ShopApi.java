package io.rowtap.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import okhttp3.HttpUrl;

/**
 * Serves {@code /order/<id>}, and so many rows by numbered pages of 1,000 at {@code /orders/<count>}, {@code /ids/<count>} and
 * {@code /carts/<count>}. At {@code /edited/<count>} the first order differs in each reply, but for its time. No reply says how
 * it is paged.
 */
public final class ShopApi {
    /** A cart has three lines with two taxes each. */
    static final int ROWS_OF_CART = 10;

    private static final int PAGE = 1000;

    private ShopApi() {}

    /** Takes the port. */
    public static void main(String[] arguments) throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        Map<HttpUrl, byte[]> replies = new ConcurrentHashMap<>();
        AtomicInteger edits = new AtomicInteger();
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0]));
        HttpServer server = HttpServer.create(address, 100);
        server.createContext("/", exchange -> {
            try (exchange) {
                HttpUrl url = HttpUrl.get("http://127.0.0.1" + exchange.getRequestURI());
                byte[] reply = isEdited(url)
                        ? answer(url)
                                .replaceFirst("(?<=\"quantity\":)\\d+", "" + edits.incrementAndGet())
                                .getBytes(UTF_8)
                        : replies.computeIfAbsent(url, first -> answer(first).getBytes(UTF_8));
                exchange.getResponseHeaders().set("Content-Type", "application/json");
                exchange.sendResponseHeaders(200, reply.length);
                exchange.getResponseBody().write(reply);
            }
        });
        server.setExecutor(Executors.newCachedThreadPool());
        server.start();
    }

    private static boolean isEdited(HttpUrl url) {
        return url.pathSegments().get(0).equals("edited") && pageOf(url) == 1;
    }

    private static int pageOf(HttpUrl url) {
        return Math.max(1, Integer.parseInt(requireNonNullElse(url.queryParameter("page"), "1")));
    }

    private static String answer(HttpUrl url) {
        int number = Integer.parseInt(url.pathSegments().get(1));
        String kind = url.pathSegments().get(0);
        IntFunction<String> row = switch (kind) {
            case "ids" -> id -> "{\"id\":" + id + "}";
            case "carts" -> ShopApi::cart;
            default -> id -> Orders.NARROW.order(id).toString();
        };
        int page = pageOf(url);
        return kind.equals("order")
                ? row.apply(number)
                : IntStream.rangeClosed((page - 1) * PAGE + 1, Math.min(number, page * PAGE))
                        .mapToObj(row)
                        .collect(joining(",", "{\"data\":[", "]}"));
    }

    private static String cart(int id) {
        String lines = IntStream.range(3 * id, 3 * id + 3)
                .mapToObj(line -> """
                        {"id":%d,"sku":"S-%1$d","price":%d.25,"taxes":[{"name":"state","rate":0.06},{"name":"city","rate":0.01}]}""".formatted(line, line % 997))
                .collect(joining(","));
        return "{\"id\":%d,\"status\":\"open\",\"lines\":[%s]}".formatted(id, lines);
    }
}
