package io.rowtap.decode;

import static java.util.stream.Collectors.toSet;

import io.rowtap.path.DataPath;
import io.rowtap.row.Column;
import io.rowtap.row.ColumnType;
import io.rowtap.row.FieldNames;
import io.rowtap.row.Layout;
import io.rowtap.row.LayoutCache;
import io.rowtap.row.Row;
import io.rowtap.row.TimePrecision;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a time that no RSD declares a sibling {@code <name>_nanos}, from its first value on that is finer than a millisecond. A table that is to keep its columns gets a warning in its place. This is the last thing that is done to a
 * row, so the sibling is no part of its version or its id.
 */
public final class NanoColumns {
    public static final String SUFFIX = "_nanos";

    /** The times of one layout that get a sibling here, and those that have needed neither that nor a warning. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Times(Layout output, int[] fine, int[] coarse) {}

    private final @Nullable InferredSchema inferred;
    private final Set<DataPath> declared;
    private final Runnable changed;
    private final Consumer<String> warnings;
    private final Set<DataPath> warnedOf = new HashSet<>();
    private final LayoutCache<Times> known = new LayoutCache<>(this::timesOf);

    /**
     * @param inferred null if the table gets no columns beyond the declared ones
     * @param changed is run when a column has got its sibling, before any row has that
     */
    public NanoColumns(
            Layout declared, @Nullable InferredSchema inferred, Runnable changed, Consumer<String> warnings) {
        this.declared = declared.columns().stream().map(Column::path).collect(toSet());
        this.inferred = inferred;
        this.changed = changed;
        this.warnings = warnings;
    }

    /** The sibling of a time, as an RSD declares it. */
    public static Column siblingOf(Column time) {
        return new Column(
                time.name() + SUFFIX,
                ColumnType.of(ColumnType.Base.LONG),
                false,
                time.path().forNanos());
    }

    public Row apply(Row row) {
        List<Column> columns = row.layout().columns();
        Times times = known.get(row.layout());
        for (int column : times.coarse) {
            if (TimePrecision.lostNanos(row.get(column), columns.get(column).type()) != 0) {
                foundFine(columns.get(column));
                return apply(row);
            }
        }
        if (times.fine.length == 0) {
            return row;
        }
        @Nullable Object[] values = new Object[times.output.columns().size()];
        Arrays.setAll(values, i -> {
            int time = i < columns.size() ? -1 : times.fine[i - columns.size()];
            return time < 0
                    ? row.get(i)
                    : row.get(time) == null
                            ? null
                            : (Object) (long) TimePrecision.lostNanos(
                                    row.get(time), columns.get(time).type());
        });
        return row.with(times.output, values);
    }

    private void foundFine(Column time) {
        if (inferred != null && !declared.contains(time.path())) {
            inferred.addFineTime(time.path());
            changed.run();
        } else {
            warnedOf.add(time.path());
            String sibling =
                    declared.contains(time.path()) && time.path().fact().isEmpty()
                            ? "add a long column with the path " + time.path().forNanos() + " to the RSD, or "
                            : "";
            warnings.accept("the times in column " + time.name() + " are cut to the millisecond. To keep their digits, "
                    + sibling + "set time.precision to microseconds, which changes the column's type. To accept the "
                    + "cut, set it to milliseconds");
        }
        known.clear();
    }

    /** Whether a time's further digits are sent in a column of their own, are of no interest, or have been warned of. */
    private boolean isSettled(DataPath time, List<Column> columns) {
        return warnedOf.contains(time)
                || time.fact().equals(Optional.of(DataPath.FILE_TIME))
                || (declared.contains(time)
                        && columns.stream()
                                .anyMatch(other -> other.path()
                                        .steps()
                                        .equals(time.forNanos().steps())));
    }

    private Times timesOf(Layout layout) {
        List<Column> columns = layout.columns();
        int[] all = IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).type().hasTimeOfDay()
                        && !isSettled(columns.get(i).path(), columns))
                .toArray();
        IntPredicate isFine = i -> inferred != null
                && !declared.contains(columns.get(i).path())
                && inferred.isFineTime(columns.get(i).path());
        int[] fine = IntStream.of(all).filter(isFine).toArray();
        List<String> names = FieldNames.of(
                Stream.concat(
                                layout.names().stream(),
                                IntStream.of(fine).mapToObj(i -> columns.get(i).name() + SUFFIX))
                        .toList(),
                false);
        Stream<Column> siblings =
                names.stream().skip(columns.size()).map(name -> new Column(name, ColumnType.of(ColumnType.Base.LONG)));
        return new Times(
                new Layout(
                        layout.table(),
                        Stream.concat(columns.stream(), siblings).toList()),
                fine,
                IntStream.of(all).filter(isFine.negate()).toArray());
    }
}
