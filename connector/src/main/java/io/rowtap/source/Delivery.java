package io.rowtap.source;

import io.rowtap.decode.RowDecoder;
import io.rowtap.path.Envelope;
import io.rowtap.row.Row;
import java.util.List;

/** Hands decoded rows to a sink, until that wants no more. */
public final class Delivery implements RowDecoder.Receiver {
    private final PageSink sink;
    private final Monitor monitor;
    private long rows;
    private boolean stopped;

    public Delivery(PageSink sink, Monitor monitor) {
        this.monitor = monitor;
        this.sink = sink;
    }

    public void give(List<Row> batch) {
        stopped = stopped || !sink.rows(batch);
        rows += batch.size();
    }

    @Override
    public void rows(List<Row> batch, Envelope envelope, boolean whole) {
        give(batch);
    }

    @Override
    public boolean hasEnough() {
        return stopped;
    }

    @Override
    public void warn(String message) {
        monitor.warn(message);
    }

    public long rows() {
        return rows;
    }
}
