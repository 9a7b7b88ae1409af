package io.rowtap.format;

import java.util.Arrays;

/** Collects characters. Unlike a {@link StringBuilder}, it shows them without a copy. */
public final class CharsBuilder {
    private final Chars view = new Chars();
    private char[] array = new char[32];
    private int length;

    void clear() {
        length = 0;
    }

    void append(char[] source, int from, int count) {
        makeRoom(count);
        System.arraycopy(source, from, array, length, count);
        length += count;
    }

    public void set(Chars text) {
        clear();
        append(text.array(), text.start(), text.length());
    }

    void set(String text) {
        clear();
        makeRoom(text.length());
        text.getChars(0, text.length(), array, 0);
        length = text.length();
    }

    private void makeRoom(int count) {
        if (length + count > array.length) {
            array = Arrays.copyOf(array, Math.max(length + count, Math.min(2 * array.length, Tokens.MAX_ROW_CHARS)));
        }
    }

    int length() {
        return length;
    }

    /** Good until the next change. */
    Chars chars() {
        return view.show(array, 0, length);
    }

    char[] toArray() {
        return Arrays.copyOf(array, length);
    }

    @Override
    public String toString() {
        return chars().toString();
    }
}
