package io.rowtap.detect;

import io.rowtap.text.Redactor;
import io.rowtap.text.Spelling;
import io.rowtap.text.Template;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.BinaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Guesses which parts of a URI, header or body are secret. Connect hands over a value with its ConfigProvider references
 * already filled in, so only names and looks are left to go by.
 */
public final class SecretGuess {
    private static final Pattern PUBLIC_HEADER =
            Pattern.compile("(?i)accept.*|content-.*|user-agent|soapaction|prefer|.*version");
    private static final Pattern QUERY_PAIR = Pattern.compile("(?:^|[?&;])([^=&?\\s\"<>]++)=([^&#\\s\"'<>]++)");
    private static final Pattern NAMED_VALUE = Pattern.compile(
            "\"([^\"]++)\"\\s*+:\\s*+\"([^\"]++)\"|<([\\w:]++)[^<>]*+>([^<]++)<|attr=[\"']([^\"']++)[\"']\\s++value=[\"']([^\"']++)");
    private static final Pattern NAMED_NUMBER = Pattern.compile("(\\w++)\"?\\s*+:\\s*+(\\d++)");
    private static final Pattern PASSWORD_IN_URL = Pattern.compile("://[^/:@\\s]*+:([^/\\s]+)@");
    private static final Pattern SECRET_NAME = Pattern.compile(
            "(?i)key(?!word)|token|secret|passw|pwd|auth(?!or(?!iz))|signature|credential|session|cookie|^(sig|code|pw|pass|appid)$");
    /** A name that goes on from a secret's word to a trait of it, as authSource and token_type do, holds no secret. */
    private static final Pattern TRAIT_OF_SECRET = Pattern.compile(
            ".*(key|token|secret|password|auth(entication|orization)?|signature|credentials?|session|cookie)"
                    + "(source|mechanism|scheme|method|mode|type|format|algorithm|version)s?");

    private static final Pattern WORD = Pattern.compile("[\\w+~.-]{8,}");

    private SecretGuess() {}

    /** Errs towards yes, for hiding a value from a log. */
    public static boolean maybeSecret(String name) {
        return SECRET_NAME.matcher(name).find()
                && !TRAIT_OF_SECRET.matcher(Spelling.loose(name)).matches();
    }

    /**
     * Errs towards no, for leaving a value out of what selects rows. Neither a project key
     * nor a base token is a credential.
     */
    public static boolean isCredential(String name) {
        return Spelling.loose(name)
                .matches(
                        "(.*(api|access|app|auth|client|consumer|private|subscription|session|security|refresh)|x)?(key|token)"
                                + "|.*(secret|passw(or)?d|pwd|authorization|signature|credentials?|sessionid)|sig|auth");
    }

    /** Whether a bare {@code key} or {@code token} holds a code such as a project's or a ticker, which no API issues as a secret. */
    public static boolean isCodeAsKey(String name, String value) {
        return name.matches("(?i)key|token") && value.matches("[A-Z]{2,10}");
    }

    /**
     * What to propose to a user, who has the last word. {@code projectKey=SHOP} and {@code code=open} are no secrets, as
     * "key" and "code" have an everyday meaning and the values are words.
     */
    public static boolean isLikelySecret(String name, String value) {
        boolean everyday = Spelling.loose(name).matches(".*keys?|code")
                && !isLong(value)
                && value.matches("[\\p{L}_ .,-]+|\\d{1,5}");
        return isCredential(name) || (maybeSecret(name) && !everyday);
    }

    /** Whether a value looks like a key that a machine made up, whatever it is called. */
    public static boolean looksLikeKey(String value) {
        return isLong(value) && value.matches("[\\w+=~.:-]+") && looksRandom(value);
    }

    /** Whether a value is too long to be a word that a person chose, or to be part of another text by chance. */
    public static boolean isLong(String value) {
        return value.length() >= 16;
    }

    public static boolean isPublicHeader(String name) {
        return PUBLIC_HEADER.matcher(name).matches();
    }

    /** A header's value without its scheme: {@code abc} of {@code Bearer abc}. */
    public static String withoutScheme(String value) {
        return value.replaceFirst("^\\w+ ", "");
    }

