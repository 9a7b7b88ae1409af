package io.rowtap.cli.draft;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowtap.paging.PagingSettings;
import io.rowtap.path.DataPath;
import io.rowtap.settings.Setting;
import io.rowtap.text.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds an operation's paging from its parameters and a sample of its response.
 *
 * @param isGet only a GET can be tried for its paging
 */
record OpenApiPaging(OpenApi api, List<JsonNode> parameters, JsonNode sample, boolean isGet) {
    /** The input that says what pages count from, where neither the spec nor a request can. */
    static final String FIRST_PAGE = "first_page";

    static final Map<Setting<?>, String> UNKNOWN = Map.of(PagingSettings.URL_PATH, PagingSettings.DETECT);

    private static final String OFFSET = "offset|skip|startat";
    private static final String NUMBER = "page(number|num|no|index)?";
    private static final int USUAL_SIZE = 100;

    /** A token is preferred to an offset or a page number, which shift when rows come and go. */
    Map<Setting<?>, String> settings() {
        Map<Setting<?>, String> settings = new LinkedHashMap<>();
        Optional<JsonNode> token =
                parameter("(page|next|start)?(cursor|token)|after|marker|continuationtoken", any -> true);
        Optional<String> tokenPath = member(".*(next(page)?(cursor|token|marker|after)|endcursor|continuationtoken)");
        if (token.isEmpty() || tokenPath.isEmpty()) {
            // An offset or a page that is no number cannot be counted, and has to come from the response.
            token = parameter(OFFSET + "|" + NUMBER, any -> !isCount(any));
            Optional<String> name = token.map(any -> Spelling.loose(nameOf(any)));
            tokenPath = name.flatMap(own ->
                    member(".*next(page)?" + own).or(() -> member(own).filter(path -> own.matches(OFFSET))));
        }
        Optional<JsonNode> offset = parameter(OFFSET, this::isCount);
        Optional<JsonNode> number = parameter(NUMBER, this::isCount);
        Optional<String> url = member(".*next(page)?(url|uri|link|href)");
        if (token.isPresent() && tokenPath.isPresent()) {
            settings.put(PagingSettings.TOKEN_PATH, tokenPath.get());
            settings.put(PagingSettings.TOKEN_PARAM, nameOf(token.get()));
        } else if (offset.isPresent()) {
            settings.put(PagingSettings.OFFSET_PARAM, nameOf(offset.get()));
        } else if (number.isPresent()) {
            settings.putAll(byNumber(number.get()));
        } else if (url.isPresent()) {
            settings.put(PagingSettings.URL_PATH, url.get());
        } else {
            // With no way to the next page known, a size could only cut the rows short.
            return UNKNOWN;
        }
        parameter("limit|(page)?size|perpage|pagelimit|max(results|items)|top", this::isCount)
                .ifPresent(size -> {
                    settings.put(PagingSettings.SIZE_PARAM, nameOf(size));
                    settings.put(PagingSettings.SIZE, Integer.toString(sizeFor(schemaOf(size))));
                });
        return settings;
    }

    /**
     * A start that is too high loses a page in silence, and one that is too low repeats one. A lone 0 is weak evidence,
     * as generators write it for any unsigned or unset number. So requests decide whatever the spec leaves in doubt.
     */
    private Map<Setting<?>, String> byNumber(JsonNode parameter) {
        String name = nameOf(parameter);
        int usual = schemaOf(parameter).path("default").asInt(-1);
        int least = schemaOf(parameter).path("minimum").asInt(-1);
        if (least == 1 || (least < 0 && usual == 1)) {
            return Map.of(PagingSettings.NUMBER_PARAM, name);
        }
        Map<Setting<?>, String> settings = new LinkedHashMap<>();
        boolean fromZero = least == 0 && usual == 0;
        if (!fromZero && isGet && !parameter.path("required").asBoolean()) {
            settings.putAll(UNKNOWN);
            settings.put(PagingSettings.TRY_PARAM, name);
        } else {
            settings.put(PagingSettings.NUMBER_PARAM, name);
            settings.put(PagingSettings.START, usual == 0 ? "0" : "[_input." + FIRST_PAGE + "]");
        }
        return settings;
    }

    /** Without a maximum, only the default is sure to be accepted. */
    private static int sizeFor(JsonNode schema) {
        int usual = schema.path("default").asInt();
        int most = schema.path("maximum").asInt();
        return most > 0 ? Math.min(most, Math.max(usual, USUAL_SIZE)) : usual > 0 ? usual : USUAL_SIZE;
    }

    private Optional<JsonNode> parameter(String names, Predicate<JsonNode> fits) {
        return parameters.stream()
                .filter(any -> any.path("in").asText().equals("query"))
                .filter(any -> Spelling.loose(nameOf(any)).matches(names))
                .filter(fits)
                .findFirst();
    }

    private static String nameOf(JsonNode parameter) {
        return parameter.path("name").asText();
    }

    private JsonNode schemaOf(JsonNode parameter) {
        return api.resolve(parameter.path("schema"));
    }

    private boolean isCount(JsonNode parameter) {
        return new SchemaSample(api).of(parameter.path("schema")).isNumber();
    }

    /** The path of the first value whose names, run together, match: {@code /next/cursor} as {@code nextcursor}. */
    private Optional<String> member(String names) {
        return outsideLists(sample, List.of())
                .filter(path -> Spelling.loose(String.join("", path)).matches(names))
                .findFirst()
                .map(path -> DataPath.of(path).text());
    }

    private static Stream<List<String>> outsideLists(JsonNode node, List<String> path) {
        if (node.isValueNode()) {
            return Stream.of(path);
        }
        return node.propertyStream()
                .flatMap(member -> outsideLists(
                        member.getValue(),
                        Stream.concat(path.stream(), Stream.of(member.getKey())).toList()));
    }
}
