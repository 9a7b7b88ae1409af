package io.rowtap.cli.ui;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** The actions of the Deploy screen: on a profile's connector.json, and on the connector that it names. */
record Deployer(ProfileFolder profile, DeployMemory memory) {

    Object call(String action, JsonNode request) throws IOException, InterruptedException {
        switch (action) {
            case "connector.json" -> {
                return ConnectorView.of(ProfileConnector.read(profile, memory), memory);
            }
            case "connector.save" -> {
                return save(request);
            }
            case "connector.state" -> {
                return cluster().look();
            }
            case "connector.review" -> {
                return cluster().review(request);
            }
            case "connector.deploy" -> cluster().deploy(request);
            case "connector.restart" -> operable(request).connect().restart(name(request));
            case "connector.pause" -> operable(request).connect().pause(name(request));
            case "connector.resume" -> operable(request).connect().resume(name(request));
            case "connector.reset" -> operable(request).connect().resetOffsets(name(request));
            case "connector.resync" -> {
                ProfileOnCluster cluster = operable(request);
                String from = Api.text(request, "from").strip();
                cluster.deployed().resync(cluster.connect(), Api.text(request, "table"), from.isEmpty() ? null : from);
            }
            default -> throw new IllegalArgumentException("There is no such action.");
        }
        return Map.of();
    }

    private Object save(JsonNode request) throws IOException {
        // Of two pages that save at once, neither may undo the other's change.
        synchronized (memory) {
            ConnectorEdit edit = new ConnectorEdit(ProfileConnector.read(profile, memory), request);
            Optional<ConnectorEdit.Doubt> doubt = edit.doubt();
            return doubt.isPresent() ? doubt.get() : ConnectorView.of(edit.save(memory), memory);
        }
    }

    private ProfileOnCluster cluster() throws IOException, InterruptedException {
        return ProfileOnCluster.of(ProfileConnector.read(profile, memory), memory);
    }

    private ProfileOnCluster operable(JsonNode request) throws IOException, InterruptedException {
        ProfileOnCluster cluster = cluster();
        cluster.requireOperable(request);
        return cluster;
    }

    private static String name(JsonNode request) {
        return Api.text(request, "name");
    }
}
