package io.rowtap.recipes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.rowtap.engine.Rig;
import io.rowtap.output.Message;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The recipes that read export jobs. */
class JobRecipesTest extends RecipeFixture {
    private static final String SALESFORCE = "salesforce-bulk/accounts";
    private static final String SHOPIFY = "shopify-bulk/orders";
    private static final Instant MARCH = Instant.parse("2024-03-01T10:00:00Z");

    private final JobVendors.Salesforce org = new JobVendors.Salesforce();
    private final JobVendors.Shopify shop = new JobVendors.Shopify();

    static Stream<Arguments> exporters() {
        return Stream.of(
                arguments(SALESFORCE, new JobVendors.Salesforce()), arguments(SHOPIFY, new JobVendors.Shopify()));
    }

    static Stream<Arguments> failures() {
        return Stream.of(
                arguments(SALESFORCE, "Failed", "QUERY_TIMEOUT", new JobVendors.Salesforce()),
                arguments(SALESFORCE, "Aborted", "Aborted", new JobVendors.Salesforce()),
                arguments(SHOPIFY, "FAILED", "TIMEOUT", new JobVendors.Shopify()),
                arguments(SHOPIFY, "CANCELED", "CANCELED", new JobVendors.Shopify()),
                arguments(SHOPIFY, "EXPIRED", "EXPIRED", new JobVendors.Shopify()));
    }

