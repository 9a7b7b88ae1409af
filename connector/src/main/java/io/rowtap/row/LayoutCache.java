package io.rowtap.row;

import java.util.IdentityHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What has been worked out for the layouts of recent rows, for one thread. Rows with the same columns share their
 * layout, and comparing columns is slow, so a layout is known by its identity.
 */
public final class LayoutCache<V> {
    private static final int MAX_LAYOUTS = 100;

    private final Function<Layout, V> compute;
    private final IdentityHashMap<Layout, V> known = new IdentityHashMap<>(4);
    private @Nullable Layout latestLayout;
    private @Nullable V latest;

    public LayoutCache(Function<Layout, V> compute) {
        this.compute = compute;
    }

    @SuppressWarnings("ReferenceEquality")
    public V get(Layout layout) {
        if (latest == null || latestLayout != layout) {
            if (known.size() > MAX_LAYOUTS) {
                known.clear();
            }
            latest = known.computeIfAbsent(layout, compute);
            latestLayout = layout;
        }
        return latest;
    }

    public void clear() {
        known.clear();
        latest = null;
    }
}
