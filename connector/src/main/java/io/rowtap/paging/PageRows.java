package io.rowtap.paging;

import com.dynatrace.hash4j.hashing.HashStream64;
import io.rowtap.detect.LikelyParameters;
import io.rowtap.path.DataPath;
import io.rowtap.row.Column;
import io.rowtap.row.Row;
import io.rowtap.token.Cell;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Looks at the rows of one page as they come: whether they repeat an earlier page, and whether they overlap the last. */
final class PageRows {
    private final PageCursor cursor;
    private final PagingHistory history;
    private final boolean counted;
    private final boolean overlaps;
    private final PagingLimits limits;
    /** The first batch. */
    List<Row> first = List.of();

    long digest;
    boolean repeat;
    /** Whether the page has started with the last row of the one before. */
    boolean overlapHolds;
    /** A hash of the page's last row, with its children. */
    long lastRow;

    /**
     * @param counted whether each page is compared with the one before
     * @param overlaps whether the next page is to start with this one's last row
     */
    PageRows(PageCursor cursor, PagingHistory history, boolean counted, boolean overlaps, PagingLimits limits) {
        this.limits = limits;
        this.cursor = cursor;
        this.history = history;
        this.counted = counted;
        this.overlaps = overlaps;
    }

    /** The rows of a batch that are not known to have been sent with an earlier page. */
    List<Row> unsent(List<Row> batch) {
        List<Row> fresh = batch;
        if (first.isEmpty() && !batch.isEmpty()) {
            first = batch;
            digest = counted || isBackAtStart() ? PagingHistory.digest(batch) : 0;
            repeat = counted && history.isRepeat(batch, digest == cursor.trail().previous());
            repeat |= isFirstPageAgain() || cursor.trail().again() != 0;
            long overlap = cursor.trail().overlap();
            long firstRow = batch.get(0).ordinal();
            int leading = overlap == 0
                    ? 0
                    : (int) batch.stream()
                            .takeWhile(row -> row.ordinal() == firstRow)
                            .count();
            overlapHolds = leading > 0 && identity(batch.subList(0, leading)) == overlap;
            fresh = overlapHolds ? batch.subList(leading, batch.size()) : batch;
        }
        if (overlaps && !batch.isEmpty()) {
            int from = batch.size() - 1;
            while (from > 0 && batch.get(from - 1).ordinal() == batch.get(from).ordinal()) {
                from--;
            }
            lastRow = identity(batch.subList(from, batch.size()));
        }
        return repeat ? List.of() : fresh;
    }

    /**
     * A row is known by its key and its mark if it has both, as other columns, such as signed links, may differ in every
     * reply. One that was edited may have moved, and so shows nothing.
     */
    private long identity(List<Row> rowWithChildren) {
        HashStream64 all = Row.HASH.hashStream();
        Row top = rowWithChildren.get(0);
        int[] keys = top.layout().keyIndexes(limits.keyColumns());
        int[] marks = limits.markColumns().stream()
                .mapToInt(top.layout()::indexOf)
                .filter(index -> index >= 0)
                .toArray();
        if (keys.length > 0 && marks.length > 0) {
            return top.fingerprint(
                    all,
                    IntStream.concat(IntStream.of(keys), IntStream.of(marks)).toArray());
        }
        rowWithChildren.forEach(row -> all.putLong(row.fingerprint(Row.HASH.hashStream())));
        return all.getAsLong();
    }

    /** A hash for each top row of the first batch: of its key, else of its id, else of all its values. */
    LongStream firstRows() {
        if (first.isEmpty()) {
            return LongStream.empty();
        }
        HashStream64 scratch = Row.HASH.hashStream();
        int[] keys = first.get(0).layout().keyIndexes(limits.keyColumns());
        int[] ids = keys.length > 0 ? keys : columnsAt(path -> LikelyParameters.rankAsId(path.text()) == 0);
        return topRows().mapToLong(row -> ids.length > 0 ? row.fingerprint(scratch, ids) : row.fingerprint(scratch));
    }

    /** Whether a column has this path, and the same value in all top rows of the first batch. */
    boolean haveOneValueAt(DataPath path) {
        return IntStream.of(columnsAt(own -> own.text().equals(path.text())))
                .anyMatch(column ->
                        topRows().map(row -> row.get(column)).distinct().count() == 1);
    }

    private Stream<Row> topRows() {
        String table = first.get(0).layout().table();
        return first.stream().filter(row -> row.layout().table().equals(table));
    }

    private int[] columnsAt(Predicate<DataPath> paths) {
        List<Column> columns = first.get(0).layout().columns();
        return IntStream.range(0, columns.size())
                .filter(column -> paths.test(columns.get(column).path()))
                .toArray();
    }

    /** Whether the page was asked for with 0 or -1, which some sources give for "no more" and then take for "from the start". */
    boolean isBackAtStart() {
        Cell value = cursor.value();
        String text = value == null ? "" : value.text();
        return cursor.pagesBefore() > 0 && (text.equals("0") || text.equals("-1"));
    }

    boolean isFirstPageAgain() {
        return isBackAtStart() && digest != 0 && digest == cursor.trail().first();
    }
}
