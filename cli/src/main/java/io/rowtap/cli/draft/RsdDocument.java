package io.rowtap.cli.draft;

import static java.util.stream.Collectors.joining;

import io.rowtap.RowtapException;
import io.rowtap.mark.MarkSettings;
import io.rowtap.path.DataPath;
import io.rowtap.plan.AllSettings;
import io.rowtap.row.Column;
import io.rowtap.row.ColumnType;
import io.rowtap.row.Layout;
import io.rowtap.row.RowSettings;
import io.rowtap.rsd.RsdWriter;
import io.rowtap.rsd.syntax.Element;
import io.rowtap.rsd.syntax.RsdParser;
import io.rowtap.settings.Setting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/** The text of an RSD. An edit touches only its own element or attribute, so that all else stays as its author wrote it. */
public final class RsdDocument {
    private static final Pattern EXPRESSION_START = Pattern.compile("(?<!\\\\)\\[[\\p{L}_|][^]|]*");

    private static final Pattern ATTRIBUTE = Pattern.compile("\\h*+([^\\s\\h<>=]++)\\s*+=\\s*+(\"[^\"]*+\"|'[^']*+')");

    private static final Pattern LINE_END = Pattern.compile("\\h*\\R");
    private static final String KEY_SET_ASIDE = "keyOfDocument";

    private final String text;

    // Each is made of the text when it is first asked for.
    private @Nullable Element root;
    private @Nullable Map<String, Element> sets;
    private @Nullable List<RsdColumn> columns;

    /** A column as it is written. */
    public record RsdColumn(String name, String type, String path, boolean key) {
        /** For showing a column of rows, whose path is of no use there. */
        public static RsdColumn of(Column column) {
            return new RsdColumn(column.name(), column.type().toString(), "", column.key());
        }

        public RsdColumn withKey(boolean isKey) {
            return new RsdColumn(name, type, path, isKey);
        }

        public Column toColumn() {
            return new Column(name, ColumnType.named(type).orElse(ColumnType.STRING), key, DataPath.parse(path));
        }
    }

    public RsdDocument(String text) {
        this.text = text;
    }

