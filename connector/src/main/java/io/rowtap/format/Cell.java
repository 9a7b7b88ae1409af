package io.rowtap.format;

import io.rowtap.text.Escaping;
import io.rowtap.text.Numbers;
import java.io.IOException;

/** A value that was kept. The text of an object or array is its JSON or XML. */
public record Cell(Kind kind, String text, Numbers.Decimals decimals) implements Value {
    public Cell(Kind kind, String text) {
        this(kind, text, Numbers.Decimals.POINT);
    }

    public static Cell of(Value value) throws IOException {
        return value instanceof Cell cell ? cell : new Cell(value.kind(), value.text(), value.decimals());
    }

    public static Cell of(long number) {
        return new Cell(Kind.NUMBER, Long.toString(number));
    }

    public static Cell string(String text) {
        return new Cell(Kind.STRING, text);
    }

    public boolean isEmpty() {
        return kind == Kind.NULL || text.isBlank() || (kind.isContainer() && text.length() == 2);
    }

    /** Whether it holds anything but null, false, 0 or nothing. */
    public boolean isTrue() {
        return !isEmpty() && !text.strip().matches("(?i)false|-?0+(\\.0*)?");
    }

    public String json() {
        return switch (kind) {
            case NULL, BOOLEAN, NUMBER, OBJECT, ARRAY -> text;
            case STRING, TEXT, ATTRIBUTED_TEXT -> '"' + Escaping.json(text) + '"';
        };
    }
}
