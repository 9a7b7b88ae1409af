package io.rowtap.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.stream.IntStream;
import okhttp3.HttpUrl;

/** Serves ready-made pages of orders on loopback: {@code ?after=<id>}. It also gives any schema an id. */
final class OrdersApi implements AutoCloseable {
    private final HttpServer server;

    OrdersApi(Orders orders, int rows, int pageSize) throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        List<byte[]> pages = IntStream.rangeClosed(0, rows / pageSize)
                .mapToObj(page -> orders.page(page * pageSize, page * pageSize < rows ? pageSize : 0))
                .toList();
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                String after = HttpUrl.get(url() + exchange.getRequestURI()).queryParameter("after");
                byte[] page = pages.get(after == null ? 0 : Integer.parseInt(after) / pageSize);
                exchange.getResponseHeaders().set("Content-Type", orders.mediaType());
                exchange.sendResponseHeaders(200, page.length);
                for (int from = 0; from < page.length; from += 1 << 16) {
                    exchange.getResponseBody().write(page, from, Math.min(1 << 16, page.length - from));
                }
            }
        });
        server.createContext("/subjects", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write("{\"id\":1}".getBytes(UTF_8));
            }
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
