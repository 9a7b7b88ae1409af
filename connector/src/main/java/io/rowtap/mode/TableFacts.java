package io.rowtap.mode;

import io.rowtap.offset.Cursor;
import io.rowtap.offset.OffsetFields;
import io.rowtap.row.DataModel;
import io.rowtap.row.Layout;
import io.rowtap.row.RowSettings;
import io.rowtap.settings.Settings;
import io.rowtap.slice.SliceSettings;
import io.rowtap.source.Outcome;
import io.rowtap.sql.Queries;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What a mode needs to know of its table.
 *
 * @param declared the columns of its RSD; none if they are inferred
 * @param placesMark whether a request has {@code {{cursor}}}
 * @param dated whether a request has the run's date, and so differs from day to day
 * @param repeatable whether the same replies always give the same rows
 * @param keyed says whether its records have a key
 */
public record TableFacts(
        Layout declared,
        Settings settings,
        boolean placesMark,
        boolean dated,
        boolean repeatable,
        @Nullable Queries queries,
        BooleanSupplier keyed) {
    public boolean limited() {
        return queries != null
                && Math.min(queries.first().limit(), queries.later().limit()) < Long.MAX_VALUE;
    }

    /** Whether a source that has not changed since the last run can be skipped. A run must be one read of it. */
    private boolean keepsBaseline() {
        return repeatable && SliceSettings.anyOf(settings).isEmpty();
    }

    boolean isRelational() {
        return settings.get(RowSettings.DATA_MODEL) == DataModel.RELATIONAL;
    }

    /** Whether a child that is gone or replaced gets a tombstone. */
    public boolean deletesChildren() {
        return settings.find(Modes.DELETES).orElse(true) && isRelational() && keyed.getAsBoolean();
    }

    boolean hasStreams() {
        return SliceSettings.hasStreams(settings);
    }

    Cursor baselineAfter(Outcome.Done last) {
        return keepsBaseline() && last.baseline() != null ? last.baseline().kept() : Cursor.FIRST;
    }

    Cursor baselineIn(OffsetFields stored) {
        return keepsBaseline() ? Cursor.stored(stored.under(Tracker.BASELINE)) : Cursor.FIRST;
    }
}
