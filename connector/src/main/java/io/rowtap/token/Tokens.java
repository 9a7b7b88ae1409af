package io.rowtap.token;

import io.rowtap.RowtapException;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A response as a sequence of nested, named values, which is all that the decoder knows of any format. After {@link
 * #next}, an object or array is either entered, by calling {@code next} until it gives false, or left with {@link
 * #skip} or {@link #capture}.
 */
public interface Tokens extends Value, Closeable {
    int MAX_DEPTH = 200;
    int MAX_ROW_CHARS = 16 << 20;

    /** The name under which XML text that stands between child elements is a member. */
    String MIXED_TEXT = "#text";

    /** Moves to the next value of the innermost open container, or to the next document; false at their end. */
    boolean next() throws IOException;

    /** The name of the current value in its object. An XML attribute's starts with {@code @}. */
    String name() throws IOException;

    /** The name with its prefix, if it is an XML element's. */
    default String fullName() throws IOException {
        return name();
    }

    /** Whether it is an XML element with a prefix. */
    default boolean hasPrefix() {
        return false;
    }

    void skip() throws IOException;

    /** Reads past the current value, and keeps it. */
    Fragment capture() throws IOException;

    /** What is wrong with the row that was just read, if the format itself can tell. */
    default @Nullable String problem() {
        return null;
    }

    /** What the format has left out of what was read, although it may be data. */
    default List<String> doubts() {
        return List.of();
    }

    /** The place in the source, such as {@code line 3, column 14}. */
    String where();

    /**
     * A value that was captured.
     *
     * @param source its text in its own format
     */
    record Fragment(Cell cell, String source, IOSupplier<Tokens> reopen) {
        /** Tokens that stand on the value. */
        public Tokens open() throws IOException {
            return reopen.get();
        }
    }

    static RowtapException tooDeep(String where) {
        return new RowtapException("values are nested more than " + MAX_DEPTH + " deep at " + where
                + ", which is the limit. Ask the source for a flatter form");
    }

    static RowtapException tooLarge(String where) {
        return new RowtapException("one row is larger than 16 MB at " + where
                + ", which is the limit. Point repeat.element at smaller rows, or leave the large column out");
    }
}
