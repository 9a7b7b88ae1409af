package io.rowtap.sync;

import io.rowtap.RowtapException;
import io.rowtap.rows.Column;
import io.rowtap.rows.DataModel;
import io.rowtap.rows.Inferred;
import io.rowtap.rows.Layout;
import io.rowtap.rows.Projection;
import io.rowtap.rows.RowSettings;
import io.rowtap.rows.Shaping;
import io.rowtap.script.Needs;
import io.rowtap.script.Table;
import io.rowtap.script.sql.SqlSettings;
import io.rowtap.settings.Settings;
import io.rowtap.source.http.PagingSettings;
import io.rowtap.source.http.auth.AuthSettings;
import io.rowtap.text.Redactor;
import io.rowtap.text.Scope;
import io.rowtap.text.Text;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A table whose settings have been checked against each other. */
public final class TablePlan {
    private final Table table;
    private final Settings settings;
    private final Mode mode;
    private final Topics topics;
    private final Offsets offsets;
    private final Map<String, String> partition;
    private final Duration interval;

    TablePlan(String connector, Table table, Redactor redactor) {
        this.table = table;
        this.settings = table.settings();
        this.mode = Mode.of(settings);
        this.topics = new Topics(connector, table.name(), settings);
        this.partition = Offsets.partition(table.name());
        this.interval = settings.find(SyncSettings.POLL_INTERVAL)
                .orElse(mode == Mode.FULL ? Duration.ofHours(1) : Duration.ofMinutes(1));
        this.offsets = new Offsets(Signatures.markScope(table, mode), Signatures.request(table, mode), redactor);
    }

    public String name() {
        return table.name();
    }

    public Topics topics() {
        return topics;
    }

    /** The fields of the table's records; none if they are inferred. */
    public List<Column> columns() {
        return isInferred() || isRelational()
                ? List.of()
                : projection().output(selected()).columns();
    }

    /** The text of the table's RSD, if it has one. */
    public Optional<String> rsd() {
        return table.rsd();
    }

    /** Whether it has a token that may be good for one use only, and so cannot be shared among tasks. */
    public boolean usesRefreshToken() {
        return AuthSettings.usesRefreshToken(settings);
    }

    public Needs needs() {
        return table.needs();
    }

    /** The partitions under which this table stores offsets. */
    public List<Map<String, String>> partitions() {
        return isInferred() ? List.of(partition, InferredColumns.partition(name())) : List.of(partition);
    }

    /** Empty if an unchanged source arrives exactly once through any crash, given Connect's support. */
    public Optional<String> whyNotExactlyOnce() {
        boolean asksForNewRows = settings.has(PagingSettings.MARK_PARAM)
                || needs().placeholders().contains("cursor")
                || settings.has(SqlSettings.UPDATE_QUERY);
        if (table.hasUnstableRows()) {
            return Optional.of(
                    "its script puts the time or a random number into rows, so a page that is read again is never the same");
        }
        if (mode == Mode.LAST_RUN && !settings.has(SyncSettings.COLUMN) && !asksForNewRows) {
            return Optional.of("it is given all rows on each run, and only " + Overlap.MAX_STORED
                    + " are remembered across a restart. Set incremental.column or incremental.param");
        }
        return Optional.empty();
    }

    /** Refuses an offset that the table could not start from. */
    public void checkOffset(Map<String, ?> offset) {
        if (!offset.containsKey(Offsets.MARK) && !offset.containsKey("version")) {
            throw new RowtapException("an offset is {\"mark\": \"<value>\"}, or null to reset it");
        }
        Position position = offsets.read(offset);
        if (position.settled().mark() != null && mode == Mode.FULL) {
            throw new RowtapException("its mode is " + mode + ", which has no mark");
        }
        tracker(position, new Inferred(), Instant::now);
    }

    /** The declared columns, or those that SQL makes of them. */
    Layout selected() {
        return table.queries().map(queries -> queries.output(table.layout())).orElse(table.layout());
    }

    /** A status record for an offset that no row can carry. */
    Message carrier(Map<String, String> ofPartition, Map<String, Object> offset) {
        return new Message(
                topics.status(), Notices.status(name(), 0, Duration.ZERO, Notices.PROGRESS), ofPartition, offset);
    }

    boolean isInferred() {
        return table.layout().columns().isEmpty();
    }

    /** Whether its rows go to a topic for each row path. */
    public boolean isRelational() {
        return settings.get(RowSettings.DATA_MODEL) == DataModel.RELATIONAL;
    }

    Projection projection() {
        return new Projection(settings, isInferred());
    }

    Table table() {
        return table;
    }

    public Settings settings() {
        return settings;
    }

    Mode mode() {
        return mode;
    }

    Offsets offsets() {
        return offsets;
    }

    Map<String, String> partition() {
        return partition;
    }

    Tracker tracker(Position from, Inferred inferred, Supplier<Instant> began) {
        Layout known =
                isInferred() ? Shaping.of(settings).apply(new Layout(name(), inferred.columns())) : table.layout();
        return switch (mode) {
            case FULL -> new FullTracker(from);
            case MAX_VALUE, LAST_RUN -> new MarkTracker(Marks.of(settings, known), mode, from, began);
            case TOKEN -> new TokenTracker(settings, from.settled());
        };
    }

    Scope placeholders(Clock clock) {
        Clock zoned = clock.withZone(settings.get(RowSettings.TIME_ZONE));
        return new Scope() {
            @Override
            public @Nullable Text find(String name) {
                return null;
            }

            @Override
            public Clock clock() {
                return zoned;
            }
        };
    }

    /** A last run that seems to lie in the future, after a clock was set back, counts as just now. */
    Optional<Instant> nextRun(Instant finished, Instant now) {
        return Optional.of((finished.isAfter(now) ? now : finished).plus(interval));
    }

    /** A failure as the user sees it. Its causes stay behind, as their messages are not redacted. */
    public RowtapException failure(Throwable cause, UnaryOperator<String> redact) {
        String message = cause instanceof RowtapException
                ? RowtapException.describe(cause)
                : "an unexpected error, please report it: " + cause;
        RowtapException failure = new RowtapException(redact.apply("Table " + name() + ": " + message));
        failure.setStackTrace(cause.getStackTrace());
        return failure;
    }
}
