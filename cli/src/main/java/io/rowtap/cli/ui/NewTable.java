package io.rowtap.cli.ui;

import static java.util.Objects.requireNonNull;

import io.rowtap.RowtapException;
import io.rowtap.cli.draft.ApiSpec;
import io.rowtap.cli.draft.Curl;
import io.rowtap.cli.draft.Literal;
import io.rowtap.cli.draft.RsdDocument;
import io.rowtap.cli.draft.RsdSecrets;
import io.rowtap.cli.draft.ShareableRsd;
import io.rowtap.cli.draft.TableName;
import io.rowtap.paging.PagingSettings;
import io.rowtap.source.SourceContext;
import io.rowtap.source.Uris;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Creates the RSDs of new tables. It asks their sources nothing: the page then has the columns detected. */
final class NewTable {
    private NewTable() {}

    /** The values in a URL, a curl command or a script, for the user to say which are secrets. */
    static List<Literal> valuesIn(String source) {
        boolean isScript = source.matches("(?s)[\\s\\uFEFF]*<.*");
        return RsdSecrets.literals(
                isScript ? new RsdDocument(source) : RsdDocument.of("rows", List.of(), settingsOf(source)));
    }

    private static Map<String, String> settingsOf(String written) {
        String source = written.strip();
        Map<String, String> settings = new LinkedHashMap<>(
                Curl.isCommand(source) ? Curl.settings(source) : Map.of(SourceContext.URI.key(), source));
        if (Uris.schemeOf(requireNonNull(settings.get(SourceContext.URI.key()))).startsWith("http")) {
            settings.put(PagingSettings.URL_PATH.key(), PagingSettings.DETECT);
        }
        return settings;
    }

    /** From a URL, a sample's name or a curl command. */
    static String of(ProfileFolder profile, String name, String source, List<Literal> secrets) throws IOException {
        Map<String, String> settings = settingsOf(source);
        String uri = requireNonNull(settings.get(SourceContext.URI.key()));
        if (Uris.schemeOf(uri).isEmpty() && !profile.files().contains(uri)) {
            throw new RowtapException("Give a URL that starts with https://, or a curl command.");
        }
        // A table is not named after a secret.
        String shareable = ShareableRsd.of("rows", RsdDocument.of("rows", List.of(), settings), secrets)
                .document()
                .get(SourceContext.URI);
        String table = name.isBlank() ? unused(profile, TableName.of(shareable)) : name.strip();
        return profile.create(table + ".rsd", RsdDocument.of(table, List.of(), settings), secrets);
    }

    /** @param settings those that the sample was read with */
    static String ofSample(ProfileFolder profile, String file, Map<String, String> settings) throws IOException {
        String table = unused(profile, TableName.of(file));
        RsdDocument document = RsdDocument.of(table, List.of(), Map.of(SourceContext.URI.key(), file));
        return profile.create(
                table + ".rsd", new TableEdit(profile, table + ".rsd").withSettings(document, settings), List.of());
    }

    static ApiSpec spec(String urlOrText) throws IOException {
        String url = urlOrText.strip();
        return url.matches("(?i)https?://\\S+") ? ApiSpec.load(url) : ApiSpec.parse(urlOrText, null);
    }

    /** A spec's own address may have a key, which its tables then have too. */
    static List<String> ofSpec(ProfileFolder profile, String urlOrText, List<String> chosen, List<Literal> secrets)
            throws IOException {
        ApiSpec api = spec(urlOrText);
        List<String> files = new ArrayList<>();
        for (ApiSpec.ReadOperation operation : api.operations()) {
            if (chosen.contains(operation.name())) {
                String file = unused(profile, operation.name()) + ".rsd";
                RsdDocument document = new TableSecrets(profile, file).perOrigin(new RsdDocument(api.rsd(operation)));
                files.add(profile.create(file, document, secrets));
            }
        }
        return files;
    }

    private static String unused(ProfileFolder profile, String name) throws IOException {
        List<String> taken =
                profile.tables().stream().map(ProfileFolder::tableOf).toList();
        return TableName.firstNotAmong(name, taken);
    }
}
