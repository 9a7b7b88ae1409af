package io.rowtap.detect;

import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.rowtap.text.Numbers;
import io.rowtap.text.Numbers.Decimals;
import io.rowtap.token.Line;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Guesses from the start of a flat file what separates its fields, and what stands before its decimals. */
public final class SeparatorGuess {
    /** The earlier wins a tie: commas are also in numbers and titles. */
    private static final List<String> DELIMITERS = List.of("\t", ";", "|", ",");

    private SeparatorGuess() {}

    /** A comma, unless another delimiter fits better. */
    public static String delimiter(String text) {
        if (DELIMITERS.stream().noneMatch(other -> !other.equals(",") && text.contains(other))) {
            return ",";
        }
        String table = text.lines().dropWhile(line -> line.startsWith("#")).collect(joining("\n"));
        return bestDelimiter(table.lines().count() > 1 ? table : text).orElse(",");
    }

    /** The delimiter that splits the most lines into the same number of fields. */
    static Optional<String> bestDelimiter(String start) {
        long lines = start.lines().filter(line -> !line.isBlank()).limit(50).count();
        return DELIMITERS.stream()
                .filter(start::contains)
                .map(delimiter -> Map.entry(delimiter, evenLines(start, delimiter)))
                .filter(score -> score.getValue() > (score.getKey().equals(",") ? 0 : Math.min(1, lines - 1)))
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey);
    }

    private static long evenLines(String start, String delimiter) {
        Map<Integer, Long> byWidth = new HashMap<>();
        try {
            parser(delimiter).allowUnclosedQuote(true).ofCsvRecord(start).stream()
                    .limit(50)
                    .map(CsvRecord::getFieldCount)
                    .filter(width -> width > 1)
                    .forEach(width -> byWidth.merge(width, 1L, Long::sum));
        } catch (CsvParseException ignored) {
            // Quotes in odd places speak against this delimiter: only the lines before them count for it.
        }
        return byWidth.values().stream().max(Long::compare).orElse(0L);
    }

    /** A parser that takes lines of any width. The file is read with the one that its delimiter was tried with. */
    public static CsvReader.CsvReaderBuilder parser(String delimiter) {
        return CsvReader.builder()
                .fieldSeparator(delimiter)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE);
    }

    /** Whether spaces are layout and not data, because even the first line has one after each delimiter: {@code a, b}. */
    public static boolean isSpaced(String start, String delimiter) {
        String first = start.lines()
                .filter(line -> line.contains(delimiter))
                .findFirst()
                .orElse("");
        return start.lines().limit(5).allMatch(line -> !line.contains(delimiter) || line.contains(delimiter + " "))
                && !first.isEmpty()
                && !first.replace(delimiter + " ", "").contains(delimiter)
                && !first.startsWith("\"");
    }

    /** Goes by numbers that can be read one way only, such as {@code 1,5}, and else by the delimiter. */
    public static Decimals decimals(List<Line> rows, String delimiter) {
        if (delimiter.equals(",")) {
            return Decimals.POINT;
        }
        List<String> fields =
                rows.stream().flatMap(row -> row.fields().stream()).toList();
        List<Decimals> shown = fields.stream()
                .flatMap(text -> Numbers.evidence(text).stream())
                .distinct()
                .toList();
        if (shown.size() == 1) {
            return shown.get(0);
        }
        boolean doubtful = fields.stream().anyMatch(text -> text.matches("-?\\d{1,3},\\d{3}"));
        return delimiter.equals(";") ? Decimals.UNSURE : doubtful ? Decimals.EITHER : Decimals.POINT;
    }
}
