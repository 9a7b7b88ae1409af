package io.rowtap.cli.ui;

import static java.util.Objects.requireNonNull;

import io.rowtap.RowtapException;
import io.rowtap.cli.display.Display;
import io.rowtap.cli.draft.TableName;
import io.rowtap.plan.TablePlan;
import io.rowtap.preview.Preview;
import io.rowtap.row.Row;
import io.rowtap.source.SourceContext;
import io.rowtap.token.Body;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads the first pages of a table with the connector's own engine, and keeps what the page shows of that. */
final class PreviewCollector implements Preview.Listener {
    static final int PAGES = 5;
    private static final int MOST_REQUESTS = 50;
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    /**
     * What the page shows.
     *
     * @param ended whether the source was read to its end
     */
    record PreviewReport(
            List<RowCounts.Grid> grids,
            long rows,
            long requests,
            List<TraceLine> trace,
            boolean ended,
            List<Check> checks,
            @Nullable String error,
            ResponseTree.@Nullable ResponseNode tree,
            List<String> sheets,
            long millis) {}

    /** A request, or with no outcome a note. */
    record TraceLine(String text, String outcome, long bytes, long rows) {}

    private final ProfileFolder profile;
    private final boolean toTheEnd;
    private final Map<String, RowCounts> topics = new LinkedHashMap<>();
    private final List<TraceLine> trace = new ArrayList<>();
    private final Instant start = Instant.now();
    private @Nullable TablePlan table;
    private UnaryOperator<String> redact = UnaryOperator.identity();
    private ResponseTree.@Nullable Response first;
    private String ending = "";
    private @Nullable String error;
    private long rows;
    private long badRows;
    private long requests;
    private int pages;
    private boolean cutShort;

    private PreviewCollector(ProfileFolder profile, boolean toTheEnd) {
        this.profile = profile;
        this.toTheEnd = toTheEnd;
    }

    static PreviewReport ofTable(ProfileFolder profile, String file, boolean toTheEnd) throws IOException {
        PreviewCollector read = new PreviewCollector(profile, toTheEnd).run(new ProfileReading(profile).configOf(file));
        if (read.error != null) {
            return read.report(List.of());
        } else if (read.cutShort) {
            String text = "Only the start was read, so it is not known whether the paging reaches an end.";
            return read.report(List.of(Check.open(text).with("whole")));
        }
        var end = new PagingEnd(
                profile, file, requireNonNull(read.table), read.ending, read.rows + read.badRows, read.pages);
        return read.report(end.checks(read.first));
    }

    /** Without looking for more. */
    static PreviewReport ofStart(ProfileFolder profile, String file) throws IOException {
        return new PreviewCollector(profile, false)
                .run(new ProfileReading(profile).configOf(file))
                .report(List.of());
    }

    /** Validates a sample by reading all of it. */
    static PreviewReport ofSample(ProfileFolder profile, String file, Map<String, String> settings) {
        Map<String, String> config = new HashMap<>();
        settings.forEach((key, value) -> config.put(TableName.key("sample", key), value));
        config.put(
                TableName.key("sample", SourceContext.URI.key()),
                Profiles.child(profile.path(), file).toUri().toString());
        return new PreviewCollector(profile, true).run(config).report(List.of());
    }

    private PreviewCollector run(Map<String, String> config) {
        try {
            ending = new ProfileReading(profile).preview(config, preview -> {
                table = preview.plan().tables().get(0);
                redact = preview.plan().redactor()::redactSecrets;
                return preview.read(table, Long.MAX_VALUE, this);
            });
        } catch (RowtapException e) {
            error = TableView.withoutTable(RowtapException.describe(e)).replace(profile.path() + "/", "");
        }
        return this;
    }

    private PreviewReport report(List<Check> ofPaging) {
        List<Check> checks = new ArrayList<>(ofPaging);
        topics.values().stream().flatMap(RowCounts::checks).forEach(checks::add);
        if (badRows > 0) {
            checks.add(Check.doubt(Display.count(badRows, "bad row") + " would go to the dead-letter topic."));
        }
        List<String> sheets = first == null ? List.of() : first.sheets();
        if (sheets.size() > 1) {
            checks.add(Check.open("The workbook has the sheets " + String.join(", ", sheets)
                    + ". The setting sheet chooses one, or * all."));
        }
        return new PreviewReport(
                topics.values().stream().map(topic -> topic.grid(redact)).toList(),
                rows,
                requests,
                trace,
                error == null && !cutShort,
                checks,
                error,
                first == null ? null : first.tree(),
                sheets,
                Duration.between(start, Instant.now()).toMillis());
    }

    /** Reads on while there are no rows, as a child may have none for its first parents. */
    @Override
    public void response(Body body) throws IOException {
        if (++pages > (rows == 0 ? MOST_REQUESTS : PAGES)) {
            stop();
        }
        if (rows == 0) {
            first = ResponseTree.of(body, requireNonNull(table).settings(), redact);
        }
    }

    @Override
    public void row(Row row) {
        topics.computeIfAbsent(row.layout().table(), unused -> new RowCounts()).add(row);
        // The time is checked only every so many rows, so that it cuts a huge page short and not a slow one.
        if (++rows % 10_000 == 0) {
            showProgress();
            if (Instant.now().isAfter(start.plus(TIMEOUT))) {
                stop();
            }
        }
    }

    private void stop() {
        if (!toTheEnd) {
            cutShort = true;
            throw new CancellationException();
        }
    }

    private void showProgress() {
        profile.activity().report(Display.count(rows, "row") + " from " + Display.count(requests, "request"));
    }

    @Override
    public void request(String request, String outcome, long bytes, long rowsInReply) {
        if (!cutShort || pages == 1) {
            requests++;
            trace(new TraceLine(request, outcome, bytes, cutShort ? rows : rowsInReply));
        }
        showProgress();
    }

    private void trace(TraceLine line) {
        if (trace.size() < MOST_REQUESTS) {
            trace.add(line);
        }
    }

    @Override
    public void deadLetter(Row letter) {
        badRows++;
        note("Bad row: " + letter.get(letter.layout().indexOf("cause")));
    }

    @Override
    public void note(String message) {
        trace(new TraceLine(message, "", 0, 0));
    }
}
