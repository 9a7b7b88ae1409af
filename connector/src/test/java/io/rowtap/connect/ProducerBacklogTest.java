package io.rowtap.connect;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProducerBacklogTest {
    private final ProducerBacklog backlog = new ProducerBacklog();

    /** The records that so many polls of 1,000 take. */
    private int taken(int polls) throws InterruptedException {
        int taken = 0;
        for (int i = 0; i < polls; i++) {
            if (backlog.awaitRoom()) {
                backlog.add(1000);
                taken += 1000;
            }
        }
        return taken;
    }

    private void acknowledge(int records) {
        IntStream.range(0, records).forEach(unused -> backlog.remove());
    }

    @Test
    void anOutageOfTheBrokerStopsThePollsUntilItEnds() throws InterruptedException {
        int first = taken(1);
        CompletableFuture.runAsync(() -> acknowledge(first)).join();

        int held = taken(100);
        assertThat(held).isBetween(ProducerBacklog.MOST, ProducerBacklog.MOST + 1000);
        assertThat(backlog.awaitRoom()).isFalse();

        CompletableFuture.runAsync(() -> acknowledge(held)).join();
        assertThat(backlog.awaitRoom()).isTrue();
    }

    @Test
    void theLimitFallsAgainWhileRecordsAreAcknowledged() throws InterruptedException {

        acknowledge(taken(40));
        for (int i = 0; i < 40; i++) {
            acknowledge(taken(1));
        }
        assertThat(backlog.awaitRoom()).isTrue();
        backlog.add(4 * ProducerBacklog.LEAST);
        assertThat(backlog.awaitRoom()).isFalse();
    }

    @Test
    void aTransactionTakesAnyNumberOfRecords() throws InterruptedException {
        acknowledge(taken(1));
        assertThat(taken(1000)).isEqualTo(1_000_000);
    }
}
