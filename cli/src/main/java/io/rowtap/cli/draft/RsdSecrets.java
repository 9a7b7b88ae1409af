package io.rowtap.cli.draft;

import static java.util.stream.Collectors.joining;

import io.rowtap.RowtapException;
import io.rowtap.http.auth.AuthSettings;
import io.rowtap.row.FieldNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Lists the values in an RSD that might be secrets, and puts connection values in place of those that are. */
public final class RsdSecrets {

    private static final Pattern ORIGIN = Pattern.compile("([\\w+]+://)(?:[^/?#]*@)?([^/?#]*)");

    private RsdSecrets() {}

    /** Each value that a request is made of, once. */
    public static List<Literal> literals(RsdDocument document) {
        List<RsdValue> values = RsdValues.of(document);
        String password = values.stream()
                .filter(value -> value.role() == RsdValue.Role.SECRET && AuthSettings.PASSWORD.matches(value.name()))
                .map(RsdValue::text)
                .findFirst()
                .orElse("");
        return values.stream()
                .flatMap(value -> value.literals(password))
                .distinct()
                .toList();
    }

    /** The order in which to hide several, as one may have another in it. */
    public static List<Literal> longestFirst(List<Literal> literals) {
        return literals.stream()
                .sorted(Comparator.comparingInt(literal -> -literal.value().length()))
                .toList();
    }

    /**
     * Replaces a secret wherever a set or an input has it, in any encoding.
     *
     * @param keeper is given a name and a secret, and gives the connection value that it keeps it as
     */
    public static RsdDocument hide(RsdDocument document, Literal secret, BinaryOperator<String> keeper) {
        return hideInChanges(new RsdDocument(""), document, secret, keeper);
    }

    /** The same for only those values that an edit has brought. */
    public static RsdDocument hideInChanges(
            RsdDocument before, RsdDocument after, Literal secret, BinaryOperator<String> keeper) {
        List<RsdValue> old = RsdValues.of(before);
        return RsdValues.rewrite(after, value -> old.contains(value) ? value.text() : value.without(secret, keeper));
    }

    /** Refuses a text that has gained a secret in a place that cannot refer to one, such as a comment or a column. */
    public static void checkNotGained(RsdDocument before, RsdDocument after, Literal secret) {
        SecretForms forms = new SecretForms(secret.value());
        List<Integer> found = forms.isUnmistakable() ? forms.offsetsIn(after.text()) : List.of();
        if (found.size() > forms.offsetsIn(before.text()).size()) {
            String lines = found.stream()
                    .map(offset -> String.valueOf(
                            after.text().substring(0, offset + 1).lines().count()))
                    .distinct()
                    .collect(joining(", "));
            throw new RowtapException("Line " + lines + " would have the value of the secret " + secret.name()
                    + " in clear. Take it out: only a set or an input's default can refer to a secret");
        }
    }

    /**
     * The connection value for a table's secret. Those with one of the vendor's names, such as Password, apply to every
     * table of a profile, whatever its host. None of these has an underscore.
     */
    public static String connectionName(String table, String secret) {
        String name = FieldNames.legal(secret);
        return (name.contains("_") ? name : table + "_" + name).replaceAll("\\W", "_");
    }

    /**
     * The scheme, host and port of each URL that the table may send a request to, whichever its script would choose.
     *
     * @param config the settings that are laid over the RSD, and the values of its inputs and connection values
     * @param secrets connection values by name, which go before those of the config
     */
    public static Set<String> origins(RsdDocument document, Map<String, String> config, Map<String, String> secrets) {
        Map<String, String> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        List<RsdValue> values = new ArrayList<>(RsdValues.of(document));
        values.stream()
                .filter(value -> value.role() == RsdValue.Role.INPUT)
                .forEach(input -> given.put("input." + input.name(), input.text()));
        given.putAll(config);
        config.forEach((key, value) -> RsdValues.ofSetting(key, value).ifPresent(values::add));
        UnaryOperator<String> fill = text -> GivenValues.filled(
                text, key -> GivenValues.connectionOf(key).map(secrets::get).orElseGet(() -> given.get(key)));
        return values.stream()
                .filter(value -> value.role() == RsdValue.Role.URL || value.role() == RsdValue.Role.VARIABLE)
                .map(value -> fill.apply(fill.apply(value.text())).strip())
                .map(ORIGIN::matcher)
                .filter(Matcher::lookingAt)
                .map(url -> (url.group(1) + url.group(2)).toLowerCase(Locale.ROOT))
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
