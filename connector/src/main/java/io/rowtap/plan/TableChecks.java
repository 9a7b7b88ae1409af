package io.rowtap.plan;

import io.rowtap.RowtapException;
import io.rowtap.decode.InferredSchema;
import io.rowtap.http.auth.AuthSettings;
import io.rowtap.mark.MarkSettings;
import io.rowtap.mode.Mode;
import io.rowtap.mode.Modes;
import io.rowtap.mode.Tracker;
import io.rowtap.offset.OffsetFields;
import io.rowtap.output.Topics;
import io.rowtap.paging.PagingSettings;
import io.rowtap.row.HiddenColumns;
import io.rowtap.row.Layout;
import io.rowtap.row.RowSettings;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Settings;
import io.rowtap.slice.Chunks;
import io.rowtap.slice.DatePlaceholders;
import io.rowtap.slice.LoopSlicer;
import io.rowtap.slice.SliceChecks;
import io.rowtap.slice.SliceSettings;
import io.rowtap.source.ReadRequest;
import io.rowtap.source.SourceContext;
import io.rowtap.source.rest.JobSettings;
import io.rowtap.sql.Queries;
import io.rowtap.sql.SqlSettings;
import io.rowtap.text.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rules that hold between a table's settings, and advice where a table is allowed but could be better. */
final class TableChecks {
    private static final Set<String> OF_ONE_REQUEST =
            Set.of("page.token", "login.token", "request.nonce", "request.time");
    private static final Set<String> PLACEHOLDERS = Stream.of(
                    Set.of(ReadRequest.MARK_PLACEHOLDER, LoopSlicer.PLACEHOLDER, JobSettings.ID_PLACEHOLDER),
                    OF_ONE_REQUEST,
                    Chunks.PLACEHOLDERS,
                    DatePlaceholders.NAMES)
            .flatMap(Set::stream)
            .collect(Collectors.toUnmodifiableSet());

    private TableChecks() {}

    static void check(TablePlan plan) {
        Settings settings = plan.settings();
        Layout layout = plan.table().layout();
        Set<String> placeholders = plan.needs().placeholders();
        for (Setting<?> setting : List.of(SqlSettings.QUERY, SqlSettings.UPDATE_QUERY, RowSettings.COLUMNS)) {
            if (plan.isRelational() && settings.has(setting)) {
                throw settings.mistake(
                        setting, "it is for one table, and Relational gives several. Choose the columns in an RSD");
            }
        }
        if (!plan.isInferred()) {
            Layout selected = plan.selected();
            Layout sent = plan.projection().output(selected);
            settings.find(MarkSettings.COLUMN)
                    .filter(column -> selected.indexOf(column) < 0 && sent.indexOf(column) < 0)
                    .ifPresent(column -> RowSettings.columnIndex(layout, column, settings, MarkSettings.COLUMN.key()));
        }
        if (!Sources.logsInByItself(settings)) {
            AuthSettings.checkSchemeIsNamed(plan.table().configured(), settings);
        }
        if (placeholders.contains("login.token")
                && !settings.get(AuthSettings.SCHEME).matches("login|oauth|bearer")) {
            throw settings.mistake(AuthSettings.SCHEME, "{{login.token}} needs the scheme login, oauth or bearer");
        }
        DatePlaceholders.check(settings, plan.needs().templates(), placeholders);
        JobSettings.check(settings, placeholders.contains(JobSettings.ID_PLACEHOLDER));
        if (settings.has(JobSettings.URI) && plan.mode().takes(Mode.Feature.SYNC_TOKEN)) {
            throw settings.mistake(
                    JobSettings.URI,
                    "token mode follows one stream, and each job starts another. Use incremental.column");
        }
        checkOperation(plan);
        checkShaping(plan);
        Modes.check(plan.mode(), plan.facts());
        PositionChecks.checkRunFrom(plan, new OffsetFields());
        for (String name : placeholders) {
            if (!PLACEHOLDERS.contains(name) && !name.matches("(input|connection|parent|row)\\..+")) {
                String use = "(?s).*\\{\\{\\s*" + Pattern.quote(name) + ".*";
                String key = settings.keyWith(value -> value.matches(use), SourceContext.URI);
                String remedy = Spelling.suggest(name, PLACEHOLDERS);
                String own = " For a value of your own, write {{input." + name + "}}, or {{connection." + name
                        + "}} for a secret";
                throw settings.mistake(
                        key, "there is no placeholder {{" + name + "}}." + (remedy.isEmpty() ? own : remedy));
            }
        }
        SliceChecks.check(settings, placeholders, !plan.parentPlaceholders().isEmpty(), Sources.isDatabase(settings));
        Chunks.of(settings, plan.mode().takes(Mode.Feature.ORDERED_MARK), plan.knownColumns(new InferredSchema()));
        settings.find(SliceSettings.CHUNK_COLUMN)
                .filter(column -> SliceSettings.isChunked(settings)
                        && !plan.isInferred()
                        && new Layout("", plan.columns()).indexOf(column) < 0)
                .ifPresent(
                        column -> RowSettings.columnIndex(layout, column, settings, SliceSettings.CHUNK_COLUMN.key()));
        DetailSettings.check(plan);
        plan.parents().forEach(parent -> checkParent(plan, parent));
        for (String name : plan.parentPlaceholders()) {
            if (plan.parents().stream()
                    .noneMatch(parent -> plan.columnsOf(parent).containsKey(name))) {
                throw settings.mistake(
                        SliceSettings.PARENT,
                        "{{" + name + "}} names none of the parents. Write it as {{parent.<table>.<column>}}");
            }
        }
        ShardChecks.check(plan);
    }

