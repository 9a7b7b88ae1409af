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
 * #skip} or {@link #capture}. Its name and kind hold until then.
 */
public abstract class Tokens implements Value, Closeable {
    public static final int MAX_DEPTH = 200;
    public static final int MAX_ROW_CHARS = 16 << 20;

    /** The name under which XML text that stands between child elements is a member. */
    public static final String MIXED_TEXT = "#text";

    // These are asked for several times a value, and a worker that reads several formats cannot inline such calls.
    private String name = "";
    private @Nullable Kind kind = Kind.NULL;

    /** Moves to the next value of the innermost open container, or to the next document; false at their end. */
    public abstract boolean next() throws IOException;

    /**
     * Is called by a format for each value that it moves to.
     *
     * @param ofValue null to leave it to {@link #lookInside}
     */
    protected final void standOn(String inObject, @Nullable Kind ofValue) {
        name = inObject;
        kind = ofValue;
    }

    /** Finds the kind that the format has left open. */
    protected Kind lookInside() throws IOException {
        throw new IllegalStateException("the format has given no kind");
    }

    @Override
    public final Kind kind() throws IOException {
        if (kind == null) {
            kind = lookInside();
        }
        return kind;
    }

    /** The name of the current value in its object. An XML attribute's starts with {@code @}. */
    public final String name() {
        return name;
    }

    /** The name with its prefix, if it is an XML element's. */
    public String fullName() {
        return name;
    }

    /** Whether it is an XML element with a prefix. */
    public boolean hasPrefix() {
        return false;
    }

    public abstract void skip() throws IOException;

    /** Reads past the current value, and keeps it. */
    public abstract Fragment capture() throws IOException;

    /** What is wrong with the row that was just read, if the format itself can tell. */
    public @Nullable String problem() {
        return null;
    }

    /** What the format has left out of what was read, although it may be data. */
    public List<String> doubts() {
        return List.of();
    }

    /** The header of a flat file, if it has none of the names that the table looks for. */
    public @Nullable String foreignHeader() {
        return null;
    }

    /** The place in the source, such as {@code line 3, column 14}. */
    public abstract String where();

    /**
     * A value that was captured.
     *
     * @param source its text in its own format
     */
    public record Fragment(Cell cell, String source, IOSupplier<Tokens> reopen) {
        /** Tokens that stand on the value. */
        public Tokens open() throws IOException {
            return reopen.get();
        }
    }

    public static RowtapException tooDeep(String where) {
        return new RowtapException("values are nested more than " + MAX_DEPTH + " deep at " + where
                + ", which is the limit. Ask the source for a flatter form");
    }

    public static RowtapException tooLarge(String where) {
        return new RowtapException("one row is larger than 16 MB at " + where
                + ", which is the limit. Point repeat.element at smaller rows, or leave the large column out");
    }
}
