package io.rowtap.it;

import static io.rowtap.it.SecuredConnect.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtap.it.FakeApi.Reply;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** {@code deploy}, {@code status} and {@code resync} with a worker whose REST API has TLS and basic auth. */
@ExtendWith(SharedCluster.class)
class SecuredConnectIT {
    @AutoClose
    private static SecuredConnect connect;

    @AutoClose
    private final FakeApi api = new FakeApi(request ->
            request.encodedPath().equals("/refunds") ? new Reply(404, "{}") : Reply.ok("[{\"id\": 7}, {\"id\": 8}]"));

    SecuredConnectIT() throws IOException {}

    @BeforeAll
    static void start(Cluster cluster) throws Exception {
        connect = new SecuredConnect(cluster, "secured");
        connect.start(
                1,
                Map.of(
                        "config.providers",
                        "env",
                        "config.providers.env.class",
                        "org.apache.kafka.common.config.provider.EnvVarConfigProvider"),
                Map.of("SHOP_KEY", "known-to-the-worker"));
    }

    @Test
    void anOperatorDeploysSeesAFailureAndBackfills() throws IOException {
        assertThat(deployShop(0, "--dry-run")).contains("shop would be created");
        assertThat(deployShop(0)).contains("Created shop", "RUNNING");
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() ->
                        assertThat(connect.api().offsets("shop").toString()).contains("failed", "reading", "finished"));

        assertThat(rowtap(1, "status"))
                .containsPattern("orders +reading +8 +\\d+ s ago")
                .containsPattern("refunds +failed \\d+ s ago")
                .containsPattern("refunds: GET .* answered 404")
                .doesNotContain("known-to-the-worker");
        JsonNode tables = new ObjectMapper().readTree(rowtap(1, "status", "shop", "--json"));
        assertThat(tables.findValuesAsText("state")).containsExactly("reading", "failed");
        assertThat(api.requests()).allMatch(request -> "known-to-the-worker".equals(request.queryParameter("api_key")));

        Map<String, String> config = connect.api().configOf("shop");
        assertThat(deployShop(0, "--dry-run", "table.orders.request.param.open=1", "request.param.api_key=hunter2"))
                .contains("+ request.param.api_key=***", "orders is read from the beginning", "Nothing was changed")
                .doesNotContain("hunter2", "refunds");
        assertThat(rowtap(1, "resync", "shop", "refunds", "--from=5")).contains("has no mark");
        assertThat(connect.api().configOf("shop")).isEqualTo(config);

        assertThat(rowtap(0, "resync", "shop", "ORDERS", "--from=5")).contains("to be read from 5", "RUNNING");
        await().untilAsserted(() ->
                assertThat(api.requests()).anyMatch(request -> "5".equals(request.queryParameter("after"))));

        connect.api().call("PUT", "/connectors/shop/stop", "");
        try (Launch watch = connect.launch(PASSWORD, "status", "--watch", "--cacert=" + connect.certificate())) {
            assertThat(watch.awaitOutput("refunds  stopped")).containsPattern("orders +stopped +8");
        }
    }

    @Test
    void theWorkerRefusesAReferenceThatItCannotResolve() throws IOException {
        assertThat(deployShop(1, "name=unset", "request.param.api_key=${env:UNSET_BY_ALL}"))
                .contains("\nrequest.param.api_key: the provider env has given no value for UNSET_BY_ALL");
        assertThat(deployShop(1, "name=unset", "request.param.api_key=${file:/etc/shop:key}"))
                .contains("the provider file has given no value for key in /etc/shop", "config.providers");
        assertThat(api.requests()).isEmpty();
    }

    @Test
    void aWrongPasswordIsNamed() throws IOException {
        try (Launch status = connect.launch("wrong-password", "status", "--cacert=" + connect.certificate())) {
            assertThat(status.awaitExit(1) + status.err())
                    .contains("refuses the user or the password")
                    .doesNotContain("wrong-password");
        }
    }

    @Test
    void anUntrustedCertificateIsNamed() throws IOException {
        try (Launch resync = connect.launch(PASSWORD, "resync", "shop", "orders")) {
            assertThat(resync.awaitExit(1) + resync.err()).contains("certificate that is not trusted", "--cacert");
        }
    }

    private String deployShop(int status, String... more) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                "deploy",
                api.url() + "/orders",
                "name=shop",
                "on.table.failure=isolate",
                "request.param.api_key=${env:SHOP_KEY}",
                "table.orders.incremental.column=id",
                "table.orders.incremental.param=after",
                "table.refunds.uri=" + api.url() + "/refunds"));
        arguments.addAll(List.of(more));
        return rowtap(status, arguments.toArray(String[]::new));
    }

    /** All that the command prints, once it has ended with this status. */
    private static String rowtap(int status, String... arguments) throws IOException {
        Stream<String> all = Stream.concat(Stream.of(arguments), Stream.of("--cacert=" + connect.certificate()));
        try (Launch launch = connect.launch(PASSWORD, all.toArray(String[]::new))) {
            return launch.awaitExit(status) + launch.err();
        }
    }
}
