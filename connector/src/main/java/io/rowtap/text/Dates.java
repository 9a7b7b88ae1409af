package io.rowtap.text;

import static java.util.Objects.requireNonNullElse;

import com.ethlo.time.ITU;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates and times in every spelling that can mean only one thing. */
public final class Dates {
    /** Which comes first in {@code 03/04/2024}. */
    public enum Order {
        UNKNOWN,
        DMY,
        MDY
    }

    private static final String CLOCK =
            "(?<hour>\\d{1,2}):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d+))?)?"
                    + "(?:[ \\u202f]?(?<half>[AP])\\.?M\\.?)?";
    private static final String ZONE = " ?(?<zone>(?:GMT|UTC?)?[+-]\\d\\d?(?::?\\d\\d)?|Z|GMT|UTC?|[ECMP][SD]T)";

    /** A zone's name is passed over only after its offset. */
    private static final String TIME = "(?:(?:T|,? +(?:at )?)" + CLOCK + "(?:" + ZONE + "(?: UTC|\\[[\\w/+-]+])?)?)?";

    private static final String WEEKDAY = "(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? +)?";
    private static final Pattern NUMBERS =
            spelling("(?<a>\\d\\d?)(?<mark>[-/.]) ?(?<b>\\d\\d?)\\k<mark> ?(?<year>\\d{4})" + TIME);
    private static final List<Pattern> SPELLINGS = List.of(
            spelling("(?<year>\\d{4})[-/.](?<month>\\d\\d?)[-/.](?<day>\\d\\d?)" + TIME),
            spelling(WEEKDAY + "(?<day>\\d\\d?)(?:st|nd|rd|th|\\.)?[- /](?<month>[a-z]{3,9})\\.?,?[- /](?<year>\\d{4})"
                    + TIME),
            spelling(WEEKDAY + "(?<month>[a-z]{3,9})\\.? +(?<day>\\d\\d?)(?:st|nd|rd|th)?,? (?<year>\\d{4})" + TIME),
            spelling(WEEKDAY + "(?<month>[a-z]{3}) +(?<day>\\d\\d?) " + CLOCK + "(?:" + ZONE + ")? (?<year>\\d{4})"));
    private static final Pattern COMPACT = spelling("(\\d{4})(\\d\\d)(\\d\\d)T(\\d\\d)(\\d\\d)(\\d\\d)(.*)");
    private static final Pattern DOT_NET = spelling("/Date\\((-?\\d{1,15})(?:[+-]\\d{4})?\\)/");
    private static final Pattern TIME_ALONE = spelling(CLOCK + "Z?");
    /** The zones that RFC 822 names. */
    private static final Map<String, Integer> NAMED_ZONES =
            Map.of("EST", -5, "EDT", -4, "CST", -6, "CDT", -5, "MST", -7, "MDT", -6, "PST", -8, "PDT", -7);

    private static final BigDecimal FIRST_MILLIS = BigDecimal.TEN.pow(11);

    /** The units that a date pattern may stop at, from the finest. */
    public static final List<ChronoUnit> PATTERN_UNITS = EnumSet.range(ChronoUnit.MILLIS, ChronoUnit.YEARS).stream()
            .filter(unit -> unit != ChronoUnit.HALF_DAYS && unit != ChronoUnit.WEEKS)
            .toList();

    private Dates() {}

    private static Pattern spelling(String regex) {
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
    }

    /** Gives an OffsetDateTime, a LocalDateTime or a LocalDate, as much as the text says; null if it is no date. */
    public static @Nullable Temporal parse(String text, Order order) {
        if (text.length() < 8 || text.length() > 64) {
            return null;
        }
        try {
            return looksIso(text)
                    ? iso(text)
                    : spelled(text.replace('\u00a0', ' ').strip(), order);
        } catch (DateTimeException notADate) {
            return null;
        }
    }

    public static @Nullable Instant instant(String text, Order order, ZoneId zone) {
        Temporal parsed = parse(text, order);
        return parsed == null ? null : instant(parsed, zone);
    }

