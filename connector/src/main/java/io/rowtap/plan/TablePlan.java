package io.rowtap.plan;

import io.rowtap.RowtapException;
import io.rowtap.decode.InferredSchema;
import io.rowtap.http.auth.AuthSettings;
import io.rowtap.keyed.FileBlocks;
import io.rowtap.keyed.KeyedState;
import io.rowtap.keyed.OffsetBlocks;
import io.rowtap.mode.Mode;
import io.rowtap.mode.Modes;
import io.rowtap.mode.TableFacts;
import io.rowtap.offset.Learned;
import io.rowtap.offset.OffsetFields;
import io.rowtap.output.Topics;
import io.rowtap.retry.Waiter;
import io.rowtap.row.Column;
import io.rowtap.row.ColumnOverrides;
import io.rowtap.row.DataModel;
import io.rowtap.row.Layout;
import io.rowtap.row.Projection;
import io.rowtap.row.RowSettings;
import io.rowtap.rsd.Needs;
import io.rowtap.rsd.Table;
import io.rowtap.rsd.vendor.CallAnalysis;
import io.rowtap.settings.Settings;
import io.rowtap.slice.DatePlaceholders;
import io.rowtap.slice.LoopSlicer;
import io.rowtap.slice.SliceSettings;
import io.rowtap.source.Monitor;
import io.rowtap.source.ReadRequest;
import io.rowtap.source.Shard;
import io.rowtap.source.TableSession;
import io.rowtap.source.Uris;
import io.rowtap.sql.Queries;
import io.rowtap.state.Health;
import io.rowtap.state.InferredColumns;
import io.rowtap.state.PositionCodec;
import io.rowtap.state.Version1;
import io.rowtap.storage.Store;
import io.rowtap.storage.remote.StoreSettings;
import io.rowtap.storage.remote.Stores;
import io.rowtap.text.Escaping;
import io.rowtap.text.Redactor;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.time.Clock;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table whose settings have been checked against each other. */
public final class TablePlan {
    private final Table table;
    private final Settings settings;
    private final Needs needs;
    private final String connector;
    private final boolean exactlyOnce;
    private final List<TablePlan> parents;
    private final Shard shard;
    private final Mode mode;
    private final Topics topics;
    private final PositionCodec codec;
    private final Map<String, String> partition;

    /** @param exactlyOnce whether the connector requires exactly-once support */
    TablePlan(
            String connector,
            boolean exactlyOnce,
            Table table,
            List<TablePlan> parents,
            Shard shard,
            Redactor redactor) {
        this.exactlyOnce = exactlyOnce;
        this.connector = connector;
        this.shard = shard;
        this.table = table;
        this.settings = table.settings();
        this.needs = table.needs();
        this.parents = parents;
        this.mode = Modes.of(facts());
        this.topics = new Topics(connector, table.name(), settings);
        this.partition = PositionCodec.partition(id());
        Optional<String> loop = SliceSettings.loop(settings).map(LoopSlicer::written);
        Version1 earlier =
                new Version1(table.configured(), mode.name(), table.rsd().orElse(""), loop);
        this.codec = new PositionCodec(
                Signatures.of(table, mode),
                settings.get(RunSettings.RESYNC_ON_EDIT),
                settings.find(RunSettings.RESYNC)
                        .map(label -> new PositionCodec.Backfill(
                                label, settings.find(RunSettings.RESYNC_FROM).orElse(null)))
                        .orElse(null),
                earlier,
                redactor);
    }

    TableFacts facts() {
        boolean repeatable = !settings.has(DetailSettings.URI)
                && table.queries().filter(Queries::readClock).isEmpty();
        boolean usesMark = needs.placeholders().contains(ReadRequest.MARK_PLACEHOLDER);
        Queries queries = table.queries().orElse(null);
        return new TableFacts(table.layout(), settings, usesMark, isDated(), repeatable, queries, this::isKeyed);
    }

    private boolean isKeyed() {
        boolean given = settings.has(RowSettings.KEY_COLUMNS);
        if (isInferred()) {
            return given || (Sources.isDatabase(settings) && !settings.mentions(RowSettings.KEY_COLUMNS));
        }
        return isRelational()
                ? given || table.layout().keyIndexes().length > 0
                : columns().stream().anyMatch(Column::key);
    }

