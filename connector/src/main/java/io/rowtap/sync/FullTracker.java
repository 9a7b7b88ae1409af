package io.rowtap.sync;

import io.rowtap.source.Ending;
import io.rowtap.source.Query;
import io.rowtap.sync.Position.Bookmark;
import io.rowtap.sync.Position.Settled;
import io.rowtap.text.Scope;

/** Sends every row, unless the source says that nothing has changed. */
record FullTracker(Position from, boolean sameRequestEachRun) implements Tracker {
    @Override
    public Query query(Scope scope) {
        // A run that has sent some rows must be given the rest, changed or not.
        return new Query(
                scope,
                null,
                Query.Style.TO_THE_END,
                from.run() == null ? from.settled().validator() : null);
    }

    @Override
    public Settled complete(Ending ending, Bookmark last) {
        return new Settled(null, Overlap.NONE, null, sameRequestEachRun ? ending.validator() : null, null);
    }
}
