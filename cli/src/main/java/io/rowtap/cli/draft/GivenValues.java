package io.rowtap.cli.draft;

import static java.util.Objects.requireNonNullElse;

import io.rowtap.rsd.vendor.ScriptSettings;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds and writes an RSD's references to what the config gives it, such as {@code [_input.x]} or {@code {{connection.x}}}. */
public final class GivenValues {
    private static final Pattern REFERENCE =
            Pattern.compile("(?i)(\\[_|\\{\\{\\s*)(input|connection)\\.([\\p{L}\\w.-]+)");
    private static final Pattern UNESCAPED = Pattern.compile("(?<!\\\\)" + REFERENCE.pattern());
    private static final Pattern WITH_FILTERS = Pattern.compile(REFERENCE.pattern() + "[^]}]*(?:]|}})");

    private GivenValues() {}

    public static Stream<String> inputsIn(String text) {
        return REFERENCE
                .matcher(text)
                .results()
                .filter(use -> !isConnection(use))
                .map(use -> use.group(3));
    }

    public static Stream<String> connectionsIn(String text) {
        return REFERENCE
                .matcher(text)
                .results()
                .filter(GivenValues::isConnection)
                .map(use -> use.group(3));
    }

    private static boolean isConnection(MatchResult use) {
        return use.group(2).equalsIgnoreCase("connection");
    }

    /** One with a backslash before it is text. */
    static boolean anyIn(String text) {
        return UNESCAPED.matcher(text).find();
    }

    public static String withConnectionsRenamed(String text, UnaryOperator<String> names) {
        return REFERENCE
                .matcher(text)
                .replaceAll(use -> Matcher.quoteReplacement(
                        isConnection(use)
                                ? use.group(1) + use.group(2) + "." + names.apply(use.group(3))
                                : use.group()));
    }

    /** @param values by keys such as {@code input.x}. A reference stays if it has none */
    static String filled(String text, Function<String, @Nullable String> values) {
        return WITH_FILTERS
                .matcher(text)
                .replaceAll(use -> Matcher.quoteReplacement(requireNonNullElse(
                        values.apply(use.group(2).toLowerCase(Locale.ROOT) + "." + use.group(3)), use.group())));
    }

    /** Refers to a connection value in a set. */
    public static String expression(String connection) {
        return "[_connection." + connection + "]";
    }

    /** Refers to one in an input's default, which can have no expressions. */
    public static String placeholder(String connection) {
        return "{{connection." + connection + "}}";
    }

    /** The key of a config that gives a connection value. */
    public static String keyOf(String connection) {
        return ScriptSettings.CONNECTION.prefix() + connection;
    }

    /** The connection value that a key gives, if it gives one. */
    public static Optional<String> connectionOf(String key) {
        return Optional.of(key)
                .filter(ScriptSettings.CONNECTION::matches)
                .map(own -> own.substring(ScriptSettings.CONNECTION.prefix().length()));
    }
}
