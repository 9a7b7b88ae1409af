package io.rowtap.decode;

import io.rowtap.detect.PageSigns;
import io.rowtap.path.DataPath;
import io.rowtap.path.Envelope;
import io.rowtap.path.Probe;
import io.rowtap.text.Numbers;
import io.rowtap.token.Cell;
import io.rowtap.token.Chars;
import io.rowtap.token.CharsBuilder;
import io.rowtap.token.Kind;
import io.rowtap.token.Tokens;
import io.rowtap.token.Value;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers what one walk finds beside the rows. */
final class EnvelopeCollector {
    private static final int MAX_LOOSE_VALUES = 200;
    private static final int MAX_LINKS = 20;
    private static final String MESSAGE = "message";

    private final ProbeValue[] probes;
    private final Map<DataPath, Cell> loose = new LinkedHashMap<>();

    /** The first of each loose value that held anything, as a list on the way to the rows may repeat it. */
    private final Map<DataPath, Cell> firstHeld = new HashMap<>();

    private final Map<DataPath, Cell> inner = new LinkedHashMap<>();

    /** Whether the response is an array or several documents, so that its top-level members are those of rows. */
    boolean topIsList;

    /** Whether the response is of another kind altogether: a lone JSON value, or XML with another root element. */
    boolean foreign;

    /** Whether the row path was followed to its end, or to an empty array on the way. */
    boolean reachedRows;

    /** Whether the list of rows was there, and not null. */
    boolean hasList;

    /** Whether any row was an element of an array. */
    boolean hasListedRows;

    /** Whether any column's path led to anything. */
    boolean matchedColumn;

    /** What the format has left out, although it may be data. */
    List<String> doubts = List.of();

    int records;
    int firstPathRows;

    /** A probe's latest value. Each row may bring one and only the last is asked for, so no string is made of it. */
    private static final class ProbeValue {
        final Probe probe;
        final CharsBuilder text = new CharsBuilder();
        Numbers.Decimals decimals = Numbers.Decimals.POINT;

        /** Null if there is no value. A JSON null is one, where a condition asks for it. */
        @Nullable
        Kind kind;

        ProbeValue(Probe probe) {
            this.probe = probe;
        }
    }

    EnvelopeCollector(List<Probe> probes) {
        this.probes = probes.stream().map(ProbeValue::new).toArray(ProbeValue[]::new);
    }

    Envelope soFar() {
        Map<Probe, Cell> found = new HashMap<>();
        for (ProbeValue value : probes) {
            if (value.kind != null && !(topIsList && value.probe.purpose() == Probe.Purpose.UNCLAIMED_CONDITION)) {
                found.put(value.probe, new Cell(value.kind, value.text.toString(), value.decimals));
            }
        }
        return new Envelope(
                found,
                new LinkedHashMap<>(loose),
                new LinkedHashMap<>(inner),
                reachedRows,
                !hasList && records == 0,
                firstPathRows);
    }

    /** Takes a probe's value, and tells whether it marks the current row as deleted. */
    boolean offer(int index, Value value) throws IOException {
        ProbeValue latest = probes[index];
        Probe.Purpose purpose = latest.probe.purpose();
        boolean condition = purpose == Probe.Purpose.CONDITION || purpose == Probe.Purpose.UNCLAIMED_CONDITION;
        if (purpose == Probe.Purpose.DELETION) {
            return latest.probe.holds(Cell.of(value));
        } else if (!condition || (latest.kind == null && latest.probe.holds(Cell.of(value)))) {
            latest.kind = condition || value.kind() != Kind.NULL ? value.kind() : null;
            latest.decimals = value.decimals();
            Chars text = value.chars();
            latest.text.clear();
            latest.text.append(text.array(), text.start(), text.length());
        }
        return false;
    }

    /** A row starts without the values of the one before. */
    void startRow() {
        for (ProbeValue value : probes) {
            value.kind = value.probe.isInRow() ? null : value.kind;
        }
    }

    /** Takes a flat file's only line as if it were the member {@code message} of an envelope. */
    void keepMessage(String line) throws IOException {
        Cell text = Cell.string(line);
        keep(List.of(MESSAGE), text);
        for (int i = 0; i < probes.length; i++) {
            if (!probes[i].probe.isInRow() && probes[i].probe.path().text().matches("/?" + MESSAGE)) {
                offer(i, text);
            }
        }
    }

    /** What one document says of further rows, the next one answers. */
    void startDocument() {
        loose.clear();
        firstHeld.clear();
    }

    /** A list on the way to the rows has had several elements, so the values in it are about parts of the reply. */
    void endList(List<String> names) {
        List<DataPath.PathStep> list = DataPath.of(names).steps();
        loose.forEach((path, last) -> {
            if (path.steps().size() > list.size()
                    && path.steps().subList(0, list.size()).equals(list)) {
                inner.merge(
                        path,
                        firstHeld.getOrDefault(path, last),
                        (earlier, later) -> earlier.isTrue() ? earlier : later);
            }
        });
    }

    /** Reads past a value that no path names, and keeps what is in it. */
    void keepLoose(Tokens in, List<String> above, String name) throws IOException {
        if (loose.size() >= MAX_LOOSE_VALUES) {
            in.skip();
            return;
        }
        List<String> path = then(above, name);
        Kind kind = in.kind();
        if (kind == Kind.OBJECT) {
            while (in.next()) {
                keepLoose(in, path, in.name());
            }
        } else if (kind == Kind.ARRAY) {
            Cell first = null;
            for (int count = 0; in.next(); count++) {
                first = first != null ? first : Cell.string(in.kind().isContainer() ? "a list" : "[" + in.text() + "]");
                if (in.kind() == Kind.OBJECT && count < MAX_LINKS) {
                    keepNextLink(in, path);
                } else {
                    in.skip();
                }
            }
            keep(path, first == null ? Cell.string("") : first);
        } else {
            keep(path, Cell.of(in));
            if (kind == Kind.ATTRIBUTED_TEXT) {
                keepNextLink(in, path);
            } else {
                in.skip();
            }
        }
    }

    /** Reads past an element, which may be one such as {@code {"rel": "next", "href": "..."}}. */
    private void keepNextLink(Tokens in, List<String> path) throws IOException {
        boolean isNext = false;
        Cell link = null;
        while (in.next()) {
            if (!in.kind().isContainer()) {
                isNext |= PageSigns.isNextRelation(in.name(), in.text());
                link = PageSigns.namesLink(in.name()) ? Cell.of(in) : link;
            }
            in.skip();
        }
        if (isNext && link != null) {
            keep(then(path, PageSigns.LISTED_LINK), link);
        }
    }

    private void keep(List<String> names, Cell value) {
        DataPath path = DataPath.of(names);
        Cell earlier = loose.put(path, value);
        if (earlier != null && earlier.isTrue()) {
            firstHeld.putIfAbsent(path, earlier);
        }
    }

    private static List<String> then(List<String> path, String name) {
        return Stream.concat(path.stream(), Stream.of(name)).toList();
    }
}