    private static void checkOperation(TablePlan plan) {
        Settings settings = plan.settings();
        if (RunSettings.waitAfterFailure(settings).isPresent() && !settings.has(Topics.STATUS_TOPIC)) {
            throw settings.mistake(
                    RunSettings.ON_FAILURE,
                    "isolate needs status.topic, as nothing else would show that a table has failed");
        } else if (settings.has(RunSettings.RESYNC_FROM) && !settings.has(RunSettings.RESYNC)) {
            throw settings.mistake(RunSettings.RESYNC_FROM, "it needs resync");
        }
        settings.find(RunSettings.RESYNC_FROM).ifPresent(mark -> {
            try {
                PositionChecks.checkOffset(plan, Map.of(Tracker.MARK, mark));
            } catch (RowtapException e) {
                throw settings.mistake(RunSettings.RESYNC_FROM, RowtapException.describe(e));
            }
        });
    }

    /** Refuses what would find a column null, or hashed, where it needs the column's values. */
    private static void checkShaping(TablePlan plan) {
        Settings settings = plan.settings();
        HiddenColumns hidden = HiddenColumns.of(settings);
        for (Setting<String> setting : List.of(MarkSettings.COLUMN, SliceSettings.CHUNK_COLUMN)) {
            if (settings.find(setting).filter(hidden::hides).isPresent()) {
                throw settings.mistake(
                        setting,
                        "its values go into the offsets, so it cannot be in exclude.columns or hash.columns. To leave it out of the rows, use columns");
            }
        }
        if (settings.find(PagingSettings.KEY_PATH)
                .filter(path -> hidden.hides(path.text()))
                .isPresent()) {
            throw settings.mistake(
                    PagingSettings.KEY_PATH,
                    "its values go into the offsets, so it cannot be in exclude.columns or hash.columns");
        }
        String conditions =
                plan.table().queries().map(Queries::conditions).orElse("").replaceAll("'[^']*'", "");
        Stream.of(conditions.split("[^\\p{L}\\w.]+"))
                .filter(word -> !word.isEmpty() && hidden.hides(word))
                .findFirst()
                .ifPresent(column -> {
                    throw settings.mistake(
                            SqlSettings.QUERY,
                            "its WHERE cannot read " + column + ", which is in exclude.columns or hash.columns");
                });
        if (RowSettings.addsWiderColumns(settings) && plan.table().queries().isPresent()) {
            throw settings.mistake(
                    RowSettings.ON_DRIFT, "SQL would go on reading the narrower column. Set column.type instead");
        }
        RowSettings.valueTemplates(settings)
                .forEach((column, template) -> template.names()
                        .filter(OF_ONE_REQUEST::contains)
                        .findFirst()
                        .ifPresent(name -> {
                            throw settings.mistake(
                                    RowSettings.COLUMN_VALUE.prefix() + column,
                                    "{{" + name
                                            + "}} is new for each request, so a row that is read again would differ");
                        }));
    }

    private static void checkParent(TablePlan child, TablePlan parent) {
        if (parent.isRelational()) {
            String problem = parent.name() + " is Relational, and so several tables. Give it another data.model";
            throw child.settings().mistake(SliceSettings.PARENT, problem);
        }
        Layout sent = new Layout(parent.name(), parent.columns());
        for (String column : child.columnsOf(parent).values()) {
            if (!parent.isInferred() && sent.indexOf(column) < 0) {
                throw child.settings().mistake(SliceSettings.PARENT, "in " + parent.name() + " " + sent.lacks(column));
            }
        }
    }

    static Stream<String> advice(TablePlan plan) {
        Settings settings = plan.settings();
        boolean counted = settings.has(PagingSettings.OFFSET_PARAM) || settings.has(PagingSettings.NUMBER_PARAM);
        Stream<String> paging = Stream.of("offset and numbered pages shift when the source changes during a run. "
                        + "If the API can page by key or token, prefer page.key.path or page.token.path")
                .filter(unused -> counted
                        && !(plan.mode().takes(Mode.Feature.ORDERED_MARK) && settings.get(PagingSettings.VERIFY)));
        Stream<String> credentials = Stream.of(
                        "it has credentials but no AuthScheme or auth.scheme, so Rowtap does not send them by itself")
                .filter(unused -> AuthSettings.hasUnusedCredentials(settings) && !Sources.logsInByItself(settings));
        Stream<String> children = Stream.of(
                        "its top rows have no key, so an edited row gets a new _id and the old one stays in the sink with its children. Set key.columns")
                .filter(unused -> plan.isRelational() && !plan.facts().keyed().getAsBoolean());
        return Stream.of(plan.table().doubts().stream(), credentials, paging, children)
                .flatMap(kind -> kind)
                .map(advice -> "Table " + plan.name() + ": " + advice);
    }
}
