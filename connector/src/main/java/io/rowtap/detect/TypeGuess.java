package io.rowtap.detect;

import static java.util.Objects.requireNonNull;

import io.rowtap.row.ColumnType;
import io.rowtap.row.ColumnType.Base;
import io.rowtap.row.ConversionException;
import io.rowtap.row.Conversions;
import io.rowtap.text.Dates;
import io.rowtap.text.Numbers;
import io.rowtap.token.Cell;
import io.rowtap.token.Kind;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Chooses the narrowest type that holds every value of a sample exactly. Whatever is doubtful stays text. */
public final class TypeGuess {
    private static final Pattern WHOLE = Pattern.compile("[-+]?[\\d,.'\\u2019]+");

    private static final ColumnType DOUBLE = ColumnType.of(Base.DOUBLE);

    private TypeGuess() {}

    /** With {@code decimal}, the source declares its numbers to be decimals. */
    public static ColumnType of(List<Cell> sample, Dates.Order order, boolean decimal) {
        List<Cell> values = sample.stream()
                .filter(cell -> cell.kind() != Kind.NULL && !cell.text().isBlank())
                .toList();
        if (values.isEmpty() || values.stream().anyMatch(cell -> cell.kind().isContainer())) {
            return ColumnType.STRING;
        }
        if (values.stream()
                .allMatch(cell ->
                        cell.kind() != Kind.STRING && cell.text().strip().matches("(?i)true|false"))) {
            return ColumnType.of(Base.BOOLEAN);
        }
        return numeric(values, decimal).or(() -> temporal(values, order)).orElse(ColumnType.STRING);
    }

    /** The same, where the words for null say nothing of a type. NaN and the infinities make numbers doubles. */
    public static ColumnType of(List<Cell> sample, Conversions conversions, boolean decimal) {
        Map<Boolean, List<Cell>> byFinite = sample.stream()
                .filter(cell -> !conversions.isNullWord(cell.text().strip()))
                .collect(Collectors.partitioningBy(
                        cell -> !Conversions.isNotFinite(cell.text().strip())));
        List<Cell> finite = requireNonNull(byFinite.get(true));
        List<Cell> others = requireNonNull(byFinite.get(false));
        ColumnType type = of(finite, conversions.dateOrder(), decimal);
        if (others.isEmpty()) {
            return type;
        }
        boolean numbers = finite.isEmpty()
                ? others.get(0).kind() == Kind.NUMBER
                : type.base().isNumeric();
        return numbers && holds(DOUBLE, finite, conversions) ? DOUBLE : ColumnType.STRING;
    }

    public static boolean holds(ColumnType type, List<Cell> values, Conversions conversions) {
        try {
            for (Cell value : values) {
                conversions.convert(type.asGuess(), value);
            }
            return true;
        } catch (ConversionException misfit) {
            return false;
        }
    }

    /** The type for a column that is to take over from one that these values do not fit. */
    public static ColumnType wider(ColumnType type, List<Cell> misfits, Conversions conversions) {
        Base theirs = of(misfits, conversions, false).base();
        List<ColumnType> ladder = switch (type.base()) {
            case LONG ->
                theirs == Base.DOUBLE
                        ? List.of(DOUBLE)
                        : theirs == Base.DECIMAL ? List.of(ColumnType.of(Base.DECIMAL)) : List.of();
            case DOUBLE -> theirs.isNumeric() ? List.of(ColumnType.of(Base.DECIMAL)) : List.of();
            case DATE -> theirs == Base.DATETIME ? List.of(new ColumnType(Base.DATETIME, type.order())) : List.of();
            default -> List.of();
        };
        return ladder.stream()
                .map(next -> next.withUnit(type.unit()))
                .filter(next -> holds(next, misfits, conversions))
                .findFirst()
                .orElse(ColumnType.STRING);
    }

