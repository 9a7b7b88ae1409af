package io.rowtap.cli.deploy;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.rowtap.RowtapException;
import io.rowtap.cli.deploy.ConnectRequests.ConnectReply;
import io.rowtap.cli.kafka.Traces;
import io.rowtap.text.Redactor;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import okhttp3.HttpUrl;

/**
 * A Connect cluster's REST API. All text that it gives is redacted. An answer counts only if it has what
 * Connect always puts into it, so that no other server passes for a worker.
 */
public final class ConnectClient {
    private static final int STOP_TRIES = 20;

    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    /** How long a status must hold: it may be from before an update, or of a task that is about to fail. */
    private static final Duration STEADY = Duration.ofSeconds(3);

    private final ConnectRequests requests;
    private final Redactor redactor;

    /** The state is the connector's if its tasks share it, else STARTING; ABSENT if there is no such connector. */
    public record Status(String state, int tasks, List<String> failures) {
        public boolean isSettled() {
            return !failures.isEmpty() || state.matches("PAUSED|STOPPED") || (state.equals("RUNNING") && tasks > 0);
        }
    }

    public ConnectClient(ConnectAccess access, Redactor redactor) {
        this.requests = new ConnectRequests(access, redactor);
        this.redactor = redactor;
    }

    /** Has the worker validate a config, and then creates or updates its connector. */
    public void deploy(Map<String, String> config) throws IOException, InterruptedException {
        validate(config);
        put(config);
    }

    /** As {@link #deploy}, for a config that has been validated. Says whether the connector is new. */
    public boolean put(Map<String, String> config) throws IOException, InterruptedException {
        String name = requireNonNull(config.get("name"));
        ConnectReply answer = requests.send("PUT", url(name, "config"), config);
        requests.require(
                answer,
                body -> body.path("name").isTextual() && body.path("config").isObject());
        if (answer.status() != 201) {
            // Connect leaves a failed task as it is if the config is the same.
            requests.require(
                    requests.send("POST", url(name, "restart").query("includeTasks=true&onlyFailed=true"), Map.of()));
        }
        return answer.status() == 201;
    }

