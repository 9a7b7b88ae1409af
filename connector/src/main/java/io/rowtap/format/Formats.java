package io.rowtap.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.rowtap.RowtapException;
import io.rowtap.detect.FormatGuess;
import io.rowtap.path.Arrangement;
import io.rowtap.path.DataPath;
import io.rowtap.row.RowSettings;
import io.rowtap.settings.Group;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Settings;
import io.rowtap.settings.Trait;
import io.rowtap.settings.Type;
import io.rowtap.text.Numbers;
import io.rowtap.token.Body;
import io.rowtap.token.Format;
import io.rowtap.token.MalformedException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The format settings, and the choice of a format for a response. */
public final class Formats {
    public static final Group GROUP =
            new Group("Formats", Setting.Reach.MAIN_CALL, Trait.SHAPES_ROWS, Trait.FINDS_COLUMNS);
    public static final Setting<String> FORMAT = GROUP.with(Trait.DIVIDES_ROWS, Trait.FINDS_COLUMNS)
            .optional(
                    "format",
                    Type.choice("json", "xml", "csv", "tsv", "fixed", "xlsx", "xls"),
                    "The format of the responses. By default the RSD's operation decides, then the media type, then the extension.");
    static final Setting<Charset> CHARSET = GROUP.optional(
            "charset",
            Type.of("charset", Formats::charset),
            "The encoding of the responses. By default the one that they declare, else UTF-8.",
            "Charset");
    static final Setting<String> DELIMITER = GROUP.optional(
            "delimiter",
            new Type<>("string", Type.Secrecy.PUBLIC, List.of(), text -> delimiter(text.toString())),
            "What separates fields; `tab` or `\\t` for a tab. By default it is found among `,` `;` `|` and tab.",
            "FieldDelimiter");
    public static final Setting<Boolean> HAS_HEADER = GROUP.define(
            "has.header",
            Type.BOOLEAN,
            "true",
            "Whether a delimited, fixed-width or Excel file names its columns. Set for one table, it also says so of JSON rows that are arrays.",
            "IncludeColumnHeaders");
    static final Setting<Integer> HEADER_LINE = GROUP.optional(
            "header.line",
            Type.count(1, 1000),
            "The number of the header's line. By default it is found below any title.");
    static final Setting<Integer> DATA_LINE = GROUP.optional(
            "data.line",
            Type.count(1, 1000),
            "The number of the first row's line. It drops or keeps a line of units under the header, which fails the table otherwise.");
    static final Setting<Integer> FOOTER_LINES = GROUP.optional(
            "footer.lines",
            Type.count(0, 1000),
            "How many lines to drop at the end, blank ones aside. Unset, a last line of totals fails the table; 0 keeps it.");
    static final Setting<List<String>> COLUMN_NAMES = GROUP.optional(
            "column.names", Type.LIST, "Names by position, in place of the header's or of `col1`, `col2`...");
    static final Setting<Numbers.Decimals> DECIMALS = GROUP.optional(
            "decimal.separator",
            Type.choice(Numbers.Decimals.POINT, Numbers.Decimals.COMMA),
            "What stands before the decimals in such a file. By default its numbers show it.");
    static final Setting<List<Integer>> WIDTHS = GROUP.optional(
            "fixed.widths",
            Type.LIST.map(
                    "list",
                    widths -> widths.stream().map(Type.count(1, 1 << 20)::parse).toList()),
            "The widths of a fixed-width file's fields, in characters.");
    static final Setting<String> SHEET = GROUP.with(Trait.SELECTS_ROWS, Trait.FINDS_COLUMNS)
            .optional(
                    "sheet",
                    Type.STRING,
                    "An Excel sheet's name, its number from 1, or `*` for all, with the column `_sheet`. By default the first that is not hidden.");

    public static final Setting<DataPath> NAMES_PATH = GROUP.optional(
            "column.names.path",
            RowSettings.PATH,
            "For JSON rows that are arrays: where each reply has their names, as a list of names or of objects with a `name`.");
    static final Setting<String> LAYOUT = GROUP.define(
            "layout",
            Type.choice("rows", "columns"),
            "rows",
            "With `columns`, `repeat.element` leads to an object that has a list for each column.");
    static final Setting<DataPath> EMBEDDED_PATH = GROUP.with(Trait.SELECTS_ROWS, Trait.FINDS_COLUMNS)
            .optional(
                    "embedded.path",
                    RowSettings.PATH,
                    "Where a JSON or XML reply has the document with the rows, as text. `format` and the row path are then that document's.");

    private final @Nullable Arrangement arrangement;
    private final @Nullable DataPath embedded;
    private final @Nullable String named;
    private final @Nullable Charset charset;
    private final @Nullable String delimiter;
    private final @Nullable String sheet;
    private final List<Integer> widths;
    private final BiFunction<List<String>, Predicate<String>, TableOptions> options;

