package io.rowtap.sync;

import io.rowtap.rows.Row;
import java.util.Map;

/** What a record stores in Connect's offsets. */
record Stamp(Map<String, String> partition, Map<String, Object> offset) {
    Message on(String topic, Row row) {
        return new Message(topic, row, partition, offset);
    }
}
