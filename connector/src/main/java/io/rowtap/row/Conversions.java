package io.rowtap.row;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.rowtap.settings.Settings;
import io.rowtap.text.Dates;
import io.rowtap.text.Numbers;
import io.rowtap.token.Cell;
import io.rowtap.token.Kind;
import io.rowtap.token.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * Gives values their column's type. Nothing is rounded, cut or nulled to fit.
 *
 * @param zone for times that name none
 * @param nullWords the texts that mean null outside string columns
 */
public record Conversions(ZoneId zone, Dates.Order dateOrder, Set<String> nullWords) {
    /** As a word for null, this stands for any date of all zeros. */
    static final String ZERO_DATE = "0000-00-00";

    private static final Pattern ZERO_DATES = Pattern.compile("0+([-/.])0+\\10+([T ][0:.]+(Z|\\+[0:]+)?)?");
    private static final Pattern NOT_FINITE = Pattern.compile("(?i)[-+]?(nan|inf(inity)?)");

    private static final BigDecimal LAST_SECOND = BigDecimal.valueOf(253_402_300_800L);
    private static final Pattern COMPACT_DATE =
            Pattern.compile("((?:19|20)\\d\\d)([01]\\d)([0-3]\\d)(?:(\\d\\d)(\\d\\d)(\\d\\d))?");

    public static Conversions of(Settings settings) {
        boolean noWords = settings.mentions(RowSettings.NULL_VALUES) && !settings.has(RowSettings.NULL_VALUES);
        return new Conversions(
                settings.get(RowSettings.TIME_ZONE),
                settings.get(RowSettings.DATE_ORDER),
                noWords ? Set.of() : Set.copyOf(settings.get(RowSettings.NULL_VALUES)));
    }

    public boolean isNullWord(String text) {
        return nullWords.contains(text)
                || (text.startsWith("00")
                        && nullWords.contains(ZERO_DATE)
                        && ZERO_DATES.matcher(text).matches());
    }

    /** Whether a text is NaN or an infinity, which only a double holds. */
    public static boolean isNotFinite(String text) {
        return NOT_FINITE.matcher(text).matches();
    }

    /** The quick way to read a column's values. There is none if it would take a word for null, such as -999, for a value. */
    public PlainForm plainFormOf(Column column) {
        PlainForm form = column.isPlain() ? column.type().plainForm() : PlainForm.NONE;
        boolean misreads = form != PlainForm.TEXT
                && nullWords.stream().anyMatch(word -> Uncheck.get(() -> form.read(new Cell(Kind.TEXT, word)) != null));
        return misreads ? PlainForm.NONE : form;
    }

    /** What a column makes of a value. */
    public @Nullable Object convert(Column column, Cell value) throws ConversionException {
        Cell kept = column.extractFrom(value);
        if (!column.path().wantsNanos() || column.mask() != null) {
            return convert(column.type(), kept);
        }
        ColumnType whole = ColumnType.of(
                Dates.time(kept.text().strip()) != null ? ColumnType.Base.TIME : ColumnType.Base.DATETIME);
        Object time = convert(whole, kept);
        return time == null ? null : convert(column.type(), Cell.of(TimePrecision.lostNanos(time, whole)));
    }

