package io.rowtap.engine;

import io.rowtap.RowtapException;
import io.rowtap.output.Message;
import io.rowtap.output.Output;
import io.rowtap.plan.TablePlan;
import io.rowtap.row.RowSettings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives a shard its inferred columns from the first rows of the whole table, so that all shards have the same. */
final class ColumnSample implements Output, AutoCloseable {
    private final TableParts shard;
    private @Nullable TableReader reader;

    ColumnSample(TableParts shard) {
        this.shard = shard;
        TablePlan plan = shard.plan();
        if (plan.isShard()
                && plan.infers()
                && shard.session().inferred().columns().isEmpty()) {
            int depth = plan.settings().get(RowSettings.SCAN_DEPTH);

            reader = new TableReader(
                    TableStart.ofPreview(plan.whole(), depth == 0 ? Long.MAX_VALUE : depth),
                    shard.task().feeding(this));
        }
    }

    /** Empty once the shard has its columns, or needs none; else how long to wait before calling again. */
    Optional<Duration> take() {
        TableReader sampling = reader;
        Optional<Duration> wait = sampling == null
                ? Optional.empty()
                : sampling.proceed(shard.checkpoints().run().due());
        if (sampling != null && wait.isEmpty()) {
            shard.session().inferred().restore(sampling.session().inferred().store());
            shard.columns().adopted().ifPresent(shard.checkpoints()::store);
            close();
        }
        return wait;
    }

    @Override
    public void emit(List<Message> batch) {}

    @Override
    public void fail(RowtapException failure) {
        throw failure;
    }

    @Override
    public void close() {
        Optional.ofNullable(reader).ifPresent(TableReader::close);
        reader = null;
    }
}
