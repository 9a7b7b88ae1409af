package io.rowtap.cli.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.rowtap.text.Redactor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeploymentTest {
    private static final String LABEL = "table.orders.resync";
    private static final String FROM = "table.orders.resync.from";
    private static final Map<String, String> STOCK = Map.of("table.stock.uri", "http://127.0.0.1/stock");
    private static final Map<String, String> SHOP =
            with(STOCK, "table.orders.uri", "http://127.0.0.1/orders", "table.orders.incremental.column", "id");

    @Test
    void aSettingFromTheWorkerStaysAndOneThatWasGivenUpGoes() {
        Map<String, String> running = with(deployed(with(SHOP, "tasks.max", "2")), "errors.tolerance", "all");

        assertThat(next(SHOP, running)).containsEntry("errors.tolerance", "all").doesNotContainKey("tasks.max");
        assertThat(next(SHOP, next(SHOP, running))).containsEntry("errors.tolerance", "all");
        assertThat(new Deployment(SHOP, running).differs()).isTrue();
        assertThat(new Deployment(SHOP, next(SHOP, running)).differs()).isFalse();
    }

    @Test
    void aConfigThatListsNoKeysIsReplacedButForItsResync() {
        Deployment deployment = new Deployment(SHOP, with(SHOP, "tasks.max", "2", LABEL, "now", "tables", "orders"));

        assertThat(deployment.kept()).containsExactly(LABEL);
        assertThat(deployment.keepable()).containsExactly(LABEL, "tasks.max");
    }

    @Test
    void aResyncOutlastsTheLabelThatWasDeployedButNotANewOne() {
        Map<String, String> own = with(SHOP, LABEL, "mine", FROM, "1");
        Map<String, String> running = with(deployed(own), LABEL, "now");
        running.remove(FROM);

        assertThat(next(own, next(own, running))).containsEntry(LABEL, "now").doesNotContainKey(FROM);
        assertThat(next(with(own, LABEL, "newer"), running))
                .containsEntry(LABEL, "newer")
                .containsEntry(FROM, "1");
        assertThat(next(SHOP, deployed(own))).doesNotContainKeys(LABEL, FROM);
    }

    @Test
    void aResyncDoesNotHideANewLabelForAllTables() {
        Map<String, String> own = with(SHOP, "resync", "first");
        for (Map<String, String> before : List.of(own, deployed(own))) {
            Map<String, String> running = with(before, LABEL, "now", FROM, "5");
            assertThat(next(own, running)).containsEntry(LABEL, "now").containsEntry(FROM, "5");
            assertThat(next(with(own, "resync", "second"), running)).doesNotContainKeys(LABEL, FROM);
        }
    }

    @Test
    void theSettingsOfATableGoWithIt() {
        Map<String, String> running = with(
                deployed(SHOP), LABEL, "now", "table.orders.topic", "o", "table.more.uri", "http://127.0.0.1/more");

        assertThat(new Deployment(STOCK, running).kept()).containsExactly("table.more.uri");
    }

    @ParameterizedTest
    @CsvSource({"'',3", "\"the policy forbids it\",0"})
    void onlyANewConnectorIsTunedAndOnlyIfItsWorkerAllowsIt(String errors, int settings)
            throws IOException, InterruptedException {
        byte[] verdict =
                "{\"error_count\":0,\"configs\":[{\"value\":{\"name\":\"producer.override.linger.ms\",\"errors\":[%s]}}]}"
                        .formatted(errors)
                        .getBytes(UTF_8);
        HttpServer worker = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        worker.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, verdict.length);
                exchange.getResponseBody().write(verdict);
            }
        });
        worker.start();
        try {
            ConnectClient connect = new ConnectClient(
                    new ConnectAccess(
                            "http://127.0.0.1:" + worker.getAddress().getPort(),
                            null,
                            new ConnectAccess.Remedies("", "")),
                    new Redactor());
            Map<String, String> shop = with(SHOP, "connector.class", "RowtapSource");
            assertThat(new Deployment(shop, Map.of()).tuning(connect)).hasSize(settings);
            assertThat(new Deployment(shop, deployed(shop)).tuning(connect)).isEmpty();
            assertThat(new Deployment(with(shop, "producer.override.acks", "1"), Map.of()).tuning(connect))
                    .isEmpty();
        } finally {
            worker.stop(0);
        }
    }

    @Test
    void nothingOfAnotherProfileIsKept() {
        Map<String, String> mine = with(SHOP, Deployment.PROFILE, "mine");
        Map<String, String> theirs = with(deployed(with(SHOP, Deployment.PROFILE, "theirs")), "password", "hush");

        assertThat(new Deployment(mine, theirs).otherProfile()).contains("theirs");
        assertThat(new Deployment(mine, theirs).keepable()).isEmpty();
        assertThat(new Deployment(mine, with(deployed(SHOP), "password", "hush")).kept())
                .isEmpty();
    }

    private static Map<String, String> deployed(Map<String, String> config) {
        return new Deployment(config, Map.of()).config(Set.of());
    }

    private static Map<String, String> next(Map<String, String> wanted, Map<String, String> running) {
        Deployment deployment = new Deployment(wanted, running);
        return deployment.config(deployment.kept());
    }

    private static Map<String, String> with(Map<String, String> config, String... keysAndValues) {
        Map<String, String> changed = new HashMap<>(config);
        for (int i = 0; i < keysAndValues.length; i += 2) {
            changed.put(keysAndValues[i], keysAndValues[i + 1]);
        }
        return changed;
    }
}