    private boolean isDated() {
        return !Collections.disjoint(needs.placeholders(), DatePlaceholders.NAMES);
    }

    /** The table's name, and for a shard its number too: {@code orders#2/4}. Offsets, status records and metrics go by it. */
    public String id() {
        return idOf(shard);
    }

    private String idOf(Shard part) {
        return part.count() > 1 ? name() + "#" + (part.index() + 1) + "/" + part.count() : name();
    }

    /** The partition of the first shard, for every number of shards but this table's. */
    public List<Map<String, String>> partitionsOfOtherShardCounts() {
        return IntStream.rangeClosed(1, Shard.MOST)
                .filter(count -> count != shard.count())
                .mapToObj(count -> PositionCodec.partition(idOf(new Shard(0, count))))
                .toList();
    }

    /** What tasks read of this table: its shards, or else itself. */
    public List<TablePlan> shards() {
        int count = settings.get(SliceSettings.SHARDS);
        Stream<Shard> parts = IntStream.range(0, count).mapToObj(index -> new Shard(index, count));
        return count == 1 ? List.of(this) : parts.map(this::as).toList();
    }

    public TablePlan whole() {
        return as(Shard.ALL);
    }

    private TablePlan as(Shard part) {
        return new TablePlan(connector, exactlyOnce, table, parents, part, codec.redactor());
    }

    public Shard shard() {
        return shard;
    }

    public boolean isShard() {
        return shard.count() > 1;
    }

    /** Only a table that has no slices to deal has its source divide the rows. */
    public Shard shardOfSource() {
        return SliceSettings.anyOf(settings).isPresent() ? Shard.ALL : shard;
    }

    /** The table's folder under {@code state.storage}, if that is set. Makes no request. */
    public Optional<FileBlocks> stateFiles(TableSources sources, Monitor monitor, Clock clock) {
        // State is written between two rows, where a table cannot give its thread back.
        TableSession waiting = new TableSession(
                settings, monitor, Waiter::sleep, new Learned(new OffsetFields()), new KeyedState(), clock);
        return settings.find(StoreSettings.STATE_STORAGE).map(uri -> {
            Stores.Location place = sources.stores().beside(table.context(waiting), StoreSettings.STATE_STORAGE, true);
            String folder = Store.inside(
                    Store.inside(place.plainPath(), Escaping.percent(connector).replace('%', '_')),
                    Escaping.percent(id()).replace('%', '_'));
            try {
                return new FileBlocks(place.store(), folder, waiting.retrier(), clock);
            } catch (IOException | RowtapException | InvalidPathException e) {
                throw settings.mistake(StoreSettings.STATE_STORAGE, RowtapException.describe(e));
            }
        });
    }

    public List<TablePlan> parents() {
        return parents;
    }

    /** The columns of a parent that this table uses, by their placeholders. A single parent need not be named in them. */
    public Map<String, String> columnsOf(TablePlan parent) {
        String named = SliceSettings.PARENT_PREFIX + parent.name() + ".";
        Map<String, String> columns = new LinkedHashMap<>();
        for (String placeholder : parentPlaceholders()) {
            String unnamed = placeholder.substring(SliceSettings.PARENT_PREFIX.length());
            boolean isColumn = parents.size() == 1
                    && (parent.isInferred() || new Layout("", parent.columns()).indexOf(unnamed) >= 0);
            if (!isColumn && placeholder.regionMatches(true, 0, named, 0, named.length())) {
                columns.put(placeholder, placeholder.substring(named.length()));
            } else if (parents.size() == 1) {
                columns.put(placeholder, unnamed);
            }
        }
        return columns;
    }

    public boolean readsOnlyChangedParents() {
        return settings.get(SliceSettings.PARENT_MODE).equals("changed");
    }

    /** A new value of another parent, or of the parent's own, would need rows from before the parent's mark. */
    public boolean asksParentByMark() {
        return readsOnlyChangedParents()
                && parents.size() == 1
                && !settings.has(SliceSettings.FOREACH)
                && parents.get(0).mode.takes(Mode.Feature.ORDERED_MARK)
                && !SliceSettings.hasStreams(parents.get(0).settings);
    }

    public List<String> parentPlaceholders() {
        Stream<String> facts = table.layout().columns().stream().flatMap(column -> column.path().fact().stream());
        return Stream.concat(needs.placeholders().stream(), facts)
                .distinct()
                .filter(name -> name.startsWith(SliceSettings.PARENT_PREFIX))
                .toList();
    }

