package io.rowtap.engine;

import io.rowtap.RowtapException;
import io.rowtap.decode.NanoColumns;
import io.rowtap.keyed.FileBlocks;
import io.rowtap.keyed.OffsetBlocks;
import io.rowtap.keyed.StateBlocks;
import io.rowtap.mode.TrackerStart;
import io.rowtap.offset.Learned;
import io.rowtap.offset.OffsetFields;
import io.rowtap.offset.Stamp;
import io.rowtap.output.RecordBatcher;
import io.rowtap.plan.DetailSettings;
import io.rowtap.plan.TablePlan;
import io.rowtap.plan.TableSources;
import io.rowtap.retry.Waiter;
import io.rowtap.row.ColumnType;
import io.rowtap.row.Projection;
import io.rowtap.row.RowSettings;
import io.rowtap.row.TimePrecision;
import io.rowtap.sent.Remembered;
import io.rowtap.slice.LoopSlicer;
import io.rowtap.slice.SliceSettings;
import io.rowtap.source.ReplyBudget;
import io.rowtap.source.Source;
import io.rowtap.source.TableSession;
import io.rowtap.source.files.ResponseStore;
import io.rowtap.state.InferredColumns;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a table keeps from run to run.
 *
 * @param details null unless the source lists its rows only in part
 * @param nanos null if {@code time.precision} asks for a cut
 * @param maxRows where a run ends early, for a preview
 */
record TableParts(
        TablePlan plan,
        TaskContext task,
        TableSession session,
        Waiter waiter,
        TableSources sources,
        Source source,
        @Nullable Details details,
        ParentSecrets secrets,
        StreamLedger streams,
        Projection projection,
        InferredColumns columns,
        @Nullable NanoColumns nanos,
        Checkpoints checkpoints,
        RecordBatcher batcher,
        long maxRows) {
    /** Loads the table's state, which may take requests to {@code state.storage}. */
    static TableParts open(TableStart start, TaskContext task) {
        TablePlan plan = start.plan();
        TableSources sources = task.sources().forTable();
        RecordBatcher batcher = new RecordBatcher(
                task.output(),
                plan.fetchSize(),
                task.reporter()::sent,
                start.callbackUrl().isPresent());
        OffsetFields fields = start.decoded().fields();
        Learned learned = start.learned();
        StateBlocks blocks = loadState(start, task, sources);
        if (blocks.hasLostPart()) {
            task.reporter().warn("a crash has lost part of what it remembered of its rows, so some may be sent again");
        }
        Checkpoints checkpoints = new Checkpoints(plan, start.decoded().position(), blocks, learned, batcher, task);
        Remembered remembered = new Remembered(fields, blocks.state(), blocks.isInFiles(), blocks.hasLostPart());
        checkpoints.track(OffsetFields.reading(() -> start.mode()
                .tracker(new TrackerStart(
                        start.decoded().resynced() ? remembered.onlyKeys() : remembered,
                        start.stored(),
                        checkpoints))));
        ReplyBudget.Account memory = task.sources().newMemoryAccount();
        Waiter waiter = wait -> {
            checkpoints.holdUp(wait);
            memory.rest();
            return task.scheduler().await(wait);
        };
        TableSession session =
                new TableSession(plan.settings(), task.reporter(), waiter, learned, blocks.state(), task.clock());
        session.readOnly(plan.shardOfSource());
        session.shareMemory(memory);
        if (plan.timetable()
                .schedule()
                .after(task.clock().instant(), plan.timetable().zone())
                .isEmpty()) {
            session.runOnlyOnce();
        }
        if (start.forgetsColumns()) {
            checkpoints.store(new Stamp(InferredColumns.partition(plan.id()), null));
        }
        if (start.decoded().resynced()) {
            checkpoints.mustStoreEnd();
        }
        if (start.feedsTopic()) {
            ResponseStore.of(plan.table().context(session), sources.stores(), task.clock())
                    .ifPresent(store -> session.showResponsesTo(store::store));
        }
        plan.settings()
                .find(SliceSettings.LOOP)
                .filter(LoopSlicer::isOfNumbers)
                .ifPresent(loop -> session.inferred()
                        .expectPlaceholder(LoopSlicer.PLACEHOLDER, ColumnType.of(ColumnType.Base.LONG)));
        InferredColumns columns = new InferredColumns(plan.id(), session.inferred(), start.columns(), plan.isShard());
        boolean watchesNanos = plan.settings().get(RowSettings.TIME_PRECISION) == TimePrecision.AUTO;
        return new TableParts(
                plan,
                task,
                session,
                waiter,
                sources,
                plan.table().open(sources, session),
                plan.settings().has(DetailSettings.URI) ? new Details(plan, sources, session) : null,
                ParentSecrets.of(plan),
                new StreamLedger(blocks.state(), plan.readsOnlyChangedParents()),
                plan.projection(),
                columns,
                watchesNanos
                        ? new NanoColumns(
                                plan.table().layout(),
                                plan.infers() ? session.inferred() : null,
                                () -> columns.changes().ifPresent(checkpoints::store),
                                task.reporter()::warn)
                        : null,
                checkpoints,
                batcher,
                start.maxRows());
    }

    /** A resync is a way out of damaged state, so it goes on without the keys that it cannot read. */
    private static StateBlocks loadState(TableStart start, TaskContext task, TableSources sources) {
        TablePlan plan = start.plan();
        FileBlocks files = start.feedsTopic()
                ? plan.stateFiles(sources, task.reporter(), task.clock()).orElse(null)
                : null;
        Function<OffsetFields, StateBlocks> load = fields -> new StateBlocks(
                fields,
                new OffsetBlocks(plan.id()),
                files,
                start.stored(),
                () -> OffsetFields.of(
                        start.stored().read(List.of(plan.partition())).get(plan.partition())));
        try {
            return OffsetFields.reading(() -> load.apply(start.decoded().fields()));
        } catch (RowtapException e) {
            if (!start.decoded().resynced()) {
                throw e;
            }
            task.reporter()
                    .warn(
                            "its keys from before the resync cannot be read, so a row that has gone since gets no tombstone: "
                                    + RowtapException.describe(e));
            return load.apply(new OffsetFields());
        }
    }

    /** When the run began, by the source's clock. */
    Instant began() {
        return checkpoints.began(session::byServerClock);
    }
}
