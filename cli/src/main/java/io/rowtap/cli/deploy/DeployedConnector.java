package io.rowtap.cli.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.rowtap.RowtapException;
import io.rowtap.cli.draft.TableName;
import io.rowtap.cli.kafka.Traces;
import io.rowtap.connect.RowtapSourceConnector;
import io.rowtap.mode.Tracker;
import io.rowtap.offset.OffsetFields;
import io.rowtap.output.Topics;
import io.rowtap.plan.RunSettings;
import io.rowtap.state.Health;
import io.rowtap.state.PositionCodec;
import io.rowtap.text.Spelling;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A connector as Connect's REST API shows it.
 *
 * @param status with the state of the connector and of each task
 * @param tasks with each task's config, which lists its tables
 */
public record DeployedConnector(
        String name, Map<String, String> config, JsonNode status, JsonNode tasks, JsonNode offsets) {
    public static DeployedConnector read(ConnectClient connect, String name) throws IOException, InterruptedException {
        Optional<Map<String, String>> config = connect.config(name);
        if (config.isEmpty() || !PortableConfig.isRowtaps(config.get())) {
            List<String> known = connect.connectors();
            throw new RowtapException("the cluster has no Rowtap connector " + name + "."
                    + Spelling.suggest(name, known) + listed(known));
        }
        return read(connect, name, config.get());
    }

    /** Of a connector whose config has just been read. */
    public static DeployedConnector read(ConnectClient connect, String name, Map<String, String> config)
            throws IOException, InterruptedException {
        return new DeployedConnector(name, config, connect.states(name), connect.tasks(name), connect.offsets(name));
    }

    /**
     * Gives a table a new resync label, and returns the table's proper name.
     *
     * @param from the mark to read from, or null for the beginning
     */
    public String resync(ConnectClient connect, String table, @Nullable String from)
            throws IOException, InterruptedException {
        String own = tableNamed(table);
        Map<String, String> next = new LinkedHashMap<>(config);
        TableName.set(
                next,
                own,
                RunSettings.RESYNC,
                Instant.now().truncatedTo(ChronoUnit.MILLIS).toString());
        // Set to nothing, it turns off one that is given for all tables.
        TableName.set(
                next,
                own,
                RunSettings.RESYNC_FROM,
                from != null ? from : config.containsKey(RunSettings.RESYNC_FROM.key()) ? "" : null);
        connect.deploy(next);
        return own;
    }

    /** The state of whatever runs each table. A connector that has no tasks is known by its offsets. */
    private Map<String, JsonNode> runners() {
        Map<String, JsonNode> runners = new TreeMap<>();
        JsonNode connector = status.path("connector");
        for (JsonNode task : tasks) {
            JsonNode own = status.path("tasks")
                    .valueStream()
                    .filter(state -> state.path("id").equals(task.at("/id/task")))
                    .findFirst()
                    .orElse(MissingNode.getInstance());
            task.path("config")
                    .path(RowtapSourceConnector.TASK_TABLES)
                    .asText()
                    .lines()
                    .forEach(table -> runners.put(table, own));
        }
        if (runners.isEmpty()) {
            offsets.forEach(entry -> Stream.of(PositionCodec.TABLE, Health.PARTITION)
                    .map(entry.path("partition")::path)
                    .filter(JsonNode::isTextual)
                    .forEach(table -> runners.put(table.asText(), connector)));
        }
        if (runners.isEmpty() || connector.path("state").asText().equals("FAILED")) {
            runners.put("", connector);
        }
        return runners;
    }

    /** The proper spelling of a table's name. */
    String tableNamed(String wanted) {
        List<String> names = runners().keySet().stream()
                .map(DeployedConnector::withoutShard)
                .filter(table -> !table.isEmpty())
                .distinct()
                .toList();
        return names.stream()
                .filter(wanted::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new RowtapException(
                        name + " has no table " + wanted + "." + Spelling.suggest(wanted, names) + listed(names)));
    }

    private static String listed(List<String> names) {
        return names.isEmpty() ? "" : " It has " + RowtapException.excerpt(String.join(", ", names));
    }

    /** One with no name stands for the connector itself, where that has failed or has no tables. */
    public List<TableStatus> tables() {
        Map<String, JsonNode> runners = runners();
        return runners.entrySet().stream()
                .map(runner -> statusOf(runner.getKey(), stateOf(runner.getKey(), runner.getValue(), runners)))
                .toList();
    }

    private record State(String word, String message) {}

    private State stateOf(String table, JsonNode runner, Map<String, JsonNode> runners) {
        String word = runner.path("state").asText("starting").toLowerCase(Locale.ROOT);
        if (word.equals(TableStatus.RUNNING)) {
            return healthOf(table)
                    .map(health -> new State(health.state().word(), health.message()))
                    .orElse(new State(word, ""));
        } else if (!word.equals(TableStatus.FAILED)) {
            return new State(word, "");
        }
        String message = Traces.message(runner.path("trace").asText());
        // Only a table of the same task can take the blame, or else no table might count as failed.
        return runners.keySet().stream()
                .filter(other -> runner.has("id") && runner.equals(runners.get(other)))
                .filter(other ->
                        message.startsWith(prefixOfFailure(other)) && !message.startsWith(prefixOfFailure(table)))
                .findFirst()
                .map(culprit -> new State("stopped", "the task has failed at " + withoutShard(culprit)))
                .orElse(new State(word, message));
    }

    private TableStatus statusOf(String table, State state) {
        OffsetFields position = offsetOf(PositionCodec.TABLE, table);
        return new TableStatus(
                name,
                table,
                state.word(),
                healthOf(table)
                        .filter(health -> health.state().word().equals(state.word()))
                        .map(Health::since)
                        .orElse(null),
                state.message().replaceFirst("^" + Pattern.quote(prefixOfFailure(table)), ""),
                position.text(Tracker.MARK).orElse(""),
                position.time(PositionCodec.FINISHED).orElse(null),
                position.has(PositionCodec.SENT) ? position.number(PositionCodec.SENT) : null);
    }

    /** Empty without a status topic, as the offsets then keep the health from when there was one. */
    private Optional<Health> healthOf(String table) {
        String key = Topics.STATUS_TOPIC.key();
        String topic = config.entrySet().stream()
                .filter(setting -> setting.getKey().equalsIgnoreCase(TableName.key(withoutShard(table), key)))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(config.getOrDefault(key, ""));
        return topic.isBlank() ? Optional.empty() : Health.of(offsetOf(Health.PARTITION, table));
    }

    private static String prefixOfFailure(String table) {
        return "Table " + withoutShard(table) + ": ";
    }

    public static String withoutShard(String table) {
        return table.replaceFirst("#\\d+/\\d+$", "");
    }

    private OffsetFields offsetOf(String kind, String table) {
        OffsetFields fields = new OffsetFields();
        offsets.valueStream()
                .filter(entry -> table.equals(entry.path("partition").path(kind).textValue()))
                .forEach(entry -> entry.path("offset").forEachEntry((key, value) -> fields.put(key, value.asText(""))));
        return fields;
    }
}
