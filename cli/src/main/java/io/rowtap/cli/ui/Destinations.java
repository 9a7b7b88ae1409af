package io.rowtap.cli.ui;

import io.rowtap.cli.deploy.MaskedConfig;
import io.rowtap.cli.draft.RsdDocument;
import io.rowtap.cli.draft.RsdSecrets;
import io.rowtap.cli.draft.TableName;
import io.rowtap.rsd.vendor.ScriptSettings;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** Tells where a profile's tables send their requests, and so their secrets, by the settings and secrets of one moment. */
final class Destinations {
    private final Map<String, String> ofAllTables = new HashMap<>();
    private final NavigableMap<String, String> ofSingleTables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, String> secrets;

    /** @param settings those of connector.json */
    Destinations(Map<String, String> settings, Secrets secrets) {
        this.secrets = secrets.values();
        settings.forEach((key, value) -> {
            if (key.regionMatches(true, 0, "table.", 0, 6)) {
                ofSingleTables.put(key, value);
            } else if (tells(key, value)) {
                ofAllTables.put(key, value);
            }
        });
    }

    static Destinations of(ProfileFolder profile) {
        return new Destinations(profile.connectorSettings(), profile.secrets());
    }

    /** By their names. */
    Map<String, String> secrets() {
        return secrets;
    }

    /** The reference that Deploy writes for a connection value says no more than its name does. */
    private static boolean tells(String key, String value) {
        return !ScriptSettings.CONNECTION.matches(key) || !MaskedConfig.isReference(value);
    }

    Set<String> originsOf(String file, RsdDocument table) {
        String prefix = TableName.key(ProfileFolder.tableOf(file), "");
        Map<String, String> config = new HashMap<>(ofAllTables);
        ofSingleTables
                .subMap(prefix, prefix + Character.MAX_VALUE)
                .forEach((key, value) -> config.put(key.substring(prefix.length()), value));
        config.entrySet().removeIf(setting -> !tells(setting.getKey(), setting.getValue()));
        return RsdSecrets.origins(table, config, secrets);
    }
}