    /** Leaves Kafka with the first rows of a load. */
    private static void crashInTheResults(Rig rig) {
        rig.run();
        rig.crashAfter(rig.sent.stream()
                .map(Message::row)
                .toList()
                .indexOf(rig.topic("c.t").get(14)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("exporters")
    void anEmptyResultSendsNothingAndHidesNoLaterRow(String recipe, JobVendors.Exporter vendor) throws IOException {
        Rig rig = start(recipe, vendor);
        IntStream.rangeClosed(1, 25).forEach(vendor::remove);
        assertThat(rig.run()).isEmpty();

        vendor.put(1, Instant.now().minusSeconds(1));
        assertThat(labels(rig.runRows())).containsExactly("r1v1");
        assertThat(vendor.jobs).hasSize(2);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("exporters")
    void theSecondJobAsksOnlyFromTheMark(String recipe, JobVendors.Exporter vendor) throws IOException {
        Rig rig = start(recipe, vendor);
        Instant latest = vendor.items(item -> item.id() == 25).get(0).updated();
        rig.run();
        assertThat(rig.restart().run()).isEmpty();
        assertThat(vendor.jobs)
                .extracting(JobVendors.Exporter.Job::since)
                .containsExactly(Instant.EPOCH, latest.minus(Duration.ofMinutes(5)));
    }

    @ParameterizedTest(name = "{0} {1}")
    @MethodSource("failures")
    void aFailedJobFailsTheTableAndARestartBeginsAnother(
            String recipe, String state, String cause, JobVendors.Exporter vendor) throws IOException {
        Rig rig = start(recipe, vendor);
        String done = vendor.end;
        vendor.end = state;
        assertThat(rig.failure()).contains("has failed", cause);
        assertThat(rig.topic("c.t")).isEmpty();

        vendor.end = done;
        assertThat(labels(rig.restart().runRows())).isEqualTo(firstVersions());
        assertThat(vendor.jobs).hasSize(2);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("exporters")
    void aRestartGoesOnInTheSameResults(String recipe, JobVendors.Exporter vendor) throws IOException {
        Rig rig = start(recipe, vendor);
        crashInTheResults(rig);
        rig.run();
        assertThat(labels(rig.topic("c.t"))).isEqualTo(firstVersions());
        assertThat(vendor.jobs).hasSize(1);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("exporters")
    void aRestartWaitsForTheSameJob(String recipe, JobVendors.Exporter vendor) throws IOException {
        Rig rig = start(recipe, vendor);
        vendor.meanwhile = rig::restart;
        assertThat(labels(rig.runRows())).isEqualTo(firstVersions());
        assertThat(vendor.jobs).hasSize(1);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("exporters")
    void anEditDuringAJobComesWithTheNext(String recipe, JobVendors.Exporter vendor) throws IOException {
        Rig rig = start(recipe, vendor);
        vendor.meanwhile = () -> vendor.put(3, Instant.now());
        assertThat(labels(rig.runRows())).isEqualTo(firstVersions());
        vendor.meanwhile = () -> {};
        assertThat(labels(rig.runRows())).containsExactly("r3v2");
    }

    @Test
    void aJobThatSalesforceNoLongerKeepsIsReplaced() throws IOException {
        Rig rig = start(SALESFORCE, org);
        crashInTheResults(rig);
        org.oldestKept = 1;
        rig.run();
        assertThat(labels(rig.topic("c.t"))).containsAll(firstVersions());
    }

    @Test
    void salesforcesValuesAreExactOnEveryPage() throws IOException {
        Rig rig = start(SALESFORCE, org);
        IntStream.rangeClosed(1, 25).forEach(id -> org.put(id, MARCH));
        org.fields.put(1, Map.of("Name", " Ås; \"Sons\",\nLtd ", "Type", "N/A", "AnnualRevenue", "1.39E8"));
        org.fields.put(11, Map.of("Name", "null", "Industry", "007", "AnnualRevenue", "123456789012345678.125"));
        org.fields.put(25, Map.of("Name", "Total", "AnnualRevenue", "-1.234"));
        String rest =
                "'OwnerId':'005000000000000001','CreatedDate':'2020-02-29T23:59:59Z','SystemModstamp':'2024-03-01T10:00:00Z'}";
        assertThat(rig.run())
                .hasSize(25)
                .contains(
                        "{'Id':'001000000000000001','Name':' Ås; \\'Sons\\',\\nLtd ','Type':'N/A','Industry':null,'AnnualRevenue':139000000,"
                                + rest,
                        "{'Id':'001000000000000002','Name':'r2v2','Type':null,'Industry':null,'AnnualRevenue':null,"
                                + rest,
                        "{'Id':'001000000000000011','Name':'null','Type':null,'Industry':'007','AnnualRevenue':123456789012345678.125,"
                                + rest,
                        "{'Id':'001000000000000025','Name':'Total','Type':null,'Industry':null,'AnnualRevenue':-1.234,"
                                + rest);
        assertThat(api.last().param("locator")).isEqualTo("MT20");
    }

    @Test
    void anAccountInTheRecycleBinGetsItsTombstone() throws IOException {
        Rig rig = start(SALESFORCE, org);
        rig.run();
        org.recycled.add(3);
        org.put(3, Instant.now().minusSeconds(1));
        assertThat(rig.runRows()).singleElement().satisfies(row -> {
            assertThat(row.deleted()).isTrue();
            assertThat(keyOf(row)).containsExactly("001000000000000003");
        });
    }

    @Test
    void shopifysValuesAreExactAlsoInAFileOfOneLine() throws IOException {
        Rig rig = start(SHOPIFY, shop);
        IntStream.rangeClosed(2, 25).forEach(shop::remove);
        shop.put(1, MARCH);
        assertThat(rig.run())
                .containsExactly("{'id':'gid://shopify/Order/1','name':'#r1v2','financial_status':null,"
                        + "'fulfillment_status':'UNFULFILLED','total':12345678901234567.01,'currency':'NOK',"
                        + "'created_at':'2020-02-29T23:59:59Z','updated_at':'2024-03-01T10:00:00Z'}");
    }

    @Test
    void aFileThatBreaksOffAtTheEndOfALineIsReadAgain() throws IOException {
        shop.cuts.set(1);
        assertThat(labels(start(SHOPIFY, shop).runRows())).isEqualTo(firstVersions());
        assertThat(storage.requests).hasSize(2);
    }

    @Test
    void ordersWithoutAFileAreAFailure() throws IOException {
        Rig rig = start(SHOPIFY, shop);
        shop.losesFiles = true;
        assertThat(rig.failure()).contains("has failed", "COMPLETED");

        shop.losesFiles = false;
        assertThat(labels(rig.restart().runRows())).isEqualTo(firstVersions());
    }

    @Test
    void aBusyShopIsWaitedFor() throws IOException {
        shop.refusals.addAll(List.of("OPERATION_IN_PROGRESS", "LIMIT_REACHED"));
        assertThat(labels(start(SHOPIFY, shop).runRows())).isEqualTo(firstVersions());
    }

    @Test
    void aQueryThatShopifyRefusesIsAFailure() throws IOException {
        shop.refusals.add("INVALID");
        assertThat(start(SHOPIFY, shop).failure()).contains("INVALID");
    }

    @Test
    void noOperationStartsWithoutTheOlderOrders() throws IOException {
        shop.scope = "read_products";
        assertThat(start(SHOPIFY, shop).failure()).contains("read_all_orders");
        assertThat(shop.jobs).isEmpty();
    }
}
