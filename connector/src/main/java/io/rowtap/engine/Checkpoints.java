package io.rowtap.engine;

import static java.util.Objects.requireNonNull;

import io.rowtap.keyed.StateBlocks;
import io.rowtap.mode.Tracker;
import io.rowtap.mode.TrackerStart;
import io.rowtap.offset.Bookmark;
import io.rowtap.offset.Cursor;
import io.rowtap.offset.LazyOffset;
import io.rowtap.offset.Learned;
import io.rowtap.offset.OffsetFields;
import io.rowtap.offset.Stamp;
import io.rowtap.offset.StoredOffsets;
import io.rowtap.output.Message;
import io.rowtap.output.RecordBatcher;
import io.rowtap.plan.TablePlan;
import io.rowtap.plan.Timetable;
import io.rowtap.row.Row;
import io.rowtap.sent.Remembered;
import io.rowtap.slice.Slice;
import io.rowtap.source.Outcome;
import io.rowtap.state.Digest;
import io.rowtap.state.Position;
import io.rowtap.state.PositionCodec;
import io.rowtap.state.Replay;
import io.rowtap.state.RunPosition;
import io.rowtap.state.SlicePosition;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a table's position, and gets it into Connect's offsets. Each record carries the position just after it. A later
 * one rides on the record that the batcher still holds or, if it is worth that, on a status record.
 */
final class Checkpoints implements TrackerStart.Findings {
    /** How long a row may be held back, and the least time between two positions that no row carries. */
    private static final Duration HOLD = Duration.ofSeconds(5);
    /** Tokens and retained rows expire, so even an idle table that has them stores its position now and then. */
    private static final Duration TOKEN_AGE = Duration.ofHours(1);

    /** The cursors from before a pause: the current page's, that of the page fetched ahead, and the one which that gave. */
    private static final int PAGES_BEFORE_A_PAUSE = 3;

    private final TablePlan plan;
    private final RecordBatcher batcher;
    private final Clock clock;
    private final StateBlocks blocks;
    private final Learned learned;
    private final Reporter reporter;
    private @Nullable Tracker tracker;
    /** The rows of the current page, while it is being read. */
    private @Nullable Replay replay;

    private Position position;
    /** The current page's cursor as it is stored. */
    private Cursor storedPage = Cursor.FIRST;

    private long sent;
    /** Whether this run has left something in the offsets that its end must replace, or has news for them. */
    private boolean mustClose;

    /** For how many more pages a cursor may date from before a restart, a wait or a pause. */
    private int stalePages;

    private boolean paused;
    private Instant started;
    private Instant lastStored;
    private Instant lastNews;
    private long sentAtLastNews;

    Checkpoints(
            TablePlan plan,
            Position position,
            StateBlocks blocks,
            Learned learned,
            RecordBatcher batcher,
            TaskContext task) {
        this.reporter = task.reporter();
        this.blocks = blocks;
        this.learned = learned;
        this.plan = plan;
        this.position = position;

        this.batcher = batcher;
        this.clock = task.clock();
        this.sent = position.run() == null ? 0 : position.run().sent();
        this.lastStored = clock.instant();
        this.lastNews = lastStored;
        this.started = lastStored;
        this.mustClose = position.run() != null;
        this.stalePages = position.run() == null ? 0 : 1;
        this.storedPage =
                position.run() == null ? Cursor.FIRST : position.run().page().page();
    }

    Position position() {
        return position;
    }

    RunPosition run() {
        return requireNonNull(position.run());
    }

    /** The tracker is made second, as it sends its tombstones through this. */
    void track(Tracker ofMode) {
        tracker = ofMode;
    }

    Tracker tracker() {
        return requireNonNull(tracker);
    }

    /** Null until the run has got to a slice. */
    @Nullable
    SlicePosition slice() {
        return run().slice().equals(SlicePosition.NONE) ? null : run().slice();
    }

    /** Whether the run asks for everything, whatever the marks say. */
    boolean sweeps() {
        return tracker().sweeps(run().due(), run().began() != null);
    }

