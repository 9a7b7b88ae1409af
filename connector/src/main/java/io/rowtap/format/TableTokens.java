package io.rowtap.format;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.rowtap.format.Lines.Line;
import io.rowtap.text.Numbers;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Presents lines as one array of flat objects. Blank lines, and a title above the header, are left out. */
final class TableTokens implements Tokens {
    private static final int SAMPLE = 50;
    private static final int RULE_LINES = 3;

    private final Lines lines;
    private final TableOptions options;
    private final String separator;
    private final Numbers.Decimals decimals;
    private final Deque<Line> ahead;
    private final List<String> header;
    private final Chars window = new Chars();
    private List<String> names;
    /** 0 before the array, 1 on it, 2 on a row, 3 on a field, 4 after the array. */
    private int depth;

    private Line line = new Line(0, Fields.of(List.of()), null);
    private int field = -1;

    /** @param separator between fields in the source; it also hints at how decimals are written */
    static Tokens of(Lines lines, TableOptions options, String separator) throws IOException {
        try {
            List<Line> sample = new ArrayList<>();
            for (Line line = lines.next(); line != null; line = sample.size() < SAMPLE ? lines.next() : null) {
                if (line.width() > 0 && !(sample.size() < RULE_LINES && line.isRule())) {
                    sample.add(line);
                }
            }
            int at = options.hasHeader() && !sample.isEmpty() ? Header.find(sample, options) : -1;
            List<Line> rows = sample.subList(at + 1, sample.size());
            List<String> header = at < 0
                    ? List.of()
                    : sample.get(at).fields().subList(0, sample.get(at).width());
            Numbers.Decimals decimals = requireNonNullElse(options.decimals(), decimalsIn(rows, separator));
            return new TableTokens(
                    lines,
                    options,
                    separator,
                    decimals,
                    new ArrayDeque<>(rows),
                    header,
                    Header.names(header, header.size(), options));
        } catch (IOException | RuntimeException e) {
            lines.close();
            throw e;
        }
    }

    private TableTokens(
            Lines lines,
            TableOptions options,
            String separator,
            Numbers.Decimals decimals,
            Deque<Line> ahead,
            List<String> header,
            List<String> names) {
        this.lines = lines;
        this.options = options;
        this.separator = separator;
        this.decimals = decimals;
        this.ahead = ahead;
        this.header = header;
        this.names = names;
    }

    private static Numbers.Decimals decimalsIn(List<Line> rows, String separator) {
        if (separator.equals(",")) {
            return Numbers.Decimals.POINT;
        }
        Set<Numbers.Decimals> shown = rows.stream()
                .flatMap(row -> row.fields().stream())
                .flatMap(text -> Numbers.evidence(text).stream())
                .collect(Collectors.toSet());
        if (shown.size() == 1) {
            return shown.iterator().next();
        }
        boolean doubtful =
                rows.stream().flatMap(row -> row.fields().stream()).anyMatch(text -> text.matches("-?\\d{1,3},\\d{3}"));
        return separator.equals(";")
                ? Numbers.Decimals.UNSURE
                : doubtful ? Numbers.Decimals.EITHER : Numbers.Decimals.POINT;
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
        for (Line next = poll(); next != null; next = poll()) {
            int width = next.width();
            if (width > 0) {
                line = next;
                field = -1;
                // In a sheet no stray delimiter can have pushed a cell there.
                boolean widens = next.kinds() != null
                        || (!options.hasHeader() && options.names().isEmpty());
                if (width > names.size() && widens) {
                    names = Header.names(header, width, options);
                }
                return true;
            }
        }
        return false;
    }

    private @Nullable Line poll() throws IOException {
        return ahead.isEmpty() ? lines.next() : ahead.poll();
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
        return depth == 3 ? line.kind(field) : depth == 2 ? Kind.OBJECT : Kind.ARRAY;
    }

    @Override
    public String text() {
        return line.fields().get(field);
    }

    @Override
    public Chars chars() {
        return line.fields().chars(field, window);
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
        Line captured = line;
        int at = depth == 3 ? field : -1;
        String source = captured.fields().stream()
                .map(text -> text.contains(separator) || text.matches("(?s).*[\"\r\n].*")
                        ? '"' + text.replace("\"", "\"\"") + '"'
                        : text)
                .collect(joining(separator));
        Cell cell = depth == 3 ? Cell.of(this) : new Cell(Kind.OBJECT, source);
        skip();
        return new Fragment(cell, source, () -> {
            TableTokens again = new TableTokens(lines, options, separator, decimals, new ArrayDeque<>(), header, names);
            again.line = captured;
            again.field = at;
            again.depth = at < 0 ? 2 : 3;
            return again;
        });
    }

    @Override
    public String where() {
        return "line " + line.number();
    }

    @Override
    public void close() throws IOException {
        lines.close();
    }
}
