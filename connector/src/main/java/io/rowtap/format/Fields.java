package io.rowtap.format;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;

/** The fields of a line. */
abstract class Fields extends AbstractList<String> {
    /** @param window may be used to show them */
    abstract Chars chars(int field, Chars window);

    boolean isBlank(int field) {
        return get(field).isBlank();
    }

    static Fields of(List<String> strings) {
        return new Fields() {
            @Override
            Chars chars(int field, Chars window) {
                return Chars.of(get(field));
            }

            @Override
            public String get(int field) {
                return strings.get(field);
            }

            @Override
            public int size() {
                return strings.size();
            }
        };
    }

    /** Puts fields back to back in one array, so that each becomes a string only if it is asked for as one. */
    static final class Packer {
        private final CharsBuilder text = new CharsBuilder();
        private final boolean strips;
        private int[] ends = new int[32];
        private int count;

        /** @param strips whether spaces around a field are left out */
        Packer(boolean strips) {
            this.strips = strips;
        }

        void add(char[] source, int start, int end) {
            int from = start;
            int to = end;
            while (strips && from < to && Character.isWhitespace(source[from])) {
                from++;
            }
            while (strips && from < to && Character.isWhitespace(source[to - 1])) {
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

        /** Gives the fields that were added, and starts anew. */
        Fields take() {
            Fields fields = new Packed(text.toArray(), Arrays.copyOf(ends, count));
            text.clear();
            count = 0;
            return fields;
        }
    }

    private static final class Packed extends Fields {
        private final char[] text;
        private final int[] ends;

        Packed(char[] text, int[] ends) {
            this.text = text;
            this.ends = ends;
        }

        @Override
        Chars chars(int field, Chars window) {
            int start = field == 0 ? 0 : ends[field - 1];
            return window.show(text, start, ends[field] - start);
        }

        @Override
        boolean isBlank(int field) {
            return chars(field, new Chars()).isBlank();
        }

        @Override
        public String get(int field) {
            return chars(field, new Chars()).toString();
        }

        @Override
        public int size() {
            return ends.length;
        }
    }
}
