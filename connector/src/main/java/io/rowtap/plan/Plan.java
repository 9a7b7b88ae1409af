package io.rowtap.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.rowtap.LocatedException;
import io.rowtap.RowtapException;
import io.rowtap.http.HttpSettings;
import io.rowtap.http.RateLimit;
import io.rowtap.http.auth.TokenStore;
import io.rowtap.output.Topics;
import io.rowtap.paging.LoopPlaces;
import io.rowtap.paging.PagingStyles;
import io.rowtap.rsd.Profile;
import io.rowtap.rsd.Table;
import io.rowtap.rsd.vendor.ScriptSettings;
import io.rowtap.settings.SettingException;
import io.rowtap.settings.Settings;
import io.rowtap.settings.Type;
import io.rowtap.slice.SliceSettings;
import io.rowtap.source.Shard;
import io.rowtap.source.TableSession;
import io.rowtap.source.files.ResponseStore;
import io.rowtap.storage.FileRoots;
import io.rowtap.storage.remote.Stores;
import io.rowtap.text.Redactor;
import io.rowtap.text.Scope;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A connector's config, read and checked together with its profile. Only {@link #complete} calls a source. */
public final class Plan {
    private final String name;
    private final boolean exactlyOnce;
    private final Redactor redactor = new Redactor();
    private final List<TablePlan> tables = new ArrayList<>();
    private final List<Problem> problems = new ArrayList<>();
    private final Set<Problem> missing = new LinkedHashSet<>();
    private @Nullable RateLimit rateLimit;

    /** Gives the setting tables, if only the source can tell. It throws a LocatedException if the source does not. */
    private @Nullable Supplier<String> discovery;

    private Plan(String name, boolean exactlyOnce) {
        this.name = name;
        this.exactlyOnce = exactlyOnce;
    }

    public static Plan of(Map<String, String> config) {
        return of(config, FileRoots.ofThisProcess());
    }

    public static Plan of(Map<String, String> config, FileRoots roots) {
        Plan plan = new Plan(
                requireNonNullElse(config.get("name"), "rowtap"),
                "required".equalsIgnoreCase(config.get("exactly.once.support")));
        ConfigKeys keys = new ConfigKeys(config, AllSettings.catalog(), plan.redactor);
        plan.problems.addAll(keys.problems);
        // A table's other settings cannot be judged while one of them is unreadable.
        if (keys.plainKeysAreSound()) {
            plan.collect("", () -> plan.addTables(keys, roots));
        }
        return plan;
    }

    private void addTables(ConfigKeys keys, FileRoots roots) {
        Settings.Layer plain = Settings.Layer.of(keys.plain, "");
        Settings settings = new Settings(List.of(plain));
        if (settings.find(ScriptSettings.LOCATION).filter(Stores::isRemote).isPresent()
                && missing.addAll(UnresolvedReferences.in(settings, key -> !isGivenValue(key))
                        .toList())) {
            return;
        }
        Profile profile = settings.find(ScriptSettings.LOCATION)
                .map(location -> Stores.isRemote(location) ? remoteProfile(settings, roots) : Profile.load(location))
                .orElse(Profile.NONE);
        Predicate<Settings> detectsPaging = own -> !PagingStyles.anyMentioned(own) && !LoopPlaces.countsPages(own);
        Table.Shared context = new Table.Shared(AllSettings.catalog(), profile, roots, plain, detectsPaging);
        TableNames names = new TableNames(keys, profile);
        keys.byTable.forEach((table, values) -> values.keySet().stream()
                .filter(key -> !names.has(table) && !keys.faulty.contains(table))
                .limit(1)
                .forEach(key -> problems.add(new Problem(ConfigKeys.prefix(table) + key, names.lacks(table)))));
        List<String> wanted = settings.find(ScriptSettings.TABLES)
                .orElseGet(() -> names.all().stream()
                        .filter(table -> !profile.isWriteOnly(table))
                        .toList());
        if (wanted.isEmpty() && problems.isEmpty() && !names.areOpen()) {
            throw settings.mistake(
                    ScriptSettings.LOCATION,
                    "there are no tables. Point it at a folder of RSD files, or set table.<name>.uri or table.<name>.rsd");
        }
        if (settings.has(Topics.TOPIC) && wanted.size() > 1) {
            throw settings.mistake(
                    Topics.TOPIC, "several tables cannot share it. Use topic.prefix or table.<name>.topic");
        }
        Set<String> chosen = new TreeSet<>();
        wanted.forEach(table -> chosen.add(names.require(table, settings, ScriptSettings.TABLES)));
        chosen.removeIf(keys.faulty::contains);
        Function<String, Table> loader = table -> {
            // Errors go on keys as the user spelled them.
            String spelled = keys.byTable.containsKey(table) ? requireNonNull(keys.byTable.floorKey(table)) : table;
            Map<String, String> own = keys.byTable.getOrDefault(table, Map.of());
            return new Table(table, Settings.Layer.of(own, ConfigKeys.prefix(spelled)), context);
        };
        for (String table : chosen) {
            collect("Table " + table + ": ", () -> tables.add(planOf(List.of(table), names, loader)));
        }
        if (names.areOpen()) {
            // The plain settings are checked on a stand-in, as no collection is known yet.
            Scope values = planOf(List.of("collection"), names, loader).table().placeholders(Scope.EMPTY);
            discovery = () -> names.with(collections(settings, roots, values));
        }
        checkTopics();
        rateLimit = settings.find(HttpSettings.RATE_LIMIT).orElse(null);
    }

