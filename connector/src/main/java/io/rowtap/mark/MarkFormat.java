package io.rowtap.mark;

import static java.util.Objects.requireNonNull;

import io.rowtap.RowtapException;
import io.rowtap.row.ColumnType;
import io.rowtap.row.ConversionException;
import io.rowtap.row.Conversions;
import io.rowtap.row.Layout;
import io.rowtap.settings.Settings;
import io.rowtap.source.Uris;
import io.rowtap.text.Dates;
import io.rowtap.text.Numbers;
import io.rowtap.text.Spelling;
import io.rowtap.token.Cell;
import io.rowtap.token.Kind;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.Comparator;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads marks from a column's values or from text, and writes them as a source wants them.
 *
 * @param expectsObjectIds whether text of 24 decimal digits is more likely an ObjectId than a number
 */
public record MarkFormat(
        Style style, @Nullable DateTimeFormatter pattern, Conversions conversions, boolean expectsObjectIds) {
    private static final Pattern OBJECT_ID = Pattern.compile("[0-9a-f]{24}");
    private static final ColumnType DATETIME = ColumnType.of(ColumnType.Base.DATETIME);

    public enum Style {
        /** The column is text, or not known yet: each value shows whether it is a number or a time. */
        BY_VALUE,
        NUMERIC,
        TIMESTAMP,
        EPOCH_SECONDS,
        EPOCH_MILLIS,
        PATTERN;

        static Style named(String name) {
            return Stream.of(values())
                    .filter(known -> Spelling.loose(known.name()).equals(Spelling.loose(name)))
                    .findFirst()
                    .orElse(PATTERN);
        }
    }

    /** Whether marks are sent in a date pattern of the user's own. */
    public static boolean isPattern(Settings settings) {
        return settings.find(MarkSettings.FORMAT).map(Style::named).orElse(null) == Style.PATTERN;
    }

    /** Whether marks are sent as dates without a time of day. */
    boolean hasNoTime() {
        ZonedDateTime noon = LocalDateTime.of(2024, 1, 15, 12, 0).atZone(conversions.zone());
        return pattern != null && pattern.format(noon).equals(pattern.format(noon.plusHours(1)));
    }

    public boolean isNumeric() {
        return style == Style.NUMERIC;
    }

    /**
     * The format that the settings and the type of the mark's column give.
     *
     * @param type the column's, if it is known
     */
    public static MarkFormat of(Settings settings, @Nullable ColumnType type) {
        Conversions conversions = Conversions.of(settings);
        ColumnType.Base base = type == null ? ColumnType.Base.STRING : type.base();
        boolean startIsDate =
                type == null && settings.find(MarkSettings.START).orElse("").matches("\\d{4}-\\d\\d-\\d\\d");
        String byType = switch (base) {
            case LONG, DOUBLE, DECIMAL -> "numeric";
            case DATETIME -> "timestamp";
            case DATE -> "yyyy-MM-dd";
            case STRING -> startIsDate ? "yyyy-MM-dd" : "by_value";
            case BOOLEAN, TIME ->
                throw settings.mistake(
                        MarkSettings.COLUMN, "a mark follows a number, a date or a datetime, not a " + type);
        };
        String name = settings.find(MarkSettings.FORMAT).orElse(byType);
        Style style = Style.named(name);
        if (style == Style.NUMERIC && (base == ColumnType.Base.DATE || base == ColumnType.Base.DATETIME)) {
            throw settings.mistake(
                    MarkSettings.FORMAT,
                    "the mark is a time. To send it as a number, use epoch_seconds or epoch_millis");
        }
        boolean objectIds = Uris.schemeOf(Uris.written(settings)).startsWith("mongodb")
                || settings.find(MarkSettings.COLUMN).filter("_id"::equals).isPresent();
        DateTimeFormatter pattern = style == Style.PATTERN ? pattern(name, conversions.zone(), settings) : null;
        return new MarkFormat(style, pattern, conversions, objectIds);
    }

    /** Null if the layout has no such column. */
    public static @Nullable ColumnType typeOf(String column, Layout layout) {
        int index = layout.indexOf(column);
        return index < 0 ? null : layout.columns().get(index).type();
    }

    private static DateTimeFormatter pattern(String text, ZoneId zone, Settings settings) {
        String problem = "it has no year (y)";
        try {
            DateTimeFormatter pattern =
                    DateTimeFormatter.ofPattern(text, Locale.US).withZone(zone);
            String letters = text.replaceAll("'[^']*'", "");
            if (letters.matches(".*[YD].*") || (letters.contains("h") && !letters.contains("a"))) {
                problem = "write the year as yyyy, the day as dd and the hour as HH";
            } else if (letters.matches(".*[yu].*")) {
                return pattern;
            }
        } catch (IllegalArgumentException e) {
            problem = RowtapException.describe(e);
        }
        String neither =
                " is not numeric, timestamp, epoch_seconds or epoch_millis, nor a date pattern that can be used: ";
        throw settings.mistake(MarkSettings.FORMAT, text + neither + problem);
    }

    public Mark read(Object value) throws ConversionException {
        if (value instanceof Instant time) {
            return new Mark.Time(time);
        } else if (value instanceof LocalDate date) {
            return new Mark.Time(Dates.instant(date, conversions.zone()));
        } else if (value instanceof Long number && style == Style.NUMERIC) {
            return new Mark.Numeric(BigDecimal.valueOf(number));
        }
        return parse(Conversions.cell(value).text());
    }

    Mark parse(String written) throws ConversionException {
        String text = written.strip();
        Instant patterned = pattern == null ? null : byPattern(pattern, text);
        BigDecimal number = Numbers.isPlain(text, 80, true) || text.matches("-?[\\d.]+E-?\\d{1,3}")
                ? Numbers.parse(text, Numbers.Decimals.POINT)
                : null;
        if (patterned != null) {
            return new Mark.Time(patterned);
        } else if (isObjectId(text)) {
            return new Mark.Time(Instant.ofEpochSecond(Long.parseLong(text, 0, 8, 16)));
        } else if (number != null && (style == Style.NUMERIC || style == Style.BY_VALUE)) {
            return new Mark.Numeric(number);
        } else if (style == Style.NUMERIC) {
            throw new ConversionException("it is not a number");
        } else if (number != null && (style == Style.EPOCH_SECONDS || style == Style.EPOCH_MILLIS)) {
            return new Mark.Time(
                    Conversions.epochSeconds(style == Style.EPOCH_MILLIS ? number.movePointLeft(3) : number));
        }
        if (conversions.convert(DATETIME, new Cell(Kind.TEXT, text)) instanceof Instant time) {
            return new Mark.Time(time);
        }
        throw new ConversionException("it is empty");
    }

    /** An ObjectId starts with the second in which it was made. Some have no letter, and look like a number. */
    private boolean isObjectId(String text) {
        return style != Style.NUMERIC
                && text.length() == 24
                && OBJECT_ID.matcher(text).matches()
                && (expectsObjectIds || style != Style.BY_VALUE || text.chars().anyMatch(Character::isLetter));
    }

    private @Nullable Instant byPattern(DateTimeFormatter formatter, String text) {
        try {
            TemporalAccessor parsed = formatter.parseBest(text, ZonedDateTime::from, LocalDate::from);
            return parsed instanceof ZonedDateTime exact
                    ? exact.toInstant()
                    : Dates.instant((LocalDate) parsed, conversions.zone());
        } catch (DateTimeException other) {
            return null;
        }
    }

    public Cell send(Mark mark) {
        if (!(mark instanceof Mark.Time time)) {
            return new Cell(Kind.NUMBER, mark.toString());
        }
        return switch (style) {
            case EPOCH_SECONDS -> Cell.of(time.instant().getEpochSecond());
            case EPOCH_MILLIS -> Cell.of(time.instant().toEpochMilli());
            case PATTERN -> Cell.string(requireNonNull(pattern).format(time.instant()));
            case BY_VALUE, NUMERIC, TIMESTAMP -> Cell.string(time.toString());
        };
    }

    /** The earliest moment that a source may take the sent form of this one to mean. */
    public Instant floor(Instant moment) {
        if (pattern == null) {
            ChronoUnit finest = style == Style.EPOCH_MILLIS ? ChronoUnit.MILLIS : ChronoUnit.NANOS;
            return moment.truncatedTo(style == Style.EPOCH_SECONDS ? ChronoUnit.SECONDS : finest);
        }
        ZonedDateTime local = moment.atZone(conversions.zone());
        // When clocks go back, a local time names two moments, and the source may pick the later one.
        ZonedDateTime exact = local.minus(Duration.between(local, local.withLaterOffsetAtOverlap()));
        String sent = pattern.format(exact);
        return Dates.PATTERN_UNITS.stream()
                .sorted(Comparator.reverseOrder())
                .map(unit -> Dates.startOf(exact, unit))
                .filter(earlier -> pattern.format(earlier).equals(sent))
                .findFirst()
                .orElse(exact)
                .toInstant();
    }
}
