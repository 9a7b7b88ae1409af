package io.rowtap.paging;

import io.rowtap.path.DataPath;
import io.rowtap.token.Cell;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The rules that are particular to a paging style. The defaults are those of a source that names each next page. */
public interface PagingRules {
    /** What the user should check if paging goes wrong, such as the setting that chose the style. */
    String name();

    /** Why a read ends at a page that names no next one. */
    String whyNoNextPage();

    /** The value that goes with the first request. */
    default @Nullable Cell first() {
        return null;
    }

    /** The rows that lie before a page if each page covers so many; empty if its value does not tell. */
    default OptionalLong rowsBefore(Cell value, long pageSize) {
        return OptionalLong.empty();
    }

    default long pagesBefore(PageCursor page) {
        return page.pagesBefore();
    }

    /**
     * Whether a read that has got this far ends by the source's total.
     *
     * @param covered the rows received, and those that the source may have hidden
     */
    default boolean hasReached(long total, long received, long covered) {
        return false;
    }

    /** Whether it works each next page out by itself, and so is never told that there is none. */
    default boolean countsByItself() {
        return false;
    }

    /** Where the last row of a page has the next page's value; null if that comes from elsewhere. */
    default @Nullable DataPath keyPath() {
        return null;
    }

    /** Whether this page's value was worked out, and not given by the source. */
    default boolean isCounted(PageCursor page) {
        return countsByItself();
    }

    /** What the value of a page counts, which has so many rows and pages before it. */
    default PageCursor.Counting counting(Cell value, long rowsBefore, long pagesBefore) {
        return PageCursor.Counting.NOTHING;
    }

    /** Whether a page can be asked for from one row earlier, by {@link #foresee} with -1 rows. */
    default boolean canOverlap() {
        return false;
    }

    /** The value of the page after this one, if it is known without the reply. */
    default @Nullable Cell foresee(Cell value, long rows) {
        return null;
    }

    /**
     * How many pages in a row may repeat the one before until that is believed. With 0, a repeat is only looked for
     * on a page that leads nowhere.
     */
    default int repeatsBelievedAt(PageCursor page) {
        return 0;
    }

    /** Whether sources answer every page past the end with their last one, so that repeats are an end and no fault. */
    default boolean repeatsLastPage() {
        return true;
    }
}
