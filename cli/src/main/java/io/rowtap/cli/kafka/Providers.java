package io.rowtap.cli.kafka;

import io.rowtap.RowtapException;
import io.rowtap.settings.ProviderReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.provider.EnvVarConfigProvider;
import org.apache.kafka.common.config.provider.FileConfigProvider;

/** The ConfigProviders that the command offers: {@code ${env:NAME}} and {@code ${file:path:key}}. */
public final class Providers {
    private Providers() {}

    static Map<String, String> workerSettings() {
        return Map.of(
                "config.providers", "env,file",
                "config.providers.env.class", EnvVarConfigProvider.class.getName(),
                "config.providers.file.class", FileConfigProvider.class.getName());
    }

    /** The config as a worker would hand it to the connector. If it has no references, no class of Kafka is loaded. */
    public static Map<String, String> resolve(Map<String, String> config) {
        if (config.values().stream().noneMatch(value -> value.contains("${"))) {
            return config;
        }
        config.forEach(Providers::requireReadableFiles);
        return new HashMap<>(new AbstractConfig(new ConfigDef(), config, workerSettings(), false).originalsStrings());
    }

    /** Kafka's own message names only the file. */
    private static void requireReadableFiles(String key, String value) {
        ProviderReference.in(value, false)
                .filter(reference ->
                        reference.provider().equals("file") && !Files.isReadable(Path.of(reference.path())))
                .findFirst()
                .ifPresent(reference -> {
                    throw new RowtapException(key + ": the provider file has given no value for " + reference.variable()
                            + " in " + reference.path() + ", which cannot be read");
                });
    }

    /** Throws if a resolved value still has a reference. Kafka leaves one that has no value, and would send it as a password. */
    public static void requireResolved(String key, String value) {
        ProviderReference.in(value, false).findFirst().ifPresent(reference -> {
            throw new RowtapException(key + ": " + reference.unresolved());
        });
    }
}
