package io.rowtap.format;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.NumberOutput;
import io.rowtap.token.Kind;
import io.rowtap.token.Line;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.poi.ss.usermodel.DateUtil;

/** Builds a line from a sheet's cells, in which a date is a number that is formatted as one. */
final class SheetRow {
    private static final int YEAR_10000 = 2_958_466;
    private static final int EXACT_DIGITS = 15;
    private static final Pattern WHOLE = Pattern.compile("-?[1-9]\\d*");

    /** A day, a time, or both. Digits beyond nanoseconds are left out. */
    private static final Pattern ISO_DATE = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d)?[T ]?(?:(\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?)\\d*)?(Z|[+-]\\d\\d:\\d\\d)?");

    private final CellStyles styles;
    private final List<String> fields = new ArrayList<>();
    private final List<Kind> kinds = new ArrayList<>();
    private final List<Integer> uncalculated = new ArrayList<>();

    SheetRow(CellStyles styles) {
        this.styles = styles;
    }

    void put(int column, Kind kind, String text) {
        while (fields.size() <= column) {
            fields.add("");
            kinds.add(Kind.NULL);
        }
        fields.set(column, text);
        kinds.set(column, kind);
    }

    void putUncalculated(int column) {
        put(column, Kind.NULL, "");
        uncalculated.add(column);
    }

    /** A whole number keeps all its digits, as programs other than Excel write ids that no double holds. */
    void putNumber(int column, String written, int style) {
        if (written.length() > EXACT_DIGITS && WHOLE.matcher(written).matches()) {
            putDigits(column, written, styles.of(style));
        } else {
            putNumber(column, NumberInput.parseDouble(written, true), style);
        }
    }

    /** A duration, and a number that no calendar has, stay numbers whatever their format. */
    void putNumber(int column, double value, int style) {
        CellStyles.Shows shows = styles.of(style);
        if (value >= 0 && value < 1 && shows.time() && !(shows.day() && styles.countsFrom1904())) {
            putTime(column, DateUtil.getLocalDateTime(value).toLocalTime());
        } else if (shows.day() && isInCalendar(value)) {
            putMoment(column, DateUtil.getLocalDateTime(value, styles.countsFrom1904()), shows);
        } else {
            BigDecimal number = new BigDecimal(NumberOutput.toString(value, true));
            putDigits(column, number.stripTrailingZeros().toPlainString(), shows);
        }
    }

    /** Counted from 1900, day 0 is no day, and day 60 is a 29 February that never was. */
    private boolean isInCalendar(double value) {
        return value < YEAR_10000 && (styles.countsFrom1904() ? value >= 0 : value >= 1 && Math.floor(value) != 60);
    }

    /** A cell of Strict Open XML's date type becomes what the same cell does when it is saved as a number. */
    void putIsoDate(int column, String written, int style) {
        Matcher iso = ISO_DATE.matcher(written);
        if (!iso.matches()) {
            putNumber(column, Duration.parse(written).toMillis() / (double) DateUtil.DAY_MILLISECONDS, style);
            return;
        }
        CellStyles.Shows shows = styles.of(style);
        LocalDate day = iso.group(1) == null ? null : LocalDate.parse(iso.group(1));
        LocalDateTime moment = (day == null ? LocalDate.EPOCH : day)
                .atTime(iso.group(2) == null ? LocalTime.MIDNIGHT : LocalTime.parse(iso.group(2)))
                .plusNanos(500_000)
                .truncatedTo(ChronoUnit.MILLIS);
        if (day == null || (day.getYear() == 1899 && shows.time() && !shows.day())) {
            putTime(column, moment.toLocalTime());
        } else if (iso.group(3) != null && hasClock(moment, shows)) {
            put(column, Kind.STRING, DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment) + iso.group(3));
        } else {
            putMoment(column, moment, shows);
        }
    }

    private void putTime(int column, LocalTime time) {
        put(column, Kind.STRING, DateTimeFormatter.ISO_LOCAL_TIME.format(time));
    }

    private void putMoment(int column, LocalDateTime moment, CellStyles.Shows shows) {
        put(
                column,
                Kind.STRING,
                hasClock(moment, shows)
                        ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment)
                        : moment.toLocalDate().toString());
    }

    private static boolean hasClock(LocalDateTime moment, CellStyles.Shows shows) {
        return shows.hours() || !moment.toLocalTime().equals(LocalTime.MIDNIGHT);
    }

    private void putDigits(int column, String number, CellStyles.Shows shows) {
        if (shows.digits() > 0 && number.chars().allMatch(Character::isDigit)) {
            put(column, Kind.TEXT, "0".repeat(Math.max(0, shows.digits() - number.length())) + number);
        } else {
            put(column, Kind.NUMBER, number);
        }
    }

    Line line(long number) {
        return new Line(number, fields, kinds, uncalculated);
    }
}
