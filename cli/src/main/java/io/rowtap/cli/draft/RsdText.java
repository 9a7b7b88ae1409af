package io.rowtap.cli.draft;

import io.rowtap.RowtapException;
import io.rowtap.rsd.RsdWriter;
import io.rowtap.rsd.syntax.Element;
import io.rowtap.rsd.syntax.RsdParser;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Edits an RSD as text. An edit touches only its own element or attribute, so that all else stays as its author wrote it. */
final class RsdText {
    private static final Pattern ATTRIBUTE = Pattern.compile("\\h*+([^\\s\\h<>=]++)\\s*+=\\s*+(\"[^\"]*+\"|'[^']*+')");

    private static final Pattern LINE_END = Pattern.compile("\\h*\\R");

    private final String text;

    /** It is made of the text when it is first asked for. */
    private @Nullable Element root;

    RsdText(String text) {
        this.text = text;
    }

    String text() {
        return text;
    }

    Element root() {
        root = root != null ? root : RsdParser.parse("the RSD", text);
        return root;
    }

    boolean parses() {
        try {
            root();
            return true;
        } catch (RowtapException e) {
            return false;
        }
    }

    /** That of the root element, such as {@code api:}. */
    String prefix() {
        Element.Span root = root().span();
        return text.substring(root.start() + 1, root.tagEnd()).replaceFirst("(?is)script.*", "");
    }

    /** Where the last of these children ends, or with none their parent's start tag. */
    static int endOfLast(Stream<Element> children, Element parent) {
        return children.mapToInt(child -> child.span().end())
                .reduce(parent.span().tagEnd(), Math::max);
    }

    /** A comment that ends the line stays with what it is about. */
    RsdText insertLine(int after, String line) {
        Matcher comment = Pattern.compile("\\h*<!--.*?-->").matcher(text).region(after, text.length());
        int at = comment.lookingAt() ? comment.end() : after;
        return replace(at, at, "\n" + line);
    }

    private List<MatchResult> attributes(Element element) {
        Element.Span span = element.span();
        return ATTRIBUTE
                .matcher(text)
                .region(span.start(), span.tagEnd())
                .results()
                .toList();
    }

    private Optional<MatchResult> attribute(Element element, String name) {
        return attributes(element).stream()
                .filter(any -> any.group(1).replaceFirst(".*:", "").equalsIgnoreCase(name.replaceFirst(".*:", "")))
                .findFirst();
    }

    /** An empty value removes the attribute. */
    RsdText withAttribute(Element element, String name, String value) {
        String quoted = '"' + RsdWriter.quote(value) + '"';
        MatchResult old = attribute(element, name).orElse(null);
        if (old != null) {
            return value.isEmpty() ? replace(old.start(), old.end(), "") : replace(old.start(2), old.end(), quoted);
        }
        int tagEnd = element.span().tagEnd();
        int end = attributes(element).stream()
                .mapToInt(MatchResult::end)
                .max()
                .orElse(text.charAt(tagEnd - 2) == '/' ? tagEnd - 2 : tagEnd - 1);
        return value.isEmpty() ? this : replace(end, end, " " + name + "=" + quoted);
    }

    /** Renames an attribute that the element has. */
    RsdText withAttributeRenamed(Element element, String from, String to) {
        MatchResult old = attribute(element, from).orElseThrow();
        return replace(old.start(1), old.end(1), to);
    }

    RsdText without(Element element) {
        int start = element.span().start();
        int indent = start;
        while (indent > 0 && " \t\u00a0".indexOf(text.charAt(indent - 1)) >= 0) {
            indent--;
        }
        // A comment on the same line keeps its line.
        boolean alone = text.startsWith("\n", indent - 1)
                && LINE_END.matcher(text)
                        .region(element.span().end(), text.length())
                        .lookingAt();
        return replace(
                alone ? indent - (text.startsWith("\r\n", indent - 2) ? 2 : 1) : start,
                element.span().end(),
                "");
    }

    RsdText replace(int from, int to, String with) {
        String inserted = text.contains("\r\n") ? with.replace("\n", "\r\n") : with;
        return new RsdText(text.substring(0, from) + inserted + text.substring(to));
    }
}
