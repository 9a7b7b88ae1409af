package io.rowtap.rsd.syntax;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the markup of an RSD file. Most are not well-formed XML, so no XML parser can: they have bare ampersands,
 * undeclared prefixes and no-break spaces.
 */
public final class RsdParser {
    private static final int MAX_LENGTH = 4 << 20;

    private static final int MAX_DEPTH = 100;
    private static final Pattern ENTITY = Pattern.compile("&(amp|lt|gt|quot|apos|#\\d{1,7}|#x\\p{XDigit}{1,6});");

    private static final Map<String, String> NAMED_ENTITIES =
            Map.of("amp", "&", "lt", "<", "gt", ">", "quot", "\"", "apos", "'");

    private final String file;
    private final String source;
    private int at;
    private int line = 1;

    private RsdParser(String file, String source) {
        this.file = file;
        this.source = source;
    }

    public static Element parse(String file, String source) {
        RsdParser parser = new RsdParser(file, source);
        if (source.length() > MAX_LENGTH) {
            throw parser.here().mistake("the file is larger than 4 MB, which is the limit for an RSD");
        }
        List<Element> top = new ArrayList<>();
        parser.content(top, new StringBuilder(), 0);
        if (parser.at < source.length()) {
            throw parser.here().mistake("this closing tag has no opening one");
        }
        if (top.size() != 1 || !top.get(0).name().equals("script")) {
            Element.Place place =
                    top.isEmpty() ? parser.here() : top.get(top.size() - 1).place();
            throw place.mistake("an RSD is one <api:script> element with everything else inside it");
        }
        return top.get(0);
    }

    /** Reads up to a closing tag or the end. */
    private void content(List<Element> children, StringBuilder text, int depth) {
        while (at < source.length() && !source.startsWith("</", at)) {
            if (source.startsWith("<!--", at)) {
                through("-->", "comment");
            } else if (source.startsWith("<![CDATA[", at)) {
                move(at + 9);
                text.append(through("]]>", "CDATA section"));
            } else if (source.startsWith("<?", at) || source.startsWith("<!", at)) {
                through(">", "declaration");
            } else if (source.charAt(at) == '<'
                    && at + 1 < source.length()
                    && Character.isLetter(source.charAt(at + 1))) {
                children.add(element(depth + 1));
            } else {
                int next = source.indexOf('<', at + 1);
                text.append(decode(move(next < 0 ? source.length() : next)));
            }
        }
    }

    private Element element(int depth) {
        Element.Place place = here();
        int start = at;
        if (depth > MAX_DEPTH) {
            throw place.mistake("elements are nested more than " + MAX_DEPTH + " deep, which is the limit");
        }
        move(at + 1);
        String tag = name();
        Map<String, String> attributes = attributes(tag, place);
        List<Element> children = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        boolean hasContent = !accept("/>") && accept(">");
        int tagEnd = at;
        if (hasContent) {
            if (local(tag).matches("setc?") && !source.startsWith("</", at)) {
                text.append(body(tag));
            }
            content(children, text, depth);
            Element.Place end = here();
            if (!accept("</") || !local(name()).equals(local(tag))) {
                throw place.mistake("<" + tag + "> is not closed by line " + end.line() + ". Add </" + tag
                        + ">, or end it with />");
            }
            through(">", "tag");
        }
        Element.Span span = new Element.Span(start, tagEnd, at);
        return new Element(local(tag), attributes, List.copyOf(children), text.toString(), place, span);
    }

    /** The body of a set may be markup of its own, such as a SOAP envelope, which is kept as it is written. */
    private String body(String tag) {
        Matcher keywordOrEnd = Pattern.compile("(?i)</?(api|rsb|arc):|</" + Pattern.quote(tag) + "|<!\\[CDATA\\[")
                .matcher(source);
        if (!keywordOrEnd.find(at) || keywordOrEnd.group().startsWith("<!")) {
            return "";
        }
        String text = move(keywordOrEnd.start());
        return text.stripLeading().startsWith("<") ? text : decode(text);
    }

    private Map<String, String> attributes(String tag, Element.Place place) {
        Map<String, String> attributes = new HashMap<>();
        for (skipSpace(); !source.startsWith(">", at) && !source.startsWith("/>", at); skipSpace()) {
            String name = name();
            skipSpace();
            if (name.isEmpty() || !accept("=")) {
                Element.Place where = at < source.length() ? here() : place;
                throw where.mistake(
                        "<" + tag + "> has something that is not name=\"value\". Look for a missing quote or >");
            }
            skipSpace();
            String quote = accept("\"") ? "\"" : accept("'") ? "'" : null;
            if (quote == null) {
                throw here().mistake("the value of " + name + " needs quotes");
            }
            String value = decode(through(quote, "value of " + name));
            if (!name.startsWith("xmlns")) {
                attributes.put(local(name), value);
            }
        }
        return Map.copyOf(attributes);
    }

    private String name() {
        int end = at;
        while (end < source.length() && !isSpace(source.charAt(end)) && "<>/=\"'".indexOf(source.charAt(end)) < 0) {
            end++;
        }
        return move(end);
    }

    private static String local(String name) {
        return name.substring(name.indexOf(':') + 1).toLowerCase(Locale.ROOT);
    }

    private static boolean isSpace(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c);
    }

    private void skipSpace() {
        while (at < source.length() && isSpace(source.charAt(at))) {
            move(at + 1);
        }
    }

    private boolean accept(String text) {
        boolean found = source.startsWith(text, at);
        at += found ? text.length() : 0;
        return found;
    }

    private String through(String end, String what) {
        int found = source.indexOf(end, at);
        if (found < 0) {
            throw here().mistake("this " + what + " has no closing " + end);
        }
        String text = move(found);
        at += end.length();
        return text;
    }

    private String move(int to) {
        String passed = source.substring(at, to);
        line += (int) passed.chars().filter(c -> c == '\n').count();
        at = to;
        return passed;
    }

    private Element.Place here() {
        return new Element.Place(file, line);
    }

    /** Decodes the entities that XML defines, and leaves every other ampersand alone. */
    public static String decode(String text) {
        return ENTITY.matcher(text).replaceAll(entity -> Matcher.quoteReplacement(character(entity.group(1))));
    }

    private static String character(String entity) {
        if (!entity.startsWith("#")) {
            return requireNonNull(NAMED_ENTITIES.get(entity));
        }
        int code = entity.startsWith("#x")
                ? Integer.parseInt(entity.substring(2), 16)
                : Integer.parseInt(entity.substring(1));
        return Character.isValidCodePoint(code) ? Character.toString(code) : "&" + entity + ";";
    }
}
