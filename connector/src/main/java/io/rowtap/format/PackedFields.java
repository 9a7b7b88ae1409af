package io.rowtap.format;

import io.rowtap.token.Chars;
import io.rowtap.token.CharsBuilder;
import io.rowtap.token.Line;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;

/** A line's fields back to back in one array, so that each becomes a string only if it is asked for as one. */
final class PackedFields extends AbstractList<String> {
    private final char[] text;
    private final int[] ends;

    private PackedFields(char[] text, int[] ends) {
        this.text = text;
        this.ends = ends;
    }

    /** Whether there are several fields and the last starts with text, so that the line is surely not blank. */
    boolean isFull() {
        int last = ends.length - 1;
        return last > 0 && ends[last] > start(last) && !Character.isWhitespace(text[start(last)]);
    }

    /** Points the view at a field, and returns it. */
    Chars show(int field, Chars view) {
        return view.show(text, start(field), ends[field] - start(field));
    }

    private int start(int field) {
        return field == 0 ? 0 : ends[field - 1];
    }

    @Override
    public String get(int field) {
        return new String(text, start(field), ends[field] - start(field));
    }

    @Override
    public int size() {
        return ends.length;
    }

    /** Collects the fields of one line after another. */
    static final class Packer {
        private final CharsBuilder text = new CharsBuilder();
        private int[] ends = new int[32];
        private int count;

        /** @param strip whether spaces around the field are left out */
        void add(char[] source, int from, int to, boolean strip) {
            while (strip && from < to && Character.isWhitespace(source[from])) {
                from++;
            }
            while (strip && from < to && Character.isWhitespace(source[to - 1])) {
                to--;
            }
            text.append(source, from, to - from);
            if (count == ends.length) {
                ends = Arrays.copyOf(ends, 2 * count);
            }
            ends[count++] = text.length();
        }

        int characters() {
            return text.length();
        }

        /** Makes a line of the fields that were added, and starts anew. */
        Line finish(long number) {
            List<String> fields =
                    new PackedFields(Arrays.copyOf(text.array(), text.length()), Arrays.copyOf(ends, count));
            text.clear();
            count = 0;
            return new Line(number, fields, null);
        }
    }
}
