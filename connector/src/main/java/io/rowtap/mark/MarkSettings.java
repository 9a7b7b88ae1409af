package io.rowtap.mark;

import io.rowtap.settings.Group;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Trait;
import io.rowtap.settings.Type;
import java.time.Duration;

/** The settings of a table's mark. */
public final class MarkSettings {
    public static final Group GROUP = new Group("Marks", Setting.Reach.TABLE, Trait.DIVIDES_ROWS);

    public static final Setting<String> COLUMN = GROUP.with(Trait.DIVIDES_ROWS, Trait.NAMES_COLUMN)
            .optional("incremental.column", Type.STRING, "The column that the mark follows.");
    public static final Setting<String> START = GROUP.optional(
            "incremental.start",
            Type.STRING,
            "The first mark. Nothing before it is asked for. By default the first run sends no mark.");
    public static final Setting<String> FORMAT = GROUP.optional(
            "incremental.format",
            Type.STRING,
            "How the mark is sent: `numeric`, `timestamp` (ISO 8601), `epoch_seconds`, `epoch_millis` or a Java date pattern. By default by the column's type.");
    public static final Setting<String> ORDER = GROUP.define(
            "incremental.order",
            Type.choice("any", "desc"),
            "any",
            "`desc` ends a run at the first page wholly below the mark, for newest-first sources with no filter.");
    static final Setting<Duration> LOOKBACK = GROUP.with()
            .define(
                    "incremental.lookback.ms",
                    Type.MILLIS,
                    "300000",
                    "How far before a time mark a run begins, to catch late rows.");

    private MarkSettings() {}
}
