package io.rowtap.cli.ui;

import io.rowtap.RowtapException;
import io.rowtap.cli.display.Display;
import io.rowtap.cli.draft.RsdDocument;
import io.rowtap.detect.PageSigns;
import io.rowtap.mark.MarkSettings;
import io.rowtap.paging.PagingSettings;
import io.rowtap.paging.PagingStyles;
import io.rowtap.path.DataPath;
import io.rowtap.plan.TablePlan;
import io.rowtap.preview.Preview;
import io.rowtap.row.Row;
import io.rowtap.row.RowSettings;
import io.rowtap.rsd.vendor.Items;
import io.rowtap.settings.Settings;
import io.rowtap.slice.SliceSettings;
import io.rowtap.source.Uris;
import io.rowtap.source.rest.JobSettings;
import io.rowtap.sql.SqlSettings;
import io.rowtap.token.Cell;
import io.rowtap.token.Kind;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks for evidence that a read which has ended has all of the source's rows.
 *
 * @param reason why paging stopped
 */
record PagingEnd(ProfileFolder profile, String file, TablePlan table, String reason, long rows, int pages) {
    private static final String REMEDY = "find paging";

    List<Check> checks(ResponseTree.@Nullable Response first) throws IOException {
        Check ended = Check.passed("Reading reached an end: " + reason + ".");
        boolean isHttp = Uris.schemeOf(Uris.written(table.settings())).matches("|https?")
                && table.localFile().isEmpty();
        return isHttp && first != null
                ? List.of(ended, ofMore(profile.read(file), signsIn(first.tree())))
                : List.of(ended);
    }

    private Check ofMore(RsdDocument document, PageSigns signs) throws IOException {
        Settings settings = table.settings();
        Optional<Long> total = signs.totalAbove(rows - 1)
                .filter(unused -> countsTheSourcesRows(document))
                .map(place -> Long.valueOf(signs.at(place).text().replaceFirst(".*/", "")))
                .filter(count -> count == rows || !mayBeItsOwnRow());
        if (total.isPresent()) {
            String counted = "The source counts " + Display.count(total.get(), "row");
            return total.get() == rows
                    ? Check.passed(counted + " too.")
                    : Check.doubt(counted + ", but only " + Display.grouped(rows) + " were read.")
                            .with(REMEDY);
        }
        boolean pagesByItself =
                document.text().toLowerCase(Locale.ROOT).contains(Items.ROWS_NEXT) || settings.has(SliceSettings.LOOP);
        Optional<String> sign = signs.nextLink().or(signs::flag).or(signs::nextToken);
        if (sign.isPresent() && !PagingStyles.anySet(settings) && !pagesByItself) {
            return Check.doubt("No paging is set, but " + signs.describe(sign.get()) + ".")
                    .with(REMEDY);
        } else if (PagingStyles.isDetected(settings)) {
            return Check.open("No total was compared. The paging is what Rowtap finds by trying.");
        } else if (pagesByItself || pages > PreviewCollector.PAGES || settings.has(JobSettings.URI)) {
            return Check.open("No total was compared.");
        }
        return bySearch(Detection.bare(
                        document.has(RowSettings.REPEAT_ELEMENT) ? ModelChange.firstPathOnly(document) : document)
                .with(RowSettings.DATA_MODEL, ""));
    }

    /** Whether the reply may be the one row, whose members are data and count nothing. The search then decides. */
    private boolean mayBeItsOwnRow() {
        return rows == 1 && !table.settings().has(RowSettings.REPEAT_ELEMENT);
    }

    private boolean countsTheSourcesRows(RsdDocument document) {
        return document.hasModel("Document")
                && !SliceSettings.isChunked(table.settings())
                && !SliceSettings.hasStreams(table.settings())
                && Stream.of(SqlSettings.QUERY, MarkSettings.START, SliceSettings.LOOP, JobSettings.URI)
                        .noneMatch(table.settings()::has);
    }

    private PageSigns signsIn(ResponseTree.ResponseNode tree) {
        String rowPath =
                table.settings().written(RowSettings.REPEAT_ELEMENT.key()).replaceFirst(";.*", "");
        Map<DataPath, Cell> envelope = new LinkedHashMap<>();
        ResponseTree.envelope(tree)
                .filter(node -> !node.kind().equals("null"))
                .forEach(node -> envelope.put(
                        DataPath.parse(node.place()),
                        new Cell(node.kind().equals("boolean") ? Kind.BOOLEAN : Kind.TEXT, node.value())));
        envelope.keySet()
                .removeIf(path ->
                        !rowPath.isEmpty() && TreePaths.isWithin(path.leadingNames(), TreePaths.namesOf(rowPath)));
        return PageSigns.of(envelope, Map.of(), rowPath);
    }

    /**
     * Holds the rows that the table's paging gets against those that the engine's own does. That takes many requests, so
     * it is not repeated after an edit that leaves them as they are.
     */
    private Check bySearch(RsdDocument plain) throws IOException {
        ProfileReading reading = new ProfileReading(profile);
        Map<String, String> own = reading.configOf(file, plain);
        Check known = profile.searches().get(own);
        if (known != null) {
            return known;
        }
        Check check;
        try {
            Count before = new Count().of(reading, own, Long.MAX_VALUE);
            Count found = new Count()
                    .of(
                            reading,
                            reading.configOf(file, PagingEdits.withStyle(plain, PagingSettings.DETECT)),
                            before.rows + 1);
            String search = "A search for pages, with "
                    + Display.count(before.requests + found.requests, "further request") + ", finds ";
            check = found.rows > before.rows
                    ? Check.doubt(search + "more than the " + Display.count(before.rows, "row")
                                    + " that this paging gets.")
                            .with(REMEDY)
                    : Check.passed(search + "no more rows.");
        } catch (RowtapException e) {
            String failed =
                    "A search for more pages has failed: " + TableView.withoutTable(RowtapException.describe(e));
            return PagingStyles.anySet(table.settings()) ? Check.open(failed) : Check.doubt(failed);
        }
        profile.searches().put(own, check);
        return check;
    }

    private static final class Count implements Preview.Listener {
        long rows;
        long requests;

        Count of(ProfileReading reading, Map<String, String> config, long mostRows) {
            reading.preview(
                    config, preview -> preview.read(preview.plan().tables().get(0), mostRows, this));
            return this;
        }

        @Override
        public void row(Row row) {
            rows++;
        }

        @Override
        public void request(String request, String outcome, long bytes, long rowsInReply) {
            requests++;
        }
    }
}
