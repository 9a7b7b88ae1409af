package io.rowtap.source.rest;

import static java.util.Objects.requireNonNullElse;

import io.rowtap.detect.PageSigns;
import io.rowtap.paging.PagingSettings;
import io.rowtap.token.Cell;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Tests the total of rows or pages that discovery has taken by its name. It would end a read, but it may count
 * something else or stop at a cap, so the page after it is asked for.
 *
 * @param found the paging settings, with that total if there is one
 */
record GuessedTotals(Map<String, String> found, TrialRequests requests, PageSigns signs) {
    /** A page that is further on may be slow to come, and is left to the run that gets there. */
    private static final long MOST_AHEAD = 10_000;

    private static final String ROWS = PagingSettings.TOTAL_PATH.key();
    private static final String PAGES = PagingSettings.COUNT_PATH.key();
    private static final String NUMBER = PagingSettings.NUMBER_PARAM.key();
    private static final String OFFSET = PagingSettings.OFFSET_PARAM.key();

    /** Whether the total on a first page of so many rows is too low. */
    boolean isTooLow(long rows) {
        if (!endsByTotal()) {
            return false;
        }
        long total = signs.numberAt(requireNonNullElse(found.get(ROWS), found.get(PAGES)));
        long counted = found.containsKey(OFFSET) || found.containsKey(PAGES) ? total : (total + rows - 1) / rows;
        return total <= MOST_AHEAD && hasRowsAt(Math.min(1, start()) + counted, rows);
    }

    /** Whether the total would end the read before the page with this offset or number, and that has further rows. */
    boolean hasRowsAt(long next, long rowsOfPage) {
        if (!endsByTotal()) {
            return false;
        }
        String parameter = requireNonNullElse(found.get(OFFSET), found.get(NUMBER));
        long last = Math.max(0, next - (found.containsKey(OFFSET) ? rowsOfPage : 1));
        return requests.with(parameter, Cell.of(next))
                        .filter(rows -> rows.size() > 0)
                        .isPresent()
                && new PagingTries(requests, requests.again(), signs).leadsPast(parameter, last, next);
    }

    Map<String, String> withoutTotal() {
        Map<String, String> kept = new TreeMap<>(found);
        kept.keySet().removeAll(List.of(ROWS, PAGES));
        return kept;
    }

    private boolean endsByTotal() {
        return (found.containsKey(ROWS) || found.containsKey(PAGES))
                && (found.containsKey(OFFSET) || found.containsKey(NUMBER))
                && !found.containsKey(PagingSettings.MORE_PATH.key())
                && !found.containsKey(PagingSettings.LAST_PATH.key());
    }

    private long start() {
        return Long.parseLong(found.getOrDefault(PagingSettings.START.key(), found.containsKey(NUMBER) ? "1" : "0"));
    }
}
