package io.rowtap.sent;

import io.rowtap.row.Layout;
import io.rowtap.row.LayoutCache;
import io.rowtap.row.Row;
import io.rowtap.sql.Queries;
import io.rowtap.text.Numbers;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Fingerprints the version of a row: the source's values that its output or WHERE reads. Neither the order of columns,
 * nor a column that is null, nor a widened type changes a fingerprint. They are stored, so this must never change.
 */
public final class RowVersions {
    /** A hash of each column's name, and the columns that count. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Names(long[] hashes, int[] counted, int[] keys) {}

    private final long statement;
    private final LayoutCache<Names> ofSent = new LayoutCache<>(
            layout -> namesOf(layout, IntStream.range(0, layout.columns().size())));
    private final @Nullable LayoutCache<Names> ofRead;

    public RowVersions(@Nullable Queries queries) {
        this.ofRead = queries == null
                ? null
                : new LayoutCache<>(layout -> namesOf(layout, IntStream.of(queries.columnsRead(layout))));
        this.statement = queries == null ? 0 : hash(queries.first().selection());
    }

    /**
     * The fingerprint of a row.
     *
     * @param read the row as it was read
     * @param ready the same row as it would be sent
     */
    public long of(Row read, Row ready) {
        long values = ofRead == null ? sumOfCounted(ready, ofSent) : sumOfCounted(read, ofRead);
        String problem = ready.problem();
        return mix(
                values + statement,
                mix(hash(ready.layout().table()), problem != null ? hash(problem) : ready.deleted() ? 1 : 0));
    }

    public boolean isKeyed(Row ready) {
        return ofSent.get(ready.layout()).keys.length > 0 && ready.problem() == null;
    }

    public long keyOf(Row ready) {
        Names names = ofSent.get(ready.layout());
        return mix(sum(ready, names.hashes, names.keys), hash(ready.layout().table()));
    }

    /** What tells a row from the others of one list: its key, or else the fingerprint. */
    public long identityOf(Row row, long fingerprint) {
        return isKeyed(row) ? keyOf(row) : fingerprint;
    }

    /** A column that drift has added counts in the place of the one that it took over from. */
    private static Names namesOf(Layout layout, IntStream counted) {
        Set<Integer> superseded = layout.superseded();
        return new Names(
                IntStream.range(0, layout.columns().size())
                        .mapToLong(column -> hash(
                                layout.columns().get(layout.originOf(column)).name()))
                        .toArray(),
                counted.filter(column -> !superseded.contains(column)).toArray(),
                layout.keyIndexes());
    }

    private static long sumOfCounted(Row row, LayoutCache<Names> cache) {
        Names names = cache.get(row.layout());
        return sum(row, names.hashes, names.counted);
    }

    private static long sum(Row row, long[] names, int[] columns) {
        long sum = 0;
        for (int column : columns) {
            Object value = row.get(column);
            sum += value == null ? 0 : mix(names[column], valueHash(value));
        }
        return sum;
    }

    /** The long 3, the double 3.0, the decimal 3.00 and the text 3 are one value, and so are a date and its midnight. */
    static long valueHash(Object value) {
        if (value instanceof Long number) {
            return number;
        } else if (value instanceof String text) {
            return textHash(text);
        } else if (value instanceof Instant time) {
            return mix(time.getEpochSecond(), time.getNano());
        } else if (value instanceof LocalDate date) {
            return mix(date.toEpochDay() * 86_400, 0);
        } else if (value instanceof Double number) {
            if (number != Math.rint(number) || Math.abs(number) >= 0x1p63) {
                return mix(Double.doubleToLongBits(number), -1);
            }
            return Math.abs(number) < 1e15
                    ? number.longValue()
                    : BigDecimal.valueOf(number).longValue();
        } else if (value instanceof BigDecimal number) {
            return decimalHash(number);
        }
        return hash(value.toString());
    }

    private static long decimalHash(BigDecimal number) {
        // Up to 15 digits, a double tells any two decimals apart.
        if (number.precision() <= 15 && number.scale() >= 0 && number.scale() < 300) {
            return valueHash(number.doubleValue());
        }
        BigDecimal plain = number.stripTrailingZeros();
        double near = plain.doubleValue();
        if (Math.abs(near) < 0x1p63 && plain.scale() <= 0) {
            return plain.longValue();
        }
        return Double.isFinite(near) && BigDecimal.valueOf(near).compareTo(plain) == 0
                ? valueHash(near)
                : textHash(plain.toPlainString());
    }

    /** Only the very text that a number is written as counts as that number: 7 and 1.5, but not 007 or 1.50. */
    private static long textHash(String text) {
        if (Numbers.isPlain(text, 18, true) && !Numbers.isPadded(text) && !text.equals("-0")) {
            if (text.indexOf('.') < 0) {
                return Long.parseLong(text);
            } else if (text.length() <= 16 && !text.endsWith("0") && !text.endsWith(".")) {
                return valueHash(Double.parseDouble(text));
            }
        }
        return hash(text);
    }

    private static long hash(String text) {
        return Row.HASH.hashCharsToLong(text);
    }

    static long mix(long one, long other) {
        return Row.HASH.hashLongLongToLong(one, other);
    }
}
