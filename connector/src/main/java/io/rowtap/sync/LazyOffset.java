package io.rowtap.sync;

import java.util.AbstractMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An offset that is only written out if Connect stores it. Every record has its own, and Connect looks at few of them. */
final class LazyOffset extends AbstractMap<String, Object> {
    private final long hash;
    private final Supplier<Map<String, Object>> content;

    /** @param hash differs between the offsets of neighbouring records */
    LazyOffset(long hash, Supplier<Map<String, Object>> content) {
        this.hash = hash;
        this.content = content;
    }

    @Override
    public Set<Map.Entry<String, Object>> entrySet() {
        return content.get().entrySet();
    }

    /** With exactly-once support Connect hashes every record, offset and all. */
    @Override
    public int hashCode() {
        return Long.hashCode(hash);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LazyOffset lazy && (this == other || (hash == lazy.hash && super.equals(other)));
    }
}
