package io.rowtap.connect;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Limits the records that Connect has taken and Kafka has not yet acknowledged. Connect keeps each of them in several forms,
 * so a full producer holds 100 MB of heap, or more if it compresses, and every garbage collection copies it.
 *
 * <p>A few thousand keep a nearby broker busy. A distant one, a producer that lingers and an open transaction need more,
 * and show that by their silence, so the limit doubles at each silence and falls while acknowledgements flow.
 */
final class ProducerBacklog {
    static final int LEAST = 3000;
    static final int MOST = 50_000;
    private static final long SILENCE_MS = 10;

    private final AtomicInteger records = new AtomicInteger();
    private volatile int limit = LEAST;
    private volatile @Nullable Thread poller;

    /** What the count would be if nothing had been acknowledged since the last poll. */
    private int lastSeen;

    /** A transaction's records are acknowledged by the thread that polls, and may have to be joined by more first. */
    private volatile boolean acknowledgedByProducer;

    /** Whether Connect should take more records. It waits only briefly, as a task can only be stopped between polls. */
    @SuppressWarnings("WaitNotInLoop") // Waking early only makes Connect poll again.
    synchronized boolean awaitRoom() throws InterruptedException {
        poller = Thread.currentThread();
        int now = records.get();
        boolean flowing = now < lastSeen;
        boolean full = now > limit;
        if (full) {
            wait(SILENCE_MS);
            flowing = records.get() < now;
        }
        long wanted = flowing ? limit - limit / 8 : full ? 2L * limit : limit;
        limit = (int) Math.max(LEAST, Math.min(wanted, acknowledgedByProducer ? MOST : Integer.MAX_VALUE));
        lastSeen = records.get();
        return lastSeen <= limit;
    }

    synchronized void add(int taken) {
        records.addAndGet(taken);
        lastSeen += taken;
    }

    /** Is called for each record that Kafka has acknowledged or Connect has dropped. */
    void remove() {
        if (!acknowledgedByProducer && Thread.currentThread() != poller) {
            acknowledgedByProducer = true;
        }
        if (records.decrementAndGet() == limit) {
            synchronized (this) {
                notifyAll();
            }
        }
    }
}
