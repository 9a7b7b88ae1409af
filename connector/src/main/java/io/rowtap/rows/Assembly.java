package io.rowtap.rows;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.rowtap.RowtapException;
import io.rowtap.format.Cell;
import io.rowtap.format.Format;
import io.rowtap.format.Kind;
import io.rowtap.text.Escaping;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** Turns records into rows: it adds the values of the frames around them, and joins the frames nested in them. */
final class Assembly {
    private static final int MAX_JOIN = 1_000_000;

    private final PathTree tree;
    private final Row.Origin origin;

    Assembly(PathTree tree, Row.Origin origin) {
        this.tree = tree;
        this.origin = origin;
    }

    /** How many rows a record gives. */
    static long rowCount(Frame frame) {
        long count = 1;
        if (frame.nested != null) {
            for (List<Frame> siblings : frame.nested.values()) {
                count *= siblings.stream().mapToLong(Assembly::rowCount).sum();
                if (count > MAX_JOIN) {
                    throw new RowtapException("joining the row paths of one record gives more than a million rows. "
                            + "Set data.model to Relational, or list fewer paths in repeat.element");
                }
            }
        }
        return count;
    }

    void assemble(Frame record, Consumer<Row> rows) {
        settle(record);
        for (Frame outer = record.parent; outer != null && outer.parent != null; outer = outer.parent) {
            copy(requireNonNullElse(outer.scouted, outer), record);
        }
        if (record.nested == null) {
            rows.accept(new Row(
                    tree.shape.layout(), record.values, record.deleted, record.problem, origin, record.ordinal));
        } else {
            join(record, new ArrayDeque<>(List.of(List.of(record))), new ArrayDeque<>(), rows);
        }
    }

    /** Picks one frame from each open group in turn. A parent with no children opens no group, and so keeps its row. */
    private void join(Frame record, Deque<List<Frame>> groups, Deque<Frame> picked, Consumer<Row> rows) {
        List<Frame> group = groups.pollFirst();
        if (group == null) {
            Frame joined = new Frame(record.level, null, 0);
            joined.values = record.values.clone();
            picked.forEach(frame -> copy(frame, joined));
            rows.accept(new Row(
                    tree.shape.layout(), joined.values, joined.deleted, joined.problem, origin, record.ordinal));
            return;
        }
        for (Frame frame : group) {
            Collection<List<Frame>> children = frame.nested == null ? List.of() : frame.nested.values();
            groups.addAll(children);
            picked.addLast(frame);
            join(record, groups, picked, rows);
            picked.removeLast();
            children.forEach(unused -> groups.removeLast());
        }
        groups.addFirst(group);
    }

    private void copy(Frame from, Frame to) {
        settle(from);
        for (int column : from.level.columns) {
            to.values[column] = from.values[column];
        }
        to.deleted |= from.deleted;
        if (from.problem != null) {
            to.fail(from.problem);
        }
    }

    /** A path that led to several values gives them all, as a list. */
    private void settle(Frame frame) {
        if (frame.pending == null) {
            return;
        }
        frame.pending.forEach((index, cells) -> {
            Column column = tree.columns[index];
            Cell value = cells.size() == 1 ? cells.get(0) : new Cell(Kind.ARRAY, list(column, cells));
            try {
                frame.values[index] = tree.shape.conversions().convert(column.type(), value);
            } catch (Misfit misfit) {
                frame.fail(
                        cells.size() == 1
                                ? misfit.in(column, value.text(), "")
                                : "the path " + column.path() + " of column " + column.name()
                                        + " goes through a list and finds several values, "
                                        + RowtapException.excerpt(value.text())
                                        + ". Give it an index, add the list to repeat.element, or set column.type."
                                        + column.name() + " to string");
            }
        });
        frame.pending = null;
    }

    private String list(Column column, List<Cell> cells) {
        if (tree.syntax != Format.Syntax.XML) {
            return cells.stream().map(Cell::json).collect(joining(",", "[", "]"));
        }
        String tag = column.path().text().replaceAll(".*[/@:]|\\W+$", "");
        return cells.stream()
                .map(cell -> cell.kind().isContainer()
                        ? cell.text()
                        : "<" + tag + ">" + Escaping.xml(cell.text()) + "</" + tag + ">")
                .collect(joining());
    }
}
