package io.rowtap.connect;

import io.rowtap.RowtapException;
import io.rowtap.output.Message;
import io.rowtap.output.Output;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** The bounded queue between the threads that read and the task's thread. A paused task fills it, and reading stops. */
final class RecordQueue implements Output {
    private static final int MAX_ROWS = 10_000;
    private static final long MAX_BYTES = 16 << 20;
    /** Connect can only stop a task between polls. */
    private static final long POLL_WAIT_MS = 200;

    private record Batch(Supplier<List<SourceRecord>> records, int rows, long bytes) {}

    /** What Connect has taken of this queue, and Kafka does not have yet. */
    private final ProducerBacklog backlog = new ProducerBacklog();

    private final Records converter = new Records();
    private final Deque<Batch> queue = new ArrayDeque<>();
    private final List<Message> urgent = new ArrayList<>();
    private int rows;
    private long bytes;
    private @Nullable RowtapException failure;
    private long polls;

    @Override
    public void emit(List<Message> messages) throws InterruptedException {
        enqueue(messages, null);
    }

    @Override
    public void emit(List<Message> messages, Runnable delivered) throws InterruptedException {
        enqueue(messages, delivered);
    }

    /** Records are made by the thread that has time: the reader if the task's has work waiting, and else the task's. */
    private void enqueue(List<Message> messages, @Nullable Runnable delivered) throws InterruptedException {
        long size = 0;
        for (Message message : messages) {
            size += message.row().weight();
        }
        List<SourceRecord> made = isEmpty() ? null : converter.convert(messages, delivered);
        put(new Batch(made == null ? () -> converter.convert(messages, delivered) : () -> made, messages.size(), size));
    }

    private synchronized boolean isEmpty() {
        return queue.isEmpty();
    }

    private synchronized void put(Batch batch) throws InterruptedException {
        while (failure != null
                || (!queue.isEmpty() && (rows + batch.rows > MAX_ROWS || bytes + batch.bytes > MAX_BYTES))) {
            wait();
        }
        queue.add(batch);
        rows += batch.rows;
        bytes += batch.bytes;
        notifyAll();
    }

    @Override
    public synchronized void emitFirst(Message message) {
        urgent.add(message);
        notifyAll();
    }

    @Override
    public synchronized void awaitDemand() throws InterruptedException {
        for (long seen = polls; seen == polls; ) {
            wait();
        }
    }

    @Override
    public synchronized void fail(RowtapException cause) {
        failure = failure == null ? cause : failure;
        notifyAll();
    }

    /** Null if there is nothing, or Connect has enough. Urgent records are given even then. */
    @Nullable
    List<SourceRecord> take(int mostRows) throws InterruptedException {
        List<SourceRecord> records = new ArrayList<>();
        takeBatches(backlog.awaitRoom(), mostRows).forEach(batch -> records.addAll(batch.records.get()));
        backlog.add(records.size());
        return records.isEmpty() ? null : records;
    }

    /** Is called for each record that Kafka has acknowledged or Connect has dropped. */
    void acknowledge(SourceRecord record) {
        backlog.remove();
        if (record instanceof RowRecord row && row.delivered != null) {
            row.delivered.run();
        }
    }

    /** A failure is reported only after the rows that were read before it. */
    @SuppressWarnings("WaitNotInLoop") // Waking early only makes Connect poll again.
    private synchronized List<Batch> takeBatches(boolean hasRoom, int mostRows) throws InterruptedException {
        if (!hasRoom && urgent.isEmpty()) {
            return List.of();
        }
        polls++;
        notifyAll();
        if (queue.isEmpty() && urgent.isEmpty() && failure == null) {
            wait(POLL_WAIT_MS);
        }
        if (!urgent.isEmpty()) {
            List<Message> first = List.copyOf(urgent);
            urgent.clear();
            return List.of(new Batch(() -> converter.convert(first), first.size(), 0));
        } else if (queue.isEmpty() && failure != null) {
            throw forConnect(failure);
        }
        // With exactly-once support each poll is a transaction, so batches that have been waiting go together.
        List<Batch> taken = new ArrayList<>();
        int count = 0;
        while (!queue.isEmpty() && (taken.isEmpty() || count + queue.element().rows <= mostRows)) {
            Batch batch = queue.remove();
            taken.add(batch);
            count += batch.rows;
            bytes -= batch.bytes;
        }
        rows -= count;
        notifyAll();
        return taken;
    }

    static ConnectException forConnect(RowtapException cause) {
        ConnectException failure = new ConnectException(cause.getMessage());
        failure.setStackTrace(cause.getStackTrace());
        return failure;
    }
}
