package io.rowtap.paging;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.rowtap.RowtapException;
import io.rowtap.path.DataPath;
import io.rowtap.row.Row;
import io.rowtap.source.Outcome;
import io.rowtap.source.ReadRequest;
import io.rowtap.token.Cell;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Follows one read from page to page, for settings and scripts alike, and decides after each whether the read goes on,
 * ends or fails. A short page never ends one.
 */
public final class PagingGuard implements AutoCloseable {
    private static final int MAX_EMPTY_PAGES = 100;
    /** A source that names a new next page each time is getting somewhere, as through a long stretch of filtered rows. */
    private static final int MAX_NAMED_EMPTY_PAGES = 10_000;

    private static final String SAME_PAGE_AGAIN = "the next page is this one again";

    /**
     * What follows a page.
     *
     * @param next the page after it, if there is one to be had now or by a later read
     * @param ending why the read ends here; null if it goes on
     * @param repeat whether the page has only rows that were sent before, and are not to be sent again
     */
    public record Verdict(
            @Nullable PageCursor next, @Nullable String ending, boolean repeat, Outcome.Coverage coverage) {}

    private final PagingRules rules;
    private final PagingLimits limits;
    private final boolean tail;
    private final PagingHistory history;
    private final Totals totals;
    private boolean overlaps;
    private boolean overlapRefused;
    private PageCursor current;
    private PageRows rows;

    /**
     * @param tail whether the source has no end, so that an empty page means that the reader has caught up
     * @param overlaps whether each page is to start with the last row of the one before, where the style allows that
     */
    public PagingGuard(PagingRules rules, PagingLimits limits, boolean tail, boolean overlaps, PageCursor from) {
        this.rules = rules;
        this.limits = limits;
        this.tail = tail;
        this.overlaps = overlaps && rules.canOverlap();
        this.current = from;
        this.history = PagingHistory.upTo(from);
        this.totals = new Totals(rules, limits, history);
        this.rows = newRows();
    }

    public PageCursor current() {
        return current;
    }

    /** Whether the page before said that there is more. */
    public boolean expectsMore() {
        return history.promisedMore;
    }

    /** A page is short if it has fewer rows than an earlier one, or than the source is known to give. */
    public ReadRequest.Sequel sequel() {
        if (!rules.isCounted(current) || current.pagesBefore() == 0 || expectsMore()) {
            return ReadRequest.Sequel.NONE;
        }
        return current.trail().last() < Math.max(current.trail().largest(), limits.knownFull())
                ? ReadRequest.Sequel.COUNTED_AFTER_SHORT_PAGE
                : ReadRequest.Sequel.COUNTED;
    }

    /** Whether the page before is known to have been full, so that rows are likely on this one. */
    public boolean followsFullPage() {
        long full = current.pagesBefore() > 1
                ? current.trail().largest()
                : limits.knownFull() > 0 ? limits.knownFull() : limits.asked();
        return history.promisedMore || (full > 0 && current.trail().last() >= full);
    }

    /** What is known of the read if the current page turns out to have no rows. */
    public Outcome.Coverage coverageIfEmpty() {
        return coverageWith(0);
    }

    /** Forgets the rows of an attempt at the current page that has failed. */
    public void startPage() {
        rows = newRows();
    }

    private PageRows newRows() {
        return new PageRows(current, history, rules.repeatsBelievedAt(current) > 0, overlaps, limits);
    }

    /** Is shown each batch of the current page, and gives its rows less those that an earlier page had. */
    public List<Row> unsent(List<Row> batch) {
        return rows.unsent(batch);
    }

    public boolean isRepeat() {
        return rows.repeat;
    }

    /** Whether the source has shown that it takes no offset that overlaps. */
    public boolean overlapRefused() {
        return overlapRefused;
    }

    /** The source has refused the current page. If that was to overlap the one before, asks for it without that. */
    public boolean giveUpOverlap() {
        overlapRefused |= current.trail().overlap() != 0;
        return retryWithoutOverlap();
    }

