package io.rowtap.avro;

import static java.util.Objects.requireNonNull;

import io.rowtap.Version;
import io.rowtap.avro.SchemaDecoders.Decoding;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.storage.Converter;
import org.jspecify.annotations.Nullable;

/** Avro in Confluent's wire format: a zero byte, the schema's id in the registry, and the value. One task uses one instance. */
public final class AvroConverter implements Converter, Versioned {
    private static final int HEADER_BYTES = 5;
    private static final int MAX_CACHED = 1000;

    /** The key of the cache. It is cheap, as Connect's schemas compare by identity first and keep their hash. */
    private record Subject(String topic, Schema schema) {}

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Encoding(byte[] header, ValueWriter writer) {}

    private final Map<Subject, Encoding> encodings = new HashMap<>();
    private final Map<Integer, Decoding> decodings = new HashMap<>();
    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private @Nullable BinaryEncoder encoder;
    private @Nullable Registry registry;
    private String subjectSuffix = "";
    private boolean metaData;

    @Override
    public String version() {
        return Version.current();
    }

    @Override
    public ConfigDef config() {
        return RegistrySettings.DEFINITION;
    }

    @Override
    public void configure(Map<String, ?> settings, boolean isKey) {
        RegistrySettings parsed = new RegistrySettings(settings);
        registry = new Registry(parsed);
        metaData = parsed.hasMetaData();
        subjectSuffix = isKey ? "-key" : "-value";
    }

    @Override
    public synchronized byte @Nullable [] fromConnectData(
            String topic, @Nullable Schema schema, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        if (schema == null) {
            throw new DataException(
                    "A value for " + topic + " has no schema, and Avro needs one. Use JsonConverter for it");
        }
        Encoding encoding = cached(encodings, new Subject(topic, schema), this::register);
        BinaryEncoder out = EncoderFactory.get().binaryEncoder(buffer, encoder);
        encoder = out;
        buffer.reset();
        try {
            out.writeFixed(encoding.header);
            encoding.writer.write(value, out);
            out.flush();
        } catch (IOException | ClassCastException e) {
            throw new DataException("A value for " + topic + " does not fit its schema", e);
        }
        return buffer.toByteArray();
    }

    private Encoding register(Subject subject) {
        try {
            // Confluent's makes a union of an optional schema. To follow it would give the keys in existing topics
            // other bytes.
            String avro = new AvroSchemas(metaData).required(subject.schema).toString();
            int id = requireNonNull(registry).idOf(subject.topic + subjectSuffix, avro);
            byte[] header = ByteBuffer.allocate(HEADER_BYTES).putInt(1, id).array();
            return new Encoding(header, ValueWriter.ofWhole(subject.schema));
        } catch (AvroRuntimeException e) {
            throw new DataException("The schema for " + subject.topic + " is not valid in Avro: " + e.getMessage(), e);
        }
    }

    @Override
    public synchronized SchemaAndValue toConnectData(String topic, byte @Nullable [] bytes) {
        if (bytes == null) {
            return SchemaAndValue.NULL;
        }
        if (bytes.length < HEADER_BYTES || bytes[0] != 0) {
            throw new DataException("A record of " + topic
                    + " does not start with a zero byte and a schema id. Check which converter wrote it");
        }
        try {
            Decoding decoding = cached(decodings, ByteBuffer.wrap(bytes).getInt(1), this::lookUp);
            BinaryDecoder in =
                    DecoderFactory.get().binaryDecoder(bytes, HEADER_BYTES, bytes.length - HEADER_BYTES, null);
            Object value = decoding.reader().read(in);
            if (!in.isEnd()) {
                throw new IOException("bytes are left after the value");
            }
            return new SchemaAndValue(decoding.schema(), value);
        } catch (IOException | AvroRuntimeException | IndexOutOfBoundsException e) {
            String remedy = "Check that schema.registry.url is the writer's registry";
            throw new DataException("A record of " + topic + " does not fit the schema that it names. " + remedy, e);
        }
    }

    private Decoding lookUp(int id) {
        String avro = requireNonNull(registry).schemaOf(id);
        return new SchemaDecoders(metaData).ofWhole(new org.apache.avro.Schema.Parser().parse(avro));
    }

    private static <K, V> V cached(Map<K, V> cache, K key, Function<K, V> make) {
        if (cache.size() > MAX_CACHED) {
            cache.clear();
        }
        return cache.computeIfAbsent(key, make);
    }
}
