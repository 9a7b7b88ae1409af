package io.rowtap.format;

import io.rowtap.text.Numbers;
import java.io.IOException;

/** One value in a response. The methods beyond the first two let a parser hand over a number without making a string. */
public interface Value {
    Kind kind() throws IOException;

    /** The value as the source wrote it. */
    String text() throws IOException;

    /** Whether {@link #asLong} gives the value exactly. */
    default boolean isLong() throws IOException {
        return false;
    }

    default long asLong() throws IOException {
        return Long.parseLong(text());
    }

    /** Whether this is a number of so few digits that {@link #asDouble} cannot lose any. */
    default boolean isShortNumber() throws IOException {
        return false;
    }

    default double asDouble() throws IOException {
        return Double.parseDouble(text());
    }

    default Numbers.Decimals decimals() {
        return Numbers.Decimals.POINT;
    }
}