    /** The rows that the run has sent. */
    long sent() {
        return sent;
    }

    void countRow() {
        sent++;
    }

    void startRun(Instant due) {
        position = position.with(RunPosition.start(due, Bookmark.FIRST));
        started = clock.instant();
        blocks.startRun();
        sent = 0;
        startOver();
    }

    /** Goes back to before the run's first slice that is not done. */
    void startOver() {
        sent = run().slice().stream() == Slice.ONLY_STREAM ? 0 : sent;
        position = position.with(run().at(SlicePosition.NONE, tracker().start(), sent));
        storedPage = run().page().page();
        stalePages = 0;
        paused = false;
    }

    /** Names the slice that the run is on. */
    void startAt(SlicePosition slice) {
        position = position.with(run().on(slice));
    }

    /** @param rows null once the page is no longer being read */
    void follow(@Nullable Replay rows) {
        replay = rows;
    }

    /** Under {@code parent.mode=changed}, a parent that is done must stay so even if it has no children. */
    void streamDone() {
        mustClose |= plan.readsOnlyChangedParents();
    }

    /** The stored offset has been given up, so the first run must replace it even if it finds no rows. */
    void mustStoreEnd() {
        mustClose = true;
    }

    /** Has the mode end the run, which may send tombstones. */
    Tracker.Loss completeRun(Outcome.Done last) {
        return tracker().completeRun(last, run().page());
    }

    /** When this task started on the run, by its own clock. */
    Instant started() {
        return started;
    }

    /** Forgets where earlier runs have got to. What was sent stays known, so that children which have gone get their tombstones. */
    void forgetToken() {
        Remembered sentRows = new Remembered(new OffsetFields(), blocks.state(), blocks.isInFiles(), false);
        tracker = plan.mode().tracker(new TrackerStart(sentRows, StoredOffsets.NONE, this));
        position = Position.START.with(run());
        mustClose = true;
    }

    /** When the run began. It is fixed when it is first asked for, which is after a reply has shown the source's clock. */
    Instant began(UnaryOperator<Instant> bySourceClock) {
        if (run().began() == null) {
            position = position.with(run().begunAt(bySourceClock.apply(started).truncatedTo(ChronoUnit.MILLIS)));
        }
        return requireNonNull(run().began());
    }

    /** The offset of a row of the current page, which is to be sent next. */
    Map<String, Object> offsetAfter(long rows, Digest digest) {
        return offset(within(rows, digest), this::store);
    }

    private Supplier<Position> within(long rows, Digest digest) {
        Position page = position;
        RunPosition run = run();
        Cursor cursor = storedPage;
        long count = sent;
        return () -> page.with(run.at(run.slice(), new Bookmark(cursor, rows, digest.value()), count));
    }

    /** A position with the table's state as it is now. The offsets that must be sent before it go to {@code ahead}. */
    private Map<String, Object> offset(Supplier<Position> at, Consumer<Stamp> ahead) {
        Supplier<OffsetFields> keyed = blocks.save(ahead);
        Supplier<OffsetFields> ofMode = tracker().snapshot();
        Map<String, Object> known = learned.snapshot();
        return new LazyOffset(() -> plan.codec()
                .write(
                        at.get(),
                        ofMode.get().putAll("", keyed.get()).putAll(PositionCodec.LEARNED, OffsetFields.of(known))));
    }

    /** Lets the held record carry a position; false if none is held. */
    private boolean carry(Supplier<Position> at) {
        return batcher.holds(plan.partition())
                && batcher.advance(
                        plan.partition(),
                        offset(
                                at,
                                stamp -> batcher.addBeforeLatest(plan.topics().carrier(stamp))));
    }

    /** Moves within the page, where the records themselves have stored how far the run got. */
    void stayAt(Bookmark done) {
        position = position.with(run().at(run().slice(), done, sent));
    }

