package io.rowtap.cli.draft;

import static java.util.Objects.requireNonNullElse;

import io.rowtap.http.auth.AuthSettings;
import io.rowtap.plan.AllSettings;
import io.rowtap.rsd.syntax.Element;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Trait;
import io.rowtap.settings.Type;
import io.rowtap.storage.remote.StoreSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Goes through what an RSD's sets and inputs give. It goes tag by tag, since a text that does not parse is saved too. */
final class RsdValues {
    private static final Pattern TAG = Pattern.compile(
            "(?is)<!--.*?-->|(<((?:\\w+:)?(?:setc?|input))\\s(?:[^<>\"']|\"[^\"]*+\"|'[^']*+')*+>)"
                    + "(?:(?<!/>)((?:[^<]++|<!\\[CDATA\\[.*?]]>|<(?!/?(?:(?:api|rsb|arc):|(?:setc?|input|attr|info|script)\\b)))*+)(</\\2\\s*>)?)?");

    private final Function<RsdValue, String> change;

    /** The vendor's headers and parameters come as one set with the name, and then one with the value. */
    private String announced = "";

    private RsdValues(Function<RsdValue, String> change) {
        this.change = change;
    }

    static List<RsdValue> of(RsdDocument document) {
        List<RsdValue> values = new ArrayList<>();
        rewrite(document, value -> {
            values.add(value);
            return value.text();
        });
        return values;
    }

    /** Only the tags whose value changes are touched. */
    static RsdDocument rewrite(RsdDocument document, Function<RsdValue, String> change) {
        RsdValues values = new RsdValues(change);
        return new RsdDocument(
                TAG.matcher(document.text()).replaceAll(tag -> Matcher.quoteReplacement(values.rewrite(tag))));
    }

    private String rewrite(MatchResult found) {
        Element element = found.group(1) == null
                ? null
                : parse(found, requireNonNullElse(found.group(3), ""))
                        .or(() -> parse(found, ""))
                        .orElse(null);
        if (element == null) {
            return found.group();
        } else if (element.is("input")) {
            String attribute = element.attribute("default").isPresent() ? "default" : "def";
            RsdValue old = new RsdValue(
                    RsdValue.Role.INPUT,
                    element.attribute("name").orElse(""),
                    element.attribute(attribute).orElse(""));
            String text = change.apply(old);
            return text.equals(old.text()) ? found.group() : withAttribute(found, attribute, text);
        }
        String written = RsdDocument.valueOf(element);
        RsdValue old = valueOf(element.attr(), element.is("setc") ? written.replace("[", "\\[") : written);
        String text = change.apply(old);
        if (text.equals(old.text())) {
            return found.group();
        }
        String body = element.text().replace(written, text).replace("&", "&amp;");
        String edited = element.attribute("value").isPresent()
                ? withAttribute(found, "value", text)
                : found.group(1)
                        + body.replace("<", "&lt;").replace("]]>", "]]&gt;")
                        + requireNonNullElse(found.group(4), "");
        // A setc would send a reference as it stands.
        return edited.replaceAll("(?i)(</?(?:\\w+:)?set)c\\b", "$1");
    }

    private RsdValue valueOf(String attribute, String text) {
        String name = attribute.replaceFirst("^(?!rowtap\\.)\\w+\\.", "");
        if (name.matches("(?i)(Header:|Param)Name.*")) {
            announced = text;
            return new RsdValue(RsdValue.Role.PUBLIC, name, text);
        } else if (name.matches("(?i)(Header:|Param)Value.*")) {
            return new RsdValue(name.contains(":") ? RsdValue.Role.HEADER : RsdValue.Role.PARAMETER, announced, text);
        } else if (name.equalsIgnoreCase("CustomHeaders")) {
            return new RsdValue(RsdValue.Role.HEADER_LINES, name, text);
        }
        return RsdDocument.keyOf(name)
                .flatMap(key -> ofSetting(key, text))
                .orElse(new RsdValue(RsdValue.Role.VARIABLE, name, text));
    }

    /** Empty for a key that is not Rowtap's. */
    static Optional<RsdValue> ofSetting(String key, String text) {
        return AllSettings.catalog()
                .find(key)
                .map(setting -> new RsdValue(
                        roleOf(setting),
                        setting.isFamily() ? key.substring(setting.prefix().length()) : key,
                        text));
    }

    private static RsdValue.Role roleOf(Setting<?> setting) {
        if (setting.equals(AuthSettings.USER)) {
            return RsdValue.Role.USER;
        } else if (setting.equals(StoreSettings.ENDPOINT)) {
            return RsdValue.Role.URL;
        } else if (setting.type().secrecy() != Type.Secrecy.MIXED) {
            return setting.type().secrecy() == Type.Secrecy.SECRET ? RsdValue.Role.SECRET : RsdValue.Role.PUBLIC;
        } else if (setting.isFamily()) {
            return setting.traits().contains(Trait.HEADER) ? RsdValue.Role.HEADER : RsdValue.Role.PARAMETER;
        }
        return setting.key().matches(".*(data|params)") ? RsdValue.Role.BODY : RsdValue.Role.URL;
    }

    /** @param found its groups are the start tag and the tag's name */
    private static Optional<Element> parse(MatchResult found, String content) {
        RsdText alone = alone(found, content);
        return alone.parses() ? alone.root().children().stream().findFirst() : Optional.empty();
    }

    private static RsdText alone(MatchResult found, String content) {
        String tag = found.group(1);
        return new RsdText(
                "<script>" + (tag.endsWith("/>") ? tag : tag + content + "</" + found.group(2) + ">") + "</script>");
    }

    private static String withAttribute(MatchResult found, String name, String value) {
        RsdText alone = alone(found, "");
        RsdText edited = alone.withAttribute(alone.root().children().get(0), name, value);
        Element.Span tag = edited.root().children().get(0).span();
        return found.group().replace(found.group(1), edited.text().substring(tag.start(), tag.tagEnd()));
    }
}
