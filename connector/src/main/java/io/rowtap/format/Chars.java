package io.rowtap.format;

import java.util.Arrays;

/**
 * Characters that have not been made a string. Numbers, dates and values that no column wants never need one, and to
 * allocate it costs more than to parse it. An instance is used again for each value: it either shows a stretch of a
 * parser's array, or collects copies in an array of its own.
 */
public final class Chars implements CharSequence {
    private static final char[] NONE = {};

    private char[] array = NONE;
    private int start;
    private int end;

    static Chars of(String text) {
        return new Chars().show(text.toCharArray(), 0, text.length());
    }

    Chars show(char[] source, int from, int length) {
        array = source;
        start = from;
        end = from + length;
        return this;
    }

    Chars clear() {
        end = start;
        return this;
    }

    void append(char[] source, int from, int length) {
        if (end + length > array.length) {
            array = Arrays.copyOf(array, Math.max(end + length, 2 * array.length));
        }
        System.arraycopy(source, from, array, end, length);
        end += length;
    }

    public void copy(Chars other) {
        clear().append(other.array, other.start, other.length());
    }

    public char[] array() {
        return array;
    }

    public int start() {
        return start;
    }

    @Override
    public int length() {
        return end - start;
    }

    @Override
    public char charAt(int index) {
        return array[start + index];
    }

    @Override
    public CharSequence subSequence(int from, int to) {
        return toString().substring(from, to);
    }

    public boolean is(char[] word) {
        return Arrays.equals(array, start, end, word, 0, word.length);
    }

    boolean isBlank() {
        for (int i = start; i < end; i++) {
            if (!Character.isWhitespace(array[i])) {
                return false;
            }
        }
        return true;
    }

    @Override
    public String toString() {
        return start == end ? "" : new String(array, start, end - start);
    }
}
