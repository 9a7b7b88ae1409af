package io.rowtap.http;

import io.rowtap.retry.RetriableSourceException;
import io.rowtap.row.HiddenColumns;
import io.rowtap.source.InFlight;
import io.rowtap.source.SourceContext;
import io.rowtap.text.Redactor;
import io.rowtap.text.Scope;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** What the HTTP calls of a task share: connections, threads and credentials. */
public final class Http implements AutoCloseable {
    /** How many requests a task makes ahead of time, at most. */
    public static final int MOST_FETCHES = 64;

    private final Supplier<OkHttpClient> base;
    private final Executor executor;
    private final Redactor redactor;
    private final Clock clock;
    private final Authenticator.Schemes authenticators;
    private final Set<Exchange> open = ConcurrentHashMap.newKeySet();
    private final Map<Object, Clients> clients = new ConcurrentHashMap<>();
    private final Map<Object, Limiter> limiters = new ConcurrentHashMap<>();
    private @Nullable OkHttpClient shared;
    private volatile boolean closed;

    /**
     * Makes no request.
     *
     * @param base is asked only once there is a request to make, as a client takes a while to build
     */
    public Http(
            Supplier<OkHttpClient> base,
            Executor executor,
            Redactor redactor,
            Authenticator.Schemes authenticators,
            Clock clock) {
        this.base = base;
        this.executor = executor;
        this.redactor = redactor;
        this.clock = clock;
        this.authenticators = authenticators;
    }

    public static OkHttpClient newClient() {
        return new OkHttpClient.Builder()
                .connectionPool(new ConnectionPool(MOST_FETCHES, 1, TimeUnit.MINUTES))
                .build();
    }

    public Channel channel(SourceContext call) {
        InFlight inFlight = call.session().inFlight();
        return channel(call, gate(call), inFlight.setting().adapts() ? inFlight : null);
    }

    private Channel channel(SourceContext call, RequestThrottle gate, @Nullable InFlight inFlight) {
        return new Channel(
                this,
                clients(call),
                gate,
                inFlight,
                inFlight == null ? ResponseClassifier.PLAIN : new ResponseClassifier(call.settings()),
                call.session().memory(),
                HiddenColumns.of(call.settings()).words());
    }

    /** Sends single requests, which are their own authority on where they may go, with a call's TLS and proxy. */
    public Poster poster(SourceContext call) {
        return poster(call, gate(call));
    }

    public Poster unlimitedPoster(SourceContext call) {
        return poster(call, RequestThrottle.OPEN);
    }

    private RequestThrottle gate(SourceContext call) {
        // Tables share a limit only if it comes from the plain key.
        String key = call.settings().configKey(HttpSettings.RATE_LIMIT.key());
        boolean plain = key.equals(HttpSettings.RATE_LIMIT.key());
        Object owner = plain ? key : List.of(key, call.layout().table());
        return call.settings()
                .find(HttpSettings.RATE_LIMIT)
                .map(limit -> limiters.computeIfAbsent(owner, unused -> new Limiter(limit)))
                .map(limiter -> RequestThrottle.of(limiter, call.session().monitor()))
                .orElse(RequestThrottle.OPEN);
    }

    private Poster poster(SourceContext call, RequestThrottle gate) {
        Channel channel = channel(call, gate, null);
        return request -> new Exchange(channel, request, Credentials.NONE, Origins.of(request.url())).run();
    }

    /** Sends requests as they are, for a library that signs them and judges the replies. */
    public Function<Request, Response> direct(SourceContext call) {
        Clients own = clients(call);
        RequestThrottle gate = gate(call);
        return request -> {
            try {
                return gate.pass(() -> own.get(true).newCall(request).execute());
            } catch (IOException e) {
                throw RetriableSourceException.ofNetwork(request.url().redact(), e);
            }
        };
    }

    public Redactor redactor() {
        return redactor;
    }

    public Executor executor() {
        return executor;
    }

    public Clock clock() {
        return clock;
    }

    public Authenticator authenticator(SourceContext call, Scope scope) {
        return authenticators.get(call.settings(), scope, poster(call));
    }

    private Clients clients(SourceContext call) {
        return clients.computeIfAbsent(
                Clients.identity(call.settings()), unused -> new Clients(call, this::shared, redactor));
    }

    private synchronized OkHttpClient shared() {
        shared = shared == null ? base.get() : shared;
        return shared;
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
            shared.dispatcher().cancelAll();
            shared.connectionPool().evictAll();
        }
    }
}
