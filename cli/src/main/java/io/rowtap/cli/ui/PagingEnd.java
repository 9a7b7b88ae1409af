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
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks for evidence that a read which has ended has all of the source's rows.
 *
 * @param reason why paging stopped
 */
record PagingEnd(ProfileFolder profile, String file, TablePlan table, String reason, long rows, int pages) {
    List<Check> checks(ResponseTree.@Nullable Response first) throws IOException {
        Check ended = Check.passed("Reading reached an end: " + reason + ".");
        Settings settings = table.settings();
        if (!Uris.schemeOf(Uris.written(settings)).startsWith("http") || first == null) {
            return List.of(ended);
        }
        RsdDocument document = profile.read(file);
        if (!countsTheSourcesRows(document)) {
            return List.of(
                    ended,
                    Check.open("No total was compared, as the table filters, joins or gathers the source's rows."));
        }
        OptionalLong total = totalIn(first.tree());
        if (total.isPresent() && total.getAsLong() >= rows) {
            String counted = "The source counts " + Display.count(total.getAsLong(), "row");
            return List.of(
                    ended,
                    total.getAsLong() == rows
                            ? Check.passed(counted + " too.")
                            : Check.doubt(counted + ", but only " + Display.grouped(rows) + " were read.")
                                    .with("find paging"));
        } else if (PagingStyles.isDetected(settings) || pages > PreviewCollector.PAGES || pagesByScript(document)) {
            return List.of(ended, Check.open("The source gives no total to compare."));
        }
        return List.of(ended, byDiscovery(document));
    }

    private static boolean pagesByScript(RsdDocument document) {
        return document.text().toLowerCase(Locale.ROOT).contains(Items.ROWS_NEXT);
    }

    private boolean countsTheSourcesRows(RsdDocument document) {
        return document.hasModel("Document")
                && !SliceSettings.isChunked(table.settings())
                && Stream.of(
                                SqlSettings.QUERY,
                                MarkSettings.START,
                                SliceSettings.PARENT,
                                SliceSettings.FOREACH,
                                SliceSettings.LOOP,
                                JobSettings.URI)
                        .noneMatch(table.settings()::has);
    }

    private OptionalLong totalIn(ResponseTree.ResponseNode tree) {
        Map<DataPath, Cell> envelope = new LinkedHashMap<>();
        ResponseTree.envelope(tree)
                .forEach(node -> envelope.put(DataPath.parse(node.place()), new Cell(Kind.TEXT, node.value())));
        String rowPath = table.settings().written(RowSettings.REPEAT_ELEMENT.key());
        envelope.keySet().removeIf(path -> TreePaths.isWithin(path.leadingNames(), TreePaths.namesOf(rowPath)));
        PageSigns signs = PageSigns.of(envelope, Map.of(), rowPath);
        return signs.totalAbove(-1).stream()
                .mapToLong(place -> Long.parseLong(signs.at(place).text().replaceFirst(".*/", "")))
                .findFirst();
    }

    /** Has the engine find the paging by itself, and counts the rows that it then gets. */
    private Check byDiscovery(RsdDocument document) throws IOException {
        ProfileReading reading = new ProfileReading(profile);
        AtomicLong found = new AtomicLong();
        try {
            reading.preview(
                    reading.configOf(file, PagingEdits.withStyle(document, PagingSettings.DETECT)),
                    preview -> preview.read(preview.plan().tables().get(0), rows + 1, row -> found.incrementAndGet()));
        } catch (RowtapException e) {
            String why = TableView.withoutTable(RowtapException.describe(e));
            return pages > 1
                    ? Check.open("The source gives no total to compare.")
                    : Check.doubt("The table reads one page, and a search for more has failed: " + why);
        }
        return found.get() > rows
                ? Check.doubt("The source has more than these " + Display.count(rows, "row")
                                + ", by paging that Rowtap can find.")
                        .with("find paging")
                : Check.passed("The source gives no total, and Rowtap's own search for pages finds no more rows.");
    }
}
