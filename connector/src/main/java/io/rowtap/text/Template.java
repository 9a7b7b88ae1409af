package io.rowtap.text;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A URI, parameter, header or body with {@code {{placeholders}}}. A brace, a bracket or a dollar sign in quotes, as in
 * <code>{{'{'}}</code>, stands for itself.
 */
public record Template(Text source, List<Piece> pieces, List<WrittenDate> dates) {
    /** A character in quotes, which is its group. */
    public static final Pattern ESCAPE = Pattern.compile("\\{\\{'([{\\[\\]$])'}}");

    private static final Pattern PLACEHOLDER =
            Pattern.compile("\\{\\{\\s*([\\p{L}_](?:[^{}']|'[^']*')*+)}}|" + ESCAPE.pattern());

    /** Either fixed text or a placeholder. */
    public record Piece(Text.@Nullable Part fixed, @Nullable Expression placeholder) {
        Stream<String> names(Predicate<Expression> wanted) {
            return Stream.ofNullable(placeholder)
                    .flatMap(Expression::expressions)
                    .filter(wanted)
                    .flatMap(expression -> expression.name().stream())
                    .filter(name -> !name.isEmpty());
        }
    }

    public static Template parse(Text text) {
        List<Piece> pieces = new ArrayList<>();
        for (Text.Part part : text.parts()) {
            if (part.origin() != Text.Origin.AUTHOR) {
                pieces.add(new Piece(part, null));
                continue;
            }
            Matcher found = PLACEHOLDER.matcher(part.text());
            int from = 0;
            while (found.find()) {
                pieces.add(authored(part.text().substring(from, found.start())));
                pieces.add(
                        found.group(1) == null
                                ? authored(found.group(2))
                                : new Piece(null, new ExpressionParser(found.group(1)).bareExpression()));
                from = found.end();
            }
            pieces.add(authored(part.text().substring(from)));
        }
        return new Template(text, List.copyOf(pieces), WrittenDate.in(pieces));
    }

    private static Piece authored(String text) {
        return new Piece(new Text.Part(text, Text.Origin.AUTHOR, false), null);
    }

    /** Fills in the placeholders. The parts of the result still say where they came from. */
    public Text render(Scope scope, Escaping escaping) {
        StringBuilder before = new StringBuilder();
        List<Text.Part> parts = new ArrayList<>();
        for (Piece piece : pieces) {
            Text.Part part;
            if (piece.placeholder != null) {
                Text value = piece.placeholder.evaluate(scopeAt(parts.size(), scope));
                String text = escaping.placeholder(before, value.toString(), value.encoded());
                part = new Text.Part(text, value.origin(), value.encoded());
            } else {
                part = requireNonNull(piece.fixed);
                if (part.origin() != Text.Origin.AUTHOR && !part.encoded()) {
                    part = new Text.Part(escaping.scripted(before, part.text()), part.origin(), false);
                }
            }
            before.append(part.text());
            parts.add(part);
        }
        return new Text(parts);
    }

    /** The scope in which a piece's date placeholders belong to the date that they are written in. */
    private Scope scopeAt(int piece, Scope scope) {
        for (WrittenDate date : dates) {
            scope = date.bind(piece, scope);
        }
        return scope;
    }

    /** For a value that is encoded as a whole afterwards: what a script has already URL-encoded must not be encoded twice. */
    public String unencoded(Scope scope) {
        return render(scope, Escaping.NONE).parts().stream()
                .map(part -> part.encoded() ? Escaping.percentDecode(part.text()) : part.text())
                .collect(joining());
    }

    public String plain(Scope scope) {
        return render(scope, Escaping.NONE).toString();
    }

    /** The text without its placeholders. */
    public String fixedText() {
        return pieces.stream()
                .map(piece -> piece.fixed == null ? "" : piece.fixed.text())
                .collect(joining());
    }

    public Stream<String> names() {
        return pieces.stream().flatMap(piece -> piece.names(any -> true));
    }

    /** The names that have no default. */
    public Stream<String> requiredNames() {
        return pieces.stream().flatMap(piece -> piece.names(expression -> !expression.optional()));
    }
}
