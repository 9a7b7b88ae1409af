package io.rowtap.paging;

import com.dynatrace.hash4j.hashing.HashStream64;
import io.rowtap.RowtapException;
import io.rowtap.row.Row;
import io.rowtap.token.Cell;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the {@link PagingGuard} has seen of a read's pages so far. */
final class PagingHistory {
    private static final int MAX_VALUES = 100_000;
    private static final int MAX_LOOKALIKES = 100;

    long pagesRead;
    int emptyPages;
    int repeats;
    long largestPage;
    long coveredRows;
    /** From the latest page that had one. */
    @Nullable
    Long total;

    boolean promisedMore;
    /** Whether the page before has shown that rows follow it, however few. */
    boolean foretoldRows;
    /** The first batch of the page before; null if it is no longer known. */
    @Nullable
    List<Row> lastRows;

    private final Set<Long> values = new HashSet<>();
    private int lookalikes;

    private PagingHistory(PageCursor start) {
        this.pagesRead = start.pagesBefore();
        this.coveredRows = start.rowsBefore();
        this.largestPage = start.largestBefore();
    }

    /** The history that led to a page, or a new one if that has moved on or was lost in a restart. */
    static PagingHistory upTo(PageCursor page) {
        PagingHistory known = page.history();
        return known != null && known.pagesRead == page.pagesBefore() ? known : new PagingHistory(page);
    }

    /** Notes the value of a next page, and says whether it is the first time. */
    boolean isNew(Cell value) {
        if (values.size() >= MAX_VALUES) {
            values.clear();
        }
        return values.add(Row.HASH.hashCharsToLong(value.text()));
    }

    boolean hasRead(Cell value) {
        return values.contains(Row.HASH.hashCharsToLong(value.text()));
    }

    static long digest(List<Row> rows) {
        HashStream64 scratch = Row.HASH.hashStream();
        HashStream64 all = Row.HASH.hashStream();
        rows.forEach(row -> all.putLong(row.fingerprint(scratch)));
        return all.getAsLong();
    }

    boolean repeatsLastPage(List<Row> rows) {
        return lastRows != null
                && !rows.isEmpty()
                && rows.size() == lastRows.size()
                && isRepeat(rows, digest(rows) == digest(lastRows));
    }

    /** Without a key, different rows can have the same values in the table's columns, so their source text decides. */
    boolean isRepeat(List<Row> rows, boolean sameValues) {
        if (!sameValues) {
            lookalikes = 0;
            return false;
        }
        if (lastRows == null
                || rows.get(0).layout().keyIndexes().length > 0
                || source(rows).equals(source(lastRows))) {
            return true;
        }
        if (++lookalikes >= MAX_LOOKALIKES) {
            throw new RowtapException("it is the last of " + MAX_LOOKALIKES
                    + " pages in a row with the same values, so paging may never end. "
                    + "Mark the table's key in its RSD, or set page.total.path, page.count.path or page.more.path");
        }
        return false;
    }

    private static List<String> source(List<Row> rows) {
        return rows.stream().map(Row::sourceText).toList();
    }
}
