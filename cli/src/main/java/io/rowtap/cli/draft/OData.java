package io.rowtap.cli.draft;

import static java.util.stream.Collectors.joining;

import io.rowtap.RowtapException;
import io.rowtap.format.Formats;
import io.rowtap.http.HttpSettings;
import io.rowtap.paging.PagingSettings;
import io.rowtap.row.RowSettings;
import io.rowtap.source.SourceContext;
import io.rowtap.text.Escaping;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;

/** An OData service, with a table for each entity set of its $metadata. */
final class OData implements ApiSpec {
    /** Finds the root element, after any byte order mark, declaration and comments. */
    static final Pattern DECLARATION =
            Pattern.compile("(?s)\\A[^<]*+(?><\\?.*?\\?>\\s*|<!--.*?-->\\s*)*+<(\\w+:)?Edmx\\s");

    private final Csdl model;
    private final @Nullable HttpUrl address;

    /** Each has the name of its entity type as its summary. */
    private final List<ReadOperation> entitySets = new ArrayList<>();

    OData(Csdl model, @Nullable HttpUrl address) {
        this.model = model;
        this.address = isAt(address) ? address : null;
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Element set : model.entitySets()) {
            String name = set.getAttribute("Name");
            String table = TableName.firstFree(TableName.legal(name), names::add);
            entitySets.add(
                    new ReadOperation(table, "GET", "/" + Escaping.percent(name), set.getAttribute("EntityType")));
        }
        if (entitySets.isEmpty()) {
            throw new RowtapException("the $metadata has no entity set");
        }
    }

    /** Whether a URL is that of a service's $metadata, which is just below the service's root. */
    static boolean isAt(@Nullable HttpUrl url) {
        return url != null && String.join("/", url.pathSegments()).matches("(.*/)?\\$metadata/?");
    }

    @Override
    public List<ReadOperation> operations() {
        return List.copyOf(entitySets);
    }

    @Override
    public String rsd(ReadOperation operation) {
        int version = model.version();
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put(
                SourceContext.URI.key(),
                address == null ? "{{input.server}}" + operation.path() : uri(address, operation));
        settings.put(Formats.FORMAT.key(), "json");
        // These keep a service from answering in a later form, whose members have other names.
        settings.put(
                HttpSettings.HEADER.prefix() + "Accept",
                version == 3 ? "application/json;odata=verbose" : "application/json");
        if (version == 4) {
            settings.put(HttpSettings.HEADER.prefix() + "OData-MaxVersion", "4.0");
        }
        settings.put(RowSettings.REPEAT_ELEMENT.key(), version == 4 ? "/value" : "/d/results");
        settings.put(PagingSettings.URL_PATH.key(), version == 4 ? "/@odata.nextLink" : "/d/__next");
        RsdDocument document = RsdDocument.of(operation.name(), ODataColumns.of(model, operation.summary()), settings);
        return (address == null ? document.info().withInput("server", "") : document).text();
    }

    /** Keeps the service's own parameters, such as sap-client, and drops OData's, which are about the $metadata. */
    private static String uri(HttpUrl metadata, ReadOperation operation) {
        HttpUrl.Builder url = metadata.newBuilder()
                .encodedPath(metadata.encodedPath().replaceFirst("/[^/]+/?$", "") + operation.path())
                .fragment(null);
        String query = Stream.ofNullable(metadata.encodedQuery())
                .flatMap(pairs -> Stream.of(pairs.split("&", -1)))
                .filter(pair -> !Escaping.percentDecode(pair).startsWith("$"))
                .collect(joining("&"));
        url.encodedQuery(query.isEmpty() ? null : query);
        return url.build().toString();
    }
}
