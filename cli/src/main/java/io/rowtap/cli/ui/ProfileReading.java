package io.rowtap.cli.ui;

import static java.util.Objects.requireNonNull;

import io.rowtap.RowtapException;
import io.rowtap.cli.draft.RsdDocument;
import io.rowtap.cli.draft.TableName;
import io.rowtap.cli.kafka.Providers;
import io.rowtap.plan.Plan;
import io.rowtap.preview.Preview;
import io.rowtap.rsd.vendor.ScriptSettings;
import io.rowtap.settings.ProviderReference;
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
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;

/** Has the connector's own engine check and read a profile's tables. */
record ProfileReading(ProfileFolder profile) {
    /** Has each secret that these tables use, unless one of them would send it to an origin that it was not given for. */
    Map<String, String> configFor(Collection<String> files) throws IOException {
        Map<String, String> secrets = profile.secrets().values();
        Set<String> used = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Set<String> included = namesInIncludes();
        for (String file : files) {
            RsdDocument table = profile.readLeniently(file);
            Set<String> own = TableSecrets.namesIn(table);
            if (mayInclude(table)) {
                own.addAll(included);
            }
            if (own.stream().anyMatch(secrets::containsKey)) {
                Set<String> origins = Destinations.of(profile, file).originsOf(table);
                secrets.keySet()
                        .removeIf(
                                name -> own.contains(name) && !profile.secrets().isFor(name, origins));
            }
            used.addAll(own);
        }
        Map<String, String> config = new TreeMap<>(
                Map.of(ScriptSettings.LOCATION.key(), profile.path().toString()));
        secrets.forEach((name, secret) -> {
            if (used.contains(name)) {
                config.put(ScriptSettings.CONNECTION.prefix() + name, secret);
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
            profile.parentsOf(profile.readLeniently(family.get(i))).stream()
                    .filter(parent -> !family.contains(parent))
                    .forEach(family::add);
        }
        Map<String, String> config = configFor(family);
        config.replaceAll(ProfileReading::resolved);
        connectorSettings().forEach(config::putIfAbsent);
        config.put(ScriptSettings.TABLES.key(), ProfileFolder.tableOf(file));
        return config;
    }

    /** Those of connector.json, so that a preview is what Kafka will get. Its secrets count where none was entered. */
    private Map<String, String> connectorSettings() {
        Map<String, String> settings = new HashMap<>(profile.connectorSettings());
        settings.replaceAll(ProfileReading::resolved);
        settings.entrySet()
                .removeIf(setting -> ScriptSettings.CONNECTION.matches(setting.getKey())
                        && (profile.secrets()
                                        .has(setting.getKey()
                                                .substring(ScriptSettings.CONNECTION
                                                        .prefix()
                                                        .length()))
                                || ProviderReference.in(setting.getValue(), true)
                                        .findAny()
                                        .isPresent()));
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
