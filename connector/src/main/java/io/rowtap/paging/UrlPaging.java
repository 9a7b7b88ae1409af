package io.rowtap.paging;

import io.rowtap.RowtapException;
import io.rowtap.http.Locator;
import io.rowtap.http.Origins;
import io.rowtap.http.Page;
import io.rowtap.http.UnsignedRequest;
import io.rowtap.token.Cell;
import io.rowtap.token.Kind;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * Follows the URL that each page gives, unchanged.
 *
 * @param link null for a source of one page
 */
public record UrlPaging(@Nullable Locator link) implements Paging {
    /** Stands in a stored link for a parameter's value that the request itself has to give. */
    public static final String CREDENTIAL = "rowtap-credential";

    @Override
    public PageCursor.Counting counting(Cell value, long rowsBefore, long pagesBefore) {
        HttpUrl url = HttpUrl.parse(value.text());
        return url == null
                ? PageCursor.Counting.NOTHING
                : url.queryParameterNames().stream()
                        .map(name -> PageCursor.Counting.of(name, String.valueOf(url.queryParameter(name))))
                        .max(Comparator.naturalOrder())
                        .orElse(PageCursor.Counting.NOTHING);
    }

    @Override
    public String name() {
        return PagingSettings.URL_PATH.key();
    }

    @Override
    public boolean mayHaveNextPage() {
        return link != null;
    }

    @Override
    public Cell valueOf(Cell syncToken, Page page) {
        return link == null ? syncToken : resolve(syncToken, page);
    }

    @Override
    public Stream<Locator> locators() {
        return Stream.ofNullable(link);
    }

    @Override
    public UnsignedRequest apply(UnsignedRequest request, Cell value) {
        HttpUrl link = Origins.follow(request.url(), value.text());
        if (!value.text().contains(CREDENTIAL)) {
            return request.at(link);
        }
        HttpUrl.Builder filled = link.newBuilder();
        boolean sameHost = link.host().equals(request.url().host())
                && link.port() == request.url().port();
        link.queryParameterNames().stream()
                .filter(name -> CREDENTIAL.equals(link.queryParameter(name)))
                .forEach(name -> {
                    filled.removeAllQueryParameters(name);
                    Optional.ofNullable(sameHost ? request.url().queryParameter(name) : null)
                            .ifPresent(own -> filled.addQueryParameter(name, own));
                });
        return request.at(filled.build());
    }

    @Override
    public @Nullable Cell next(@Nullable Cell current, Page page) {
        return link == null
                ? null
                : link.find(page)
                        .filter(Cell::isTrue)
                        .map(found -> resolve(found, page))
                        .orElse(null);
    }

    static Cell resolve(Cell link, Page page) {
        if (link.kind() == Kind.NUMBER
                || link.kind() == Kind.BOOLEAN
                || link.kind().isContainer()) {
            throw new RowtapException("its next page is " + RowtapException.excerpt(link.text())
                    + ", which is no URL. Check page.url.path; for a token, use page.token.path");
        }
        // The link goes into the offset. The request that follows it has the user and password again.
        return Cell.string(
                Origins.withoutLogin(Origins.follow(page.url(), link.text())).toString());
    }
}
