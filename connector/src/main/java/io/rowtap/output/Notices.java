package io.rowtap.output;

import static java.util.Objects.requireNonNull;

import io.rowtap.path.DataPath;
import io.rowtap.row.Column;
import io.rowtap.row.ColumnType;
import io.rowtap.row.Layout;
import io.rowtap.row.Row;
import io.rowtap.text.Redactor;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The rows that Rowtap writes about a table: dead letters and the status of runs. */
public final class Notices {
    private static final Column KEY = new Column("table", ColumnType.STRING, true, DataPath.member("table"));
    private static final Layout DEAD_LETTER =
            new Layout("dead_letter", List.of(KEY, text("place"), text("cause"), text("source")));
    private static final Layout STATUS =
            new Layout("status", List.of(KEY, number("rows"), number("duration_ms"), text("outcome")));

    private static final Layout TROUBLE = new Layout(
            STATUS.table(),
            Stream.concat(STATUS.columns().stream(), Stream.of(text("message"))).toList());

    public static final String COMPLETE = "complete";
    /** The outcome on a record that only carries a position. */
    static final String PROGRESS = "progress";

    private Notices() {}

    /** The source text is cut so that the record fits even if each of its characters takes six bytes. */
    public static Row deadLetter(String table, Row bad, int maxBytes, Redactor redactor) {
        String source = bad.sourceText();
        int room = Math.max(100, maxBytes / 6 - 1000);
        int end = Math.min(source.length(), room);
        end -= end < source.length() && Character.isHighSurrogate(source.charAt(end - 1)) ? 1 : 0;
        Object[] values = {
            table,
            redactor.redact(bad.place()),
            redactor.redact(requireNonNull(bad.problem())),
            redactor.redactSecrets(source.substring(0, end))
        };
        return Row.made(DEAD_LETTER, values, false, table);
    }

    public static Row status(String table, long rows, Duration duration, String outcome) {
        return Row.made(STATUS, new Object[] {table, rows, duration.toMillis(), outcome}, false, table);
    }

    /** The status of a table that is retrying or has failed. */
    public static Row trouble(String table, String outcome, String message) {
        return Row.made(TROUBLE, new Object[] {table, 0L, 0L, outcome, message}, false, table);
    }

    private static Column text(String name) {
        return new Column(name, ColumnType.STRING);
    }

    private static Column number(String name) {
        return new Column(name, ColumnType.of(ColumnType.Base.LONG));
    }
}
