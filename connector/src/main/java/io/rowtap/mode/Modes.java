package io.rowtap.mode;

import io.rowtap.mark.MarkSettings;
import io.rowtap.mark.Schedule;
import io.rowtap.paging.PagingSettings;
import io.rowtap.settings.Group;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Settings;
import io.rowtap.settings.Type;
import io.rowtap.sql.SqlSettings;
import java.time.Duration;

/** Chooses a table's mode, and refuses the settings that are for another. */
public final class Modes {
    public static final Group GROUP = new Group("Modes", Setting.Reach.TABLE);
    public static final Setting<String> MODE = GROUP.optional(
            "mode",
            Type.choice("full", "max_value", "last_run", "token", "changes"),
            "What a run sends. By default `max_value` with `incremental.column`, else `full`.");
    public static final Setting<Boolean> DELETES = GROUP.optional(
            "deletes",
            Type.BOOLEAN,
            "`true` sends a tombstone for a key that two runs of `changes`, or two sweeps, in a row have lacked. Under `Relational`, a child that has gone gets one unless this is `false`.");
    public static final Setting<Duration> SWEEP_INTERVAL = GROUP.optional(
            "sweep.interval.ms",
            Type.MILLIS,
            "How often a table with a mark and a key reads everything, and sends the rows that the mark did not show.");
    public static final Setting<Schedule> SWEEP_SCHEDULE = GROUP.optional(
            "sweep.schedule",
            Type.of("cron", Schedule::parse),
            "The same as a cron line. The first run after each of its times is a sweep.");

    private Modes() {}

    public static Mode of(TableFacts table) {
        Settings settings = table.settings();
        String withoutColumn = settings.has(SqlSettings.UPDATE_QUERY) ? "last_run" : "full";
        String name = settings.find(MODE).orElse(settings.has(MarkSettings.COLUMN) ? "max_value" : withoutColumn);
        return switch (name) {
            case "max_value", "last_run" ->
                new MarkMode(name, table, Sweeps.scheduleOf(settings).orElse(null));
            case "token" -> new TokenMode(name, table);
            case "changes" -> new ChangesMode(name, table);
            default -> new FullMode(table);
        };
    }

    /** Whether the version of every key is remembered. */
    public static boolean remembersKeys(Mode mode, Settings settings) {
        return mode.takes(Mode.Feature.DELETIONS) || Sweeps.scheduleOf(settings).isPresent();
    }

    /** Whether a key that runs lack gets a tombstone. */
    public static boolean deletesByAbsence(Mode mode, Settings settings) {
        return settings.find(DELETES).orElse(false) && remembersKeys(mode, settings);
    }

    public static void check(Mode mode, TableFacts table) {
        Settings settings = table.settings();
        if (table.limited() && !mode.takes(Mode.Feature.LIMIT)) {
            throw settings.mistake(
                    settings.has(SqlSettings.QUERY) ? SqlSettings.QUERY : SqlSettings.UPDATE_QUERY,
                    "with LIMIT, the mark would pass rows that were never sent. Remove it, or set mode to full");
        } else if (settings.has(SqlSettings.UPDATE_QUERY) && !mode.takes(Mode.Feature.ORDERED_MARK)) {
            throw settings.mistake(SqlSettings.UPDATE_QUERY, "it needs a mark, so mode must be max_value or last_run");
        } else if (table.placesMark() && !mode.takes(Mode.Feature.MARK)) {
            throw settings.mistake(
                    MODE, "{{cursor}} has no value in " + mode.name() + " mode. Set incremental.column or mode");
        } else if (settings.has(PagingSettings.SYNC_TOKEN_PATH) && !mode.takes(Mode.Feature.SYNC_TOKEN)) {
            throw settings.mistake(PagingSettings.SYNC_TOKEN_PATH, "it is only used when mode is token");
        } else if (Sweeps.scheduleOf(settings).isPresent() && !mode.takes(Mode.Feature.ORDERED_MARK)) {
            throw settings.mistake(
                    settings.has(SWEEP_SCHEDULE) ? SWEEP_SCHEDULE : SWEEP_INTERVAL,
                    "a sweep is a run without the mark, so mode must be max_value or last_run");
        } else if (settings.find(DELETES).orElse(false) && !deletesByAbsence(mode, settings) && !table.isRelational()) {
            throw settings.mistake(
                    DELETES,
                    "only changes mode or a sweep can tell that a key has gone. Set mode to changes, set sweep.interval.ms, or use delete.path");
        } else if (table.dated() && Sweeps.scheduleOf(settings).isPresent() && deletesByAbsence(mode, settings)) {
            throw settings.mistake(
                    DELETES,
                    "its request has the day's date, so a sweep would take the rows of earlier days for deleted. Remove deletes, or ask from {{cursor}}");
        } else if (settings.has(SWEEP_SCHEDULE) && settings.has(SWEEP_INTERVAL)) {
            throw settings.mistake(
                    SWEEP_INTERVAL,
                    "a table takes it or sweep.schedule, not both. To turn off one that an RSD has, set it to nothing");
        } else if (settings.get(MarkSettings.ORDER).equals("desc") && !settings.has(MarkSettings.COLUMN)) {
            throw settings.mistake(MarkSettings.ORDER, "desc needs incremental.column");
        }
        mode.check();
    }
}
