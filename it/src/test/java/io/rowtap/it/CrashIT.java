package io.rowtap.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.it.FakeApi.Reply;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedCluster.class)
class CrashIT {
    private static final int PAGES = 200;
    private static final int SIZE = 100;

    @Test
    void aWorkerKilledInMidRunDeliversEachRowOnce(Cluster cluster) throws IOException {
        CountDownLatch killed = new CountDownLatch(1);
        try (Worker worker = cluster.startWorker("once", "256m", Map.of("exactly.once.source.support", "enabled"));
                FakeApi api = new FakeApi(request -> page(request.queryParameter("page"), killed));
                Topic topic = cluster.topic("crash.items")) {
            worker.api()
                    .deploy(
                            "crash",
                            Map.of(
                                    "table.items.uri", api.url(),
                                    "table.items.rsd",
                                            "<api:script><api:info><attr name='id' xs:type='long' key='true'/></api:info></api:script>",
                                    "page.token.path", "/next",
                                    "page.token.param", "page",
                                    "fetch.size", "30",
                                    "retry.interval.ms", "100",
                                    "exactly.once.support", "required",
                                    "producer.override.transaction.timeout.ms", "10000"));
            topic.awaitRows(2000);
            worker.kill();
            killed.countDown();
            worker.start();

            List<Long> ids = topic.awaitRows(PAGES * SIZE).stream()
                    .map(row -> row.key().getInt64("id"))
                    .toList();
            assertThat(ids).isEqualTo(LongStream.range(0, PAGES * SIZE).boxed().toList());
            assertThat(api.requests())
                    .filteredOn(request -> request.queryParameter("page") == null)
                    .hasSize(1);
        }
    }

    /** The last page is withheld until the kill, so that the run cannot have ended before it. */
    private static Reply page(String token, CountDownLatch killed) {
        long page = token == null ? 0 : Long.parseLong(token);
        if (page == PAGES - 1 && killed.getCount() > 0) {
            return new Reply(503, "{}");
        }
        String rows = LongStream.range(page * SIZE, page * SIZE + SIZE)
                .mapToObj(id -> "{\"id\":" + id + "}")
                .collect(Collectors.joining(","));
        return Reply.ok("{\"data\":[" + rows + "],\"next\":" + (page + 1 < PAGES ? page + 1 : null) + "}");
    }
}
