package io.rowtap.plan;

import io.rowtap.detect.SecretGuess;
import io.rowtap.http.HttpSettings;
import io.rowtap.rsd.Table;
import io.rowtap.rsd.vendor.ScriptSettings;
import io.rowtap.settings.Catalog;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Settings;
import io.rowtap.settings.Trait;
import io.rowtap.settings.Type;
import io.rowtap.text.Escaping;
import io.rowtap.text.Redactor;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the secrets in a connector's settings: by their types, and else by {@link SecretGuess}. */
public final class ConfigSecrets {
    private ConfigSecrets() {}

    /** Adds what a table's RSD sets. */
    static void addScripted(Redactor redactor, Table table, Catalog catalog) {
        table.connection().forEach((name, value) -> redactor.add(table.name() + "/connection." + name, value));
        Settings settings = table.settings();
        Stream<String> keys =
                settings.keys().filter(key -> table.configured().text(key).isEmpty());
        keys.forEach(key -> catalog.find(key)
                .ifPresent(setting -> add(redactor, table.name() + "/" + key, setting, key, settings.written(key))));
    }

    /** Whether all of a config key's value is secret; empty if the key is not one of Rowtap's. */
    public static Optional<Boolean> isWhollySecret(String configKey) {
        for (String key = configKey; ; key = key.substring(key.indexOf('.') + 1)) {
            Setting<?> setting = AllSettings.catalog().find(key).orElse(null);
            if (setting != null) {
                String member = key.substring(setting.prefix().length());
                return Optional.of(setting.type().secrecy() == Type.Secrecy.SECRET
                        || (setting.type().secrecy() == Type.Secrecy.MIXED
                                && (SecretGuess.maybeSecret(member)
                                        || (setting.traits().contains(Trait.HEADER)
                                                && !SecretGuess.isPublicHeader(member)))));
            } else if (!configKey.startsWith("table.") || !key.contains(".")) {
                return Optional.empty();
            }
        }
    }

    /** @param key the setting's own key, without any table's prefix */
    static void add(Redactor redactor, String configKey, Setting<?> setting, String key, String value) {
        String member = key.substring(setting.prefix().length());
        boolean localPath =
                setting.traits().contains(Trait.LOCATES_FILE) && (value.startsWith("/") || value.startsWith("file:"));
        boolean header = setting.traits().contains(Trait.HEADER);
        if (setting.type().secrecy() == Type.Secrecy.PUBLIC
                || localPath
                || (header && SecretGuess.isPublicHeader(member))) {
            return;
        }
        if (setting.type().secrecy() == Type.Secrecy.SECRET || SecretGuess.maybeSecret(member) || header) {
            SecretGuess.addLiteral(redactor, configKey, value);
            SecretGuess.addLiteral(redactor, configKey + "#last", SecretGuess.withoutScheme(value.strip()));
        } else if (HttpSettings.PARAM.matches(key) && !value.contains("{{")) {
            redactor.addParameter(configKey, Escaping.percent(member), Escaping.percent(value));
        }
        // In an RSD only the values that it sets can be secret; the rest is names of columns.
        String text = setting.equals(ScriptSettings.RSD)
                ? value.replaceAll("(?s)<(\\w+:)?info\\b.*?</(\\w+:)?info>|xmlns\\S*|encoding=\\S*", "")
                : value;
        SecretGuess.addSecrets(redactor, configKey, text);
    }
}
