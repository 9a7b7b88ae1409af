package io.rowtap.format;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.rowtap.RowtapException;
import io.rowtap.detect.HeaderGuess;
import io.rowtap.detect.SeparatorGuess;
import io.rowtap.detect.TrimmingGuess;
import io.rowtap.text.Numbers;
import io.rowtap.token.Cell;
import io.rowtap.token.Chars;
import io.rowtap.token.Kind;
import io.rowtap.token.Line;
import io.rowtap.token.Tokens;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.poi.ss.util.CellReference;
import org.jspecify.annotations.Nullable;

/** Presents lines as one array of flat objects. Blank lines, and a title above the header, are left out. */
final class TableTokens extends Tokens {
    private static final int SAMPLE = 50;
    private static final int MOST_ABOVE = 1000;
    private static final int RULE_LINES = 3;

    private enum TablePlace {
        START,
        ARRAY,
        ROW,
        FIELD,
        BETWEEN_ROWS,
        END
    }

    private final Lines lines;
    private final TableOptions options;
    private final String separator;
    private final Numbers.Decimals decimals;

    private final List<String> header;
    private final List<String> doubts;
    private final Chars view = new Chars();
    private final Map<Integer, Boolean> isRead = new HashMap<>();
    private String[] names;

    private TablePlace at = TablePlace.START;
    private Line line = new Line(0, List.of(), null);
    private int field = -1;

    /** How many fields of the line have a name. */
    private int fieldCount;

    /** Takes over the lines, and reads the first of them to find the header. */
    TableTokens(Lines all, TableOptions options, String separator) throws IOException {
        this.options = options;
        this.separator = separator;
        try {
            List<Line> first = sampleOf(all, requireNonNullElse(options.dataLine(), 0));
            List<Line> sample = withoutRules(first);
            int headerIndex = options.headerIndex(sample);
            Line top = headerIndex < 0 ? line : sample.get(headerIndex);
            List<Line> below = first.subList(first.indexOf(top) + 1, first.size());
            List<Line> rules = rulesAbove(options.rowsOf(sample, headerIndex), below);
            List<Line> rows = below.stream()
                    .filter(next -> next.number() >= requireNonNullElse(options.dataLine(), 0) && !rules.contains(next))
                    .toList();
            header = top.fields().subList(0, top.width());
            names = options.fieldNames(header, header.size()).toArray(String[]::new);
            checkHeader(top, first);
            doubts = rules.stream()
                    .filter(rule -> rule.fields().size() > 1 || header.size() < 2)
                    .map(rule -> "line " + rule.number() + " has only dashes or the like, and is left out as a rule. "
                            + "Set data.line to " + rule.number() + " if it is a row, or else to "
                            + (rule.number() + 1))
                    .toList();
            decimals = requireNonNullElse(options.decimals(), SeparatorGuess.decimals(rows, separator));
            lines = new DataLines(
                    rows,
                    all,
                    options.footerLines(),
                    headerIndex < 0 && !rows.isEmpty() ? rows.get(0).width() : header.size(),
                    decimals);
        } catch (IOException | RuntimeException e) {
            all.close();
            throw e;
        }
    }

    /** The first lines that have text. Comments at the top, and what is known to be above the rows, do not count towards their number. */
    static List<Line> sampleOf(Lines lines, int dataLine) throws IOException {
        List<Line> sample = new ArrayList<>();
        int above = 0;
        for (Line next = lines.next(); next != null; next = sample.size() < SAMPLE + above ? lines.next() : null) {
            if (!next.isBlank()) {
                above += above == sample.size()
                                && above < MOST_ABOVE
                                && (next.number() < dataLine || TrimmingGuess.startsWithHash(next))
                        ? 1
                        : 0;
                sample.add(next);
            }
        }
        return sample;
    }

    /** Leaves out the lines of dashes that a report draws around its title and its header. */
    private static List<Line> withoutRules(List<Line> lines) {
        List<Line> kept = new ArrayList<>();
        for (Line line : lines) {
            if (line.width() > 0 && (kept.size() >= RULE_LINES || !HeaderGuess.isRule(line))) {
                kept.add(line);
            }
        }
        return kept;
    }

    /** The lines of dashes between the header and the rows. From the first row on, or from data.line, they are rows too. */
    private List<Line> rulesAbove(List<Line> rows, List<Line> belowHeader) {
        return belowHeader.stream()
                .takeWhile(next -> options.dataLine() == null && !rows.contains(next))
                .filter(next -> next.width() > 0)
                .toList();
    }

    /** A formula without a result hides a name that the table may need: in the header, or in a line above that is as full. */
    private void checkHeader(Line top, List<Line> first) {
        boolean hasItsNames = !options.names().isEmpty()
                || (!options.expected().isEmpty() && names().containsAll(options.expected()));
        if (!options.hasHeader() || hasItsNames) {
            return;
        }
        for (Line other : first) {
            long cells = other.uncalculated().size()
                    + other.fields().stream().filter(text -> !text.isBlank()).count();
            boolean mayBeHeader = header.isEmpty()
                    || other.number() == top.number()
                    || (other.number() < top.number() && options.headerLine() == null && cells >= header.size());
            if (mayBeHeader && !other.uncalculated().isEmpty()) {
                throw new RowtapException(
                        lacksResult(other, other.uncalculated().get(0)));
            }
        }
    }