    public String name() {
        return table.name();
    }

    public Topics topics() {
        return topics;
    }

    /** The fields of the table's records; none if they are inferred. */
    public List<Column> columns() {
        return isInferred() || isRelational()
                ? List.of()
                : projection().output(selected()).columns();
    }

    /** Whether it has a token that may be good for one use only, and so cannot be shared among tasks. */
    public boolean usesRefreshToken() {
        return AuthSettings.usesRefreshToken(settings) || parents.stream().anyMatch(TablePlan::usesRefreshToken);
    }

    /** Whether a row or a child that it remembers gets a tombstone once the source lacks it. */
    public boolean deletesWhatHasGone() {
        return Modes.deletesByAbsence(mode, settings) || facts().deletesChildren();
    }

    /** The file that it reads, as its URI has it. */
    public Optional<String> localFile() {
        return Optional.of(Uris.written(settings))
                .filter(uri -> Uris.schemeOf(uri).matches("|file") && !uri.matches("\\s*(\\$?\\{.*)?"));
    }

    public int fetchSize() {
        return settings.get(RunSettings.FETCH_SIZE);
    }

    public Needs needs() {
        return needs;
    }

    /** The partitions under which this table stores offsets. */
    public List<Map<String, String>> partitions() {
        return Stream.concat(Stream.of(partition, InferredColumns.partition(id())), mode.partitions().stream())
                .toList();
    }

    /** Whether this table may have an offset under a partition. */
    public boolean owns(Map<String, ?> any) {
        return partitions().contains(any) || any.equals(Map.of(Health.PARTITION, id())) || OffsetBlocks.isOf(id(), any);
    }

    /** Empty if an unchanged source arrives exactly once through any crash, given Connect's support. */
    public Optional<String> whyNotExactlyOnce() {
        return CallAnalysis.hasUnstableRows(table.script().root())
                ? Optional.of(
                        "its script puts the time or a random number into rows, so a page that is read again is never the same")
                : mode.whyNotExactlyOnce();
    }

    /**
     * Whether its state should leave its offset early, as each transaction stores that again. It takes status records, which a
     * table that has needed none may have no leave to write.
     */
    public boolean wantsShortOffsets() {
        return exactlyOnce && (topics.statusOfEveryRun() || isInferred());
    }

    /** The declared columns, or those that SQL makes of them. */
    Layout selected() {
        return table.queries().map(queries -> queries.output(table.layout())).orElse(table.layout());
    }

    /** The declared columns, and those inferred so far. */
    public Layout knownColumns(InferredSchema inferred) {
        return infers() ? ColumnOverrides.of(settings).apply(inferred.after(table.layout())) : table.layout();
    }

    /** Whether it gets columns from its replies, which it may do beside declared ones. */
    public boolean infers() {
        return RowSettings.infers(table.layout(), settings);
    }

    public boolean isInferred() {
        return table.layout().columns().isEmpty();
    }

    /** Whether its rows go to a topic for each row path. */
    boolean isRelational() {
        return settings.get(RowSettings.DATA_MODEL) == DataModel.RELATIONAL;
    }

    public Projection projection() {
        return new Projection(settings, infers());
    }

    public Table table() {
        return table;
    }

    public Settings settings() {
        return settings;
    }

    public Mode mode() {
        return mode;
    }

    public PositionCodec codec() {
        return codec;
    }

    public Map<String, String> partition() {
        return partition;
    }

    public Timetable timetable() {
        return Timetable.of(
                settings, mode.defaultInterval(), isDated() || parents.stream().anyMatch(TablePlan::isDated));
    }

    /** A failure as the user sees it. Its causes stay behind, as their messages are not redacted. */
    public RowtapException failure(Throwable cause, UnaryOperator<String> redact) {
        String message = cause instanceof RowtapException
                ? RowtapException.describe(cause)
                : cause instanceof OutOfMemoryError
                        ? "Java ran out of memory (" + cause.getMessage() + "). Give it more, with -Xmx"
                        : "an unexpected error, please report it: " + cause;
        RowtapException failure = new RowtapException(redact.apply("Table " + name() + ": " + message));
        failure.setStackTrace(cause.getStackTrace());
        return failure;
    }
}
