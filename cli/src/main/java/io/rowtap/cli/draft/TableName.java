package io.rowtap.cli.draft;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtap.RowtapException;
import io.rowtap.output.Topics;
import io.rowtap.rsd.Profile;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Settings;
import io.rowtap.source.Uris;
import io.rowtap.storage.Store;
import io.rowtap.text.Escaping;
import java.text.Normalizer;
import java.util.Collection;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/** Makes up and checks names for tables, and gives the keys of their settings. */
public final class TableName {
    private static final String CHARACTERS = "\\p{L}\\p{M}\\p{N}_-";

    /** Leaves room for a prefix in a topic's 249 characters, and for an ending in a file's 255 bytes. */
    private static final int MAX_BYTES = 140;

    private TableName() {}

    /** The name, or else the first of name_2, name_3... that is free. */
    public static String firstFree(String name, Predicate<String> free) {
        String candidate = name;
        for (int n = 2; !free.test(candidate); n++) {
            candidate = name + "_" + n;
        }
        return candidate;
    }

    /** The first that is none of these in any case. */
    public static String firstNotAmong(String name, Collection<String> taken) {
        return firstFree(name, any -> taken.stream().noneMatch(any::equalsIgnoreCase));
    }

    /** With only the characters that a file and a config's key may have. Letters of every script stay. */
    static String legal(String name) {
        String kept = Normalizer.normalize(name, Normalizer.Form.NFC)
                .replaceAll("(?<=\\p{L})['’](?=\\p{L})", "")
                .replaceAll("[^" + CHARACTERS + "]+", "_")
                .replaceFirst("^[\\p{M}-]+", "_");
        String digest = "_" + ByteString.encodeUtf8(name).sha1().hex().substring(0, 6);
        if (kept.matches("_+")) {
            return "rows" + digest;
        } else if (isTooLong(kept)) {
            return kept.substring(0, kept.offsetByCodePoints(0, 30)) + digest;
        }
        // A topic keeps only the ASCII of a name that has some, so 売上_q1 and 仕入_q1 would share one.
        boolean mixed = kept.matches(".*[a-zA-Z].*") && kept.matches(".*[\\p{L}&&\\P{IsLatin}].*");
        return mixed ? kept + digest : kept;
    }

    private static boolean isTooLong(String name) {
        return name.getBytes(UTF_8).length > MAX_BYTES;
    }

    /**
     * A name that a user has typed, without the spaces around it.
     *
     * @param others the profile's other tables
     * @throws RowtapException if a table of that name would break the profile
     */
    public static String checked(String typed, Collection<String> others) {
        String name = Normalizer.normalize(typed.strip(), Normalizer.Form.NFC);
        Matcher odd = Pattern.compile("^[\\p{M}-]|[^ " + CHARACTERS + "]").matcher(name);
        if (name.isEmpty()) {
            throw new RowtapException("A table needs a name. Type one, such as orders.");
        } else if (odd.find()) {
            throw refusal(
                    name,
                    "\"" + odd.group()
                            + "\" cannot stand there in a file's name, a setting's key or a list of tables. Use letters, digits, spaces, _ and -, as in "
                            + legal(name));
        } else if (isTooLong(name)) {
            throw refusal(name, "it is too long for a file and a topic. Shorten it to " + MAX_BYTES + " bytes");
        } else if (!Profile.isTable(name + ".rsd")) {
            throw refusal(name, "a profile does not read a file of that name as a table. Start it with another word");
        }
        Topics topics = new Topics("rowtap", name, Settings.of(Map.of()));
        for (String other : others) {
            if (other.equalsIgnoreCase(name)) {
                throw refusal(
                        name,
                        "there is a table " + other + ", and case does not tell tables apart. Choose another name");
            } else if (topics.of(other).replace('.', '_').equals(topics.of(name).replace('.', '_'))) {
                throw refusal(
                        name,
                        "it would share a topic with " + other
                                + ", as a topic keeps only a-z, A-Z, 0-9, _ and -. Make them differ in one of those");
            }
        }
        return name;
    }

    private static RowtapException refusal(String name, String causeAndRemedy) {
        return new RowtapException(
                "A table cannot be named " + RowtapException.excerpt(name) + ": " + causeAndRemedy + ".");
    }

    /** The key of a connector's config that gives one table a setting, such as {@code table.orders.uri}. */
    public static String key(String table, String setting) {
        return "table." + table + "." + setting;
    }

    /** Gives a table's setting a value in a config, or with null none, however the config spells the table. */
    public static void set(Map<String, String> config, String table, Setting<?> setting, @Nullable String value) {
        String key = key(table, setting.key());
        config.keySet().removeIf(key::equalsIgnoreCase);
        config.compute(key, (unused, none) -> value);
    }

    /** Gives {@code orders} for {@code /v1/orders.json} or {@code /orders/*.csv}. The URI may have placeholders. */
    public static String of(String uri) {
        String path = Uris.schemeOf(uri).startsWith("http")
                ? uri.replaceFirst("(?s)[?#].*", "").replaceFirst("^[^/]*//[^/]*", "")
                : uri.replaceFirst("/[^/]*[*?].*", "");
        String step =
                Store.lastStep(path.replaceAll("/[^/]*(\\{|\\[_)[^/]*", "").replaceAll("/+$", ""));
        String name = legal(Escaping.percentDecode(step).replaceAll("(?s)\\..*", ""));
        return name.isEmpty() ? "rows" : name;
    }
}
