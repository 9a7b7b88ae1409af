package io.rowtap.sync;

import static java.util.Objects.requireNonNull;

import io.rowtap.RowtapException;
import io.rowtap.rows.Projection;
import io.rowtap.source.Refusal;
import io.rowtap.source.Session;
import io.rowtap.source.Setback;
import io.rowtap.source.Source;
import io.rowtap.source.Sources;
import io.rowtap.sync.Position.Settled;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs one table, run after run, and keeps its position between them. */
final class TableReader implements Run.Host {
    /** How long a row may be held back, and how often the progress of a long run is logged. */
    private static final Duration HOLD = Duration.ofSeconds(5);

    private static final Duration PROGRESS = Duration.ofSeconds(30);
    /** Tokens expire, so even an idle table stores its newest one now and then. */
    private static final Duration TOKEN_AGE = Duration.ofHours(1);

    private final TablePlan plan;
    private final Scheduler scheduler;
    private final Reporter reporter;
    private final Clock clock;
    private final Outbox outbox;
    private final Session session;
    private final Projection projection;
    private final InferredColumns columns;
    private final Source source;
    private Position position;
    /** Whether the position's page comes from storage, where it may have expired. */
    private boolean pageIsStored;

    private boolean waitedOnThisPage;
    private boolean startedOver;
    private @Nullable Instant runStarted;
    private Instant lastStored;
    private Instant lastNews;
    private Instant lastProgress;
    private long sentAtLastNews;

    /** What shares threads among tables. */
    interface Scheduler {
        /** Waits, or throws {@link Postponed} to give the thread back. */
        void await(Duration wait);

        /** Throws {@link Postponed} if other tables have waited long enough for a thread. */
        void takeTurns();
    }

    /** Unwinds a run, which is to be resumed after a while. */
    static final class Postponed extends RuntimeException {
        final Duration wait;

        Postponed(Duration wait) {
            super(null, null, false, false);
            this.wait = wait;
        }
    }

    TableReader(
            TablePlan plan,
            StoredOffsets stored,
            Sources sources,
            Output output,
            Scheduler scheduler,
            Reporter reporter,
            Clock clock) {
        this.plan = plan;
        var offsets = stored.read(plan.partitions());
        this.position = plan.offsets().read(offsets.get(plan.partition()));
        this.scheduler = scheduler;
        this.reporter = reporter;
        this.clock = clock;
        this.outbox = new Outbox(output, plan.settings().get(SyncSettings.FETCH_SIZE));
        this.session = new Session(plan.settings(), reporter, this::await, clock);
        this.projection = plan.projection();
        this.columns = new InferredColumns(plan, session, offsets.get(InferredColumns.partition(plan.name())));
        this.source = plan.table().open(sources, session);
        this.pageIsStored = position.run() != null;
        this.lastStored = clock.instant();
        this.lastNews = lastStored;
        this.lastProgress = lastStored;
    }

    /** When there is next something to do; empty if never. */
    Optional<Instant> due() {
        Instant finished = position.settled().finished();
        return position.run() != null || finished == null
                ? Optional.of(clock.instant())
                : plan.nextRun(finished, clock.instant());
    }

    /** Runs until the run is complete or postponed, and says when to be called again. */
    Optional<Instant> work() {
        runStarted = runStarted == null ? clock.instant() : runStarted;
        try {
            finish(readToEnd(runStarted), runStarted);
            return due();
        } catch (Postponed postponed) {
            return Optional.of(clock.instant().plus(postponed.wait));
        } finally {
            session.rest();
            // Rows that were read leave even if the table then fails.
            outbox.release();
        }
    }

    private Run.Result readToEnd(Instant started) {
        while (true) {
            Run run = new Run(plan, this, position, started);
            try {
                return run.read(source, plan.placeholders(clock));
            } catch (Replay.Changed changed) {
                position = run.positionAtPageStart();
            } catch (Setback setback) {
                position = run.position();
                session.backOff(setback);
            } catch (Postponed postponed) {
                position = run.position();
                throw postponed;
            } catch (Refusal refusal) {
                position = startOver(refusal, run);
            } finally {
                pageIsStored &= !run.progressed();
            }
        }
    }

    /** A page token that has expired costs a repeat of the run, and a sync token that has a repeat of everything. */
    private Position startOver(Refusal refusal, Run run) {
        Position.Progress progress = run.position().run();
        boolean midRun = progress != null && !progress.bookmark().page().isFirst();
        Settled settled = position.settled();
        boolean tokenGone = plan.mode() == Mode.TOKEN
                && refusal.status() == 410
                && (midRun || settled.tail() != null || settled.mark() != null);
        boolean pageGone =
                midRun && ((pageIsStored && !run.progressed()) || waitedOnThisPage) && refusal.status() / 100 == 4;
        if (!tokenGone && !midRun && settled.tail() != null) {
            throw new RowtapException(refusal.getMessage()
                    + ". If the stored link or token has expired, reset the table's offset to read everything again");
        }
        if (startedOver || !(tokenGone || pageGone)) {
            throw refusal;
        }
        startedOver = true;
        reporter.note("starting over, so rows may repeat, as " + refusal.getMessage());
        return tokenGone ? Position.START : new Position(settled, null);
    }

    private void finish(Run.Result result, Instant started) {
        Instant now = clock.instant();
        Settled before = position.settled();
        position = new Position(result.settled().finishedAt(now), null);
        runStarted = null;
        startedOver = false;
        waitedOnThisPage = false;
        sentAtLastNews = 0;
        Map<String, Object> offset = plan.offsets().write(position);
        boolean carried = outbox.advance(plan.partition(), offset);
        boolean tokenMoved = !Objects.equals(before.tail(), result.settled().tail())
                || !Objects.equals(before.mark(), result.settled().mark());
        boolean mustStore = result.sent() > 0
                || (plan.mode() == Mode.TOKEN
                        && tokenMoved
                        && (before.finished() == null || now.isAfter(lastStored.plus(TOKEN_AGE))));
        Duration duration = Duration.between(started, now);
        if (plan.topics().statusOfEveryRun() || (mustStore && !carried)) {
            outbox.add(new Message(
                    plan.topics().status(),
                    Notices.status(plan.name(), result.sent(), duration, Notices.COMPLETE),
                    plan.partition(),
                    offset));
        }
        lastStored = carried || mustStore ? now : lastStored;
        columns.runComplete();
        reporter.completed(result.sent(), duration, result.reason());
    }

    /** Rows that were read do not wait for a reply that may be long in coming. */
    private void await(Duration wait) {
        waitedOnThisPage = true;
        if (wait.compareTo(HOLD) >= 0 || clock.instant().isAfter(lastNews.plus(HOLD))) {
            outbox.release();
        }
        scheduler.await(wait);
    }

    @Override
    public void pageDone(long rowsSent) {
        Instant now = clock.instant();
        waitedOnThisPage = false;
        if (rowsSent > sentAtLastNews) {
            sentAtLastNews = rowsSent;
            lastNews = now;
        }
        if (now.isAfter(lastProgress.plus(PROGRESS))
                && now.isAfter(requireNonNull(runStarted).plus(PROGRESS))) {
            lastProgress = now;
            reporter.progressed(rowsSent);
        }
        scheduler.takeTurns();
    }

    @Override
    public void rowsComing() {
        columns.store(outbox);
    }

    @Override
    public void badRow() {
        reporter.badRow();
    }

    @Override
    public Outbox outbox() {
        return outbox;
    }

    @Override
    public Session session() {
        return session;
    }

    @Override
    public Projection projection() {
        return projection;
    }
}
