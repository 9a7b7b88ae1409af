package io.rowtap.source;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fetches what will probably be asked for, on other threads. It only ever makes one attempt: waiting, retrying and
 * parsing stay on the table's thread, so that the order of rows never depends on timing.
 */
public final class Prefetcher<T extends Closeable> {
    private static final Logger log = LoggerFactory.getLogger(Prefetcher.class);

    private final Executor executor;
    private final Map<Object, PendingJob> pending = new LinkedHashMap<>();

    /** One attempt, which another thread can abort. */
    public interface Attempt<T> {
        T run();

        /** The same on another thread than the table's. Empty if it has given up, as there is no room for its result. */
        default Optional<T> runAhead() {
            return Optional.of(run());
        }

        default void abort() {}
    }

    /**
     * An attempt, and the key by which it will be asked for.
     *
     * @param next gives what is to be fetched once this result is there
     */
    public record Job<T>(Object key, Attempt<T> attempt, Function<T, Optional<Job<T>>> next) {
        /** One that leads to no other, and that runs to its end once it has begun. */
        public static <T> Job<T> of(Object key, Supplier<T> work) {
            return new Job<>(key, work::get, result -> Optional.empty());
        }
    }

    private final class PendingJob {
        final Job<T> job;
        final AtomicBoolean claimed = new AtomicBoolean();
        final CompletableFuture<Optional<T>> result = new CompletableFuture<>();
        boolean dropped;

        PendingJob(Job<T> job) {
            this.job = job;
        }

        /** The next job is started first, so that whoever takes this result finds it under way. */
        void runOnce(boolean ahead) {
            if (claimed.compareAndSet(false, true)) {
                try {
                    Optional<T> fetched = ahead ? job.attempt.runAhead() : Optional.of(job.attempt.run());
                    fetched.flatMap(job.next).ifPresent(next -> follow(this, next));
                    result.complete(fetched);
                } catch (RuntimeException | Error e) {
                    result.completeExceptionally(e);
                }
            }
        }
    }

    public Prefetcher(Executor executor) {
        this.executor = executor;
    }

    public synchronized boolean has(Object key) {
        return pending.containsKey(key);
    }

    public synchronized Optional<Attempt<T>> attempt(Object key) {
        return Optional.ofNullable(pending.get(key)).map(started -> started.job.attempt);
    }

    public synchronized int inFlight() {
        int count = 0;
        for (PendingJob started : pending.values()) {
            count += started.result.isDone() ? 0 : 1;
        }
        return count;
    }

    /** Offers a job to the other threads. If its key has one already that no thread has taken, that is offered again. */
    public synchronized void start(Job<T> job) {
        PendingJob started = pending.computeIfAbsent(job.key, key -> new PendingJob(job));
        if (!started.claimed.get()) {
            executor.execute(() -> started.runOnce(true));
        }
    }

    private synchronized void follow(PendingJob done, Job<T> next) {
        if (!done.dropped) {
            start(next);
        }
    }

    /** Waits for an attempt that was started. If no thread has been free to make it, or one has given it up, this one does. */
    public T take(Object key) {
        PendingJob wanted;
        synchronized (this) {
            wanted = requireNonNull(pending.remove(key));
        }
        wanted.runOnce(false);
        try {
            return wanted.result.join().orElseGet(wanted.job.attempt::run);
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    public synchronized void drop(Predicate<Object> keys) {
        for (Object key : pending.keySet().stream().filter(keys).toList()) {
            PendingJob unwanted = requireNonNull(pending.remove(key));
            unwanted.dropped = true;
            unwanted.claimed.set(true);
            unwanted.job.attempt.abort();
            var unused = unwanted.result.thenAccept(result -> result.ifPresent(Prefetcher::discard));
        }
    }

    private static void discard(Closeable unwanted) {
        try {
            unwanted.close();
        } catch (IOException e) {
            log.debug("An unused reply could not be closed", e);
        }
    }
}
