package io.rowtap.token;

import java.util.Arrays;

/**
 * Characters that have not been made a string. Numbers and times never need one, and to allocate it costs more than to
 * parse it. This is a view of another's array, which its owner moves from value to value.
 */
public sealed class Chars implements CharSequence permits CharsBuilder {
    private static final char[] NONE = {};

    char[] array = NONE;
    int end;
    private int start;

    public static Chars of(String text) {
        return new Chars().show(text.toCharArray(), 0, text.length());
    }

    public Chars show(char[] source, int from, int length) {
        array = source;
        start = from;
        end = from + length;
        return this;
    }

    /** For parsers that take an array. It must not be changed. */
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

    public boolean isBlank() {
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
