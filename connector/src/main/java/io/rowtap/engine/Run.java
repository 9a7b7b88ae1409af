package io.rowtap.engine;

import static java.util.Objects.requireNonNull;

import io.rowtap.LocatedException;
import io.rowtap.mode.Mode;
import io.rowtap.offset.Bookmark;
import io.rowtap.offset.Cursor;
import io.rowtap.slice.Slice;
import io.rowtap.source.Outcome;
import io.rowtap.state.SlicePosition;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a table once, slice by slice, and does what {@link Recovery} says whenever a read is interrupted. */
final class Run {
    private static final Duration PROGRESS = Duration.ofSeconds(30);
    private static final int MOST_RESTARTS = 3;

    /** What follows a read of a slice. */
    private enum Then {
        SAME_SLICE,
        NEXT_SLICE,
        LEAVE_SLICES
    }

    private final TableParts table;
    private final Checkpoints checkpoints;
    private final Parents parents;
    private final RunSlices slices;
    private Instant lastProgress;
    private int restarts;
    /** The slice that was read last, and how the last one that was read to its end ended. */
    private @Nullable Slice current;

    private Outcome.Done last = Outcome.Done.of("there was no chunk, parent or loop value to read", 0);
    private long slicesRead;
    private boolean mayLackRows;
    /** Why the slices were left before their end. */
    private Recovery.@Nullable NextStep restart;

    private @Nullable Duration pause;

    Run(TableParts table, Parents parents) {
        this.table = table;
        this.checkpoints = table.checkpoints();
        this.parents = parents;
        this.lastProgress = table.task().clock().instant();
        this.slices = RunSlices.start(table);
        slices.locateFormat1(parents.streams());
        this.mayLackRows = parents.mayLackSome();
        if (mayLackRows) {
            checkpoints.tracker().mayLackRows();
        }
    }

    /** Whether it has left out a file or a parent, or taken an odd reply for an end. */
    boolean mayLackRows() {
        return mayLackRows;
    }

    /** Reads on. Empty once all is read; else how long to wait, without a thread, before calling again. */
    Optional<Duration> proceed() {
        while (true) {
            restart = null;
            pause = null;
            SliceQueue queue = new SliceQueue(table, slices, this::readSlice);
            if (!queue.read(slices.ofShard(parents.streams()), checkpoints.slice())) {
                restart = new Recovery.NextStep(
                        Recovery.Action.RESTART_RUN, "its slices are not those of the run that it resumes");
            }
            if (restart == null) {
                return Optional.ofNullable(pause);
            }
            startOver(restart);
        }
    }

    /** How the last slice ended. */
    Outcome.Done end() {
        table.began();
        // Before the mark moves, as each tombstone stores it beside a cursor that belongs to the earlier one.
        checkpoints.tracker().removeOrphans();
        leave(null);
        parents.complete();
        return slicesRead > 1 ? Outcome.Done.of("all " + slicesRead + " slices were read", 0) : last;
    }

    /** Only the current stream starts over: those that are done stay so. */
    private void startOver(Recovery.NextStep step) {
        table.task().reporter().note("starting over, so rows may repeat, as " + step.cause());
        restarts++;
        current = null;
        checkpoints.tracker().endStream(false);
        if (step.action() == Recovery.Action.RESTART_TABLE) {
            checkpoints.forgetToken();
        }
        checkpoints.startOver();
    }

    /**
     * The slice that was read last is done. Says whether a mark has moved to the end of its chunk.
     *
     * @param next null at the end of the run
     */
    private boolean leave(@Nullable Slice next) {
        Slice done = current;
        if (done == null) {
            return false;
        }
        boolean endsStream = next == null || next.stream() != done.stream();
        boolean endsChunk =
                endsStream || !Objects.equals(done.chunk(), requireNonNull(next).chunk());
        boolean moved = endsChunk && slices.pass(done.chunk());
        if (endsStream) {
            // Nothing else would bring back a parent that does not change again.
            if (table.plan().readsOnlyChangedParents() && checkpoints.tracker().doubtsStream()) {
                parents.holdMark();
                table.streams().passOver(done);
            } else {
                table.streams().done(done);
            }
            checkpoints.tracker().endStream(true);
            checkpoints.streamDone();
        }
        return moved;
    }

