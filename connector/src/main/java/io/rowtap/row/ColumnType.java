package io.rowtap.row;

import static java.util.Objects.requireNonNullElse;

import io.rowtap.RowtapException;
import io.rowtap.text.Dates;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A column's type. Decimals have a precision and a scale, times a precision if they are sent in microseconds, and
 * dates an order of day and month.
 *
 * @param guessed whether it is an inferred number type, which refuses 007 where a declared one reads 7
 * @param unit the currency or percent sign that a number type was inferred with, so that it refuses any other; else empty
 */
public record ColumnType(Base base, int precision, int scale, Dates.Order order, boolean guessed, String unit) {
    public static final int DEFAULT_PRECISION = 38;
    public static final int DEFAULT_SCALE = 18;
    public static final ColumnType STRING = of(Base.STRING);

    private static final int MICRO_DIGITS = 6;
    private static final Pattern SIZED = Pattern.compile("(?:decimal|numeric)\\( *(\\d{1,4}) *(?:, *(\\d{1,4}) *)?\\)");

    /** In a row these are a String, Long, Double, BigDecimal, Boolean, LocalDate, LocalTime and Instant. */
    public enum Base {
        STRING,
        LONG,
        DOUBLE,
        DECIMAL,
        BOOLEAN,
        DATE,
        TIME,
        DATETIME;

        public boolean isNumeric() {
            return this == LONG || this == DOUBLE || this == DECIMAL;
        }

        /** The one of the two that the other widens to: long, decimal, double; and date, datetime. */
        public Optional<Base> wider(Base other) {
            return Stream.of(List.of(this), List.of(LONG, DECIMAL, DOUBLE), List.of(DATE, DATETIME))
                    .filter(ladder -> ladder.contains(this) && ladder.contains(other))
                    .map(ladder -> ladder.indexOf(this) > ladder.indexOf(other) ? this : other)
                    .findFirst();
        }
    }

    public ColumnType(Base base, Dates.Order order) {
        this(base, 0, 0, order, false, "");
    }

    public ColumnType asGuess() {
        return new ColumnType(base, precision, scale, order, base.isNumeric(), unit);
    }

    public ColumnType withUnit(String sign) {
        return new ColumnType(base, precision, scale, order, guessed, sign);
    }

    boolean isWhole() {
        return base == Base.LONG || (base == Base.DECIMAL && scale == 0);
    }

    public boolean hasTimeOfDay() {
        return base == Base.TIME || base == Base.DATETIME;
    }

    ColumnType inMicros() {
        return new ColumnType(base, MICRO_DIGITS, 0, order, false, "");
    }

    public boolean isInMicros() {
        return hasTimeOfDay() && precision == MICRO_DIGITS;
    }

    PlainForm plainForm() {
        return switch (base) {
            case STRING -> PlainForm.TEXT;
            case LONG -> guessed ? PlainForm.UNPADDED_WHOLE : PlainForm.WHOLE;
            case DOUBLE -> guessed ? PlainForm.UNPADDED_FLOATING : PlainForm.FLOATING;
            case BOOLEAN -> PlainForm.TRUTH;
            case DATETIME -> PlainForm.INSTANT;
            case DECIMAL, DATE, TIME -> PlainForm.NONE;
        };
    }

    public static ColumnType of(Base base) {
        return base == Base.DECIMAL
                ? decimal(DEFAULT_PRECISION, DEFAULT_SCALE)
                : new ColumnType(base, Dates.Order.UNKNOWN);
    }

    public static ColumnType decimal(int precision, int scale) {
        if (precision < 1 || scale < 0 || scale > precision || precision > 1000) {
            throw new RowtapException("a decimal needs a precision from 1 to 1000 and a scale no larger, not "
                    + precision + " and " + scale);
        }
        return new ColumnType(Base.DECIMAL, precision, scale, Dates.Order.UNKNOWN, false, "");
    }

    public static Optional<ColumnType> named(String written) {
        String name = written.strip().toLowerCase(Locale.ROOT).replaceFirst("^xsd?:", "");
        Matcher sized = SIZED.matcher(name);
        if (sized.matches()) {
            return Optional.of(decimal(
                    Integer.parseInt(sized.group(1)), Integer.parseInt(requireNonNullElse(sized.group(2), "0"))));
        }
        if (name.matches("date(time)?\\((dmy|mdy)\\)")) {
            Dates.Order order = name.contains("dmy") ? Dates.Order.DMY : Dates.Order.MDY;
            return Optional.of(new ColumnType(name.startsWith("datetime") ? Base.DATETIME : Base.DATE, order));
        }
        Base base = switch (name) {
            case "string", "text" -> Base.STRING;
            case "int", "integer", "long", "short", "bigint", "int64" -> Base.LONG;
            case "double", "float", "float64" -> Base.DOUBLE;
            case "decimal", "numeric" -> Base.DECIMAL;
            case "boolean", "bool" -> Base.BOOLEAN;
            case "date" -> Base.DATE;
            case "time" -> Base.TIME;
            case "datetime", "timestamp" -> Base.DATETIME;
            default -> null;
        };
        return Optional.ofNullable(base).map(ColumnType::of);
    }

    /** The name that {@link #named} reads. */
    @Override
    public String toString() {
        return base == Base.DECIMAL
                ? "decimal(" + precision + "," + scale + ")"
                : (base + (order == Dates.Order.UNKNOWN ? "" : "(" + order + ")")).toLowerCase(Locale.ROOT);
    }
}
