package io.rowtap.source.rest;

import com.dynatrace.hash4j.hashing.HashStream64;
import io.rowtap.row.Layout;
import io.rowtap.row.Row;
import io.rowtap.row.RowSettings;
import io.rowtap.settings.Settings;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The keys of the last pages of a read whose pages are fetched side by side. Those are not served in their order, so one
 * that has a key of an earlier page may have that row as it was before an edit, and must be asked for again.
 */
final class RecentKeys {
    private final List<String> named;
    private final int window;
    private final Deque<List<Long>> pages = new ArrayDeque<>();

    /** The latest of those pages that has each key. */
    private final Map<Long, List<Long>> pageOfKey = new HashMap<>();

    private final HashStream64 scratch = Row.HASH.hashStream();

    RecentKeys(Settings settings, int concurrency) {
        this.named = concurrency > 1 ? settings.find(RowSettings.KEY_COLUMNS).orElse(List.of()) : List.of();
        this.window = concurrency - 1;
    }

    boolean haveAnyOf(List<Row> rows) {
        return keysOf(rows).stream().anyMatch(pageOfKey::containsKey);
    }

    @SuppressWarnings("ReferenceEquality") // Two pages may have the same keys.
    void add(List<Row> rows) {
        List<Long> keys = keysOf(rows);
        pages.add(keys);
        keys.forEach(key -> pageOfKey.put(key, keys));
        if (pages.size() > window) {
            List<Long> oldest = pages.remove();
            oldest.forEach(key -> pageOfKey.computeIfPresent(key, (same, page) -> page == oldest ? null : page));
        }
    }

    private List<Long> keysOf(List<Row> rows) {
        if (window == 0 || rows.isEmpty()) {
            return List.of();
        }
        Layout layout = rows.get(0).layout();
        int[] keys = layout.keyIndexes(named);
        return keys.length == 0
                ? List.of()
                : rows.stream()
                        .filter(row -> row.layout().table().equals(layout.table()))
                        .map(row -> row.fingerprint(scratch, keys))
                        .toList();
    }
}
