package io.rowtap.source;

import java.time.Duration;

/** Lets time pass. It may do so by unwinding the run, which is then resumed from its position. */
@FunctionalInterface
public interface Waiter {
    void await(Duration wait);
}
