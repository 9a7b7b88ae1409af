package io.rowtap.source;

/** A source's final no to a request. */
public final class Refusal extends LocatedException {
    private final int status;

    public Refusal(int status, String message) {
        super(message);
        this.status = status;
    }

    public int status() {
        return status;
    }
}
