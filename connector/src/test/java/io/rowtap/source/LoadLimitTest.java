package io.rowtap.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LoadLimitTest {
    private static final long MILLI = 1_000_000;
    private final LoadLimit load = new LoadLimit(32);

    /** Keeps the limit's worth of requests under way, and gives the mean limit. */
    private double run(int replies, IntUnaryOperator millisAt) {
        long sum = 0;
        for (int i = 0; i < replies; i++) {
            load.answered(load.limit(), millisAt.applyAsInt(load.limit()) * MILLI);
            sum += load.limit();
        }
        return (double) sum / replies;
    }

    @Test
    void itRisesToTheMostWhileRepliesAreAsQuickHoweverTheyVary() {
        Random random = new Random(25);
        run(30, inFlight -> 100);
        assertThat(load.limit()).isEqualTo(32);
        assertThat(run(5000, inFlight -> 50 + random.nextInt(100))).isGreaterThan(30);
    }

    @Test
    void itStaysNearWhatAServerWorksOnAtOnce() {
        IntUnaryOperator queuesBeyondSix = inFlight -> 100 * Math.max(6, inFlight) / 6;
        run(200, queuesBeyondSix);
        assertThat(run(2000, queuesBeyondSix)).isBetween(6.0, 16.0);
    }

    @Test
    void itRecoversFromASourceThatHasBecomeSlowerForGood() {
        run(200, inFlight -> 100);
        run(2000, inFlight -> 500);
        assertThat(load.limit()).isEqualTo(32);
    }

    @Test
    void aFewSlowRepliesDoNotLowerIt() {
        Random random = new Random(25);
        assertThat(run(3000, inFlight -> random.nextInt(10) == 0 ? 2000 : 100)).isGreaterThan(30);
    }

    @Test
    void anOutageLeavesNoCeiling() {
        run(100, inFlight -> 100);
        IntStream.of(32, 17, 3, 2, 1).forEach(load::refused);
        assertThat(load.limit()).isOne();
        run(40, inFlight -> 100);
        assertThat(load.limit()).isEqualTo(32);
    }

    @Test
    void itDoesNotRiseWhileItIsNotUsed() {
        for (int i = 0; i < 100; i++) {
            load.answered(1, 100 * MILLI);
        }
        assertThat(load.limit()).isLessThanOrEqualTo(3);
    }

    @Test
    void aRefusalHalvesItAndThatLevelIsTriedAgainOnlyLater() {
        run(100, inFlight -> 100);
        load.refused(10);
        assertThat(load.limit()).isEqualTo(5);
        run(90, inFlight -> 100);
        assertThat(load.limit()).isEqualTo(9);
        run(3000, inFlight -> 100);
        assertThat(load.limit()).isEqualTo(32);
    }
}
