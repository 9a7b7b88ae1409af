package io.rowtap.paging;

import io.rowtap.http.Locator;
import io.rowtap.http.Page;
import io.rowtap.http.Target;
import io.rowtap.http.UnsignedRequest;
import io.rowtap.token.Cell;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A paging style of an HTTP source: how one page leads to the next. The {@link PagingGuard} decides when to stop. */
public interface Paging extends PagingRules {
    /** The places in a reply that it reads. */
    default Stream<Locator> locators() {
        return Stream.empty();
    }

    UnsignedRequest apply(UnsignedRequest request, Cell value);

    /** Where {@link #apply} puts the value; null if that is a URL, or if a placeholder takes it. */
    default @Nullable Target target() {
        return null;
    }

    /** Null if the page names no next one. */
    @Nullable
    Cell next(@Nullable Cell current, Page page);

    default int emptyPagesBelieved() {
        return PageSummary.ANY_NUMBER;
    }

    /** False for a source of one page. */
    default boolean mayHaveNextPage() {
        return true;
    }

    /** Whether an unchanged body of this last page would show that there is still none after it. */
    default boolean isEndInBody(Page page) {
        return true;
    }

    /** A token for the next run, as a value of this style. */
    default Cell valueOf(Cell syncToken, Page page) {
        return syncToken;
    }

    /** What to advise if a page after the first is not found. */
    default Optional<String> remedyForMissingPage() {
        return Optional.empty();
    }

    @Override
    default String whyNoNextPage() {
        return locators()
                .findFirst()
                .map(locator -> "there is no next page at " + locator)
                .orElse("no paging is set");
    }
}
