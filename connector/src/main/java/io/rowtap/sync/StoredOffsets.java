package io.rowtap.sync;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Connect's offsets as they were when a task started. */
@FunctionalInterface
public interface StoredOffsets {
    @Nullable
    Map<String, ?> of(Map<String, String> partition);
}
