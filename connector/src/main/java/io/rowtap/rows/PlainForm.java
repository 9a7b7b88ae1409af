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
        Object readScalar(Value value) throws IOException {
            return value.text();
        }
    },
    WHOLE {
        @Override
        @Nullable
        Object readScalar(Value value) throws IOException {
            Chars text = value.chars();
            int first = text.length() > 0 && text.charAt(0) == '-' ? 1 : 0;
            if (text.length() == first || text.length() - first > LONG_DIGITS) {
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
        Object readScalar(Value value) throws IOException {
            Chars text = value.chars();
            if (value.kind() != Kind.NUMBER && (value.decimals() != Numbers.Decimals.POINT || !isDecimal(text))) {
                return null;
            }
            double number = NumberInput.parseDouble(text.array(), text.start(), text.length(), true);
            // Few digits always fit, unless an exponent takes them out of range. Many fit if they come back as written.
            boolean exact = text.length() <= DOUBLE_DIGITS
                    ? (Double.isFinite(number) && Math.abs(number) >= Double.MIN_NORMAL) || isDecimal(text)
                    : NumberOutput.toString(number, true).contentEquals(text);
            return exact ? number : null;
        }
    },
    UNPADDED_WHOLE {
        @Override
        @Nullable
        Object readScalar(Value value) throws IOException {
            return Numbers.isPadded(value.chars()) ? null : WHOLE.readScalar(value);
        }
    },
    UNPADDED_FLOATING {
        @Override
        @Nullable
        Object readScalar(Value value) throws IOException {
            return Numbers.isPadded(value.chars()) ? null : FLOATING.readScalar(value);
        }
    },
    TRUTH {
        @Override
        @Nullable
        Object readScalar(Value value) throws IOException {
            Chars text = value.chars();
            return text.is(TRUE) ? Boolean.TRUE : text.is(FALSE) ? Boolean.FALSE : null;
        }
    },
    /** RFC 3339: {@code 2024-02-29T23:59:59}, perhaps a fraction, and {@code Z} or an offset such as {@code +01:00}. */
    INSTANT {
        @Override
        @Nullable
        Object readScalar(Value value) throws IOException {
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
        Object readScalar(Value value) {
            return null;
        }
    };

    private static final char[] TRUE = "true".toCharArray();
    private static final char[] FALSE = "false".toCharArray();
    /** So many digits always fit. */
    private static final int LONG_DIGITS = 18;

    private static final int DOUBLE_DIGITS = 15;

    /** No double prints longer. */
    private static final int DOUBLE_CHARS = 25;

    /** Null if the value is written in another way, which leaves the verdict to {@link Conversions}. */
    @Nullable
    Object read(Value value) throws IOException {
        Kind kind = value.kind();
        return kind == Kind.NULL || kind.isContainer() ? null : readScalar(value);
    }

    abstract @Nullable Object readScalar(Value value) throws IOException;

    private static boolean isDecimal(Chars text) {
        return Numbers.isPlain(text, DOUBLE_CHARS, true);
    }
}
