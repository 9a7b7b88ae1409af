package io.rowtap.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** A worker's REST API. */
final class ConnectApi {
    private static final String CONNECTOR = "io.rowtap.connect.RowtapSourceConnector";
    private static final ObjectMapper JSON = new ObjectMapper();

    private final HttpClient client;
    private final String url;
    private final Map<String, String> headers;

    ConnectApi(String url) {
        this(url, HttpClient.newBuilder(), Map.of());
    }

    ConnectApi(String url, HttpClient.Builder http, Map<String, String> headers) {
        this.url = url;
        this.client = http.version(HttpClient.Version.HTTP_1_1).build();
        this.headers = headers;
    }

    String url() {
        return url;
    }

    boolean isHealthy() throws InterruptedException {
        try {
            return send("GET", "/health", "").statusCode() == 200;
        } catch (IOException notListening) {
            return false;
        }
    }

    void deploy(String name, Map<String, String> settings) throws IOException {
        call("PUT", "/connectors/" + name + "/config", config(name, settings));
    }

    /** The errors of the validate endpoint, by key. */
    Map<String, String> validate(Map<String, String> settings) throws IOException {
        JsonNode reply = call("PUT", "/connector-plugins/" + CONNECTOR + "/config/validate", config("any", settings));
        Map<String, String> errors = new HashMap<>();
        for (JsonNode config : reply.path("configs")) {
            JsonNode value = config.path("value");
            value.path("errors")
                    .forEach(error -> errors.merge(value.path("name").asText(), error.asText(), String::concat));
        }
        return errors;
    }

    /** A connector's config, as the worker has it. */
    Map<String, String> configOf(String name) throws IOException {
        return JSON.convertValue(call("GET", "/connectors/" + name + "/config", ""), new TypeReference<>() {});
    }

    /** Changes some settings, and waits until the worker has them. */
    void patch(String name, Map<String, String> settings) throws IOException {
        call("PATCH", "/connectors/" + name + "/config", JSON.writeValueAsString(settings));
        await().untilAsserted(() -> assertThat(configOf(name)).containsAllEntriesOf(settings));
    }

    /** The offsets that have been flushed. */
    JsonNode offsets(String name) throws IOException {
        return call("GET", "/connectors/" + name + "/offsets", "").path("offsets");
    }

    void delete(String name) throws IOException {
        call("DELETE", "/connectors/" + name, "");
    }

    /** Sits out rebalances, and fails the test unless the request then succeeds. */
    JsonNode call(String method, String path, String body) throws IOException {
        HttpResponse<String> response = await().atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .until(
                        () -> send(method, path, body),
                        reply -> reply.statusCode() != 409 && !reply.body().contains("rebalanc"));
        assertThat(response.statusCode())
                .as("%s %s: %s", method, path, response.body())
                .isBetween(200, 299);
        return JSON.readTree(response.body());
    }

    private HttpResponse<String> send(String method, String path, String body)
            throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path))
                .header("Content-Type", "application/json")
                .method(method, body.isEmpty() ? BodyPublishers.noBody() : BodyPublishers.ofString(body));
        headers.forEach(request::header);
        return client.send(request.build(), BodyHandlers.ofString());
    }

    private static String config(String name, Map<String, String> settings) throws IOException {
        Map<String, String> config = new HashMap<>(settings);
        config.put("name", name);
        config.put("connector.class", CONNECTOR);
        return JSON.writeValueAsString(config);
    }
}
