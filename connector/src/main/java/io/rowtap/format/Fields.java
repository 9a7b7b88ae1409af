package io.rowtap.format;

import java.util.AbstractList;
import java.util.List;

/** The fields of a line, back to back in one array. Each becomes a string only if it is asked for as one. */
final class Fields extends AbstractList<String> {
    private final char[] text;
    private final int[] ends;

    /** Takes over the arrays. */
    Fields(char[] text, int[] ends) {
        this.text = text;
        this.ends = ends;
    }

    static Fields of(List<String> fields) {
        int[] ends = new int[fields.size()];
        for (int i = 0; i < ends.length; i++) {
            ends[i] = start(ends, i) + fields.get(i).length();
        }
        return new Fields(String.join("", fields).toCharArray(), ends);
    }

    Chars show(int field, Chars window) {
        return window.show(text, start(ends, field), ends[field] - start(ends, field));
    }

    @Override
    public String get(int field) {
        return new String(text, start(ends, field), ends[field] - start(ends, field));
    }

    private static int start(int[] ends, int field) {
        return field == 0 ? 0 : ends[field - 1];
    }

    @Override
    public int size() {
        return ends.length;
    }
}
