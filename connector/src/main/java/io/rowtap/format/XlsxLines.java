package io.rowtap.format;

import io.rowtap.token.Kind;
import io.rowtap.token.Line;
import io.rowtap.token.MalformedException;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.Locale;
import javax.xml.stream.XMLStreamException;
import org.apache.poi.ss.SpreadsheetVersion;
import org.apache.poi.ss.util.CellReference;
import org.jspecify.annotations.Nullable;

/** The rows of one sheet of an .xlsx. A row or cell that does not say where it is follows the one before it. */
final class XlsxLines implements Lines {
    private static final int MAX_COLUMNS = SpreadsheetVersion.EXCEL2007.getMaxColumns();

    private final XlsxWorkbook workbook;
    private @Nullable XmlPart rows;
    private int number;

    /** @param rows stands on {@code sheetData}; null for a sheet that has none */
    XlsxLines(@Nullable XmlPart rows, XlsxWorkbook workbook) {
        this.rows = rows;
        this.workbook = workbook;
    }

    @Override
    public @Nullable Line next() {
        try {
            if (rows == null) {
                return null;
            } else if (!rows.nextChild("row")) {
                rows.verify();
                close();
                return null;
            }
            number = rows.number("r", number + 1);
            SheetRow row = new SheetRow(workbook.styles());
            for (int column = -1; rows.nextChild("c"); ) {
                column = columnOf(rows.attribute("r"), column + 1);
                readCell(rows, row, column);
            }
            return row.line(number);
        } catch (IOException | XMLStreamException | RuntimeException e) {
            throw Workbook.damaged(XlsxWorkbook.EXPECTED, e);
        }
    }

    private int columnOf(String place, int otherwise) {
        int fromOne = 0;
        for (int i = 0; i < place.length() && fromOne <= MAX_COLUMNS; i++) {
            int letter = Character.digit(place.charAt(i), Character.MAX_RADIX) - 9;
            fromOne = letter > 0 ? fromOne * 26 + letter : fromOne;
        }
        int column = fromOne == 0 ? otherwise : fromOne - 1;
        if (column >= MAX_COLUMNS) {
            throw new MalformedException("line " + number + " has a cell beyond the last column of a sheet");
        }
        return column;
    }

    private void readCell(XmlPart xml, SheetRow row, int column) throws XMLStreamException {
        String type = xml.attribute("t");
        int style = xml.number("s", 0);
        String value = null;
        String inline = null;
        boolean formula = false;
        while (xml.nextChild()) {
            switch (xml.name()) {
                case "v" -> value = xml.text();
                case "is" -> inline = xml.richText();
                default -> {
                    formula |= xml.name().equals("f");
                    xml.skip();
                }
            }
        }
        if (inline != null && (value == null || type.equals("inlineStr"))) {
            row.put(column, Kind.TEXT, inline);
        } else if (value != null && (type.equals("str") || type.equals("inlineStr"))) {
            row.put(column, Kind.TEXT, value);
        } else if (value != null && !value.isBlank()) {
            put(row, column, type, style, value.strip());
        } else if (formula) {
            row.putUncalculated(column);
        }
    }

    private void put(SheetRow row, int column, String type, int style, String value) throws XMLStreamException {
        try {
            switch (type) {
                case "", "n" -> row.putNumber(column, value, style);
                case "s" -> row.put(column, Kind.TEXT, workbook.sharedString(Integer.parseUnsignedInt(value)));
                case "b" -> row.put(column, Kind.BOOLEAN, truth(value, column));
                case "d" -> row.putIsoDate(column, value, style);
                case "e" -> row.put(column, Kind.TEXT, value);
                default -> throw unreadable(column);
            }
        } catch (IllegalArgumentException | DateTimeException e) {
            throw unreadable(column);
        }
    }

    private String truth(String value, int column) {
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "1", "true" -> "true";
            case "0", "false" -> "false";
            default -> throw unreadable(column);
        };
    }

    /** The value is not shown, as its column may be a hidden one. */
    private MalformedException unreadable(int column) {
        return new MalformedException("cell " + CellReference.convertNumToColString(column) + number
                + " does not hold what its type says. Open the workbook in Excel and save it again");
    }

    @Override
    public void close() throws IOException {
        if (rows != null) {
            rows.close();
            rows = null;
        }
    }
}
