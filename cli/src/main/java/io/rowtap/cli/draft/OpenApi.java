package io.rowtap.cli.draft;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtap.RowtapException;
import io.rowtap.text.Escaping;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** An OpenAPI 3 spec, in JSON or YAML, as a source of tables. Only references within the spec are followed. */
record OpenApi(JsonNode spec, @Nullable HttpUrl address) implements ApiSpec {
    static final Pattern DECLARATION = Pattern.compile("(?m)(^|\")(openapi|swagger)\"?\\s*:\\s*[\"']?[23]\\.");

    static OpenApi parse(String text, @Nullable HttpUrl address) {
        return new OpenApi(tree(text), address);
    }

    private static JsonNode tree(String text) {
        try {
            JsonNode spec = text.stripLeading().startsWith("{") ? new ObjectMapper().readTree(text) : YamlTree.of(text);
            if (spec.path("openapi").asText().startsWith("3")) {
                return spec;
            } else if (spec.has("swagger")) {
                throw new RowtapException("it is a Swagger 2 spec. Convert it to OpenAPI 3");
            }
            throw new RowtapException("it is no OpenAPI 3 spec, which has the member openapi");
        } catch (JsonProcessingException e) {
            throw new RowtapException("the spec is not valid JSON at line "
                    + (e.getLocation() == null ? 1 : e.getLocation().getLineNr()) + ": "
                    + RowtapException.excerpt(e.getOriginalMessage()));
        }
    }

    /** Every GET, and each POST that is named like a search. A table is read again and again, so it must change nothing. */
    @Override
    public List<ReadOperation> operations() {
        List<ReadOperation> found = new ArrayList<>();
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        spec.path("paths").forEachEntry((path, item) -> {
            for (String method : List.of("get", "post")) {
                JsonNode operation = resolve(item).path(method);
                String given = operation.path("operationId").asText(TableName.of("http://host" + path));
                String id = TableName.legal(given);
                boolean searches = (id + " " + path).matches("(?i)(list|get|find).*|.*(search|query)\\w*( .*)?");
                if (operation.isObject() && (method.equals("get") || searches)) {
                    String name = TableName.firstFree(id, names::add);
                    String summary = operation.path("summary").asText();
                    found.add(new ReadOperation(name, method.toUpperCase(Locale.ROOT), path, summary));
                }
            }
        });
        if (found.isEmpty()) {
            throw new RowtapException("the spec has no operation that reads");
        }
        return found;
    }

    /** The columns are those that the response's schema would be inferred to have. */
    @Override
    public String rsd(ReadOperation operation) {
        return new OpenApiTable(this, operation, resolve(spec.path("paths").path(operation.path()))).rsd();
    }

    JsonNode resolve(JsonNode node) {
        JsonNode target = node;
        for (int hops = 0; hops < 20 && target.path("$ref").asText().startsWith("#/"); hops++) {
            target = spec.at(Escaping.percentDecode(target.path("$ref").asText().substring(1)));
        }
        return target;
    }

    /** A server's URL may be relative to the spec's own. */
    Optional<String> absolute(String url) {
        HttpUrl resolved = address == null ? null : address.resolve(url.isEmpty() ? "/" : url);
        return url.contains("://")
                ? Optional.of(url)
                : Optional.ofNullable(resolved).map(HttpUrl::toString);
    }
}
