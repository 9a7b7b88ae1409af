package io.rowtap.cli.ui;

import io.rowtap.cli.draft.RsdDocument;
import io.rowtap.cli.draft.RsdDocument.RsdColumn;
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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Fills a table in from its source, with what {@code rowtap generate} finds there. */
record Detection(ProfileFolder profile, String file) {
    private static final String LIKELY_MARK = "(last|date)?(updated?|modified|changed)(at|on|date|time|timestamp)?";
    private static final Setting<?> ROWS = RowSettings.REPEAT_ELEMENT;

    /** Adds the columns, the row path, the paging and a first mark. What the table has already stays. */
    RsdDocument addAll(RsdDocument document) throws IOException {
        RsdDocument found = generate(document);
        RsdDocument filled = withColumns(document, found);
        if (document.get(PagingSettings.URL_PATH).equals(PagingSettings.DETECT)) {
            filled = found.get(PagingSettings.URL_PATH).isEmpty() ? filled.with(PagingSettings.URL_PATH, "") : filled;
            for (Map.Entry<String, String> setting : found.settings().entrySet()) {
                boolean wanted =
                        PagingEdits.isOfPaging(setting.getKey()) || SourceContext.CONCURRENCY.matches(setting.getKey());
                filled = wanted ? filled.with(setting.getKey(), setting.getValue()) : filled;
            }
        }
        if (!document.columns().isEmpty()) {
            return filled;
        }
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

    /** The columns that the new rows do not have go, and the mark with its column, as they would only be null. */
    RsdDocument withRowsAt(RsdDocument document, String rowPaths) throws IOException {
        RsdDocument moved = document.with(ROWS, rowPaths);
        if (document.columns().isEmpty() && rowPaths.isEmpty()) {
            return moved;
        }
        RsdDocument found = generate(moved);
        TreePaths before = TreePaths.of(document);
        TreePaths after = TreePaths.of(found);
        Predicate<RsdColumn> isLeft = column -> !before.first().equals(after.first())
                && !column.path().startsWith("{")
                && TreePaths.isWithin(before.namesTo(column.path()), before.first())
                && found.columns().stream().noneMatch(other -> standsFor(column, other, after));
        Predicate<RsdColumn> hasBecomeRows = column -> after.lists().contains(after.namesTo(column.path()));
        RsdDocument rest = ColumnEdits.without(moved, isLeft.or(hasBecomeRows));
        return ModelChange.withFittingKey(document, withColumns(rest, found));
    }

    RsdDocument generate(RsdDocument document) throws IOException {
        RsdDocument bare = MarkEdits.withColumn(document, "")
                .withoutColumns(column -> true)
                .with(SqlSettings.QUERY, "");
        ProfileReading reading = new ProfileReading(profile);
        Map<String, String> config = reading.configOf(file, bare);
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

    private static RsdDocument withColumns(RsdDocument document, RsdDocument found) {
        RsdDocument filled = document.has(ROWS) ? document : document.with(ROWS, found.get(ROWS));
        TreePaths paths = TreePaths.of(filled);
        List<RsdColumn> old = document.columns();
        boolean isNew = old.stream().allMatch(column -> column.path().startsWith("{"));
        for (RsdColumn column : found.columns()) {
            if (old.stream().noneMatch(own -> standsFor(own, column, paths))) {
                boolean clashes = !document.hasModel("Relational")
                        && filled.columns().stream().map(RsdColumn::name).anyMatch(column.name()::equalsIgnoreCase);
                String name = clashes ? ColumnEdits.nameFor(column.name(), filled.columns()) : column.name();
                filled = filled.plusColumn(new RsdColumn(name, column.type(), column.path(), column.key() && isNew));
            }
        }
        return filled;
    }

    private static boolean standsFor(RsdColumn own, RsdColumn found, TreePaths paths) {
        return paths.placeOf(own.path()).equals(paths.placeOf(found.path()));
    }
}
