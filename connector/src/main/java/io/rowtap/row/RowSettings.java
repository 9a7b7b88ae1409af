package io.rowtap.row;

import io.rowtap.RowtapException;
import io.rowtap.path.Condition;
import io.rowtap.path.DataPath;
import io.rowtap.settings.Group;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Settings;
import io.rowtap.settings.Trait;
import io.rowtap.settings.Type;
import io.rowtap.text.Dates;
import io.rowtap.text.Patterns;
import io.rowtap.text.Template;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/** The settings that say where rows are and what columns they have. */
public final class RowSettings {
    public static final Type<DataPath> PATH = Type.of("path", DataPath::parse);
    public static final Type<Condition> CONDITION = Type.of("condition", Condition::parse);

    public static final Group GROUP = new Group("Rows and columns", Setting.Reach.MAIN_CALL, Trait.SHAPES_ROWS);
    public static final Setting<List<DataPath>> REPEAT_ELEMENT = GROUP.with(Trait.SELECTS_ROWS, Trait.FINDS_COLUMNS)
            .optional(
                    "repeat.element",
                    Type.of(
                            "paths",
                            text -> Type.split(text, ";").stream()
                                    .map(DataPath::parse)
                                    .toList()),
                    "Where the rows are, as `/a/b` or JSONPath, with `;` between several paths. By default it is detected.",
                    "RepeatElement",
                    "XPath",
                    "JSONPath");
    public static final Setting<DataModel> DATA_MODEL = GROUP.with(Trait.DIVIDES_ROWS, Trait.FINDS_COLUMNS)
            .define(
                    "data.model",
                    Type.choice("Document", "FlattenedDocuments", "Relational").map("choice", DataModel::named),
                    "Document",
                    "What becomes of several row paths.",
                    "DataModel");
    static final Setting<ColumnType> COLUMN_TYPE = GROUP.with(Trait.SHAPES_ROWS, Trait.ADJUSTS_COLUMN)
            .optional(
                    "column.type.<column>",
                    Type.of("type", RowSettings::type),
                    "A column's type, over the RSD's or the inferred one: `string`, `long`, `double`, `decimal`, "
                            + "`decimal(precision,scale)`, `boolean`, `date`, `time` or `datetime`.");
    /** Not {@link Trait#ADJUSTS_COLUMN}: the column has this key's name in its path, so the key stays if it is renamed. */
    public static final Setting<Template> COLUMN_VALUE = GROUP.optional(
            "column.value.<column>",
            Type.TEMPLATE,
            "Adds a column from a template, such as `{{parent.id}}`. A lone placeholder keeps its type.");

