package io.rowtap.cli;

import io.rowtap.RowtapException;
import io.rowtap.cli.display.TextTable;
import io.rowtap.cli.draft.GivenValues;
import io.rowtap.cli.draft.Literal;
import io.rowtap.cli.draft.RsdDocument;
import io.rowtap.cli.draft.RsdSecrets;
import io.rowtap.cli.draft.ShareableRsd;
import io.rowtap.cli.kafka.Providers;
import io.rowtap.settings.ProviderReference;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** Says which values of a generated RSD are secrets, where the proposal is wrong. */
final class SecretOptions {
    @Option(
            names = "--secret",
            paramLabel = "NAME",
            description = "A parameter, header or member whose value is to stay out of the RSD.")
    private List<String> secret = new ArrayList<>();

    @Option(
            names = "--public",
            paramLabel = "NAME",
            description = "One that only looks like a secret, and is to stay in it.")
    private List<String> open = new ArrayList<>();

    /**
     * Gives the RSD without its secrets, and says what was taken for one.
     *
     * @param config as it was written; what it takes from a provider or has as a connection value is always secret
     */
    String takeFrom(String table, String rsd, Map<String, String> config, PrintWriter notes) {
        RsdDocument document = new RsdDocument(rsd);
        List<Literal> found = RsdSecrets.literals(document);
        List<String> names = found.stream().map(Literal::name).distinct().toList();
        for (String name : Stream.concat(secret.stream(), open.stream()).toList()) {
            if (names.stream().noneMatch(name::equalsIgnoreCase)) {
                throw new RowtapException("the request has no value named " + name + ". It has "
                        + (names.isEmpty() ? "none" : String.join(", ", names)));
            }
        }
        List<Literal> secrets = Stream.concat(found.stream().filter(this::isSecret), known(config))
                .toList();
        // A table is named after its URL's last step, which may be the secret.
        boolean namedAfterOne = secrets.stream()
                .anyMatch(literal ->
                        literal.name().equals("path") && literal.value().contains(table));
        ShareableRsd shareable = namedAfterOne
                ? ShareableRsd.of(
                        "rows", new RsdDocument(rsd.replace("title=\"" + table + "\"", "title=\"rows\"")), secrets)
                : ShareableRsd.of(table, document, secrets);
        shareable
                .connections()
                .forEach((name, literal) -> notes.println(TextTable.printable(
                        "note: the value of " + literal.name() + " is left out. Give it as connection." + name
                                + (literal.secrecy() == Literal.Secrecy.CERTAIN
                                        ? ""
                                        : ", or keep it with --public " + literal.name()))));
        List<String> kept = RsdSecrets.literals(shareable.document()).stream()
                .map(Literal::name)
                .distinct()
                .toList();
        if (!kept.isEmpty()) {
            notes.println(TextTable.printable("note: the RSD has the values of " + String.join(", ", kept)
                    + ". Leave one out with --secret NAME"));
        }
        return shareable.document().text();
    }

    private boolean isSecret(Literal literal) {
        return literal.secrecy() == Literal.Secrecy.CERTAIN
                || secret.stream().anyMatch(literal.name()::equalsIgnoreCase)
                || (literal.proposed() && open.stream().noneMatch(literal.name()::equalsIgnoreCase));
    }

    private static Stream<Literal> known(Map<String, String> config) {
        Map<String, String> written = new TreeMap<>();
        config.forEach((key, value) -> {
            ProviderReference.in(value, false)
                    .forEach(reference -> written.put(reference.variable(), reference.text()));
            GivenValues.connectionOf(key).ifPresent(name -> written.put(name, value));
        });
        return Providers.resolve(written).entrySet().stream()
                .filter(value -> !value.getValue().isBlank())
                .map(value -> Literal.known(value.getKey(), value.getValue()));
    }
}
