package io.rowtap.sent;

import static java.util.Objects.requireNonNull;

import io.rowtap.keyed.BytesReader;
import io.rowtap.keyed.BytesWriter;
import io.rowtap.keyed.EntryKind;
import io.rowtap.keyed.KeyedState;
import io.rowtap.row.Column;
import io.rowtap.row.ColumnType;
import io.rowtap.row.Layout;
import io.rowtap.row.Row;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Under {@code Relational}, remembers the children of each top row, so that one which is gone or replaced gets a
 * tombstone. A top row's entry has the number of its children, and each child has an entry under its number. Another
 * names its top row, as a child with an id of its own can move.
 */
public final class Children {
    /** The version of a child that was sent as a tombstone, and so needs none when it goes. */
    private static final long FLAGGED_VERSION = 1;

    private record ChildId(String table, String id) {}

    private record Child(ChildId name, long version) {}

    private final KeyedState state;
    private final boolean deletes;
    private final Consumer<Row> tombstones;
    private final BytesWriter key = new BytesWriter();
    private final BytesWriter value = new BytesWriter();
    private final Map<String, Layout> keyLayouts = new HashMap<>();
    /** The current top row's children as they are stored, and the numbers of those that it has given. */
    private final List<Child> known = new ArrayList<>();

    private final Map<ChildId, Integer> numbers = new HashMap<>();
    private final BitSet given = new BitSet();
    private long parent;
    private boolean open;
    private boolean wasKnown;

    /** @param tombstones is given each child that has gone, when the state no longer has it */
    public Children(Remembered start, boolean deletes, Consumer<Row> tombstones) {
        this.state = start.state();
        this.deletes = deletes;
        this.tombstones = tombstones;
        if (start.distrusted()) {
            state.forEach(EntryKind.CHILD, this::forgetVersion);
        }
    }

    /** Only the entry of a child has a version. The one that names its top row has no number, and that of a top row has 0. */
    private void forgetVersion(BytesWriter entry, BytesReader parts) {
        parts.hash();
        if (entry.length() > 1 + Long.BYTES && parts.count() > 0) {
            BytesReader stored = requireNonNull(state.get(entry));
            state.put(
                    entry, value.clear().text(stored.text()).text(stored.text()).hash(SentRows.UNKNOWN_VERSION));
        }
    }

    /** Starts on a top row, whose children follow it. A flagged one's tombstone goes first, so what it leaves to do is stored. */
    public void begin(Row top) {
        load(hashOf(idOf(top)));
        if (deletes && top.deleted() && known.stream().anyMatch(child -> child.version != FLAGGED_VERSION)) {
            state.put(flaggedEntry(), value.clear().oneByte(1));
        }
    }

    private void load(long top) {
        parent = top;
        known.clear();
        numbers.clear();
        given.clear();
        BytesReader count = state.get(entryOf(0));
        wasKnown = count != null;
        for (long number = count == null ? 0 : count.count(); known.size() < number; ) {
            BytesReader stored = state.get(entryOf(known.size() + 1));
            Child child = stored == null
                    ? new Child(new ChildId("", ""), 0)
                    : new Child(new ChildId(stored.text(), stored.text()), stored.hash());
            numbers.put(child.name, known.size());
            known.add(child);
        }
        open = true;
    }

    /** Starts on a top row that the sink lacks. That is stored at once, so its children count as unsent even after a crash. */
    public void beginAbsent(Row top) {
        begin(top);
        if (!wasKnown) {
            writeCount();
            wasKnown = true;
        }
    }

    /** Remembers a child. How it compares is unknown unless its top row's children had been remembered before. */
    public Comparison add(Row child, long version) {
        if (!open) {
            return Comparison.UNKNOWN;
        }
        if (child.problem() != null) {
            // Its id may have changed with its bad value, so any that is missing could be this one.
            given.set(0, known.size());
        }
        Child now = new Child(idOf(child), child.deleted() && child.problem() == null ? FLAGGED_VERSION : version);
        int number = numbers.computeIfAbsent(now.name, name -> known.size());
        boolean differs = number == known.size() || known.get(number).version != now.version;
        given.set(number);
        if (differs) {
            write(number, now);
        }
        BytesReader owner = state.get(ownerOf(now.name));
        boolean moved = owner == null || owner.hash() != parent;
        if (moved) {
            state.put(key, value.clear().hash(parent));
        }
        return !wasKnown ? Comparison.UNKNOWN : differs || moved ? Comparison.DIFFERS : Comparison.SAME;
    }

    /** Is told of a child that was dealt with before its page was read again. */
    public void keep(Row child) {
        Optional.ofNullable(numbers.get(idOf(child))).ifPresent(given::set);
    }

    /** All children of the top row have been given. */
    public void end() {
        if (!open) {
            return;
        }
        for (int number = known.size() - 1; number >= 0; number--) {
            if (!given.get(number)) {
                remove(number);
            }
        }
        if (!wasKnown && known.isEmpty()) {
            writeCount();
        }
        if (state.get(flaggedEntry()) != null) {
            state.remove(key);
        }
        open = false;
    }

    /** Leaves the top row unfinished, as its page will be read again. */
    public void abandon() {
        open = false;
    }

    /** A deleted top row takes its children along. */
    public void removeAll(Row top) {
        removeAll(hashOf(idOf(top)));
    }

    /** Removes the children of each flagged row that was broken off after its tombstone, and has not come again since. */
    public void removeOrphans() {
        if (state.count(EntryKind.FLAGGED) > 0) {
            state.forEach(EntryKind.FLAGGED, (entry, parts) -> removeAll(parts.hash()));
        }
    }

    private void removeAll(long top) {
        load(top);
        end();
        state.remove(entryOf(0));
    }

    private void remove(int number) {
        Child gone = known.get(number);
        Child last = known.remove(known.size() - 1);
        if (number < known.size()) {
            write(number, last);
        }
        state.remove(entryOf(known.size() + 1));
        writeCount();
        BytesReader owner = state.get(ownerOf(gone.name));
        boolean moved = owner != null && owner.hash() != parent;
        if (owner != null && !moved) {
            state.remove(key);
        }
        if (deletes && !moved && gone.version != FLAGGED_VERSION && !gone.name.id.isEmpty()) {
            Layout layout = keyLayouts.computeIfAbsent(
                    gone.name.table,
                    table -> new Layout(table, List.of(new Column("_id", ColumnType.STRING).named("_id", true))));
            tombstones.accept(Row.made(layout, new Object[] {gone.name.id}, true, "a child that has gone"));
        }
    }

    private void write(int number, Child child) {
        value.clear().text(child.name.table).text(child.name.id).hash(child.version);
        state.put(entryOf(number + 1), value);
        if (number < known.size()) {
            known.set(number, child);
        } else {
            known.add(child);
            writeCount();
        }
    }

    private void writeCount() {
        state.put(entryOf(0), value.clear().count(known.size()));
    }

    private BytesWriter flaggedEntry() {
        return key.key(EntryKind.FLAGGED).hash(parent);
    }

    private BytesWriter entryOf(int number) {
        return key.key(EntryKind.CHILD).hash(parent).count(number);
    }

    private BytesWriter ownerOf(ChildId child) {
        return key.key(EntryKind.CHILD).hash(hashOf(child));
    }

    private static ChildId idOf(Row row) {
        return new ChildId(row.layout().table(), String.valueOf(row.get(0)));
    }

    private static long hashOf(ChildId row) {
        return Row.HASH.hashCharsToLong(row.table + "/" + row.id);
    }
}
