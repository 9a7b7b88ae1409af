package io.rowtap.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.engine.Rig;
import io.rowtap.token.Body;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.poi.hssf.record.crypto.Biff8EncryptionKey;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Workbooks as programs other than Excel write them, and the choice among their sheets. */
class WorkbooksTest {
    private static final String ORDERS = "Orders=id,city/1,Oslo/2,Lima";
    private static final List<String> ROWS = List.of("{'id':1,'city':'Oslo'}", "{'id':2,'city':'Lima'}");

    @TempDir
    Path folder;

    private Rig table(byte[] content, String columns, String... settings) throws IOException {
        return Rig.table(Files.write(folder.resolve("t"), content).toUri().toString(), columns, settings)
                .allow(folder);
    }

    /** Not compressed, so that a test can change its bytes. */
    private static byte[] zip(Map<String, String> parts) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.setLevel(Deflater.NO_COMPRESSION);
            for (var part : parts.entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                zip.write(part.getValue().getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }

    private static String link(String id, String type, String target) {
        return "<Relationship Id='%s' Type='http://purl.oclc.org/ooxml/officeDocument/relationships/%s' Target='%s'/>"
                .formatted(id, type, target);
    }

    private static String links(String links) {
        return "<Relationships>" + links + "</Relationships>";
    }

    /** The least that is an .xlsx, with the sheets first. A sheet is written as {@code Name=a,b/1,2}. */
    private static Map<String, String> parts(String within, String... sheets) {
        Map<String, String> parts = new LinkedHashMap<>();
        StringBuilder tabs = new StringBuilder();
        StringBuilder links = new StringBuilder();
        for (String sheet : sheets) {
            String id = "s" + parts.size();
            StringBuilder rows = new StringBuilder();
            for (List<String> row : rowsOf(sheet)) {
                rows.append("<row>");
                row.forEach(cell -> rows.append(
                        (cell.matches("\\d+") ? "<c><v>%s</v></c>" : "<c t='inlineStr'><is><t>%s</t></is></c>")
                                .formatted(cell)));
                rows.append("</row>");
            }
            parts.put(within + id + ".xml", "<worksheet><sheetData>" + rows + "</sheetData></worksheet>");
            tabs.append("<sheet name='%s' r:id='%s'/>".formatted(nameOf(sheet), id));
            links.append(link(id, "worksheet", id + ".xml"));
        }
        parts.put(within + "book.xml", "<workbook xmlns:r='r'><workbookPr/><sheets>" + tabs + "</sheets></workbook>");
        parts.put(within + "_rels/book.xml.rels", links(links.toString()));
        parts.put("_rels/.rels", links(link("r", "officeDocument", within + "book.xml")));
        return parts;
    }

    private static String nameOf(String sheet) {
        return sheet.substring(0, sheet.indexOf('='));
    }

    private static List<List<String>> rowsOf(String sheet) {
        return Arrays.stream(sheet.substring(sheet.indexOf('=') + 1).split("/"))
                .map(row -> List.of(row.split(",")))
                .toList();
    }

    private static byte[] book(String format, String... sheets) throws IOException {
        if (format.equals("xlsx")) {
            return zip(parts("xl/", sheets));
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (HSSFWorkbook book = new HSSFWorkbook()) {
            for (String sheet : sheets) {
                var cells = book.createSheet(nameOf(sheet));
                for (List<String> values : rowsOf(sheet)) {
                    var row = cells.createRow(cells.getPhysicalNumberOfRows());
                    values.forEach(value ->
                            row.createCell(row.getPhysicalNumberOfCells()).setCellValue(value));
                }
            }
            book.write(bytes);
        }
        return bytes.toByteArray();
    }

    /** A workbook with this one cell below a header, whose style 1 has the format. */
    private static Map<String, String> withCell(String cell, String format) {
        Map<String, String> parts = parts("", "Data=v/0");
        parts.put("s0.xml", parts.get("s0.xml").replace("<c><v>0</v></c>", cell));
        parts.put(
                "sharedStrings.xml",
                "<sst><si/><si><r><t>a_x000D_</t></r><r><rPr><b/></rPr><t>b</t></r><rPh><t>c</t></rPh></si></sst>");
        boolean builtIn = format.matches("[1-9]\\d");
        parts.put(
                "styles.xml",
                "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='%s'/></numFmts><cellXfs><xf/><xf numFmtId='%s'/></cellXfs></styleSheet>"
                        .formatted(format, builtIn ? format : "164"));
        return parts;
    }

    private String valueOf(Map<String, String> parts) throws IOException {
        try (Workbook book = XlsxWorkbook.open(Files.write(folder.resolve("t"), zip(parts)))) {
            Lines lines = book.open(book.sheets().get(0));
            lines.next();
            return String.join(",", Objects.requireNonNull(lines.next()).fields());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "xl/", "Some/Where/", "xl\\"})
    void partsAreFoundInAnyFolderAndOrderWithoutStyles(String within) throws IOException {
        assertThat(table(zip(parts(within, ORDERS)), "").run()).isEqualTo(ROWS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/xl/s0.xml", "../XL/./S0.xml"})
    void aLinkMayBeAnyPath(String target) throws IOException {
        Map<String, String> parts = parts("xl/", ORDERS);
        parts.put("xl/_rels/book.xml.rels", links(link("s0", "worksheet", target) + link("x", "styles", "gone.xml")));
        assertThat(table(zip(parts), "").run()).isEqualTo(ROWS);
    }

    @Test
    void aLargeZipIsKnownByItsEnd() throws IOException {
        Map<String, String> parts = new LinkedHashMap<>(Map.of("media/a.png", "x".repeat(Body.ORDINARY_BYTES + 1)));
        Map<String, String> archive = new LinkedHashMap<>(parts);
        parts.putAll(parts("", ORDERS));
        archive.put("a.xml", "<rows><row><id>1</id></row><row><id>2</id></row></rows>");
        assertThat(table(zip(parts), "").run()).isEqualTo(ROWS);
        assertThat(table(zip(archive), "").ids()).containsExactly(1L, 2L);
    }

    @Test
    void escapesAreDecodedInEachKindOfString() throws IOException {
        assertThat(valueOf(withCell("<c t='s'><v>1</v></c>", ""))).isEqualTo("a\rb");
        assertThat(valueOf(withCell("<c t='str'><f>A1</f><v>_x0009__x0024_</v></c>", "")))
                .isEqualTo("\t$");
        assertThat(valueOf(withCell("<c t='inlineStr'><is><t>_x005F_x000D_ _x12_ _xD83D__xde00_</t></is></c>", "")))
                .isEqualTo("_x000D_ _x12_ \uD83D\uDE00");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            d | 2024-03-13                          | 14                | 2024-03-13
            d | 2024-03-13T00:00:00                 | 14                | 2024-03-13
            d | 2024-03-13                          | 22                | 2024-03-13T00:00:00
            d | 2024-03-13T12:29:59.99999999999680  | 22                | 2024-03-13T12:30:00
            d | 2024-03-13T12:30:00Z                | 22                | 2024-03-13T12:30:00Z
            d | 12:30:00.250                        | 21                | 12:30:00.25
            d | 1899-12-30T12:30:00                 | 21                | 12:30:00
            d | PT36H                               | 46                | 1.5
            n | 45364                               | 31                | 2024-03-13
            n | 45364                               | yyyy"年"m"月"d"日" | 2024-03-13
            n | 45364                               | d "of the" mmmm   | 2024-03-13
            n | 45364                               | [$-F800]dddd;@    | 2024-03-13
            n | 45364.5                             | 14                | 2024-03-13T12:00:00
            n | 0.5                                 | mm:ss.0           | 12:00:00
            n | 0.5                                 | AM/PM             | 12:00:00
            n | 0.5                                 | [mm]:ss           | 0.5
            n | 60                                  | 14                | 60
            n | 45364                               | 0 "days"          | 45364
            n | 45364                               | [Red]General\\d    | 45364
            n | 42                                  | 00000             | 00042
            n | 1234567890123456789                 | General           | 1234567890123456789
            n | 1.1000000000000001                  | General           | 1.1
            b | 1                                   | General           | true
            e | #N/A                                | General           | #N/A
            """)
    void aCellIsReadByItsTypeAndFormat(String type, String value, String format, String read) throws IOException {
        assertThat(valueOf(withCell("<c s='1' t='%s'><v>%s</v></c>".formatted(type, value), format)))
                .isEqualTo(read);
    }

    @Test
    void daysMayCountFrom1904() throws IOException {
        Map<String, String> parts = withCell("<c s='1'><v>0</v></c><c r='C2' s=''><v>1</v></c>", "14");
        parts.put("book.xml", parts.get("book.xml").replace("<workbookPr", "<workbookPr date1904='true'"));
        assertThat(valueOf(parts)).isEqualTo("1904-01-01,,1");
    }

    @Test
    void damageFailsTheTable() throws IOException {
        assertThat(table(zip(withCell("<c t='d'><v>soon</v></c>", "")), "").failure())
                .contains("cell A2");
        assertThat(table(zip(withCell("<c t='s'><v>2</v></c>", "")), "").failure())
                .contains("shared string 2");
        String changed = new String(book("xlsx", ORDERS), ISO_8859_1).replace("Lima", "Lama");
        assertThat(table(changed.getBytes(ISO_8859_1), "").failure()).contains("checksum");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mimetype                 | application/vnd.oasis.opendocument.spreadsheet | .ods
            Index/Document.iwa       | x                                              | .numbers
            main.xml                 | <document/>                                    | .docx
            main.xml                 | <presentation/>                                | .pptx
            main.bin                 | x                                              | .xlsb
            book/[Content_Types].xml | <Types/>                                       | Office package
            """)
    void otherOfficeDocumentsAreRefusedByName(String part, String content, String name) throws IOException {
        Map<String, String> parts = new LinkedHashMap<>(Map.of("a.xml", "<rows><row><id>1</id></row></rows>"));
        parts.put(part, content);
        if (part.startsWith("main")) {
            parts.put("_rels/.rels", links(link("r", "officeDocument", part)));
        }
        Rig rig = table(zip(parts), "");
        assertThat(rig.failure()).contains(name, "does not read");
        assertThat(rig.rowsRead()).isZero();
    }

    @Test
    void aPasswordAndExcel95AreRefusedByName() throws IOException {
        byte[] locked;
        Biff8EncryptionKey.setCurrentUserPassword("secret");
        try {
            locked = book("xls", ORDERS);
        } finally {
            Biff8EncryptionKey.setCurrentUserPassword(null);
        }
        assertThat(table(locked, "").failure()).contains("with a password");
        ByteArrayOutputStream old = new ByteArrayOutputStream();
        try (POIFSFileSystem file = new POIFSFileSystem()) {
            file.createDocument(new ByteArrayInputStream(new byte[8]), "Book");
            file.writeFilesystem(old);
        }
        assertThat(table(old.toByteArray(), "").failure()).contains("Excel 95");
    }

    @ParameterizedTest
    @ValueSource(strings = {"xlsx", "xls"})
    void aCoverIsNotSentInPlaceOfTheTable(String format) throws IOException {
        for (String cover : List.of("Cover=", "Cover=Exported from Ledger/On 1 May", "Cover=By:,Ann/On:,1 May")) {
            byte[] book = book(format, cover, "Blank=", ORDERS);
            assertThat(table(book, "").failure()).contains("Set sheet", "Cover, Blank, Orders");
            assertThat(table(book, "", "sheet=3").run()).isEqualTo(ROWS);
        }
        assertThat(table(book(format, "Blank=", "Ids=id/1"), "").failure()).contains("Blank, Ids");
    }

    @ParameterizedTest
    @ValueSource(strings = {"xlsx", "xls"})
    void aCoverMayHaveTwoCellsInEachLine(String format) throws IOException {
        for (String cover : List.of("Report,Orders/Author,Ann", "Ledger/Report,Orders/Rows,2/Date,2024-05-01")) {
            for (String data : List.of(ORDERS, "Orders=a,b,c/x,y,z", "Orders=name,city" + "/Ann,Oslo".repeat(4))) {
                assertThat(table(book(format, "Cover=" + cover, data), "").failure())
                        .contains("Set sheet", "Cover, Orders");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"xlsx", "xls"})
    void twoColumnsAreATableByTheirTypesOrNamesOrLength(String format) throws IOException {
        assertThat(table(book(format, "A=name,n/Ann,1/Bob,2", ORDERS), "").run())
                .hasSize(2);
        assertThat(table(book(format, "A=name,city/Ann,Rome", ORDERS), "name city")
                        .run())
                .hasSize(1);
        assertThat(table(book(format, "A=name,city" + "/Ann,Rome".repeat(60), ORDERS), "")
                        .run())
                .hasSize(60);
        assertThat(table(book(format, "A=name,city/Ann,Rome", "Notes=one/two/three"), "")
                        .run())
                .hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"xlsx", "xls"})
    void aFirstSheetThatIsAsMuchATableAsAnyIsRead(String format) throws IOException {
        assertThat(table(book(format, ORDERS, "More=a,b/1,2"), "").run()).isEqualTo(ROWS);
        assertThat(table(book(format, "Ids=id/1/2", "Notes=one/two"), "").ids()).containsExactly(1L, 2L);
        assertThat(table(book(format, "Today=id,city", ORDERS), "").run()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"xlsx", "xls"})
    void allSheetsAreReadEachByItsOwnHeader(String format) throws IOException {
        byte[] book = book(format, "Jan=id,Sheet/1,a", "Blank=", "02=Report//Sheet,id/b,2");
        List<String> rows = List.of("{'_sheet':'Jan','id':1,'Sheet':'a'}", "{'_sheet':'02','id':2,'Sheet':'b'}");
        assertThat(table(book, "", "sheet=*").run()).isEqualTo(rows);
        assertThat(table(book, "_sheet id:long Sheet", "sheet=*").run()).isEqualTo(rows);
        assertThat(table(book, "id:long _sheet", "sheet=*").run())
                .containsExactly("{'id':1,'_sheet':'Jan'}", "{'id':2,'_sheet':'02'}");
    }

    @Test
    void aHiddenSheetIsNotTheFirstButIsAmongAll() throws IOException {
        Map<String, String> parts = parts("", "Old=id,city/9,Rome", ORDERS);
        parts.put("book.xml", parts.get("book.xml").replace("name='Old'", "name='Old' state='veryHidden'"));
        assertThat(table(zip(parts), "").run()).isEqualTo(ROWS);
        assertThat(table(zip(parts), "", "sheet=*").run()).hasSize(3);
    }

    @Test
    void aFailureAmongAllSheetsNamesItsSheet() throws IOException {
        assertThat(table(book("xlsx", ORDERS, "Feb=id,city/x,Rome"), "id:long city", "sheet=*")
                        .failure())
                .contains("sheet Feb");
        assertThat(table(book("xlsx", "Jan=id,_sheet/1,a"), "", "sheet=*").failure())
                .contains("Jan has a column _sheet");
    }

    @Test
    void aSheetWithNoneOfAnRsdsColumnsGivesNoRowsOfNulls() throws IOException {
        assertThat(table(book("xlsx", ORDERS, "Other=a,b/1,2"), "id _sheet", "sheet=*")
                        .failure())
                .contains("sheet Other", "none of the table's columns");
    }

    /** Each cell that is written as 0 becomes this one. */
    private static byte[] withZerosAs(String cell, String sheet) throws IOException {
        Map<String, String> parts = parts("", sheet);
        parts.put("s0.xml", parts.get("s0.xml").replace("<c><v>0</v></c>", cell));
        return zip(parts);
    }

    @ParameterizedTest
    @ValueSource(strings = {"<c><f>A2</f></c>", "<c><f>A2</f><v/></c>", "<c t='str'><f t='shared' si='0'/></c>"})
    void aFormulaWithoutAResultIsABadRowWhereItsColumnIsRead(String cell) throws IOException {
        byte[] book = withZerosAs(cell, "Data=id,Net sum/1,5/2,0");
        assertThat(table(book, "").failure()).contains("cell B3", "formula", "save it");
        assertThat(table(book, "id:long net_sum:long").failure()).contains("cell B3");
        assertThat(table(book, "", "sheet=*").failure()).contains("sheet Data", "cell B3");
        assertThat(table(book, "id:long*", "delete.path=Net sum").failure()).contains("cell B3");
        assertThat(table(book, "", "dead.letter.topic=bad").ids()).containsExactly(1L);

        assertThat(table(book, "id:long").ids()).containsExactly(1L, 2L);
        assertThat(table(book, "", "columns=id").ids()).containsExactly(1L, 2L);
        assertThat(table(book, "", "exclude.columns=Net sum").ids()).containsExactly(1L, 2L);
        assertThat(table(book, "id:long net_sum:long", "columns=id").ids()).containsExactly(1L, 2L);
    }

    @Test
    void soItIsAloneInItsLineOrInTheHeaderButNotInATitleOrAFooter() throws IOException {
        String cell = "<c><f>A2</f></c>";
        byte[] alone = withZerosAs(cell, "Data=id,v/1,5/,0/2,6");
        assertThat(table(alone, "").failure()).contains("cell B3");
        assertThat(table(alone, "id:long").ids()).containsExactly(1L, 2L);
        assertThat(table(withZerosAs(cell, "Data=id,v/" + "1,5/".repeat(60) + "0,0"), "")
                        .failure())
                .contains("cell A62");
        assertThat(table(withZerosAs(cell, "Data=id,a,0/1,5,6"), "id:long v").failure())
                .contains("cell C1");
        assertThat(table(withZerosAs(cell, "Data=0,0/a,b/c,d"), "").failure()).contains("cell A1");
        assertThat(table(withZerosAs(cell, "Data=0/id,v/1,5/0,0"), "", "footer.lines=1")
                        .ids())
                .containsExactly(1L);
    }

    @Test
    void aFormulaMayGiveEmptyText() throws IOException {
        assertThat(table(withZerosAs("<c t='str'><f>A2</f><v/></c>", "Data=id,v/1,a/2,0"), "")
                        .run())
                .endsWith("{'id':2,'v':''}");
    }
}
