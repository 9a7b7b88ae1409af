package io.rowtap.mode;

import static java.util.Objects.requireNonNull;

import io.rowtap.keyed.EntryKind;
import io.rowtap.offset.OffsetFields;
import io.rowtap.row.Row;
import io.rowtap.row.TopRows;
import io.rowtap.sent.Children;
import io.rowtap.sent.Comparison;
import io.rowtap.sent.SentRows;
import io.rowtap.settings.Settings;
import io.rowtap.slice.SliceSettings;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Compares rows with what was sent under their keys: top rows by {@link SentRows}, and their children by {@link Children}. */
final class KeyedRows {
    private final @Nullable SentRows rows;
    private final @Nullable Children children;
    private final Consumer<Row> tombstones;
    private final TopRows tops = new TopRows();
    private Comparison ofTop = Comparison.UNKNOWN;

    /** @param everyKey whether each top row's version is remembered */
    KeyedRows(TableFacts table, TrackerStart start, boolean everyKey) {
        Settings settings = table.settings();
        boolean asked = settings.find(Modes.DELETES).orElse(false);
        boolean follow = table.deletesChildren();
        this.tombstones = start.records()::tombstone;
        this.rows = everyKey ? new SentRows(start.remembered(), asked, settings.get(SliceSettings.SHARDS) > 1) : null;
        this.children = follow || (everyKey && table.isRelational())
                ? new Children(start.remembered(), follow, tombstones)
                : null;

        start.state().keepOnly(EntryKind.ROW, any -> rows != null);
        start.state().keepOnly(EntryKind.CHILD, any -> children != null);
        start.state().keepOnly(EntryKind.FLAGGED, any -> children != null);
    }

    Optional<SentRows> rows() {
        return Optional.ofNullable(rows);
    }

    boolean lastWasChild() {
        return children != null && tops.lastWasChild();
    }

    boolean isIdle() {
        return rows == null && children == null;
    }

    /** Is told of each row before anything else is, so that the tombstones of one top row go before the next. */
    void before(Row read) {
        if (children != null && !tops.isChild(read)) {
            children.end();
        }
    }

    /** Remembers a row that the run has asked for. */
    Comparison add(Row ready, long version) {
        return add(ready, version, 0, SentRows.Occasion.OFFERED);
    }

    /** The same under a mark. The children of a top row that is outdated, or has come back, are so too. */
    Comparison add(Row ready, long version, long rank, SentRows.Occasion occasion) {
        if (children != null && tops.lastWasChild()) {
            Comparison last = children.add(ready, version);
            boolean asTop = ofTop == Comparison.OUTDATED || ofTop == Comparison.ABSENT;
            return asTop ? ofTop : last;
        }
        ofTop = rows == null ? Comparison.UNKNOWN : rows.add(ready, version, rank, occasion);
        if (children != null && ready.problem() == null) {
            if (ofTop == Comparison.ABSENT) {
                children.beginAbsent(ready);
            } else if (ofTop != Comparison.OUTDATED) {
                children.begin(ready);
            }
        }
        return ofTop;
    }

    /** Is told of a row that was dealt with before its page was read again, and that the run had asked for. */
    void again(Row read) {
        if (children != null && tops.lastWasChild()) {
            children.keep(read);
        } else if (children != null && read.problem() == null) {
            ofTop = ofTop == Comparison.OUTDATED ? Comparison.UNKNOWN : ofTop;
            children.begin(read);
        }
    }

    /** @param whole false if the page was broken off */
    void endPage(boolean whole) {
        if (children != null && whole) {
            children.end();
        } else if (children != null) {
            children.abandon();
        }
    }

    void removeOrphans() {
        if (children != null) {
            children.removeOrphans();
        }
    }

    /** Ends a run that has read everything, and says whether its state must be stored. */
    boolean endCount(Runnable deleted) {
        return requireNonNull(rows)
                .endCount(top -> Optional.ofNullable(children).ifPresent(all -> all.removeAll(top)), top -> {
                    deleted.run();
                    tombstones.accept(top);
                });
    }

    Supplier<OffsetFields> snapshot() {
        return rows == null ? OffsetFields::new : rows.snapshot();
    }
}