    /** A few values of a sample that lead to the same guess: one of each form, such as 0.00 and 00.0. */
    public static List<Cell> condense(List<Cell> sample, Conversions conversions) {
        Map<List<Object>, Cell> kinds = new LinkedHashMap<>();
        for (Cell cell : sample) {
            ColumnType type = of(List.of(cell), Dates.Order.UNKNOWN, false);
            String text = cell.text();
            // Numbers differ by their digits on each side of the point, and by their sign of currency.
            Object form = type.base().isNumeric()
                    ? text.replaceAll("\\d", "0")
                    : List.of(
                            text.isBlank(),
                            Dates.ambiguous(text),
                            conversions.isNullWord(text.strip()),
                            Conversions.isNotFinite(text.strip()));
            kinds.putIfAbsent(List.of(cell.kind(), type, form), cell);
        }
        return new ArrayList<>(kinds.values());
    }

    private static Optional<ColumnType> numeric(List<Cell> values, boolean decimal) {
        List<BigDecimal> numbers = new ArrayList<>();
        boolean whole = true;
        for (Cell cell : values) {
            String text = cell.text().strip();
            boolean readable = cell.kind() == Kind.NUMBER
                    || (cell.kind() != Kind.STRING && !Numbers.hasLeadingZeros(text) && !Numbers.mayBeCode(text));
            BigDecimal number = readable ? Numbers.parse(text, cell.decimals()) : null;
            if (number == null) {
                return Optional.empty();
            }
            numbers.add(number);
            whole &= number.scale() == 0 && (WHOLE.matcher(text).matches() || Numbers.isSpaced(text));
        }
        // Amounts in several currencies would lose their meaning.
        List<String> units = values.stream()
                .map(cell -> Numbers.unitOf(cell.text()))
                .filter(unit -> !unit.isEmpty())
                .distinct()
                .toList();
        return units.size() > 1
                ? Optional.empty()
                : narrowest(numbers, whole, decimal).map(type -> type.withUnit(String.join("", units)));
    }

    private static Optional<ColumnType> narrowest(List<BigDecimal> numbers, boolean whole, boolean decimal) {
        if (decimal) {
            return decimal(numbers);
        } else if (whole
                && numbers.stream().allMatch(number -> number.unscaledValue().bitLength() < Long.SIZE)) {
            return Optional.of(ColumnType.of(Base.LONG));
        }
        return !whole && numbers.stream().allMatch(TypeGuess::fitsDouble)
                ? Optional.of(ColumnType.of(Base.DOUBLE))
                : decimal(numbers);
    }

    private static boolean fitsDouble(BigDecimal number) {
        try {
            Conversions.floating(number);
            return true;
        } catch (ConversionException lossy) {
            return false;
        }
    }

    /** The usual scale if that holds the sample, else the one nearest to it that does. */
    private static Optional<ColumnType> decimal(List<BigDecimal> numbers) {
        int before = 0;
        int after = 0;
        for (BigDecimal number : numbers) {
            before = Math.max(before, number.precision() - number.scale());
            after = Math.max(after, number.stripTrailingZeros().scale());
        }
        int scale = Math.max(after, Math.min(ColumnType.DEFAULT_SCALE, ColumnType.DEFAULT_PRECISION - before));
        return before + scale <= ColumnType.DEFAULT_PRECISION
                ? Optional.of(ColumnType.decimal(ColumnType.DEFAULT_PRECISION, scale))
                : Optional.empty();
    }

    /** One date such as 13/04/2024 shows the order of day and month for its whole column. */
    private static Optional<ColumnType> temporal(List<Cell> values, Dates.Order given) {
        List<Dates.Order> possible =
                given == Dates.Order.UNKNOWN ? List.of(Dates.Order.DMY, Dates.Order.MDY) : List.of(given);
        List<Dates.Order> orders =
                possible.stream().filter(order -> readsAll(values, order)).toList();
        if (orders.isEmpty() || (orders.size() == 2 && !readsAll(values, Dates.Order.UNKNOWN))) {
            return Optional.empty();
        }
        Dates.Order order = orders.size() == 2 ? Dates.Order.UNKNOWN : orders.get(0);
        boolean dates = values.stream().allMatch(cell -> Dates.parse(cell.text().strip(), order) instanceof LocalDate);
        return Optional.of(new ColumnType(
                dates ? Base.DATE : Base.DATETIME, given == Dates.Order.UNKNOWN ? order : Dates.Order.UNKNOWN));
    }

    private static boolean readsAll(List<Cell> values, Dates.Order order) {
        return values.stream().allMatch(cell -> Dates.parse(cell.text().strip(), order) != null);
    }
}
