package io.rowtap.source;

import io.rowtap.Stop;
import java.time.Duration;

/** Counts one table's requests and, under {@code concurrency=auto}, holds them to its {@link LoadLimit}. Any thread may use it. */
public final class InFlight {
    /** A longer wait is the table's own, which reports it and can give up its thread. */
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

    private final Concurrency setting;
    private final LoadLimit load;
    private int count;
    private long pausedUntil = System.nanoTime();

    /** A request's leave to go. Closing it lets the next one. */
    public final class Turn implements AutoCloseable {
        private final int inFlight = ++count;
        private final long start = System.nanoTime();

        public void answered() {
            synchronized (InFlight.this) {
                load.answered(inFlight, System.nanoTime() - start);
            }
        }

        /**
         * The source has said that it is too busy.
         *
         * @param pause for which it has asked that no request be made
         * @return whether that may be due to the others that were under way, so that it is worth asking again
         */
        public boolean refused(Duration pause) {
            synchronized (InFlight.this) {
                load.refused(inFlight);
                if (inFlight == 1 || pause.compareTo(LONGEST_PAUSE) > 0) {
                    return false;
                }
                long until = System.nanoTime() + pause.toNanos();
                pausedUntil = until - pausedUntil > 0 ? until : pausedUntil;
                return true;
            }
        }

        @Override
        public void close() {
            synchronized (InFlight.this) {
                count--;
                InFlight.this.notifyAll();
            }
        }
    }

    public InFlight(Concurrency setting) {
        this.setting = setting;
        this.load = new LoadLimit(setting.most());
    }

    public Concurrency setting() {
        return setting;
    }

    /** How many requests may be under way now. */
    public synchronized int limit() {
        return setting.adapts() ? load.limit() : setting.most();
    }

    /** Waits until there is room for one more. */
    public synchronized Turn await() {
        try {
            while (count >= limit() || pausedUntil - System.nanoTime() > 0) {
                long pause = pausedUntil - System.nanoTime();
                wait(pause > 0 ? pause / 1_000_000 + 1 : 0);
            }
            return new Turn();
        } catch (InterruptedException e) {
            throw Stop.of(e);
        }
    }
}