    public Formats(Settings settings) {
        this.named =
                settings.find(FORMAT).orElse(settings.has(WIDTHS) ? "fixed" : settings.has(DELIMITER) ? "csv" : null);
        this.charset = settings.find(CHARSET).orElse(null);
        this.arrangement = arrangementOf(settings);
        this.embedded = settings.find(EMBEDDED_PATH).orElse(null);
        this.delimiter = settings.find(DELIMITER).orElse(null);
        this.sheet = settings.find(SHEET).orElse(null);
        this.widths = "fixed".equals(named) ? settings.get(WIDTHS) : List.of();
        boolean hasHeader = settings.get(HAS_HEADER);
        Integer headerLine = settings.find(HEADER_LINE).orElse(null);
        List<String> names = settings.find(COLUMN_NAMES).orElse(List.of());
        Numbers.Decimals decimals = settings.find(DECIMALS).orElse(null);
        Integer dataLine = settings.find(DATA_LINE).orElse(null);
        Integer footerLines = settings.find(FOOTER_LINES).orElse(null);
        this.options = (expected, isRead) ->
                new TableOptions(hasHeader, headerLine, names, expected, isRead, decimals, dataLine, footerLines);
    }

    /** A has.header that is given for all tables is meant for their flat files. */
    private static @Nullable Arrangement arrangementOf(Settings settings) {
        boolean saysOfHeader = settings.has(HAS_HEADER)
                && !settings.configKey(HAS_HEADER.key()).equals(HAS_HEADER.key());
        boolean columns = settings.get(LAYOUT).equals("columns");
        if (columns && settings.has(NAMES_PATH)) {
            throw settings.mistake(
                    NAMES_PATH, "it is for rows that are arrays. With layout=columns, each list has its own name");
        } else if (columns || settings.has(NAMES_PATH)) {
            return new Arrangement(
                    columns ? Arrangement.Naming.COLUMNS : Arrangement.Naming.BESIDE,
                    settings.find(NAMES_PATH).orElse(null));
        } else if (saysOfHeader && settings.get(HAS_HEADER)) {
            return new Arrangement(Arrangement.Naming.FIRST_ROW, null);
        }
        return saysOfHeader || settings.mentions(NAMES_PATH) ? Arrangement.OBJECTS : null;
    }

    /** How JSON rows get their names; empty if the settings leave that to a guess. */
    public Optional<Arrangement> arrangement() {
        return Optional.ofNullable(arrangement);
    }

    /** Where a reply has the document with the rows; null if it is that itself. */
    public @Nullable DataPath embedded() {
        return embedded;
    }

    /** For a reply that has the document with the rows within it. */
    public Format ofOuter(Body body) {
        Charset encoding = charset != null ? charset : body.label().charset();
        return document(FormatGuess.isXml(body.start(1024, requireNonNullElse(encoding, UTF_8))), encoding);
    }

    private static Charset charset(String name) {
        if (!name.matches("\\w[\\w.:+-]*") || !Charset.isSupported(name)) {
            throw new RowtapException("there is no encoding " + name + ". Try UTF-8, UTF-16 or windows-1252");
        }
        return Charset.forName(name);
    }

    private static String delimiter(String written) {
        if (written.matches("(?s).*[\"\r\n].*")) {
            throw new RowtapException("a quote or a line break cannot separate fields");
        }
        return written.matches("(?i)tab|\\\\t") ? "\t" : written.equalsIgnoreCase("space") ? " " : written;
    }

    /** The names of a workbook's sheets; none for a file of another format. It must be no longer packed. */
    public List<String> sheetsOf(Body file) throws IOException {
        String name = FormatGuess.of(file.signature(), file.start(1024).stripLeading(), file.label(), named);
        if (!name.matches("xlsx?")) {
            return List.of();
        }
        try (Workbook workbook = open(name, file)) {
            return workbook.sheets().stream().map(Workbook.Sheet::name).toList();
        }
    }

    private static Workbook open(String format, Body file) throws IOException {
        return format.equals("xlsx") ? XlsxWorkbook.open(file.spool()) : XlsWorkbook.open(file.spool());
    }

    /** For a reply that holds no rows, such as an error or a token. */
    public static Format ofDocument(Body body) {
        return document(FormatGuess.isXml(body.start(1024)), body.label().charset());
    }

    private static Format document(boolean xml, @Nullable Charset charset) {
        return xml
                ? new Format(Format.Syntax.XML, body -> XmlTokens.open(body, charset))
                : new Format(Format.Syntax.JSON, body -> JsonTokens.open(body, charset));
    }

    /**
     * Chooses for one file, which is no longer packed.
     *
     * @param expected the names that the table's columns look for in a header
     * @param isRead whether the table uses the values under a name
     * @param declared whether the expected names are from an RSD
     */
    public Format choose(Body body, Supplier<List<String>> expected, Predicate<String> isRead, boolean declared) {
        Charset encoding =
                charset != null && embedded == null ? charset : body.label().charset();
        Charset textEncoding = requireNonNullElse(encoding, UTF_8);
        String start = body.start(1024, textEncoding).stripLeading();
        String name = FormatGuess.of(body.signature(), start, body.label(), named);
        if (name.equals("json") || name.equals("xml")) {
            if (start.isEmpty() && body.headBytes().length < 1024) {
                throw new MalformedException("it is empty");
            }
            return document(name.equals("xml"), encoding);
        }
        TableOptions table = options.apply(expected.get(), isRead);
        return new Format(Format.Syntax.TABLE, file -> switch (name) {
            case "xlsx", "xls" ->
                Sheets.read(open(name, file), sheet, expected.get(), declared, names -> options.apply(names, isRead));
            case "fixed" -> new TableTokens(new FixedWidthLines(file.openText(textEncoding), widths), table, "\t");
            default ->
                CsvLines.open(file, textEncoding, delimiter == null && name.equals("tsv") ? "\t" : delimiter, table);
        });
    }
}
