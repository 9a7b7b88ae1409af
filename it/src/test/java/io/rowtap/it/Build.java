package io.rowtap.it;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where the build has put the things under test. */
final class Build {
    static final Path HOME = Path.of(System.getProperty("rowtap.home")).normalize();
    static final String VERSION = System.getProperty("rowtap.version");
    static final String ARCHIVE_NAME = "rowtap-kafka-connect-rowtap-" + VERSION;
    static final Path ARCHIVE = HOME.resolve("connector/target/" + ARCHIVE_NAME + ".zip");

    private Build() {}

    /** Kafka's jars with the libraries that it ships with, and nothing of Rowtap. */
    static String stockKafka() throws IOException {
        return Files.readString(HOME.resolve("it/stock-kafka/target/classpath")).strip();
    }

    /** A new folder that outlasts the test, so that its logs can be read after a failure. */
    static Path newFolder(String prefix) throws IOException {
        return Files.createTempDirectory(Files.createDirectories(HOME.resolve("it/target/work")), prefix + "-");
    }
}
