package io.rowtap.cli.deploy;

import java.util.Map;
import java.util.TreeMap;

/** The settings under which a producer carries rows with their schemas fastest. */
public final class ProducerSettings {
    public static final Map<String, String> FASTEST =
            Map.of("batch.size", "524288", "linger.ms", "20", "compression.type", "lz4");

    private static final String OVERRIDE = "producer.override.";

    private ProducerSettings() {}

    /** Whether a key, or a message that starts with one, is of the connector's producer. */
    static boolean isOverride(String text) {
        return text.startsWith(OVERRIDE);
    }

    /** As keys of a connector's config. */
    static Map<String, String> overrides() {
        Map<String, String> overrides = new TreeMap<>();
        FASTEST.forEach((key, value) -> overrides.put(OVERRIDE + key, value));
        return overrides;
    }
}
