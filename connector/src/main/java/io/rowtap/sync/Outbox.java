package io.rowtap.sync;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;

/**
 * Batches a table's records. It holds the latest one back, because what comes after a row (the next page, the end of the
 * run) is only known later, and no position can be stored without a record to carry it.
 */
final class Outbox {
    private static final long BATCH_CHARACTERS = 2 << 20;

    private final Output output;
    private final int batchSize;

    private List<Message> batch = new ArrayList<>();
    private long characters;

    Outbox(Output output, int batchSize) {
        this.output = output;
        this.batchSize = batchSize;
    }

    void add(Message message) {
        if (batch.size() >= batchSize || characters > BATCH_CHARACTERS) {
            release();
        }
        batch.add(message);
        characters += message.row().weight();
    }

    /** Lets the held record carry a later position; false if none is held. */
    boolean advance(Map<String, String> partition, Map<String, Object> offset) {
        int last = batch.size() - 1;
        if (last < 0 || !batch.get(last).partition().equals(partition)) {
            return false;
        }
        batch.set(last, batch.get(last).at(partition, offset));
        return true;
    }

    /** Sends all but the latest record. */
    void flush() {
        if (batch.size() > 1) {
            Message held = batch.remove(batch.size() - 1);
            release();
            add(held);
        }
    }

    void release() {
        if (batch.isEmpty()) {
            return;
        }
        List<Message> full = batch;

        batch = new ArrayList<>();
        characters = 0;
        try {
            output.emit(full);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }
}
