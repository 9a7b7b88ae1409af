package io.rowtap.format;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.rowtap.RowtapException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Delimited text.
 *
 * @param delimiter null if it is to be found
 */
record CsvFormat(@Nullable String delimiter, Charset charset, TableOptions options) implements Format {
    /** The likelier wins a tie: commas are also in numbers and titles. */
    private static final List<String> DELIMITERS = List.of("\t", ";", "|", ",");

    private static final Pattern EXCEL_HINT = Pattern.compile("\"?sep=(.)\"?\\R");
    private static final int SAMPLE_BYTES = 8 << 10;

    @Override
    public Syntax syntax() {
        return Syntax.TABLE;
    }

    @Override
    public Tokens open(Body body) throws IOException {
        String start = body.start(SAMPLE_BYTES, charset);
        Matcher hint = EXCEL_HINT.matcher(start);
        boolean hinted = hint.lookingAt();
        String separator = delimiter != null
                ? delimiter
                : hinted
                        ? hint.group(1)
                        : hasOtherThanCommas(start) ? detect(start).orElse(",") : ",";
        // Where even the first line has a space after each delimiter, spaces are layout and not data.
        String firstLine = start.lines()
                .filter(line -> line.contains(separator))
                .findFirst()
                .orElse("");
        boolean spaced = start.lines()
                        .limit(5)
                        .filter(line -> line.contains(separator))
                        .allMatch(line -> line.contains(separator + " "))
                && !firstLine.isEmpty()
                && !firstLine.replace(separator + " ", "").contains(separator)
                && !firstLine.startsWith("\"");
        CsvReader<Lines.Line> reader = builder(separator)
                .allowUnclosedQuote(false)
                .trimWhitespacesAroundQuotes(spaced)
                .build(new CsvCollector(new Fields.Packer(spaced)), body.openText(charset));
        Lines lines = new CsvLines(reader);
        if (hinted) {
            lines.next();
        }
        return TableTokens.of(lines, options, separator);
    }

    private static CsvReader.CsvReaderBuilder builder(String separator) {
        return CsvReader.builder()
                .fieldSeparator(separator)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE);
    }

    private static boolean hasOtherThanCommas(String start) {
        return DELIMITERS.stream().anyMatch(other -> !other.equals(",") && start.contains(other));
    }

    /** The delimiter that splits the most lines into the same number of fields. */
    static Optional<String> detect(String start) {
        Map<String, Long> scores = DELIMITERS.stream()
                .filter(start::contains)
                .collect(Collectors.toMap(separator -> separator, separator -> evenLines(start, separator)));
        long lines = start.lines().filter(line -> !line.isBlank()).limit(50).count();
        return DELIMITERS.stream()
                .filter(scores::containsKey)
                .filter(separator ->
                        scores.getOrDefault(separator, 0L) > (separator.equals(",") ? 0 : Math.min(1, lines - 1)))
                .max(Comparator.comparing(separator -> requireNonNull(scores.get(separator))));
    }

    private static long evenLines(String start, String separator) {
        Map<Integer, Long> byWidth = new HashMap<>();
        try {
            builder(separator).allowUnclosedQuote(true).ofCsvRecord(start).stream()
                    .limit(50)
                    .map(CsvRecord::getFieldCount)
                    .filter(width -> width > 1)
                    .forEach(width -> byWidth.merge(width, 1L, Long::sum));
        } catch (CsvParseException ignored) {
            // Quotes in odd places speak against this delimiter, and the lines before them are all that it gets.
        }
        return byWidth.values().stream().max(Comparator.naturalOrder()).orElse(0L);
    }

    private static final class CsvLines implements Lines {
        private final CsvReader<Line> reader;
        private final Iterator<Line> records;

        CsvLines(CsvReader<Line> reader) {
            this.reader = reader;
            this.records = reader.iterator();
        }

        @Override
        public @Nullable Line next() throws IOException {
            try {
                return records.hasNext() ? records.next() : null;
            } catch (UncheckedIOException e) {
                throw requireNonNull(e.getCause());
            } catch (CsvParseException e) {
                if (e.getCause() instanceof RowtapException refusal) {
                    throw refusal;
                }
                String cause = RowtapException.describe(e)
                        + (e.getCause() == null ? "" : ": " + RowtapException.describe(e.getCause()));
                if (cause.matches("(?is).*buffer size.*")) {
                    throw Tokens.tooLarge("a line, perhaps because a quote is not closed");
                }
                throw new MalformedException(
                        "it is not valid CSV: " + RowtapException.excerpt(cause) + ". Check its quotes, and delimiter");
            }
        }

        @Override
        public void close() throws IOException {
            reader.close();
        }
    }
}
