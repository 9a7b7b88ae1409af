package io.rowtap.cli.draft;

import io.rowtap.mark.MarkSettings;
import io.rowtap.plan.AllSettings;
import io.rowtap.row.Column;
import io.rowtap.row.Layout;
import io.rowtap.row.RowSettings;
import io.rowtap.rsd.RsdWriter;
import io.rowtap.rsd.syntax.Element;
import io.rowtap.settings.Setting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/** An RSD with its settings. {@link #info} has its columns and inputs. */
public final class RsdDocument {
    private static final Pattern EXPRESSION_START = Pattern.compile("(?<!\\\\)\\[[\\p{L}_|][^]|]*");

    private final RsdText text;
    private final RsdInfo info;

    /** They are found in the text when they are first asked for. */
    private @Nullable Map<String, Element> sets;

    public RsdDocument(String text) {
        this(new RsdText(text));
    }

    RsdDocument(RsdText text) {
        this.text = text;
        this.info = new RsdInfo(text);
    }

    public String text() {
        return text.text();
    }

    public RsdInfo info() {
        return info;
    }

    public List<RsdColumn> columns() {
        return info.columns();
    }

    public boolean parses() {
        return text.parses();
    }

    /** This one if it parses, else one that has no settings and no columns. */
    public RsdDocument orBlank() {
        return parses() ? this : new RsdDocument("<script/>");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RsdDocument document && text().equals(document.text());
    }

    @Override
    public int hashCode() {
        return text().hashCode();
    }

    public static RsdDocument of(String table, List<Column> columns, Map<String, String> settings) {
        return new RsdDocument(RsdWriter.write(new Layout(table, columns), settings, List.of(), AllSettings.catalog()));
    }

    /** Names this text, so that an edit can say what it was made on. */
    public String version() {
        return ByteString.encodeUtf8(text()).sha256().hex();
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
        return has(MarkSettings.COLUMN) && column.isNamed(get(MarkSettings.COLUMN));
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
        sets = sets != null ? sets : setsIn(text.root());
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
            return set == null ? this : new RsdDocument(text.without(set)).with(key, "");
        }
        String written = RsdWriter.asText(value);
        if (set == null) {
            return add(key, written);
        }
        for (Matcher live = EXPRESSION_START.matcher(valueOf(set)); live.find(); ) {
            written = written.replace("\\" + live.group(), live.group());
        }
        if (set.attribute("value").isPresent()) {
            return new RsdDocument(text.withAttribute(set, "value", written));
        }
        return new RsdDocument(text.replace(set.span().start(), set.span().end(), setTag(nameOf(set), written)));
    }

    private RsdDocument add(String key, String written) {
        Element root = text.root();
        int after = RsdText.endOfLast(
                root.children().stream().takeWhile(child -> child.name().matches("info|set")), root);
        String name = callItem(root) + RsdWriter.nameOf(key, AllSettings.catalog());
        return new RsdDocument(text.insertLine(after, "  " + setTag(name, written)));
    }

    /** A note for the reader, after the columns. */
    RsdDocument plusComment(String note) {
        Element root = text.root();
        int after = RsdText.endOfLast(root.children("info"), root);
        return new RsdDocument(text.insertLine(after, "  <!-- " + note.replace("--", "- -") + " -->"));
    }

    private String setTag(String name, String written) {
        return "<%sset attr=\"%s\" value=\"%s\"/>"
                .formatted(text.prefix(), RsdWriter.quote(name), RsdWriter.quote(written));
    }
}