    public @Nullable Object convert(ColumnType type, Cell value) throws ConversionException {
        try {
            Object plain = type.plainForm().read(value);
            return plain != null && !nullWords.contains(value.text()) ? plain : convertAnyForm(type, value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The slower way, for a value that is not in its type's {@link PlainForm}. */
    @Nullable
    public Object convertAnyForm(ColumnType type, Value value) throws ConversionException, IOException {
        Kind kind = value.kind();
        if (kind == Kind.NULL) {
            return null;
        } else if (type.base() == ColumnType.Base.STRING) {
            return value.text();
        } else if (kind.isContainer()) {
            throw new ConversionException("it is an object or a list");
        }
        String written = value.text();
        String text = written.strip();
        if (text.length() < written.length()) {
            return convert(type, new Cell(kind, text, value.decimals()));
        }
        return text.isEmpty() || isNullWord(text) ? null : fromText(type, text, kind, value.decimals());
    }

    private Object fromText(ColumnType type, String text, Kind kind, Numbers.Decimals decimals)
            throws ConversionException {
        if (type.guessed() && Numbers.hasLeadingZeros(text)) {
            throw new ConversionException("as a number it would lose its leading zeros");
        } else if (type.guessed() && type.isWhole() && kind != Kind.NUMBER && Numbers.mayBeCode(text)) {
            throw new ConversionException("it may be a phone number or a code, and no number");
        } else if (!type.unit().isEmpty() && !type.unit().contains(Numbers.unitOf(text))) {
            throw new ConversionException("the column's numbers are in " + type.unit());
        }
        return switch (type.base()) {
            case STRING -> text;
            case LONG -> whole(number(text, decimals));
            case DOUBLE -> isNotFinite(text) ? notFinite(text) : floating(number(text, decimals));
            case DECIMAL -> decimal(number(text, decimals), type);
            case BOOLEAN -> Cell.truth(text).orElseThrow(() -> new ConversionException("it is neither true nor false"));
            case DATE -> date(moment(text, kind, type));
            case TIME ->
                Optional.ofNullable(Dates.time(text))
                        .orElseThrow(() -> new ConversionException("it is not a time of day"));
            case DATETIME -> Dates.instant(moment(text, kind, type), zone);
        };
    }

    private static Double notFinite(String text) {
        return text.matches("(?i).?nan")
                ? Double.NaN
                : text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }

    private static BigDecimal number(String text, Numbers.Decimals decimals) throws ConversionException {
        BigDecimal number = Numbers.parse(text, decimals);
        if (number == null) {
            throw new ConversionException(
                    Numbers.ambiguous(text, decimals)
                            ? "its point may separate decimals or thousands, and decimal.separator is not set"
                            : "it is not a number");
        }
        return number;
    }

    public static Long whole(BigDecimal number) throws ConversionException {
        try {
            return number.longValueExact();
        } catch (ArithmeticException e) {
            throw new ConversionException(
                    number.stripTrailingZeros().scale() > 0 ? "it has a fraction" : "it is beyond 64 bits");
        }
    }

    /** A double holds a number if it gives back the digits that were written. */
    public static Double floating(BigDecimal exact) throws ConversionException {
        double number = exact.doubleValue();
        MathContext digits = new MathContext(exact.stripTrailingZeros().precision());
        boolean holds = Double.isFinite(number)
                && (new BigDecimal(NumberOutput.toString(number, true)).compareTo(exact) == 0
                        || new BigDecimal(number).round(digits).compareTo(exact) == 0);
        if (!holds) {
            throw new ConversionException("a double would lose digits of it, which a decimal would keep");
        }
        return number;
    }

    public static BigDecimal decimal(BigDecimal number, ColumnType type) throws ConversionException {
        if (number.scale() > type.scale() && number.stripTrailingZeros().scale() > type.scale()) {
            throw new ConversionException("it has more than " + type.scale() + " decimals");
        }
        BigDecimal scaled = number.setScale(type.scale(), RoundingMode.UNNECESSARY);
        if (scaled.precision() > type.precision()) {
            throw new ConversionException(
                    "it has more than " + (type.precision() - type.scale()) + " digits before the point");
        }
        return scaled;
    }

    private static LocalDate date(Temporal moment) throws ConversionException {
        if (!(moment instanceof LocalDate) && !LocalTime.from(moment).equals(LocalTime.MIDNIGHT)) {
            throw new ConversionException("it has a time of day");
        }
        return LocalDate.from(moment);
    }

    private Temporal moment(String text, Kind kind, ColumnType type) throws ConversionException {
        Temporal moment = kind == Kind.NUMBER
                ? null
                : Dates.parse(text, type.order() == Dates.Order.UNKNOWN ? dateOrder : type.order());
        if (moment != null) {
            return moment;
        }
        Matcher compact = COMPACT_DATE.matcher(text);
        moment = compact.matches()
                ? Dates.parse(compact.replaceFirst(text.length() == 8 ? "$1-$2-$3" : "$1-$2-$3T$4:$5:$6"), dateOrder)
                : null;
        if (moment != null && kind == Kind.NUMBER) {
            throw new ConversionException("it may be an epoch time or the date " + moment);
        } else if (moment == null
                && (kind == Kind.NUMBER
                        || (Numbers.isPlain(text, 30, true) && (text.length() > 8 || text.equals("0"))))) {
            // Shorter text, such as 2024, is more likely a year than a moment in January 1970.
            moment = epochSeconds(Dates.epochSeconds(number(text, Numbers.Decimals.POINT)))
                    .atOffset(ZoneOffset.UTC);
        }
        if (moment == null) {
            throw new ConversionException(
                    Dates.ambiguous(text)
                            ? "either its day or its month may come first, and date.order is not set"
                            : "it is not a date in a spelling that Rowtap knows");
        }
        return moment;
    }

    public static Instant epochSeconds(BigDecimal seconds) throws ConversionException {
        if (seconds.abs().compareTo(LAST_SECOND) > 0) {
            throw new ConversionException("as an epoch time it is beyond the year 9999");
        }
        return Dates.ofEpochSeconds(seconds);
    }

    /** A typed value as text again, in a form that converts back to it. */
    public static Cell cell(@Nullable Object value) {
        if (value == null) {
            return Cell.NULL;
        } else if (value instanceof BigDecimal number) {
            return new Cell(Kind.NUMBER, number.stripTrailingZeros().toPlainString());
        } else if (value instanceof Double number) {
            return new Cell(Double.isFinite(number) ? Kind.NUMBER : Kind.STRING, NumberOutput.toString(number, true));
        } else if (value instanceof LocalTime time) {
            return Cell.string(DateTimeFormatter.ISO_LOCAL_TIME.format(time));
        }
        return new Cell(
                value instanceof Long ? Kind.NUMBER : value instanceof Boolean ? Kind.BOOLEAN : Kind.STRING,
                value.toString());
    }
}
