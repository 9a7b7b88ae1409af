package io.rowtap.cli.ui;

import io.rowtap.cli.draft.RsdColumn;
import io.rowtap.cli.draft.RsdDocument;
import io.rowtap.mark.MarkSettings;
import io.rowtap.mode.Modes;
import io.rowtap.paging.PagingSettings;
import io.rowtap.preview.Preview;
import io.rowtap.retry.Retrier;
import io.rowtap.row.Row;
import io.rowtap.row.RowSettings;
import io.rowtap.settings.Setting;
import io.rowtap.source.SourceContext;
import io.rowtap.source.Uris;
import io.rowtap.sql.SqlSettings;
import io.rowtap.text.Spelling;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Fills a table in from its source, with what {@code rowtap generate} finds there. */
record Detection(ProfileFolder profile, String file) {
    private static final String LIKELY_MARK = "(last|date)?(updated?|modified|changed)(at|on|date|time|timestamp)?";
    private static final Setting<?> ROWS = RowSettings.REPEAT_ELEMENT;

    /** Adds the columns that the table lacks. One that has none yet also gets its paging and a first mark. */
    RsdDocument addAll(RsdDocument document) throws IOException {
        RsdDocument found = generate(document);
        if (!document.columns().isEmpty()) {
            return withColumns(document, found);
        }
        RsdDocument filled = withPaging(withColumns(document, found), found);
        // Files are followed one by one, and a mark would only drop a late file's rows.
        boolean ofFiles = !Uris.schemeOf(document.get(SourceContext.URI)).matches("http.*|mongodb.*|dynamodb");
        Optional<RsdColumn> mark = filled.columns().stream()
                .filter(column -> column.type().equals("datetime")
                        && Spelling.loose(column.name()).matches(LIKELY_MARK))
                .findFirst()
                .filter(unused -> !ofFiles && !document.has(Modes.MODE) && !document.has(MarkSettings.COLUMN));
        return new ParentColumns(profile)
                .addTo(
                        mark.isEmpty()
                                ? filled
                                : filled.with(MarkSettings.COLUMN, mark.get().name()));
    }

    /** Puts the paging that the engine finds in place of the table's. */
    RsdDocument withFoundPaging(RsdDocument document) throws IOException {
        RsdDocument searching = PagingEdits.withStyle(document, PagingSettings.DETECT);
        return withPaging(searching, generate(searching));
    }

    private static RsdDocument withPaging(RsdDocument document, RsdDocument found) {
        if (!document.get(PagingSettings.URL_PATH).equals(PagingSettings.DETECT)) {
            return document;
        }
        RsdDocument paged = document.with(PagingSettings.URL_PATH, found.get(PagingSettings.URL_PATH));
        for (Map.Entry<String, String> setting : found.settings().entrySet()) {
            paged = PagingEdits.isOfPaging(setting.getKey()) ? paged.with(setting.getKey(), setting.getValue()) : paged;
        }
        return PagingEdits.sideBySide(document, paged);
    }

    /** The columns that the new rows do not have go, and the mark with its column, as they would only be null. */
    RsdDocument withRowsAt(RsdDocument document, String rowPaths) throws IOException {
        RsdDocument moved = document.with(ROWS, rowPaths);
        if (document.columns().isEmpty() && rowPaths.isEmpty()) {
            return moved;
        }
        RsdDocument found = generate(moved);
        TreePaths before = TreePaths.of(document);
        TreePaths after = TreePaths.of(found);
        Set<String> there = placesOf(found.columns(), after);
        Predicate<RsdColumn> isLeft = column -> !before.first().equals(after.first())
                && !column.path().startsWith("{")
                && TreePaths.isWithin(before.namesTo(column.path()), before.first())
                && !there.contains(after.placeOf(column.path()));
        Predicate<RsdColumn> hasBecomeRows = column -> after.lists().contains(after.namesTo(column.path()));
        RsdDocument rest = ColumnEdits.without(moved, isLeft.or(hasBecomeRows));
        return ModelChange.withFittingKey(document, withColumns(rest, found));
    }

    RsdDocument generate(RsdDocument document) throws IOException {
        ProfileReading reading = new ProfileReading(profile);
        Map<String, String> config = reading.configOf(file, bare(document));
        config.put(Retrier.TIMEOUT.key(), "1000");
        Preview.Listener progress = new Preview.Listener() {
            @Override
            public void row(Row row) {}

            @Override
            public void request(String request, String outcome, long bytes, long rows) {
                profile.activity().report(request);
            }
        };
        return new RsdDocument(reading.preview(
                config, preview -> preview.generate(preview.plan().tables().get(0), progress)));
    }

    /** The table with all of its source's rows and members: without its columns, and what needs them. */
    static RsdDocument bare(RsdDocument document) {
        return MarkEdits.withColumn(document, "")
                .info()
                .withoutColumns(column -> true)
                .without(key -> SqlSettings.QUERY.matches(key) || SqlSettings.UPDATE_QUERY.matches(key));
    }

    private static RsdDocument withColumns(RsdDocument document, RsdDocument found) {
        RsdDocument placed = document.has(ROWS) ? document : document.with(ROWS, found.get(ROWS));
        TreePaths paths = TreePaths.of(placed);
        List<RsdColumn> old = document.columns();
        Set<String> taken = placesOf(old, paths);
        boolean isNew = old.stream().allMatch(column -> column.path().startsWith("{"));
        List<RsdColumn> all = new ArrayList<>(old);
        for (RsdColumn column : found.columns()) {
            if (!taken.contains(paths.placeOf(column.path()))) {
                boolean clashes = ColumnEdits.clashes(document, column.name(), all);
                String name = clashes ? ColumnEdits.nameFor(column.name(), all) : column.name();
                all.add(new RsdColumn(name, column.type(), column.path(), column.key() && isNew));
            }
        }
        return placed.info().plusColumns(all.subList(old.size(), all.size()));
    }

    private static Set<String> placesOf(List<RsdColumn> columns, TreePaths paths) {
        return columns.stream().map(column -> paths.placeOf(column.path())).collect(Collectors.toSet());
    }
}