    /** The same for a page without rows, which may only mean that rows have gone. */
    public boolean retryWithoutOverlap() {
        if (current.trail().overlap() == 0) {
            return false;
        }
        overlaps = false;
        Cell value = rules.foresee(requireNonNull(current.value()), 1);
        current = afterSameRows(value, current.pagesBefore(), current.trail().withoutOverlap());
        startPage();
        return true;
    }

    private PageCursor afterSameRows(@Nullable Cell value, long pagesBefore, PageTrail trail) {
        return new PageCursor(value, current.rowsBefore(), pagesBefore, current.counting(), trail, history);
    }

    /** Whether a page without rows is shown to be one: by a signal that the end is here, or by the name of a next page. */
    public boolean isBacked(PageSummary empty) {
        EndSignals.Values signals = empty.signals();
        Predicate<Long> endsByRows = total ->
                Math.abs(total - totals.covered(current)) < totals.pageSize() || (total == 0 && current.isFirst());
        Predicate<Long> endsByPages = count -> count > 0 ? count <= current.pagesBefore() + 1 : current.isFirst();
        return !signals.more().orElse(true)
                || (empty.emptyPagesBelieved() > 0 && leadsOn(empty))
                || signals.total().filter(endsByRows).isPresent()
                || signals.pages().filter(endsByPages).isPresent();
    }

    private boolean leadsOn(PageSummary page) {
        Cell sent = current.value() != null ? current.value() : rules.first();
        return page.next() != null && (sent == null || !page.next().text().equals(sent.text()));
    }

    /** Judges the current page, and moves on to the next if the read goes on. */
    public Verdict after(PageSummary page) {
        if (current.trail().again() != 0) {
            return afterCheck(page);
        }
        boolean backAtStart = !tail
                && (rows.isFirstPageAgain()
                        || (rows.isBackAtStart() && leadsOn(page) && history.hasRead(requireNonNull(page.next()))));
        Verdict verdict = backAtStart
                ? endAtRepeat(page, "the next page is the first one again")
                : rows.repeat ? afterRepeat(page) : afterNewPage(page);
        history.lastRows = rows.first;
        if (verdict.ending == null) {
            current = requireNonNull(verdict.next);
            history.pagesRead = current.pagesBefore();
            startPage();
        }
        return verdict;
    }

    private Verdict afterNewPage(PageSummary page) {
        boolean moved = leadsOn(page);
        // The first row of a page that overlaps stands in the place of one that was counted already.
        long fresh = Math.max(0, page.rows() - (current.trail().overlap() == 0 ? 0 : 1));
        PageCursor next = cursorAfter(page, fresh, false);
        history.repeats = 0;
        totals.record(page, next);
        String ending = ending(page, fresh, next, moved);
        if (ending != null) {
            boolean echo = !moved && isEcho(page);
            checkEnd(page, next, ending);
            boolean namesItself = !moved
                    && !tail
                    && page.next() != null
                    && page.signals().more().isEmpty()
                    && current.pagesBefore() > 0
                    && !rows.first.isEmpty();
            DataPath key = rules.keyPath();
            if (namesItself && key != null) {
                checkNotAllTied(page, key, echo);
            } else if (namesItself && !echo && !Objects.equals(history.total, next.rowsBefore())) {
                return new Verdict(sameAgain(next), null, false, next.trail().coverage());
            }
            return new Verdict(moved ? next : null, ending, echo, next.trail().coverage());
        }
        if (!history.isNew(requireNonNull(page.next()))) {
            throw new RowtapException(
                    "its next page is one that this run has already read, so paging would never end. Check "
                            + rules.name());
        }
        history.emptyPages = fresh == 0 ? history.emptyPages + 1 : 0;
        int most = page.emptyPagesBelieved() == PageSummary.ANY_NUMBER && !next.mayShift()
                ? MAX_NAMED_EMPTY_PAGES
                : MAX_EMPTY_PAGES;
        if (history.emptyPages >= most) {
            throw new RowtapException("it is the last of " + most + " empty pages in a row. Check repeat.element and "
                    + rules.name() + "; if an empty page is the end, set page.empty to stop");
        }
        next = overlaps && page.rows() > 1 ? cursorAfter(page, fresh, true) : next;
        return new Verdict(next, null, false, next.trail().coverage());
    }

