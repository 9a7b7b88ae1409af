package io.rowtap.cli.draft;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * An RSD for {@code generate} to print.
 *
 * @param connections the connection values that have taken the place of its secrets, each with its secret
 */
public record ShareableRsd(RsdDocument document, Map<String, Literal> connections) {
    public static ShareableRsd of(String table, RsdDocument inClear, List<Literal> secrets) {
        Map<String, Literal> connections = new LinkedHashMap<>();
        RsdDocument document = inClear;
        for (Literal secret : RsdSecrets.longestFirst(secrets)) {
            document = RsdSecrets.hide(document, secret, (name, value) -> {
                Literal kept = new Literal(secret.kind(), secret.name(), value, secret.secrecy());
                String own = TableName.firstFree(
                        RsdSecrets.connectionName(table, name),
                        any -> connections.containsKey(any)
                                ? connections.get(any).value().equals(value)
                                : !inClear.text().contains("connection." + any));
                connections.put(own, kept);
                return own;
            });
        }
        for (Literal secret : secrets) {
            RsdSecrets.checkNotGained(new RsdDocument(""), document, secret);
        }
        for (String name : connections.keySet()) {
            document = document.plusComment("Set connection." + name + " in the connector's config.");
        }
        return new ShareableRsd(document, connections);
    }
}
