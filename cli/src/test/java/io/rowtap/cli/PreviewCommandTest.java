package io.rowtap.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.cli.demo.Shop;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreviewCommandTest extends CommandFixture {
    @Test
    void previewShowsColumnsRowsAndRequests() {
        assertThat(rowtap("preview", DEMO, atApi).succeeded())
                .containsSubsequence(
                        "Table orders", "decimal(12,2)", "1001", "GET " + api.url() + "/orders", "20 rows shown")
                .containsSubsequence("Table products", "Cup & saucer", "3 rows shown")
                .doesNotContain("1021  ");
    }

    @Test
    void previewOfAllAsJsonPrintsOnlyRows() {
        assertThat(rowtap("preview", "--json", DEMO, atApi, "--all", "tables=orders")
                        .succeeded()
                        .lines())
                .hasSize(Shop.FIRST_ORDERS)
                .startsWith("""
                        {"id":1001,"customer":"Ingrid Solberg","city":"Oslo","total":74.19,"currency":"EUR",\
                        "shipped":false,"updated_at":"2024-03-01T00:00:00Z"}\
                        """);
    }

    @Test
    void previewReadsTheDataFileThatItIsGiven() throws IOException {
        Path data = write("my boats.json", "[{\"id\": 9007199254740993, \"price\": 12345678901234567890.123456789}]");

        assertThat(rowtap("preview", "--json", data.toString(), "table.my_boats.rsd=" + BOATS)
                        .succeeded())
                .isEqualToIgnoringNewLines("{\"id\":9007199254740993,\"price\":12345678901234567890.123456789}");
    }

    @Test
    void previewShowsTimesAsKafkaGetsThem() throws IOException {
        Path data = write("times.json", "[{\"at\": \"2024-03-01T10:00:00.123999Z\"}]");

        assertThat(rowtap("preview", "--json", data.toString()).succeeded())
                .isEqualToIgnoringNewLines("{\"at\":\"2024-03-01T10:00:00.123Z\",\"at_nanos\":999000}");
    }

    @Test
    void previewTakesValuesFromConfigProviders() throws IOException {
        Path values = write("values.properties", "api=" + api.url());

        assertThat(rowtap("preview", DEMO, "input.api=${file:" + values + ":api}")
                        .succeeded())
                .contains("Kettle");
    }

    @Test
    void previewOfABadRowFailsWithItsCause() throws IOException {
        Path data = write("boats.json", "[{\"id\": 1}, {\"id\": \"many\"}]");

        Result result = rowtap("preview", write("boats.rsd", BOATS).toString(), "uri=" + data.toUri());

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err())
                .startsWith("rowtap: Table boats")
                .contains("many")
                .hasLineCount(1);
    }

    @Test
    void aPreviewEndsQuietlyWhenItsReaderHasGone() {
        PrintWriter gone = new PrintWriter(new StringWriter());
        gone.close();
        StringWriter err = new StringWriter();
        assertThat(Rowtap.execute(gone, new PrintWriter(err), "preview", "--json", "--all", DEMO, atApi))
                .as("%s", err)
                .isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            password | ${env:UNSET_BY_ALL}     | env has given no value for UNSET_BY_ALL
            password | ${file:/none/shop:pass} | file has given no value for pass in /none/shop
            """)
    void anUnresolvedReferenceIsNamed(String key, String value, String message) {
        assertNamesUnresolvedReference("preview", key, value, message);
    }
}