    /** A new page that ends in the value that it was asked for by has that in every row. An echo may only be the last page again. */
    private void checkNotAllTied(PageSummary page, DataPath key, boolean echo) {
        if (page.rows() > 1 && page.rows() >= current.largestBefore() && (!echo || rows.haveOneValueAt(key))) {
            rows.repeat = echo;
            throw new RowtapException("all its rows have the same value at page.key.path, so any further rows with "
                    + "that value cannot be asked for. Page by a value that is unique, or ask for larger pages");
        }
    }

    /** A page that names itself may be the last, or the source may keep the position itself. Asking again shows which. */
    private PageCursor sameAgain(PageCursor next) {
        PageTrail trail = next.trail().withCheckFor(rows.firstRows().findFirst().orElseThrow());
        return new PageCursor(next.value(), next.rowsBefore(), next.pagesBefore(), next.counting(), trail, history);
    }

    private Verdict afterCheck(PageSummary page) {
        if (rows.firstRows().noneMatch(row -> row == current.trail().again())) {
            throw new RowtapException("the same request has brought other rows, so the source keeps the position "
                    + "itself, as a scroll does, and a reply that is lost would skip rows unseen. Use another of "
                    + "its ways of paging in place of " + rules.name()
                    + ". If they are the same rows, and a column differs in every reply, give the table a key");
        }
        return endAtRepeat(page, SAME_PAGE_AGAIN);
    }

    private PageCursor cursorAfter(PageSummary page, long fresh, boolean overlapping) {
        PageTrail before = current.trail();
        Cell value = overlapping ? rules.foresee(requireNonNull(page.next()), -1) : page.next();
        long rowsBefore = current.rowsBefore() + fresh;
        long first = current.isFirst() && value != null && !rules.countsByItself()
                ? PagingHistory.digest(rows.first)
                : before.first();
        long overlap = overlapping ? rows.lastRow : 0;
        long largest = Math.max(before.largest(), page.rows());
        PageTrail trail =
                new PageTrail(rows.digest, first, overlap, 0, largest, page.rows(), coverageWith(page.rows()));
        PageCursor.Counting counting =
                value == null ? current.counting() : rules.counting(value, rowsBefore, current.pagesBefore() + 1);
        return new PageCursor(value, rowsBefore, current.pagesBefore() + 1, counting, trail, history);
    }

    /**
     * A row can have slipped between this page and the one before, unless their overlap shows that none has. An empty
     * page counts only after one that was full, or has shown that rows follow.
     */
    private Outcome.Coverage coverageWith(long pageRows) {
        PageTrail before = current.trail();
        boolean gap = before.overlap() != 0
                ? !rows.overlapHolds
                : current.mayShift() && (pageRows > 0 || followsFullPage() || history.foretoldRows);
        return gap ? Outcome.Coverage.MAY_HAVE_GAPS : before.coverage();
    }

    private @Nullable String ending(PageSummary page, long fresh, PageCursor next, boolean moved) {
        EndSignals.Values signals = page.signals();
        if (!signals.more().orElse(true)) {
            return signals.flag() + " says that this is the last page";
        } else if (!moved) {
            return fresh == 0 ? "the page is empty" : next.value() != null ? SAME_PAGE_AGAIN : rules.whyNoNextPage();
        }
        boolean flagSaysMore = signals.more().isPresent();
        Optional<String> reached = flagSaysMore ? Optional.empty() : totals.reached(signals, next);
        boolean likelyMore = history.emptyPages < page.emptyPagesBelieved() || totals.promiseMore(signals, next);
        boolean goesPastEmpty = requireNonNullElse(
                limits.goesPastEmpty(), flagSaysMore || (likelyMore && (!tail || page.unfinished())));
        return reached.orElse(fresh > 0 || goesPastEmpty ? null : "the page is empty");
    }

