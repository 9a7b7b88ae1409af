package io.rowtap.engine;

import io.rowtap.output.Output;
import io.rowtap.plan.Sources;
import java.time.Clock;

/** What the readers of a task's tables share. */
record TaskContext(Sources sources, Output output, Scheduler scheduler, Reporter reporter, Clock clock) {
    /** For a reading on behalf of a table, such as that of its parent, whose rows go elsewhere. */
    TaskContext feeding(Output other) {
        return new TaskContext(sources, other, scheduler, reporter.ofRequests(), clock);
    }
}
