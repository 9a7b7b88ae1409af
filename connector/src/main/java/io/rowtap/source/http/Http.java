package io.rowtap.source.http;

import io.rowtap.settings.Settings;
import io.rowtap.source.Call;
import io.rowtap.source.Source;
import io.rowtap.source.http.auth.AuthSettings;
import io.rowtap.text.Redactor;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/** What the HTTP calls of a task share: connections, threads and credentials. */
public final class Http implements AutoCloseable {
    private final Supplier<OkHttpClient> base;
    private final Executor executor;
    private final Redactor redactor;
    private final Clock clock;
    private final Set<Exchange> open = ConcurrentHashMap.newKeySet();
    private final Map<Object, OkHttpClient> clients = new HashMap<>();
    private @Nullable OkHttpClient shared;
    private volatile boolean closed;

    /** @param base is asked only once there is a request to make, as a client takes a while to build */
    public Http(Supplier<OkHttpClient> base, Executor executor, Redactor redactor, Clock clock) {
        this.base = base;
        this.executor = executor;
        this.redactor = redactor;
        this.clock = clock;
    }

    public Source source(Call call) {
        return new HttpSource(call, this);
    }

    Executor executor() {
        return executor;
    }

    Clock clock() {
        return clock;
    }

    Authenticator authenticator(Settings settings) {
        return AuthSettings.authenticator(settings, redactor);
    }

    /** Checks the settings now, and builds the client when it is first needed. */
    Supplier<OkHttpClient> client(Settings settings) {
        Duration timeout = settings.get(Call.TIMEOUT);
        return () -> client(timeout);
    }

    private synchronized OkHttpClient client(Duration timeout) {
        shared = shared == null ? base.get() : shared;
        OkHttpClient.Builder builder = shared.newBuilder();
        return clients.computeIfAbsent(
                timeout,
                unused -> builder.followRedirects(false)
                        .connectTimeout(timeout.isZero() || timeout.toSeconds() > 30 ? Duration.ofSeconds(30) : timeout)
                        .readTimeout(timeout)
                        .writeTimeout(timeout)
                        .build());
    }

    void opened(Exchange exchange) {
        open.add(exchange);
        if (closed) {
            exchange.abort();
        }
    }

    void closed(Exchange exchange) {
        open.remove(exchange);
    }

    @Override
    public synchronized void close() {
        closed = true;
        open.forEach(Exchange::abort);
        if (shared != null) {
            shared.connectionPool().evictAll();
        }
    }
}
