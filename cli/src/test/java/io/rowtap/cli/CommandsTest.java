package io.rowtap.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import io.rowtap.cli.demo.DemoApi;
import io.rowtap.cli.demo.Shop;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands that need no Kafka, on the demo's profile and API. */
class CommandsTest {
    private static final String DEMO = "../config/demo/connector.json";
    private static final String BOATS = """
            <api:script>
              <api:info>
                <attr name="id" xs:type="long" other:xPath="id"/>
                <attr name="price" xs:type="decimal" other:xPath="price"/>
              </api:info>
              <api:script method="GET"><api:call op="jsonproviderGet"><api:push/></api:call></api:script>
            </api:script>
            """;

    @AutoClose
    private final DemoApi api = new DemoApi(
            new Shop(Instant.parse("2024-03-11T00:00:00Z")),
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));

    private final String atApi = "input.api=" + api.url();

    @TempDir
    private Path folder;

    CommandsTest() throws IOException {}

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

        assertThat(result.status).isEqualTo(1);
        assertThat(result.err)
                .startsWith("rowtap: Table boats")
                .contains("many")
                .hasLineCount(1);
    }

    @Test
    void lintPassesTheSampleConfigs() {
        assertThat(rowtap("lint", DEMO).succeeded()).contains("shop.orders", "shop.products", "No errors.");
        assertThat(rowtap("lint", "../config/quickstart.json").succeeded()).contains("quickstart.orders");
    }

    @Test
    void lintNamesFileAndLine() throws IOException {
        write("boats.rsd", BOATS.replace("<api:push/>", "<api:push/><api:pusj/>"));

        Result result = rowtap("lint", folder.toString(), "uri=" + api.url());

        assertThat(result.status).isEqualTo(1);
        assertThat(result.out).containsSubsequence("error: ", "boats.rsd", "line 6", "pusj", "1 error.");
    }

    @Test
    void runRefusesAMistakeBeforeItStartsKafka() {
        Result result = rowtap("run", DEMO, "table.orders.pol.interval.ms=5");

        assertThat(result.status).isEqualTo(1);
        assertThat(result.out).isEmpty();
        assertThat(result.err).contains("poll.interval.ms");
    }

    @Test
    void missingSourceIsOneLine() {
        Result result = rowtap("lint", folder.resolve("nowhere").toString());

        assertThat(result.status).isEqualTo(1);
        assertThat(result.err).contains("nowhere does not exist").hasLineCount(1);
    }

    @Test
    void authorizeEndsInARefreshTokenAndTakesOnlyItsOwnCallback() throws Exception {
        HttpServer provider = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        provider.createContext("/token", exchange -> {
            boolean right =
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8).contains("code=good&code_verifier=");
            exchange.sendResponseHeaders(right ? 200 : 400, 0);
            exchange.getResponseBody()
                    .write("{\"access_token\":\"a\",\"refresh_token\":\"the-token\"}".getBytes(UTF_8));
            exchange.close();
        });
        provider.start();
        String url = urlOf(provider);
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        try {
            Future<Integer> status = CompletableFuture.supplyAsync(() -> Rowtap.execute(
                    new PrintWriter(out),
                    new PrintWriter(err),
                    "authorize",
                    DEMO,
                    "--no-browser",
                    "oauth.client.id=app",
                    "oauth.authorization.url=" + url + "/consent",
                    "oauth.access.token.url=" + url + "/token"));
            HttpUrl page = HttpUrl.get(await().until(
                            () -> err.toString()
                                    .lines()
                                    .filter(line -> line.contains(url))
                                    .findFirst(),
                            Optional::isPresent)
                    .orElseThrow()
                    .strip());
            String back = page.queryParameter("redirect_uri");
            assertThatThrownBy(() -> URI.create(back + "?code=bad&state=guess")
                            .toURL()
                            .openStream()
                            .close())
                    .hasMessageContaining("400");
            URI.create(back + "?code=good&state=" + page.queryParameter("state"))
                    .toURL()
                    .openStream()
                    .close();
            assertThat(status.get()).as("%s", err).isZero();
            assertThat(out.toString().strip()).isEqualTo("the-token");
        } finally {
            provider.stop(0);
        }
    }

    @Test
    void generateLeavesOutTheSecretsThatItProposesOrIsTold() {
        String source = "curl '" + api.url()
                + "/products?projectKey=SHOP&token=t0k3n-t0k3n&x=mine' -H 'X-Echo: id t0k3n-t0k3n'";
        assertThat(rowtap("generate", source).succeeded())
                .contains(
                        "projectKey=SHOP", "x=mine", "id [_connection.products_token]", "Set connection.products_token")
                .doesNotContain("t0k3n");
        assertThat(rowtap("generate", source, "--secret", "x", "--public", "token")
                        .succeeded())
                .contains("token=t0k3n-t0k3n", "x=[_connection.products_x]");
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

    @Test
    void generateNamesNoTableAfterASecret() throws IOException {
        HttpServer service = serve(Map.of("/sk_51Habc123DEF456ghi789", "[{\"id\":1}]"));
        try {
            assertThat(rowtap("generate", urlOf(service) + "/sk_51Habc123DEF456ghi789", "--secret", "path")
                            .succeeded())
                    .contains("/[_connection.rows_path]")
                    .doesNotContain("51Habc");
        } finally {
            service.stop(0);
        }
    }

    @Test
    void generateLeavesOutWhatAProviderGave() throws IOException {
        Path secrets = write("secrets.properties", "shop=north\n");
        assertThat(rowtap("generate", api.url() + "/products", "request.param.shop=${file:" + secrets + ":shop}")
                        .succeeded())
                .contains("[_connection.products_shop]")
                .doesNotContain("north");
    }

    @Test
    void generateFromODataMetadataGivesAnRsdThatReadsEveryPage() throws IOException {
        HttpServer service = serve(Map.of(
                "/v4/$metadata", """
                <edmx:Edmx Version="4.0" xmlns:edmx="http://docs.oasis-open.org/odata/ns/edmx"><edmx:DataServices>
                  <Schema Namespace="h" xmlns="http://docs.oasis-open.org/odata/ns/edm">
                    <EntityType Name="Boat"><Key><PropertyRef Name="ID"/></Key>
                      <Property Name="ID" Type="Edm.Int64"/><Property Name="Hull" Type="h.Hull"/>
                      <Property Name="Opens" Type="Edm.TimeOfDay"/><Property Name="Tags" Type="Collection(Edm.String)"/>
                    </EntityType>
                    <ComplexType Name="Hull"><Property Name="Length" Type="Edm.Decimal" Precision="5" Scale="3"/></ComplexType>
                    <EntityContainer Name="all">
                      <EntitySet Name="Boats" EntityType="h.Boat"/><EntitySet Name="Wrecks" EntityType="h.Boat"/>
                    </EntityContainer>
                  </Schema>
                </edmx:DataServices></edmx:Edmx>""",
                "/v4/Boats", """
                {"@odata.context":"$metadata#Boats","@odata.nextLink":"SERVER/v4/Boats?$skiptoken=1",
                 "value":[{"ID":9007199254740993,"Hull":{"Length":12.125},"Opens":"08:30:00","Tags":["a"]}]}""",
                "/v4/Boats?$skiptoken=1", "{\"value\":[{\"ID\":\"2\",\"Hull\":null,\"Tags\":[]}]}"));
        try {
            String metadata = urlOf(service) + "/v4/$metadata";
            assertThat(rowtap("generate", metadata).err).contains("--operation", "Boats  GET /Boats", "Wrecks");
            Path rsd = write(
                    "Boats.rsd",
                    rowtap("generate", metadata, "--operation", "boats").succeeded());
            assertThat(rowtap("preview", "--json", "--all", rsd.toString())
                            .succeeded()
                            .lines())
                    .containsExactly(
                            "{\"ID\":9007199254740993,\"Hull_Length\":12.125,\"Opens\":\"08:30:00\",\"Tags\":\"[\\\"a\\\"]\"}",
                            "{\"ID\":2,\"Hull_Length\":null,\"Opens\":null,\"Tags\":\"[]\"}");
        } finally {
            service.stop(0);
        }
    }

    @Test
    void generateTakesAFileWithTheMetadataOfOData2() throws IOException {
        Path metadata = write("metadata.xml", """
                \uFEFF<?xml version="1.0" encoding="utf-8"?>
                <!-- Saved from a browser. -->
                <edmx:Edmx Version="1.0" xmlns:edmx="http://schemas.microsoft.com/ado/2007/06/edmx"
                    xmlns:m="http://schemas.microsoft.com/ado/2007/08/dataservices/metadata">
                  <edmx:DataServices m:DataServiceVersion="2.0">
                    <Schema Namespace="h" xmlns="http://schemas.microsoft.com/ado/2008/09/edm">
                      <EntityType Name="Boat"><Key><PropertyRef Name="ID"/></Key>
                        <Property Name="ID" Type="Edm.Int64"/><Property Name="Built" Type="Edm.DateTime"/>
                        <Property Name="Length" Type="Edm.Decimal" Precision="5" Scale="3"/>
                      </EntityType>
                      <EntityContainer Name="all" m:IsDefaultEntityContainer="true"><EntitySet Name="Boats" EntityType="h.Boat"/></EntityContainer>
                      <EntityContainer Name="other"><EntitySet Name="Wrecks" EntityType="h.Boat"/></EntityContainer>
                    </Schema>
                  </edmx:DataServices>
                </edmx:Edmx>""");
        HttpServer service = serve(Map.of(
                "/Boats", """
                {"d":{"results":[{"__metadata":{"type":"h.Boat"},"ID":"1","Built":"/Date(86400000)/","Length":"12.125"}],
                 "__next":"SERVER/Boats?$skiptoken=1"}}""",
                "/Boats?$skiptoken=1", "{\"d\":{\"results\":[{\"ID\":\"2\"}]}}"));
        try {
            Path rsd =
                    write("Boats.rsd", rowtap("generate", metadata.toString()).succeeded());
            assertThat(rowtap("preview", "--json", "--all", rsd.toString(), "input.server=" + urlOf(service))
                            .succeeded()
                            .lines())
                    .containsExactly(
                            "{\"ID\":1,\"Built\":\"1970-01-02T00:00:00Z\",\"Length\":12.125}",
                            "{\"ID\":2,\"Built\":null,\"Length\":null}");
        } finally {
            service.stop(0);
        }
    }

    /** Answers each path and query with its text, in which SERVER stands for the server's own URL. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            preview | password                             | ${env:UNSET_BY_ALL}     | env has given no value for UNSET_BY_ALL
            preview | password                             | ${file:/none/shop:pass} | file has given no value for pass in /none/shop
            run     | password                             | ${env:UNSET_BY_ALL}     | env has given no value for UNSET_BY_ALL
            run     | value.converter.basic.auth.user.info | ann:${env:UNSET_BY_ALL} | env has given no value for UNSET_BY_ALL
            """)
    void anUnresolvedReferenceIsNamed(String command, String key, String value, String message) {
        assertThat(rowtap(command, DEMO, atApi, "auth.scheme=basic", "user=ann", "password=known", key + "=" + value)
                        .failed())
                .contains(key + ": the provider " + message);
    }

    @Test
    void runRefusesAnUnresolvedReferenceInTheClientConfig() throws IOException {
        Path client = write("client.properties", "sasl.jaas.config=Module required password=\"${env:UNSET_BY_ALL}\";");
        String address = api.url().replace("http://", "");

        assertThat(rowtap("run", DEMO, atApi, "--bootstrap-server", address, "--client-config", client.toString())
                        .failed())
                .contains("sasl.jaas.config: the provider env has given no value for UNSET_BY_ALL");
    }

    @Test
    void statusRefusesWhatIsNotConnectOrCannotGetIn() throws IOException {
        HttpServer server = serve(Map.of("/connectors?expand=info", "<html>Sign in</html>"));
        String url = urlOf(server);
        try {
            assertThat(rowtap("status", "--connect", url).failed()).contains("does not answer as Connect's REST API");
            assertThat(rowtap("status", "--connect", url.replace("//", "//ann:${env:PASSWORD}@"))
                            .failed())
                    .contains("takes no reference", "ROWTAP_CONNECT_PASSWORD");
            assertThat(rowtap(
                                    "status",
                                    "--connect",
                                    url,
                                    "--cacert",
                                    write("ca.pem", "none").toString())
                            .failed())
                    .contains("ca.pem is not a PEM file");
        } finally {
            server.stop(0);
        }
    }

    private static HttpServer serve(Map<String, String> replies) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            String reply = replies.get(exchange.getRequestURI().toString());
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody()
                    .write(reply.replace("SERVER", urlOf(server)).getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        return server;
    }

    private static String urlOf(HttpServer server) {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private Path write(String name, String content) throws IOException {
        return Files.writeString(folder.resolve(name), content);
    }

    private static Result rowtap(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Rowtap.execute(new PrintWriter(out), new PrintWriter(err), arguments);
        return new Result(status, out.toString(), err.toString());
    }

    private record Result(int status, String out, String err) {
        String succeeded() {
            assertThat(status).as(out + err).isZero();
            return out;
        }

        String failed() {
            assertThat(status).as(out + err).isOne();
            return err;
        }
    }
}
