package io.rowtap;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A failure whose message is written for the user: it names the place, the cause and the remedy. */
public class RowtapException extends RuntimeException {
    private static final Pattern QUERY_OF_LINK = Pattern.compile("(?i)(https?:[^\\s\"<>?]*+\\?)[^\\s\"<>]++");

    public RowtapException(String message) {
        super(message);
    }

    public RowtapException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** Whether the place of the failure is a setting, and not something that was being read. */
    public boolean isAboutSetting() {
        return false;
    }

    /** What a library's exception has to say, which may be no more than its name. */
    public static String describe(Throwable failure) {
        String message = failure.getMessage();
        return message == null || message.isBlank() ? failure.getClass().getSimpleName() : message;
    }

    /** The start of a value, for use in a message. A link is shown without its query, which may be a signature. */
    public static String excerpt(String text) {
        return QUERY_OF_LINK.matcher(firstWords(text)).replaceAll("$1***");
    }

    /** The start of a text, on one line and without control characters. Offsets hold hashes of this. */
    public static String firstWords(String text) {
        int limit = 400;
        String start = text.length() > limit ? text.substring(0, limit) + "..." : text;
        return start.strip().replaceAll("\\s+", " ").replaceAll("\\p{Cc}", "?");
    }
}
