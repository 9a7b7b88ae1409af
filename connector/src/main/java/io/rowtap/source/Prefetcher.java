package io.rowtap.source;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fetches what will probably be asked for, on other threads. It only ever makes one attempt: waiting, retrying and
 * parsing stay on the table's thread, so that the order of rows never depends on timing.
 */
public final class Prefetcher<T extends Closeable> {
    private static final Logger log = LoggerFactory.getLogger(Prefetcher.class);

    private final Executor executor;
    private final Map<Object, Pending<T>> pending = new LinkedHashMap<>();

    /** One attempt, which another thread can abort. */
    public interface Attempt<T> {
        T run();

        void abort();
    }

    private record Pending<T>(Attempt<T> attempt, AtomicBoolean claimed, CompletableFuture<T> result) {
        void runOnce() {
            if (claimed.compareAndSet(false, true)) {
                try {
                    result.complete(attempt.run());
                } catch (RuntimeException | Error e) {
                    result.completeExceptionally(e);
                }
            }
        }
    }

    public Prefetcher(Executor executor) {
        this.executor = executor;
    }

    public boolean has(Object key) {
        return pending.containsKey(key);
    }

    public int size() {
        return pending.size();
    }

    public void start(Object key, Attempt<T> attempt) {
        Pending<T> started = new Pending<>(attempt, new AtomicBoolean(), new CompletableFuture<>());
        pending.put(key, started);
        executor.execute(started::runOnce);
    }

    /** Waits for an attempt that was started. If no thread has been free to take it, this one does. */
    public T take(Object key) {
        Pending<T> wanted = requireNonNull(pending.remove(key));
        wanted.runOnce();
        try {
            return wanted.result.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    public void drop(Predicate<Object> keys) {
        for (Object key : pending.keySet().stream().filter(keys).toList()) {
            Pending<T> dropped = requireNonNull(pending.remove(key));
            dropped.claimed.set(true);
            dropped.attempt.abort();
            var unused = dropped.result.thenAccept(Prefetcher::discard);
        }
    }

    void clear() {
        drop(key -> true);
    }

    private static void discard(Closeable unwanted) {
        try {
            unwanted.close();
        } catch (IOException e) {
            log.debug("An unused reply could not be closed", e);
        }
    }
}
