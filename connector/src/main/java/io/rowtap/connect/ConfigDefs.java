package io.rowtap.connect;

import static java.util.Objects.requireNonNull;

import io.rowtap.mode.Modes;
import io.rowtap.plan.AllSettings;
import io.rowtap.plan.Plan;
import io.rowtap.plan.TablePlan;
import io.rowtap.rsd.vendor.ScriptSettings;
import io.rowtap.settings.Group;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigValue;

/** Presents Rowtap's settings, and the mistakes in them, in Connect's terms. */
final class ConfigDefs {
    private ConfigDefs() {}

    /** Values are declared as text: Rowtap's own parsers judge them, and an empty one turns a setting off. */
    static ConfigDef definition() {
        ConfigDef definition = new ConfigDef();
        for (Group group : AllSettings.catalog().groups()) {
            int order = 0;
            for (Setting<?> setting : group.settings()) {
                if (!setting.isFamily() && !setting.equals(ScriptSettings.RSD)) {
                    boolean isPublic = setting.type().secrecy() == Type.Secrecy.PUBLIC;
                    definition.define(
                            setting.key(),
                            isPublic ? ConfigDef.Type.STRING : ConfigDef.Type.PASSWORD,
                            setting.fallback(),
                            ConfigDef.Importance.MEDIUM,
                            setting.help(),
                            group.title(),
                            ++order,
                            ConfigDef.Width.MEDIUM,
                            setting.key());
                }
            }
        }
        return definition;
    }

    /** A key that the definition cannot list, such as a table's, is reported without its value. */
    static Config validate(Map<String, String> config) {
        Map<String, ConfigValue> values = new LinkedHashMap<>(definition().validateAll(config));
        Plan plan = Plan.of(config);
        Stream.concat(plan.problems().stream(), plan.missing().stream())
                .forEach(problem ->
                        values.computeIfAbsent(problem.key(), ConfigValue::new).addErrorMessage(problem.message()));
        if (plan.requiresExactlyOnce()) {
            // Connect reports the refusal on its own key, and has no place for the reason.
            ConfigValue mode = requireNonNull(values.get(Modes.MODE.key()));
            for (TablePlan table : plan.tables()) {
                String refusal = "Table " + table.name() + " cannot be delivered exactly once: ";
                table.whyNotExactlyOnce().ifPresent(reason -> mode.addErrorMessage(refusal + reason));
            }
        }
        return new Config(List.copyOf(values.values()));
    }
}
