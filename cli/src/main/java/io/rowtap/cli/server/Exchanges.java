package io.rowtap.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import okhttp3.HttpUrl;

/** Reads and answers a request to one of the JDK's servers. */
public final class Exchanges {
    private Exchanges() {}

    /** A URL that has the request's query, and nothing else of it. */
    public static HttpUrl queryOf(HttpExchange exchange) {
        return HttpUrl.get("http://localhost/?" + exchange.getRequestURI().getRawQuery());
    }

    public static void reply(HttpExchange exchange, int status, String type, String text) throws IOException {
        reply(exchange, status, type, text.getBytes(UTF_8));
    }

    /** Ends the exchange with a body in UTF-8. */
    public static void reply(HttpExchange exchange, int status, String type, byte[] body) throws IOException {
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", type + "; charset=utf-8");
            exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
