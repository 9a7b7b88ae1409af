package io.rowtap.cli.deploy;

import java.util.Map;
import java.util.TreeMap;

/** The settings under which a producer carries rows with their schemas fastest. */
public final class ProducerSettings {
    public static final Map<String, String> FASTEST =
            Map.of("batch.size", "262144", "linger.ms", "20", "compression.type", "lz4");

    private ProducerSettings() {}

    /** As keys of a connector's config. */
    static Map<String, String> overrides() {
        Map<String, String> overrides = new TreeMap<>();
        FASTEST.forEach((key, value) -> overrides.put("producer.override." + key, value));
        return overrides;
    }
}
