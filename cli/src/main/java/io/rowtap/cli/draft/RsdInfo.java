package io.rowtap.cli.draft;

import static java.util.stream.Collectors.joining;

import io.rowtap.path.DataPath;
import io.rowtap.rsd.RsdWriter;
import io.rowtap.rsd.syntax.Element;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an RSD declares in its info element: its columns and its inputs. An edit gives the whole document. */
public final class RsdInfo {
    private static final String KEY_SET_ASIDE = "keyOfDocument";

    private final RsdText text;

    /** They are read from the text when they are first asked for. */
    private @Nullable List<RsdColumn> columns;

    RsdInfo(RsdText text) {
        this.text = text;
    }

    private List<Element> declared(String kind) {
        return text.root().children("info").flatMap(info -> info.children(kind)).toList();
    }

    List<RsdColumn> columns() {
        columns = columns != null
                ? columns
                : declared("attr").stream().map(RsdInfo::column).toList();
        return columns;
    }

    private static RsdColumn column(Element attr) {
        String name = attr.attribute("name").orElse("");
        String type = attr.attribute("type").orElse("string");
        String sized = attr.attribute("scale")
                .filter(unused -> type.equals("decimal"))
                .map(scale -> "decimal(" + attr.attribute("precision").orElse("38") + "," + scale + ")")
                .orElse(type);
        String member = attr.attribute("internalname").orElse(name);
        String path = writtenPath(attr)
                .orElse(DataPath.of(false, List.of(new DataPath.Name(member))).text());
        return new RsdColumn(name, sized, path, attr.flag("key"));
    }

    private static Optional<String> writtenPath(Element attr) {
        return attr.attribute("xpath", "bsonpath").filter(written -> !written.isBlank());
    }

    public RsdDocument withColumn(int index, RsdColumn wanted) {
        RsdColumn old = columns().get(index);
        boolean renamed = !old.name().equals(wanted.name());
        RsdInfo edited = renamed ? withPart(index, "name", wanted.name()) : this;
        // A column with no path reads the member of its own name, so a new name needs the path written out.
        if (!old.path().equals(wanted.path())
                || (renamed && writtenPath(declared("attr").get(index)).isEmpty())) {
            edited = edited.withPart(index, "other:xPath", wanted.path());
        }
        if (!old.type().equals(wanted.type())) {
            edited = edited.withPart(index, "precision", "").withPart(index, "scale", "");
            edited = edited.withPart(index, "xs:type", wanted.type());
        }
        if (old.key() != wanted.key()) {
            edited = edited.withPart(index, "key", wanted.key() ? "true" : "");
        }
        return new RsdDocument(edited.text);
    }

    /** Has no key, but notes which columns were it, for {@link #withKeyRestored}. */
    public RsdDocument withKeySetAside() {
        return withFlagRenamed("key", KEY_SET_ASIDE);
    }

    public RsdDocument withKeyRestored() {
        return withFlagRenamed(KEY_SET_ASIDE, "key");
    }

    private RsdDocument withFlagRenamed(String from, String to) {
        RsdInfo edited = this;
        List<Element> attrs = declared("attr");
        for (int i = 0; i < attrs.size(); i++) {
            if (attrs.get(i).flag(from.toLowerCase(Locale.ROOT))) {
                RsdInfo cleared = edited.withPart(i, to, "");
                edited = new RsdInfo(cleared.text.withAttributeRenamed(
                        cleared.declared("attr").get(i), from, to));
            }
        }
        return new RsdDocument(edited.text);
    }

    private RsdInfo withPart(int column, String attribute, String value) {
        return new RsdInfo(text.withAttribute(declared("attr").get(column), attribute, value));
    }

    public RsdDocument plusColumns(List<RsdColumn> more) {
        Stream<String> elements = more.stream().map(column -> RsdWriter.attr(column.toColumn(), 0));
        return new RsdDocument(more.isEmpty() ? text : add(elements.collect(joining("\n    ")), "attr"));
    }

    public RsdDocument withoutColumns(Predicate<RsdColumn> unwanted) {
        List<Element> elements = declared("attr");
        RsdText rest = text;
        // From the last on, so that the earlier ones stay where they are.
        for (int i = elements.size() - 1; i >= 0; i--) {
            rest = unwanted.test(columns().get(i)) ? rest.without(elements.get(i)) : rest;
        }
        return new RsdDocument(rest);
    }

    /** The inputs' defaults, by name. */
    public Map<String, String> inputs() {
        Map<String, String> inputs = new LinkedHashMap<>();
        for (Element input : declared("input")) {
            String name = input.attribute("name").orElse("");
            inputs.put(name, input.attribute("default").orElse(""));
        }
        inputs.keySet().removeIf("rows@next"::equalsIgnoreCase);
        return inputs;
    }

    /** Null removes the input, and an empty value leaves it without a default. */
    public RsdDocument withInput(String name, @Nullable String value) {
        for (Element input : declared("input")) {
            if (input.attribute("name").equals(Optional.of(name))) {
                return new RsdDocument(
                        value == null ? text.without(input) : text.withAttribute(input, "default", value));
            }
        }
        String added = "<input name=\"" + RsdWriter.quote(name) + "\"/>";
        return value == null ? new RsdDocument(text) : new RsdInfo(add(added, "attr|input")).withInput(name, value);
    }

    private RsdText add(String element, String afterKinds) {
        Element root = text.root();
        Element info = root.children("info").findFirst().orElse(null);
        if (info == null) {
            int start = root.span().tagEnd();
            return text.replace(start, start, "\n  <%sinfo>\n    %s\n  </%1$sinfo>".formatted(text.prefix(), element));
        } else if (info.span().tagEnd() == info.span().end()) {
            return text.replace(
                    info.span().end() - 2,
                    info.span().end(),
                    ">\n    %s\n  </%sinfo>".formatted(element, text.prefix()));
        }
        Stream<Element> before =
                info.children().stream().filter(child -> child.name().matches(afterKinds));
        return text.insertLine(RsdText.endOfLast(before, info), "    " + element);
    }
}