    /** Whether the run goes on with the next slice. */
    private boolean readSlice(SliceQueue.Queued next) {
        SlicePosition at = checkpoints.slice();
        boolean turns = at != null && !at.isSameSlice(next.position());
        boolean markMoved = turns && leave(next.slice());
        current = next.slice();
        table.secrets().enter(next.slice());
        long identity = next.slice().identity(table.secrets().placeholders());
        checkpoints.tracker().enterSlice(next.slice(), identity);
        if (at == null) {
            checkpoints.startAt(next.position());
        } else if (turns) {
            turnTo(next.position(), markMoved);
        }
        RowPipeline pipeline = new RowPipeline(table, next.slice().stream());
        Then then = Then.SAME_SLICE;
        while (then == Then.SAME_SLICE && pause == null) {
            Slice piece = slices.pieceOf(next.slice(), checkpoints.run().slice());
            Outcome outcome = new SliceRead(table, pipeline, slices.filter(), this::pageEnded)
                    .read(piece.equals(next.slice()) ? next.request() : slices.request(piece));
            then = recover(outcome, next, piece, pipeline, Recovery.ParentState.LISTED_AT_START);
        }
        return then == Then.NEXT_SLICE;
    }

    private Then recover(
            Outcome outcome, SliceQueue.Queued next, Slice piece, RowPipeline pipeline, Recovery.ParentState parent) {
        Optional<SlicePosition> half = slices.firstHalf(piece, next.position());
        Recovery.Circumstances known = new Recovery.Circumstances(
                table.plan().mode().takes(Mode.Feature.SYNC_TOKEN),
                checkpoints.tracker().followsToken(),
                checkpoints.wasHeldUp(),
                restarts >= (checkpoints.hasPaused() ? MOST_RESTARTS : 1),
                half.isPresent(),
                parents.stateOf(next.slice(), parent));
        Recovery.NextStep step = Recovery.after(outcome, checkpoints.run(), known);
        switch (step.action()) {
            case PROCEED -> {
                last = (Outcome.Done) outcome;
                mayLackRows |= last.coverage() == Outcome.Coverage.UNEXPLAINED_END;
                return pipeline.isFull() ? Then.LEAVE_SLICES : endPiece(next, piece);
            }
            case SKIP_SLICE -> {
                String note = "a parent has gone since it was listed, so it is passed over: " + step.cause();
                table.task().reporter().note(note);
                checkpoints.tracker().endStream(false);
                table.streams().passOver(next.slice());
                current = null;
                return Then.NEXT_SLICE;
            }
            case CHECK_PARENT -> {
                pause = parents.relist().orElse(null);
                return pause == null
                        ? recover(outcome, next, piece, pipeline, Recovery.ParentState.LISTED_AGAIN)
                        : Then.LEAVE_SLICES;
            }
            case RESUME -> {
                Duration wait = ((Outcome.Wait) outcome).time();
                pause = wait.isZero() || !table.waiter().await(wait) ? wait : null;
            }
            case REREAD_PAGE ->
                checkpoints.stayAt(Bookmark.of(checkpoints.run().page().page()));
            case HALVE_CHUNK -> checkpoints.turnTo(half.orElseThrow(), Cursor.FIRST, false);
            case RESTART_RUN, RESTART_TABLE -> {
                restart = step;
                return Then.LEAVE_SLICES;
            }
            case FAIL -> throw new LocatedException(step.cause());
        }
        return Then.SAME_SLICE;
    }

    /** A slice, or a piece of its chunk, has been read to its end. */
    private Then endPiece(SliceQueue.Queued next, Slice piece) {
        Optional<SlicePosition> more = checkpoints.tracker().endSlice(last.coverage())
                ? Optional.of(checkpoints.run().slice())
                : slices.restOf(next.slice(), piece, next.position());
        more.ifPresent(position -> turnTo(position, false));
        slicesRead += more.isPresent() ? 0 : 1;
        return more.isPresent() ? Then.SAME_SLICE : Then.NEXT_SLICE;
    }

    private void turnTo(SlicePosition slice, boolean markMoved) {
        checkpoints.turnTo(slice, Cursor.FIRST, markMoved);
        pause = pageEnded() ? null : Duration.ZERO;
    }

    /** False if the table is to give its thread back first. */
    private boolean pageEnded() {
        table.session().retrier().progressed();
        table.session().memory().endPage();
        table.task().reporter().turnedPage();
        Instant now = table.task().clock().instant();
        if (now.isAfter(lastProgress.plus(PROGRESS))) {
            lastProgress = now;
            table.task().reporter().progressed(checkpoints.sent());
        }
        return table.task().scheduler().mayGoOn();
    }
}
