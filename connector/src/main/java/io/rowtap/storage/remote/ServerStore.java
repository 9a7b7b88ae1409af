package io.rowtap.storage.remote;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rowtap.LocatedException;
import io.rowtap.RowtapException;
import io.rowtap.http.auth.AuthSettings;
import io.rowtap.retry.RetriableSourceException;
import io.rowtap.settings.Settings;
import io.rowtap.source.SourceContext;
import io.rowtap.source.TableSession;
import io.rowtap.storage.Entry;
import io.rowtap.storage.Store;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * A store on a pool of connections, each of which does one thing at a time. One that has failed is not used again. The paths
 * that it and its subclasses give each other are {@linkplain RawNames raw}.
 */
abstract class ServerStore<C> implements Store {
    interface ConnectionWork<C, T> {
        T with(C connection) throws IOException;
    }

    private final Deque<C> idle = new ConcurrentLinkedDeque<>();
    private final TableSession session;
    private volatile boolean resting;
    final String host;
    final int port;
    final @Nullable String login;
    final @Nullable String password;
    final int timeoutMs;
    final int connectTimeoutMs;

    /** Its address, for messages. */
    final String server;

    /** The settings win over a user and password in the URI. */
    ServerStore(Access access, int defaultPort) {
        Settings settings = access.settings();
        HttpUrl url = HttpUrl.parse("http://" + access.host("a server"));
        if (url == null) {
            throw new RowtapException("its host or port is not valid");
        }
        session = access.call().session();
        host = url.host();
        port = access.authority().matches(".*:\\d+") ? url.port() : defaultPort;
        login = settings.find(AuthSettings.USER).orElse(url.username().isEmpty() ? null : url.username());
        password = settings.find(AuthSettings.PASSWORD).orElse(url.password().isEmpty() ? null : url.password());
        timeoutMs = (int) settings.get(SourceContext.TIMEOUT).toMillis();
        connectTimeoutMs = timeoutMs == 0 ? 30_000 : Math.min(timeoutMs, 30_000);
        server = access.scheme() + "://" + host + ":" + port;
    }

    abstract C connect() throws IOException;

    abstract void disconnect(C connection);

    abstract Optional<Entry> stat(C connection, String path) throws IOException;

    /** The whole listing, or a failure. The prefix is text, and not raw. */
    abstract List<Entry> list(C connection, String folder, String prefix) throws IOException;

    /**
     * Closing the stream must throw if the connection cannot be used again.
     *
     * @param size the one that the file was listed with. The stream still ends where the file now does
     */
    abstract InputStream open(C connection, String path, long size) throws IOException;

    /** The folder that a path which starts with {@code /~} is in. */
    abstract String home(C connection) throws IOException;

    @Override
    public Optional<Entry> find(String path) {
        if (path.chars().anyMatch(Character::isISOControl)) {
            throw new RowtapException("its path has a line break or another control character");
        }
        boolean atHome = path.matches("(?s)/~(/.*)?");
        return persist(connection -> {
            String raw = atHome ? home(connection) : "/";
            for (String step : Store.steps(atHome ? path.substring(2) : path)) {
                raw = inside(connection, raw, step);
            }
            return stat(connection, raw);
        });
    }

    /** Spells the name in Latin-1 if the folder has it so, and not in UTF-8. */
    private String inside(C connection, String folder, String name) throws IOException {
        String utf8 = Store.inside(folder, RawNames.of(name));
        String latin1 = Store.inside(folder, name);
        boolean isLatin1 = !latin1.equals(utf8)
                && RawNames.text(RawNames.of(name, ISO_8859_1)).equals(name)
                && stat(connection, utf8).isEmpty()
                && stat(connection, latin1).isPresent();
        return isLatin1 ? latin1 : utf8;
    }

    static boolean isWanted(String rawName, String prefix) {
        return RawNames.text(rawName).startsWith(prefix) && !rawName.matches("(?s)\\.\\.?|.*/.*");
    }

    static String nameOf(String path) {
        return RawNames.text(Store.lastStep(path));
    }

    Entry folder(String path) {
        return new Entry.Folder(
                nameOf(path), prefix -> distinct(path, persist(connection -> list(connection, path, prefix))));
    }

    /** Files are remembered by name, so one of two with the same name could be taken for the other. */
    private List<Entry> distinct(String folder, List<Entry> entries) {
        Set<String> names = new HashSet<>();
        for (Entry entry : entries) {
            if (!names.add(entry.name())) {
                throw new LocatedException(server + " lists " + entry.name() + " twice in " + RawNames.text(folder)
                        + ", as when one name is in UTF-8 and one in Latin-1. Rename one");
            }
        }
        return entries;
    }

    Entry file(String path, long size, Instant modified) {
        return Entry.File.inPlace(nameOf(path), size, modified, () -> content(path, size));
    }

    /** Makes one attempt. The stream has a connection to itself until it is closed. */
    InputStream content(String path, long size) {
        return attempt(connection -> transfer(connection, path, size));
    }

    private InputStream transfer(C connection, String path, long size) throws IOException {
        return new FilterInputStream(open(connection, path, size)) {
            private boolean closed;

            /** A transfer that was cut short shows in its size, so a failure here concerns only the connection. */
            @Override
            public void close() {
                if (!closed) {
                    closed = true;
                    try {
                        in.close();
                        giveBack(connection);
                    } catch (IOException | RowtapException unfit) {
                        disconnect(connection);
                    }
                }
            }
        };
    }

    /** Only the table's own thread comes here, so a fetch that was left behind does not end the rest. */
    private <T> T persist(ConnectionWork<C, T> work) {
        resting = false;
        return session.retrier()
                .call(() -> attempt(connection -> {
                    T result = work.with(connection);
                    giveBack(connection);
                    return result;
                }));
    }

    private <T> T attempt(ConnectionWork<C, T> work) {
        try {
            C connection = borrow();
            try {
                return work.with(connection);
            } catch (IOException | RuntimeException e) {
                disconnect(connection);
                throw e;
            }
        } catch (IOException e) {
            throw RetriableSourceException.ofNetwork(server, e);
        }
    }

    /** The caller gives it back, or disconnects it. */
    C borrow() throws IOException {
        C pooled = idle.poll();
        return pooled == null ? connect() : pooled;
    }

    /** One that a fetch ahead still had when the store came to rest is closed, as nothing else would close it. */
    void giveBack(C connection) {
        idle.push(connection);
        if (resting) {
            closeIdle();
        }
    }

    @Override
    public void rest() {
        resting = true;
        closeIdle();
    }

    private void closeIdle() {
        Stream.generate(idle::poll).takeWhile(Objects::nonNull).forEach(this::disconnect);
    }
}
