package io.rowtap.rows;

import com.ethlo.time.ITU;
import com.ethlo.time.MutableDateTimeBuffer;
import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.NumberOutput;
import io.rowtap.format.Chars;
import io.rowtap.format.Kind;
import io.rowtap.format.Value;
import io.rowtap.text.Numbers;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The way in which programs write a value of some type, which can be read straight from a parser's characters. */
enum PlainForm {
    TEXT {
        @Override
        Object read(Value value) throws IOException {
            return value.text();
        }
    },
    WHOLE {
        @Override
        @Nullable
        Object read(Value value) throws IOException {
            Chars text = value.chars();
            int first = firstDigit(text);
            if (first < 0 || text.length() - first > LONG_DIGITS) {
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
    },
    FLOATING {
        @Override
        @Nullable
        Object read(Value value) throws IOException {
            Chars text = value.chars();
            if (value.kind() != Kind.NUMBER && (value.decimals() != Numbers.Decimals.POINT || !isDecimal(text))) {
                return null;
            }
            double number = NumberInput.parseDouble(text.array(), text.start(), text.length(), true);
            boolean exact = text.length() <= DOUBLE_DIGITS
                    ? (Double.isFinite(number) && Math.abs(number) >= Double.MIN_NORMAL) || isDecimal(text)
                    : NumberOutput.toString(number, true).equals(text.toString());
            return exact ? number : null;
        }
    },
    TRUTH {
        @Override
        @Nullable
        Object read(Value value) throws IOException {
            Chars text = value.chars();
            return text.is(TRUE) ? Boolean.TRUE : text.is(FALSE) ? Boolean.FALSE : null;
        }
    },
    /** RFC 3339, which names its zone. */
    INSTANT {
        @Override
        @Nullable
        Object read(Value value) throws IOException {
            Chars text = value.chars();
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
    },
    NONE {
        @Override
        @Nullable
        Object read(Value value) {
            return null;
        }
    };

    private static final char[] TRUE = "true".toCharArray();
    private static final char[] FALSE = "false".toCharArray();
    /** So many digits always fit. */
    private static final int LONG_DIGITS = 18;

    private static final int DOUBLE_DIGITS = 15;

    /** Null if the scalar is written in another way, which leaves the verdict to {@link Conversions}. */
    abstract @Nullable Object read(Value value) throws IOException;

    /** The place after any minus, or -1 if nothing is there, or a zero that leads other digits. */
    private static int firstDigit(Chars text) {
        int first = text.length() > 0 && text.charAt(0) == '-' ? 1 : 0;
        boolean padded = text.length() > first + 1 && text.charAt(first) == '0' && text.charAt(first + 1) != '.';
        return text.length() == first || padded ? -1 : first;
    }

    private static boolean isDecimal(Chars text) {
        return firstDigit(text) >= 0 && Numbers.isPlain(text, 25, true);
    }
}
