package io.rowtap.row;

import java.time.Instant;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/** What becomes of the digits of a time beyond the millisecond, which is all that Connect's own types hold. */
public enum TimePrecision {
    /** An inferred column gets a sibling that has them, and a declared one without a sibling gets a warning. */
    AUTO,
    MILLISECONDS,
    MICROSECONDS;

    private static final int NANOS_IN_MILLI = 1_000_000;

    /** The type that a column of this one is sent with. */
    ColumnType apply(ColumnType type) {
        return this == MICROSECONDS && type.hasTimeOfDay() ? type.inMicros() : type;
    }

    /** The nanoseconds of a value that its type has no room for. */
    @SuppressWarnings({"JavaInstantGetSecondsGetNano", "JavaLocalTimeGetNano"}) // Whole seconds are never lost.
    public static int lostNanos(@Nullable Object value, ColumnType type) {
        int nanos = value instanceof Instant moment
                ? moment.getNano()
                : value instanceof LocalTime time ? time.getNano() : 0;
        return nanos % (type.isInMicros() ? 1000 : NANOS_IN_MILLI);
    }
}
