package io.rowtap.source;

import io.rowtap.RowtapException;

/** A failure whose message already says where it happened. */
public class LocatedException extends RowtapException {
    public LocatedException(String message) {
        super(message);
    }
}
