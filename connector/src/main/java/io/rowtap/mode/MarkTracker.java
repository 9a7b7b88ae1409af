package io.rowtap.mode;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.rowtap.RowtapException;
import io.rowtap.mark.Mark;
import io.rowtap.mark.MarkRules;
import io.rowtap.mark.MarkSettings;
import io.rowtap.mark.NamedColumn;
import io.rowtap.offset.Bookmark;
import io.rowtap.offset.Cursor;
import io.rowtap.offset.OffsetFields;
import io.rowtap.paging.LoopPlaces;
import io.rowtap.paging.PagingSettings;
import io.rowtap.row.ConversionException;
import io.rowtap.row.Row;
import io.rowtap.sent.Comparison;
import io.rowtap.sent.SentRows;
import io.rowtap.sent.SentVersions;
import io.rowtap.settings.Settings;
import io.rowtap.slice.Slice;
import io.rowtap.slice.SliceSettings;
import io.rowtap.source.Outcome;
import io.rowtap.source.ReadRequest;
import io.rowtap.text.Scope;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A mark moves only when its stream is complete, so the order of rows does not matter. Rows that may be given again are
 * remembered, so each version is sent once. A sweep asks for everything, moves no mark, and sends what was never sent.
 */
final class MarkTracker extends Tracker {
    /** Is set for a run that began under format 1. It has not remembered its rows, so reading it again would repeat them. */
    private static final String UNREMEMBERED = RUN + "unremembered";

    private final MarkMode mode;
    private final Settings settings;
    private final TrackerStart.Findings findings;
    private final NamedColumn column;

    private final SentVersions sent;

    private final StreamMarks marks;
    private final Sweeps sweeps;
    private final boolean hasStreams;
    /** The offset that this task started from, until its run has been taken up. */
    private OffsetFields stored;

    private Cursor baseline;
    private @Nullable RunStart run;
    private @Nullable MarkRules rules;
    private @Nullable Mark until;
    private @Nullable MarkedStream stream;
    private boolean unremembered;

    /** For such a run: the mark that the streams which format 1 has finished share with the one that it was in. */
    private @Nullable StreamMark ofFormat1;

    MarkTracker(MarkMode mode, TrackerStart start) {
        super(mode.table(), start, mode.sweeps() != null);
        this.mode = mode;
        this.settings = mode.table().settings();
        this.hasStreams = mode.table().hasStreams();
        this.findings = start.records();
        this.stored = start.fields();
        this.column = new NamedColumn(MarkSettings.COLUMN, settings);

        this.baseline = mode.table().baselineIn(stored);
        this.marks = new StreamMarks(stored, start.state());
        this.sweeps = new Sweeps(mode.sweeps(), settings, stored);

        this.sent =
                new SentVersions(start.remembered(), versions, settings.has(SliceSettings.CHUNK_COLUMN), this::needs);
    }

    private boolean needs(long of, long rank) {
        boolean shared = of == Slice.ONLY_STREAM && hasStreams;
        if (stream != null && stream.id == of) {
            return stream.needs(rank);
        }
        return rank >= marks.of(of).floor() && !(shared && marks.of(of).equals(StreamMark.NONE));
    }

    @Override
    public Optional<Instant> markTime() {
        Mark mark = rules == null
                ? null
                : rules.stored(marks.snapshot().get().text(MARK).orElse(null));
        return mark instanceof Mark.Time time ? Optional.of(time.instant()) : Optional.empty();
    }

    private MarkedStream stream() {
        return requireNonNull(stream);
    }

    @Override
    public boolean sweeps(Instant due, boolean resumed) {
        return sweeps.isDue(due, resumed, marks.areNone());
    }

    @Override
    public void startRun(RunStart start) {
        run = start;
        rules = mode.rules(start.columns());
        until = null;
        unremembered = stored.has(UNREMEMBERED) || (start.resumed() && stored.has(FORMAT_1));
        if (stored.has(FORMAT_1)) {
            Mark first = markRun(Slice.ONLY_STREAM).mark;
            if (first != null) {
                long floor = rules.askFrom(first, false).rank();
                marks.set(Slice.ONLY_STREAM, marks.of(Slice.ONLY_STREAM).withFloor(floor));
            }
            sent.adoptFormat1(stored, stored.under(RUN), first == null ? Long.MIN_VALUE : first.rank());
        }
        sweeps.startRun(start, marks.areNone());

        if (sweeps.isUnderWay()) {
            keyed.rows().orElseThrow().startCount(start.resumed());
        }
    }

    /** The fields of the stream that this task resumes; none for any other. */
    private OffsetFields resumed(long id) {
        return stored.hash(RUN + "stream") == id || stored.has(FORMAT_1) ? stored.under(RUN) : new OffsetFields();
    }

    private MarkRun markRun(long id) {
        Supplier<Instant> began = requireNonNull(run).began();
        MarkRun marked = new MarkRun(mode, requireNonNull(rules), marks.of(id), resumed(id), began);
        marked.askedUntil(until);
        if (verifies() && settings.has(SliceSettings.LOOP) && LoopPlaces.countsPages(settings)) {
            marked.lag();
        }
        if (sweeps.isUnderWay()) {
            marked.sweep();
        }
        return marked;
    }

    @Override
    public @Nullable Mark askedFrom(long id) {
        return (stream != null && stream.id == id ? stream.run : markRun(id)).askedFrom();
    }

    private boolean verifies() {
        return settings.get(PagingSettings.VERIFY) && !unremembered && !sweeps.isUnderWay();
    }

