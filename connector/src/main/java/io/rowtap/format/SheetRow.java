package io.rowtap.format;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.rowtap.RowtapException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.poi.ss.usermodel.BuiltinFormats;
import org.apache.poi.ss.usermodel.DateUtil;
import org.jspecify.annotations.Nullable;

/** Builds a line from a sheet's cells, in which a date is a number that is formatted as one. */
final class SheetRow {
    /** A workbook's texts are in one table, which has to be held in memory. */
    static final int MAX_SHARED_STRINGS = 64 << 20;

    private static final int YEAR_10000 = 2_958_466;

    private final List<String> fields = new ArrayList<>();
    private final List<Kind> kinds = new ArrayList<>();

    void put(int column, Kind kind, String text) {
        while (fields.size() <= column) {
            fields.add("");
            kinds.add(Kind.NULL);
        }
        fields.set(column, text);
        kinds.set(column, kind);
    }

    void putNumber(int column, double value, int formatId, @Nullable String format, boolean from1904) {
        String pattern =
                requireNonNullElse(format, requireNonNullElse(BuiltinFormats.getBuiltinFormat(formatId), "General"));
        String number = new BigDecimal(NumberOutput.toString(value, true))
                .stripTrailingZeros()
                .toPlainString();
        if (formatId != 0 && DateUtil.isADateFormat(formatId, pattern) && isMoment(value, pattern)) {
            LocalDateTime time = DateUtil.getLocalDateTime(value, from1904);
            boolean hasClock = pattern.matches("(?i).*h.*") || value != Math.floor(value);
            put(
                    column,
                    Kind.STRING,
                    (value < 1
                                    ? DateTimeFormatter.ISO_LOCAL_TIME
                                    : hasClock
                                            ? DateTimeFormatter.ISO_LOCAL_DATE_TIME
                                            : DateTimeFormatter.ISO_LOCAL_DATE)
                            .format(time));
        } else if (pattern.startsWith("00") && pattern.matches("0+") && number.matches("\\d+")) {
            // Postal codes are often kept so.
            put(column, Kind.TEXT, "0".repeat(Math.max(0, pattern.length() - number.length())) + number);
        } else {
            put(column, Kind.NUMBER, number);
        }
    }

    /** A duration, and a number that no calendar has, stay numbers whatever their format. */
    private static boolean isMoment(double value, String pattern) {
        String letters = pattern.replaceAll("\\[[^]]*]|\"[^\"]*\"", "").toLowerCase(Locale.ROOT);
        return value >= 0
                && value < YEAR_10000
                && !pattern.contains("[h")
                && letters.matches(value < 1 ? ".*[hs].*" : ".*([dy]|mmm).*");
    }

    Lines.Line line(long number) {
        return new Lines.Line(number, Fields.of(fields), kinds);
    }

    /** The index of the wanted sheet: by its name, by its number from 1, or else the first that is not hidden. */
    static int choose(List<String> names, IntPredicate visible, @Nullable String wanted) {
        return IntStream.range(0, names.size())
                .filter(i -> wanted == null ? visible.test(i) : names.get(i).equalsIgnoreCase(wanted))
                .findFirst()
                .orElseGet(() -> {
                    if (wanted != null && wanted.matches("[1-9]\\d{0,3}") && Integer.parseInt(wanted) <= names.size()) {
                        return Integer.parseInt(wanted) - 1;
                    }
                    throw new RowtapException(
                            "it has no sheet " + wanted + ". Set sheet to one of " + String.join(", ", names));
                });
    }

    static RowtapException tooManyStrings() {
        return new RowtapException("its shared strings take more than 64 MB, which is the limit. Save it as CSV");
    }
}
