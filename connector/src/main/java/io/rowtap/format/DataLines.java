package io.rowtap.format;

import io.rowtap.RowtapException;
import io.rowtap.detect.TrimmingGuess;
import io.rowtap.text.Numbers;
import io.rowtap.token.Line;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The lines of a flat file that are rows: those after its header that are not blank, less a footer. */
final class DataLines implements Lines {
    private final Lines rest;
    private final Deque<Line> ahead;
    private final @Nullable Integer footerLines;
    private final int width;
    private final Numbers.Decimals decimals;

    /** The rows that the last line is compared with. */
    private final List<Line> first = new ArrayList<>();

    private boolean hasMoreThanFirst;
    private boolean ended;

    /**
     * @param sample the first of them, which have been read already
     * @param footerLines null to refuse a last line that seems to be no row
     */
    DataLines(List<Line> sample, Lines rest, @Nullable Integer footerLines, int width, Numbers.Decimals decimals) {
        this.ahead = new ArrayDeque<>(sample);
        this.rest = rest;
        this.footerLines = footerLines;
        this.width = width;
        this.decimals = decimals;
    }

    private static boolean hasText(Line line) {
        return (line.fields() instanceof PackedFields packed && packed.isFull()) || !line.isBlank();
    }

    @Override
    public @Nullable Line next() throws IOException {
        while (!ended && ahead.size() <= (footerLines == null ? 1 : footerLines)) {
            Line line = rest.next();
            ended = line == null;
            if (line != null && hasText(line)) {
                ahead.add(line);
            }
        }
        if (footerLines != null) {
            return ahead.size() > footerLines ? ahead.remove() : null;
        }
        Line line = ahead.poll();
        if (line != null
                && ahead.isEmpty()
                && TrimmingGuess.isFooter(line, first, !hasMoreThanFirst, width, decimals)) {
            throw new RowtapException(
                    "its last line, " + line.number()
                            + ", seems to be one of totals or a remark, and no row. Set footer.lines to the number of lines to drop at the end, or to 0 to keep it");
        } else if (line != null && first.size() < TrimmingGuess.ROWS_COMPARED) {
            first.add(line);
        } else {
            hasMoreThanFirst = true;
        }
        return line;
    }

    @Override
    public void close() throws IOException {
        rest.close();
    }
}
