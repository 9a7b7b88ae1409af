package io.rowtap.paging;

import io.rowtap.detect.PageSigns;
import io.rowtap.http.Locator;
import io.rowtap.http.Origins;
import io.rowtap.http.Page;
import io.rowtap.http.UnsignedRequest;
import io.rowtap.path.DataPath;
import io.rowtap.token.Cell;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * For a table that says nothing of paging: follows any next link in a header or the envelope.
 *
 * @param found takes the paging settings that a page has shown to be right
 */
public record DetectedPaging(Map<String, String> found, LoopPlaces loop) implements Paging {
    private static final Locator LINK = Locator.parse("header:Link");
    private static final Paging LINKS = new UrlPaging(LINK);

    public static PageSigns signsOf(Page page, String rowPath) {
        Map<String, String> headers = new LinkedHashMap<>();
        page.headers().forEach(header -> headers.put(header.getFirst(), header.getSecond()));
        Map<DataPath, Cell> ofPage = new LinkedHashMap<>(page.envelope().looseValues());
        ofPage.keySet().removeAll(page.envelope().innerValues().keySet());
        return PageSigns.of(ofPage, headers, rowPath);
    }

    @Override
    public String name() {
        return LINKS.name();
    }

    @Override
    public UnsignedRequest apply(UnsignedRequest request, Cell value) {
        return LINKS.apply(request, value);
    }

    @Override
    public PageCursor.Counting counting(Cell value, long rowsBefore, long pagesBefore) {
        return LINKS.counting(value, rowsBefore, pagesBefore);
    }

    @Override
    public String whyNoNextPage() {
        return "the reply names no next page";
    }

    @Override
    public boolean isEndInBody(Page page) {
        return page.headers().get("Link") == null;
    }

    /** Whether a page has a next link, even one that is not followed as it leads to another value of the loop. */
    public static boolean hasLink(Page page) {
        return LINK.find(page).isPresent() || signsOf(page, "").nextLink().isPresent();
    }

    @Override
    public @Nullable Cell next(@Nullable Cell current, Page page) {
        Optional<Cell> inHeader = LINK.find(page);
        if (inHeader.isPresent()) {
            return follow(inHeader.get(), LINK.toString(), page);
        }
        PageSigns signs = signsOf(page, "");
        return signs.nextLink()
                .filter(unused -> !signs.saysLastPage())
                .map(place -> follow(signs.at(place), place, page))
                .orElse(null);
    }

    private @Nullable Cell follow(Cell link, String place, Page page) {
        Cell next = UrlPaging.resolve(link, page);
        if (loop.changedBy(page.url(), Origins.parse(next.text()))) {
            return null;
        }
        found.put(name(), place.contains(PageSigns.LISTED_LINK) ? PagingSettings.DETECT : place);
        return next;
    }
}
