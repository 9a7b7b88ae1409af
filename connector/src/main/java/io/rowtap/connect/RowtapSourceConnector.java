package io.rowtap.connect;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.rowtap.RowtapException;
import io.rowtap.Version;
import io.rowtap.plan.Plan;
import io.rowtap.plan.PositionChecks;
import io.rowtap.plan.Sources;
import io.rowtap.plan.TablePlan;
import io.rowtap.rsd.vendor.ScriptSettings;
import io.rowtap.settings.Settings;
import io.rowtap.state.PositionCodec;
import io.rowtap.storage.FileRoots;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.ExactlyOnceSupport;
import org.apache.kafka.connect.source.SourceConnector;
import org.jspecify.annotations.Nullable;

/** Turns APIs and files into typed rows. Each table, or shard of one, is read by exactly one task. */
public final class RowtapSourceConnector extends SourceConnector {
    /** In a task's config: its tables, one a line. */
    public static final String TASK_TABLES = "task.tables";

    static final String TASK_COUNT = "task.count";

    private Map<String, String> config = Map.of();
    private List<String> tables = List.of();
    /** The tables and shards, by their ids. */
    private List<String> shards = List.of();

    private int mostTasks;
    private @Nullable CollectionWatch watch;

    static Plan runnablePlan(Map<String, String> config) {
        try {
            return Plan.complete(config, FileRoots.ofThisProcess());
        } catch (RowtapException e) {
            throw new ConnectException(e.getMessage());
        }
    }

    @Override
    public String version() {
        return Version.current();
    }

    @Override
    public void start(Map<String, String> properties) {
        config = new HashMap<>(properties);
        adopt(runnablePlan(config));
        if (Sources.isDatabase(Settings.of(config)) && Plan.of(config).lacksCollections()) {
            BooleanSupplier refresh = () -> adopt(Plan.complete(config, FileRoots.ofThisProcess()));
            watch = new CollectionWatch(config.getOrDefault("name", ""), refresh, context);
        }
    }

    /** Takes the plan's tables, and says whether they have changed. */
    private synchronized boolean adopt(Plan plan) {
        List<String> before = tables;
        tables = plan.tables().stream().map(TablePlan::name).toList();
        shards = plan.shards().stream().map(TablePlan::id).toList();
        mostTasks = plan.maxTasks();
        return !tables.equals(before);
    }

    @Override
    public Class<? extends Task> taskClass() {
        return RowtapSourceTask.class;
    }

    /** Every key is passed on under its own name, which is how Connect keeps a provider's secrets out of task configs. */
    @Override
    public synchronized List<Map<String, String>> taskConfigs(int maxTasks) {
        int count = Math.min(maxTasks, mostTasks);
        List<Map<String, String>> configs = new ArrayList<>();
        for (int task = 0; task < count; task++) {
            Map<String, String> own = new HashMap<>(config);
            IntStream dealt = IntStream.iterate(task, i -> i < shards.size(), i -> i + count);
            own.put(TASK_TABLES, dealt.mapToObj(shards::get).collect(joining("\n")));
            if (watch != null) {
                own.put(ScriptSettings.TABLES.key(), String.join(",", tables));
            }
            own.put(TASK_COUNT, String.valueOf(count));
            configs.add(own);
        }
        return configs;
    }

    @Override
    public ConfigDef config() {
        return ConfigDefs.definition();
    }

    @Override
    public Config validate(Map<String, String> properties) {
        return ConfigDefs.validate(properties);
    }

    @Override
    public ExactlyOnceSupport exactlyOnceSupport(Map<String, String> properties) {
        boolean holds = Plan.of(properties).tables().stream()
                .allMatch(table -> table.whyNotExactlyOnce().isEmpty());
        return holds ? ExactlyOnceSupport.SUPPORTED : ExactlyOnceSupport.UNSUPPORTED;
    }

    @Override
    public boolean alterOffsets(Map<String, String> properties, Map<Map<String, ?>, Map<String, ?>> offsets) {
        if (offsets.size() == 1) {
            offsets.keySet().forEach(partition -> refuseWholeOfShards(properties, partition));
        }
        offsets.forEach((partition, offset) -> {
            // A reset must always be possible, even under a config that no longer loads.
            if (offset != null) {
                checkOffset(runnablePlan(properties), partition, offset);
            }
        });
        return true;
    }

    /** No shard reads the partition of its whole table, so to reset that one would do nothing. */
    private static void refuseWholeOfShards(Map<String, String> properties, Map<String, ?> partition) {
        Plan.of(properties).tables().stream()
                .filter(table ->
                        table.partition().equals(partition) && table.shards().size() > 1)
                .findFirst()
                .ifPresent(table -> {
                    throw new ConnectException(table.name() + " has an offset for each of its shards, "
                            + table.shards().stream().map(TablePlan::id).toList()
                            + ". Name those, or give the table a new resync label");
                });
    }

    private static void checkOffset(Plan plan, @Nullable Map<String, ?> partition, Map<String, ?> offset) {
        List<String> ids = plan.shards().stream().map(TablePlan::id).toList();
        TablePlan table = plan.shards().stream()
                .filter(candidate -> partition != null && candidate.owns(partition))
                .findFirst()
                .orElseThrow(() ->
                        new ConnectException("A partition is {\"table\": \"<name>\"}, with one of the tables " + ids));
        try {
            if (requireNonNull(partition).containsKey(PositionCodec.TABLE)) {
                PositionChecks.checkOffset(table, offset);
            }
        } catch (RowtapException e) {
            throw new ConnectException(table.failure(e, plan.redactor()::redact).getMessage());
        }
    }

    @Override
    public void stop() {
        if (watch != null) {
            watch.close();
        }
    }
}
