package io.rowtap.format;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import java.util.Arrays;

/** Makes lines of what the CSV parser finds. The parser's own collector would make a string of every field. */
final class CsvCollector extends AbstractBaseCsvCallbackHandler<Lines.Line> {
    private static final int MAX_FIELDS = 16_384;

    private final boolean strips;
    private final CharsBuilder text = new CharsBuilder();
    private int[] ends = new int[32];
    private int count;

    /** @param strips whether spaces around a field are left out */
    CsvCollector(boolean strips) {
        this.strips = strips;
    }

    @Override
    protected void handleBegin(long lineNumber) {
        text.clear();
        count = 0;
    }

    @Override
    protected void handleField(int field, char[] buffer, int offset, int length, boolean quoted) {
        int from = offset;
        int to = offset + length;
        while (strips && from < to && Character.isWhitespace(buffer[from])) {
            from++;
        }
        while (strips && from < to && Character.isWhitespace(buffer[to - 1])) {
            to--;
        }
        if (text.length() + to - from > Tokens.MAX_ROW_CHARS) {
            throw Tokens.tooLarge("line " + getStartingLineNumber());
        } else if (count == MAX_FIELDS) {
            throw new CsvParseException("line " + getStartingLineNumber() + " has more than " + MAX_FIELDS + " fields");
        }
        text.append(buffer, from, to - from);
        if (count == ends.length) {
            ends = Arrays.copyOf(ends, 2 * count);
        }
        ends[count++] = text.length();
    }

    @Override
    protected Lines.Line buildRecord() {
        Fields fields = new Fields.Packed(text.toArray(), Arrays.copyOf(ends, count));
        return new Lines.Line(getStartingLineNumber(), fields, null);
    }
}
