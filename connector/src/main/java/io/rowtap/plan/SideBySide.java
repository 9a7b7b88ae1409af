package io.rowtap.plan;

import io.rowtap.paging.PagingSettings;
import io.rowtap.settings.Setting;
import io.rowtap.slice.SliceSettings;
import io.rowtap.source.SourceContext;
import java.util.List;
import java.util.Map;

/** Chooses {@code concurrency=auto} for a table that is being written. A table that says nothing keeps to one request. */
public final class SideBySide {
    private static final List<Setting<?>> FORESEEABLE = List.of(
            PagingSettings.OFFSET_PARAM,
            PagingSettings.NUMBER_PARAM,
            SliceSettings.PARENT,
            SliceSettings.FOREACH,
            SliceSettings.LOOP,
            SliceSettings.CHUNK_SIZE,
            SliceSettings.CHUNK_PERIOD,
            DetailSettings.URI);

    private SideBySide() {}

    /** Whether a table with these settings knows its next requests before it has their replies, and names no concurrency. */
    public static boolean isPossible(Map<String, String> settings) {
        return !settings.containsKey(SourceContext.CONCURRENCY.key())
                && settings.getOrDefault(SourceContext.URI.key(), "").matches("(?is)(http|\\[|\\{).*")
                && FORESEEABLE.stream()
                        .anyMatch(setting ->
                                !settings.getOrDefault(setting.key(), "").isEmpty());
    }
}
