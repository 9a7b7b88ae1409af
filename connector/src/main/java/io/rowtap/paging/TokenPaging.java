package io.rowtap.paging;

import io.rowtap.RowtapException;
import io.rowtap.http.Locator;
import io.rowtap.http.Page;
import io.rowtap.http.Target;
import io.rowtap.http.UnsignedRequest;
import io.rowtap.path.DataPath;
import io.rowtap.path.Probe;
import io.rowtap.settings.Setting;
import io.rowtap.token.Cell;
import io.rowtap.token.Kind;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends back a value that each page gives, in its envelope, a header or its last row.
 *
 * @param target null if the request has {@code {{page.token}}} instead
 */
record TokenPaging(
        Setting<?> setting,
        @Nullable Locator token,
        @Override @Nullable Target target,
        @Nullable Cell first) implements Paging {
    @Override
    public String name() {
        return setting.key();
    }

    @Override
    public @Nullable DataPath keyPath() {
        Probe probe = token == null ? null : token.probe();
        return probe != null && setting.equals(PagingSettings.KEY_PATH) ? probe.path() : null;
    }

    @Override
    public PageCursor.Counting counting(Cell value, long rowsBefore, long pagesBefore) {
        if (token == null || keyPath() != null) {
            return PageCursor.Counting.NOTHING;
        }
        PageCursor.Counting sent = PageCursor.Counting.of(target == null ? "" : target.name(), value.text());
        return sent != PageCursor.Counting.NOTHING ? sent : PageCursor.Counting.of(token.toString(), value.text());
    }

    @Override
    public Stream<Locator> locators() {
        return Stream.ofNullable(token);
    }

    @Override
    public UnsignedRequest apply(UnsignedRequest request, Cell value) {
        return target == null ? request : request.with(target, value);
    }

    @Override
    public @Nullable Cell next(@Nullable Cell current, Page page) {
        Cell next = token == null
                ? null
                : token.find(page)
                        .filter(found -> found.kind() != Kind.BOOLEAN && !isNullInHeader(found))
                        .orElse(null);
        if (next == null && page.rows() > 0 && keyPath() != null) {
            throw new RowtapException("its last row has nothing at " + token
                    + ", so the next page cannot be asked for. Check page.key.path");
        }
        return next;
    }

    /** A header has no null but the word. */
    private boolean isNullInHeader(Cell value) {
        return token != null && token.header() != null && value.text().equals("null");
    }
}
