package io.rowtap.text;

import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Translates .NET's date patterns, in which any letter without a meaning stands for itself. */
final class DotNetPatterns {
    private static final Map<String, String> STANDARD = Map.ofEntries(
            Map.entry("d", "M/d/yyyy"),
            Map.entry("D", "dddd, MMMM d, yyyy"),
            Map.entry("f", "dddd, MMMM d, yyyy h:mm tt"),
            Map.entry("F", "dddd, MMMM d, yyyy h:mm:ss tt"),
            Map.entry("g", "M/d/yyyy h:mm tt"),
            Map.entry("G", "M/d/yyyy h:mm:ss tt"),
            Map.entry("o", "yyyy-MM-ddTHH:mm:ss.fffffffzzz"),
            Map.entry("r", "ddd, dd MMM yyyy HH:mm:ss 'GMT'"),
            Map.entry("R", "ddd, dd MMM yyyy HH:mm:ss 'GMT'"),
            Map.entry("s", "yyyy-MM-ddTHH:mm:ss"),
            Map.entry("t", "h:mm tt"),
            Map.entry("T", "h:mm:ss tt"),
            Map.entry("u", "yyyy-MM-dd HH:mm:ssZ"));
    private static final Pattern TOKEN =
            Pattern.compile("'([^']*)'|\"([^\"]*)\"|\\\\(.)|([yMdHhmsfFStzK])\\4{0,8}|(.)", Pattern.DOTALL);

    private DotNetPatterns() {}

    static DateTimeFormatter formatter(String pattern) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        for (Matcher token = TOKEN.matcher(STANDARD.getOrDefault(pattern, pattern)); token.find(); ) {
            if (token.group(4) != null) {
                builder.appendPattern(
                        field(token.group(4).charAt(0), token.group().length()));
            } else if (!token.group().equals("%")) {
                builder.appendLiteral(Stream.of(1, 2, 3, 5)
                        .map(token::group)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElseThrow());
            }
        }
        return builder.toFormatter(Locale.US);
    }

    private static String field(char letter, int count) {
        return switch (letter) {
            case 'y' -> count <= 2 ? "uu" : "uuuu";
            case 'M' -> "M".repeat(Math.min(count, 4));
            case 'd' -> count <= 2 ? "d".repeat(count) : "E".repeat(Math.min(count, 4));
            case 'f', 'F', 'S' -> "S".repeat(count);
            case 't' -> "a";
            case 'z' -> count <= 2 ? "x" : "xxx";
            case 'K' -> "XXX";
            default -> String.valueOf(letter).repeat(Math.min(count, 2));
        };
    }
}
