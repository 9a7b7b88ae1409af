package io.rowtap.format;

import io.rowtap.RowtapException;
import io.rowtap.detect.HeaderGuess;
import io.rowtap.detect.TrimmingGuess;
import io.rowtap.text.Numbers;
import io.rowtap.text.Spelling;
import io.rowtap.token.Line;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How the lines of a flat file become named values.
 *
 * @param names by position, in place of the header's
 * @param expected the names that the table's columns look for
 * @param isRead whether the table uses the values under a name
 * @param decimals null if it is to be guessed
 * @param dataLine the number of the first row's line; null if that follows the header
 * @param footerLines null if the last line is to be looked at
 */
record TableOptions(
        boolean hasHeader,
        @Nullable Integer headerLine,
        List<String> names,
        List<String> expected,
        Predicate<String> isRead,
        Numbers.@Nullable Decimals decimals,
        @Nullable Integer dataLine,
        @Nullable Integer footerLines) {

    /** The index of the header among the first lines that have text; -1 if there is none. */
    int headerIndex(List<Line> sample) {
        if (!hasHeader || sample.isEmpty()) {
            return -1;
        } else if (headerLine == null) {
            return HeaderGuess.find(sample, expected, dataLine != null);
        }
        int index = sample.stream().map(Line::number).toList().indexOf(headerLine.longValue());
        if (index < 0) {
            throw new RowtapException("header.line is " + headerLine
                    + ", but that line is blank or is not among the first that have text");
        }
        return index;
    }

    /** The rows among the first lines. Refuses a first one that seems to hold units. */
    List<Line> rowsOf(List<Line> sample, int header) {
        List<Line> below = sample.subList(header + 1, sample.size());
        if (dataLine != null) {
            return below.stream().filter(line -> line.number() >= dataLine).toList();
        } else if (header >= 0
                && below.size() > 1
                && TrimmingGuess.isUnits(
                        below.get(0),
                        below.subList(1, below.size()),
                        sample.get(header).width())) {
            long number = below.get(0).number();
            throw new RowtapException("line " + number + " seems to hold units or notes, and no row. Set data.line to "
                    + below.get(1).number() + " to drop it, or to " + number + " to keep it");
        }
        return below;
    }

    /**
     * Distinct names for so many fields. A header's {@code Order ID} becomes {@code order_id} if that is expected.
     *
     * @param header empty if the file has none
     */
    List<String> fieldNames(List<String> header, int width) {
        boolean byPosition =
                !hasHeader && names.isEmpty() && expected.stream().noneMatch(name -> name.matches("col\\d+"));
        List<String> given = byPosition ? expected : names;
        List<String> written = header.stream().map(String::strip).toList();
        Map<String, String> spellings = new HashMap<>();
        expected.stream()
                .filter(name -> !written.contains(name))
                .forEach(name -> spellings.putIfAbsent(Spelling.loose(name), name));
        Set<String> distinct = new LinkedHashSet<>();
        for (int i = 0; i < Math.max(width, given.size()); i++) {
            String name = i < given.size()
                    ? given.get(i)
                    : i < written.size() && !written.get(i).isEmpty() ? written.get(i) : "col" + (i + 1);
            name = expected.contains(name) || Spelling.loose(name).isEmpty()
                    ? name
                    : spellings.getOrDefault(Spelling.loose(name), name);
            for (int n = 1; !distinct.add((n == 1 ? name : name + "_" + n).intern()); ) {
                n++;
            }
        }
        return List.copyOf(distinct);
    }
}
