package io.rowtap.json;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.storage.Converter;

/** Has a converter write seeded records. It gives only the JDK's types, so it can run beside another version of Kafka. */
public final class SeededRecords implements BiFunction<String, Long, List<String>> {
    private static final List<String> PIECES = List.of(
            "a", "Zürich", "\"", "\\", "/", "\n", "\u0001", "\u007f", "\u2028", "売", "😀", "\ud83d", "x".repeat(5000));
    private static final List<Double> DOUBLES = List.of(
            0.0, -0.0, 1e7, 2e-3, Double.valueOf("1e23"), Double.MIN_VALUE, Double.NaN, Double.NEGATIVE_INFINITY);
    private static final long DAY = 86_400_000;

    /** For each record its bytes, one to a character, or what was thrown. */
    @Override
    public List<String> apply(String converterClass, Long seed) {
        Random random = new Random(seed);
        Converter converter = create(converterClass);
        converter.configure(
                Map.of(
                        "schemas.enable",
                        random.nextBoolean(),
                        "decimal.format",
                        random.nextBoolean() ? "NUMERIC" : "base64",
                        "replace.null.with.default",
                        random.nextBoolean()),
                random.nextBoolean());
        List<Schema> schemas = List.of(struct(random), struct(random));
        List<String> written = new ArrayList<>();
        for (int i = 0; i < 30; i++) {
            Schema schema = schemas.get(random.nextInt(2));
            Object value =
                    random.nextInt(30) == 0 ? null : value(random.nextInt(30) == 0 ? schemas.get(0) : schema, random);
            try {
                byte[] bytes = converter.fromConnectData("t", random.nextInt(40) == 0 ? null : schema, value);
                written.add(
                        bytes == null ? "no bytes" : new String(bytes, java.nio.charset.StandardCharsets.ISO_8859_1));
            } catch (DataException e) {
                written.add(e.toString().replaceAll("@\\p{XDigit}+", ""));
            }
        }
        return written;
    }

    private static Converter create(String name) {
        try {
            return Class.forName(name)
                    .asSubclass(Converter.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }

    private static Schema struct(Random random) {
        SchemaBuilder struct = SchemaBuilder.struct().name("t").doc(text(random));
        for (int i = random.nextInt(7); i > 0; i--) {
            SchemaBuilder field = random.nextInt(25) == 0 ? unusual(random) : flat(random);
            struct.field(
                    "f" + i + (random.nextInt(8) == 0 ? text(random) : ""),
                    (random.nextInt(5) > 0 ? field.optional() : field).build());
        }
        return (random.nextBoolean() ? struct.optional() : struct).build();
    }

    private static SchemaBuilder flat(Random random) {
        List<SchemaBuilder> all = List.of(
                SchemaBuilder.string(),
                SchemaBuilder.int8(),
                SchemaBuilder.int16(),
                SchemaBuilder.int32(),
                SchemaBuilder.int64().name("micros"),
                SchemaBuilder.float32(),
                SchemaBuilder.float64(),
                SchemaBuilder.bool(),
                Decimal.builder(random.nextInt(20)),
                Date.builder(),
                Time.builder(),
                Timestamp.builder());
        return all.get(random.nextInt(all.size()));
    }

    private static SchemaBuilder unusual(Random random) {
        return List.of(
                        SchemaBuilder.bytes(),
                        SchemaBuilder.array(Schema.STRING_SCHEMA),
                        SchemaBuilder.string().defaultValue("none"))
                .get(random.nextInt(3));
    }

    /** Now and then one that the converter must refuse. */
    @SuppressWarnings("JavaUtilDate")
    private static Object value(Schema schema, Random random) {
        int slip = random.nextInt(40) == 0 ? 1 : 0;
        return switch (String.valueOf(schema.name())) {
            case Decimal.LOGICAL_NAME ->
                BigDecimal.valueOf(
                        (random.nextLong() >> random.nextInt(64)) / 10 * 10,
                        Integer.parseInt(schema.parameters().get("scale")) + slip);
            case Date.LOGICAL_NAME -> new java.util.Date(random.nextInt(-30_000, 30_000) * DAY + slip);
            case Time.LOGICAL_NAME -> new java.util.Date(random.nextLong(DAY) + 2 * DAY * slip);
            case Timestamp.LOGICAL_NAME -> new java.util.Date(random.nextLong() >> 20);
            default ->
                switch (schema.type()) {
                    case STRING -> text(random);
                    case INT8 -> (Object) (byte) random.nextInt();
                    case INT16 -> (Object) (short) random.nextInt();
                    case INT32 -> (Object) random.nextInt();
                    case INT64 -> (Object) (random.nextLong() >> random.nextInt(64));
                    case FLOAT32 -> (Object) Float.intBitsToFloat(random.nextInt());
                    case FLOAT64 ->
                        random.nextBoolean()
                                ? DOUBLES.get(random.nextInt(DOUBLES.size()))
                                : Double.longBitsToDouble(random.nextLong());
                    case BOOLEAN -> random.nextBoolean();
                    case BYTES -> new byte[] {(byte) random.nextInt()};
                    case ARRAY -> List.of(text(random));
                    case MAP, STRUCT -> {
                        Struct struct = new Struct(schema);
                        for (Field field : schema.fields()) {
                            if (random.nextInt(field.schema().isOptional() ? 4 : 40) > 0) {
                                struct.put(field, value(field.schema(), random));
                            }
                        }
                        yield struct;
                    }
                };
        };
    }

    private static String text(Random random) {
        return random.ints(random.nextInt(4), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(joining());
    }
}
