package io.rowtap.format;

import static java.util.stream.Collectors.joining;

import io.rowtap.RowtapException;
import io.rowtap.detect.SheetGuess;
import io.rowtap.format.Workbook.Sheet;
import io.rowtap.token.Line;
import io.rowtap.token.Tokens;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the sheets of a workbook that a table reads. */
final class Sheets {
    private static final String ALL = "*";

    private Sheets() {}

    /**
     * Takes over the workbook.
     *
     * @param wanted the setting {@code sheet}
     * @param expected the names that the table's columns look for
     * @param declared whether a sheet that has none of them is a mistake
     */
    static Tokens read(
            Workbook workbook,
            @Nullable String wanted,
            List<String> expected,
            boolean declared,
            Function<List<String>, TableOptions> options)
            throws IOException {
        try {
            if (ALL.equals(wanted)) {
                List<String> inHeader = expected.stream()
                        .filter(name -> !name.equals(AllSheetsTokens.COLUMN))
                        .toList();
                return new AllSheetsTokens(workbook, options.apply(inHeader), declared && !inHeader.isEmpty());
            }
            Lines lines = wanted == null
                    ? first(workbook, expected)
                    : new Resumed(new ArrayDeque<>(), workbook.open(named(workbook.sheets(), wanted)), workbook);
            return table(lines, options.apply(expected));
        } catch (IOException | RuntimeException e) {
            workbook.close();
            throw e;
        }
    }

    static TableTokens table(Lines lines, TableOptions options) throws IOException {
        return new TableTokens(lines, options, ",");
    }

    /** By its name, or else by its number from 1. */
    private static Sheet named(List<Sheet> sheets, String wanted) {
        return Stream.concat(
                        sheets.stream().filter(sheet -> sheet.name().equalsIgnoreCase(wanted)),
                        sheets.stream().filter(sheet -> wanted.equals(String.valueOf(sheet.index() + 1))))
                .findFirst()
                .orElseThrow(() -> new RowtapException("it has no sheet " + wanted + ". " + advice(sheets)));
    }

    /** The first sheet that is not hidden, unless it is a cover: another is more like a table. */
    private static Lines first(Workbook workbook, List<String> expected) throws IOException {
        List<Sheet> sheets = workbook.sheets();
        Sheet first = sheets.stream()
                .filter(Sheet::visible)
                .findFirst()
                .orElseThrow(() -> new RowtapException("it has no sheet that is not hidden. " + advice(sheets)));
        Lines lines = workbook.open(first);
        List<Line> sample = TableTokens.sampleOf(lines, 0);
        SheetGuess guess = new SheetGuess(sample, expected);
        if (guess.isTable() || sheets.size() == 1) {
            return new Resumed(new ArrayDeque<>(sample), lines, workbook);
        }
        lines.close();
        for (Sheet other : sheets) {
            if (!other.equals(first)) {
                try (Lines otherLines = workbook.open(other)) {
                    if (new SheetGuess(TableTokens.sampleOf(otherLines, 0), expected).isMoreLikeATableThan(guess)) {
                        throw new RowtapException("its first sheet, " + first.name() + ", may be a cover, as "
                                + other.name() + " is more like a table. " + advice(sheets));
                    }
                }
            }
        }
        return new Resumed(new ArrayDeque<>(), workbook.open(first), workbook);
    }

    private static String advice(List<Sheet> sheets) {
        return "Set sheet to one of " + sheets.stream().map(Sheet::name).collect(joining(", ")) + ", or to * for all";
    }

    /** The lines that were read ahead and then the rest, with which the workbook is closed. */
    private record Resumed(Deque<Line> ahead, Lines rest, Workbook workbook) implements Lines {
        @Override
        public @Nullable Line next() throws IOException {
            return ahead.isEmpty() ? rest.next() : ahead.poll();
        }

        @Override
        public void close() throws IOException {
            workbook.close();
        }
    }
}
