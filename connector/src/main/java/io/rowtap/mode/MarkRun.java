package io.rowtap.mode;

import static java.util.Objects.requireNonNullElse;

import io.rowtap.mark.Mark;
import io.rowtap.mark.MarkRules;
import io.rowtap.offset.OffsetFields;
import io.rowtap.row.ConversionException;
import io.rowtap.settings.Settings;
import io.rowtap.slice.SliceSettings;
import io.rowtap.source.SourceContext;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a run has seen of one stream, and so how far its mark may move when it is complete. */
final class MarkRun {
    final MarkRules rules;
    final StreamMark before;
    /** The mark that the run began with, and where it asks from. */
    final @Nullable Mark mark;

    private @Nullable Mark askedFrom;
    /** The highest rank that earlier runs may have remembered. */
    final long rememberedUpTo;

    private final boolean followsColumn;
    /** Whether no other reply is fetched before the first. */
    private final boolean readsInTurn;

    private final Supplier<Instant> began;
    private @Nullable Mark highest;
    /** For a numeric mark: all values up to this one existed before the run read its second page. */
    private @Nullable Mark existed;

    private boolean ascending;
    private @Nullable Mark last;
    private long pages;
    private boolean pageHasRows;
    private boolean pageReachesMark;
    /** The end of the last chunk that is done, where chunks move the mark. */
    private @Nullable Mark reached;

    private boolean held;

    /** For a mark that lags: what the last run proposed, and whether this one has found a row that it missed. */
    private final @Nullable Mark proposed;

    private boolean refuted;
    private boolean lags;
    /** The end of the run's last chunk, where that goes by this worker's clock. */
    private @Nullable Mark until;

    /** @param run the fields of the run, if it resumes */
    MarkRun(MarkMode mode, MarkRules rules, StreamMark before, OffsetFields run, Supplier<Instant> began) {
        Settings settings = mode.table().settings();
        // If the run is several lists, rows in ascending order prove nothing.
        boolean oneList = !settings.has(SliceSettings.LOOP);
        this.rules = rules;
        this.before = before;
        this.followsColumn = mode.followsColumn();
        this.began = began;
        OffsetFields stored = before.fields();
        Function<Optional<String>, @Nullable Mark> read =
                text -> rules.stored(text.filter(given -> !given.equals("none")).orElse(null));
        Mark first = read.apply(run.text("from").or(() -> stored.text(Tracker.MARK)));
        this.reached = run.has("from") ? read.apply(run.text("reached").or(() -> stored.text(Tracker.MARK))) : null;
        this.mark = first != null ? first : rules.start();
        this.askedFrom = run.has("asked")
                ? read.apply(run.text("asked"))
                : mark == null ? null : rules.askFrom(mark, !run.has("began"));
        this.highest = read.apply(run.text("highest").or(() -> stored.text("highest")));
        this.existed = read.apply(run.text("existed").or(() -> stored.text("highest")));
        Mark known = read.apply(stored.text("highest"));
        this.rememberedUpTo = known != null ? known.rank() : mark != null ? mark.rank() : Long.MIN_VALUE;
        this.readsInTurn =
                settings.get(SourceContext.CONCURRENCY).most() == 1 || (oneList && !SliceSettings.isChunked(settings));
        this.last = read.apply(run.text("last"));
        this.pages = run.number("pages");
        this.ascending = oneList && !run.has("unordered");
        this.held = run.has("held");
        this.proposed = read.apply(stored.text("proposed"));
        this.refuted = run.has("refuted");
    }

    /** Its fields as they are now, to be written later. */
    Supplier<OffsetFields> snapshot() {
        Mark highestNow = highest;
        Mark existedNow = existed;
        Mark lastNow = last;
        Mark reachedNow = reached;
        boolean ascendingNow = ascending;
        boolean heldNow = held;
        boolean refutedNow = refuted;
        long pagesNow = pages;
        return () -> new OffsetFields()
                .put("asked", requireNonNullElse(askedFrom, "none"))
                .put("from", reachedNow == null ? null : requireNonNullElse(mark, "none"))
                .put("reached", reachedNow)
                .put("highest", highestNow)
                .put("existed", existedNow)
                .put("last", lastNow)
                .put("pages", pagesNow)
                .put("unordered", ascendingNow ? null : true)
                .put("refuted", refutedNow ? true : null)
                .put("held", heldNow ? true : null);
    }

