package io.rowtap.connect;

import static java.util.Objects.requireNonNull;

import io.rowtap.RowtapException;
import io.rowtap.Version;
import io.rowtap.engine.Engine;
import io.rowtap.plan.Plan;
import io.rowtap.plan.TablePlan;
import java.util.ArrayList;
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
    private final RecordQueue queue = new RecordQueue();
    private final List<TableMetrics> metrics = new ArrayList<>();
    private @Nullable Engine engine;
    private int fetchSize;

    @Override
    public String version() {
        return Version.current();
    }

    @Override
    public void start(Map<String, String> config) {
        try {
            int tasks = Integer.parseInt(config.getOrDefault(RowtapSourceConnector.TASK_COUNT, "1"));
            start(Plan.ofTask(config, tasks).requireRunnable(), config);
        } catch (RowtapException e) {
            throw RecordQueue.forConnect(e);
        }
    }

    private void start(Plan plan, Map<String, String> config) {
        String given = requireNonNull(config.get(RowtapSourceConnector.TASK_TABLES));
        Set<String> names = given.lines().collect(Collectors.toSet());
        List<TablePlan> tables = plan.shards().stream()
                .filter(table -> names.contains(table.id()))
                .toList();
        if (tables.size() < names.size()) {
            throw new ConnectException("This worker's copy of the profile lacks some of the tables " + names
                    + ". Give every worker the same files");
        }
        fetchSize = tables.stream().mapToInt(TablePlan::fetchSize).min().orElse(1);
        engine = Engine.start(plan, tables, queue, context.offsetStorageReader()::offsets, table -> {
            TableMetrics own = new TableMetrics(plan.name(), table, queue).register();
            metrics.add(own);
            return own;
        });
    }

    @Override
    public @Nullable List<SourceRecord> poll() throws InterruptedException {
        return queue.take(fetchSize);
    }

    @Override
    public void commitRecord(SourceRecord record, org.apache.kafka.clients.producer.@Nullable RecordMetadata metadata) {
        queue.acknowledge(record);
    }

    @Override
    public void stop() {
        metrics.forEach(TableMetrics::close);
        if (engine != null) {
            engine.close();
        }
    }
}