    private static String lacksResult(Line line, int column) {
        return "cell " + CellReference.convertNumToColString(column) + line.number()
                + " has a formula, but not its result. Open the workbook in Excel and save it again";
    }

    /** Null unless a column that the table reads has a formula without a result. */
    private @Nullable String missingResult(Line in) {
        for (int column : in.uncalculated()) {
            if (isRead.computeIfAbsent(
                    column,
                    unused -> options.isRead()
                            .test(options.fieldNames(header, column + 1).get(column)))) {
                return lacksResult(in, column);
            }
        }
        return null;
    }

    /** A copy that stands on the same row or field. */
    private TableTokens(TableTokens original) {
        lines = original.lines;
        options = original.options;
        separator = original.separator;
        decimals = original.decimals;
        header = original.header;
        doubts = original.doubts;
        names = original.names;
        line = original.line;
        fieldCount = original.fieldCount;
        field = original.at == TablePlace.FIELD ? original.field : -1;
        moveTo(original.at == TablePlace.FIELD ? TablePlace.FIELD : TablePlace.ROW);
    }

    @Override
    public boolean next() throws IOException {
        if (at == TablePlace.FIELD || at == TablePlace.ROW) {
            moveTo(++field < fieldCount ? TablePlace.FIELD : TablePlace.BETWEEN_ROWS);
        } else if (at == TablePlace.START) {
            moveTo(TablePlace.ARRAY);
        } else if (at != TablePlace.END) {
            moveTo(nextLine() ? TablePlace.ROW : TablePlace.END);
        }
        return at != TablePlace.BETWEEN_ROWS && at != TablePlace.END;
    }

    private void moveTo(TablePlace place) {
        at = place;
        if (place == TablePlace.FIELD) {
            standOn(
                    names[field],
                    line.kinds() == null ? Kind.TEXT : line.kinds().get(field));
        } else {
            standOn("", place == TablePlace.ROW ? Kind.OBJECT : Kind.ARRAY);
        }
    }

    private boolean nextLine() throws IOException {
        Line next = lines.next();
        // A line with nothing but formulas that the table does not read is blank to it.
        while (next != null && !next.uncalculated().isEmpty() && next.width() == 0 && missingResult(next) == null) {
            next = lines.next();
        }
        if (next == null) {
            return false;
        }
        line = next;
        field = -1;
        // An extra field is a new column where no stray delimiter can be its cause, or no names are given.
        boolean widens =
                next.kinds() != null || (!options.hasHeader() && options.names().isEmpty());
        if (widens && next.width() > names.length) {
            names = options.fieldNames(header, next.width()).toArray(String[]::new);
        }
        fieldCount = Math.min(next.fields().size(), names.length);
        return true;
    }

    @Override
    public @Nullable String problem() {
        return line.fields().size() <= names.length || line.width() <= names.length
                ? (line.uncalculated().isEmpty() ? null : missingResult(line))
                : where() + " has " + line.width() + " fields, but there are " + names.length
                        + " columns. Look for a delimiter in a value without quotes, or set delimiter, fixed.widths or column.names";
    }

    @Override
    public List<String> doubts() {
        return doubts;
    }

    @Override
    public @Nullable String foreignHeader() {
        boolean foreign =
                !header.isEmpty() && !options.expected().isEmpty() && Collections.disjoint(names(), options.expected());
        return foreign ? String.join(separator, header) : null;
    }

    @Override
    public String text() {
        return line.fields().get(field);
    }

    @Override
    public Chars chars() {
        return line.fields() instanceof PackedFields packed ? packed.show(field, view) : Chars.of(text());
    }

    @Override
    public Numbers.Decimals decimals() {
        return line.kinds() != null && at == TablePlace.FIELD && line.kinds().get(field) == Kind.NUMBER
                ? Numbers.Decimals.POINT
                : decimals;
    }

    @Override
    public void skip() {
        if (at == TablePlace.ROW) {
            at = TablePlace.BETWEEN_ROWS;
        } else if (at == TablePlace.ARRAY) {
            at = TablePlace.END;
        }
    }

    @Override
    public Fragment capture() throws IOException {
        TableTokens captured = new TableTokens(this);
        String source = line.fields().stream()
                .map(text -> text.contains(separator) || text.matches("(?s).*[\"\r\n].*")
                        ? '"' + text.replace("\"", "\"\"") + '"'
                        : text)
                .collect(joining(separator));
        Cell cell = at == TablePlace.FIELD ? Cell.of(this) : new Cell(Kind.OBJECT, source);
        skip();
        return new Fragment(cell, source, () -> new TableTokens(captured));
    }

    @Override
    public String where() {
        return "line " + line.number();
    }

    @Override
    public void close() throws IOException {
        lines.close();
    }

    List<String> names() {
        return List.of(names);
    }
}
