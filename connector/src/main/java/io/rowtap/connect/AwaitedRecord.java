package io.rowtap.connect;

import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** A record whose table waits to hear that Kafka has it. */
final class AwaitedRecord extends SourceRecord {
    final Runnable delivered;

    AwaitedRecord(SourceRecord record, Runnable delivered) {
        super(
                record.sourcePartition(),
                record.sourceOffset(),
                record.topic(),
                record.keySchema(),
                record.key(),
                record.valueSchema(),
                record.value());
        this.delivered = delivered;
    }

    /** With exactly-once support, Connect would report only one of two equal records. */
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }
}
