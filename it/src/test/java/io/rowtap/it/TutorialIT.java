package io.rowtap.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rowtap.cli.Transcript;
import io.rowtap.cli.Transcript.Step;
import io.rowtap.cli.demo.DemoApi;
import io.rowtap.cli.demo.Shop;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Follows the tutorial from its own text, with the launcher, a stock worker, Debezium's JDBC sink and PostgreSQL. */
@ExtendWith(SharedCluster.class)
class TutorialIT {
    private static final Instant OPENING = Instant.parse("2024-03-11T00:00:00Z");
    private static final String AFTER_A_TRADE = "7. Watch it follow the API";

    @Test
    void eachStepPrintsWhatThePageShows(Cluster cluster) throws IOException, InterruptedException {
        assumeTrue(new ProcessBuilder("bash", "-c", "hash psql curl").start().waitFor() == 0, "psql or curl is absent");
        Path folder = Build.newFolder("tutorial");
        Files.createSymbolicLink(folder.resolve("rowtap"), Build.HOME.resolve("rowtap"));
        Shop shop = new Shop(OPENING);
        try (DemoApi api = new DemoApi(shop, FakeApi.ANY_PORT);
                EmbeddedPostgres postgres = EmbeddedPostgres.builder()
                        .setServerConfig("listen_addresses", "127.0.0.1")
                        .start();
                Worker worker = cluster.startWorker(
                        "tutorial",
                        "512m",
                        Map.of("plugin.path", cluster.plugins() + "," + Build.HOME.resolve("it/target/sinks")))) {
            List<Step> steps = Transcript.steps(
                    Build.HOME.resolve("docs/tutorial.md"),
                    Map.of(
                            "http://127.0.0.1:8700", api.url(),
                            "http://localhost:8083", worker.api().url(),
                            "localhost:5432", "127.0.0.1:" + postgres.getPort()));
            int trade = steps.stream().map(Step::heading).toList().indexOf(AFTER_A_TRADE);
            assertThat(trade).as(AFTER_A_TRADE).isPositive();

            follow(steps.subList(0, trade), folder);
            shop.trade(OPENING);
            follow(steps.subList(trade, steps.size()), folder);
        }
    }

    /** A command that only looks is repeated, as a reader would, until the rows have arrived. */
    private static void follow(List<Step> steps, Path folder) throws IOException {
        for (Step step : steps) {
            if (step.command().matches("(?s)(psql|\\./rowtap status) .*")) {
                await().atMost(Duration.ofMinutes(2))
                        .pollInSameThread()
                        .pollInterval(Duration.ofSeconds(1))
                        .untilAsserted(() -> step.check(folder));
            } else {
                step.check(folder);
            }
        }
    }
}
