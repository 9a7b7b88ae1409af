package io.rowtap.row;

import io.rowtap.token.Cell;
import io.rowtap.token.Kind;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * Hides a column's values as soon as they are read, so that nothing later can show them.
 *
 * @param key for an HMAC of each value; null if the column is dropped
 */
public record Mask(@Nullable ByteString key) {
    static final Mask DROP = new Mask(null);

    Cell apply(Cell value) {
        return key == null || value.kind() == Kind.NULL
                ? Cell.NULL
                : Cell.string(
                        ByteString.encodeUtf8(value.text()).hmacSha256(key).hex());
    }

    @Override
    public String toString() {
        return key == null ? "dropped" : "hashed";
    }
}
