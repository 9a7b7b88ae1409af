package io.rowtap.plan;

import io.rowtap.detect.PagingGuess;
import io.rowtap.detect.SecretGuess;
import io.rowtap.http.HttpSettings;
import io.rowtap.mark.Mark;
import io.rowtap.mark.MarkFormat;
import io.rowtap.mark.MarkSettings;
import io.rowtap.mode.Mode;
import io.rowtap.paging.PagingSettings;
import io.rowtap.paging.PagingStyles;
import io.rowtap.row.Column;
import io.rowtap.row.ConversionException;
import io.rowtap.row.Row;
import io.rowtap.rsd.Table;
import io.rowtap.rsd.run.ScriptLogic;
import io.rowtap.settings.Catalog;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Settings;
import io.rowtap.settings.Trait;
import io.rowtap.slice.Chunks;
import io.rowtap.slice.SliceSettings;
import io.rowtap.source.SourceContext;
import io.rowtap.sql.Queries;
import io.rowtap.state.SettingsSignature;
import io.rowtap.text.Escaping;
import io.rowtap.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Works out what a table's stored position depends on, from the traits of its settings. The values are those that the
 * requests get, so it makes no difference whether the config, an RSD or a connection value gives them.
 */
final class Signatures {
    private static final Pattern GIVEN_VALUE = Pattern.compile("\\{\\{\\s*((?:connection|input)\\.[^\\s|}]+)");
    private static final Pattern SIGNED_QUERY = Pattern.compile("(?i)(?=(.*[?&-])?sig(nature)?=)\\??[\\w-]+=[^?]*");
    private static final Pattern STRING_OR_SPACE = Pattern.compile("(\"(?:[^\"\\\\]++|\\\\.)*+\")|\\s++");

    private Signatures() {}

    static SettingsSignature of(Table table, Mode mode) {
        Settings settings = table.settings();
        boolean paged = PagingStyles.anySet(settings) || table.script().setsRowsNext();
        StringBuilder sizes = new StringBuilder(settings.written(PagingSettings.SIZE.key()));
        BiPredicate<String, String> selectsNothing = (name, value) -> {
            boolean size = paged && PagingGuess.isPageSize(name, value);
            sizes.append(size ? " " + value : "");
            // A doubtful name needs the config's word for it: connection values are passwords to Connect.
            return size
                    || (SecretGuess.isCredential(name) && !SecretGuess.isCodeAsKey(name, value))
                    || (SecretGuess.maybeSecret(name)
                            && SecretGuess.isLong(value)
                            && table.connection().containsValue(value));
        };
        String where = table.queries().map(Queries::conditions).orElse("");
        String rows = values(table, Trait.SELECTS_ROWS, selectsNothing)
                + where
                + ScriptLogic.of(table.script(), selectsNothing, table::given)
                + dealtChunks(table, selectsNothing);
        String column = settings.find(MarkSettings.COLUMN)
                .map(name -> ", column " + Spelling.loose(name))
                .orElse("");
        Stream<String> columns = table.layout().columns().stream().map(Signatures::describe);
        return new SettingsSignature(
                "mode " + mode.name() + column,
                hash(rows),
                hash(mode.name() + values(table, Trait.DIVIDES_ROWS, selectsNothing)),
                hash(sizes.toString()),
                hash(values(table, Trait.SHAPES_ROWS, selectsNothing)
                        + columns.sorted().toList()),
                List.of(
                        start(MarkSettings.START, settings),
                        start(SliceSettings.CHUNK_LOWER, settings),
                        end(table, mode)));
    }

    /** Shards take chunks in turn, so other chunks would go to shards whose marks have passed them. */
    private static String dealtChunks(Table table, BiPredicate<String, String> selectsNothing) {
        Settings settings = table.settings();
        boolean dealt = settings.get(SliceSettings.SHARDS) > 1 && SliceSettings.isChunked(settings);
        String start = settings.find(MarkSettings.START).orElse("");
        return dealt ? values(table, Trait.DIVIDES_ROWS, selectsNothing) + start : "";
    }

    private static String start(Setting<String> setting, Settings settings) {
        if (!settings.has(setting)) {
            return "";
        }
        String bound = settings.get(setting);
        try {
            Mark mark = MarkFormat.of(settings, null).read(bound);
            return mark instanceof Mark.Numeric number ? "n" + number.value().toPlainString() : "t" + mark.rank();
        } catch (ConversionException notAMark) {
            return hash(bound);
        }
    }

