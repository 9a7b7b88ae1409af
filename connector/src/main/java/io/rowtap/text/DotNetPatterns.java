package io.rowtap.text;

import static java.util.stream.Collectors.joining;

import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Translates .NET's date patterns, in which any letter without a meaning stands for itself. */
final class DotNetPatterns {

    private static final Pattern TOKEN =
            Pattern.compile("'([^']*)'|\"([^\"]*)\"|\\\\(.)|([yMdHhmsfFStzK])\\4{0,8}|(.)", Pattern.DOTALL);

    private DotNetPatterns() {}

    static DateTimeFormatter formatter(String pattern) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        boolean hasClockHour = false;
        for (Matcher token = TOKEN.matcher(expand(pattern)); token.find(); ) {
            if (token.group(4) != null) {
                builder.appendPattern(field(token.group()));
                hasClockHour |= token.group(4).equals("h");
            } else if (!token.group().equals("%")) {
                Stream<String> literals = Stream.of(1, 2, 3, 5).map(token::group);
                builder.appendLiteral(literals.filter(Objects::nonNull).collect(joining()));
            }
        }
        // Without its half of the day, Java would drop the whole time. It is then before noon.
        return (hasClockHour ? builder.parseDefaulting(ChronoField.AMPM_OF_DAY, 0) : builder).toFormatter(Locale.US);
    }

    /** Writes out a standard pattern, which is one letter. */
    private static String expand(String pattern) {
        return switch (pattern) {
            case "d" -> "M/d/yyyy";
            case "D" -> "dddd, MMMM d, yyyy";
            case "t" -> "h:mm tt";
            case "T" -> "h:mm:ss tt";
            case "f" -> "dddd, MMMM d, yyyy h:mm tt";
            case "F" -> "dddd, MMMM d, yyyy h:mm:ss tt";
            case "g" -> "M/d/yyyy h:mm tt";
            case "G" -> "M/d/yyyy h:mm:ss tt";
            case "o" -> "yyyy-MM-ddTHH:mm:ss.fffffffzzz";
            case "r", "R" -> "ddd, dd MMM yyyy HH:mm:ss 'GMT'";
            case "s" -> "yyyy-MM-ddTHH:mm:ss";
            case "u" -> "yyyy-MM-dd HH:mm:ssZ";
            default -> pattern;
        };
    }

    private static String field(String letters) {
        int count = letters.length();
        return switch (letters.charAt(0)) {
            case 'y' -> count <= 2 ? "uu" : "uuuu";
            case 'M' -> "M".repeat(Math.min(count, 4));
            case 'd' -> count <= 2 ? "d".repeat(count) : "E".repeat(Math.min(count, 4));
            case 'f', 'F', 'S' -> "S".repeat(count);
            case 't' -> "a";
            case 'z' -> count <= 2 ? "x" : "xxx";
            case 'K' -> "XXX";
            default -> letters.substring(0, Math.min(count, 2));
        };
    }
}
