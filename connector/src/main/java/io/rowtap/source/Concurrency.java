package io.rowtap.source;

import io.rowtap.RowtapException;
import io.rowtap.settings.Type;

/**
 * How many requests one table may have in flight.
 *
 * @param adapts whether it finds its own number, up to the most
 */
public record Concurrency(int most, boolean adapts) {
    public static final String AUTO = "auto";
    static final Type<Concurrency> TYPE = Type.of("number or `auto`", Concurrency::parse);
    private static final int MOST_FIXED = 64;

    private static Concurrency parse(String text) {
        if (text.equalsIgnoreCase(AUTO)) {
            return new Concurrency(32, true);
        } else if (!text.matches("-?\\d+")) {
            throw new RowtapException("it takes auto or a whole number from 1 to " + MOST_FIXED + ", not " + text);
        }
        return new Concurrency(Type.count(1, MOST_FIXED).parse(text), false);
    }

    /** For files and databases, whose replies say nothing of their server's load. */
    public int steady() {
        return adapts ? 4 : most;
    }
}