    /** @param costly whether a restart that lacked the new position would repeat much work */
    void turnTo(SlicePosition slice, Cursor page, boolean costly) {
        position = position.with(run().at(slice, Bookmark.of(page), sent));
        storedPage = plan.codec().withoutCredentials(page);
        boolean carried = carry(within(0, Digest.EMPTY));
        if (page.isUrgent() || (!carried && costly && clock.instant().isAfter(lastStored.plus(HOLD)))) {
            lastStored = clock.instant();
            mustClose = true;
            if (!carried) {
                store(new Stamp(plan.partition(), offsetAfter(0, Digest.EMPTY)));
            }
            batcher.release();
        }
        if (sent != sentAtLastNews) {
            sentAtLastNews = sent;
            lastNews = clock.instant();
            countTransaction();
        }
        mustClose |= costly && page.isFirst();
        stalePages = Math.max(0, stalePages - 1);
        releaseBefore(Duration.ZERO);
    }

    /** A page with rows, or the end of a run, is a transaction of its own unless Kafka is behind. */
    private void countTransaction() {
        if (plan.wantsShortOffsets()) {
            blocks.countRepeat();
        }
    }

    /** The table is about to wait. */
    void holdUp(Duration wait) {
        stalePages = Math.max(1, stalePages);
        releaseBefore(wait);
    }

    /** Kafka has taken no rows for a while. */
    void wasPaused() {
        stalePages = PAGES_BEFORE_A_PAUSE;
        paused = true;
    }

    /** Whether the cursor of the current page may have expired while the table did not read. */
    boolean wasHeldUp() {
        return stalePages > 0;
    }

    /** Whether the task has been paused since the run started, or started over. */
    boolean hasPaused() {
        return paused;
    }

    /** Rows that were read do not wait for a reply that may be long in coming. */
    private void releaseBefore(Duration wait) {
        if (wait.compareTo(HOLD) >= 0 || clock.instant().isAfter(lastNews.plus(HOLD))) {
            batcher.release();
        }
    }

    @Override
    public void tombstone(Row key) {
        sent++;
        RunPosition run = run();
        Position done = position.with(run.at(
                run.slice(),
                new Bookmark(storedPage, run.page().rows(), run.page().digest()),
                sent));
        Map<String, Object> offset =
                replay != null && replay.rows() > run.page().rows()
                        ? offsetAfter(replay.rows(), replay.digest())
                        : offset(() -> done, this::store);
        batcher.add(new Message(
                Message.Content.ROW, plan.topics().of(key.layout().table()), key, plan.partition(), offset));
    }

    @Override
    public void warn(String message) {
        reporter.warn(message);
    }

    @Override
    public void healed() {
        reporter.healed();
    }

    @Override
    public void store(Stamp stamp) {
        batcher.add(plan.topics().carrier(stamp));
    }

    /** Stores the end of a run, if a restart would do worse without it. An idle run seldom costs a record. */
    void finishRun(Row status, Tracker.Loss loss, Timetable timetable) {
        Instant now = clock.instant();
        boolean first = position.finished() == null;
        boolean scheduleNeedsIt = timetable.makesUpMissedRuns() || (timetable.scheduled() && first);
        boolean mayExpire = (loss == Tracker.Loss.FRESHNESS || timetable.retention() != null)
                && (first || now.isAfter(lastStored.plus(TOKEN_AGE)));
        boolean worthStoring =
                sent > 0 || mustClose || loss == Tracker.Loss.CORRECTNESS || scheduleNeedsIt || mayExpire;

        position = new Position(timetable.makesUpMissedRuns() ? run().due() : now, null);
        Position end = position;
        blocks.endRun();
        countTransaction();
        boolean carried = carry(() -> end);
        if (plan.topics().statusOfEveryRun() || (worthStoring && !carried)) {
            Map<String, Object> offset = offset(() -> end, this::store);
            batcher.add(new Message(Message.Content.STATUS, plan.topics().status(), status, plan.partition(), offset));
        }
        lastStored = carried || worthStoring ? now : lastStored;
        mustClose = false;
        sentAtLastNews = 0;
    }
}
