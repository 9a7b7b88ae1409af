package io.rowtap.plan;

import io.rowtap.RowtapException;
import io.rowtap.mark.Schedule;
import io.rowtap.settings.Group;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Settings;
import io.rowtap.settings.Trait;
import io.rowtap.settings.Type;
import java.time.Duration;
import java.util.Optional;
import okhttp3.HttpUrl;

/** The settings that say when a table runs, and what happens around a run. */
public final class RunSettings {
    static final Group GROUP = new Group("Runs", Setting.Reach.TABLE);

    static final Setting<Duration> POLL_INTERVAL = GROUP.optional(
            "poll.interval.ms", Type.MILLIS, "The wait between runs. By default a minute, or an hour in `full` mode.");
    public static final Setting<Schedule> SCHEDULE = GROUP.optional(
            "schedule",
            Type.of("cron", Schedule::parse),
            "`once`, or a cron line in `time.zone`, with five fields or with seconds first. It takes the place of `poll.interval.ms`.");
    public static final Setting<Duration> RETENTION = GROUP.optional(
            "incremental.retention.ms",
            Type.MILLIS,
            "How long the source keeps its rows. A table whose last run is longer ago fails, as some have gone unread.");
    public static final Setting<HttpUrl> CALLBACK_URL = GROUP.optional(
            "callback.url",
            Type.SECRET.map("secret", RunSettings::url),
            "Gets a JSON POST with `table` and `rows` once Kafka has a run's rows.");
    static final Setting<Boolean> RESYNC_ON_EDIT = GROUP.define(
            "resync.on.edit",
            Type.BOOLEAN,
            "true",
            "Whether a table is read from the beginning after an edit of what selects its rows, such as its URI, parameters, inputs or WHERE.");
    public static final Setting<String> RESYNC = GROUP.with(Trait.NOT_IN_RSD)
            .optional(
                    "resync",
                    Type.STRING,
                    "Any label. When it changes, the table forgets what it has sent and is read again; it keeps only the keys that may need a tombstone. Removing it changes nothing.");
    public static final Setting<String> RESYNC_FROM = GROUP.with(Trait.NOT_IN_RSD)
            .optional("resync.from", Type.STRING, "The mark that a new `resync` label has the table start from.");
    public static final Setting<String> ON_FAILURE = GROUP.with(Trait.NOT_IN_RSD)
            .define(
                    "on.table.failure",
                    Type.choice("fail", "isolate"),
                    "fail",
                    "Whether a table that fails stops its task, or tries again later while the others go on. `isolate` needs `status.topic`.");
    static final Setting<Duration> FAILURE_RETRY = GROUP.with(Trait.NOT_IN_RSD)
            .define(
                    "failure.retry.ms",
                    Type.whole(1, Integer.MAX_VALUE).map("milliseconds", Duration::ofMillis),
                    "300000",
                    "How long an isolated table waits after a failure.");
    static final Setting<Integer> FETCH_SIZE =
            GROUP.define("fetch.size", Type.count(1, 1_000_000), "5000", "The most rows in a batch.");

    private RunSettings() {}

    /** Empty if a failure of the table is one of its task. */
    public static Optional<Duration> waitAfterFailure(Settings settings) {
        return settings.get(ON_FAILURE).equals("isolate") ? Optional.of(settings.get(FAILURE_RETRY)) : Optional.empty();
    }

    private static HttpUrl url(String text) {
        return Optional.ofNullable(HttpUrl.parse(text))
                .orElseThrow(() -> new RowtapException("it is not an http or https URL"));
    }
}
