package io.rowtap.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.core.JsonFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonConverterTest {
    private static final String OURS = JsonConverter.class.getName();
    private static final String KAFKAS = org.apache.kafka.connect.json.JsonConverter.class.getName();
    private static final Path OLDEST_KAFKA = Path.of("target/oldest-kafka");

    @Test
    void itWritesWhatKafkasDoes() {
        SeededRecords records = new SeededRecords();
        for (long seed = 0; seed < 400; seed++) {
            assertThat(records.apply(OURS, seed)).as("seed %d", seed).isEqualTo(records.apply(KAFKAS, seed));
        }
    }

    /** As on a worker, Kafka's has the Jackson that it was released with, and ours has its own. */
    @Test
    void itWritesWhatTheOldestKafkasDoes() throws Exception {
        assumeTrue(Files.isDirectory(OLDEST_KAFKA), "Maven has not copied the oldest Kafka");
        try (Stream<Path> jars = Files.list(OLDEST_KAFKA);
                URLClassLoader worker = new URLClassLoader(
                        jars.map(JsonConverterTest::url).toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
                URLClassLoader plugin = pluginIn(worker)) {
            @SuppressWarnings("unchecked")
            var records = (BiFunction<String, Long, List<String>>) plugin.loadClass(SeededRecords.class.getName())
                    .getConstructor()
                    .newInstance();
            assertThat(plugin.loadClass(KAFKAS)
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .getPath())
                    .contains("connect-json-3.9");
            for (long seed = 0; seed < 200; seed++) {
                assertThat(records.apply(OURS, seed)).as("seed %d", seed).isEqualTo(records.apply(KAFKAS, seed));
            }
        }
    }

    private static URLClassLoader pluginIn(ClassLoader worker) {
        URL[] own = Stream.of(JsonConverter.class, SeededRecords.class, JsonFactory.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        return new URLClassLoader(own, new ClassLoader(worker) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (name.startsWith("com.fasterxml.")) {
                    throw new ClassNotFoundException(name);
                }
                return super.loadClass(name, resolve);
            }
        });
    }

    private static URL url(Path jar) {
        try {
            return jar.toUri().toURL();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Or the comparisons would be of Kafka's with itself. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFlatStructIsWrittenWithoutKafkasAndIsReadBackByIt(boolean schemas) {
        Schema schema =
                SchemaBuilder.struct().field("städte", Schema.INT64_SCHEMA).build();
        Struct struct = new Struct(schema).put("städte", 7L);
        try (JsonConverter converter = new JsonConverter()) {
            converter.configure(Map.of("schemas.enable", schemas), false);
            byte[] written = converter.fromConnectData("t", schema, struct);
            assertThat(StructWriter.like(written, struct, false)).isPresent();
            assertThat(converter.toConnectData("t", written).value())
                    .isEqualTo(schemas ? struct : Map.of("städte", 7L));
        }
    }
}
