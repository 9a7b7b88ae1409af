package io.rowtap.cli.draft;

import static java.util.Objects.requireNonNullElse;

import io.rowtap.RowtapException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a command line as a POSIX shell would, or as a browser quotes one for cmd. It expands nothing and runs nothing. */
final class ShellWords {
    private static final Pattern PIECE = Pattern.compile(
            "(?s)(?<space>(?:\\s|[\\\\^`]\\r?\\n)++)|\\$'(?<ansi>(?:[^'\\\\]|\\\\.)*+)'|'(?<single>[^']*+)'|\"(?<double>(?:[^\"\\\\]|\\\\.)*+)\"|\\\\(?<escaped>.)|(?<end>\\|| ?>)|[^'\"]");

    /** The first quote has a caret before it. Older browsers leave that one plain, but not a percent sign or an inner quote. */
    private static final Pattern FOR_CMD = Pattern.compile("[^'\"]*(\\^\"|\"[^']*?(\\^%\\^|\\^\\\\\\^\"))");

    /** A caret keeps the next character. Before a line's end it joins two lines, and keeps a second line break. */
    private static final Pattern CARET = Pattern.compile("(?s)\\^(?:\\r?\\n(?:\\r?(\\n))?|(.))");

    private ShellWords() {}

    /** What follows a pipe or a redirection is left out. */
    static List<String> of(String line) {
        // Under their carets, browsers write what a POSIX shell reads between double quotes.
        return split(FOR_CMD.matcher(line).lookingAt() ? CARET.matcher(line).replaceAll("$1$2") : line);
    }

    private static List<String> split(String line) {
        List<String> words = new ArrayList<>();
        List<String> word = new ArrayList<>();
        Matcher piece = PIECE.matcher(line);
        for (int at = 0; at < line.length(); at = piece.end()) {
            if (!piece.region(at, line.length()).lookingAt()) {
                throw new RowtapException("the command has a quote at character " + (at + 1) + " that is not closed");
            } else if (piece.group("end") != null && word.isEmpty()) {
                break;
            } else if (piece.group("space") != null) {
                end(word, words);
            } else {
                word.add(text(piece));
            }
        }
        end(word, words);
        return words;
    }

    private static void end(List<String> pieces, List<String> words) {
        if (!pieces.isEmpty()) {
            words.add(String.join("", pieces));
            pieces.clear();
        }
    }

    private static String text(Matcher piece) {
        if (piece.group("ansi") != null) {
            return DollarQuotes.unescape(piece.group("ansi"));
        } else if (piece.group("double") != null) {
            return piece.group("double").replaceAll("\\\\(?:\\r?\\n|([\"\\\\$`]))", "$1");
        }
        return requireNonNullElse(piece.group("single"), requireNonNullElse(piece.group("escaped"), piece.group()));
    }
}
