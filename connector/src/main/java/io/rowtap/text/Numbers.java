package io.rowtap.text;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads numbers as people and spreadsheets write them: {@code $1,234.50}, {@code 1.234,50}, {@code 12%}. */
public final class Numbers {
    /** What a file puts before the decimals. It settles {@code 1,234} and {@code 1.234}; other numbers show it. */
    public enum Decimals {
        POINT,
        COMMA,
        /** Probably a comma, but nothing in the file rules out a point. */
        UNSURE,
        /** Nothing favours one, so {@code 1,250} is no number. */
        EITHER
    }

    private static final int MAX_LENGTH = 1000;
    private static final int MAX_SCALE = 2000;
    private static final Pattern PLAIN = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,4})?");
    private static final Pattern FORMATTED = Pattern.compile(
            "(?<open>\\()?(?<sign>[-+\\u2212])?(?:\\p{Sc}\\h?)?(?<late>-)?(?<digits>\\d(?:[\\d.,'\\u2019\\h]*\\d)?)"
                    + "(?<exponent>[eE][-+]?\\d{1,4})?\\h?(?:(?<percent>%)|\\p{Sc})?(?<close>\\))?");
    private static final Pattern WITH_POINT =
            Pattern.compile("(\\d+|[1-9]\\d{0,2}([,'\\u2019\\h]\\d{3})+|[1-9]\\d?(,\\d\\d)+,\\d{3})(\\.\\d+)?");
    private static final Pattern WITH_COMMA = Pattern.compile("(\\d+|[1-9]\\d{0,2}([.'\\u2019\\h]\\d{3})+)(,\\d+)?");

    private static final Pattern BUT_DIGITS_AND_COMMA = Pattern.compile("[^\\d,]");
    private static final Pattern BUT_DIGITS_AND_POINT = Pattern.compile("[^\\d.]");

    private static final Pattern UNIT = Pattern.compile("[\\p{Sc}%]");
    private static final Pattern CODE =
            Pattern.compile("\\+\\d{6,}|\\+.*\\h.*|\\d+[eE]\\d+|\\(\\d+\\)|[\\d\\h]+\\h\\d+");

    /** Only a no-break space surely groups digits; a plain one may be part of a phone number. */
    private static final Pattern SPACED = Pattern.compile("-?[1-9]\\d{0,2}([\\u00a0\\u202f]\\d{3})+");

    private Numbers() {}

    /** Whether the text is just digits, perhaps after a minus and with one point among them. */
    public static boolean isPlain(CharSequence text, int maxLength, boolean allowPoint) {
        int length = text.length();
        int first = length > 0 && text.charAt(0) == '-' ? 1 : 0;
        boolean pointLeft = allowPoint;
        for (int i = first; i < length && length <= maxLength; i++) {
            char c = text.charAt(i);
            if (c == '.' && pointLeft && i > first && i < length - 1) {
                pointLeft = false;
            } else if (c < '0' || c > '9') {
                return false;
            }
        }
        return length > first && length <= maxLength;
    }

    /** Whether a zero leads other digits, as in {@code 007}. */
    public static boolean isPadded(CharSequence text) {
        return isPaddedAt(text, 0);
    }

    /** The same, or after a sign, as in {@code -007}. */
    public static boolean hasLeadingZeros(CharSequence text) {
        char first = text.isEmpty() ? ' ' : text.charAt(0);
        return isPaddedAt(text, first == '-' || first == '+' || first == '\u2212' ? 1 : 0);
    }

    private static boolean isPaddedAt(CharSequence text, int start) {
        return text.length() > start + 1 && text.charAt(start) == '0' && Character.isDigit(text.charAt(start + 1));
    }

    /** Whether a text that reads as a number may as well be a code, a phone number or an id: +47 22, 12E345, (555). */
    public static boolean mayBeCode(String text) {
        return CODE.matcher(text).matches() && !isSpaced(text);
    }

    /** Whether it is a whole number with spaces between its thousands. */
    public static boolean isSpaced(String text) {
        return SPACED.matcher(text).matches();
    }

    /** The sign of a currency or of percent that a number is written with; empty if it has none. */
    public static String unitOf(String text) {
        Matcher sign = UNIT.matcher(text);
        return sign.find() ? sign.group() : "";
    }

    /** Null if the text is no number, or could be either of two. */
    public static @Nullable BigDecimal parse(String text, Decimals decimals) {
        if (text.isEmpty() || text.length() > MAX_LENGTH || Character.isLetter(text.charAt(0))) {
            return null;
        }
        String trimmed = text.strip();
        // The pattern matches all that isPlain does, but takes far longer.
        boolean plain =
                (isPlain(trimmed, MAX_LENGTH, true) || PLAIN.matcher(trimmed).matches())
                        && (decimals == Decimals.POINT || trimmed.indexOf('.') < 0);
        BigDecimal value = plain ? new BigDecimal(trimmed) : formatted(trimmed, decimals);
        return value == null || Math.abs(value.scale()) > MAX_SCALE ? null : value;
    }

    /** Whether {@link #parse} reads the text where decimals may follow a comma, as it does {@code 1.5} and {@code 1,5}. */
    public static boolean isNumber(String text) {
        // The first test only spares the usual numbers the patterns.
        return isPlain(text, MAX_LENGTH, true) || parse(text, Decimals.COMMA) != null;
    }

    /** Whether the text is a number only once the decimal separator is known. */
    public static boolean ambiguous(String text, Decimals decimals) {
        return parse(text, decimals) == null && parse(text, Decimals.POINT) != null;
    }

    /** The separator that this number proves, if it proves one. */
    public static Optional<Decimals> evidence(String text) {
        Matcher parts = FORMATTED.matcher(text.strip());
        if (text.length() > MAX_LENGTH || !parts.matches()) {
            return Optional.empty();
        }
        boolean point = WITH_POINT.matcher(parts.group("digits")).matches();
        boolean comma = WITH_COMMA.matcher(parts.group("digits")).matches();
        return point == comma ? Optional.empty() : Optional.of(point ? Decimals.POINT : Decimals.COMMA);
    }

    private static @Nullable BigDecimal formatted(String text, Decimals decimals) {
        Matcher parts = FORMATTED.matcher(text);
        if (!parts.matches() || (parts.group("open") == null) != (parts.group("close") == null)) {
            return null;
        }
        String digits = parts.group("digits");
        boolean point = WITH_POINT.matcher(digits).matches();
        // Where decimals follow a point, 1,5 is more likely a list than a number.
        boolean comma = decimals != Decimals.POINT && WITH_COMMA.matcher(digits).matches();
        boolean doubtful = decimals == Decimals.EITHER
                ? digits.matches(".*[.,].*")
                : decimals == Decimals.UNSURE && digits.contains(".");
        if ((!point && !comma) || (point && comma && doubtful)) {
            return null;
        }
        String bare = (comma ? BUT_DIGITS_AND_COMMA : BUT_DIGITS_AND_POINT)
                .matcher(digits)
                .replaceAll("")
                .replace(',', '.');
        BigDecimal value = new BigDecimal(bare + requireNonNullElse(parts.group("exponent"), ""));
        String sign = parts.group("sign");
        boolean negative =
                parts.group("open") != null || parts.group("late") != null || (sign != null && !sign.equals("+"));
        value = negative ? value.negate() : value;
        return parts.group("percent") == null ? value : value.movePointLeft(2);
    }
}
