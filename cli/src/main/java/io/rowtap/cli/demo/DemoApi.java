package io.rowtap.cli.demo;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.rowtap.cli.server.Exchanges;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Objects;
import okhttp3.HttpUrl;

/**
 * Serves a {@link Shop}: {@code /orders?updated_since=} as JSON pages that link to the next, and {@code /products} as
 * XML.
 */
public final class DemoApi implements AutoCloseable {
    private static final int PAGE_SIZE = 50;
    private static final String CATALOG = """
            <?xml version="1.0" encoding="UTF-8"?>
            <catalog>
              <product sku="KT-100"><name>Kettle</name><price>49.90</price><launched>2023-04-17</launched></product>
              <product sku="GR-220"><name>Grinder</name><price>129.00</price><launched>2024-01-08</launched></product>
              <product sku="CS-031"><name>Cup &amp; saucer</name><price>14.50</price></product>
            </catalog>
            """;

    private final Shop shop;
    private final HttpServer server;

    public DemoApi(Shop shop, InetSocketAddress address) throws IOException {
        this.shop = shop;
        try {
            server = HttpServer.create(address, 0);
        } catch (BindException e) {
            throw new IOException("The demo API cannot listen on port " + address.getPort() + ": " + e.getMessage(), e);
        }
        server.createContext("/orders", this::serveOrders);
        server.createContext("/products", exchange -> Exchanges.reply(exchange, 200, "application/xml", CATALOG));
        server.start();
    }

    public String url() {
        InetSocketAddress address = server.getAddress();
        var root = new HttpUrl.Builder().scheme("http").host(address.getHostString());
        return root.port(address.getPort()).toString().replaceFirst("/$", "");
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void serveOrders(HttpExchange exchange) throws IOException {
        try {
            Exchanges.reply(exchange, 200, "application/json", page(HttpUrl.get(url() + exchange.getRequestURI())));
        } catch (DateTimeParseException | NumberFormatException e) {
            Exchanges.reply(
                    exchange, 400, "text/plain", "updated_since must be an ISO 8601 time, and after an order's id");
        }
    }

    private String page(HttpUrl request) {
        Instant since = Instant.parse(
                Objects.requireNonNullElse(request.queryParameter("updated_since"), Instant.EPOCH.toString()));
        long after = Long.parseLong(Objects.requireNonNullElse(request.queryParameter("after"), "0"));
        List<Shop.ShopOrder> orders = shop.orders(since, after, PAGE_SIZE);

        ObjectNode page = JsonNodeFactory.instance.objectNode();
        ObjectNode meta = page.putObject("meta").put("currency", "EUR");
        if (orders.size() == PAGE_SIZE) {
            long last = orders.get(PAGE_SIZE - 1).id();
            meta.put("next", "/orders?updated_since=" + since + "&after=" + last);
        }
        ArrayNode list = page.putArray("orders");
        for (Shop.ShopOrder order : orders) {
            list.addObject()
                    .put("id", order.id())
                    .put("total", order.total())
                    .put("shipped", order.shipped())
                    .put("updated_at", order.updatedAt().toString())
                    .putPOJO("customer", order.customer());
        }
        return page.toString();
    }
}
