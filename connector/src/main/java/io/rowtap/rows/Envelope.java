package io.rowtap.rows;

import io.rowtap.format.Cell;
import io.rowtap.format.CharsBuilder;
import io.rowtap.format.Kind;
import io.rowtap.format.Tokens;
import io.rowtap.format.Value;
import io.rowtap.text.Numbers;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a response holds beside its rows. While a large one streams, it is what has been seen so far. */
public final class Envelope {
    private static final int MAX_LOOSE_VALUES = 200;
    private static final int REMARK_CHARS = 400;

    private final List<Probe> probes;
    private final Finding[] found;
    private final Map<DataPath, Cell> loose = new LinkedHashMap<>();
    private final Map<String, String> remarks = new LinkedHashMap<>();
    int documents;
    boolean topIsArray;
    /** Whether the response is of another kind altogether: a lone JSON value, or XML with another root element. */
    boolean foreign;
    /** Whether the row path was followed to its end, or to an empty array on the way. */
    boolean reachedRows;
    /** Whether any column's path led to anything. */
    boolean matchedColumn;

    int records;
    int firstPathRows;

    Envelope(List<Probe> probes) {
        this.probes = probes;
        this.found = new Finding[probes.size()];
        Arrays.setAll(found, index -> new Finding());
    }

    public static Envelope empty() {
        return new Envelope(List.of());
    }

    public Optional<Cell> find(Probe probe) {
        int index = probes.indexOf(probe);
        boolean notTopLevel = probe.purpose() == Probe.Purpose.UNCLAIMED_CONDITION && (topIsArray || documents > 1);
        return index < 0 || notTopLevel ? Optional.empty() : found[index].cell();
    }

    /** The single values outside the rows that no path names, if they were wished for. */
    public Map<DataPath, Cell> looseValues() {
        return Collections.unmodifiableMap(loose);
    }

    /** The start of each text beside the rows that no path names, by its name. */
    public Map<String, String> remarks() {
        return Collections.unmodifiableMap(remarks);
    }

    /** Whether the response has the place where rows go, even if that is empty. */
    public boolean hasRowPath() {
        return reachedRows;
    }

    /** The number of rows at the first row path, which is what offsets count. */
    public int rowCount() {
        return firstPathRows;
    }

    /** Takes a probe's value, and tells whether it marks the current row as deleted. */
    boolean offer(int index, Value value) throws IOException {
        Probe probe = probes.get(index);
        switch (probe.purpose()) {
            case VALUE, LAST_ROW -> {
                if (value.kind() == Kind.NULL) {
                    found[index].forget();
                } else {
                    found[index].keep(value);
                }
            }
            case CONDITION, UNCLAIMED_CONDITION -> {
                if (found[index].kind == null && probe.holds(Cell.of(value))) {
                    found[index].keep(value);
                }
            }
            case DELETION -> {
                return probe.holds(Cell.of(value));
            }
        }
        return false;
    }

    void keepRemark(Tokens in) throws IOException {
        if (remarks.size() < MAX_LOOSE_VALUES && (in.kind() == Kind.STRING || in.kind() == Kind.TEXT)) {
            remarks.put(in.name(), in.text().substring(0, Math.min(in.text().length(), REMARK_CHARS)));
        }
    }

    /** Passes a member that no path names, and keeps the single values in it. */
    void keepLoose(Tokens in, List<String> above) throws IOException {
        keepRemark(in);
        List<String> path = Stream.concat(above.stream(), Stream.of(in.name())).toList();
        if (in.kind() == Kind.OBJECT && loose.size() < MAX_LOOSE_VALUES) {
            while (in.next()) {
                keepLoose(in, path);
            }
            return;
        }
        if (!in.kind().isContainer() && loose.size() < MAX_LOOSE_VALUES) {
            loose.put(DataPath.of(path), Cell.of(in));
        }
        in.skip();
    }

    void forget(int[] indexes) {
        for (int index : indexes) {
            found[index].forget();
        }
    }

    /** A probe's latest value. Each row may bring one, and only the last is asked for. */
    private static final class Finding {
        private final CharsBuilder text = new CharsBuilder();
        /** Null if there is no value. A JSON null is one, where a condition asks for it. */
        private @Nullable Kind kind;

        private Numbers.Decimals decimals = Numbers.Decimals.POINT;

        void keep(Value value) throws IOException {
            kind = value.kind();
            decimals = value.decimals();
            text.set(value.chars());
        }

        void forget() {
            kind = null;
        }

        Optional<Cell> cell() {
            return kind == null ? Optional.empty() : Optional.of(new Cell(kind, text.toString(), decimals));
        }
    }
}
