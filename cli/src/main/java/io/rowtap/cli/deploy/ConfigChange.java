package io.rowtap.cli.deploy;

import io.rowtap.cli.display.Display;
import io.rowtap.cli.display.TextTable;
import io.rowtap.plan.Plan;
import io.rowtap.plan.PositionChecks;
import io.rowtap.plan.TablePlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What deploying a config would change in a connector that exists. */
public final class ConfigChange {
    private final Map<String, String> before;
    private final Map<String, String> after;
    private final Plan oldPlan;
    private final Plan newPlan;
    private final MaskedConfig masked;

    public ConfigChange(Map<String, String> before, Map<String, String> after) {
        this.before = before;
        this.after = after;
        this.oldPlan = Plan.of(before);
        this.newPlan = Plan.of(after);
        this.masked = new MaskedConfig(List.of(oldPlan.redactor(), newPlan.redactor()));
    }

    /** A line with - for each value that goes, and one with + for each that comes. Secrets are masked. */
    public List<String> lines() {
        return Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .sorted()
                .filter(key -> !Objects.equals(before.get(key), after.get(key)))
                .flatMap(key -> linesOf(key).stream())
                .map(TextTable::printable)
                .toList();
    }

    /** A setting of the connector as it is, with secrets masked. */
    public String present(String key) {
        return TextTable.printable(key + "=" + String.join("", summary(maskedLines(key, before.get(key)))));
    }

    /** Of a text with several lines, only those that differ. */
    private List<String> linesOf(String key) {
        List<String> old = maskedLines(key, before.get(key));
        List<String> next = maskedLines(key, after.get(key));
        boolean edited = !old.isEmpty() && !next.isEmpty() && old.size() + next.size() > 2;
        List<String> lines = Stream.concat(
                        (edited ? without(old, next) : summary(old)).stream().map(line -> "- " + key + "=" + line),
                        (edited ? without(next, old) : summary(next)).stream().map(line -> "+ " + key + "=" + line))
                .toList();
        return lines.isEmpty() ? List.of("~ " + key + " changes in a secret, or in its spacing or order") : lines;
    }

    /** Empty only for a key that is not set. */
    private List<String> maskedLines(String key, @Nullable String value) {
        if (value == null) {
            return List.of();
        }
        return value.isBlank()
                ? List.of("")
                : masked.value(key, value).lines().map(String::strip).toList();
    }

    private static List<String> without(List<String> lines, List<String> others) {
        List<String> own = new ArrayList<>(lines);
        others.forEach(own::remove);
        own.removeIf(String::isEmpty);
        return own;
    }

    private static List<String> summary(List<String> lines) {
        return lines.size() > 1 ? List.of("(" + Display.count(lines.size(), "line") + ")") : lines;
    }

    /** A sentence for each table that will not simply go on from where it is. */
    public List<String> effects() {
        if (!oldPlan.problems().isEmpty() || !newPlan.problems().isEmpty() || newPlan.lacksCollections()) {
            return List.of(
                    "Only a worker can load all of the connector's tables, so it is not known which are read from the beginning.");
        }
        List<String> effects = new ArrayList<>();
        for (TablePlan table : newPlan.tables()) {
            Optional<TablePlan> old = oldPlan.tables().stream()
                    .filter(other -> other.name().equals(table.name()))
                    .findFirst();
            (old.isEmpty() ? Optional.of("is new to the connector") : PositionChecks.effectOfEdit(old.get(), table))
                    .ifPresent(effect -> effects.add(table.name() + " " + effect + "."));
        }
        oldPlan.tables().stream()
                .filter(old -> newPlan.tables().stream()
                        .noneMatch(table -> table.name().equals(old.name())))
                .forEach(old -> effects.add(old.name() + " is no longer read."));
        return effects.isEmpty() ? List.of("Every table goes on from where it is.") : effects;
    }
}
