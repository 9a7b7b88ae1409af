package io.rowtap.cli.deploy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import io.rowtap.RowtapException;
import io.rowtap.cli.draft.TableName;
import io.rowtap.plan.Plan;
import io.rowtap.plan.RunSettings;
import io.rowtap.rsd.vendor.ScriptSettings;
import io.rowtap.source.SourceContext;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A config on its way to a cluster, beside the one that runs there under its name. Each deployment lists its keys in
 * the config that it sends, so the next can tell a setting that was added on the worker from one that was given up.
 *
 * @param running empty if the cluster has no such connector
 */
public record Deployment(Map<String, String> wanted, Map<String, String> running) {
    /** Identifies the profile that a config is of, whatever becomes of its folder's name. The connector ignores it. */
    public static final String PROFILE = "deploy.profile";

    /** The keys that were sent, one a line, and a resync label with its value. The connector ignores it. */
    private static final String SENT = "deploy.keys";

    private static final Pattern RESYNC_KEY = Pattern.compile("table\\.(.+)\\.resync(\\.from)?");

    /** Throws if the name is that of a connector which is not Rowtap's. */
    public static Deployment of(ConnectClient connect, Map<String, String> wanted)
            throws IOException, InterruptedException {
        String name = requireNonNull(wanted.get("name"));
        Optional<Map<String, String>> running = connect.config(name);
        if (running.isPresent() && !PortableConfig.isRowtaps(running.get())) {
            throw new RowtapException(
                    "the cluster has a connector " + name + " that is not Rowtap's. Choose another name");
        }
        return new Deployment(wanted, running.orElse(Map.of()));
    }

    /**
     * The producer settings that carry rows fastest, for a new connector that has none of its own and whose worker allows
     * them. They are not listed as sent, so they stay, and can be changed, as settings that were added on the worker.
     */
    public Map<String, String> tuning(ConnectClient connect) throws IOException, InterruptedException {
        if (!isNew() || wanted.keySet().stream().anyMatch(ProducerSettings::isOverride)) {
            return Map.of();
        }
        Map<String, String> tuned = new LinkedHashMap<>(wanted);
        tuned.putAll(ProducerSettings.overrides());
        return connect.mistakesIn(tuned).stream().anyMatch(ProducerSettings::isOverride)
                ? Map.of()
                : ProducerSettings.overrides();
    }

    public boolean isNew() {
        return running.isEmpty();
    }

    /** Whether the running connector says that it is of this very profile. */
    public boolean isOwn() {
        return running.containsKey(PROFILE) && otherProfile().isEmpty();
    }

    /** The profile that the running connector is of, if it names one and that is another. */
    public Optional<String> otherProfile() {
        return Optional.ofNullable(running.get(PROFILE)).filter(profile -> !profile.equals(wanted.get(PROFILE)));
    }

    /** The keys of the running settings that may have been set on the worker, and that could stay. */
    public Set<String> keepable() {
        if (otherProfile().isPresent()) {
            return Set.of();
        }
        Set<String> keys = running.keySet().stream()
                .filter(key -> RESYNC_KEY.matcher(key).matches() ? isOfResync(key) : isAdded(key))
                .collect(toCollection(TreeSet::new));
        if (keys.stream().anyMatch(key -> key.startsWith("table."))) {
            // A setting of a table that is gone would be a mistake.
            Plan plan = Plan.of(wanted);
            Set<String> all = Set.copyOf(keys);
            if (plan.problems().isEmpty() && !plan.lacksCollections()) {
                keys.removeIf(key -> key.startsWith("table.")
                        && tablesOf(key).noneMatch(table -> plan.uses(table) || defines(all, table)));
            }
        }
        return keys;
    }

    /**
     * Those that stay unless the user says otherwise. Of a connector that may be some other one, only a resync does,
     * as its credentials must not go to this one's sources.
     */
    public Set<String> kept() {
        boolean known = isOwn() || (running.containsKey(SENT) && !wanted.containsKey(PROFILE));
        return keepable().stream()
                .filter(key -> known || RESYNC_KEY.matcher(key).matches())
                .collect(toCollection(TreeSet::new));
    }

