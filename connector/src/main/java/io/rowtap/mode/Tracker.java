package io.rowtap.mode;

import io.rowtap.mark.Mark;
import io.rowtap.offset.Bookmark;
import io.rowtap.offset.OffsetFields;
import io.rowtap.paging.PagingSettings;
import io.rowtap.row.ConversionException;
import io.rowtap.row.Layout;
import io.rowtap.row.Row;
import io.rowtap.sent.RowVersions;
import io.rowtap.sent.SentRows;
import io.rowtap.slice.Slice;
import io.rowtap.source.Outcome;
import io.rowtap.source.ReadRequest;
import io.rowtap.text.Scope;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A mode's state for one table: what a run asks for, which rows it sends, and what it leaves for the next. A run has one
 * stream of slices for each parent and foreach value, or else just one. Every mode shows its {@link KeyedRows} where top
 * rows and pages end.
 */
public abstract class Tracker {
    /** The fields of an offset that a tracker writes. Those of a run are dropped with it. */
    public static final String MARK = "mark";

    public static final String BASELINE = "baseline.";
    public static final String TAIL = "tail.";
    public static final String RUN = "run.";
    /** Is set in an offset that was read from format 1. */
    public static final String FORMAT_1 = "from.format1";

    /** How much a restart would lose without the state that a run has left. */
    public enum Loss {
        NOTHING,
        /** The stored state still works, but may expire. */
        FRESHNESS,
        CORRECTNESS
    }

    /**
     * What is known of a run when it starts.
     *
     * @param columns as far as they are known
     * @param began by the source's clock, and so only to be asked after its first reply
     * @param resumed whether an earlier task has read part of it
     */
    public record RunStart(Layout columns, Instant due, Supplier<Instant> began, boolean resumed) {}

    final RowVersions versions;
    final KeyedRows keyed;
    final AbsenceCheck absences;

    /** @param everyKey whether each top row's version is remembered */
    Tracker(TableFacts table, TrackerStart start, boolean everyKey) {
        this.versions = new RowVersions(table.queries());
        this.keyed = new KeyedRows(table, start, everyKey);
        this.absences = new AbsenceCheck(
                keyed.rows()
                        .filter(unused -> table.settings().get(PagingSettings.VERIFY))
                        .orElse(null),
                versions,
                start.records()::warn);
    }

    /** Whether a run, which need not have started, asks for everything whatever the marks say. */
    public boolean sweeps(Instant due, boolean resumed) {
        return false;
    }

    public void startRun(RunStart run) {}

    /** Where a stream's chunks start, and the value of {@code ?} in its SQL. It is asked before the stream starts, too. */
    public @Nullable Mark askedFrom(long stream) {
        return null;
    }

    public abstract ReadRequest request(Scope scope, long stream);

    /** Where a run starts. */
    public Bookmark start() {
        return Bookmark.FIRST;
    }

    /** No slice of this run asks for anything after this moment. */
    public void askedUntil(Mark end) {}

    /**
     * A slice is about to be read, or read on.
     *
     * @param identity a hash of its values, less those of its chunk
     */
    public void enterSlice(Slice slice, long identity) {}

    /** Is told of each row first. It may send tombstones, which then go before the row. */
    public void beforeRow(Row read) {
        keyed.before(read);
        absences.see(read);
    }

    /**
     * Whether a row is to be sent.
     *
     * @param read the row as it was read
     * @param ready the same row as it would be sent
     */
    public boolean admit(Row read, Row ready) throws ConversionException {
        if (!keyed.isIdle()) {
            keyed.add(ready, versions.of(read, ready));
        }
        return true;
    }

    /**
     * Is told of a row that is not sent.
     *
     * @param done true for one that was dealt with before its page was read again, false for one that is left out
     */
    public void pass(Row read, boolean done) {
        if (done) {
            keyed.again(read);
        }
    }

    /**
     * Is told that a page has ended, and says whether any later one can matter.
     *
     * @param mayShift whether the next page is found by counting
     */
    public boolean endPage(boolean mayShift) {
        keyed.endPage(true);
        return true;
    }

    /** The current page will be read again. */
    public void breakOffPage() {
        keyed.endPage(false);
    }

    /** Is told that a slice has been read to its end, and says whether it must be read again. */
    public boolean endSlice(Outcome.Coverage coverage) {
        if (coverage == Outcome.Coverage.UNEXPLAINED_END) {
            mayLackRows();
        }
        return absences.endSlice(coverage);
    }

    /** The run has not been given all that the source has, so it takes no key for deleted. */
    public void mayLackRows() {
        keyed.rows().ifPresent(SentRows::abandonCount);
    }

    /** All of the stream before this value has been read, so its mark holds there even if it is given up. */
    public void reach(Mark end) {}

    /** Whether the stream, whose slices have all been read, may still lack rows that a later run can find. */
    public boolean doubtsStream() {
        return false;
    }

    /** A stream has ended. One that is not complete will be read again from its start. */
    public void endStream(boolean complete) {
        absences.endStream();
    }

    /** After a run's last row, sends the tombstones that a crash has kept from the children of a deleted row. */
    public void removeOrphans() {
        keyed.removeOrphans();
    }

    /** The state as it is now, to be written out later, on any thread. */
    public abstract Supplier<OffsetFields> snapshot();

    /**
     * Leaves the state for the next run.
     *
     * @param at how far the run got into its last page
     */
    public abstract Loss completeRun(Outcome.Done last, Bookmark at);

    /** The mark that the offset shows, if it is a time. Empty until a run has started. */
    public Optional<Instant> markTime() {
        return Optional.empty();
    }

    /** Whether runs start from a link or token that the source gave, and may have let expire. */
    public boolean followsToken() {
        return false;
    }
}