    /** Whether a page that leads nowhere has only come back with the rows of the page before. */
    private boolean isEcho(PageSummary page) {
        boolean echo = !tail && rules.repeatsBelievedAt(current) == 0 && history.repeatsLastPage(rows.first);
        if (echo && current.pagesBefore() == 1 && page.rows() > 1 && !rows.isBackAtStart()) {
            rows.repeat = true;
            throw new RowtapException(
                    "it has the same rows as the first page, so the source did not take the next page's "
                            + "token or URL. Check " + rules.name() + " and page.token.param");
        }
        return echo;
    }

    private Verdict afterRepeat(PageSummary page) {
        // A source that rounds an offset down answers an overlapping one with the page before.
        if (giveUpOverlap()) {
            return new Verdict(current, null, true, current.trail().coverage());
        }
        boolean mayHaveMore = page.signals().more().orElse(true) && leadsOn(page);
        if (++history.repeats < rules.repeatsBelievedAt(current) && mayHaveMore) {
            PageCursor next = afterSameRows(page.next(), current.pagesBefore() + 1, current.trail());
            return new Verdict(next, null, true, next.trail().coverage());
        }
        boolean neverMoved = current.rowsBefore() == page.rows()
                && page.signals().total().filter(total -> total > page.rows()).isPresent();
        if (neverMoved || (mayHaveMore && !rules.repeatsLastPage())) {
            throw new RowtapException("it has the same rows as the pages before, so the source ignores the "
                    + (rules.repeatsLastPage() ? "page number" : "offset") + ". Check " + rules.name());
        }
        return endAtRepeat(page, "the page repeats the one before");
    }

    /** Ends the read at a page that has no new rows. */
    private Verdict endAtRepeat(PageSummary page, String ending) {
        checkEnd(page, current, ending);
        return new Verdict(null, ending, true, current.trail().coverage());
    }

    private void checkEnd(PageSummary page, PageCursor reached, String ending) {
        if (page.signals().more().orElse(false) && !rows.isBackAtStart()) {
            throw new RowtapException("paging ended (" + ending + ") while "
                    + page.signals().flag() + " says that there is more. Check " + rules.name() + " and page.step");
        } else if (!tail) {
            totals.checkComplete(page, reached, ending);
        }
    }

    /** The values of the current page and, where they can be foreseen from the page before, of those after it. */
    public List<Cell> ahead(PageSummary before, int most) {
        List<Cell> values = new ArrayList<>(List.of(requireNonNull(current.value())));
        // A page that is shorter than it could be is probably the last.
        boolean full = limits.hidesRows()
                || (before.rows() >= current.trail().largest()
                        && (current.pagesBefore() > 1 || before.rows() >= limits.size()));
        EndSignals.Values signals = before.signals();
        long total = signals.total().orElse(Long.MAX_VALUE);
        long pages = signals.pages().isPresent() ? signals.pages().get() - rules.pagesBefore(current) : most;
        int shared = current.trail().overlap() == 0 ? 0 : 1;
        while (full && before.rows() > 0 && values.size() < Math.min(most, pages)) {
            Cell value = rules.foresee(values.get(values.size() - 1), before.rows() - shared);
            if (value == null || rules.rowsBefore(value, totals.pageSize()).orElse(0) + shared >= total) {
                break;
            }
            values.add(value);
        }
        return values;
    }

    /** Lets go of the last page's rows, which a cursor would keep for as long as the table is idle. */
    @Override
    public void close() {
        history.lastRows = null;
    }
}
