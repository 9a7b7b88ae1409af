package io.rowtap.plan;

import static java.util.Objects.requireNonNullElse;

import io.rowtap.RowtapException;
import io.rowtap.rsd.vendor.ScriptSettings;
import io.rowtap.settings.Catalog;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Settings;
import io.rowtap.text.Redactor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Sorts the keys of a connector's config into those for all tables and those for one, and finds the unknown ones. */
final class ConfigKeys {
    private static final String TABLE = "table.";
    private static final Pattern CONNECTS_OWN = Pattern.compile(
            "name|(connector|tasks?|transforms|predicates|errors|config|producer|consumer|admin|exactly|transaction|offsets"
                    + "|topic\\.creation|(key|value|header)\\.converter)(\\..*)?");
    /** No other plugin has keys that start like this, so an unknown one is a mistake even if it is no near miss. */
    private static final Pattern ROWTAPS_OWN =
            Pattern.compile("(page|incremental|oauth|login|chunk|request|auth|proxy|flatten|job)\\..*");

    final Map<String, String> plain = new TreeMap<>();
    final NavigableMap<String, Map<String, String>> byTable = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    final List<Problem> problems = new ArrayList<>();
    /** The tables that have a key which could not be read. */
    final Set<String> faulty = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    private final Catalog catalog;
    private final Redactor redactor;

    ConfigKeys(Map<String, String> config, Catalog catalog, Redactor redactor) {
        this.catalog = catalog;
        this.redactor = redactor;
        new TreeMap<>(config).forEach((key, value) -> {
            try {
                if (key.startsWith(TABLE)) {
                    addForTable(key, requireNonNullElse(value, ""));
                } else if (value != null && !CONNECTS_OWN.matcher(key).matches()) {
                    addPlain(key, value);
                }
            } catch (RowtapException e) {
                problems.add(new Problem(key, RowtapException.describe(e)));
                if (key.startsWith(TABLE)) {
                    faulty.add(key.substring(TABLE.length()).replaceFirst("\\..*", ""));
                }
            }
        });
    }

    boolean plainKeysAreSound() {
        return problems.stream().allMatch(problem -> problem.key().startsWith(TABLE));
    }

    static String prefix(String table) {
        return TABLE + table + ".";
    }

    private void addPlain(String key, String value) {
        if (key.equals(ScriptSettings.RSD.key())) {
            throw new RowtapException("rsd belongs to one table. Write it as table.<name>.rsd");
        } else if (catalog.find(key).isPresent()) {
            accept(key, key, value, plain);
        } else if (catalog.nearest(key).isPresent() || ROWTAPS_OWN.matcher(key).matches()) {
            throw unknown("", key);
        }
    }

    /** A table's name may have dots, so it ends at the first one that a known key follows. */
    private void addForTable(String configKey, String value) {
        int firstDot = configKey.indexOf('.', TABLE.length() + 1);
        for (int dot = firstDot; dot > 0; dot = configKey.indexOf('.', dot + 1)) {
            String table = configKey.substring(TABLE.length(), dot);
            String key = configKey.substring(dot + 1);
            if (catalog.reaches(key, Setting.Reach.CONNECTOR)) {
                throw new RowtapException(key + " is for the whole connector. Write it without " + prefix(table));
            } else if (catalog.find(key).isPresent()) {
                accept(configKey, key, value, byTable.computeIfAbsent(table, unused -> new TreeMap<>()));
                return;
            } else if (dot == firstDot && catalog.nearest(key).orElse("").contains(".")) {
                break;
            }
        }
        throw firstDot < 0
                ? new RowtapException(configKey + " names no setting. Write it as table.<table>.<key>")
                : unknown(configKey.substring(0, firstDot + 1), configKey.substring(firstDot + 1));
    }

    private void accept(String configKey, String key, String value, Map<String, String> into) {
        Setting<?> setting = catalog.find(key).orElseThrow();
        ConfigSecrets.add(redactor, configKey, setting, key, value);
        Settings.of(Map.of(key, value)).check(setting, key);
        into.put(key, value);
    }

    private RowtapException unknown(String prefix, String key) {
        return new RowtapException("there is no setting " + key + "." + catalog.suggest(key, prefix));
    }
}
