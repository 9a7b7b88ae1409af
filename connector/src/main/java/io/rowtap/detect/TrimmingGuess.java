package io.rowtap.detect;

import io.rowtap.text.Numbers;
import io.rowtap.token.Line;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells comments, a line of units and a line of totals from the header and the rows of a flat file. */
public final class TrimmingGuess {
    /** How many rows a last line is compared with. */
    public static final int ROWS_COMPARED = 1000;

    private static final Pattern LABEL = Pattern.compile("(?iu)\\W*((grand|sub)\\W?)?(totals?|sum)\\W*");
    private static final Pattern UNIT = Pattern.compile(
            "[\\[(].*[\\])]|\\S*[%°²³\\p{Sc}]\\D*|\\p{L}{1,3}/\\p{L}{1,3}|[kcmµnMG]?(m|g|s|Hz|Pa|Wh?)|hPa|min|pcs");
    private static final Pattern NO_VALUE = Pattern.compile("(?i)[-?.\\s]*|null|none|#?n/?a|nan|\\\\N");

    private TrimmingGuess() {}

    private static String at(Line line, int column) {
        return column < line.fields().size() ? line.fields().get(column).strip() : "";
    }

    /** Whether a field is text: no number or date, and nothing that stands for a missing one. */
    static boolean isWord(String field) {
        return !HeaderGuess.isValue(field) && !NO_VALUE.matcher(field).matches();
    }

    /** The words that a line has in columns where the rows have numbers or dates, and no word. */
    private static List<String> wordsAmongValues(Line line, List<Line> rows) {
        return IntStream.range(0, line.width())
                .filter(column -> isWord(at(line, column)) && hasOnlyValues(rows, column))
                .mapToObj(column -> at(line, column))
                .toList();
    }

    private static boolean hasOnlyValues(List<Line> rows, int column) {
        return rows.stream().noneMatch(row -> isWord(at(row, column)))
                && rows.stream().anyMatch(row -> HeaderGuess.isValue(at(row, column)));
    }

    private static boolean lacksUsualField(Line line, List<Line> rows, int column) {
        return at(line, column).isEmpty()
                && rows.stream().noneMatch(row -> at(row, column).isEmpty());
    }

    public static boolean startsWithHash(Line line) {
        return line.fields().get(0).startsWith("#");
    }

    /** How many lines at the top are comments. A line with a # that is written as the table's lines are is its header, unless a header follows. */
    static int comments(List<Line> sample) {
        int count =
                (int) sample.stream().takeWhile(TrimmingGuess::startsWithHash).count();
        if (count == 0 || count == sample.size()) {
            return 0;
        }
        Line next = sample.get(count);
        int width = HeaderGuess.usualWidth(sample.subList(count, sample.size()));
        int first = count;
        while (first > 0 && sample.get(first - 1).width() == width && !isProse(sample.get(first - 1), next)) {
            first--;
        }
        boolean headerFollows = !HeaderGuess.hasValues(next)
                && !wordsAmongValues(next, sample.subList(count + 1, sample.size()))
                        .isEmpty();
        if (first == count || !headerFollows || at(sample.get(first), 0).equals("#")) {
            return first;
        } else if (first == 0 && !sample.get(0).fields().get(0).startsWith("# ")) {
            throw HeaderGuess.doubt(sample.get(0), "the header, or a comment above it");
        }
        return count;
    }

    /** A sentence has spaces after its commas, or is all that its line holds. */
    private static boolean isProse(Line line, Line ofTable) {
        Predicate<Line> spaced = any -> any.fields().stream().skip(1).anyMatch(field -> field.startsWith(" "));
        return (spaced.test(line) && !spaced.test(ofTable))
                || (line.width() == 1 && line.fields().get(0).startsWith("# "));
    }

    /** Units are words above columns of values. As a row may have such a word too, there must be several, or gaps, or a well-known unit. */
    public static boolean isUnits(Line line, List<Line> below, int width) {
        List<String> words = HeaderGuess.hasValues(line) ? List.of() : wordsAmongValues(line, below);
        return width > 1
                && !words.isEmpty()
                && (Set.copyOf(words).size() > 1
                        || words.stream().allMatch(TrimmingGuess::isUnit)
                        || IntStream.range(0, width).anyMatch(column -> lacksUsualField(line, below, column)));
    }

    private static boolean isUnit(String word) {
        return UNIT.matcher(word).matches()
                || Currency.getAvailableCurrencies().stream()
                        .anyMatch(currency -> currency.getCurrencyCode().equals(word));
    }

    /**
     * Whether a last line is no row: it is a lone remark, is labelled as a total, or has the sums of its columns.
     *
     * @param rows the first of those above it
     * @param areAll whether there are no others
     */
    public static boolean isFooter(Line line, List<Line> rows, boolean areAll, int width, Numbers.Decimals decimals) {
        if (rows.isEmpty() || width < 2) {
            return false;
        }
        int[] filled = IntStream.range(0, width)
                .filter(column -> !at(line, column).isEmpty())
                .toArray();
        int[] words =
                IntStream.of(filled).filter(column -> isWord(at(line, column))).toArray();
        boolean misplacedWord = IntStream.of(words).anyMatch(column -> hasOnlyValues(rows, column));
        if (filled.length == 1 && words.length == 1) {
            return misplacedWord
                    || (line.kinds() == null
                            && line.fields().size() == 1
                            && rows.stream().allMatch(row -> row.fields().size() >= width));
        }
        boolean unlikeRows = misplacedWord || lacksUsualField(line, rows, 0);
        boolean labelled = IntStream.of(words)
                .anyMatch(column -> LABEL.matcher(at(line, column)).matches()
                        && rows.stream().noneMatch(row -> at(row, column).equals(at(line, column))));
        if (labelled && (words.length == 1 || unlikeRows)) {
            return true;
        }
        // A line that is like the rows counts only if it has exact sums. One with a date is a row that settles the
        // others.
        boolean suspect = labelled || unlikeRows;
        if (!suspect
                && !(areAll
                        && rows.size() > 2
                        && IntStream.of(filled)
                                .allMatch(column -> Arrays.binarySearch(words, column) >= 0
                                        || Numbers.parse(at(line, column), decimals) != null))) {
            return false;
        }
        int digits = IntStream.of(filled)
                .mapToObj(column -> sumAt(line, rows, column, areAll, decimals))
                .flatMap(Optional::stream)
                .mapToInt(sum -> sum.stripTrailingZeros().precision())
                .sum();
        // A small sum may be chance.
        return digits >= (suspect ? 1 : 4);
    }

    /** The line's number in a column, if that is the sum of the rows, or no less than the sum of those that are known. */
    private static Optional<BigDecimal> sumAt(
            Line line, List<Line> rows, int column, boolean areAll, Numbers.Decimals decimals) {
        BigDecimal own = Numbers.parse(at(line, column), decimals);
        if (own == null) {
            return Optional.empty();
        }
        List<BigDecimal> terms = rows.stream()
                .flatMap(row -> Stream.ofNullable(Numbers.parse(at(row, column), decimals)))
                .filter(term -> term.signum() != 0)
                .toList();
        // A spreadsheet adds doubles.
        MathContext digits = new MathContext(12);
        BigDecimal sum = terms.stream().reduce(BigDecimal.ZERO, (one, other) -> one.add(other, MathContext.DECIMAL128));
        int order = own.round(digits).compareTo(sum.round(digits));
        boolean matches = areAll
                ? terms.size() > 1 && order == 0
                : 2 * terms.size() > rows.size() && sum.signum() > 0 && order >= 0;
        return matches ? Optional.of(own) : Optional.empty();
    }
}
