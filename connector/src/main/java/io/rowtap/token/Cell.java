package io.rowtap.token;

import io.rowtap.text.Escaping;
import io.rowtap.text.Numbers;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;

/** A value that was kept. The text of an object or array is its JSON or XML. */
public record Cell(Kind kind, String text, Numbers.Decimals decimals) implements Value {

    public static final Cell NULL = new Cell(Kind.NULL, "null");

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

    /** Whether it holds anything but null, false, no, 0 or nothing. */
    public boolean isTrue() {
        return !isEmpty() && truth(text.strip()).orElseGet(() -> !text.strip().matches("-?0+(\\.0*)?"));
    }

    /** What a word says, if it is one of those for true and false. */
    public static Optional<Boolean> truth(String word) {
        return switch (word.toLowerCase(Locale.ROOT)) {
            case "true", "1", "yes", "y", "t" -> Optional.of(true);
            case "false", "0", "no", "n", "f" -> Optional.of(false);
            default -> Optional.empty();
        };
    }

    public String json() {
        return switch (kind) {
            case NULL, BOOLEAN, NUMBER, OBJECT, ARRAY -> text;
            case STRING, TEXT, ATTRIBUTED_TEXT -> '"' + Escaping.json(text) + '"';
        };
    }
}
