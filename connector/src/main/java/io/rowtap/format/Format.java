package io.rowtap.format;

import java.io.IOException;

/** Turns bytes into {@link Tokens}. */
public interface Format {
    /** How a format arranges values, which is what paths need to know of it. */
    enum Syntax {
        JSON,
        XML,
        /** An array of flat records. */
        TABLE
    }

    Syntax syntax();

    Tokens open(Body body) throws IOException;
}
