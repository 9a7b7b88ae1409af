package io.rowtap.cli.deploy;

import static java.util.stream.Collectors.joining;

import io.rowtap.cli.draft.TableName;
import io.rowtap.output.Topics;
import io.rowtap.plan.Plan;
import io.rowtap.plan.TablePlan;
import io.rowtap.rsd.Profile;
import io.rowtap.rsd.vendor.ScriptSettings;
import io.rowtap.storage.remote.Stores;
import io.rowtap.text.Redactor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A config as it goes to workers on other machines.
 *
 * @param files what could not be put inline, and so must be on each worker
 */
public record PortableConfig(Map<String, String> config, List<String> files, Redactor redactor) {
    private static final String LOCATION = ScriptSettings.LOCATION.key();

    public static PortableConfig of(Map<String, String> given) {
        Map<String, String> config = completed(given);
        Plan plan = Plan.of(config);
        List<String> files = new ArrayList<>(plan.tables().stream()
                .flatMap(table -> table.localFile().stream())
                .map(file -> file.matches("(file:|/).*") ? file + ", under its ROWTAP_FILE_ROOTS" : file)
                .distinct()
                .toList());
        String location = config.getOrDefault(LOCATION, "");
        if (Stores.isRemote(location)) {
            return new PortableConfig(config, files, plan.redactor());
        }
        Optional<Map<String, String>> inline = files.isEmpty() ? inline(config, plan) : Optional.empty();
        if (inline.isEmpty() && !location.isEmpty()) {
            String why = plan.problems().isEmpty()
                    ? "it holds more than RSDs"
                    : "it cannot be checked here: " + plan.problems().get(0).message();
            files.add(0, "the profile at " + location + ", as " + why);
        }
        return new PortableConfig(inline.orElse(config), files, plan.redactor());
    }

    /** The start of any config: the connector's class, and its name unless it is given another. */
    public static Map<String, String> defaults() {
        return new LinkedHashMap<>(
                Map.of("name", "rowtap", "connector.class", "io.rowtap.connect.RowtapSourceConnector"));
    }

    /** Connect also takes a class by its simple name, with or without Connector. */
    static boolean isRowtaps(Map<String, String> config) {
        return config.getOrDefault("connector.class", "")
                .matches("(io\\.rowtap\\.connect\\.)?RowtapSource(Connector)?");
    }

    /** With a status topic, so that tables report, and with topic creation, without which a cluster that creates none by itself would block the task forever. */
    public static Map<String, String> completed(Map<String, String> given) {
        Map<String, String> config = new LinkedHashMap<>(given);
        config.putIfAbsent(Topics.STATUS_TOPIC.key(), Topics.usualStatus(config.getOrDefault("name", "rowtap")));
        config.putIfAbsent("topic.creation.default.partitions", "-1");
        config.putIfAbsent("topic.creation.default.replication.factor", "-1");
        return config;
    }

    /**
     * The config with the profile's RSDs in it. Empty if the profile is more than those: it has files that they
     * include, or an export's parameters, or is written to.
     */
    private static Optional<Map<String, String>> inline(Map<String, String> config, Plan plan) {
        String location = config.getOrDefault(LOCATION, "");
        if (plan.tables().isEmpty()
                || !plan.problems().isEmpty()
                || location.isEmpty()
                || location.matches("(?i).*\\.json")
                || !config.getOrDefault(ScriptSettings.GENERATE.key(), "Never").equalsIgnoreCase("Never")) {
            return Optional.empty();
        }
        Map<String, String> inline = new LinkedHashMap<>(config);
        inline.remove(LOCATION);
        String tables = plan.tables().stream().map(TablePlan::name).collect(joining(","));
        inline.put(ScriptSettings.TABLES.key(), tables);

        Profile.load(location).tables().forEach((table, file) -> {
            String rsd = TableName.key(table, ScriptSettings.RSD.key());
            if (!plan.uses(table)) {
                // Its settings would name a table that no longer exists.
                String prefix = TableName.key(table, "");
                inline.keySet().removeIf(key -> key.regionMatches(true, 0, prefix, 0, prefix.length()));
            } else if (config.keySet().stream().noneMatch(rsd::equalsIgnoreCase)) {
                inline.put(rsd, file.text().get());
            }
        });
        return Plan.of(inline).problems().isEmpty() ? Optional.of(inline) : Optional.empty();
    }
}