    public String text() {
        return text;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RsdDocument document && text.equals(document.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    public static RsdDocument of(String table, List<Column> columns, Map<String, String> settings) {
        return new RsdDocument(RsdWriter.write(new Layout(table, columns), settings, List.of(), AllSettings.catalog()));
    }

    Element root() {
        root = root != null ? root : RsdParser.parse("the RSD", text);
        return root;
    }

    public boolean parses() {
        try {
            root();
            return true;
        } catch (RowtapException e) {
            return false;
        }
    }

    /** Names this text, so that an edit can say what it was made on. */
    public String version() {
        return ByteString.encodeUtf8(text).sha256().hex();
    }

    /** The settings that are set outside any condition, by Rowtap's keys. */
    public Map<String, String> settings() {
        Map<String, String> settings = new LinkedHashMap<>();
        sets().forEach((key, set) -> settings.put(key, valueOf(set).replace("\\[", "[")));
        return settings;
    }

    /** Empty if it is not set. */
    public String get(Setting<?> setting) {
        return get(setting, "");
    }

    public String get(Setting<?> setting, String fallback) {
        return settings().getOrDefault(setting.key(), fallback);
    }

    public boolean has(Setting<?> setting) {
        return sets().containsKey(setting.key());
    }

    public boolean hasModel(String model) {
        return get(RowSettings.DATA_MODEL, "Document").equalsIgnoreCase(model);
    }

    public boolean isMark(RsdColumn column) {
        return has(MarkSettings.COLUMN) && column.name.equalsIgnoreCase(get(MarkSettings.COLUMN));
    }

    /** 0 if it is not set. */
    public int lineOf(String key) {
        Element set = sets().get(key);
        return set == null ? 0 : set.place().line();
    }

    static String valueOf(Element set) {
        return set.attribute("value").orElse(set.text().strip());
    }

    private static String nameOf(Element set) {
        return set.attribute("item").map(item -> item + ".").orElse("")
                + set.attribute("attr").orElse("");
    }

    private Map<String, Element> sets() {
        sets = sets != null ? sets : setsIn(root());
        return sets;
    }

    private static Map<String, Element> setsIn(Element root) {
        String item = callItem(root);
        Map<String, Element> sets = new LinkedHashMap<>();
        for (Element child : root.children()) {
            boolean reads = child.name().equals("script")
                    && child.attribute("method").orElse("GET").matches("(?i).*GET.*");
            for (Element set : reads ? child.children() : List.of(child)) {
                if (set.name().equals("set")) {
                    keyOf(nameOf(set).replaceFirst("^" + Pattern.quote(item), ""))
                            .ifPresent(key -> sets.put(key, set));
                }
            }
        }
        return sets;
    }

    static Optional<String> keyOf(String name) {
        return name.regionMatches(true, 0, "rowtap.", 0, 7)
                ? Optional.of(name.substring(7))
                        .filter(key -> AllSettings.catalog().find(key).isPresent())
                : AllSettings.catalog().findByVendorName(name).map(Setting::key);
    }

    /** What the names of a call's inputs start with, if it takes them from an item. */
    private static String callItem(Element root) {
        return root.all()
                .filter(call -> call.name().equals("call")
                        && call.children("push").findAny().isPresent())
                .findFirst()
                .flatMap(call -> call.attribute("in", "input"))
                .map(item -> item + ".")
                .orElse("");
    }

    /** Removes the settings with these keys. */
    public RsdDocument without(Predicate<String> keys) {
        RsdDocument rest = this;
        for (String key : sets().keySet()) {
            rest = keys.test(key) ? rest.with(key, "") : rest;
        }
        return rest;
    }

    public RsdDocument with(Setting<?> setting, String value) {
        return with(setting.key(), value);
    }

    /** An empty value removes the setting. Brackets are escaped, except in expressions that the old value had. */
    public RsdDocument with(String key, String value) {
        Element set = sets().get(key);
        if (value.isEmpty()) {
            // An earlier set of the same name would take its place.
            return set == null ? this : without(set).with(key, "");
        }
        String written = RsdWriter.asText(value);
        if (set == null) {
            return add(key, written);
        }
        for (Matcher live = EXPRESSION_START.matcher(valueOf(set)); live.find(); ) {
            written = written.replace("\\" + live.group(), live.group());
        }
        if (set.attribute("value").isPresent()) {
            return withAttribute(set, "value", written);
        }
        return replace(set.span().start(), set.span().end(), setTag(nameOf(set), written));
    }

    private RsdDocument add(String key, String written) {
        Element root = root();
        int after = endOfLast(
                root.children().stream().takeWhile(child -> child.name().matches("info|set")), root);
        return insertLine(after, "  " + setTag(callItem(root) + RsdWriter.nameOf(key, AllSettings.catalog()), written));
    }

    /** A note for the reader, after the columns. */
    public RsdDocument plusComment(String note) {
        Element root = root();
        return insertLine(endOfLast(root.children("info"), root), "  <!-- " + note.replace("--", "- -") + " -->");
    }

    private String setTag(String name, String written) {
        return "<%sset attr=\"%s\" value=\"%s\"/>".formatted(prefix(), RsdWriter.quote(name), RsdWriter.quote(written));
    }

    private String prefix() {
        Element.Span root = root().span();
        return text.substring(root.start() + 1, root.tagEnd()).replaceFirst("(?is)script.*", "");
    }

    private List<Element> inInfo(String kind) {
        return root().children("info").flatMap(info -> info.children(kind)).toList();
    }

    public List<RsdColumn> columns() {
        columns = columns != null
                ? columns
                : inInfo("attr").stream().map(RsdDocument::column).toList();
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
        boolean renamed = !old.name.equals(wanted.name);
        RsdDocument edited = renamed ? withPart(index, "name", wanted.name) : this;
        // A column with no path reads the member of its own name, so a new name needs the path written out.
        if (!old.path.equals(wanted.path)
                || (renamed && writtenPath(inInfo("attr").get(index)).isEmpty())) {
            edited = edited.withPart(index, "other:xPath", wanted.path);
        }
        if (!old.type.equals(wanted.type)) {
            edited = edited.withPart(index, "precision", "").withPart(index, "scale", "");
            edited = edited.withPart(index, "xs:type", wanted.type);
        }
        return old.key == wanted.key ? edited : edited.withPart(index, "key", wanted.key ? "true" : "");
    }

    /** Has no key, but notes which columns were it, for {@link #withKeyRestored}. */
    public RsdDocument withKeySetAside() {
        return withFlagRenamed("key", KEY_SET_ASIDE);
    }

    public RsdDocument withKeyRestored() {
        return withFlagRenamed(KEY_SET_ASIDE, "key");
    }

    private RsdDocument withFlagRenamed(String from, String to) {
        RsdDocument edited = this;
        List<Element> columns = inInfo("attr");
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).flag(from.toLowerCase(Locale.ROOT))) {
                edited = edited.withPart(i, to, "");
                MatchResult flag =
                        edited.attribute(edited.inInfo("attr").get(i), from).orElseThrow();
                edited = edited.replace(flag.start(1), flag.end(1), to);
            }
        }
        return edited;
    }

    private RsdDocument withPart(int column, String attribute, String value) {
        return withAttribute(inInfo("attr").get(column), attribute, value);
    }

    public RsdDocument plusColumns(List<RsdColumn> more) {
        Stream<String> elements = more.stream().map(column -> RsdWriter.attr(column.toColumn(), 0));
        return more.isEmpty() ? this : addToInfo(elements.collect(joining("\n    ")), "attr");
    }

    public RsdDocument withoutColumns(Predicate<RsdColumn> unwanted) {
        List<Element> elements = inInfo("attr");
        RsdDocument rest = this;
        // From the last on, so that the earlier ones stay where they are.
        for (int i = elements.size() - 1; i >= 0; i--) {
            rest = unwanted.test(columns().get(i)) ? rest.without(elements.get(i)) : rest;
        }
        return rest;
    }

    /** The inputs' defaults, by name. */
    public Map<String, String> inputs() {
        Map<String, String> inputs = new LinkedHashMap<>();
        for (Element input : inInfo("input")) {
            String name = input.attribute("name").orElse("");
            inputs.put(name, input.attribute("default").orElse(""));
        }
        inputs.keySet().removeIf("rows@next"::equalsIgnoreCase);
        return inputs;
    }

    /** Null removes the input, and an empty value leaves it without a default. */
    public RsdDocument withInput(String name, @Nullable String value) {
        for (Element input : inInfo("input")) {
            if (input.attribute("name").equals(Optional.of(name))) {
                return value == null ? without(input) : withAttribute(input, "default", value);
            }
        }
        String added = "<input name=\"" + RsdWriter.quote(name) + "\"/>";
        return value == null ? this : addToInfo(added, "attr|input").withInput(name, value);
    }

    private RsdDocument addToInfo(String element, String afterKinds) {
        Element root = root();
        Element info = root.children("info").findFirst().orElse(null);
        if (info == null) {
            int start = root.span().tagEnd();
            return replace(start, start, "\n  <%sinfo>\n    %s\n  </%1$sinfo>".formatted(prefix(), element));
        } else if (info.span().tagEnd() == info.span().end()) {
            return replace(
                    info.span().end() - 2, info.span().end(), ">\n    %s\n  </%sinfo>".formatted(element, prefix()));
        }
        Stream<Element> before =
                info.children().stream().filter(child -> child.name().matches(afterKinds));
        return insertLine(endOfLast(before, info), "    " + element);
    }

    /** Where the last of these children ends, or with none their parent's start tag. */
    private static int endOfLast(Stream<Element> children, Element parent) {
        return children.mapToInt(child -> child.span().end())
                .reduce(parent.span().tagEnd(), Math::max);
    }

    /** A comment that ends the line stays with what it is about. */
    private RsdDocument insertLine(int after, String line) {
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
    RsdDocument withAttribute(Element element, String name, String value) {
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

    private RsdDocument without(Element element) {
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

    private RsdDocument replace(int from, int to, String with) {
        String inserted = text.contains("\r\n") ? with.replace("\n", "\r\n") : with;
        return new RsdDocument(text.substring(0, from) + inserted + text.substring(to));
    }
}