    /** Those of them that somebody has set, which leaves out the {@link #tuning}. */
    public List<String> keptByChoice() {
        return kept().stream().filter(key -> !isTuning(key)).toList();
    }

    /** Whether a setting is kept, and is just as a first deployment gave it. */
    public boolean isTuning(String key) {
        return ProducerSettings.overrides().containsKey(key)
                && Objects.equals(ProducerSettings.overrides().get(key), running.get(key))
                && kept().contains(key);
    }

    /** What to send, with those of the {@link #keepable} settings that are to stay. */
    public Map<String, String> config(Set<String> kept) {
        Map<String, String> config = merged(kept);
        config.put(SENT, linesOf(wanted).sorted().collect(joining("\n")));
        return config;
    }

    public boolean differs() {
        return !merged(kept()).equals(unlisted(running));
    }

    public ConfigChange change(Set<String> kept) {
        return new ConfigChange(unlisted(running), merged(kept));
    }

    private Map<String, String> merged(Set<String> kept) {
        Map<String, String> config = unlisted(wanted);
        // A label and its mark go together, so a resync replaces both.
        for (Matcher resync :
                kept.stream().map(RESYNC_KEY::matcher).filter(Matcher::matches).toList()) {
            TableName.set(config, resync.group(1), RunSettings.RESYNC, null);
            TableName.set(config, resync.group(1), RunSettings.RESYNC_FROM, null);
        }
        kept.forEach(key -> config.put(key, requireNonNull(running.get(key))));
        return config;
    }

    private static Map<String, String> unlisted(Map<String, String> config) {
        Map<String, String> settings = new LinkedHashMap<>(config);
        settings.remove(SENT);
        return settings;
    }

    private static Stream<String> linesOf(Map<String, String> config) {
        return unlisted(config).keySet().stream().map(key -> lineOf(config, key));
    }

    private static String lineOf(Map<String, String> config, String key) {
        return PathSettings.isKeyOf(RunSettings.RESYNC, key)
                ? key + "=" + Objects.toString(config.get(key)).replaceAll("\\R", " ")
                : key;
    }

    /** Without a list, only what makes up the tables and a label for all of them are taken to have been sent. */
    private boolean wasSent(Map<String, String> config, String key) {
        String sent = running.get(SENT);
        if (sent != null) {
            return sent.lines().anyMatch(lineOf(config, key)::equals);
        }
        return key.equals(RunSettings.RESYNC.key())
                ? Objects.equals(config.get(key), running.get(key))
                : Stream.of(ScriptSettings.LOCATION, ScriptSettings.TABLES, ScriptSettings.RSD, SourceContext.URI)
                        .anyMatch(setting -> PathSettings.isKeyOf(setting, key));
    }

    private boolean isAdded(String key) {
        return !key.equals(SENT) && !wanted.containsKey(key) && !wasSent(running, key);
    }

    /** Whether a resync has set the key, and the wanted config has no new label that asks for another. */
    private boolean isOfResync(String key) {
        String label = key.replaceFirst("\\.from$", "");
        Optional<String> own = Stream.concat(
                        wanted.keySet().stream().filter(label::equalsIgnoreCase),
                        Stream.of(RunSettings.RESYNC.key()).filter(wanted::containsKey))
                .findFirst();
        return running.containsKey(label)
                && !wasSent(running, label)
                && own.map(given -> wasSent(wanted, given)).orElse(true);
    }

    /** A table's name may have dots, so a key can be read in several ways. */
    private static Stream<String> tablesOf(String key) {
        List<String> words = List.of(key.split("\\.", -1));
        return IntStream.range(2, words.size()).mapToObj(end -> String.join(".", words.subList(1, end)));
    }

    private static boolean defines(Set<String> keys, String table) {
        return Stream.of(ScriptSettings.RSD, SourceContext.URI)
                .anyMatch(setting -> keys.contains(TableName.key(table, setting.key())));
    }
}