    /** Whether each collection of a database is a table, so that this plan lacks some. */
    public boolean lacksCollections() {
        return discovery != null;
    }

    private Profile remoteProfile(Settings settings, FileRoots roots) {
        return PlanningRequests.run(settings, roots, redactor, (sources, call) -> {
            Supplier<Stores.Location> place = () -> sources.stores().beside(call, ScriptSettings.LOCATION, false);
            return call.session().retrier().call(() -> Profile.fetch(place.get()));
        });
    }

    private List<String> collections(Settings settings, FileRoots roots, Scope values) {
        try {
            return PlanningRequests.run(
                    settings, roots, redactor, (sources, call) -> sources.collections(call, values));
        } catch (RowtapException e) {
            throw new LocatedException(redactor.redact(RowtapException.describe(e)));
        }
    }

    /** A plan that can run and has all its tables. */
    public static Plan complete(Map<String, String> config, FileRoots roots) {
        Plan plan = of(config, roots).requireRunnable();
        if (plan.discovery == null) {
            return plan;
        }
        Map<String, String> listed = new HashMap<>(config);
        listed.put(ScriptSettings.TABLES.key(), plan.discovery.get());
        Plan complete = of(listed, roots).requireRunnable();
        if (complete.tables.isEmpty()) {
            throw new LocatedException("the database has no collection that these credentials may read. Check uri");
        }
        return complete;
    }

    /** Plans the last table of a line of children and parents. */
    private TablePlan planOf(List<String> line, TableNames names, Function<String, Table> loader) {
        Table table = loader.apply(line.get(line.size() - 1));
        Settings settings = table.settings();
        List<TablePlan> parents = new ArrayList<>();
        for (String written : Type.split(settings.find(SliceSettings.PARENT).orElse(""), ",")) {
            List<String> longer = new ArrayList<>(line);
            longer.add(names.require(written, settings, SliceSettings.PARENT));
            if (line.contains(longer.get(line.size()))) {
                throw settings.mistake(
                        SliceSettings.PARENT,
                        "the parents go round in a circle: " + String.join(", ", longer)
                                + ". Set it for the child alone, as table.<name>.parent");
            }
            parents.add(planOf(longer, names, loader));
        }
        ConfigSecrets.addScripted(redactor, table, AllSettings.catalog());
        TableSources offline = Sources.direct(redactor, TokenStore.inMemory()).forTable();
        TableSession session = TableSession.quiet(table.settings());
        table.check(offline, session);
        ResponseStore.of(table.context(session), offline.stores(), Clock.systemUTC());
        TablePlan plan = new TablePlan(name, exactlyOnce, table, List.copyOf(parents), Shard.ALL, redactor);
        plan.stateFiles(offline, session.monitor(), Clock.systemUTC());
        TableChecks.check(plan);

        for (String key : plan.needs().lacking()) {
            missing.add(new Problem(key, "Table " + table.name() + ": it needs a value for " + key));
        }
        UnresolvedReferences.in(
                        table.configured(),
                        key -> !isGivenValue(key)
                                || table.takesAsProperty(key)
                                || plan.needs().uses(key))
                .forEach(missing::add);
        return plan;
    }

