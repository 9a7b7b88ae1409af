package io.rowtap.connect;

import static java.util.Objects.requireNonNull;

import io.rowtap.RowtapException;
import io.rowtap.sync.Engine;
import io.rowtap.sync.Plan;
import io.rowtap.sync.TablePlan;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;

/** Starts the engine on this task's tables, and hands Connect what it reads. */
public final class RowtapSourceTask extends SourceTask {
    private final Handover handover = new Handover();
    private @Nullable Engine engine;

    @Override
    public String version() {
        return RowtapSourceConnector.packageVersion();
    }

    @Override
    public void start(Map<String, String> config) {
        Plan plan = RowtapSourceConnector.runnablePlan(config);
        Set<String> names = requireNonNull(config.get(RowtapSourceConnector.TASK_TABLES))
                .lines()
                .collect(Collectors.toSet());
        List<TablePlan> tables = plan.tables().stream()
                .filter(table -> names.contains(table.name()))
                .toList();
        if (tables.size() < names.size()) {
            throw new ConnectException("This worker's copy of the profile lacks some of the tables " + names
                    + ". Give every worker the same files");
        }
        try {
            engine = Engine.start(
                    plan,
                    tables,
                    handover,
                    context.offsetStorageReader()::offsets,
                    table -> new TableLog(table.name(), plan.redactor()));
        } catch (RowtapException e) {
            throw Handover.forConnect(e);
        }
    }

    @Override
    public @Nullable List<SourceRecord> poll() throws InterruptedException {
        return handover.take();
    }

    @Override
    public void stop() {
        if (engine != null) {
            engine.close();
        }
    }
}
