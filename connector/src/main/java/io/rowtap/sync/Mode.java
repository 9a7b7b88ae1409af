package io.rowtap.sync;

import io.rowtap.script.sql.SqlSettings;
import io.rowtap.settings.Settings;
import java.util.Locale;

/** What a run sends. */
enum Mode {
    FULL,
    MAX_VALUE,
    LAST_RUN,
    TOKEN,
    CHANGES;

    boolean hasMark() {
        return this == MAX_VALUE || this == LAST_RUN;
    }

    static Mode of(Settings settings) {
        return settings.find(SyncSettings.MODE)
                .orElse(
                        settings.has(SyncSettings.COLUMN)
                                ? MAX_VALUE
                                : settings.has(SqlSettings.UPDATE_QUERY) ? LAST_RUN : FULL);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
