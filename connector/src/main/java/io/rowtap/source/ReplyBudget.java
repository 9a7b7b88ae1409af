package io.rowtap.source;

import io.rowtap.Stop;
import io.rowtap.token.Body;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOSupplier;

/**
 * Limits the memory that large replies and their rows take at once. The limit is for all tasks of a worker, but each may
 * always read one reply, so that a paused task holds up no other. A table that has room never waits for more, so tables
 * cannot wait for each other.
 */
public final class ReplyBudget {
    /** Replies up to this size are not counted. The number of threads bounds what they take. */
    public static final long SMALL = 256 << 10;

    private static final long MOST_FOR_ROWS = 32 << 20;
    private static final AtomicLong OF_ALL_TASKS = new AtomicLong();

    /** What is done if there is no room. */
    public enum Patience {
        /** For a fetch ahead, which is given up even if its table has room for another reply. */
        NONE(Duration.ZERO),
        /** For a reply on an open connection, which servers close after about a minute. */
        BRIEF(Duration.ofSeconds(20)),
        ENDLESS(Duration.ofDays(36_500));

        private final long nanos;

        Patience(Duration time) {
            this.nanos = time.toNanos();
        }
    }

    private final long limit;
    private final Deque<Object> waiting = new ArrayDeque<>();
    private long used;

    public ReplyBudget() {
        this(Runtime.getRuntime().maxMemory() / 3);
    }

    ReplyBudget(long limit) {
        this.limit = limit;
    }

    /** Whether a fetch ahead would probably be given up. */
    public synchronized boolean isShort() {
        return !waiting.isEmpty() || OF_ALL_TASKS.get() + Body.ORDINARY_BYTES > limit;
    }

    /** Of a reply of any size, only so much is in memory. */
    private static long bytesOf(long length) {
        return length < 0 ? Body.ORDINARY_BYTES : Math.min(length, Body.ORDINARY_BYTES);
    }

    /** What one table has of the budget: room for each of its large replies, and for the rows of the largest. */
    public final class Account {
        /** The bytes of each reply that it has room for. */
        private final Map<Object, Long> replies = new HashMap<>();

        private final Object page = new Object();
        private long taken;

        /**
         * Reads a body if there is room for it, which it keeps until it is closed.
         *
         * @param length -1 if it is not known
         * @return empty if nothing was read
         */
        public Optional<Body> read(long length, Patience patience, IOSupplier<Body> reader) throws IOException {
            if (length >= 0 && length <= SMALL) {
                return Optional.of(reader.get());
            }
            Object reply = new Object();
            if (!take(reply, bytesOf(length), patience)) {
                return Optional.empty();
            }
            try {
                Body body = reader.get();
                resize(reply, bytesOf(body.length()));
                return Optional.of(body.whenClosed(() -> resize(reply, 0)));
            } catch (IOException | RuntimeException | Error e) {
                resize(reply, 0);
                throw e;
            }
        }

        /** Waits for room for a reply of any size, and keeps it while that is asked for. */
        public <T> T withRoom(Supplier<T> request) {
            Object reply = new Object();
            take(reply, bytesOf(-1), Patience.ENDLESS);
            try {
                return request.get();
            } finally {
                resize(reply, 0);
            }
        }

        /** Waits for room for the rows of a body, which it keeps until the end of the page. */
        void takeForRows(Body body) {
            boolean packed = body.isPacked();
            if (packed || body.length() > SMALL) {
                take(page, bytesOf(packed ? -1 : body.length()), Patience.ENDLESS);
            }
        }

        public void endPage() {
            resize(page, 0);
        }

        /** The table is about to wait, perhaps for hours. What it has fetched ahead no longer counts. */
        public void rest() {
            synchronized (ReplyBudget.this) {
                replies.clear();
                settle();
            }
        }

        private boolean take(Object reply, long bytes, Patience patience) {
            long start = System.nanoTime();
            synchronized (ReplyBudget.this) {
                waiting.add(reply);
                try {
                    while (!mayTake(reply, bytes, patience)) {
                        long left = patience.nanos - (System.nanoTime() - start);
                        if (left <= 0) {
                            return false;
                        }
                        TimeUnit.NANOSECONDS.timedWait(ReplyBudget.this, left);
                    }
                    replies.put(reply, bytes);
                    return true;
                } catch (InterruptedException e) {
                    throw Stop.of(e);
                } finally {
                    waiting.remove(reply);
                    settle();
                }
            }
        }

        private boolean mayTake(Object reply, long bytes, Patience patience) {
            boolean isNext = reply.equals(waiting.peek());
            boolean fits = OF_ALL_TASKS.get() - taken + costWith(bytes) <= limit;
            return (isNext && fits) || (patience != Patience.NONE && (taken > 0 || (isNext && used == 0)));
        }

        private long costWith(long more) {
            LongSummaryStatistics bytes = new LongSummaryStatistics();
            bytes.accept(more);
            replies.values().forEach(bytes::accept);
            return bytes.getSum() + Math.min(8 * bytes.getMax(), MOST_FOR_ROWS);
        }

        private void resize(Object reply, long bytes) {
            synchronized (ReplyBudget.this) {
                if (replies.containsKey(reply)) {
                    replies.compute(reply, (unused, before) -> bytes == 0 ? null : bytes);
                    settle();
                }
            }
        }

        private void settle() {
            long change = costWith(0) - taken;
            taken += change;
            used += change;
            OF_ALL_TASKS.addAndGet(change);
            ReplyBudget.this.notifyAll();
        }
    }
}
