package io.rowtap.cli.ui;

import io.rowtap.cli.deploy.MaskedConfig;
import io.rowtap.cli.draft.GivenValues;
import io.rowtap.cli.draft.Literal;
import io.rowtap.cli.draft.RsdDocument;
import io.rowtap.cli.draft.RsdSecrets;
import io.rowtap.cli.draft.SecretForms;
import io.rowtap.cli.draft.TableName;
import io.rowtap.source.SourceContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/**
 * The secrets of one table. A profile's tables share their connection values, so the names must differ between origins,
 * or one table would send another's secret to its own host.
 */
final class TableSecrets {
    private final ProfileFolder profile;
    private final Secrets secrets;
    private final String file;
    private final String table;

    TableSecrets(ProfileFolder profile, String file) {
        this.profile = profile;
        this.secrets = profile.secrets();
        this.file = file;
        this.table = ProfileFolder.tableOf(file);
    }

    /** The connection values that a text refers to. */
    static Set<String> namesIn(RsdDocument document) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        GivenValues.connectionsIn(document.text()).forEach(names::add);
        return names;
    }

    /** Those of a text's values that look secret, or that are known to be. */
    List<Literal> suspects(List<Literal> literals) {
        return literals.stream()
                .filter(literal -> literal.proposed() || isKnown(literal))
                .toList();
    }

    /** Those that an edit has brought, and that the user has yet to judge. */
    List<Literal> undecided(RsdDocument before, RsdDocument after) {
        List<Literal> old = RsdSecrets.literals(before);
        return suspects(RsdSecrets.literals(after)).stream()
                .filter(literal ->
                        !old.contains(literal) && !(isKnown(literal) && new SecretForms(literal.value()).isRare()))
                .toList();
    }

    /** Says where a text has a known secret that is no value of a request, as in a comment. */
    List<String> exposed(RsdDocument document, List<Literal> literals) {
        List<String> values = literals.stream().map(Literal::value).toList();
        return known().stream()
                .filter(known -> !values.contains(known.value()))
                .filter(known -> {
                    SecretForms forms = new SecretForms(known.value());
                    return forms.isUnmistakable()
                            && !forms.offsetsIn(document.text()).isEmpty();
                })
                .map(Literal::name)
                .toList();
    }

    private boolean isKnown(Literal literal) {
        return literal.value().length() >= 4 && secrets.values().containsValue(literal.value());
    }

    /**
     * Makes an edited text fit for the disk. The chosen values leave all of it, and known secrets leave what the edit has
     * brought.
     */
    RsdDocument admit(RsdDocument before, RsdDocument after, List<Literal> chosen) {
        RsdDocument admitted = after;
        for (Literal literal : RsdSecrets.longestFirst(chosen)) {
            admitted = RsdSecrets.hide(admitted, literal, keeper(after));
        }
        for (Literal known : RsdSecrets.longestFirst(known())) {
            admitted = RsdSecrets.hideInChanges(before, admitted, known, keeper(after));
        }
        for (Literal known : known()) {
            RsdSecrets.checkNotGained(before, admitted, known);
        }
        return admitted;
    }

    /** A reference such as ${env:TOKEN} is no secret. */
    private List<Literal> known() {
        return secrets.values().entrySet().stream()
                .filter(secret -> !MaskedConfig.hasReference(secret.getValue()))
                .map(secret -> Literal.known(secret.getKey(), secret.getValue()))
                .toList();
    }

    private BinaryOperator<String> keeper(RsdDocument document) {
        return (name, value) -> {
            String own = secrets.values().entrySet().stream()
                    .filter(secret ->
                            secret.getValue().equals(value) && secrets.isFor(secret.getKey(), originsOf(document)))
                    .map(Map.Entry::getKey)
                    .findFirst()
                    .orElseGet(() -> freeName(name, document));
            keep(own, value, document);
            return own;
        };
    }

    /** The value comes first, as it may be part of a URL. */
    private void keep(String name, String value, RsdDocument document) {
        secrets.put(name, value);
        secrets.allow(name, originsOf(document));
    }

    private Set<String> originsOf(RsdDocument document) {
        return Destinations.of(profile).originsOf(file, document);
    }

    private String freeName(String wanted, RsdDocument document) {
        Set<String> own = namesIn(document);
        return TableName.firstFree(
                RsdSecrets.connectionName(table, wanted),
                name -> !secrets.has(name)
                        && !own.contains(name)
                        && users(name).findAny().isEmpty());
    }

    /** Gives a setting such as {@code password} what was typed into its field, whatever that is. */
    RsdDocument withSetting(RsdDocument document, String key, String value) {
        String old = document.settings().getOrDefault(key, "");
        Optional<String> referred = GivenValues.connectionsIn(old)
                .filter(name -> old.equals(GivenValues.expression(name)))
                .findFirst();
        if (referred.isPresent()) {
            return withValue(document, referred.get(), value);
        }
        String name = freeName(key, document);
        keep(name, value, document);
        return document.with(key, GivenValues.expression(name));
    }

    /** Gives a connection value. If another origin has a different one by that name, this table gets a name of its own. */
    RsdDocument withValue(RsdDocument document, String name, String value) {
        Set<String> origins = originsOf(document);
        boolean taken = !value.equals(secrets.values().get(name))
                && users(name).anyMatch(others -> !others.equals(origins) && secrets.isFor(name, others));
        String own = taken ? freeName(name, document) : name;
        RsdDocument edited = renamed(document, any -> taken && any.equalsIgnoreCase(name) ? own : any);
        keep(own, value, edited);
        return edited;
    }

    /** Renames the references of a spec's table, so that it shares them with the tables of its own origin and no others. */
    RsdDocument perOrigin(RsdDocument document) {
        Set<String> origins = originsOf(document);
        Optional<String> host =
                RsdSecrets.origins(document.without(key -> !SourceContext.URI.matches(key)), Map.of(), Map.of())
                        .stream()
                        .map(origin -> origin.replaceFirst(".*//", ""))
                        .filter(written -> !written.contains("{"))
                        .findFirst();
        String owner = host.orElse(table);
        Predicate<String> free = name -> {
            List<Set<String>> users = users(name).toList();
            return users.isEmpty()
                    ? !secrets.has(name)
                    : host.isPresent() && users.stream().allMatch(origins::equals);
        };
        return renamed(
                document, name -> TableName.firstFree(RsdSecrets.connectionName(table, owner + "_" + name), free));
    }

    private static RsdDocument renamed(RsdDocument document, UnaryOperator<String> names) {
        return new RsdDocument(GivenValues.withConnectionsRenamed(document.text(), names));
    }

    /** The origins of each other table that uses a connection value. */
    private Stream<Set<String>> users(String name) {
        Destinations destinations = Destinations.of(profile);
        return Uncheck.get(profile::tables).stream()
                .filter(other -> !other.equals(file))
                .flatMap(other -> {
                    RsdDocument document = Uncheck.apply(profile::readLeniently, other);
                    return namesIn(document).contains(name)
                            ? Stream.of(destinations.originsOf(other, document))
                            : Stream.empty();
                });
    }
}
