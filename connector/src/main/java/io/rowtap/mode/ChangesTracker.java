package io.rowtap.mode;

import io.rowtap.keyed.EntryKind;
import io.rowtap.keyed.Format1Keys;
import io.rowtap.offset.Bookmark;
import io.rowtap.offset.OffsetFields;
import io.rowtap.offset.Stamp;
import io.rowtap.row.Row;
import io.rowtap.sent.Comparison;
import io.rowtap.sent.SentRows;
import io.rowtap.source.Outcome;
import io.rowtap.source.ReadRequest;
import io.rowtap.text.Scope;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Sends the rows that differ from what was last sent under their keys. */
final class ChangesTracker extends Tracker {
    private final SentRows rows;
    private final TrackerStart start;
    /** What the next run stores of format 1's segments: that they have been taken over, or their deletion once no offset needs them. */
    private List<Stamp> ofFormat1 = List.of();

    ChangesTracker(TableFacts table, List<Map<String, String>> format1, TrackerStart start) {
        super(table, start, true);
        this.start = start;
        this.rows = keyed.rows().orElseThrow();
        Format1Keys old = new Format1Keys(format1, start.others());
        // In format 1, a table whose first run is under way has segments and no offset of its own.
        if (start.fields().asMap().isEmpty()
                ? old.wereTakenOver()
                : !start.fields().has(FORMAT_1)) {
            ofFormat1 = old.stored().stream()
                    .map(partition -> new Stamp(partition, null))
                    .toList();
        } else if (!old.stored().isEmpty()) {
            rows.adopt(old);
            ofFormat1 = old.wereTakenOver()
                    ? List.of()
                    : List.of(Format1Keys.takenOver(table.declared().table()));
        }
        start.state().keepOnly(EntryKind.VERSION, any -> false);
    }

    @Override
    public void startRun(RunStart run) {
        rows.startCount(run.resumed());
        ofFormat1.forEach(start.records()::store);
        ofFormat1 = List.of();
    }

    @Override
    public ReadRequest request(Scope scope, long stream) {
        return ReadRequest.of(scope).verifying(absences.isNeeded());
    }

    @Override
    public boolean admit(Row read, Row ready) {
        return keyed.add(ready, versions.of(read, ready)) != Comparison.SAME;
    }

    @Override
    public Supplier<OffsetFields> snapshot() {
        return keyed.snapshot();
    }

    @Override
    public Loss completeRun(Outcome.Done last, Bookmark at) {
        return keyed.endCount(() -> {}) ? Loss.CORRECTNESS : Loss.NOTHING;
    }
}
