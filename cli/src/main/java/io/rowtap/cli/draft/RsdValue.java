package io.rowtap.cli.draft;

import io.rowtap.detect.SecretGuess;
import io.rowtap.text.Escaping;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.BinaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What one set or input of an RSD gives.
 *
 * @param name the header, parameter, setting or variable that it is for
 * @param text with its expressions, and a backslash before each bracket that is text
 */
record RsdValue(Role role, String name, String text) {
    private static final Pattern EXPRESSION = Pattern.compile(
            "(?<!\\\\)\\[[\\p{L}_|](?:[^\\[\\]]++|\\[[^]]*+])*+]|\\{\\{\\s*[\\p{L}_](?:[^{}']|'[^']*')*+}}");

    private static final String BLANK = "\0";

    enum Role {
        /** A setting that takes nothing but secrets. */
        SECRET,
        USER,
        URL,
        BODY,
        HEADER,
        HEADER_LINES,
        PARAMETER,
        INPUT,
        VARIABLE,
        /** A setting that has no secrets, such as a path. */
        PUBLIC
    }

    /** @param password the table's, which tells whether its user is a key */
    Stream<Literal> literals(String password) {
        return placed(password).map(NamedValues.Placed::literal);
    }

    private Stream<NamedValues.Placed> placed(String password) {
        String fixed = fixedText();
        String whole = NamedValues.unescape(fixed, Escaping.NONE);
        String kind = role.name().toLowerCase(Locale.ROOT);
        Stream<NamedValues.Placed> found = switch (role) {
            case SECRET -> Stream.of(place(secret(whole)));
            case USER -> Stream.of(place(NamedValues.user(whole, password)));
            case URL -> NamedValues.inUrl(fixed);
            case BODY -> NamedValues.inBody(fixed);
            case HEADER ->
                NamedValues.withInner(place(Literal.guessed(
                        kind, name, SecretGuess.maybeSecret(name) ? SecretGuess.withoutScheme(whole) : whole)));
            case HEADER_LINES -> NamedValues.inHeaderLines(fixed);
            case PARAMETER, INPUT, VARIABLE -> NamedValues.withInner(place(Literal.guessed(kind, name, whole)));
            case PUBLIC -> Stream.empty();
        };
        return found.filter(placed ->
                !placed.literal().value().isBlank() && !placed.literal().value().contains(BLANK));
    }

    /** Brackets in a password are more likely part of it than an expression, but that is for the user to say. */
    private Literal secret(String whole) {
        return new Literal(
                "setting",
                name,
                whole,
                EXPRESSION.matcher(text).find() && text.contains("[")
                        ? Literal.Secrecy.LIKELY
                        : Literal.Secrecy.CERTAIN);
    }

    private NamedValues.Placed place(Literal literal) {
        return new NamedValues.Placed(literal, 0, text.length());
    }

    /** The text with its expressions blanked out, so that all else keeps its place. */
    private String fixedText() {
        boolean refers = GivenValues.anyIn(text) || text.matches("\\[[\\p{L}_|].*]");
        return role == Role.SECRET && !refers
                ? text
                : EXPRESSION
                        .matcher(text)
                        .replaceAll(found -> BLANK.repeat(found.group().length()));
    }

    /**
     * The text with references in place of a secret. A word could be a step of a URL by chance, and a short one could be anywhere, so that counts only under its own name.
     *
     * @param keeper is given a name and a secret, and gives the connection value that it keeps it as
     */
    String without(Literal secret, BinaryOperator<String> keeper) {
        SecretForms forms = new SecretForms(secret.value());
        if (role == Role.PUBLIC && !forms.isUnmistakable()) {
            return text;
        }
        String fixed = fixedText();
        List<NamedValues.Placed> whole = placed("")
                .filter(placed -> placed.literal().value().equals(secret.value()))
                .filter(placed -> forms.isRare() || placed.literal().name().equals(secret.name()))
                .toList();
        Stream<MatchResult> plain = forms.in(fixed).stream()
                .filter(found -> forms.isUnmistakable()
                        || (forms.isRare() && !isBeforeQuery(found))
                        || whole.stream().anyMatch(value -> isAllOf(found, value)));
        StringBuilder result = new StringBuilder();
        int end = 0;
        for (MatchResult found : Stream.concat(forms.inBase64(fixed).stream(), plain)
                .sorted(Comparator.comparingInt(MatchResult::start))
                .toList()) {
            if (found.start() >= end) {
                result.append(text, end, found.start()).append(reference(found, secret, keeper));
                end = found.end();
            }
        }
        return result + text.substring(end);
    }

    private boolean isBeforeQuery(MatchResult found) {
        return role == Role.URL && text.lastIndexOf('?', found.start()) < 0;
    }

    private boolean isAllOf(MatchResult found, NamedValues.Placed value) {
        return found.start() >= value.start()
                && found.end() <= value.end()
                && (found.start() == value.start() || !Character.isLetterOrDigit(text.charAt(found.start() - 1)))
                && (found.end() == value.end() || !Character.isLetterOrDigit(text.charAt(found.end())));
    }

    /** A form that the place would not give the secret by itself, such as Base64, is a connection value of its own. */
    private String reference(MatchResult found, Literal secret, BinaryOperator<String> keeper) {
        boolean inQuery = role == Role.URL && !isBeforeQuery(found);
        Escaping escaping = inQuery ? Escaping.FORM : role == Role.BODY ? NamedValues.escapingOf(text) : Escaping.NONE;
        String value = NamedValues.unescape(found.group(), Escaping.NONE).equals(secret.value())
                ? secret.value()
                : NamedValues.unescape(found.group(), escaping);
        String kept = keeper.apply(value.equals(secret.value()) ? secret.name() : secret.name() + "_encoded", value);
        return role == Role.INPUT ? GivenValues.placeholder(kept) : GivenValues.expression(kept);
    }
}
