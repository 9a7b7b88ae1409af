package io.rowtap.format;

import static java.util.Objects.requireNonNull;

import io.rowtap.RowtapException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.poi.hssf.record.BOFRecord;
import org.apache.poi.hssf.record.BoolErrRecord;
import org.apache.poi.hssf.record.BoundSheetRecord;
import org.apache.poi.hssf.record.CellValueRecordInterface;
import org.apache.poi.hssf.record.DateWindow1904Record;
import org.apache.poi.hssf.record.EOFRecord;
import org.apache.poi.hssf.record.ExtendedFormatRecord;
import org.apache.poi.hssf.record.FormatRecord;
import org.apache.poi.hssf.record.FormulaRecord;
import org.apache.poi.hssf.record.LabelRecord;
import org.apache.poi.hssf.record.LabelSSTRecord;
import org.apache.poi.hssf.record.NumberRecord;
import org.apache.poi.hssf.record.RecordFactoryInputStream;
import org.apache.poi.hssf.record.SSTRecord;
import org.apache.poi.hssf.record.StringRecord;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.apache.poi.ss.usermodel.FormulaError;
import org.jspecify.annotations.Nullable;

/** An Excel 97 workbook, read record by record, where POI's usual model would hold all of it. */
record XlsFormat(@Nullable String sheet, TableOptions options) implements Format {
    @Override
    public Syntax syntax() {
        return Syntax.TABLE;
    }

    @Override
    public Tokens open(Body body) throws IOException {
        java.io.File file = body.spool().toFile();
        try {
            return TableTokens.of(new SheetLines(new POIFSFileSystem(file, true), sheet), options, ",");
        } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException e) {
            throw damaged(e);
        }
    }

    private static MalformedException damaged(Exception cause) {
        return new MalformedException("it is not a sound .xls workbook, or it has a password: "
                + RowtapException.excerpt(RowtapException.describe(cause)));
    }

    private static final class SheetLines implements Lines {
        private final POIFSFileSystem file;
        private final @Nullable String wanted;
        private final List<BoundSheetRecord> sheets = new ArrayList<>();
        private final List<Integer> formatOfStyle = new ArrayList<>();
        private final Map<Integer, String> formats = new HashMap<>();
        private @Nullable RecordFactoryInputStream records;
        private @Nullable SSTRecord strings;
        private boolean from1904;
        /** Charts nest within a sheet, and begin and end as sheets do. */
        private int depth;

        /** The workbook's own records come first, as sheet -1. */
        private int sheetIndex = -2;

        private int chosen = Integer.MAX_VALUE;
        private SheetRow row = new SheetRow();
        private int rowIndex = -1;
        private int formulaColumn;
        private boolean ended;

        SheetLines(POIFSFileSystem file, @Nullable String wanted) {
            this.file = file;
            this.wanted = wanted;
        }

        @Override
        public @Nullable Line next() throws IOException {
            try {
                records = records != null
                        ? records
                        : new RecordFactoryInputStream(
                                file.createDocumentInputStream(HSSFWorkbook.getWorkbookDirEntryName(file.getRoot())),
                                false);
                Line line = null;
                while (line == null && !ended) {
                    line = take(Optional.ofNullable(records.nextRecord())
                            .orElseThrow(() -> new MalformedException("the workbook is cut off")));
                }
                return line;
            } catch (RowtapException own) {
                throw own;
            } catch (RuntimeException e) {
                // POI reports damage by whatever exception it runs into.
                throw damaged(e);
            }
        }

        /** Gives the row that a record completes, if it does. */
        private @Nullable Line take(org.apache.poi.hssf.record.Record record) {
            if (record instanceof BOFRecord) {
                sheetIndex += depth++ == 0 ? 1 : 0;
            } else if (record instanceof EOFRecord && --depth == 0) {
                if (sheetIndex < 0) {
                    chosen = SheetRow.choose(
                            sheets.stream().map(BoundSheetRecord::getSheetname).toList(),
                            i -> !sheets.get(i).isHidden(),
                            wanted);
                }
                ended = sheetIndex == chosen;
                return ended ? row.line(rowIndex + 1L) : null;
            } else if (sheetIndex < 0) {
                takeGlobal(record);
            } else if (sheetIndex == chosen && depth == 1 && record instanceof StringRecord result) {
                row.put(formulaColumn, Kind.TEXT, result.getString());
            } else if (sheetIndex == chosen && depth == 1 && record instanceof CellValueRecordInterface cell) {
                Line complete = cell.getRow() == rowIndex ? null : row.line(rowIndex + 1L);
                row = complete == null ? row : new SheetRow();
                rowIndex = cell.getRow();
                takeCell(cell);
                return complete;
            }
            return null;
        }

        private void takeGlobal(org.apache.poi.hssf.record.Record record) {
            if (record instanceof BoundSheetRecord bound) {
                // The strings lie before the first sheet.
                if (sheets.isEmpty() && bound.getPositionOfBof() > SheetRow.MAX_SHARED_STRINGS) {
                    throw SheetRow.tooManyStrings();
                }
                sheets.add(bound);
            } else if (record instanceof SSTRecord table) {
                strings = table;
            } else if (record instanceof FormatRecord format) {
                formats.put(format.getIndexCode(), format.getFormatString());
            } else if (record instanceof ExtendedFormatRecord style) {
                formatOfStyle.add((int) style.getFormatIndex());
            } else if (record instanceof DateWindow1904Record window) {
                from1904 = window.getWindowing() == 1;
            }
        }

        private void takeCell(CellValueRecordInterface cell) {
            int column = cell.getColumn();
            if (cell instanceof NumberRecord number) {
                putNumber(cell, number.getValue());
            } else if (cell instanceof LabelSSTRecord label) {
                row.put(
                        column,
                        Kind.TEXT,
                        requireNonNull(strings).getString(label.getSSTIndex()).getString());
            } else if (cell instanceof LabelRecord label) {
                row.put(column, Kind.TEXT, label.getValue());
            } else if (cell instanceof BoolErrRecord flag) {
                row.put(
                        column,
                        flag.isBoolean() ? Kind.BOOLEAN : Kind.TEXT,
                        flag.isBoolean()
                                ? String.valueOf(flag.getBooleanValue())
                                : FormulaError.forInt(flag.getErrorValue()).getString());
            } else if (cell instanceof FormulaRecord formula) {
                formulaColumn = column;
                switch (formula.getCachedResultTypeEnum()) {
                    case NUMERIC -> putNumber(cell, formula.getValue());
                    case BOOLEAN -> row.put(column, Kind.BOOLEAN, String.valueOf(formula.getCachedBooleanValue()));
                    case ERROR ->
                        row.put(
                                column,
                                Kind.TEXT,
                                FormulaError.forInt(formula.getCachedErrorValue())
                                        .getString());
                    default -> row.put(column, Kind.TEXT, "");
                }
            }
        }

        private void putNumber(CellValueRecordInterface cell, double value) {
            int format = formatOfStyle.get(cell.getXFIndex());
            row.putNumber(cell.getColumn(), value, format, formats.get(format), from1904);
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
