package io.rowtap.cli.ui;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtap.cli.deploy.Deployment;
import io.rowtap.cli.deploy.PortableConfig;
import io.rowtap.plan.Plan;
import io.rowtap.plan.Problem;
import io.rowtap.rsd.vendor.ScriptSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What the Deploy screen shows of a profile's connector.json.
 *
 * @param settings without those that have a field of their own, or that nobody needs to change
 * @param json for Connect's REST API, with the RSDs inline and no typed secret
 */
record ConnectorView(
        String name,
        DeployTarget target,
        boolean hasPassword,
        Map<String, String> settings,
        List<NeededSecret> secrets,
        String json,
        List<String> problems,
        List<String> hints) {
    record NeededSecret(String key, boolean typed) {}

    static ConnectorView of(ProfileConnector connector, DeployMemory memory) throws IOException {
        Map<String, String> settings = new LinkedHashMap<>(connector.settings());
        settings.keySet().removeAll(Set.of("name", "connector.class", Deployment.PROFILE));

        PortableConfig portable = PortableConfig.of(connector.located());
        var request = new TreeMap<>(Map.of("name", connector.name(), "config", new TreeMap<>(portable.config())));
        List<String> hints = new ArrayList<>();
        portable.files().forEach(file -> hints.add("Every worker needs " + file + "."));
        if (connector.leavesOutOwnTables()) {
            hints.add("The setting location names another profile, so the tables of this folder are left out.");
        }

        Plan plan = Plan.of(PortableConfig.completed(connector.located()));
        // An input that has a value lacks only what the workers fill in.
        var missingInputs = plan.missing().stream()
                .filter(value -> ScriptSettings.INPUT.matches(value.key()) && !settings.containsKey(value.key()));
        return new ConnectorView(
                connector.name(),
                connector.target(),
                memory.password(connector.target()).isPresent(),
                settings,
                connector.secretKeys().stream()
                        .map(key -> new NeededSecret(key, connector.typed(key).isPresent()))
                        .toList(),
                new ObjectMapper().writerWithDefaultPrettyPrinter().writeValueAsString(request.descendingMap()),
                Stream.concat(plan.problems().stream(), missingInputs)
                        .map(Problem::message)
                        .toList(),
                hints);
    }
}
