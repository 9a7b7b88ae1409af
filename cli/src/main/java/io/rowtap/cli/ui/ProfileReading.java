package io.rowtap.cli.ui;

import static java.util.Objects.requireNonNull;

import io.rowtap.RowtapException;
import io.rowtap.cli.deploy.MaskedConfig;
import io.rowtap.cli.draft.GivenValues;
import io.rowtap.cli.draft.RsdDocument;
import io.rowtap.cli.draft.TableName;
import io.rowtap.cli.kafka.Providers;
import io.rowtap.plan.Plan;
import io.rowtap.preview.Preview;
import io.rowtap.rsd.vendor.ScriptSettings;
import io.rowtap.storage.FileRoots;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;

/** Has the connector's own engine check and read a profile's tables, for one request of the page. */
final class ProfileReading {
    private final ProfileFolder profile;
    private final Map<String, String> connectorSettings;

    ProfileReading(ProfileFolder profile) {
        this.profile = profile;
        this.connectorSettings = profile.connectorSettings();
    }

    /** By its key, each secret that these tables use, unless one of them would send it to an origin that it was not given for. */
    Map<String, String> secretsFor(Collection<String> files) throws IOException {
        Secrets secrets = profile.secrets();
        Destinations destinations = new Destinations(connectorSettings, secrets);
        Set<String> included = namesInIncludes();
        Map<String, Boolean> allowed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String file : files) {
            RsdDocument table = profile.readLeniently(file);
            Set<String> own = TableSecrets.namesIn(table);
            if (mayInclude(table)) {
                own.addAll(included);
            }
            if (own.stream().anyMatch(secrets::has)) {
                Set<String> origins = destinations.originsOf(file, table);
                own.forEach(name -> allowed.merge(name, secrets.isFor(name, origins), Boolean::logicalAnd));
            }
        }
        Map<String, String> config = new TreeMap<>();
        destinations.secrets().forEach((name, secret) -> {
            if (allowed.getOrDefault(name, false)) {
                config.put(GivenValues.keyOf(name), secret);
            }
        });
        return config;
    }

    private static boolean mayInclude(RsdDocument table) {
        return table.text().matches("(?is).*\\.rs[bt]\\b.*");
    }

    private Set<String> namesInIncludes() throws IOException {
        Set<String> names = new HashSet<>();
        for (String file : profile.files()) {
            if (ProfileFolder.isScript(file) && !ProfileFolder.isTable(file)) {
                names.addAll(TableSecrets.namesIn(profile.readLeniently(file)));
            }
        }
        return names;
    }

    /** The config that reads one table, with references such as ${env:NAME} filled in. */
    Map<String, String> configOf(String file) throws IOException {
        List<String> family = new ArrayList<>(List.of(file));
        for (int i = 0; i < family.size(); i++) {
            new TableLinks(profile)
                    .parentsOf(profile.readLeniently(family.get(i))).stream()
                            .filter(parent -> !family.contains(parent))
                            .forEach(family::add);
        }
        Map<String, String> config = secretsFor(family);
        config.put(ScriptSettings.LOCATION.key(), profile.path().toString());
        config.replaceAll(ProfileReading::resolved);
        resolvedSettings().forEach(config::putIfAbsent);
        config.put(ScriptSettings.TABLES.key(), ProfileFolder.tableOf(file));
        return config;
    }

    /** Those of connector.json, so that a preview is what Kafka will get. Its secrets count where none was entered. */
    private Map<String, String> resolvedSettings() {
        Map<String, String> settings = new HashMap<>(connectorSettings);
        settings.replaceAll(ProfileReading::resolved);
        settings.entrySet()
                .removeIf(setting -> GivenValues.connectionOf(setting.getKey())
                        .filter(name -> profile.secrets().has(name) || MaskedConfig.hasReference(setting.getValue()))
                        .isPresent());
        return settings;
    }

    /** The same with another text in place of the file's. */
    Map<String, String> configOf(String file, RsdDocument instead) throws IOException {
        Map<String, String> config = configOf(file);
        TableName.set(config, ProfileFolder.tableOf(file), ScriptSettings.RSD, instead.text());
        return config;
    }

    /** One that cannot be filled in stays as it is, and is then a mistake of only the tables that use it. */
    private static String resolved(String key, String value) {
        try {
            return requireNonNull(Providers.resolve(Map.of(key, value)).get(key));
        } catch (RowtapException | ConfigException unreadable) {
            return value;
        }
    }

    Plan plan(String file) throws IOException {
        return Plan.of(configOf(file), roots());
    }

    private FileRoots roots() {
        return new FileRoots(Stream.concat(Stream.of(profile.path()), FileRoots.ofThisProcess().folders().stream())
                .toList());
    }

    /** Runs a preview that the user can cancel, and keeps the refresh token that a provider may give meanwhile. */
    <T> T preview(Map<String, String> config, Function<Preview, T> use) {
        Preview preview = new Preview(config, roots());
        String written = preview.plan().tables().get(0).table().rsd().orElse("");
        preview.plan().redactor().reveal(value -> written.contains(value) && !config.containsValue(value));
        profile.activity().onCancel(preview::abort);
        try {
            return use.apply(preview);
        } finally {
            preview.rotatedTokens().forEach(profile.secrets()::replace);
        }
    }
}
