package io.rowtap.cli.ui;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowtap.RowtapException;
import io.rowtap.cli.deploy.ConfigChange;
import io.rowtap.cli.deploy.ConnectClient;
import io.rowtap.cli.deploy.DeployedConnector;
import io.rowtap.cli.deploy.Deployment;
import io.rowtap.cli.deploy.MaskedConfig;
import io.rowtap.cli.deploy.PortableConfig;
import io.rowtap.text.Redactor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/** A profile's connector beside what its cluster has under that name, as of one request. */
record ProfileOnCluster(ProfileConnector connector, ConnectClient connect, Deployment deployment, Redactor redactor) {
    /**
     * @param taken whether the name is that of another profile's connector
     * @param state null unless the connector is there and may be this profile's
     */
    record Look(
            String name,
            String url,
            boolean taken,
            List<String> warnings,
            @Nullable ConnectorState state) {}

    /**
     * What a deployment would do.
     *
     * @param refusal why the worker would not take it, or else empty
     * @param version stands for all that was shown, and has to come back with the consent
     */
    record Review(
            boolean creates,
            boolean own,
            List<String> warnings,
            String refusal,
            List<String> lines,
            List<String> effects,
            List<WorkerSetting> keepable,
            String version) {}

    record WorkerSetting(String key, String text, boolean kept) {}

    static ProfileOnCluster of(ProfileConnector connector, DeployMemory memory)
            throws IOException, InterruptedException {
        Map<String, String> config = connector.located();
        List<String> sent = connector.target().sendSecrets() ? connector.secretKeys() : List.of();
        sent.forEach(key -> connector.typed(key).ifPresent(secret -> config.put(key, secret)));
        PortableConfig portable = PortableConfig.of(config);
        ConnectClient connect =
                new ConnectClient(connector.target().access(connector.profile().path(), memory), portable.redactor());
        connector.profile().activity().onCancel(connect::abort);
        Deployment found = Deployment.of(connect, portable.config());

        // A secret that was sent before the workbench was restarted stays as the worker has it.
        Map<String, String> wanted = new LinkedHashMap<>(portable.config());
        for (String key : found.isOwn() ? sent : List.<String>of()) {
            String running = found.running().get(key);
            boolean unknownHere =
                    connector.typed(key).isEmpty() && MaskedConfig.isReference(wanted.getOrDefault(key, ""));
            if (unknownHere && running != null && !MaskedConfig.isReference(running)) {
                wanted.put(key, running);
                portable.redactor().add(key, running);
            }
        }
        return new ProfileOnCluster(connector, connect, new Deployment(wanted, found.running()), portable.redactor());
    }

    Look look() throws IOException, InterruptedException {
        boolean taken = deployment.otherProfile().isPresent();
        ConnectorState state = deployment.isNew() || taken ? null : ConnectorState.of(deployed(), deployment, redactor);
        return new Look(connector.name(), connector.target().url(), taken, warnings(), state);
    }

    /** Throws unless the connector is the one that the page has shown, and may be this profile's. */
    void requireOperable(JsonNode shown) {
        if (!shown.path("name").asText().equals(connector.name())
                || !shown.path("url").asText().equals(connector.target().url())) {
            throw new RowtapException("The connector's name or address has changed meanwhile, so nothing was done.");
        } else if (deployment.isNew() || deployment.otherProfile().isPresent()) {
            throw new RowtapException("The cluster has no connector " + connector.name() + " of this profile.");
        }
    }

    DeployedConnector deployed() throws IOException, InterruptedException {
        return DeployedConnector.read(connect, connector.name(), deployment.running());
    }

    Review review(JsonNode request) throws IOException, InterruptedException {
        Set<String> kept = kept(request);
        Map<String, String> config = deployment.config(kept);
        String refusal = "";
        try {
            connect.validate(config);
        } catch (RowtapException e) {
            refusal = RowtapException.describe(e);
        }
        ConfigChange change = deployment.change(kept);
        // A mistake would make the difference wrong, and a secret under a misspelled key would be shown.
        List<String> lines = refusal.isEmpty() && !deployment.isNew() ? change.lines() : List.of();
        return new Review(
                deployment.isNew(),
                deployment.isOwn(),
                warnings(),
                refusal,
                lines,
                lines.isEmpty() ? List.of() : change.effects(),
                deployment.keepable().stream()
                        .filter(key -> !deployment.isTuning(key))
                        .map(key -> new WorkerSetting(key, change.present(key), kept.contains(key)))
                        .toList(),
                versionOf(config));
    }

    void deploy(JsonNode request) throws IOException, InterruptedException {
        Map<String, String> config = deployment.config(kept(request));
        if (!request.path("version").asText().equals(versionOf(config))) {
            throw new RowtapException("The profile or the connector has changed since the difference was shown, "
                    + "so nothing was deployed. Look at it again.");
        }
        config.putAll(deployment.tuning(connect));
        connect.deploy(config);
    }

    private Set<String> kept(JsonNode request) {
        if (!request.has("keep")) {
            return deployment.kept();
        }
        Set<String> ticked =
                request.path("keep").valueStream().map(JsonNode::asText).collect(toSet());
        return deployment.keepable().stream()
                .filter(key -> ticked.contains(key) || deployment.isTuning(key))
                .collect(toSet());
    }

    private String versionOf(Map<String, String> config) {
        List<Object> all = List.of(connector.target(), new TreeMap<>(deployment.running()), new TreeMap<>(config));
        return ByteString.encodeString(all.toString(), UTF_8).sha256().hex();
    }

    private List<String> warnings() throws IOException, InterruptedException {
        List<String> warnings = new ArrayList<>();
        if (deployment.isOwn()) {
            return warnings;
        } else if (!deployment.isNew()) {
            warnings.add(deployment
                            .otherProfile()
                            .map(other -> connector.name() + " is the connector of another profile, " + other + ".")
                            .orElse(connector.name() + " does not say which profile it is of, so it may be another's.")
                    + " Deploying replaces it, and takes over its offsets and topics.");
        }
        connect.connectors(config -> connector.id().equals(config.get(Deployment.PROFILE)))
                .forEach(other -> warnings.add("This profile is on the cluster as " + other
                        + ". A connector of another name reads from the beginning, and " + other + " goes on."));
        return warnings;
    }
}
