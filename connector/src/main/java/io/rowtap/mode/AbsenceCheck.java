package io.rowtap.mode;

import com.dynatrace.hash4j.hashing.HashStream64;
import io.rowtap.row.Row;
import io.rowtap.sent.RowVersions;
import io.rowtap.sent.SentRows;
import io.rowtap.source.Outcome;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps pages that shift from passing a row off as deleted. A run that could send a tombstone reads a slice that may have
 * gaps until two reads in a row are given the same rows. A key that any of the reads has is there.
 */
final class AbsenceCheck {
    /** Null if no key is ever taken for deleted, or pages are not to be verified. */
    private final @Nullable SentRows rows;

    private final RowVersions versions;
    private final Consumer<String> warnings;
    private final HashStream64 scratch = Row.HASH.hashStream();
    private Rereading rereading = Rereading.FIRST;
    private long confirmedBefore;

    AbsenceCheck(@Nullable SentRows rows, RowVersions versions, Consumer<String> warnings) {
        this.rows = rows;
        this.versions = versions;
        this.warnings = warnings;
    }

    boolean isNeeded() {
        return rows != null && rows.mayDelete();
    }

    /** Is told of every row, as one that is not wanted can still shift pages by going. */
    void see(Row read) {
        if (isNeeded()) {
            rereading = rereading.with(versions.identityOf(read, read.fingerprint(scratch)), false, false);
        }
    }

    /** Whether the slice must be read again. */
    boolean endSlice(Outcome.Coverage coverage) {
        if (rows == null) {
            return false;
        }
        boolean doubt = isNeeded() && coverage == Outcome.Coverage.MAY_HAVE_GAPS && rereading.leavesDoubt();
        boolean again = doubt && rereading.reads() + 1 < Rereading.MOST_READS;
        if (doubt && !again && rows.confirmed() > confirmedBefore) {
            warnings.accept("its pages kept shifting while they were read " + Rereading.MOST_READS
                    + " times, so this run takes no row for deleted");
            rows.abandonCount();
        }
        confirmedBefore = rows.confirmed();
        rereading = again ? rereading.next() : Rereading.FIRST;
        return again;
    }

    /** A slice that was given up starts from its first read. */
    void endStream() {
        rereading = Rereading.FIRST;
    }
}
