package io.rowtap.paging;

import io.rowtap.RowtapException;
import io.rowtap.token.Cell;
import java.util.Optional;
import java.util.OptionalLong;

/** Holds how far a read has got against the totals of rows and pages that its source gives. */
record Totals(PagingRules rules, PagingLimits limits, PagingHistory history) {
    void record(PageSummary page, PageCursor next) {
        history.largestPage = next.trail().largest();
        if (page.rows() > 0 || limits.hidesRows()) {
            history.coveredRows = covered(next);
        }
        history.total = page.signals().total().orElse(history.total);
        history.promisedMore =
                page.signals().more().orElse(history.total != null && history.total - covered(next) >= pageSize());
        // Some sources name a next page after every one, so a known page size says more.
        boolean namesNext = page.emptyPagesBelieved() == PageSummary.ANY_NUMBER
                && next.pagesBefore() == 1
                && limits.knownFull() == 0;
        history.foretoldRows = namesNext || (history.total != null && history.total > covered(next));
    }

    /** Why the read ends by a total, if it does. */
    Optional<String> reached(EndSignals.Values signals, PageCursor next) {
        return signals.total()
                .filter(total -> rules.hasReached(total, next.rowsBefore(), covered(next)))
                .map(total -> "all " + total + " rows of page.total.path are read")
                .or(() -> signals.pages()
                        .filter(count -> rules.pagesBefore(next) >= count)
                        .map(count -> "all " + count + " pages of page.count.path are read"));
    }

    boolean promiseMore(EndSignals.Values signals, PageCursor next) {
        return signals.pages().isPresent()
                || signals.total().filter(total -> covered(next) < total).isPresent();
    }

    /** Rows come and go during a run, so a total is only held against it when a whole page or more is missing. */
    void checkComplete(PageSummary page, PageCursor next, String ending) {
        long read = Math.max(next.rowsBefore(), history.coveredRows);
        // The rows and the total of a single reply are of one moment, so less is excused there.
        long usualPage = next.pagesBefore() == 1 && page.rows() >= limits.size()
                ? page.rows() / 2 + 1
                : Math.max(pageSize(), next.rowsBefore() / Math.max(1, next.pagesBefore()));
        boolean lacksRows = history.total != null && history.total - read >= usualPage;
        long pages = page.signals().pages().orElse(0L);
        if (lacksRows || (pages > next.pagesBefore() && next.value() == null)) {
            String promised = lacksRows ? history.total + " rows" : pages + " pages";
            throw new RowtapException(
                    "paging ended (" + ending + ") after " + next.rowsBefore()
                            + " rows, but the source promises " + promised
                            + " (page.total.path, page.count.path). Check " + rules.name()
                            + ". If the source caps its results, narrow the request, or split it with chunk.period or chunk.size");
        }
    }

    long pageSize() {
        return Math.max(1, limits.hidesRows() || history.largestPage == 0 ? limits.size() : history.largestPage);
    }

    /** How far into the source's rows the read is, counting those that it may have hidden. */
    long covered(PageCursor next) {
        Cell value = next.value();
        OptionalLong counted = value == null ? OptionalLong.empty() : rules.rowsBefore(value, pageSize());
        return counted.isPresent()
                ? Math.max(next.rowsBefore(), counted.getAsLong())
                : limits.hidesRows() ? next.pagesBefore() * limits.size() : next.rowsBefore();
    }
}
