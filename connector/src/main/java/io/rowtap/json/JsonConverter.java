package io.rowtap.json;

import io.rowtap.Version;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.storage.Converter;
import org.apache.kafka.connect.storage.ConverterConfig;
import org.apache.kafka.connect.storage.ConverterType;
import org.apache.kafka.connect.storage.HeaderConverter;
import org.jspecify.annotations.Nullable;

/**
 * Writes the same bytes as Kafka's JsonConverter, with the same settings, but a flat struct without building a tree or
 * its schema anew. Anything else, and all reading, is left to the worker's own copy of Kafka's.
 */
public final class JsonConverter implements Converter, HeaderConverter, Versioned {
    private static final int MAX_CACHED = 1000;

    // Only bytes and Connect's own types may pass to it: it uses the worker's Jackson, and this plugin has another.
    private final org.apache.kafka.connect.json.JsonConverter kafkas =
            new org.apache.kafka.connect.json.JsonConverter();

    /** Empty for a schema that is left to Kafka's. */
    private final Map<Schema, Optional<StructWriter>> writers = new HashMap<>();

    private boolean decimalsAsNumbers;

    @Override
    public String version() {
        return Version.current();
    }

    @Override
    public ConfigDef config() {
        return kafkas.config();
    }

    @Override
    public synchronized void configure(Map<String, ?> settings) {
        kafkas.configure(settings);
        decimalsAsNumbers =
                String.valueOf(settings.get("decimal.format")).strip().equalsIgnoreCase("numeric");
        writers.clear();
    }

    @Override
    public void configure(Map<String, ?> settings, boolean isKey) {
        Map<String, Object> typed = new HashMap<>(settings);
        typed.put(ConverterConfig.TYPE_CONFIG, (isKey ? ConverterType.KEY : ConverterType.VALUE).getName());
        configure(typed);
    }

    @Override
    public synchronized byte @Nullable [] fromConnectData(
            String topic, @Nullable Schema schema, @Nullable Object value) {
        // A SchemaBuilder can still change.
        if (!(schema instanceof ConnectSchema)
                || !(value instanceof Struct struct)
                || !struct.schema().equals(schema)) {
            return kafkas.fromConnectData(topic, schema, value);
        }
        Optional<StructWriter> writer = writers.get(schema);
        if (writer == null) {
            byte[] written = kafkas.fromConnectData(topic, schema, value);
            if (writers.size() == MAX_CACHED) {
                writers.clear();
            }
            writers.put(schema, StructWriter.like(written, struct, decimalsAsNumbers));
            return written;
        }
        byte[] written = writer.isPresent() ? writer.get().write(struct) : null;
        return written != null ? written : kafkas.fromConnectData(topic, schema, value);
    }

    @Override
    public SchemaAndValue toConnectData(String topic, byte @Nullable [] value) {
        return kafkas.toConnectData(topic, value);
    }

    @Override
    public byte @Nullable [] fromConnectHeader(
            String topic, String key, @Nullable Schema schema, @Nullable Object value) {
        return kafkas.fromConnectHeader(topic, key, schema, value);
    }

    @Override
    public SchemaAndValue toConnectHeader(String topic, String key, byte @Nullable [] value) {
        return kafkas.toConnectHeader(topic, key, value);
    }

    @Override
    public void close() {
        kafkas.close();
    }
}
