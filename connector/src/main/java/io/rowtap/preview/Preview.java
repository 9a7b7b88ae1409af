package io.rowtap.preview;

import static java.util.Objects.requireNonNull;

import io.rowtap.RowtapException;
import io.rowtap.engine.Engine;
import io.rowtap.engine.Reporter;
import io.rowtap.http.Http;
import io.rowtap.http.Poster;
import io.rowtap.http.auth.AuthSettings;
import io.rowtap.http.auth.OAuth;
import io.rowtap.http.auth.TokenSeal;
import io.rowtap.http.auth.TokenStore;
import io.rowtap.output.Message;
import io.rowtap.output.Output;
import io.rowtap.plan.Plan;
import io.rowtap.plan.RsdGenerator;
import io.rowtap.plan.Sources;
import io.rowtap.plan.TablePlan;
import io.rowtap.retry.Retrier;
import io.rowtap.row.Row;
import io.rowtap.row.RowSettings;
import io.rowtap.source.TableSession;
import io.rowtap.storage.FileRoots;
import io.rowtap.text.Scope;
import io.rowtap.token.Body;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a table as a task would, but without Kafka and from the start. */
public final class Preview {
    /** Someone is watching, so unless the config says otherwise a source that is down is given up on soon. */
    private static final Map<String, String> IMPATIENT =
            Map.of(Retrier.INTERVAL.key(), "250", Retrier.TIMEOUT.key(), "4000");

    /** All that it is told is redacted. It can end the reading by throwing a CancellationException. */
    public interface Listener {
        void row(Row row);

        /** A bad row that a task would send to the dead-letter topic. */
        default void deadLetter(Row letter) {}

        default void request(String request, String outcome, long bytes, long rows) {}

        default void note(String message) {}

        /** Is shown each response as it came, secrets and all, and must leave it readable. */
        default void response(Body body) throws IOException {}
    }

    private static final int MAX_KEY_SAMPLE = 10_000;

    private final Plan plan;
    private final TokenStore tokens = TokenStore.inMemory();
    private volatile @Nullable Engine reading;

    public Preview(Map<String, String> config, FileRoots roots) {
        Map<String, String> impatient = new HashMap<>(IMPATIENT);
        impatient.putAll(config);
        this.plan = Plan.complete(impatient, roots);
    }

    public Plan plan() {
        return plan;
    }

    /** The refresh tokens that a provider has given, by the configured ones that they replace. Nothing else keeps them. */
    public Map<String, String> rotatedTokens() {
        Map<String, String> rotated = new HashMap<>();
        plan.tables().stream()
                .flatMap(table -> table.settings().find(AuthSettings.REFRESH_TOKEN).stream())
                .forEach(configured -> {
                    TokenSeal seal = new TokenSeal(configured);
                    tokens.load(seal.id())
                            .flatMap(seal::open)
                            .ifPresent(token -> rotated.put(configured.strip(), token));
                });
        return rotated;
    }

    /** Breaks off the requests that are under way. The caller also interrupts the thread that reads. */
    public void abort() {
        Engine engine = reading;
        if (engine != null) {
            engine.close();
        }
    }

    /** The OAuth client of a table. */
    public OAuth oauth(TablePlan table) {
        Http http = Sources.direct(plan.redactor(), tokens).http();
        Poster poster = http.poster(table.table().context(TableSession.quiet(table.settings())));
        return OAuth.client(table.settings(), table.table().placeholders(Scope.EMPTY), poster, plan.redactor());
    }

    /** Gives the reason why reading stopped. */
    public String read(TablePlan table, long maxRows, Listener listener) {
        return read(table, maxRows, listener, session -> {});
    }

    /** An RSD for a table whose columns are inferred, made from its first rows. It has the table's secrets in clear. */
    public String generate(TablePlan table, Listener listener) {
        if (!table.isInferred()) {
            throw new RowtapException("Table " + table.name() + " has an RSD with columns already");
        }
        List<Row> sample = new ArrayList<>();
        AtomicReference<@Nullable TableSession> read = new AtomicReference<>();
        int depth = table.settings().get(RowSettings.SCAN_DEPTH);
        Listener sampler = new Listener() {
            @Override
            public void row(Row row) {
                if (sample.size() < MAX_KEY_SAMPLE) {
                    sample.add(row);
                }
            }

            @Override
            public void request(String request, String outcome, long bytes, long rows) {
                listener.request(request, outcome, bytes, rows);
            }
        };
        try {
            read(table, depth == 0 ? Long.MAX_VALUE : depth, sampler, read::set);
        } catch (RowtapException e) {
            if (sample.isEmpty()) {
                throw e;
            }
            listener.note("the RSD has the columns of the first " + sample.size()
                    + " rows, but reading went no further. " + e.getMessage());
        }
        if (sample.isEmpty()) {
            throw new RowtapException("Table " + table.name()
                    + " has no rows to take columns from. Check the source, or set repeat.element");
        }
        return new RsdGenerator(table, requireNonNull(read.get())).standalone(sample);
    }

    private String read(TablePlan table, long maxRows, Listener listener, Consumer<TableSession> opened) {
        Watcher watcher = new Watcher(maxRows, listener);
        try (Engine engine = new Engine(plan, watcher, tokens)) {
            reading = engine;
            // One row more than is wanted shows whether the source has any.
            long limit = maxRows == Long.MAX_VALUE ? maxRows : maxRows + 1;
            engine.readOnce(table, limit, watcher, opened.andThen(read -> read.showResponsesTo(listener::response)));
            return watcher.rowsLeft < 0 ? "the first " + maxRows + " rows were enough" : watcher.reason;
        } catch (CancellationException e) {
            if (Thread.currentThread().isInterrupted()) {
                throw e;
            }
            return "no more rows were wanted";
        } catch (RowtapException | OutOfMemoryError e) {
            throw table.failure(e, plan.redactor()::redactSecrets);
        }
    }

    private final class Watcher implements Output, Reporter {
        private final Listener listener;
        private long rowsLeft;
        private String reason = "";

        Watcher(long maxRows, Listener listener) {
            this.rowsLeft = maxRows;
            this.listener = listener;
        }

        @Override
        public void emit(List<Message> batch) {
            for (Message message : batch) {
                if (message.content() == Message.Content.DEAD_LETTER) {
                    listener.deadLetter(message.row());
                } else if (message.content() == Message.Content.ROW && rowsLeft-- > 0) {
                    listener.row(message.row().asSent());
                }
            }
        }

        @Override
        public void fail(RowtapException failure) {
            throw failure;
        }

        @Override
        public void fetched(String request, String outcome, long bytes, long rows) {
            listener.request(plan.redactor().redactSecrets(request), outcome, bytes, rows);
        }

        @Override
        public void retrying(String cause, Duration wait) {
            note(cause + "; trying again in " + wait.toMillis() + " ms");
        }

        @Override
        public void note(String message) {
            listener.note(plan.redactor().redactSecrets(message));
        }

        @Override
        public void completed(long rows, Duration duration, String why) {
            reason = why;
        }
    }
}
