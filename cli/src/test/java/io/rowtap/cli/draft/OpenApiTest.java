package io.rowtap.cli.draft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtap.plan.Plan;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpenApiTest {
    private static final ApiSpec SHOP = parse("""
            openapi: 3.1.0
            servers: [{url: 'https://{zone}.example.com/v1/', variables: {zone: {default: eu}}}]
            security: [{key: []}]
            paths:
              /shops/{shop-id}/orders:
                parameters: [{name: shop-id, in: path, required: true, example: 7}]
                post: {operationId: createOrder}
                get:
                  operationId: listOrders
                  parameters: [{name: cursor, in: query}]
                  responses:
                    '200':
                      content:
                        application/json:
                          schema: {properties: {next_cursor: {type: [string, 'null']}, data: {items: {$ref: '#/components/schemas/Order'}}}}
            components:
              securitySchemes: {key: {type: apiKey, in: header, name: X-Key}}
              schemas:
                Order:
                  allOf:
                    - properties: {id: {type: integer}}
                    - properties: {at: {type: string, format: date-time}, replaces: {$ref: '#/components/schemas/Order'}}
            """);

    private static ApiSpec parse(String text) {
        return ApiSpec.parse(text, null);
    }

    @Test
    void anOperationThatReadsBecomesATable() {
        assertThat(SHOP.operations()).extracting(ApiSpec.ReadOperation::name).containsExactly("listOrders");
        RsdDocument table = new RsdDocument(SHOP.rsd(SHOP.operations().get(0)));
        assertThat(table.settings())
                .isEqualTo(Map.of(
                        "uri",
                        "https://eu.example.com/v1/shops/{{input.shop_id}}/orders",
                        "request.header.X-Key",
                        "[_connection.key]",
                        "repeat.element",
                        "/data",
                        "page.token.path",
                        "/next_cursor",
                        "page.token.param",
                        "cursor"));
        assertThat(table.info().inputs()).isEqualTo(Map.of("shop_id", "7"));
        assertThat(table.columns())
                .extracting(column -> column.name() + ":" + column.type() + (column.key() ? "*" : ""))
                .containsExactly("id:long", "at:datetime", "replaces:string");
        assertThat(Plan.of(Map.of("table.t.rsd", table.text())).problems()).isEmpty();
    }

    @Test
    void otherTextIsRefusedByName() {
        assertThatThrownBy(() -> parse("swagger: '2.0'")).hasMessageContaining("Swagger 2");
        assertThatThrownBy(() -> parse("{\n\"openapi\":")).hasMessageContaining("line 2");
    }

    @ParameterizedTest
    @CsvSource({
        "integer,offset,page.offset.param,offset",
        "string,offset,page.token.path,/next_page/offset",
        "string,uri,page.url.path,/next_page/uri"
    })
    void onlyAnOffsetThatIsANumberIsCounted(String type, String member, String key, String value) {
        ApiSpec api = parse("""
                openapi: 3.0.0
                servers: [{url: 'https://example.com'}]
                paths:
                  /tasks:
                    get:
                      parameters:
                        - {name: offset, in: query, schema: {type: %s}}
                        - {name: limit, in: query, required: true, schema: {type: integer, maximum: 50}}
                      responses:
                        '200':
                          content:
                            application/json:
                              schema: {properties: {data: {items: {properties: {id: {}}}}, next_page: {properties: {%s: {}}}}}
                """.formatted(type, member));
        RsdDocument table = new RsdDocument(api.rsd(api.operations().get(0)));
        assertThat(table.settings())
                .containsAllEntriesOf(Map.of(key, value, "page.size.param", "limit", "page.size", "50"))
                .doesNotContainKey("request.param.limit");
        assertThat(Plan.of(Map.of("table.t.rsd", table.text())).problems()).isEmpty();
    }
}
