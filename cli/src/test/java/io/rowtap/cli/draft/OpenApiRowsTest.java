package io.rowtap.cli.draft;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The columns, the key and the pages of the table that a spec gives. */
class OpenApiRowsTest {
    private static final String ROWS = "{items: {properties: {id: {type: integer}}}}";

    @AutoClose
    final WireServer server = new WireServer();

    private RsdDocument table(String path, String method, String parameters, String schema) {
        ApiSpec api = ApiSpec.parse("""
                openapi: 3.0.0
                servers: [{url: '%s'}]
                paths:
                  '%s':
                    %s:
                      parameters: [%s]
                      responses: {200: {content: {application/json: {schema: %s}}}}
                """.formatted(server.url(), path, method, parameters, schema), null);
        return new RsdDocument(api.rsd(api.operations().get(0)));
    }

    private static String columns(RsdDocument table) {
        return table.columns().stream()
                .map(column -> column.name() + (column.key() ? "*" : ""))
                .collect(joining(" "));
    }

    /** Pages of 7 rows, with no sign that there are more. A page below the first is the first. */
    private void servePages(String parameter, int first, int rows) {
        server.answers = request -> {
            String asked = HttpUrl.get(server.url() + request.target()).queryParameter(parameter);
            int before = asked == null ? 0 : 7 * Math.max(0, Integer.parseInt(asked) - first);
            return IntStream.rangeClosed(before + 1, Math.min(before + 7, rows))
                    .mapToObj(id -> "{\"id\":" + id + "}")
                    .collect(joining(",", "[", "]"));
        };
    }

    private static void assertReads(int rows, Map<String, String> config) {
        assertThat(WireServer.read(config))
                .extracting(row -> row.get(0))
                .isEqualTo(LongStream.rangeClosed(1, rows).boxed().toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            page       | 0 | 24 | description: Counts from 0
            page       | 0 | 10 | example: 1
            page       | 0 | 3  | example: 0
            page       | 1 | 24 | example: 0
            page_num   | 0 | 24 | title: Page
            pageIndex  | 0 | 24 | minimum: 0
            page       | 1 | 24 | minimum: 0
            page       | 1 | 24 | default: 0
            page       | 0 | 24 | minimum: 0, default: 1
            page       | 0 | 24 | minimum: 0, default: 0
            page       | 1 | 24 | minimum: 1
            page       | 1 | 24 | default: 1
            """)
    void everyPageIsReadOnce(String name, int first, int rows, String schema) {
        servePages(name, first, rows);
        String page = "{name: %s, in: query, schema: {type: integer, %s}}".formatted(name, schema);
        for (String size : List.of("", ", {name: limit, in: query, schema: {type: integer}}")) {
            assertReads(
                    rows,
                    Map.of(
                            "table.t.rsd",
                            table("/boats", "get", page + size, ROWS).text()));
        }
    }

    @ParameterizedTest
    @CsvSource({"post,false", "get,true"})
    void aFirstPageThatCannotBeTriedIsAskedFor(String method, boolean required) {
        servePages("page", 0, 24);
        String page = "{name: page, in: query, required: " + required + ", example: 1, schema: {type: integer}}";
        RsdDocument table = table("/search", method, page, ROWS);
        assertThat(table.info().inputs()).isEqualTo(Map.of("first_page", ""));
        assertThatThrownBy(() -> WireServer.read(Map.of("table.t.rsd", table.text())))
                .hasMessageContaining("input.first_page");
        assertReads(24, Map.of("table.t.rsd", table.text(), "input.first_page", "0"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /orders/{n}            | id: {}, items: LIST                                   | /      | id* items
            /orders/{n}            | number: {}, lines: LIST, payments: LIST               | /      | number lines payments
            /orders/{n}            | data: {properties: {id: {}, items: LIST}}, ok: {}     | /data  | id* items
            /me                    | name: {}, roles: LIST                                 | /      | name roles
            /cart                  | id: {}, items: LIST                                   | /      | id* items
            /orders                | request_id: {}, orders: LIST                          | /orders | id* sku
            /search                | took: {}, results: LIST                               | /results | id* sku
            /search/{term}         | total: {}, found: LIST                                | /found | id sku
            /orders/{n}/lines      | data: LIST                                            | /data  | id sku
            /orders/{n}/lines/{id} | id: {}, sku: {}                                       | /      | id sku
            """)
    void aResourceIsOneRowAndAnIdIsTheKeyOnlyWhereItCannotRepeat(
            String path, String members, String rows, String columns) {
        String schema = "{properties: {" + members.replace("LIST", "{items: {properties: {id: {}, sku: {}}}}") + "}}";
        RsdDocument table = table(path, "get", "", schema);
        assertThat(columns(table)).isEqualTo(columns);
        assertThat(table.settings()).containsEntry("repeat.element", rows);
    }

    @Test
    void aResourceArrivesWithItsList() {
        server.answers = request -> "{\"number\":\"A\",\"total\":250,\"items\":[{\"id\":1},{\"id\":2}]}";
        String schema = "{properties: {number: {}, total: {type: integer}, items: " + ROWS + "}}";
        RsdDocument table = table("/orders/{n}", "get", "{name: n, in: path, example: '{{A}}'}", schema);
        assertThat(WireServer.read(Map.of("table.t.rsd", table.text())))
                .extracting(row -> row.get(0), row -> row.get(1), row -> row.get(2))
                .containsExactly(tuple("A", 250L, "[{\"id\":1},{\"id\":2}]"));
        assertThat(server.requests.get(0).target()).isEqualTo("/orders/%7B%7BA%7D%7D");
    }

    @Test
    void aliasesAndMergeKeysAreFilledIn() {
        ApiSpec api = ApiSpec.parse("""
                openapi: 3.0.0
                x-parts:
                  whole: &whole integer
                  time: &time {type: string, format: date-time}
                  base: &base {id: {type: *whole}, size: {type: string}, no: {type: boolean}}
                  more: &more {id: {type: string}, at: *time}
                  boat: &boat
                    properties:
                      size: {type: number}
                      <<: [*base, *more]
                      day: {<<: *time, format: date}
                      tender: *boat
                  many: [%s]
                paths: {/boats: {get: {responses: {200: {content: {application/json: {schema: {items: *boat}}}}}}}}
                """.formatted("*time, ".repeat(200)), null);
        assertThat(new RsdDocument(api.rsd(api.operations().get(0))).columns())
                .extracting(column -> column.name() + ":" + column.type())
                .containsExactly("size:double", "id:long", "no:boolean", "at:datetime", "day:date", "tender:string");
    }

    @Test
    void aliasesThatMultiplyOrLeadNowhereAreRefused() {
        String doubling = IntStream.range(0, 40)
                .mapToObj(n -> "a%d: &a%1$d [*a%d, *a%2$d]\n".formatted(n + 1, n))
                .collect(joining("", "openapi: 3.0.0\na0: &a0 x\n", ""));
        assertThatThrownBy(() -> ApiSpec.parse(doubling, null)).hasMessageContaining("Use $ref");
        assertThatThrownBy(() -> ApiSpec.parse("openapi: 3.0.0\npaths: *gone", null))
                .hasMessageContaining("line 2");
    }
}
