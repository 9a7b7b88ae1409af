package io.rowtap.format;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;

/** Makes lines of what the CSV parser finds. The parser's own collector would make a string of every field. */
final class CsvCollector extends AbstractBaseCsvCallbackHandler<Lines.Line> {
    private static final int MAX_FIELDS = 16_384;

    private final Fields.Packer fields;

    CsvCollector(Fields.Packer fields) {
        this.fields = fields;
    }

    @Override
    protected void handleField(int field, char[] buffer, int offset, int length, boolean quoted) {
        if (fields.characters() + length > Tokens.MAX_ROW_CHARS) {
            throw Tokens.tooLarge("line " + getStartingLineNumber());
        } else if (field == MAX_FIELDS) {
            throw new CsvParseException("line " + getStartingLineNumber() + " has more than " + MAX_FIELDS + " fields");
        }
        fields.add(buffer, offset, offset + length);
    }

    @Override
    protected Lines.Line buildRecord() {
        return new Lines.Line(getStartingLineNumber(), fields.take(), null);
    }
}