    /** Replaces the value of each parameter, member or element with a name that may be secret, and a URL's password. */
    public static String replaceSecrets(String text, BinaryOperator<String> byNameAndValue) {
        BinaryOperator<String> ifSecret =
                (name, value) -> maybeSecret(name) ? byNameAndValue.apply(name, value) : value;
        return PASSWORD_IN_URL
                .matcher(replaceValues(text, ifSecret))
                .replaceAll(found -> replaceGroup(found, 1, byNameAndValue.apply("password", found.group(1))));
    }

    /** A URL or body without a URL's password, and without the parameters and members that a test picks by name and value. */
    public static String without(String text, BiPredicate<String, String> picked) {
        String marked = NAMED_NUMBER
                .matcher(replaceValues(text, (name, value) -> picked.test(name, value) ? "\0" : value))
                .replaceAll(found -> Matcher.quoteReplacement(
                        picked.test(found.group(1), found.group(2)) ? found.group(1) : found.group()));
        return PASSWORD_IN_URL
                .matcher(marked)
                .replaceAll("://")
                .replaceAll("(^|[?&;])[^=&?;]+=\0", "")
                .replace('?', '&');
    }

    /** Replaces the value of each query parameter, JSON member, XML element and RSD attribute in a text. */
    public static String replaceValues(String text, BinaryOperator<String> byNameAndValue) {
        return replaceValues(NAMED_VALUE, replaceValues(QUERY_PAIR, text, byNameAndValue), byNameAndValue);
    }

    private static String replaceValues(Pattern pairs, String text, BinaryOperator<String> byNameAndValue) {
        return pairs.matcher(text).replaceAll(found -> {
            int name = nameGroup(found);
            return replaceGroup(found, name + 1, byNameAndValue.apply(found.group(name), found.group(name + 1)));
        });
    }

    private static int nameGroup(MatchResult pair) {
        return pair.group(1) != null ? 1 : pair.group(3) != null ? 3 : 5;
    }

    private static String replaceGroup(MatchResult found, int group, String text) {
        return Matcher.quoteReplacement(found.group().substring(0, found.start(group) - found.start())
                + text
                + found.group().substring(found.end(group) - found.start()));
    }

    /** Tells a redactor of all that may be secret in a text. Stored offsets refer to the labels that this gives. */
    public static void addSecrets(Redactor redactor, String label, String text) {
        List<String> words = WORD.matcher(
                        text.replaceAll("\\{\\{[^}]*+}}", " ").replaceAll("://(?:[^/@\\s]*@)?[^/\\s]*+", " "))
                .results()
                .map(MatchResult::group)
                .filter(SecretGuess::looksRandom)
                .toList();
        IntStream.range(0, words.size()).forEach(i -> redactor.add(label + "#" + i, words.get(i)));
        PASSWORD_IN_URL
                .matcher(text)
                .results()
                .forEach(found -> addLiteral(redactor, label + "#password", found.group(1)));
        QUERY_PAIR.matcher(text).results().forEach(pair -> {
            String own = label + "#" + Spelling.loose(pair.group(1));
            if (maybeSecret(pair.group(1))) {
                addLiteral(redactor, own, pair.group(2));
            } else if (!pair.group(2).contains("{{") && !pair.group(2).contains("[")) {
                redactor.addParameter(own, pair.group(1), pair.group(2));
            }
        });
        NAMED_VALUE.matcher(text).results().forEach(found -> {
            String name = found.group(nameGroup(found));
            if (name.matches("(?i).*header(:value|\\.).*")
                    || (maybeSecret(name) && !name.matches("(?i).*(path|param|scheme|url|columns|type)"))) {
                addLiteral(
                        redactor, label + "#" + Spelling.loose(name), withoutScheme(found.group(nameGroup(found) + 1)));
            }
        });
    }

    /** Adds a secret, unless it only refers to one. */
    public static void addLiteral(Redactor redactor, String label, String value) {
        if (!isReference(Template.ESCAPE.matcher(value).replaceAll(""))) {
            redactor.add(label, Template.ESCAPE.matcher(value).replaceAll("$1"));
        }
    }

    public static boolean isReference(String value) {
        return value.contains("{{") || value.contains("[_");
    }

    private static boolean looksRandom(String word) {
        boolean mixed = word.chars().anyMatch(Character::isDigit)
                && word.chars().filter(Character::isLetter).count() > 2;
        return mixed && !word.matches("(?i).*\\.(json|xml|csv|tsv|txt|xlsx?|gz|zip|php|aspx?)");
    }
}
