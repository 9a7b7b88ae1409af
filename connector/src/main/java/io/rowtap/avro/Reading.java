package io.rowtap.avro;

import java.io.IOException;
import org.apache.avro.io.BinaryDecoder;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** The Connect schema of an Avro schema, and how to read its values. */
record Reading(Schema schema, Reader reader) {
    @FunctionalInterface
    interface Reader {
        @Nullable
        Object read(BinaryDecoder in) throws IOException;
    }
}
