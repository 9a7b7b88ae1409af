package io.rowtap.cli.deploy;

import io.rowtap.rsd.vendor.ScriptSettings;
import io.rowtap.settings.Setting;
import io.rowtap.storage.remote.StoreSettings;
import io.rowtap.tls.Tls;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The settings whose values may be paths on this machine. */
public final class PathSettings {
    private static final List<Setting<?>> PATHS = List.of(
            ScriptSettings.LOCATION,
            Tls.TRUST_FILE,
            Tls.KEY_FILE,
            StoreSettings.RESPONSE_STORAGE,
            StoreSettings.STATE_STORAGE);

    private PathSettings() {}

    public static boolean isPath(String key) {
        return PATHS.stream().anyMatch(setting -> isKeyOf(setting, key));
    }

    /** Whether a config's key gives the setting, to all tables or to one. */
    public static boolean isKeyOf(Setting<?> setting, String key) {
        return key.matches("(table\\..+\\.)?" + Pattern.quote(setting.key()));
    }

    /** The settings with their relative paths resolved against a folder. */
    public static Map<String, String> locatedFrom(Path folder, Map<String, String> settings) {
        Map<String, String> located = new LinkedHashMap<>(settings);
        located.replaceAll(
                (key, value) -> isPath(key) && !value.isEmpty() && !value.startsWith("${") && !value.contains("://")
                        ? folder.resolve(value).normalize().toString()
                        : value);
        return located;
    }
}
