package io.rowtap.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.FakeApi;
import io.rowtap.output.Message;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With exactly-once support each transaction stores the table's offset, so the versions within the lookback leave it. */
class ShortOffsetsTest {
    private static final String EXACTLY_ONCE = "exactly.once.support=required";
    private static final String STATUS = "status.topic=status";
    private static final int PAGE = 100;

    private final AtomicInteger rows = new AtomicInteger(5000);

    /** It ignores the mark. There are ten rows in a second, so 3,000 are within the lookback. */
    @AutoClose
    private final FakeApi api = new FakeApi()
            .answer(asked -> IntStream.rangeClosed(
                            asked.number("after") + 1, Math.min(rows.get(), asked.number("after") + PAGE))
                    .mapToObj(id -> FakeApi.json("{'id':%d,'at':'%s'}", id, OrdersApi.RECORDED.plusMillis(100L * id)))
                    .collect(joining(",", "[", "]")));

    private Rig table(String... settings) {
        return Rig.table(
                        api.url(),
                        "id:long* at:datetime",
                        "incremental.column=at",
                        "page.key.path=id",
                        "page.token.param=after")
                .set(settings);
    }

    private static double meanOffset(Rig rig) {
        List<Message> own = rig.sent.stream()
                .filter(message -> message.content() == Message.Content.ROW)
                .toList();
        return IntStream.range(0, own.size() / PAGE)
                .map(page -> String.valueOf(own.get(page * PAGE).offset()).length())
                .average()
                .orElseThrow();
    }

    @Test
    void offsetsAreShortDuringALongRunAndInLaterOnes() {
        Rig plain = table(STATUS);
        Rig once = table(STATUS, EXACTLY_ONCE);
        assertThat(once.ids()).isEqualTo(plain.ids());
        assertThat(meanOffset(once)).isLessThan(meanOffset(plain) / 4);
        for (int run = 0; run < 10; run++) {
            assertThat(addRowAndRun(once)).containsExactly((long) rows.get());
        }
        assertThat(once.offset().toString()).hasSizeLessThan(7000);
        assertThat(plain.offset().toString()).hasSizeGreaterThan(70_000);
        assertThat(once.restart().ids()).isEmpty();
    }

    private List<Long> addRowAndRun(Rig rig) {
        rows.incrementAndGet();
        return rig.ids();
    }

    @Test
    void aTableThatNeededNoStatusTopicStillNeedsNone() {
        Rig rig = table(EXACTLY_ONCE);
        rig.run();
        assertThat(rig.sent).hasSize(rows.get()).allMatch(message -> message.content() == Message.Content.ROW);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void noCrashLosesOrRepeatsARow(int seed) {
        Random random = new Random(seed);
        Rig rig = table(STATUS, EXACTLY_ONCE);
        for (int run = 0; run < 12; run++) {
            int before = rig.sent.size();
            rig.run();
            int kept = Math.max(before, rig.readBack());
            rig.crashAfter(random.nextInt(kept, rig.sent.size() + 1));
            rows.addAndGet(random.nextInt(1500));
        }
        rig.run();
        assertThat(Rig.idsOf(rig.topic("c.t"))).isEqualTo(Rig.range(1, rows.get()));
    }
}