    @Override
    public ReadRequest request(Scope scope, long id) {
        Mark from = askedFrom(id);
        boolean stopsEarly = requireNonNull(rules).newestFirst() && from != null;
        ReadRequest.Extent extent = stopsEarly ? ReadRequest.Extent.UNTIL_STOPPED : ReadRequest.Extent.TO_THE_END;
        return ReadRequest.of(scope)
                .from(from == null ? null : rules.format().send(from), extent)
                .since(sweeps.isUnderWay() ? Cursor.FIRST : baseline, false)
                .verifying(verifies() || absences.isNeeded());
    }

    @Override
    public void askedUntil(Mark end) {
        until = end;
    }

    @Override
    public void enterSlice(Slice slice, long identity) {
        long id = slice.stream();
        if (stream == null) {
            boolean chunksShareRows = settings.has(SliceSettings.CHUNK_COLUMN);
            stream = new MarkedStream(id, markRun(id), sent, versions, resumed(id), verifies(), chunksShareRows);
            stored = new OffsetFields();
        }
        sent.enter(slice, identity);
    }

    @Override
    public boolean admit(Row read, Row ready) throws ConversionException {
        Mark value;
        try {
            value = stream().run.markOf(column.valueOf(read, ready));
        } catch (ConversionException e) {
            if (isUnsent(read, ready.withProblem(RowtapException.describe(e)), null)) {
                throw e;
            }
            return false;
        }
        return isUnsent(read, ready, value);
    }

    private boolean isUnsent(Row read, Row ready, @Nullable Mark value) {
        boolean behind = stream().isBehind(value);
        if (!stream().run.see(value) || (behind && !sweeps.isUnderWay())) {
            stream().skip(read);
            return false;
        }
        long version = versions.of(read, ready);
        boolean isNew = !behind && stream().isUnsent(ready, version, value);
        SentRows.Occasion occasion = sweeps.isUnderWay()
                ? SentRows.Occasion.SWEPT
                : isNew ? SentRows.Occasion.OFFERED : SentRows.Occasion.WITHHELD;
        Comparison last = keyed.add(ready, version, value == null ? 0 : value.rank(), occasion);
        if (last == Comparison.OUTDATED) {
            return false;
        } else if (behind && last != Comparison.SAME) {
            findings.healed();
            return true;
        }
        // A row or a child that had gone can come back under the same mark.
        return isNew
                || last == Comparison.ABSENT
                || (last == Comparison.DIFFERS && (keyed.lastWasChild() || sweeps.isUnderWay()));
    }

    @Override
    public void pass(Row read, boolean done) {
        try {
            Mark value = stream().run.markOf(column.valueOf(read, null));
            boolean askedFor = stream().run.see(value);
            if (askedFor && done && (sweeps.isUnderWay() || !stream().isBehind(value))) {
                keyed.again(read);
            }
        } catch (ConversionException ignored) {
            // A row that is not sent cannot be a bad one.
        }
        if (!done) {
            stream().skip(read);
        }
    }

    @Override
    public boolean endPage(boolean mayShift) {
        return super.endPage(mayShift) && stream().endPage(mayShift);
    }

    @Override
    public boolean endSlice(Outcome.Coverage coverage) {
        boolean wanted = super.endSlice(coverage);
        boolean sliced = SliceSettings.isChunked(settings) || settings.has(SliceSettings.LOOP);
        if (coverage == Outcome.Coverage.UNEXPLAINED_END && !sliced) {
            stream().run.hold();
        }
        return stream().endSlice(coverage, wanted, findings::warn);
    }

    @Override
    public void reach(Mark end) {
        stream().reach(end);
    }

    @Override
    public boolean doubtsStream() {
        return stream != null && stream.run.isInDoubt() && !sweeps.isUnderWay();
    }

    @Override
    public void endStream(boolean complete) {
        super.endStream(complete);
        if (stream != null) {
            marks.set(stream.id, stream.end(complete));
            ofFormat1 = unremembered && ofFormat1 == null ? marks.of(stream.id) : ofFormat1;
        }
        stream = null;
        stored = new OffsetFields();
        if (!complete) {
            sent.nextRun(false);
        }
    }

    @Override
    public Supplier<OffsetFields> snapshot() {
        Cursor since = baseline;
        boolean format1 = unremembered;
        var parts = List.of(marks.snapshot(), sent.snapshot(), keyed.snapshot(), sweeps.snapshot());
        Supplier<OffsetFields> ofRun = stream == null ? OffsetFields::new : stream.snapshot();
        return () -> {
            OffsetFields all =
                    new OffsetFields().putAll(BASELINE, since.fields()).put(UNREMEMBERED, format1 ? true : null);
            parts.forEach(part -> all.putAll("", part.get()));
            all.putAll(RUN, ofRun.get());
            // The end of the last finished chunk holds even if the run is given up.
            all.text(RUN + "reached").filter(unused -> !hasStreams).ifPresent(reached -> all.put(MARK, reached));
            return all;
        };
    }

    @Override
    public Loss completeRun(Outcome.Done last, Bookmark at) {
        boolean swept = sweeps.isUnderWay();
        if (swept) {
            keyed.endCount(findings::healed);
        }
        baseline = mode.table().baselineAfter(last);
        if (hasStreams) {
            marks.set(Slice.ONLY_STREAM, requireNonNullElse(ofFormat1, StreamMark.NONE));
        }
        ofFormat1 = null;
        sweeps.completeRun();
        sent.nextRun(true);
        unremembered = false;

        stored = new OffsetFields();
        return swept ? Loss.CORRECTNESS : Loss.NOTHING;
    }
}
