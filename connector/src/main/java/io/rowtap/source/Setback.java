package io.rowtap.source;

import io.rowtap.RowtapException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A failure that may pass, so that the request is worth making again. */
public final class Setback extends LocatedException {
    private final String place;
    private final boolean badReply;
    private final @Nullable Duration askedWait;
    private final long rowsRead;

    private Setback(String place, String message, boolean badReply, @Nullable Duration askedWait, long rowsRead) {
        super(message);
        this.place = place;
        this.badReply = badReply;
        this.askedWait = askedWait;
        this.rowsRead = rowsRead;
    }

    /** The source is down or busy; this is retried until {@code retry.timeout.ms}. */
    public static Setback passing(String place, String cause, @Nullable Duration askedWait) {
        return new Setback(place, place + " " + cause, false, askedWait, 0);
    }

    /** The source answered with something that is no page; this is retried a few times. */
    public static Setback badReply(String place, String cause) {
        return new Setback(place, "the reply from " + place + " cannot be used: " + cause, true, null, 0);
    }

    public Setback after(long rows) {
        return new Setback(place, RowtapException.describe(this), badReply, askedWait, rows);
    }

    String place() {
        return place;
    }

    boolean isBadReply() {
        return badReply;
    }

    @Nullable
    Duration askedWait() {
        return askedWait;
    }

    long rowsRead() {
        return rowsRead;
    }
}
