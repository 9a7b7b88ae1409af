package io.rowtap.mode;

import com.dynatrace.hash4j.hashing.HashStream64;
import io.rowtap.mark.Mark;
import io.rowtap.offset.OffsetFields;
import io.rowtap.row.Row;
import io.rowtap.sent.RowVersions;
import io.rowtap.sent.SentVersions;
import io.rowtap.source.Outcome;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One stream of a run under a mark: which of its rows are new, and whether its slices must be read again. */
final class MarkedStream {
    final long id;
    final MarkRun run;
    private final SentVersions sent;
    private final RowVersions versions;
    private final boolean verifies;
    private final HashStream64 scratch = Row.HASH.hashStream();
    private Rereading rereading;
    /** Whether its pages may shift, or its chunks overlap, so that any of its rows may come again. */
    private boolean keepsAll;
    /** Whether a slice that may have hidden a row was not read again, as the mark was not going to move. */
    private boolean unverified;
    /** Whether it has had more rows than can be remembered, and the highest rank that it has had to forget. */
    private boolean full;

    private long forgotten;
    /** The floor that it would leave if it ended now. */
    private long floorAhead = Long.MIN_VALUE;

    private int rowsSinceFloor;

    /** @param stored the fields of the run, if the stream resumes */
    MarkedStream(
            long id,
            MarkRun run,
            SentVersions sent,
            RowVersions versions,
            OffsetFields stored,
            boolean verifies,
            boolean sharesRows) {
        this.id = id;
        this.run = run;
        this.sent = sent;
        this.versions = versions;
        this.verifies = verifies;
        this.rereading = Rereading.of(stored.under("slice."));
        this.keepsAll = sharesRows || run.lags() || stored.has("keeps");
        this.unverified = stored.has("unverified");
        this.forgotten = stored.text("forgotten").map(Long::parseLong).orElse(Long.MIN_VALUE);
    }

    /** Its fields of the run, without their prefix. */
    Supplier<OffsetFields> snapshot() {
        Supplier<OffsetFields> marks = run.snapshot();
        Rereading reads = rereading;
        boolean keeps = keepsAll;
        boolean open = unverified;
        long lost = forgotten;
        return () -> marks.get()
                .putAll("slice.", reads.fields())
                .put("keeps", keeps ? true : null)
                .put("unverified", open ? true : null)
                .put("forgotten", lost == Long.MIN_VALUE ? null : String.valueOf(lost));
    }

    /** Asked during compaction, when the entries for which it is false are dropped. */
    boolean needs(long rank) {
        if (rank < run.before.floor()) {
            return false;
        }
        boolean needed = (!full && (keepsAll || rank <= run.rememberedUpTo)) || rank >= floorAhead;
        if (!needed) {
            forgotten = Math.max(forgotten, rank);
            run.trustOrderSoFar();
        }
        return needed;
    }

    /** Whether a row was sent by an earlier run that has forgotten it since. */
    boolean isBehind(@Nullable Mark value) {
        return value != null && value.rank() < run.before.floor();
    }

    /** Remembers a row that was asked for, and says whether it is yet to be sent. */
    boolean isUnsent(Row ready, long version, @Nullable Mark value) {
        if (rereading.reads() == 0) {
            run.follow(value);
        }
        if (++rowsSinceFloor >= 1000) {
            raiseFloorAhead();
            full = full || sent.isFull();
        }
        boolean unknown = sent.add(ready, version, value, value == null ? run.rankOfNow() : value.rank());
        // The second read only checks what may have been forgotten, and the third sends it if the two differ.
        boolean maybeSent =
                rereading.reads() > 0 && (value == null ? full : value.rank() <= forgotten || sent.isFull());
        boolean isNew = unknown && !(maybeSent && rereading.reads() == 1);
        if (isNew && value != null) {
            run.sent(value);
        }
        rereading = rereading.with(
                verifies ? versions.identityOf(ready, version) : 0, isNew, isNew && !maybeSent && run.isOld(value));
        return isNew;
    }

    /** A row that is not wanted can still shift pages by going. */
    void skip(Row read) {
        rereading = verifies
                ? rereading.with(versions.identityOf(read, read.fingerprint(scratch)), false, false)
                : rereading;
    }

    private void raiseFloorAhead() {
        rowsSinceFloor = 0;
        Mark next = run.nextMark();
        floorAhead =
                next == null ? Long.MIN_VALUE : run.rules.askFrom(next, true).rank();
    }

    boolean endPage(boolean mayShift) {
        keepsAll |= verifies && mayShift;
        boolean wanted = run.endPage();
        raiseFloorAhead();
        return wanted;
    }

    /**
     * Whether the slice must be read again.
     *
     * @param anyway whether it is, for another reason than its mark
     */
    boolean endSlice(Outcome.Coverage coverage, boolean anyway, Consumer<String> warnings) {
        boolean doubt = verifies && coverage == Outcome.Coverage.MAY_HAVE_GAPS && rereading.leavesDoubt();
        boolean again =
                doubt && rereading.reads() + 1 < Rereading.MOST_READS && (run.movesMark() || rereading.reads() > 0);
        unverified |= doubt && !again && rereading.reads() == 0;
        if (doubt && !again && rereading.reads() > 0 && rereading.found()) {
            warnings.accept("its pages kept shifting while they were read " + Rereading.MOST_READS
                    + " times, so the mark stays where it was and the next run reads them again. "
                    + "If a column differs in every reply, leave it out or give the table a key");
            run.hold();
        }
        rereading = again ? rereading.next() : Rereading.FIRST;
        sent.nextRead(again || anyway);
        return again || anyway;
    }

    void reach(Mark end) {
        if (unverified) {
            run.hold();
        }
        run.reach(end);
    }

    /** @param complete false if it is given up, so that only its finished chunks count */
    StreamMark end(boolean complete) {
        if (unverified || !complete) {
            run.hold();
        }
        Mark next = run.nextMark();
        StreamMark before = run.before;
        if (!complete) {
            return new StreamMark(Objects.toString(next, ""), before.highest(), before.proposed(), before.floor());
        }
        Mark highest = run.highest();
        raiseFloorAhead();
        return new StreamMark(
                Objects.toString(next, ""),
                highest == null || (next != null && highest.compareTo(next) <= 0) ? "" : highest.toString(),
                Objects.toString(run.nextProposal(), ""),
                Math.max(before.floor(), floorAhead));
    }
}
