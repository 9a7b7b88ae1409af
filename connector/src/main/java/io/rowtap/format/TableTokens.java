package io.rowtap.format;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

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
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Presents lines as one array of flat objects. Blank lines, and a title above the header, are left out. */
final class TableTokens implements Tokens {
    private static final int SAMPLE = 50;
    private static final int MOST_ABOVE = 1000;
    private static final int RULE_LINES = 3;

    private final Lines lines;
    private final TableOptions options;
    private final String separator;
    private final Numbers.Decimals decimals;

    private final List<String> header;
    private final Chars view = new Chars();
    private List<String> names;

    /** 0 before the array, 1 on it, 2 on a row, 3 on a field, 4 after the array. */
    private int depth;

    private Line line = new Line(0, List.of(), null);
    private int field = -1;

    /** Takes over the lines, and reads the first of them to find the header. */
    TableTokens(Lines all, TableOptions options, String separator) throws IOException {
        this.options = options;
        this.separator = separator;
        try {
            List<Line> first = sampleOf(all, requireNonNullElse(options.dataLine(), 0));
            List<Line> sample = withoutRules(first);
            int at = options.headerIndex(sample);
            List<Line> below = options.rowsOf(sample, at);
            // From the first row on, a line of dashes is a row too.
            List<Line> rows = below.isEmpty() ? below : first.subList(first.indexOf(below.get(0)), first.size());
            Line top = at < 0 ? line : sample.get(at);
            header = top.fields().subList(0, top.width());
            names = options.fieldNames(header, header.size());
            decimals = requireNonNullElse(options.decimals(), SeparatorGuess.decimals(rows, separator));
            lines = new DataLines(
                    rows,
                    all,
                    options.footerLines(),
                    at < 0 && !rows.isEmpty() ? rows.get(0).width() : header.size(),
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
            if (next.width() > 0) {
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
            if (kept.size() >= RULE_LINES || !HeaderGuess.isRule(line)) {
                kept.add(line);
            }
        }
        return kept;
    }

    /** A copy that stands on the same row or field. */
    private TableTokens(TableTokens original) {
        lines = original.lines;
        options = original.options;
        separator = original.separator;
        decimals = original.decimals;
        header = original.header;
        names = original.names;
        line = original.line;
        field = original.depth == 3 ? original.field : -1;
        depth = original.depth == 3 ? 3 : 2;
    }

    @Override
    public boolean next() throws IOException {
        if (depth == 2 || depth == 3) {
            depth = ++field < Math.min(line.fields().size(), names.size()) ? 3 : 1;
            return depth == 3;
        }
        if (depth == 1) {
            depth = nextLine() ? 2 : 4;
            return depth == 2;
        }
        depth = depth == 0 ? 1 : depth;
        return depth == 1;
    }

    private boolean nextLine() throws IOException {
        Line next = lines.next();
        if (next == null) {
            return false;
        }
        line = next;
        field = -1;
        // An extra field is a new column where no stray delimiter can be its cause, or no names are given.
        boolean widens =
                next.kinds() != null || (!options.hasHeader() && options.names().isEmpty());
        if (widens && next.width() > names.size()) {
            names = options.fieldNames(header, next.width());
        }
        return true;
    }

    @Override
    public @Nullable String problem() {
        return line.fields().size() <= names.size() || line.width() <= names.size()
                ? null
                : where() + " has " + line.width() + " fields, but there are " + names.size()
                        + " columns. Look for a delimiter in a value without quotes, or set delimiter, fixed.widths or column.names";
    }

    @Override
    public String name() {
        return names.get(field);
    }

    @Override
    public Kind kind() {
        if (depth == 3) {
            return line.kinds() == null ? Kind.TEXT : line.kinds().get(field);
        }
        return depth == 2 ? Kind.OBJECT : Kind.ARRAY;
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
        return line.kinds() != null && kind() == Kind.NUMBER ? Numbers.Decimals.POINT : decimals;
    }

    @Override
    public void skip() {
        depth = depth == 2 ? 1 : depth == 1 ? 4 : depth;
    }

    @Override
    public Fragment capture() throws IOException {
        TableTokens captured = new TableTokens(this);
        String source = line.fields().stream()
                .map(text -> text.contains(separator) || text.matches("(?s).*[\"\r\n].*")
                        ? '"' + text.replace("\"", "\"\"") + '"'
                        : text)
                .collect(joining(separator));
        Cell cell = depth == 3 ? Cell.of(this) : new Cell(Kind.OBJECT, source);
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
        return names;
    }
}
