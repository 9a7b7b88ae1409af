package io.rowtap.paging;

import io.rowtap.http.Page;
import io.rowtap.http.Target;
import io.rowtap.http.UnsignedRequest;
import io.rowtap.token.Cell;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A style that counts its way forward, and so can foresee pages but is never told that there are no more. */
interface CountedPaging extends Paging {
    @Override
    Target target();

    long start();

    /** How far the count moves after a page with so many rows. */
    long step(long rows);

    @Override
    default Cell first() {
        return Cell.of(start());
    }

    @Override
    default UnsignedRequest apply(UnsignedRequest request, Cell value) {
        return request.with(target(), value);
    }

    @Override
    default Cell next(@Nullable Cell current, Page page) {
        return foresee(current == null ? first() : current, page.rows());
    }

    @Override
    default Cell foresee(Cell value, long rows) {
        return Cell.of(Long.parseLong(value.text()) + step(rows));
    }

    /** A start of 1 is a source that counts from 1; a higher one skips rows. */
    default long countBefore(Cell value) {
        return Long.parseLong(value.text()) - Math.min(start(), 1);
    }

    @Override
    default boolean countsByItself() {
        return true;
    }

    @Override
    default int emptyPagesBelieved() {
        return 0;
    }

    @Override
    default boolean isEndInBody(Page page) {
        return false;
    }

    @Override
    default Optional<String> remedyForMissingPage() {
        return Optional.of(
                "If this page is past the last one, name its status in empty.when, or set page.total.path, page.count.path or page.more.path");
    }
}
