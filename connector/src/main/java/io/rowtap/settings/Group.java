package io.rowtap.settings;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Settings that belong together, defined beside the code that reads them. */
public final class Group {
    private final String title;
    private final Setting.Reach reach;
    private final List<Setting<?>> settings = new ArrayList<>();

    public Group(String title, Setting.Reach reach) {
        this.title = title;
        this.reach = reach;
    }

    public <T> Setting<T> define(
            String key, Type<T> type, @Nullable String fallback, String help, String... vendorNames) {
        return define(reach, key, type, fallback, help, vendorNames);
    }

    public <T> Setting<T> define(
            Setting.Reach ownReach,
            String key,
            Type<T> type,
            @Nullable String fallback,
            String help,
            String... vendorNames) {
        Setting<T> setting = new Setting<>(key, type, ownReach, fallback, help, List.of(vendorNames));
        settings.add(setting);
        return setting;
    }

    public String title() {
        return title;
    }

    public List<Setting<?>> settings() {
        return List.copyOf(settings);
    }
}
