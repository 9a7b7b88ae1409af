package io.rowtap.plan;

import static java.util.Objects.requireNonNullElse;

import io.rowtap.RowtapException;
import io.rowtap.decode.InferredSchema;
import io.rowtap.mode.Mode;
import io.rowtap.mode.Tracker;
import io.rowtap.mode.TrackerStart;
import io.rowtap.offset.OffsetFields;
import io.rowtap.slice.Slice;
import io.rowtap.slice.SliceSettings;
import io.rowtap.state.PositionCodec;
import io.rowtap.state.SettingsSignature;
import io.rowtap.text.Scope;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** Whether a table can go on from a stored position: one that a user gives it, or its own after an edit. */
public final class PositionChecks {
    private PositionChecks() {}

    /** Refuses an offset that the table could not start from. */
    public static void checkOffset(TablePlan plan, Map<String, ?> offset) {
        if (!offset.containsKey(Tracker.MARK) && !offset.containsKey("version")) {
            throw new RowtapException("an offset is {\"mark\": \"<value>\"}, or null to reset it");
        }
        OffsetFields stored =
                OffsetFields.reading(() -> plan.codec().read(offset)).fields();
        if (stored.has(Tracker.MARK) && !plan.mode().takes(Mode.Feature.MARK)) {
            throw new RowtapException("its mode is " + plan.mode().name() + ", which has no mark");
        }
        checkRunFrom(plan, stored);
    }

    /** What becomes of a table that has run under an earlier plan, as the end of a sentence. Empty if it goes on from where it is. */
    public static Optional<String> effectOfEdit(TablePlan earlier, TablePlan edited) {
        PositionCodec codec = edited.codec();
        PositionCodec.Backfill backfill = codec.backfill();
        SettingsSignature then = earlier.codec().signature();
        if (backfill != null && !earlier.settings().find(RunSettings.RESYNC).equals(Optional.of(backfill.label()))) {
            return Optional.of("is read from " + requireNonNullElse(backfill.from(), "the beginning")
                    + ", as its resync label is new");
        } else if (!edited.settings()
                .get(SliceSettings.SHARDS)
                .equals(earlier.settings().get(SliceSettings.SHARDS))) {
            return Optional.of("is read from the beginning, as its number of shards changes");
        } else if (codec.resyncs()
                && !codec.signature().selectsNoMoreThan(then, earlier.mode().takes(Mode.Feature.MARK))) {
            return Optional.of("is read from the beginning, as what selects its rows changes");
        }
        return Optional.of("will fail, as its mark is for " + then.scope() + ". Give it a new resync label")
                .filter(unused -> earlier.mode().takes(Mode.Feature.MARK)
                        && !then.scope().equals(codec.signature().scope()));
    }

    /** Goes as far as a run from this state would without a request. */
    static void checkRunFrom(TablePlan plan, OffsetFields stored) {
        Tracker tracker = OffsetFields.reading(() -> plan.mode().tracker(TrackerStart.of(stored)));
        tracker.startRun(
                new Tracker.RunStart(plan.knownColumns(new InferredSchema()), Instant.now(), Instant::now, false));
        tracker.request(Scope.EMPTY, Slice.ONLY_STREAM);
    }
}
