package io.rowtap.engine;

import io.rowtap.slice.Slice;
import io.rowtap.slice.Slicer;
import io.rowtap.source.ReadRequest;
import io.rowtap.state.SlicePosition;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Gives a run its slices in order, while the source begins on those that follow. A run that resumes goes on with the
 * stream that it was in, less the slices that are done, and then with the streams that it has not read.
 */
final class SliceQueue {
    record Queued(Slice slice, SlicePosition position, ReadRequest request) {}

    private final TableParts table;
    private final RunSlices slices;

    private final Predicate<Queued> reader;
    private final Deque<Queued> waiting = new ArrayDeque<>();
    private SlicePosition last = SlicePosition.NONE;
    /** The slice to resume at, until it has been found. */
    private @Nullable SlicePosition sought;

    /** @param reader says whether it wants more */
    SliceQueue(TableParts table, RunSlices slices, Predicate<Queued> reader) {
        this.table = table;
        this.slices = slices;

        this.reader = reader;
    }

    /** False, with nothing read, if the stream to resume has gone or no longer has the same slices. */
    boolean read(Slicer streams, @Nullable SlicePosition resumeAt) {
        sought = resumeAt;
        boolean wanted = resumeAt == null
                || streams.each(Slice.WHOLE, stream -> stream.stream() != resumeAt.stream() || offerAll(stream));
        if (sought != null) {
            return false;
        }
        Predicate<Slice> isRead = stream -> (resumeAt != null && stream.stream() == resumeAt.stream())
                || table.streams().isDone(stream);
        wanted = wanted && streams.each(Slice.WHOLE, isRead.or(this::offerAll));
        while (wanted && !waiting.isEmpty()) {
            wanted = reader.test(waiting.remove());
        }
        return true;
    }

    private boolean offerAll(Slice stream) {
        last = new SlicePosition(stream.stream(), -1, 0, null);
        return slices.of(stream)
                .each(
                        stream,
                        slice -> offer(slice)
                                && (waiting.size() < table.session().inFlight().limit()
                                        || reader.test(waiting.remove())));
    }

    private boolean offer(Slice slice) {
        last = new SlicePosition(last.stream(), last.index() + 1, slices.digest(slice, last.digest()), null);
        if (sought != null && (last.index() < sought.index() || last.digest() != sought.digest())) {
            return last.index() < sought.index();
        }
        sought = null;
        Queued next = new Queued(slice, last, slices.request(slice));
        if (!waiting.isEmpty()) {
            table.source().anticipate(next.request);
        }
        return waiting.add(next);
    }
}
