package io.rowtap.engine;

import io.rowtap.mode.Tracker;
import io.rowtap.offset.Learned;
import io.rowtap.offset.OffsetFields;
import io.rowtap.slice.Slice;
import io.rowtap.slice.SliceSettings;
import io.rowtap.slice.Slicer;
import io.rowtap.state.SettingsSignature;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parents of one run. They are listed when it starts, and again if one of them turns out to be missing. */
final class Parents implements AutoCloseable {
    /** What a parent's mode needs to go on from its mark. The child keeps it with what it has learned. */
    private static final List<String> OF_MARK = List.of(Tracker.MARK, "highest");

    /** The parent's settings that its mark was made under. */
    private static final String SETTINGS = "settings";

    private final TableParts table;
    private final Instant due;
    private final Learned ownMark;
    private boolean movesMark;
    private final List<ParentRows> atStart;
    private List<ParentRows> fresh = List.of();
    private @Nullable Set<Long> stillThere;

    Parents(TableParts table, Instant due) {
        this.table = table;
        this.due = due;
        this.ownMark = table.session().learned().under("parent.");
        this.movesMark = table.plan().asksParentByMark() && !table.checkpoints().sweeps();
        OffsetFields start = new OffsetFields();
        if (movesMark && ownMark.get(SETTINGS).equals(signature())) {
            OF_MARK.forEach(field -> start.put(field, ownMark.get(field)));
        }
        this.atStart = open(movesMark ? Optional.of(start) : Optional.empty());
    }

    private String signature() {
        SettingsSignature ofParent = table.plan().parents().get(0).codec().signature();
        return ofParent.rows() + " " + ofParent.scope();
    }

    /** The next run is to list the same parents again. */
    void holdMark() {
        movesMark = false;
    }

    private List<ParentRows> open(Optional<OffsetFields> start) {
        return table.plan().parents().stream()
                .map(parent -> new ParentRows(parent, table, start))
                .toList();
    }

    /** Empty once all are read; else how long to wait before calling again. */
    Optional<Duration> list() {
        return read(atStart);
    }

    private Optional<Duration> read(List<ParentRows> listings) {
        return listings.stream().flatMap(listing -> listing.read(due).stream()).findFirst();
    }

    boolean mayLackSome() {
        return atStart.stream().anyMatch(ParentRows::mayLackSome);
    }

    /** One stream for each combination of parents and foreach values. */
    Slicer streams() {
        return streamsOf(atStart);
    }

    private Slicer streamsOf(List<ParentRows> listings) {
        Slicer all = listings.stream().map(Slicer.class::cast).reduce(Slicer.NONE, Slicer::then);
        var foreach = table.plan().settings().find(SliceSettings.FOREACH);
        return foreach.map(values -> all.then(values.asStreams())).orElse(all);
    }

    Recovery.ParentState stateOf(Slice slice, Recovery.ParentState unlessGone) {
        return atStart.isEmpty()
                ? Recovery.ParentState.NONE
                : stillThere != null && !stillThere.contains(slice.stream()) ? Recovery.ParentState.GONE : unlessGone;
    }

    /** Lists the parents again. Empty once that is done; else how long to wait before calling again. */
    Optional<Duration> relist() {
        fresh = fresh.isEmpty() ? open(Optional.empty()) : fresh;
        Optional<Duration> wait = read(fresh);
        if (wait.isEmpty()) {
            Set<Long> found = new HashSet<>();
            streamsOf(fresh).each(Slice.WHOLE, stream -> {
                found.add(stream.stream());
                return true;
            });
            fresh.forEach(ParentRows::close);
            fresh = List.of();
            stillThere = found;
        }
        return wait;
    }

    /** The children of all that were listed have been read, so the parent's mark may move. */
    void complete() {
        if (movesMark) {
            ownMark.put(SETTINGS, signature());
            OffsetFields after = atStart.get(0).stateAfter();
            OF_MARK.forEach(field -> ownMark.put(field, after.text(field).orElse("")));
        }
    }

    @Override
    public void close() {
        atStart.forEach(ParentRows::close);
        fresh.forEach(ParentRows::close);
    }
}