    /** The upper bound, with its sign turned so that it compares as a lower one does. The mark may have passed rows above it. */
    private static String end(Table table, Mode mode) {
        boolean harmless = Chunks.of(table.settings(), mode.takes(Mode.Feature.ORDERED_MARK), table.layout())
                .map(Chunks::divideMarkColumn)
                .orElse(true);
        return harmless
                ? ""
                : start(SliceSettings.CHUNK_UPPER, table.settings())
                        .replaceFirst("^[tn]", "$0-")
                        .replace("--", "");
    }

    /** The settings with a trait, for each of the table's calls, less the values in them that select nothing. */
    private static String values(Table table, Trait trait, BiPredicate<String, String> selectsNothing) {
        Catalog catalog = AllSettings.catalog();
        StringBuilder all = new StringBuilder();
        for (Settings call : table.settingsOfCalls()) {
            // A parameter is the same wherever it is given, and only those of one name have an order.
            Map<String, List<String>> parameters = new TreeMap<>();
            Map<String, List<String>> apart = new TreeMap<>();
            for (String key :
                    call.keys().filter(any -> catalog.has(any, trait)).sorted().toList()) {
                Setting<?> setting = catalog.find(key).orElseThrow();
                String member = key.substring(setting.prefix().length());
                String value = canonical(call, key, table);
                if (value.isEmpty() || (trait == Trait.SELECTS_ROWS && value.equalsIgnoreCase(setting.fallback()))) {
                    continue;
                }
                if (SourceContext.URI.matches(key) && value.matches("(?is)https?://.*")) {
                    String[] pathAndQuery = (value + "?").split("\\?", 2);
                    value = pathAndQuery[0];
                    for (String pair : pathAndQuery[1].replaceFirst("\\?$", "").split("&", -1)) {
                        String[] nameAndValue = pair.split("=", 2);
                        parameters
                                .computeIfAbsent(decoded(nameAndValue[0]), name -> new ArrayList<>())
                                .add(nameAndValue.length > 1 ? nameAndValue[1] : "");
                    }
                }
                if (HttpSettings.PARAM.matches(key)) {
                    apart.put(member, List.of(value));
                } else if (member.isEmpty() || !selectsNothing.test(member, value)) {
                    all.append(key + "=" + SecretGuess.without(value, selectsNothing) + "\n");
                }
            }
            parameters.remove("", List.of(""));
            parameters.putAll(apart);
            parameters.forEach((name, values) -> values.stream()
                    .filter(value -> !selectsNothing.test(name, value.replaceAll("[{}]", "")))
                    .map(value -> SecretGuess.without(apart.containsKey(name) ? value : decoded(value), selectsNothing))
                    .forEach(value -> all.append("&" + name + "=" + value + "\n")));
        }
        return all.toString();
    }

    /** A setting's value without the spacing of JSON. */
    private static String canonical(Settings call, String key, Table table) {
        String text = call.written(key);
        boolean json = HttpSettings.DATA.matches(key) && text.matches("(?s)\\s*(\\[|\\{\\s*[\"}]).*");
        return withGivenValues(json ? STRING_OR_SPACE.matcher(text).replaceAll("$1") : text, table);
    }

    private static String decoded(String inQuery) {
        return Escaping.percentDecode(inQuery.replace('+', ' '));
    }

    /**
     * Puts the values of inputs and connection values in place of their names. A connection value that is a signed query,
     * as a SAS is, is one credential, with its expiry.
     */
    private static String withGivenValues(String text, Table table) {
        String filled = text;
        // An input may itself hold a connection value.
        for (int depth = 0; depth < 2; depth++) {
            filled = GIVEN_VALUE
                    .matcher(filled)
                    .replaceAll(found -> Matcher.quoteReplacement(table.given(found.group(1))
                            .filter(value -> found.group(1).startsWith("input.")
                                    || !SIGNED_QUERY.matcher(value).matches())
                            .orElse(found.group())));
        }
        return filled.replaceAll("\\s*}}", "");
    }

    private static String describe(Column column) {
        return column.name() + " " + column.type() + " " + column.key() + " " + column.path();
    }

    private static String hash(String text) {
        return Long.toHexString(Row.HASH.hashCharsToLong(text));
    }
}
