package io.rowtap.cli.ui;

import io.rowtap.RowtapException;
import io.rowtap.cli.deploy.ConnectAccess;
import io.rowtap.cli.deploy.ConnectorFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import okhttp3.HttpUrl;

/**
 * Where and how a profile is deployed: the object "deploy" of its connector.json. What is not given is empty.
 *
 * @param cacert a PEM file of authorities, from the profile's folder
 * @param sendSecrets whether typed secrets go to the cluster in place of their references
 */
record DeployTarget(String url, String user, String cacert, boolean sendSecrets) {
    private static final int VERSION = 1;
    private static final ConnectAccess.Remedies REMEDIES =
            new ConnectAccess.Remedies("Enter them under Login and certificate", "CA file");

    static DeployTarget of(Map<String, String> members) {
        String version = members.getOrDefault("version", String.valueOf(VERSION));
        if (!version.equals(String.valueOf(VERSION))) {
            throw new RowtapException(ConnectorFile.NAME + ": deploy has version " + version
                    + ", which this Rowtap does not know. Use the one that wrote it.");
        }
        return new DeployTarget(
                members.getOrDefault("url", ""),
                members.getOrDefault("user", ""),
                members.getOrDefault("cacert", ""),
                Boolean.parseBoolean(members.get("sendSecrets")));
    }

    /** The text of a connector.json, with this target in it. */
    String writtenInto(String text) throws IOException {
        String written = ConnectorFile.withDeploy(text, "version", VERSION);
        written = ConnectorFile.withDeploy(written, "url", url.isEmpty() ? null : url);
        written = ConnectorFile.withDeploy(written, "user", user.isEmpty() ? null : user);
        written = ConnectorFile.withDeploy(written, "cacert", cacert.isEmpty() ? null : cacert);
        return ConnectorFile.withDeploy(written, "sendSecrets", sendSecrets ? true : null);
    }

    ConnectAccess access(Path folder, DeployMemory memory) {
        HttpUrl.Builder address = ConnectAccess.parse(url).newBuilder();
        if (!user.isEmpty()) {
            address.username(user)
                    .password(memory.password(this)
                            .orElseThrow(() -> new RowtapException("Enter the password of " + user
                                    + " under Login and certificate. It is kept only while the workbench runs.")));
        }
        return new ConnectAccess(address.toString(), cacert.isEmpty() ? null : folder.resolve(cacert), REMEDIES);
    }
}
