package io.rowtap.cli.draft;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.rowtap.RowtapException;
import io.rowtap.decode.DecodeSpec;
import io.rowtap.decode.InferredSchema;
import io.rowtap.decode.RowDecoder;
import io.rowtap.format.Formats;
import io.rowtap.http.HttpSettings;
import io.rowtap.http.Target;
import io.rowtap.http.auth.AuthSettings;
import io.rowtap.paging.PagingSettings;
import io.rowtap.path.DataPath;
import io.rowtap.plan.SideBySide;
import io.rowtap.row.Column;
import io.rowtap.row.FieldNames;
import io.rowtap.row.Layout;
import io.rowtap.row.RowSettings;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Settings;
import io.rowtap.source.Concurrency;
import io.rowtap.source.SourceContext;
import io.rowtap.text.Scope;
import io.rowtap.token.Body;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One operation of a spec as a table. */
final class OpenApiTable {
    private static final Pattern TEMPLATED = Pattern.compile("\\{([^{}]+)}");

    private final OpenApi api;
    private final ApiSpec.ReadOperation chosen;
    private final JsonNode pathItem;
    private final JsonNode operation;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final Map<String, String> inputs = new LinkedHashMap<>();

    OpenApiTable(OpenApi api, ApiSpec.ReadOperation chosen, JsonNode pathItem) {
        this.api = api;
        this.chosen = chosen;
        this.pathItem = pathItem;
        this.operation = pathItem.path(chosen.method().toLowerCase(Locale.ROOT));
    }

    String rsd() {
        List<JsonNode> parameters = Stream.of(pathItem, operation)
                .flatMap(owner -> owner.path("parameters").valueStream())
                .map(api::resolve)
                .toList();
        set(SourceContext.URI, server() + filled(chosen.path(), name -> input(name, "")));
        parameters.forEach(this::addParameter);
        if (chosen.method().equals("POST")) {
            JsonNode example = jsonContent(operation.path("requestBody")).path("example");
            set(HttpSettings.METHOD, "POST");
            set(HttpSettings.DATA, example.isMissingNode() ? "{}" : Verbatim.template(example.toString()));
        }
        addSecurity();
        JsonNode success = member(operation.path("responses"), "(?s)2.*", operation.at("/responses/default"));
        JsonNode sample = new SchemaSample(api).of(jsonContent(success).path("schema"));
        Map<Setting<?>, String> paging =
                new OpenApiPaging(api, parameters, sample, chosen.method().equals("GET")).settings();
        Optional<DataPath> resource =
                paging.equals(OpenApiPaging.UNKNOWN) ? SingleResource.in(sample, chosen.path()) : Optional.empty();
        resource.ifPresent(path -> set(RowSettings.REPEAT_ELEMENT, path.text()));
        InferredSchema inferred = infer(sample, resource);
        inferred.rowPaths().forEach(path -> set(RowSettings.REPEAT_ELEMENT, path.text()));
        paging.forEach(this::addPaging);
        boolean keyed = idIsKey(sample, inferred);
        List<Column> found = inferred.columns();
        List<String> names = FieldNames.of(found.stream().map(Column::name).toList(), false);
        List<Column> columns = IntStream.range(0, found.size())
                .mapToObj(i ->
                        found.get(i).named(names.get(i), keyed && names.get(i).equals("id")))
                .toList();
        if (SideBySide.isPossible(settings)) {
            set(SourceContext.CONCURRENCY, Concurrency.AUTO);
        }
        RsdDocument document = RsdDocument.of(chosen.name(), columns, settings);
        for (Map.Entry<String, String> input : inputs.entrySet()) {
            document = document.info().withInput(input.getKey(), input.getValue());
        }
        return document.text();
    }

    private void addPaging(Setting<?> setting, String value) {
        set(setting, value);
        // Paging sends its own parameters, though the spec may require them.
        if (setting.type().equals(Target.TYPE) && settings.remove(HttpSettings.PARAM.prefix() + value) != null) {
            inputs.remove(FieldNames.legal(value));
        } else if (value.contains(OpenApiPaging.FIRST_PAGE) && setting.equals(PagingSettings.START)) {
            inputs.put(OpenApiPaging.FIRST_PAGE, "");
        }
    }

    /**
     * Under a parameter of the path, an id may be unique only for each of its values, and a key would then merge rows. It
     * is safe where the only parameter picks the one row, as in <code>/orders/{id}</code>.
     */
    private boolean idIsKey(JsonNode sample, InferredSchema inferred) {
        boolean oneRow = inferred.rowPaths().stream().allMatch(path -> SingleResource.isOneObject(sample, path));
        return !chosen.path().contains("{") || (oneRow && chosen.path().matches("[^{]*/\\{[^{/]*}[^{/]*/?"));
    }

    private JsonNode jsonContent(JsonNode owner) {
        return member(api.resolve(owner).path("content"), ".*json.*|\\*/\\*", MissingNode.getInstance());
    }

