package io.rowtap.paging;

import io.rowtap.offset.OffsetFields;
import io.rowtap.source.Outcome;

/**
 * What the pages before a cursor have shown, as far as the guard needs it after a restart.
 *
 * @param previous a hash of the page before, by which a page that only repeats it is known
 * @param first the same for the read's first page
 * @param overlap a hash of the row that the page should start with, which is the last of the page before; else 0
 * @param again if the page has been read and is only asked for as a check, a hash of the row that it started with; else 0
 * @param largest the rows of the largest page, and {@code last} those of the page before
 * @param coverage whether the pages so far are known to have missed no row
 */
record PageTrail(
        long previous, long first, long overlap, long again, long largest, long last, Outcome.Coverage coverage) {
    static final PageTrail NONE = new PageTrail(0, 0, 0, 0, 0, 0, Outcome.Coverage.WHOLE);

    static PageTrail of(OffsetFields fields) {
        return new PageTrail(
                fields.hash("digest"),
                fields.hash("first"),
                fields.hash("overlap"),
                fields.hash("again"),
                fields.number("largest"),
                fields.number("last"),
                fields.has("gaps") ? Outcome.Coverage.MAY_HAVE_GAPS : Outcome.Coverage.WHOLE);
    }

    OffsetFields fields() {
        return new OffsetFields()
                .putHash("digest", previous)
                .putHash("first", first)
                .putHash("overlap", overlap)
                .putHash("again", again)
                .put("largest", largest)
                .put("last", last)
                .put("gaps", coverage == Outcome.Coverage.WHOLE ? null : true);
    }

    /** Nothing shows any longer that no row has slipped. */
    PageTrail withoutOverlap() {
        return new PageTrail(previous, first, 0, again, largest, last, Outcome.Coverage.MAY_HAVE_GAPS);
    }

    PageTrail withCheckFor(long firstRow) {
        return new PageTrail(previous, first, overlap, firstRow, largest, last, coverage);
    }
}
