package io.rowtap.source;

import io.rowtap.RowtapException;
import io.rowtap.decode.DecodeSpec;
import io.rowtap.decode.InferredSchema;
import io.rowtap.decode.RowDecoder;
import io.rowtap.keyed.KeyedState;
import io.rowtap.offset.Learned;
import io.rowtap.offset.OffsetFields;
import io.rowtap.retry.RejectedRequestException;
import io.rowtap.retry.RetriableSourceException;
import io.rowtap.retry.Retrier;
import io.rowtap.retry.Waiter;
import io.rowtap.settings.Settings;
import io.rowtap.token.Body;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/** What all reads of one table share. Only one thread uses it at a time. */
public final class TableSession {
    private static final int MAX_DECODERS = 256;

    private final Retrier retrier;
    private final Waiter waiter;
    private final Clock clock;
    private final Monitor monitor;
    private final Learned learned;
    private final KeyedState state;
    private final InFlight inFlight;
    private final InferredSchema inferred = new InferredSchema();
    private final Map<String, String> detectedSettings = new ConcurrentHashMap<>();
    private final Map<DecodeSpec, RowDecoder> decoders = new HashMap<>();
    private ReplyBudget.Account memory = new ReplyBudget().new Account();
    private Shard shard = Shard.ALL;
    private boolean hasLaterRuns = true;
    private long lastWait = System.nanoTime();
    private boolean preview;
    private @Nullable Duration serverClockAhead;
    private IOConsumer<Body> responses = IOConsumer.noop();

    public TableSession(
            Settings settings, Monitor monitor, Waiter waiter, Learned learned, KeyedState state, Clock clock) {
        this.state = state;
        this.inFlight = new InFlight(settings.get(SourceContext.CONCURRENCY));
        this.waiter = waiter;
        this.clock = clock;
        this.learned = learned;
        this.monitor = monitor;
        this.retrier = new Retrier(Retrier.Backoff.of(settings), clock, waiter, (failure, wait) -> {
            lastWait = System.nanoTime();
            monitor.retrying(RowtapException.describe(failure), wait);
            if (failure.askedWait() != null) {
                monitor.throttled(wait);
            }
        });
    }

    /** One that reports to nobody, and waits on its caller's thread. */
    public static TableSession quiet(Settings settings) {
        return new TableSession(
                settings,
                new Monitor() {},
                Waiter::sleep,
                new Learned(new OffsetFields()),
                new KeyedState(),
                Clock.systemUTC());
    }

    public Monitor monitor() {
        return monitor;
    }

    public Instant now() {
        return clock.instant();
    }

    /** Waits for so short a time that the table keeps its thread in any case. */
    public void pause(Duration time) {
        if (!waiter.await(time)) {
            Waiter.sleep(time);
        }
    }

    /** Whether the table has begun to wait out a failure since this {@link System#nanoTime}. */
    public boolean hasWaitedSince(long nanoTime) {
        return lastWait - nanoTime > 0;
    }

    public InFlight inFlight() {
        return inFlight;
    }

    public Retrier retrier() {
        return retrier;
    }

    /** The part of its rows that a source is to give, where it divides them itself, as files or ranges. */
    public Shard shard() {
        return shard;
    }

    public void readOnly(Shard part) {
        shard = part;
    }

    /** Whether something can be left for another run. */
    public boolean hasLaterRuns() {
        return hasLaterRuns;
    }

    public void runOnlyOnce() {
        hasLaterRuns = false;
    }

    /** Whether its rows are only shown to someone, who is waiting for them. */
    public boolean isPreview() {
        return preview;
    }

    public void onlyPreview() {
        preview = true;
    }

    public ReplyBudget.Account memory() {
        return memory;
    }

    /** Has its replies count against a budget that other tables have too. */
    public void shareMemory(ReplyBudget.Account account) {
        memory = account;
    }

    public KeyedState state() {
        return state;
    }

    public Learned learned() {
        return learned;
    }

    public InferredSchema inferred() {
        return inferred;
    }

    /** The settings that replies have shown to be right for the table, which a generated RSD should have. */
    public Map<String, String> detectedSettings() {
        return detectedSettings;
    }

    /** A decoder compiles its paths once, and a script may make the same call for each row. */
    RowDecoder decoder(DecodeSpec spec) {
        if (decoders.size() >= MAX_DECODERS) {
            decoders.clear();
        }
        return decoders.computeIfAbsent(spec, RowDecoder::new);
    }

    /** Makes a read, and turns the failures that the table may recover from into their outcomes. */
    public Outcome outcomeOf(Supplier<Outcome> read) {
        try {
            return read.get();
        } catch (RetriableSourceException failure) {
            return new Outcome.Wait(retrier.waitAfter(failure));
        } catch (RejectedRequestException failure) {
            return new Outcome.Rejected(failure);
        }
    }

    /** The reader must leave each body readable. */
    public void showResponsesTo(IOConsumer<Body> reader) {
        responses = reader;
    }

    /** Is shown each page of the table's rows before it is parsed. */
    public void received(Body body) throws IOException {
        memory.takeForRows(body);
        responses.accept(body);
    }

    /** Notes a server's clock. The first reading after {@link #forgetServerClock} is the one that counts. */
    public void sawServerClock(Supplier<@Nullable Instant> reading, Instant ours) {
        Instant theirs = serverClockAhead == null ? reading.get() : null;
        serverClockAhead = theirs == null ? serverClockAhead : Duration.between(ours, theirs);
    }

    /** A moment by the source's clock if it has shown one, else by ours. */
    public Instant byServerClock(Instant ours) {
        return serverClockAhead == null ? ours : ours.plus(serverClockAhead);
    }

    public void forgetServerClock() {
        serverClockAhead = null;
    }
}