    public static Instant instant(Temporal parsed, ZoneId zone) {
        if (parsed instanceof OffsetDateTime exact) {
            return exact.toInstant();
        }
        LocalDateTime local = parsed instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) parsed;
        return local.atZone(zone).toInstant();
    }

    /** From 10^11 on an epoch number is milliseconds: as seconds it would be past the year 5000. */
    public static BigDecimal epochSeconds(BigDecimal secondsOrMillis) {
        return secondsOrMillis.abs().compareTo(FIRST_MILLIS) < 0 ? secondsOrMillis : secondsOrMillis.movePointLeft(3);
    }

    public static ChronoUnit unit(String name) {
        return switch (name.strip().toLowerCase(Locale.ROOT).replaceFirst("(?<=...)s$", "")) {
            case "year", "yy", "yyyy" -> ChronoUnit.YEARS;
            case "month", "mm", "m" -> ChronoUnit.MONTHS;
            case "week", "wk" -> ChronoUnit.WEEKS;
            case "day", "dd", "d" -> ChronoUnit.DAYS;
            case "hour", "hh" -> ChronoUnit.HOURS;
            case "minute", "mi" -> ChronoUnit.MINUTES;
            case "second", "ss", "s" -> ChronoUnit.SECONDS;
            case "millisecond", "ms" -> ChronoUnit.MILLIS;
            default ->
                throw new DateTimeException(
                        "the units are year, month, week, day, hour, minute, second and millisecond, not " + name);
        };
    }

    /** Weeks start on Monday. */
    public static ZonedDateTime startOf(ZonedDateTime time, ChronoUnit unit) {
        LocalDate day = time.toLocalDate();
        return switch (unit) {
            case YEARS -> day.withDayOfYear(1).atStartOfDay(time.getZone());
            case MONTHS -> day.withDayOfMonth(1).atStartOfDay(time.getZone());
            case WEEKS -> day.with(ChronoField.DAY_OF_WEEK, 1).atStartOfDay(time.getZone());
            case DAYS -> day.atStartOfDay(time.getZone());
            default -> time.truncatedTo(unit);
        };
    }

    public static Instant ofEpochSeconds(BigDecimal seconds) {
        BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
        long nanos = seconds.subtract(whole).movePointRight(9).longValue();
        return Instant.ofEpochSecond(whole.longValueExact(), nanos);
    }

    public static @Nullable LocalTime time(String text) {
        Matcher parts = TIME_ALONE.matcher(text.strip());
        try {
            return parts.matches() ? clock(parts) : null;
        } catch (DateTimeException notATime) {
            return null;
        }
    }

    /** Whether the text is a date only once the order of day and month is known. */
    public static boolean ambiguous(String text) {
        return parse(text, Order.UNKNOWN) == null && parse(text, Order.DMY) != null;
    }

    private static boolean looksIso(String text) {
        return text.length() >= 10 && text.charAt(4) == '-' && text.charAt(7) == '-';
    }

    /** Nearly every API writes this, so it does without regular expressions. */
    private static @Nullable Temporal iso(String text) {
        int length = text.length();
        if (length > 10 && (length < 19 || text.charAt(16) != ':' || text.indexOf(' ', 11) > 0)) {
            return spelled(text.strip(), Order.UNKNOWN);
        }
        boolean bareOffset = length > 19 && (text.charAt(length - 5) == '+' || text.charAt(length - 5) == '-');
        try {
            var parsed = ITU.parseLenient(
                    bareOffset ? text.substring(0, length - 2) + ':' + text.substring(length - 2) : text);
            if (length == 10) {
                return parsed.toLocalDate();
            }
            return parsed.getOffset().isPresent() ? parsed.toOffsetDatetime() : parsed.toLocalDatetime();
        } catch (DateTimeException unusual) {
            return spelled(text.strip(), Order.UNKNOWN);
        }
    }

    private static @Nullable Temporal spelled(String text, Order order) {
        // A spelling that starts with a day's or a month's name has a space, so a code such as ORD-1001 is spared the
        // patterns.
        if (text.isEmpty() || (Character.isLetter(text.charAt(0)) && text.indexOf(' ') < 0)) {
            return null;
        }
        for (Pattern spelling : SPELLINGS) {
            Matcher parts = spelling.matcher(text);
            if (parts.matches()) {
                return build(parts, month(parts.group("month")), number(parts, "day"));
            }
        }
        Matcher parts = NUMBERS.matcher(text);
        if (parts.matches()) {
            return dayAndMonth(parts, order);
        }
        Matcher compact = COMPACT.matcher(text);
        if (compact.matches()) {
            return spelled(compact.replaceFirst("$1-$2-$3T$4:$5:$6$7"), order);
        }
        Matcher dotNet = DOT_NET.matcher(text);
        return dotNet.matches()
                ? Instant.ofEpochMilli(Long.parseLong(dotNet.group(1))).atOffset(ZoneOffset.UTC)
                : null;
    }

    private static @Nullable Temporal dayAndMonth(Matcher parts, Order order) {
        int first = number(parts, "a");
        int second = number(parts, "b");
        // Where dates are written with dots, the day comes first.
        boolean evident = first > 12 || first == second || (parts.group("mark").equals(".") && second <= 12);
        if (order == Order.DMY || (order == Order.UNKNOWN && evident)) {
            return build(parts, second, first);
        }
        return order == Order.MDY || second > 12 ? build(parts, first, second) : null;
    }

    private static Temporal build(Matcher parts, int month, int day) {
        LocalDate date = LocalDate.of(number(parts, "year"), month, day);
        if (parts.group("hour") == null) {
            return date;
        }
        LocalDateTime local = date.atTime(clock(parts));
        String zone = parts.group("zone");
        return zone == null ? local : local.atOffset(offset(zone.toUpperCase(Locale.ROOT)));
    }

    private static LocalTime clock(Matcher parts) {
        int hour = number(parts, "hour");
        String half = parts.group("half");
        if (half != null) {
            hour = ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12 + (half.equalsIgnoreCase("P") ? 12 : 0);
        }
        String nanos = (requireNonNullElse(parts.group("fraction"), "") + "000000000").substring(0, 9);
        return LocalTime.of(hour, number(parts, "minute"), number(parts, "second"), Integer.parseInt(nanos));
    }

    private static ZoneOffset offset(String zone) {
        Integer hours = NAMED_ZONES.get(zone);
        String digits = zone.replaceFirst("^[A-Z]+", "").replaceFirst("^([+-])(\\d):", "$10$2:");
        return hours != null ? ZoneOffset.ofHours(hours) : digits.isEmpty() ? ZoneOffset.UTC : ZoneOffset.of(digits);
    }

    private static int month(String text) {
        if (Character.isDigit(text.charAt(0))) {
            return Integer.parseInt(text);
        }
        for (Month month : Month.values()) {
            if (month.name().startsWith(text.toUpperCase(Locale.ROOT))) {
                return month.getValue();
            }
        }
        throw new DateTimeException(text + " is not a month");
    }

    private static int number(Matcher parts, String group) {
        String digits = parts.group(group);
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
