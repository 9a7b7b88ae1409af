package io.rowtap.format;

import static java.util.Objects.requireNonNull;

import io.rowtap.RowtapException;
import io.rowtap.format.Workbook.Sheet;
import io.rowtap.text.Numbers;
import io.rowtap.token.Cell;
import io.rowtap.token.Kind;
import io.rowtap.token.MalformedException;
import io.rowtap.token.Tokens;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Presents the rows of all sheets as one array. Each sheet has its own header, and each row starts with its sheet's name. */
final class AllSheetsTokens extends Tokens {
    static final String COLUMN = "_sheet";

    private enum StandsOn {
        START,
        ARRAY,
        ROW,
        SHEET_NAME,
        FIELD,
        BETWEEN_ROWS,
        END
    }

    private final Workbook workbook;
    private final TableOptions options;
    private final Iterator<Sheet> remaining;
    private final boolean isCopy;
    private final boolean needsExpectedColumn;
    private @Nullable Tokens table;
    private final List<String> doubts = new ArrayList<>();
    private String sheet = "";
    private StandsOn at = StandsOn.START;

    /** Takes over the workbook. */
    AllSheetsTokens(Workbook workbook, TableOptions options, boolean needsExpectedColumn) {
        this.needsExpectedColumn = needsExpectedColumn;
        this.workbook = workbook;
        this.options = options;
        remaining = workbook.sheets().iterator();
        isCopy = false;
    }

    /** Stands on a value that was captured. */
    private AllSheetsTokens(AllSheetsTokens original, String sheet, StandsOn at, @Nullable Tokens table) {
        workbook = original.workbook;
        options = original.options;
        remaining = Collections.emptyIterator();
        isCopy = true;
        needsExpectedColumn = false;
        this.sheet = sheet;
        this.at = at;
        this.table = table;
        standOnOwn();
    }

    /** For any value but a sheet's field. */
    private void standOnOwn() {
        switch (at) {
            case SHEET_NAME -> standOn(COLUMN, Kind.STRING);
            case ROW -> standOn("", Kind.OBJECT);
            default -> standOn("", Kind.ARRAY);
        }
    }

    @Override
    public boolean next() throws IOException {
        at = switch (at) {
            case START -> StandsOn.ARRAY;
            case ARRAY, BETWEEN_ROWS -> nextRow() ? StandsOn.ROW : StandsOn.END;
            case ROW -> StandsOn.SHEET_NAME;
            case SHEET_NAME, FIELD -> table().next() ? StandsOn.FIELD : StandsOn.BETWEEN_ROWS;
            case END -> StandsOn.END;
        };
        if (at != StandsOn.FIELD) {
            standOnOwn();
        } else if (table().name().equals(COLUMN)) {
            throw new RowtapException("sheet " + sheet + " has a column " + COLUMN
                    + ", which sheet=* adds. Rename it with column.names, or set sheet to one name");
        } else {
            standOn(table().name(), table().kind());
        }
        return at != StandsOn.BETWEEN_ROWS && at != StandsOn.END;
    }

    private boolean nextRow() throws IOException {
        try {
            while (table == null || !table.next()) {
                if (!remaining.hasNext()) {
                    return false;
                }
                IOUtils.close(table);
                Sheet next = remaining.next();
                sheet = next.name();
                TableTokens opened = Sheets.table(workbook.open(next), options);
                table = opened;
                opened.doubts().forEach(doubt -> doubts.add("in sheet " + next.name() + ", " + doubt));
                if (needsExpectedColumn
                        && !opened.names().isEmpty()
                        && Collections.disjoint(opened.names(), options.expected())) {
                    throw new RowtapException(
                            "the header has none of the table's columns. Set sheet to one name, or take that sheet out");
                }
                table.next();
            }
            return true;
        } catch (RowtapException e) {
            String message = "in sheet " + sheet + ", " + e.getMessage();
            throw e instanceof MalformedException ? new MalformedException(message) : new RowtapException(message, e);
        }
    }

    private Tokens table() {
        return requireNonNull(table);
    }

    @Override
    public String text() throws IOException {
        return at == StandsOn.SHEET_NAME ? sheet : table().text();
    }

    @Override
    public Numbers.Decimals decimals() {
        return at == StandsOn.FIELD ? table().decimals() : Numbers.Decimals.POINT;
    }

    @Override
    public void skip() throws IOException {
        if (at == StandsOn.ROW) {
            table().skip();
            at = StandsOn.BETWEEN_ROWS;
        } else if (at == StandsOn.ARRAY) {
            at = StandsOn.END;
        }
    }

    @Override
    public Fragment capture() throws IOException {
        String name = sheet;
        if (at == StandsOn.SHEET_NAME) {
            return new Fragment(Cell.of(this), name, () -> new AllSheetsTokens(this, name, StandsOn.SHEET_NAME, null));
        } else if (at == StandsOn.ARRAY) {
            throw new RowtapException("with sheet=*, the workbook cannot be one value. Leave repeat.element out");
        }
        Fragment value = table().capture();
        if (at == StandsOn.FIELD) {
            return value;
        }
        at = StandsOn.BETWEEN_ROWS;
        return new Fragment(
                value.cell(), value.source(), () -> new AllSheetsTokens(this, name, StandsOn.ROW, value.open()));
    }

    @Override
    public @Nullable String problem() {
        String problem = table == null ? null : table.problem();
        return problem == null ? null : "in sheet " + sheet + ", " + problem;
    }

    @Override
    public List<String> doubts() {
        return List.copyOf(doubts);
    }

    @Override
    public String where() {
        return (table == null ? "the start" : table.where()) + " of sheet " + sheet;
    }

    @Override
    public void close() throws IOException {
        if (!isCopy) {
            workbook.close();
        }
    }
}
