package io.rowtap.cli.draft;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import io.rowtap.detect.SecretGuess;
import io.rowtap.http.UnsignedRequest;
import io.rowtap.rsd.syntax.RsdParser;
import io.rowtap.text.Escaping;
import io.rowtap.text.Template;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the named values in a URL, a form, JSON, XML, a multipart body or lines of headers. None of these need be sound. */
final class NamedValues {
    private static final Pattern USER_INFO = Pattern.compile("://([^/?#:@]*)(?::([^/?#]*))?@");
    private static final Pattern PATH_STEP = Pattern.compile("(?<=[^/]/)[^/?#]+");
    private static final Pattern PAIR = Pattern.compile("(?:^|[?&])([^=&?\\s\"<>]++)=([^&#]++)");
    private static final Pattern COOKIE = Pattern.compile("(?:^|[;,]\\h*|\\h)([\\w.-]++)=\"?([^;,\"]++)");
    private static final Pattern MEMBER =
            Pattern.compile("\"?([\\p{L}\\w$@.-]++)\"?\\s*+:\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|(-?\\d[\\w.+-]*+))");
    private static final Pattern LISTED = Pattern.compile("\"((?:[^\"\\\\]++|\\\\.)*+)\"|(-?\\d[\\w.+-]*+)");
    private static final Pattern LIST =
            Pattern.compile("\"([^\"]++)\"\\s*+:\\s*+\\\\?\\[((?:[\\s,]++|" + LISTED.pattern() + ")*+)");
    private static final Pattern ELEMENT =
            Pattern.compile("<(?:[\\w.-]+:)?([\\w.-]++)[^<>]*+>(?:<!\\[CDATA\\[(.+?)]]>|([^<]++)<)");
    private static final Pattern ATTRIBUTE =
            Pattern.compile("\\s(?!xmlns|version|encoding)([\\w:.-]++)=(?:\"([^\"]++)\"|'([^']++)')");
    private static final Pattern FIELD =
            Pattern.compile("(?s)\\bname=\"([^\"]++)\"[^\\r\\n]*+\\r?\\n(?:[^\\r\\n]++\\r?\\n)*+\\r?\\n(.+?)\\r?\\n--");
    private static final Pattern HEADER_LINE = Pattern.compile("([\\w-]+):\\h*(?:\\w+ )?((?:(?!\\\\r\\\\n).)+)");

    /** A value, and the stretch of the text that has it. */
    record Placed(Literal literal, int start, int end) {}

    private NamedValues() {}

    static Stream<Placed> inUrl(String url) {
        int query = url.contains("?") ? url.indexOf('?') : url.length();
        Stream<Placed> login = USER_INFO.matcher(url).results().limit(1).flatMap(found -> {
            Placed user = new Placed(
                    user(found.group(1), requireNonNullElse(found.group(2), "")), found.start(1), found.end(1));
            return found.group(2) == null
                    ? Stream.of(user)
                    : Stream.of(
                            user,
                            new Placed(
                                    new Literal("login", "password", found.group(2), Literal.Secrecy.CERTAIN),
                                    found.start(2),
                                    found.end(2)));
        });
        Stream<Placed> steps = PATH_STEP
                .matcher(url)
                .region(0, query)
                .results()
                .filter(step -> SecretGuess.looksLikeKey(step.group()))
                .map(step -> new Placed(Literal.guessed("URL", "path", step.group()), step.start(), step.end()));
        return Stream.of(login, steps, find(PAIR.matcher(url).region(query, url.length()), "parameter", Escaping.FORM))
                .flatMap(values -> values);
    }

    /** Many APIs take their key as the user, with no password or a dummy such as X. */
    static Literal user(String user, String password) {
        boolean isKey = (password.length() < 2 && !user.contains("@")) || SecretGuess.looksLikeKey(user);
        return new Literal("login", "user", user, isKey ? Literal.Secrecy.LIKELY : Literal.Secrecy.UNLIKELY);
    }

    static Stream<Placed> inBody(String body) {
        return switch (escapingOf(body)) {
            case JSON -> Stream.concat(find(MEMBER.matcher(body), "body", Escaping.JSON), inJsonLists(body));
            case XML ->
                Stream.concat(
                        find(ELEMENT.matcher(body), "body", Escaping.XML),
                        find(ATTRIBUTE.matcher(body), "body", Escaping.XML));
            case FORM, URL ->
                Stream.concat(
                        find(PAIR.matcher(body), "body", Escaping.FORM),
                        find(MEMBER.matcher(body), "body", Escaping.NONE));
            case NONE -> find(FIELD.matcher(body), "body", Escaping.NONE);
        };
    }

    private static Stream<Placed> inJsonLists(String body) {
        return LIST.matcher(body)
                .results()
                .flatMap(list -> LISTED.matcher(body)
                        .region(list.start(2), list.end(2))
                        .results()
                        .map(found -> {
                            int value = found.group(1) != null ? 1 : 2;
                            return new Placed(
                                    Literal.guessed("body", list.group(1), unescape(found.group(value), Escaping.JSON)),
                                    found.start(value),
                                    found.end(value));
                        }));
    }

    /** By how a body starts. A multipart one has none. */
    static Escaping escapingOf(String body) {
        return body.startsWith("--")
                ? Escaping.NONE
                : UnsignedRequest.escapingFor(UnsignedRequest.typeOf(body.replaceFirst("^\\s*\\\\", "")));
    }

    static Stream<Placed> inHeaderLines(String lines) {
        return find(HEADER_LINE.matcher(lines), "header", Escaping.NONE);
    }

    /** A value, and those that it has in it if it is itself a URL, a body or a list such as cookies. */
    static Stream<Placed> withInner(Placed outer) {
        String value = outer.literal.value();
        Stream<Placed> inner = value.matches("(?s)\\w+://.*")
                ? inUrl(value)
                : value.matches("(?s)\\s*[{\\[<].*|[^;\\s]*&.*")
                        ? inBody(value)
                        : find(COOKIE.matcher(value), outer.literal.kind(), Escaping.NONE);
        return Stream.concat(Stream.of(outer), inner.map(placed -> new Placed(placed.literal, outer.start, outer.end)));
    }

    /** @param pairs has the name as its first group, and the value as one of the others */
    private static Stream<Placed> find(Matcher pairs, String kind, Escaping escaping) {
        return pairs.results().flatMap(pair -> {
            int value = pair.group(2) != null ? 2 : 3;
            Literal literal =
                    Literal.guessed(kind, unescape(pair.group(1), escaping), unescape(pair.group(value), escaping));
            return withInner(new Placed(literal, pair.start(value), pair.end(value)));
        });
    }

    /** The connection value that gives a text once it is escaped for its place. */
    static String unescape(String written, Escaping escaping) {
        String text = Template.ESCAPE
                .matcher(written.replace("\\[", "[").replace("\\]", "]"))
                .replaceAll("$1");
        return switch (escaping) {
            case NONE -> text;
            case URL, FORM -> {
                // A value that looks encoded is sent as it is.
                String decoded = Escaping.percentDecode(text.replace('+', ' '));
                yield decoded.matches("(?s).*%\\p{XDigit}{2}.*") ? text : decoded;
            }
            case JSON -> fromJson(text);
            case XML -> RsdParser.decode(text);
        };
    }

    private static String fromJson(String content) {
        try (JsonParser string = new JsonFactory().createParser('"' + content + '"')) {
            string.nextToken();
            return string.getText();
        } catch (IOException unsound) {
            return content;
        }
    }
}