    private static JsonNode member(JsonNode object, String names, JsonNode fallback) {
        var found = object.propertyStream().filter(member -> member.getKey().matches(names));
        return found.map(Map.Entry::getValue).findFirst().orElse(fallback);
    }

    /** Gives no columns if the schema does not show where the rows are. They are then inferred from the first response. */
    private static InferredSchema infer(JsonNode sample, Optional<DataPath> rowPath) {
        InferredSchema inferred = new InferredSchema();
        Settings given = Settings.of(Map.of(
                RowSettings.REPEAT_ELEMENT.key(), rowPath.map(DataPath::text).orElse("")));
        try {
            if (sample.isContainerNode()) {
                DecodeSpec spec = DecodeSpec.of(new Layout("", List.of()), inferred, given, List.of(), Set.of());
                Body body =
                        Body.of(Body.Label.of("sample.json"), sample.toString().getBytes(UTF_8));
                new RowDecoder(spec).read(body, new Formats(given), Scope.EMPTY, (rows, envelope, whole) -> {});
            }
            return inferred;
        } catch (IOException | RowtapException doubt) {
            return new InferredSchema();
        }
    }

    private String server() {
        JsonNode server = Stream.of(operation, pathItem, api.spec())
                .map(owner -> owner.at("/servers/0"))
                .filter(JsonNode::isObject)
                .findFirst()
                .orElse(operation.path(""));
        String written = server.path("url").asText();
        String whole = api.absolute(written).orElseGet(() -> input("server", "") + written);
        String url = whole.replaceFirst("/$", "");
        UnaryOperator<String> defaults =
                name -> server.path("variables").path(name).path("default").asText();
        return url.startsWith("{{") ? url : filled(url, defaults);
    }

    /** Replaces the variables of a text such as <code>/users/{id}</code>. */
    private static String filled(String template, UnaryOperator<String> values) {
        return TEMPLATED.matcher(template).replaceAll(name -> Matcher.quoteReplacement(values.apply(name.group(1))));
    }

    private void set(Setting<?> setting, String value) {
        settings.put(setting.key(), value);
    }

    private String input(String name, String value) {
        inputs.put(FieldNames.legal(name), Verbatim.template(value));
        return "{{input." + FieldNames.legal(name) + "}}";
    }

    private void addParameter(JsonNode parameter) {
        String name = parameter.path("name").asText();
        String place = parameter.path("in").asText();
        JsonNode schema = api.resolve(parameter.path("schema"));
        String example = Stream.of(
                        parameter.path("example"), schema.path("default"), schema.path("example"), schema.at("/enum/0"))
                .filter(JsonNode::isValueNode)
                .findFirst()
                .map(JsonNode::asText)
                .orElse("");
        if (place.equals("path")) {
            input(name, example);
        } else if (parameter.path("required").asBoolean() && place.matches("query|header")) {
            settings.put(keyOf(place, name), input(name, example));
        }
    }

    private static String keyOf(String place, String name) {
        return (place.equals("query") ? HttpSettings.PARAM : HttpSettings.HEADER).prefix() + name;
    }

    private void addSecurity() {
        JsonNode wanted = (operation.has("security") ? operation : api.spec()).at("/security/0");
        wanted.properties().forEach(use -> {
            JsonNode scheme =
                    api.resolve(api.spec().at("/components/securitySchemes").path(use.getKey()));
            JsonNode tokenUrl = scheme.at("/flows/clientCredentials/tokenUrl");
            if (scheme.path("type").asText().equals("apiKey")) {
                String place = scheme.path("in").asText();
                String name = scheme.path("name").asText();
                String key = GivenValues.expression(FieldNames.legal(use.getKey()));
                boolean cookie = place.equals("cookie");
                settings.put(keyOf(place, cookie ? "Cookie" : name), cookie ? name + "=" + key : key);
            } else if (scheme.path("scheme").asText().matches("(?i)basic|digest")) {
                set(AuthSettings.SCHEME, scheme.path("scheme").asText());
                set(AuthSettings.PASSWORD, "[_connection.api_password]");
                set(AuthSettings.USER, "[_connection.api_user]");
            } else if (tokenUrl.isTextual()) {
                set(AuthSettings.SCHEME, "oauth");
                String url = tokenUrl.asText();
                set(AuthSettings.TOKEN_URL, api.absolute(url).orElseGet(() -> server() + url));
                set(AuthSettings.CLIENT_ID, "[_connection.client_id]");
                set(AuthSettings.CLIENT_SECRET, "[_connection.client_secret]");
                use.getValue()
                        .forEach(scope ->
                                settings.merge(AuthSettings.SCOPE.key(), scope.asText(), (a, b) -> a + " " + b));
            } else {
                set(AuthSettings.SCHEME, "bearer");
                set(AuthSettings.TOKEN, "[_connection.token]");
            }
        });
    }
}
