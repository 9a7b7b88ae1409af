package io.rowtap.sync;

import io.rowtap.script.ScriptSettings;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Type;
import io.rowtap.source.http.HttpSettings;
import io.rowtap.text.Escaping;
import io.rowtap.text.Redactor;
import io.rowtap.text.Spelling;
import java.util.regex.Pattern;

/** Finds the secrets in a connector's config. */
final class Secrets {
    private static final Pattern PUBLIC_HEADER =
            Pattern.compile("(?i)request\\.header\\.(accept.*|content-.*|user-agent|soapaction|prefer|.*version)");
    private static final Pattern QUERY_PAIR = Pattern.compile("(?:^|[?&;])([^=&?\\s\"<>]++)=([^&#\\s\"'<>]++)");
    private static final Pattern NAMED_VALUE = Pattern.compile(
            "\"([^\"]++)\"\\s*+:\\s*+\"([^\"]++)\"|<([\\w:]++)[^<>]*+>([^<]++)<|attr=[\"']([^\"']++)[\"']\\s++value=[\"']([^\"']++)");
    private static final Pattern PASSWORD_IN_URL = Pattern.compile("://[^/:@\\s]*+:([^/\\s]+)@");

    private Secrets() {}

    /** @param key the setting's own key, without any table's prefix */
    static void add(Redactor redactor, String configKey, Setting<?> setting, String key, String value) {
        if (setting.type().secrecy() == Type.Secrecy.PUBLIC
                || PUBLIC_HEADER.matcher(key).matches()) {
            return;
        }
        String member = key.substring(setting.prefix().length());
        if (setting.type().secrecy() == Type.Secrecy.SECRET
                || Redactor.secretName(member)
                || key.contains(".header.")) {
            addLiteral(redactor, configKey, value);
            addLiteral(redactor, configKey + "#last", value.strip().replaceFirst("^\\w+ ", ""));
        } else if (HttpSettings.PARAM.matches(key) && !value.contains("{{")) {
            redactor.addParameter(configKey, Escaping.percent(member), Escaping.percent(value));
        }
        // In an RSD only the values that it sets can be secret; the rest is names of columns.
        String text = setting.equals(ScriptSettings.RSD)
                ? value.replaceAll("(?s)<(\\w+:)?info\\b.*?</(\\w+:)?info>|xmlns\\S*|encoding=\\S*", "")
                : value;
        redactor.addSuspects(
                configKey, text.replaceAll("\\{\\{[^}]*+}}", " ").replaceAll("://(?:[^/@\\s]*@)?[^/\\s]*+", " "));
        PASSWORD_IN_URL
                .matcher(text)
                .results()
                .forEach(found -> addLiteral(redactor, configKey + "#password", found.group(1)));
        QUERY_PAIR.matcher(text).results().forEach(pair -> {
            String label = configKey + "#" + Spelling.loose(pair.group(1));
            if (Redactor.secretName(pair.group(1))) {
                addLiteral(redactor, label, pair.group(2));
            } else if (isLiteral(pair.group(2))) {
                redactor.addParameter(label, pair.group(1), pair.group(2));
            }
        });
        NAMED_VALUE.matcher(text).results().forEach(found -> {
            int name = found.group(1) != null ? 1 : found.group(3) != null ? 3 : 5;
            boolean header = found.group(name).matches("(?i).*header(:value|\\.).*");
            if (header
                    || (Redactor.secretName(found.group(name))
                            && !found.group(name).matches("(?i).*(path|param|scheme|url|columns|type)"))) {
                addLiteral(
                        redactor,
                        configKey + "#" + Spelling.loose(found.group(name)),
                        found.group(name + 1).replaceFirst("^\\w+ ", ""));
            }
        });
    }

    private static void addLiteral(Redactor redactor, String label, String value) {
        if (!value.contains("{{") && !value.contains("[_")) {
            redactor.add(label, value);
        }
    }

    private static boolean isLiteral(String value) {
        return !value.contains("{{") && !value.contains("[");
    }
}
