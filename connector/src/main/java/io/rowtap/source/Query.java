package io.rowtap.source;

import io.rowtap.format.Cell;
import io.rowtap.text.Scope;
import org.jspecify.annotations.Nullable;

/**
 * One read of a source.
 *
 * @param scope the values of placeholders
 * @param cursor the mark to send, if there is one
 * @param validator what an earlier {@link Ending} gave to tell whether the source has changed since
 */
public record Query(
        Scope scope,
        @Nullable Cell cursor,
        Style style,
        @Nullable String validator) {
    public enum Style {
        TO_THE_END,
        /** The sink may well stop early, so that reading ahead would waste requests. */
        UNTIL_STOPPED,
        /** The source has no end: an empty page means that the reader has caught up. */
        TAIL
    }

    public static Query of(Scope scope) {
        return new Query(scope, null, Style.TO_THE_END, null);
    }

    public Query with(Scope other) {
        return new Query(other, cursor, style, validator);
    }
}
