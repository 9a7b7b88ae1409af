package io.rowtap.cli.draft;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the escapes of a shell's {@code $'...'}. */
final class DollarQuotes {
    private static final Pattern ESCAPE = Pattern.compile(
            "((?:\\\\x\\p{XDigit}{1,2}+|\\\\[0-7]{1,3}+)++)|\\\\(?:u(\\p{XDigit}{1,4})|U(00(?:0\\p{XDigit}|10)\\p{XDigit}{4})|([abefnrtv\\\\'\"?]))");
    private static final String LETTERS = "abefnrtv";
    private static final String CONTROLS = "\007\b\033\f\n\r\t\013";

    private DollarQuotes() {}

    /** Any other backslash stays, as in a shell. A URL needs that for its brackets. */
    static String unescape(String quoted) {
        return ESCAPE.matcher(quoted).replaceAll(escape -> Matcher.quoteReplacement(textOf(escape)));
    }

    private static String textOf(MatchResult escape) {
        if (escape.group(1) != null) {
            return ofBytes(escape.group(1));
        } else if (escape.group(4) == null) {
            return Character.toString(Integer.parseInt(escape.group().substring(2), 16));
        }
        int letter = LETTERS.indexOf(escape.group(4));
        return letter < 0 ? escape.group(4) : CONTROLS.substring(letter, letter + 1);
    }

    /** Bytes that are no UTF-8 are characters: Firefox and Safari write é as {@code \xe9}. */
    private static String ofBytes(String escapes) {
        String[] numbers = escapes.substring(1).split("\\\\", -1);
        byte[] bytes = new byte[numbers.length];
        for (int i = 0; i < bytes.length; i++) {
            boolean hex = numbers[i].startsWith("x");
            bytes[i] = (byte) Integer.parseInt(numbers[i].substring(hex ? 1 : 0), hex ? 16 : 8);
        }
        String text = new String(bytes, UTF_8);
        return Arrays.equals(text.getBytes(UTF_8), bytes) ? text : new String(bytes, ISO_8859_1);
    }
}