    static final Setting<String> NEW_COLUMNS = GROUP.define(
            "new.columns",
            Type.choice("ignore", "add"),
            "ignore",
            "With `add`, a table with an RSD infers columns for the members that the RSD does not name.");
    public static final Setting<String> ON_DRIFT = GROUP.define(
            "on.drift",
            Type.choice("fail", "add_column"),
            "fail",
            "What becomes of a value that does not fit an inferred column that has been sent: a bad row, or a column `<name>_<type>` of a wider type.");
    public static final Setting<Integer> SCAN_DEPTH = GROUP.with(Trait.NOT_IN_RSD)
            .define(
                    "row.scan.depth",
                    Type.count(0, Integer.MAX_VALUE),
                    "1000",
                    "The rows of a response that inference samples; 0 is all of them.",
                    "RowScanDepth");
    public static final Setting<Boolean> FLATTEN_OBJECTS = GROUP.with(Trait.SHAPES_ROWS, Trait.NOT_IN_RSD)
            .define(
                    "flatten.objects",
                    Type.BOOLEAN,
                    "true",
                    "Whether inference gives the members of a nested object columns, or keeps it as text.",
                    "FlattenObjects");
    public static final Setting<Integer> FLATTEN_ARRAYS = GROUP.with(Trait.SHAPES_ROWS, Trait.NOT_IN_RSD)
            .define(
                    "flatten.arrays",
                    Type.count(-1, 1000),
                    "0",
                    "How many of an array's elements get columns; -1 is all, and 0 keeps the array as text.",
                    "FlattenArrays");
    public static final Setting<List<Selection>> COLUMNS = GROUP.with(Trait.SHAPES_ROWS, Trait.LISTS_COLUMNS)
            .optional(
                    "columns",
                    Type.LIST.map(
                            "list",
                            names -> names.stream().map(Selection::parse).toList()),
                    "The columns to keep, in order and perhaps renamed: `id, name as customer`.");
    static final Setting<List<String>> EXCLUDE = GROUP.with(Trait.SHAPES_ROWS, Trait.HIDES_COLUMNS)
            .define(
                    Setting.Reach.TABLE,
                    "exclude.columns",
                    Type.LIST,
                    null,
                    "Columns to drop, or objects with all that is in them.");
    static final Setting<List<String>> HASH = GROUP.with(Trait.SHAPES_ROWS, Trait.HIDES_COLUMNS)
            .define(
                    Setting.Reach.TABLE,
                    "hash.columns",
                    Type.LIST,
                    null,
                    "Columns or objects that are sent as their HMAC-SHA-256, in hex.");
    static final Setting<String> HASH_KEY =
            GROUP.define(Setting.Reach.TABLE, "hash.key", Type.SECRET, null, "The key of that HMAC.");
    static final Setting<List<String>> NULL_VALUES = GROUP.with(Trait.SHAPES_ROWS, Trait.FINDS_COLUMNS)
            .define(
                    "null.values",
                    Type.LIST,
                    "NULL,null,\\N,N/A,n/a,NA,#N/A," + Conversions.ZERO_DATE,
                    "Texts that mean null outside string columns. The last of these stands for any date of all zeros.");
    public static final Setting<TimePrecision> TIME_PRECISION = GROUP.define(
            "time.precision",
            Type.choice(TimePrecision.values()),
            "auto",
            "For [times finer than a millisecond](rows.md#fine-times): `auto` gives an inferred column a sibling `<name>_nanos` and warns of a declared one, `microseconds` sends a MicroTimestamp, and `milliseconds` cuts them.");
    static final Setting<Boolean> CLEAN_NAMES =
            GROUP.define("clean.column.names", Type.BOOLEAN, "false", "Whether `empId` becomes `emp_id`.");
    static final Setting<String> EXTRACT = GROUP.with(Trait.SHAPES_ROWS, Trait.ADJUSTS_COLUMN)
            .optional(
                    "extract.<column>",
                    Type.of("regular expression", regex -> Patterns.regex(regex).pattern()),
                    "Keeps the first group of this expression, before the value gets its type. Where it does not match, the value is null.");
    static final Setting<String> FILE_NAME_COLUMN = GROUP.with(Trait.SHAPES_ROWS, Trait.NAMES_COLUMN)
            .optional(
                    "file.name.column",
                    Type.STRING,
                    "Adds a column of this name with each row's file, as its path from where the pattern starts. In an RSD the path is `{file.name}`.");
    static final Setting<String> FILE_TIME_COLUMN = GROUP.with(Trait.SHAPES_ROWS, Trait.NAMES_COLUMN)
            .optional(
                    "file.time.column",
                    Type.STRING,
                    "Adds one with the time that the file was last changed. In an RSD the path is `{file.time}`.");
    public static final Setting<List<String>> KEY_COLUMNS = GROUP.with(Trait.SHAPES_ROWS, Trait.LISTS_COLUMNS)
            .optional(
                    "key.columns",
                    Type.LIST,
                    "The columns of the record key. By default those with `key=\"true\"` in the RSD.");
    public static final Setting<Condition> DELETE_PATH =
            GROUP.optional("delete.path", CONDITION, "A condition on a row that makes it a tombstone for its key.");
    public static final Setting<Integer> MAX_ROW_BYTES = GROUP.define(
            "max.row.bytes",
            Type.count(1, Integer.MAX_VALUE),
            "900000",
            "A row estimated to be larger is a bad row. Raise the producer's `max.request.size` with it.");
    public static final Setting<ZoneId> TIME_ZONE = GROUP.with(Trait.DIVIDES_ROWS, Trait.FINDS_COLUMNS)
            .define(
                    Setting.Reach.TABLE,
                    "time.zone",
                    Type.of("zone", ZoneId::of),
                    "UTC",
                    "The zone of times that name none, of date patterns and of schedules.");
    public static final Setting<Dates.Order> DATE_ORDER = GROUP.with(Trait.SHAPES_ROWS, Trait.FINDS_COLUMNS)
            .define(
                    "date.order",
                    Type.choice(Dates.Order.values()),
                    "unknown",
                    "Whether the day or the month comes first in a date such as 03/04/2024. Rowtap does not guess.");
    public static final Setting<String> DEAD_LETTER_TOPIC = GROUP.with()
            .optional(
                    "dead.letter.topic",
                    Type.TOPIC,
                    "Where bad rows go, with the cause and their source text. Without it a bad row fails the table.");

    public static final String ALL_COLUMNS = "*";
    /** No user sets this. It is derived from the other settings that read columns, and has one name a line. */
    public static final Setting<List<String>> COLUMNS_ALSO_READ = new Group("", Setting.Reach.TABLE)
            .optional("columns.also.read", Type.of("lines", text -> Type.split(text, "\n")), "");

    private RowSettings() {}

    /** Whether a table with these declared columns gets any from its replies. */
    public static boolean infers(Layout declared, Settings settings) {
        return declared.columns().isEmpty() || settings.get(NEW_COLUMNS).equals("add");
    }

    public static boolean addsWiderColumns(Settings settings) {
        return settings.get(ON_DRIFT).equals("add_column");
    }

    /** The templates of {@code column.value}, by their columns' names. */
    public static Map<String, Template> valueTemplates(Settings settings) {
        return settings.family(COLUMN_VALUE);
    }

    private static ColumnType type(String name) {
        return ColumnType.named(name)
                .orElseThrow(
                        () -> new RowtapException(
                                "there is no type " + name
                                        + ". The types are string, long, double, decimal, decimal(precision,scale), boolean, date, time and datetime"));
    }

    /** Refuses a setting that names no column of the layout. */
    public static int columnIndex(Layout layout, String name, Settings settings, String key) {
        int index = layout.indexOf(name);
        if (index < 0) {
            throw settings.mistake(key, layout.lacks(name));
        }
        return index;
    }
}
