package io.rowtap.detect;

import io.rowtap.RowtapException;
import io.rowtap.text.Dates;
import io.rowtap.text.Numbers;
import io.rowtap.text.Spelling;
import io.rowtap.token.Line;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the header among the first lines of a file, below any title. Where two lines could be it, it refuses. */
public final class HeaderGuess {
    private static final Pattern RULE = Pattern.compile("[-=+ ]{4,}");
    private static final Pattern DIGIT = Pattern.compile("\\d");

    private HeaderGuess() {}

    /** Whether it is the row of dashes that a report draws under its header. */
    public static boolean isRule(Line line) {
        return RULE.matcher(String.join("", line.fields())).matches()
                && !line.fields().contains("-");
    }

    /**
     * The index of the header in a sample of lines that are not blank.
     *
     * @param expected the names that columns look for; a line that has most of them is the header
     * @param unitsMayFollow whether the user has said where the rows start
     */
    public static int find(List<Line> sample, List<String> expected, boolean unitsMayFollow) {
        // The usual case, which a paged table meets on every page.
        if (!expected.isEmpty() && sample.get(0).fields().equals(expected)) {
            return 0;
        }
        Set<String> wanted = expected.stream().map(Spelling::loose).collect(Collectors.toSet());
        for (int i = 0; i < sample.size() && !wanted.isEmpty(); i++) {
            Stream<String> names = sample.get(i).fields().stream().map(Spelling::loose);
            if (2 * names.distinct().filter(wanted::contains).count() > wanted.size()) {
                return i;
            }
        }
        int comments = TrimmingGuess.comments(sample);
        return comments + belowComments(sample.subList(comments, sample.size()), unitsMayFollow);
    }

    private static int belowComments(List<Line> sample, boolean unitsMayFollow) {
        int width = usualWidth(sample);
        int first = IntStream.range(0, sample.size())
                .filter(i -> sample.get(i).width() >= width && 2 * named(sample, i) >= width + 1)
                .findFirst()
                .orElse(0);
        if (first + 1 < sample.size() && isWideTitle(sample, first, width, unitsMayFollow)) {
            return first + 1;
        }
        int header = first == 0 || isHeaderBelowTitle(sample, first) ? first : first - 1;
        Line above = sample.get(Math.max(header - 1, 0));
        Line line = sample.get(header);
        if (hasValues(line) && filled(above) > 1 && above.number() + 1 == line.number()) {
            throw doubt(line, "the header, or a row below one with too few names");
        }
        return header;
    }

    private static long filled(Line line) {
        return line.fields().stream().filter(field -> !field.isBlank()).count();
    }

    /** How many columns a line names. A blank first field counts, as a column of row labels often has no name. */
    private static long named(List<Line> sample, int index) {
        boolean labels = sample.get(index).fields().get(0).isBlank()
                && index + 1 < sample.size()
                && hasValues(sample.get(index + 1));
        return filled(sample.get(index)) + (labels ? 1 : 0);
    }

    /** Whether a line as wide as the table is a title: a blank line follows it, and then one that reads as a header. */
    private static boolean isWideTitle(List<Line> sample, int index, int width, boolean unitsMayFollow) {
        Line line = sample.get(index);
        Line next = sample.get(index + 1);
        long headed = columnsOfValues(sample, index + 1);
        if (hasValues(next) || filled(next) < width || headed == 0) {
            return false;
        }
        if (next.number() > line.number() + 1) {
            return true;
        }
        if (!unitsMayFollow && Set.copyOf(next.fields()).size() >= width && (hasValues(line) || headed > 1)) {
            throw new RowtapException("line " + line.number()
                    + " may be a title, or the header above a line of units. Set header.line to " + next.number()
                    + " if it is a title, or else data.line to " + (next.number() + 1));
        }
        return unitsMayFollow && hasValues(line);
    }

    static RowtapException doubt(Line line, String readings) {
        return new RowtapException("line " + line.number() + " may be " + readings
                + ". Set header.line to the number of the header's line");
    }

    /** If false, the line above is taken for a header with too few names, and the rows are reported as too wide. */
    private static boolean isHeaderBelowTitle(List<Line> sample, int index) {
        Line above = sample.get(index - 1);
        Line line = sample.get(index);
        boolean couldBeName = index == 1
                && filled(above) == 1
                && above.fields().get(0).strip().matches("\\w+");
        if (couldBeName
                && line.number() == above.number() + 1
                && !hasValues(line)
                && columnsOfValues(sample, index) == 0) {
            throw new RowtapException(
                    "line " + above.number() + " may be a title, or a header with too few names. Set header.line to "
                            + line.number() + " if it is a title");
        }
        if (filled(above) == 1 || hasValues(above)) {
            return !isValue(line.fields().get(0));
        }
        return !hasValues(line)
                && (line.number() > above.number() + 1
                        || 2 * filled(above) <= line.width()
                        || columnsOfValues(sample, index) > 0);
    }

    static int usualWidth(List<Line> sample) {
        return sample.stream().collect(Collectors.groupingBy(Line::width, Collectors.counting())).entrySet().stream()
                .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(0);
    }

    /** How many columns have only numbers or dates below this line. */
    private static long columnsOfValues(List<Line> sample, int index) {
        List<Line> below = sample.subList(index + 1, sample.size());
        return IntStream.range(0, below.isEmpty() ? 0 : sample.get(index).width())
                .filter(column -> below.stream()
                        .allMatch(line -> column < line.fields().size()
                                && isValue(line.fields().get(column))))
                .count();
    }

    static boolean hasValues(Line line) {
        return line.fields().stream().anyMatch(HeaderGuess::isValue);
    }

    static boolean isValue(String field) {
        return DIGIT.matcher(field).find()
                && (Numbers.isNumber(field) || Dates.parse(field.strip(), Dates.Order.DMY) != null);
    }
}
