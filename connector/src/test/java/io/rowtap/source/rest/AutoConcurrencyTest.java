package io.rowtap.source.rest;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.FakeApi;
import io.rowtap.engine.Rig;
import io.rowtap.retry.Waiter;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AutoConcurrencyTest {
    private static final int PAGES = 300;

    @AutoClose
    private final FakeApi api = new FakeApi();

    private final AtomicInteger atOnce = new AtomicInteger();
    private final AtomicInteger mostAtOnce = new AtomicInteger();
    private final AtomicInteger refused = new AtomicInteger();

    /** Its pages of five rows take a while, and it refuses what is beyond so many at once. */
    private Rig table(int pages, int allowed, FakeApi.Answer refusal) {
        api.answer(asked -> {
            int now = atOnce.incrementAndGet();
            try {
                if (now > allowed) {
                    refused.incrementAndGet();
                    return refusal;
                }
                mostAtOnce.accumulateAndGet(now, Math::max);
                Waiter.sleep(Duration.ofMillis(40));
                int first = asked.number("offset") + 1;
                return FakeApi.rows(first, Math.min(first + 4, 5 * pages));
            } finally {
                atOnce.decrementAndGet();
            }
        });
        return Rig.table(
                api.url() + "?nonce={{request.nonce}}",
                "id:long",
                "page.offset.param=offset",
                "concurrency=auto",
                "retry.when=403");
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "8"})
    void refusalsThatWereFetchedAheadAreWaitedOutOnce(String concurrency) {
        Rig rig = Rig.table(api.url(), "id:long", "page.offset.param=offset", "concurrency=" + concurrency);
        Instant reopens = rig.clock.instant().plusSeconds(60);
        api.answer(asked -> {
            int first = asked.number("offset") + 1;
            return first > 200 && rig.clock.instant().isBefore(reopens)
                    ? FakeApi.status(429, "").header("Retry-After", 60)
                    : FakeApi.rows(first, Math.min(first + 4, 400));
        });
        assertThat(rig.ids()).isEqualTo(Rig.range(1, 400));
        assertThat(rig.waits).filteredOn(wait -> wait.toSeconds() >= 60).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {429, 503, 403})
    void itSettlesAtWhatAnApiAllowsWithFewRefusals(int status) {
        assertThat(table(PAGES, 4, FakeApi.status(status, "")).ids()).isEqualTo(Rig.range(1, 5 * PAGES));
        assertThat(mostAtOnce).hasValue(4);
        assertThat(api.requests).extracting(asked -> asked.param("nonce")).doesNotHaveDuplicates();
        assertThat(refused.get()).isPositive().isLessThan(api.requests.size() / 20);
    }

    @Test
    void aRefusalFromBeforeAWaitIsNotTakenForTheEnd() {
        Rig rig = Rig.table(api.url(), "id:long", "page.offset.param=offset", "concurrency=8", "empty.when=500");
        Instant reopens = rig.clock.instant().plusSeconds(60);
        api.answer(asked -> {
            int first = asked.number("offset") + 1;
            if (first > 200 && rig.clock.instant().isBefore(reopens)) {
                return first == 201 ? FakeApi.status(429, "").header("Retry-After", 60) : FakeApi.status(500, "");
            }
            return first > 400 ? FakeApi.status(500, "") : FakeApi.rows(first, first + 4);
        });
        assertThat(rig.ids()).isEqualTo(Rig.range(1, 400));
    }

    @Test
    void itRisesButNeverAbove32() {
        assertThat(table(PAGES, 1000, null).ids()).isEqualTo(Rig.range(1, 5 * PAGES));
        assertThat(mostAtOnce.get()).isBetween(5, 32);
    }

    @Test
    void aShortSourceIsAskedForFewPagesInVain() {
        assertThat(table(3, 1000, null).ids()).hasSize(15);
        assertThat(api.requests).hasSizeLessThanOrEqualTo(6);
    }

    @Test
    void aLongWaitThatIsAskedForIsTheTablesOwn() {
        api.inTurn(FakeApi.status(429, "").header("Retry-After", 60), FakeApi.rows(1, 2), "[]");
        Rig rig = Rig.table(api.url(), "id:long", "page.offset.param=offset", "concurrency=auto");
        assertThat(rig.ids()).containsExactly(1L, 2L);
        assertThat(rig.waits).anyMatch(wait -> wait.toSeconds() >= 60);
    }

    @Test
    void generateChoosesItOnlyWhereRequestsCanBeForeseen() {
        api.answer(asked -> asked.number("offset") == 0 ? FakeApi.rows(1, 3) : "[]");
        assertThat(Rig.table(api.url(), "", "page.offset.param=offset").generate())
                .contains("rowtap.concurrency\" value=\"auto\"");
        assertThat(Rig.table(api.url(), "", "page.offset.param=offset", "concurrency=2")
                        .generate())
                .doesNotContain("auto");
        assertThat(Rig.table(api.url(), "").generate()).doesNotContain("concurrency");
    }
}
