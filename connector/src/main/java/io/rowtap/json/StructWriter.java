package io.rowtap.json;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Writes the structs of one flat schema as JSON. It is for one thread at a time. */
final class StructWriter {
    private static final JsonFactory JSON = new JsonFactory().setRootValueSeparator(null);

    /** The builder takes a new block for each struct that outgrows its last one. */
    private static final int USUAL_PAYLOAD_BYTES = 2048;

    private enum ValueFormat {
        STRING,
        WHOLE,
        FLOAT,
        DOUBLE,
        BOOLEAN,
        DATE,
        TIME,
        TIMESTAMP,
        DECIMAL_NUMBER,
        DECIMAL_BYTES
    }

    private record Member(Field field, SerializedString name, ValueFormat format) {}

    private final Member[] members;

    /** The envelope up to its payload, with the schema's text; empty if there is no envelope. */
    private final byte[] start;

    private final ByteArrayBuilder bytes;

    /** Null before the first struct, and after one that was broken off. */
    private @Nullable JsonGenerator idle;

    private StructWriter(Member[] members, byte[] start) {
        this.members = members;
        this.start = start;
        this.bytes = new ByteArrayBuilder(start.length + USUAL_PAYLOAD_BYTES);
    }

    /**
     * A writer that gives these bytes for this struct. The envelope is taken from them, so it is that of the worker's
     * Kafka and its settings. Empty if the schema is not flat, or if the payload would differ.
     */
    static Optional<StructWriter> like(byte[] sample, Struct struct, boolean decimalsAsNumbers) {
        List<Member> members = new ArrayList<>();
        for (Field field : struct.schema().fields()) {
            ValueFormat format =
                    field.schema().defaultValue() == null ? formatOf(field.schema(), decimalsAsNumbers) : null;
            // Jackson escapes a surrogate in a name unless the name is prepared, as these are.
            if (format == null || field.name().chars().anyMatch(c -> Character.isSurrogate((char) c))) {
                return Optional.empty();
            }
            members.add(new Member(field, new SerializedString(field.name()), format));
        }
        Member[] all = members.toArray(Member[]::new);
        byte[] payload = new StructWriter(all, new byte[0]).write(struct);
        int start = payload == null ? 0 : Math.max(0, sample.length - payload.length - 1);
        return Optional.of(new StructWriter(all, Arrays.copyOf(sample, start)))
                .filter(writer -> Arrays.equals(writer.write(struct), sample));
    }

    private static @Nullable ValueFormat formatOf(Schema schema, boolean decimalsAsNumbers) {
        return switch (requireNonNullElse(schema.name(), "")) {
            case Decimal.LOGICAL_NAME -> decimalsAsNumbers ? ValueFormat.DECIMAL_NUMBER : ValueFormat.DECIMAL_BYTES;
            case Date.LOGICAL_NAME -> ValueFormat.DATE;
            case Time.LOGICAL_NAME -> ValueFormat.TIME;
            case Timestamp.LOGICAL_NAME -> ValueFormat.TIMESTAMP;
            default ->
                switch (schema.type()) {
                    case STRING -> ValueFormat.STRING;
                    case INT8, INT16, INT32, INT64 -> ValueFormat.WHOLE;
                    case FLOAT32 -> ValueFormat.FLOAT;
                    case FLOAT64 -> ValueFormat.DOUBLE;
                    case BOOLEAN -> ValueFormat.BOOLEAN;
                    case BYTES, ARRAY, MAP, STRUCT -> null;
                };
        };
    }

    @SuppressWarnings("JavaUtilDate") // Connect's logical types are defined on it.
    private static void write(Object value, Member member, JsonGenerator out) throws IOException {
        Schema schema = member.field.schema();
        switch (member.format) {
            case STRING -> out.writeString((String) value);
            case WHOLE -> out.writeNumber(((Number) value).longValue());
            case FLOAT -> out.writeNumber((float) value);
            case DOUBLE -> out.writeNumber((double) value);
            case BOOLEAN -> out.writeBoolean((boolean) value);
            case DATE -> out.writeNumber(Date.fromLogical(schema, (java.util.Date) value));
            case TIME -> out.writeNumber(Time.fromLogical(schema, (java.util.Date) value));
            case TIMESTAMP -> out.writeNumber(((java.util.Date) value).getTime());
            case DECIMAL_NUMBER -> out.writeNumber((BigDecimal) value);
            case DECIMAL_BYTES -> out.writeBinary(Decimal.fromLogical(schema, (BigDecimal) value));
        }
    }

    /** Null if a field that is required has no value. */
    byte @Nullable [] write(Struct struct) {
        try {
            JsonGenerator out = idle != null ? idle : JSON.createGenerator(bytes);
            idle = null;
            bytes.reset();
            bytes.write(start);
            out.writeStartObject();
            for (Member member : members) {
                Object value = struct.get(member.field);
                out.writeFieldName(member.name);
                if (value != null) {
                    write(value, member, out);
                } else if (member.field.schema().isOptional()) {
                    out.writeNull();
                } else {
                    return null;
                }
            }
            out.writeEndObject();
            if (start.length > 0) {
                out.writeRaw('}');
            }
            out.flush();
            idle = out;
            return bytes.toByteArray();
        } catch (IOException e) {
            throw new DataException("A value cannot be written as JSON", e);
        }
    }
}
