package io.rowtap.row;

import com.dynatrace.hash4j.hashing.HashSink;
import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.rowtap.token.Cell;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One row's typed values. A bad row is a row too, with a problem, so that it keeps its place among the others. */
public final class Row {
    /** Fingerprints are stored in offsets, so this algorithm is part of their format. */
    public static final Hasher64 HASH = Hashing.komihash5_0();

    /** Where rows were read. */
    public interface Provenance {
        String describe(int ordinal);

        /** The row as the source wrote it, if that can still be had. */
        default @Nullable String sourceText(int ordinal) {
            return null;
        }
    }

    private final Layout layout;
    private final @Nullable Object[] values;
    private final boolean deleted;
    private final @Nullable String problem;
    private final Provenance origin;
    private final int ordinal;
    private long weight = 256;

    public Row(
            Layout layout,
            @Nullable Object[] values,
            boolean deleted,
            @Nullable String problem,
            Provenance origin,
            int ordinal) {
        this.layout = layout;
        this.values = values;
        this.deleted = deleted;
        this.problem = problem;
        this.origin = origin;
        this.ordinal = ordinal;
    }

    /** A row that comes from no response. */
    public static Row made(Layout layout, @Nullable Object[] values, boolean deleted, String place) {
        Row row = new Row(layout, values, deleted, null, ordinal -> place, 0);
        row.weight += Stream.of(values)
                .mapToLong(value -> value instanceof String text ? text.length() : 0)
                .sum();
        return row;
    }

    public Row with(Layout otherLayout, @Nullable Object[] otherValues) {
        Row other = new Row(otherLayout, otherValues, deleted, problem, origin, ordinal);
        other.weight = weight;
        return other;
    }

    Row with(Layout otherLayout) {
        return with(otherLayout, values);
    }

    /** With its times as its record carries them. Marks and fingerprints go by all their digits. */
    public Row asSent() {
        return with(
                layout,
                IntStream.range(0, layout.columns().size())
                        .mapToObj(this::sentValue)
                        .toArray());
    }

    private @Nullable Object sentValue(int column) {
        Object value = get(column);
        int lost = TimePrecision.lostNanos(value, layout.columns().get(column).type());
        return value instanceof Temporal time && lost != 0 ? time.minus(lost, ChronoUnit.NANOS) : value;
    }

    /** The first problem is the one that is reported. */
    public Row withProblem(String cause) {
        return problem != null ? this : new Row(layout, values, deleted, cause, origin, ordinal);
    }

    void weigh(long bytes) {
        weight = bytes;
    }

    /** A rough size in bytes, once the row is ready to send. */
    public long weight() {
        return weight;
    }

    public Layout layout() {
        return layout;
    }

    public @Nullable Object get(int column) {
        return column < values.length ? values[column] : null;
    }

    /** Whether the row stands for the deletion of its key. */
    public boolean deleted() {
        return deleted;
    }

    public @Nullable String problem() {
        return problem;
    }

    /** The number of its element in the reply. The rows that one element gives have the same. */
    public int ordinal() {
        return ordinal;
    }

    public String place() {
        return origin.describe(ordinal);
    }

    public String sourceText() {
        String text = origin.sourceText(ordinal);
        return text != null ? text : json();
    }

    /** The values as a JSON object, with exact numbers and ISO dates. */
    public String json() {
        StringJoiner members = new StringJoiner(",", "{", "}");
        for (int i = 0; i < layout.columns().size(); i++) {
            members.add(Cell.string(layout.columns().get(i).name()).json() + ":"
                    + Conversions.cell(get(i)).json());
        }
        return members.toString();
    }

    /** A hash of the values. Nulls add nothing, so it stays the same when the table gains a column. */
    public long fingerprint(HashStream64 hash) {
        hash.reset().putBoolean(deleted);
        for (int i = 0; i < values.length; i++) {
            put(hash, i);
        }
        return (problem == null ? hash : hash.putString(sourceText())).getAsLong();
    }

    /** A hash of some columns' values. */
    public long fingerprint(HashStream64 hash, int[] columns) {
        hash.reset();
        for (int column : columns) {
            put(hash, column);
        }
        return hash.getAsLong();
    }

    private void put(HashStream64 hash, int column) {
        Object value = get(column);
        if (value != null) {
            hashValue(hash.putInt(column), value);
        }
    }

    /** How a value goes into fingerprints and generated ids, which are stored. */
    public static void hashValue(HashSink hash, Object value) {
        if (value instanceof String text) {
            hash.putString(text);
        } else if (value instanceof Long number) {
            hash.putLong(number);
        } else if (value instanceof Instant time) {
            hash.putLong(time.getEpochSecond()).putInt(time.getNano());
        } else if (value instanceof Double number) {
            hash.putDouble(number);
        } else if (value instanceof Boolean flag) {
            hash.putBoolean(flag);
        } else {
            hash.putString(value.toString());
        }
    }
}
