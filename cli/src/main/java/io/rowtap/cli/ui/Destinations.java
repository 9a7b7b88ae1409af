package io.rowtap.cli.ui;

import io.rowtap.cli.deploy.MaskedConfig;
import io.rowtap.cli.draft.RsdDocument;
import io.rowtap.cli.draft.RsdSecrets;
import io.rowtap.cli.draft.TableName;
import io.rowtap.rsd.vendor.ScriptSettings;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Tells where a table's requests go, and so where its secrets would.
 *
 * @param config what the connector gives the table: its settings, inputs and connection values
 */
record Destinations(Map<String, String> config) {
    static Destinations of(ProfileFolder profile, String file) {
        Map<String, String> all = profile.connectorSettings();
        Map<String, String> config = new HashMap<>(all);
        String own = TableName.key(ProfileFolder.tableOf(file), "");
        all.forEach((key, value) -> {
            if (key.regionMatches(true, 0, own, 0, own.length())) {
                config.put(key.substring(own.length()), value);
            }
        });
        // The reference that Deploy writes for a connection value says no more than its name does.
        config.entrySet()
                .removeIf(setting -> ScriptSettings.CONNECTION.matches(setting.getKey())
                        && MaskedConfig.isReference(setting.getValue()));
        profile.secrets()
                .values()
                .forEach((name, value) -> config.put(ScriptSettings.CONNECTION.prefix() + name, value));
        return new Destinations(config);
    }

    Set<String> originsOf(RsdDocument table) {
        return RsdSecrets.origins(table, config);
    }
}
