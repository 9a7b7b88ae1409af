package io.rowtap.source;

import io.rowtap.RowtapException;

/** A source's final no to a request. */
public final class Refusal extends RowtapException {
    private final int status;

    public Refusal(int status, String message) {
        super(message);
        this.status = status;
    }

    public int status() {
        return status;
    }
}