    /** Waits until a connector runs, or is paused or stopped. Throws if it fails. */
    public Status awaitSteady(String name) throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(TIMEOUT);
        Instant since = Instant.now();
        Status last = status(name);
        while (!last.isSettled() || Instant.now().isBefore(since.plus(STEADY))) {
            if (Instant.now().isAfter(deadline)) {
                throw new RowtapException(
                        name + " is not running after " + TIMEOUT.toMinutes() + " minutes. See the workers' logs");
            }
            Thread.sleep(200);
            Status now = status(name);
            since = now.equals(last) ? since : Instant.now();
            last = now;
        }
        if (!last.failures().isEmpty()) {
            throw new RowtapException(name + " has failed:\n" + String.join("\n", last.failures()));
        }
        return last;
    }

    /** The names of Rowtap's connectors. */
    public List<String> connectors() throws IOException, InterruptedException {
        return connectors(PortableConfig::isRowtaps);
    }

    /** The names of the connectors whose configs pass a test. */
    public List<String> connectors(Predicate<Map<String, String>> test) throws IOException, InterruptedException {
        JsonNode all = requests.require(
                requests.send("GET", requests.url("connectors").query("expand=info"), null),
                body -> body.isObject() && body.valueStream().allMatch(JsonNode::isObject));
        return all.propertyStream()
                .filter(connector -> test.test(texts(connector.getValue().at("/info/config"))))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    /** With its references to secrets unresolved; empty if there is no such connector. It is not redacted. */
    public Optional<Map<String, String>> config(String name) throws IOException, InterruptedException {
        ConnectReply answer = requests.send("GET", url(name, "config"), null);
        if (answer.status() == 404) {
            // Any server may answer so, but only Connect also lists its connectors.
            ConnectReply list = requests.send("GET", requests.url("connectors"), null);
            if (list.status() == 404 || !answer.body().has("error_code")) {
                throw requests.notConnect();
            }
            requests.require(list, JsonNode::isArray);
            return Optional.empty();
        }
        return Optional.of(texts(requests.require(answer, body -> body.has("connector.class"))));
    }

    private static Map<String, String> texts(JsonNode config) {
        Map<String, String> texts = new LinkedHashMap<>();
        config.forEachEntry((key, value) -> texts.put(key, value.asText("")));
        return texts;
    }

    /** Each task's config. */
    JsonNode tasks(String name) throws IOException, InterruptedException {
        return requests.require(requests.send("GET", url(name, "tasks"), null), JsonNode::isArray);
    }

    /** The states of a connector and of its tasks; missing until a worker has started it. */
    JsonNode states(String name) throws IOException, InterruptedException {
        ConnectReply answer = requests.send("GET", url(name, "status"), null);
        return answer.status() == 404
                ? MissingNode.getInstance()
                : requests.require(answer, body -> body.has("connector"));
    }

    /** The stored offsets, each with its partition. */
    JsonNode offsets(String name) throws IOException, InterruptedException {
        return requests.require(requests.send("GET", url(name, "offsets"), null), body -> body.has("offsets"))
                .path("offsets");
    }

    /** Restarts a connector and all its tasks. */
    public void restart(String name) throws IOException, InterruptedException {
        requests.require(requests.send("POST", url(name, "restart").query("includeTasks=true"), Map.of()));
    }

    public void pause(String name) throws IOException, InterruptedException {
        requests.require(requests.send("PUT", url(name, "pause"), Map.of()));
    }

    public void resume(String name) throws IOException, InterruptedException {
        requests.require(requests.send("PUT", url(name, "resume"), Map.of()));
    }

    /** Connect resets only a connector that has stopped. It is resumed whatever comes of that. */
    public void resetOffsets(String name) throws IOException, InterruptedException {
        requests.require(requests.send("PUT", url(name, "stop"), Map.of()));
        try {
            ConnectReply answer = requests.send("DELETE", url(name, "offsets"), null);
            for (int tries = 1; answer.status() / 100 != 2 && tries < STOP_TRIES; tries++) {
                Thread.sleep(500);
                answer = requests.send("DELETE", url(name, "offsets"), null);
            }
            requests.require(answer);
        } finally {
            resume(name);
        }
    }

    /** Breaks off the requests that are under way. */
    public void abort() {
        requests.abort();
    }

    /** Throws if the worker finds mistakes in a config. */
    public void validate(Map<String, String> config) throws IOException, InterruptedException {
        List<String> errors = mistakesIn(config);
        if (!errors.isEmpty()) {
            throw new RowtapException(
                    "the worker refuses the config, and nothing was changed:\n" + String.join("\n", errors));
        }
    }

    /** Each starts with its key. */
    List<String> mistakesIn(Map<String, String> config) throws IOException, InterruptedException {
        String plugin = requireNonNull(config.get("connector.class"));
        JsonNode verdict = requests.require(
                requests.send("PUT", requests.url("connector-plugins", plugin, "config/validate"), config),
                body -> body.has("error_count"));
        List<String> errors = new ArrayList<>();
        for (JsonNode setting : verdict.path("configs")) {
            String key = setting.at("/value/name").asText();
            setting.at("/value/errors")
                    .valueStream()
                    .map(JsonNode::asText)
                    .map(error -> error.startsWith(key + ": ") ? error : key + ": " + error)
                    .forEach(error -> errors.add(redactor.redactSecrets(error)));
        }
        return errors;
    }

    private Status status(String name) throws IOException, InterruptedException {
        JsonNode status = states(name);
        if (status.isMissingNode()) {
            return new Status("ABSENT", 0, List.of());
        }
        List<JsonNode> parts = new ArrayList<>(List.of(status.path("connector")));
        status.path("tasks").forEach(parts::add);
        Set<String> states =
                parts.stream().map(part -> part.path("state").asText()).collect(Collectors.toSet());
        List<String> failures = parts.stream()
                .filter(part -> part.path("state").asText().equals("FAILED"))
                .map(part -> Traces.message(part.path("trace").asText()))
                .map(redactor::redactSecrets)
                .toList();
        return new Status(states.size() == 1 ? states.iterator().next() : "STARTING", parts.size() - 1, failures);
    }

    private HttpUrl.Builder url(String connector, String action) {
        return requests.url("connectors", connector, action);
    }
}
