package io.rowtap.row;

import com.ethlo.time.ITU;
import com.ethlo.time.MutableDateTimeBuffer;
import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.NumberOutput;
import io.rowtap.text.Numbers;
import io.rowtap.token.Chars;
import io.rowtap.token.Kind;
import io.rowtap.token.Value;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The way in which programs write a value of some type, which can be read straight from a parser's characters. */
public enum PlainForm {
    TEXT,
    WHOLE,
    FLOATING,
    UNPADDED_WHOLE,
    UNPADDED_FLOATING,
    TRUTH,
    INSTANT,
    NONE;

    private static final char[] TRUE = "true".toCharArray();
    private static final char[] FALSE = "false".toCharArray();

    /** So many digits always fit. */
    private static final int LONG_DIGITS = 18;

    private static final int DOUBLE_DIGITS = 15;

    /** No double prints longer. */
    private static final int DOUBLE_CHARS = 25;

    /** Null if the value is written in another way, which {@link Conversions} then reads or refuses. */
    public @Nullable Object read(Value value) throws IOException {
        Kind kind = value.kind();
        if (kind == Kind.NULL || kind.isContainer() || this == NONE) {
            return null;
        }
        return this == TEXT ? value.text() : parse(value, kind, value.chars());
    }

    private @Nullable Object parse(Value value, Kind kind, Chars text) {
        return switch (this) {
            case WHOLE, UNPADDED_WHOLE -> whole(text, this == UNPADDED_WHOLE);
            case FLOATING, UNPADDED_FLOATING -> floating(text, kind, value.decimals(), this == UNPADDED_FLOATING);
            case TRUTH -> truth(text);
            case INSTANT -> instant(text);
            case TEXT, NONE -> null;
        };
    }

    private static @Nullable Long whole(Chars text, boolean unpadded) {
        int first = text.length() > 0 && text.charAt(0) == '-' ? 1 : 0;
        int digits = text.length() - first;
        if (digits == 0 || digits > LONG_DIGITS || (unpadded && Numbers.hasLeadingZeros(text))) {
            return null;
        }
        long number = 0;
        for (int i = first; i < text.length(); i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                return null;
            }
            number = number * 10 + digit;
        }
        return first == 0 ? number : -number;
    }

    private static @Nullable Double floating(Chars text, Kind kind, Numbers.Decimals decimals, boolean unpadded) {
        // To a JSON parser, NaN and the infinities are numbers too.
        boolean plain = (kind == Kind.NUMBER && text.charAt(text.length() - 1) <= '9')
                || (decimals == Numbers.Decimals.POINT && isDecimal(text));
        if (!plain || (unpadded && Numbers.hasLeadingZeros(text))) {
            return null;
        }
        double number = NumberInput.parseDouble(text.array(), text.start(), text.length(), true);
        // Few digits always fit, unless an exponent takes them out of range. Many fit if they come back as written.
        boolean exact = text.length() <= DOUBLE_DIGITS
                ? (Double.isFinite(number) && Math.abs(number) >= Double.MIN_NORMAL) || isDecimal(text)
                : NumberOutput.toString(number, true).contentEquals(text);
        return exact ? number : null;
    }

    private static boolean isDecimal(Chars text) {
        return Numbers.isPlain(text, DOUBLE_CHARS, true);
    }

    private static @Nullable Boolean truth(Chars text) {
        return text.is(TRUE) ? Boolean.TRUE : text.is(FALSE) ? Boolean.FALSE : null;
    }

    /** RFC 3339: {@code 2024-02-29T23:59:59}, perhaps a fraction, and {@code Z} or an offset such as {@code +01:00}. */
    private static @Nullable Instant instant(Chars text) {
        int length = text.length();
        if (length < 20 || text.charAt(10) != 'T' || text.charAt(16) != ':') {
            return null;
        }
        char sign = text.charAt(length - 6);
        if (text.charAt(length - 1) != 'Z' && sign != '+' && sign != '-') {
            return null;
        }
        try {
            MutableDateTimeBuffer time = new MutableDateTimeBuffer();
            ITU.parseLenient(text.array(), text.start(), length, time);
            return time.hasOffset() ? Instant.ofEpochSecond(time.toEpochSecond(), time.getNano()) : null;
        } catch (DateTimeException unusual) {
            return null;
        }
    }
}