    /** These count only for the tables that use them. */
    private static boolean isGivenValue(String key) {
        return ScriptSettings.CONNECTION.matches(key) || ScriptSettings.INPUT.matches(key);
    }

    /** Kafka takes names that differ only in dots and underscores for the same. */
    private void checkTopics() {
        Map<String, TablePlan> byTopic = new HashMap<>();
        for (TablePlan table : tables) {
            String topic = table.topics().of(table.name());
            TablePlan other = byTopic.put(topic.replace('.', '_'), table);
            if (other != null && !table.settings().has(Topics.TOPIC)) {
                String key = ConfigKeys.prefix(table.name()) + Topics.TOPIC;
                String both = "the tables " + other.name() + " and " + table.name();
                problems.add(new Problem(key, both + " would share the topic " + topic + ". Set " + key));
            }
        }
    }

    private void collect(String prefix, Runnable check) {
        try {
            check.run();
        } catch (RowtapException e) {
            String key = e instanceof SettingException mistake ? mistake.key() : ScriptSettings.LOCATION.key();
            problems.add(new Problem(key, prefix + e.getMessage()));
        }
    }

    public String name() {
        return name;
    }

    public boolean requiresExactlyOnce() {
        return exactlyOnce;
    }

    /** The sound tables that the connector emits, by name. */
    public List<TablePlan> tables() {
        return Collections.unmodifiableList(tables);
    }

    /** What is dealt to tasks: each table, or its shards. */
    public List<TablePlan> shards() {
        return tables.stream().flatMap(table -> table.shards().stream()).toList();
    }

    /** What is wrong with the config or the profile. */
    public List<Problem> problems() {
        return problems.stream()
                .map(problem -> new Problem(problem.key(), redactor.redact(problem.message())))
                .toList();
    }

    /** The inputs and connection values that the tables cannot run without, and that are not set or not resolved. */
    public List<Problem> missing() {
        return List.copyOf(missing);
    }

    public List<String> advice() {
        return tables.stream().flatMap(TableChecks::advice).toList();
    }

    /** This plan, if it can run. */
    public Plan requireRunnable() {
        String all = Stream.concat(problems().stream(), missing.stream())
                .map(Problem::message)
                .collect(joining("\n"));
        if (!all.isEmpty()) {
            throw new RowtapException(all);
        }
        return this;
    }

    /** A refresh token may be good for one use only, and each task needs at least one request of the rate limit. */
    public int maxTasks() {
        return tables.stream().anyMatch(TablePlan::usesRefreshToken)
                ? 1
                : Math.min(shards().size(), rateLimit == null ? Integer.MAX_VALUE : rateLimit.requests());
    }

    /** The plan of one of so many tasks, which has its share of the rate limit. */
    public static Plan ofTask(Map<String, String> config, int tasks) {
        Map<String, String> own = new HashMap<>(config);
        own.computeIfPresent(
                HttpSettings.RATE_LIMIT.key(),
                (key, limit) -> limit.isBlank() ? limit : RateLimit.parse(limit).dividedBy(tasks));
        return of(own);
    }

    /** The keys of the inputs and connection values that the tables and their parents take. */
    public Stream<String> needs() {
        return withParents(tables).flatMap(table -> table.needs().all().stream());
    }

    private static Stream<TablePlan> withParents(List<TablePlan> children) {
        return children.stream().flatMap(child -> Stream.concat(Stream.of(child), withParents(child.parents())));
    }

    /** Whether a table is read, for its own topic or as a parent. */
    public boolean uses(String table) {
        return withParents(tables).anyMatch(plan -> plan.name().equalsIgnoreCase(table));
    }

    public Redactor redactor() {
        return redactor;
    }
}
