package io.rowtap.engine;

import static java.util.Objects.requireNonNull;

import io.rowtap.mode.Mode;
import io.rowtap.mode.Tracker;
import io.rowtap.offset.Learned;
import io.rowtap.offset.OffsetFields;
import io.rowtap.output.Notices;
import io.rowtap.plan.GeneratedFile;
import io.rowtap.plan.TablePlan;
import io.rowtap.plan.Timetable;
import io.rowtap.row.Row;
import io.rowtap.source.Outcome;
import io.rowtap.source.TableSession;
import io.rowtap.state.Position;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs one table, or one shard of it, run after run. */
final class TableReader implements AutoCloseable {
    /** How a run that has been read ended, until its callback has been made. */
    private record Unannounced(String reason, Tracker.Loss loss) {}

    private final TableStart start;
    private final TablePlan plan;
    private final TaskContext task;
    private final Timetable timetable;
    /** Opened on the table's own thread, as that may take requests. */
    private @Nullable TableParts opened;

    private @Nullable ColumnSample sample;
    private @Nullable Parents parents;
    private @Nullable Run run;
    private @Nullable Unannounced unannounced;
    private boolean rsdIsWritten;
    private boolean mayLackRows;

    TableReader(TableStart start, TaskContext task) {
        this.start = start;
        this.plan = start.plan();
        this.task = task;
        this.timetable = plan.timetable();
        Optional.ofNullable(position().finished()).ifPresent(task.reporter()::ranBefore);
        if (start.decoded().resynced()) {
            task.reporter()
                    .note(
                            "it has a new resync label, or what selects its rows was edited (resync.on.edit), so it is read from "
                                    + start.decoded()
                                            .fields()
                                            .text(Tracker.MARK)
                                            .orElse("the beginning"));
        }
    }

    /** @param ownState what its mode starts from; empty if all its rows are wanted */
    static TableReader ofParent(TablePlan parent, Optional<OffsetFields> ownState, Learned learned, TaskContext task) {
        Mode mode = ownState.isPresent()
                ? parent.mode().withoutSweeps()
                : parent.mode().asParent();
        return new TableReader(
                TableStart.fresh(parent, mode, Long.MAX_VALUE, ownState.orElseGet(OffsetFields::new), learned), task);
    }

    private TableParts parts() {
        opened = opened == null ? TableParts.open(start, task) : opened;
        return opened;
    }

    private Position position() {
        return opened == null
                ? start.decoded().position()
                : opened.checkpoints().position();
    }

    boolean isInRun() {
        return position().run() != null;
    }

    TableSession session() {
        return parts().session();
    }

    /** As {@link Run#mayLackRows}, for the last run that was read to its end. */
    boolean mayLackRows() {
        return mayLackRows;
    }

    OffsetFields modeState() {
        return parts().checkpoints().tracker().snapshot().get();
    }

    /** When there is next something to do; empty if never. */
    Optional<Instant> due() {
        return timetable.next(position(), task.clock().instant());
    }

    /** Works until the run is complete or has to wait, and says when to be called again. */
    Optional<Instant> work() {
        Instant now = task.clock().instant();
        timetable.checkRetention(position(), now);
        return proceed(timetable.dueTime(position(), now))
                .map(wait -> task.clock().instant().plus(wait))
                .or(this::due);
    }

    /**
     * Empty once the run is complete; else how long to wait before calling again.
     *
     * @param due the moment that the run's dates go by, unless it has begun already
     */
    Optional<Duration> proceed(Instant due) {
        TableParts parts = parts();
        if (!isInRun()) {
            parts.checkpoints().startRun(due);
            parts.session().forgetServerClock();
        }
        try {
            return (unannounced == null ? read(parts) : Optional.<Duration>empty()).or(() -> finish(parts));
        } finally {
            parts.sources().rest();
            // Rows that were read leave even if the table then fails.
            try {
                parts.batcher().release();
            } finally {
                parts.session().memory().rest();
            }
        }
    }

    private Optional<Duration> read(TableParts parts) {
        Checkpoints checkpoints = parts.checkpoints();
        if (run == null) {
            sample = sample != null ? sample : new ColumnSample(parts);
            parents = parents != null
                    ? parents
                    : new Parents(parts, checkpoints.run().due());
            Optional<Duration> wait = sample.take().or(parents::list);
            if (wait.isPresent()) {
                return wait;
            }
            SelectionCheck.beforeRun(parts);
            run = new Run(parts, parents);
            checkpoints.tracker().markTime().ifPresent(task.reporter()::marked);
        }
        Optional<Duration> wait = run.proceed();
        if (wait.isEmpty()) {
            SelectionCheck.afterRun(parts);
            Outcome.Done last = run.end();
            mayLackRows = run.mayLackRows();
            unannounced = new Unannounced(last.reason(), checkpoints.completeRun(last));
            parts.streams().setRun(0, false);
            parts.session().retrier().progressed();
            close();
        }
        return wait;
    }

    /** The closing position is stored only after the callback, so that a crash repeats that and never skips it. */
    private Optional<Duration> finish(TableParts parts) {
        Unannounced end = requireNonNull(unannounced);
        Checkpoints checkpoints = parts.checkpoints();
        start.callbackUrl().ifPresent(url -> parts.batcher().awaitDelivery());
        long rows = checkpoints.sent();
        Duration duration = Duration.between(checkpoints.started(), task.clock().instant());
        Row status = Notices.status(plan.id(), rows, duration, Notices.COMPLETE);
        Optional<Outcome> posted = start.callbackUrl()
                .map(url -> new Callback(
                                url,
                                task.sources()
                                        .http()
                                        .unlimitedPoster(plan.table().context(parts.session())),
                                parts.session())
                        .post(status));
        if (posted.orElse(null) instanceof Outcome.Wait wait) {
            return Optional.of(wait.time());
        }
        unannounced = null;
        checkpoints.finishRun(status, end.loss, timetable);
        if (start.feedsTopic() && !rsdIsWritten) {
            rsdIsWritten = GeneratedFile.write(plan, parts.session());
        }
        checkpoints.tracker().markTime().ifPresent(task.reporter()::marked);
        task.reporter().completed(rows, duration, end.reason);
        return Optional.empty();
    }

    /** Lets go of the run, and of the files of its parents. */
    @Override
    public void close() {
        Optional.ofNullable(parents).ifPresent(Parents::close);
        Optional.ofNullable(sample).ifPresent(ColumnSample::close);
        parents = null;
        sample = null;
        run = null;
    }
}
