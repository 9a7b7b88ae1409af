package io.rowtap.sync;

import io.rowtap.source.Monitor;
import java.time.Duration;

/** Is told what a table does, for logs, metrics or a preview. The texts that it gets are not yet redacted. */
public interface Reporter extends Monitor {
    default void progressed(long rows) {}

    /**
     * A run is complete.
     *
     * @param reason why paging stopped
     */
    default void completed(long rows, Duration duration, String reason) {}

    default void badRow() {}

    default void failed() {}
}