    @Nullable
    Mark markOf(@Nullable Object value) throws ConversionException {
        return rules.read(value, highest != null ? highest : mark);
    }

    /** Notes a row's mark, and says whether the run has asked for it. */
    boolean see(@Nullable Mark value) {
        pageHasRows = true;
        if (value != null && askedFrom != null && value.compareTo(askedFrom) < 0) {
            return false;
        }
        pageReachesMark = true;
        highest = value == null ? highest : Mark.max(highest, value);
        return true;
    }

    /** Notes the order of the rows that are dealt with for the first time. */
    void follow(@Nullable Mark value) {
        if (value instanceof Mark.Numeric) {
            ascending &= last == null || value.compareTo(last) >= 0;
            last = value;
        }
    }

    /** Says whether a later page can still have rows that were asked for. */
    boolean endPage() {
        boolean whollyBelow = pageHasRows && !pageReachesMark;
        existed = pages++ == 0 && readsInTurn && highest instanceof Mark.Numeric ? highest : existed;
        pageHasRows = false;
        pageReachesMark = false;
        return !(rules.newestFirst() && whollyBelow);
    }

    void reach(Mark end) {
        highest = Mark.max(highest, end);
        reached = held || lags ? reached : Mark.max(mark, Mark.min(end, start()));
    }

    @Nullable
    Mark askedFrom() {
        return askedFrom;
    }

    /** The run asks for everything, and moves no mark. */
    void sweep() {
        askedFrom = rules.start();
        held = true;
    }

    void askedUntil(@Nullable Mark end) {
        until = end;
    }

    /**
     * For pages that are slices, which cannot be read again within a run: the next run is their second read, and the mark
     * moves only once that has found nothing that this one missed.
     */
    void lag() {
        lags = true;
    }

    boolean lags() {
        return lags;
    }

    /** Is told of each mark that a new row has. */
    void sent(Mark value) {
        refuted |= proposed != null && value.compareTo(proposed) <= 0;
    }

    /** The mark moves no further in this run. */
    void hold() {
        held = true;
    }

    /** The rows so far have been forgotten, on the strength of their order, so the mark must not fall behind them. */
    void trustOrderSoFar() {
        existed = ascending && highest instanceof Mark.Numeric ? highest : existed;
    }

    /** Whether a row was there when the run began, as far as its mark tells. */
    boolean isOld(@Nullable Mark value) {
        Mark bound = value instanceof Mark.Numeric ? existed : start();
        return value == null || (bound != null && value.compareTo(bound) <= 0);
    }

    /** Whether another run must ask for the same rows. */
    boolean isInDoubt() {
        Mark proposal = nextProposal();
        Mark next = nextMark();
        return held || (proposal != null && (next == null || proposal.compareTo(next) > 0));
    }

    boolean movesMark() {
        Mark next = nextMark();
        return next != null && (mark == null || next.compareTo(mark) > 0);
    }

    @Nullable
    Mark nextMark() {
        Mark next = held || (lags && refuted) ? reached : lags ? proposed : furthest();
        return next == null ? mark : Mark.max(mark, next);
    }

    @Nullable
    Mark nextProposal() {
        return held || (lags && refuted) ? proposed : lags ? furthest() : null;
    }

    /**
     * A time mark never passes the start of its run, as an edit made since may have been missed. Nor does a number pass
     * one that may have been given out while the run was on an earlier page.
     */
    private @Nullable Mark furthest() {
        if (!followsColumn) {
            return start();
        }
        return highest instanceof Mark.Time ? Mark.min(highest, start()) : ascending || pages <= 1 ? highest : existed;
    }

    @Nullable
    Mark highest() {
        return highest;
    }

    /** The rank under which a row without a mark is remembered. */
    long rankOfNow() {
        Mark now = !followsColumn ? start() : highest != null ? highest : mark;
        return now == null ? Long.MIN_VALUE : now.rank();
    }

    private Mark start() {
        Mark start = new Mark.Time(began.get());
        return until == null ? start : Mark.min(start, until);
    }
}
