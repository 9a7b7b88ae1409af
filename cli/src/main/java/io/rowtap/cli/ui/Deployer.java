package io.rowtap.cli.ui;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtap.RowtapException;
import io.rowtap.cli.deploy.ConnectClient;
import io.rowtap.cli.deploy.PortableConfig;
import io.rowtap.cli.display.Display;
import io.rowtap.mode.Tracker;
import io.rowtap.plan.Plan;
import io.rowtap.plan.Problem;
import io.rowtap.row.FieldNames;
import io.rowtap.rsd.vendor.ScriptSettings;
import io.rowtap.state.PositionCodec;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import okhttp3.OkHttpClient;

/** Exports a profile as a connector, deploys it to a Connect cluster, and shows and resets its offsets there. */
record Deployer(ProfileFolder profile, String connector) {
    /** @param files what each worker must have beside the config */
    record Export(String json, List<String> files, List<String> problems, List<String> variables) {}

    record ConnectorState(ConnectClient.Status status, List<TableOffset> offsets) {}

    /** What the page shows of a table's offset. */
    record TableOffset(String table, String mark, String finished, String sent) {
        static TableOffset of(JsonNode partition, JsonNode offset) {
            String table = partition.path(PositionCodec.TABLE).asText();
            String mark = Display.cut(offset.path(Tracker.MARK).asText());
            String sent = offset.has(PositionCodec.SENT)
                    ? String.valueOf(offset.path(PositionCodec.SENT).asLong())
                    : "";
            return new TableOffset(
                    table, mark, offset.path(PositionCodec.FINISHED).asText(), sent);
        }
    }

    Object call(String action, JsonNode request) throws IOException, InterruptedException {
        Plan plan = Plan.of(profile.config());
        if (action.equals("connector.json")) {
            return export(plan);
        }
        boolean sendSecrets = request.path("sendSecrets").asBoolean();
        ConnectClient connect =
                new ConnectClient(Api.text(request, "url").strip(), new OkHttpClient.Builder(), plan.redactor());
        switch (action) {
            case "connector.deploy" ->
                connect.deploy(portableConfig(plan, sendSecrets).config());
            case "connector.reset" -> connect.resetOffsets(connector);
            case "connector.state" -> {}
            default -> throw new IllegalArgumentException("There is no such action.");
        }
        ConnectClient.Status status = connect.status(connector);
        return new ConnectorState(
                status, status.state().equals("ABSENT") ? List.of() : offsets(connect.offsets(connector)));
    }

    private Export export(Plan plan) throws IOException {
        PortableConfig portable = portableConfig(plan, false);
        var connectorFile = new TreeMap<>(Map.of("name", connector, "config", new TreeMap<>(portable.config())));
        var missingInputs = plan.missing().stream().filter(value -> ScriptSettings.INPUT.matches(value.key()));
        String json =
                new ObjectMapper().writerWithDefaultPrettyPrinter().writeValueAsString(connectorFile.descendingMap());
        var problems = Stream.concat(plan.problems().stream(), missingInputs).map(Problem::message);
        var variables = secretKeys(plan).map(Deployer::variable);
        return new Export(json, portable.files(), problems.toList(), variables.toList());
    }

    private static Stream<String> secretKeys(Plan plan) {
        return plan.needs().filter(ScriptSettings.CONNECTION::matches).distinct();
    }

    private static String variable(String key) {
        return FieldNames.legal(key.substring(ScriptSettings.CONNECTION.prefix().length()))
                .toUpperCase(Locale.ROOT);
    }

    /** A secret goes as it was typed only if that is asked for, or if it is itself a reference. */
    private PortableConfig portableConfig(Plan plan, boolean withSecrets) throws IOException {
        Map<String, String> typed = profile.config();
        Map<String, String> config = PortableConfig.named(connector);
        config.put(ScriptSettings.LOCATION.key(), profile.path().toString());
        secretKeys(plan).forEach(key -> {
            String secret = typed.get(key);
            if (withSecrets && secret == null) {
                throw new RowtapException(
                        key + " has no value. Enter it under Secrets, on the Request tab of a table that uses it.");
            }
            boolean asTyped = secret != null && (withSecrets || secret.startsWith("${"));
            config.put(key, asTyped ? secret : "${env:" + variable(key) + "}");
        });
        return PortableConfig.of(config);
    }

    private static List<TableOffset> offsets(JsonNode stored) {
        return stored.valueStream()
                .filter(entry -> entry.path("partition").has(PositionCodec.TABLE))
                .map(entry -> TableOffset.of(entry.path("partition"), entry.path("offset")))
                .toList();
    }
}
