package io.rowtap.connect;

import io.rowtap.output.Message;
import io.rowtap.row.Column;
import io.rowtap.row.ColumnType;
import io.rowtap.row.FieldNames;
import io.rowtap.row.Layout;
import io.rowtap.row.LayoutCache;
import io.rowtap.row.Row;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Turns rows into Connect's records. Converters cache by schema instance, so each layout gets its schemas once. */
public final class Records {
    private static final long DAY_MS = Duration.ofDays(1).toMillis();

    private static final String MICRO_TIMESTAMP = "io.debezium.time.MicroTimestamp";
    private static final String MICRO_TIME = "io.debezium.time.MicroTime";

    private final Map<Layout, Schemas> known = new ConcurrentHashMap<>();

    public List<SourceRecord> convert(List<Message> messages) {
        return convert(messages, null);
    }

    List<SourceRecord> convert(List<Message> messages, @Nullable Runnable delivered) {
        List<SourceRecord> records = new ArrayList<>(messages.size());
        LayoutCache<Schemas> schemas = new LayoutCache<>(layout -> known.computeIfAbsent(layout, Schemas::new));
        for (Message message : messages) {
            records.add(schemas.get(message.row().layout()).record(message, delivered));
        }
        return records;
    }

    private static final class Schemas {
        private final Schema value;
        private final @Nullable Schema key;
        private final Field[] fields;
        private final Field[] keyFields;
        private final int[] keyColumns;

        Schemas(Layout layout) {
            String name = FieldNames.legal(layout.table());
            this.keyColumns = layout.keyIndexes();
            this.value = struct(name, layout.columns());
            this.key = keyColumns.length == 0
                    ? null
                    : struct(
                            name + "_key",
                            layout.columns().stream().filter(Column::key).toList());
            this.fields = namelessFields(value);
            this.keyFields = key == null ? new Field[0] : namelessFields(key);
        }

        SourceRecord record(Message message, @Nullable Runnable delivered) {
            Row row = message.row();
            Struct keyStruct = null;
            if (key != null) {
                keyStruct = new Struct(key);
                for (int i = 0; i < keyColumns.length; i++) {
                    put(keyStruct, keyFields[i], row.get(keyColumns[i]));
                }
            }
            Struct struct = row.deleted() ? null : new Struct(value);
            for (int i = 0; struct != null && i < fields.length; i++) {
                put(struct, fields[i], row.get(i));
            }
            return new RowRecord(message, keyStruct, struct, delivered);
        }
    }

    /** The fields without their names. Given a name, {@link Struct#put} builds an error message on every call. */
    private static Field[] namelessFields(Schema struct) {
        return struct.fields().stream()
                .map(field -> new Field(null, field.index(), field.schema()))
                .toArray(Field[]::new);
    }

    private static void put(Struct struct, Field field, @Nullable Object value) {
        if (value != null) {
            struct.put(field, forConnect(value, field.schema()));
        }
    }

    @SuppressWarnings("JavaUtilDate") // Connect's logical types are defined on it.
    private static Object forConnect(Object value, Schema schema) {
        if (value instanceof Instant instant) {
            return MICRO_TIMESTAMP.equals(schema.name())
                    ? (Object) (instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000)
                    : new java.util.Date(instant.toEpochMilli());
        } else if (value instanceof LocalDate date) {
            return new java.util.Date(date.toEpochDay() * DAY_MS);
        } else if (value instanceof LocalTime time) {
            return MICRO_TIME.equals(schema.name())
                    ? (Object) (time.toNanoOfDay() / 1000)
                    : new java.util.Date(time.toNanoOfDay() / 1_000_000);
        }
        return value;
    }

    private static Schema struct(String name, List<Column> columns) {
        SchemaBuilder struct = SchemaBuilder.struct().name(name);
        columns.forEach(column ->
                struct.field(column.name(), field(column.type()).optional().build()));
        return struct.build();
    }

    private static SchemaBuilder field(ColumnType type) {
        return switch (type.base()) {
            case STRING -> SchemaBuilder.string();
            case LONG -> SchemaBuilder.int64();
            case DOUBLE -> SchemaBuilder.float64();
            case DECIMAL ->
                Decimal.builder(type.scale()).parameter("connect.decimal.precision", String.valueOf(type.precision()));
            case BOOLEAN -> SchemaBuilder.bool();
            case DATE -> org.apache.kafka.connect.data.Date.builder();
            case TIME ->
                type.isInMicros() ? SchemaBuilder.int64().name(MICRO_TIME).version(1) : Time.builder();
            case DATETIME ->
                type.isInMicros() ? SchemaBuilder.int64().name(MICRO_TIMESTAMP).version(1) : Timestamp.builder();
        };
    }
}
