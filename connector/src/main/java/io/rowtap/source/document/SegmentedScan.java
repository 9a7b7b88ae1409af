package io.rowtap.source.document;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowtap.RowtapException;
import io.rowtap.source.Prefetcher;
import io.rowtap.source.Shard;
import io.rowtap.source.SourceContext;
import io.rowtap.source.TableSession;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.model.ScanResponse;

/**
 * Scans a DynamoDB table in segments, which are fetched side by side and take turns in giving a page. The position is the
 * segments that are left, in the order of their turns, each with its last key:
 * <code>{"of":2,"left":[{"segment":1,"after":{"id":"N42"}}]}</code>. A shard's position also says whose it is.
 */
final class SegmentedScan implements Database.Scan {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** A filter can leave page after page empty, and the position should move on meanwhile. */
    private static final int MOST_REPLIES_FOR_A_SAMPLE = 32;

    /**
     * All shards must divide the table alike, whatever their concurrency, and each keeps a mark for its own segments.
     * So this may never change.
     */
    private static final int SEGMENTS_OF_A_SHARD = 16;

    private record ScanSegment(int number, Map<String, AttributeValue> lastKey) {}

    private record FetchedPage(ScanResponse scanned) implements Closeable {
        @Override
        public void close() {}
    }

    private final ScanRequest request;
    private final Function<ScanRequest, ScanResponse> server;
    private final TableSession session;
    private final Prefetcher<FetchedPage> prefetcher;
    private final Deque<ScanSegment> turns = new ArrayDeque<>();
    private final int total;
    private final int concurrency;
    private final Shard shard;

    SegmentedScan(
            ScanRequest request,
            Function<ScanRequest, ScanResponse> server,
            Shard shard,
            @Nullable String from,
            SourceContext call,
            Executor executor) {
        this.request = request;
        this.server = server;
        this.session = call.session();
        this.prefetcher = new Prefetcher<>(executor);
        JsonNode stored = Uncheck.get(() -> JSON.readTree(requireNonNullElse(from, "{}")));
        this.shard = shard;
        this.concurrency = call.settings().get(SourceContext.CONCURRENCY).steady();
        this.total = stored.path("of").asInt(shard.count() == 1 ? concurrency : shard.count() * SEGMENTS_OF_A_SHARD);
        if (from == null) {
            IntStream.range(0, total).filter(shard::owns).forEach(own -> turns.add(new ScanSegment(own, Map.of())));
        } else if (!shard.equals(
                new Shard(stored.path("shard").asInt(0), stored.path("shards").asInt(1)))) {
            throw new RowtapException(
                    "its scan was begun for another shard, or another number of them. Reset the offset");
        }
        for (JsonNode segment : stored.path("left")) {
            Map<String, AttributeValue> lastKey = new HashMap<>();
            segment.path("after").forEachEntry((name, value) -> lastKey.put(name, keyValue(value.asText())));
            turns.add(new ScanSegment(segment.path("segment").asInt(), lastKey));
        }
        fetchAhead();
    }

    /** Concurrency says only how many turns are fetched ahead, and leaves their order alone. */
    private void fetchAhead() {
        turns.stream()
                .limit(concurrency)
                .forEach(segment -> prefetcher.start(Prefetcher.Job.of(segment, () -> fetch(segment))));
    }

    private FetchedPage fetch(ScanSegment segment) {
        return new FetchedPage(server.apply(request.toBuilder()
                .segment(segment.number)
                .totalSegments(total)
                .exclusiveStartKey(segment.lastKey.isEmpty() ? null : segment.lastKey)
                .build()));
    }

    @Override
    public @Nullable String fill(DocumentPage page) throws IOException {
        int replies = 0;
        do {
            ScanSegment segment = turns.remove();
            ScanResponse scanned = session.retrier()
                    .call(() -> prefetcher.has(segment) ? prefetcher.take(segment) : fetch(segment))
                    .scanned;
            if (!scanned.lastEvaluatedKey().isEmpty()) {
                turns.add(new ScanSegment(segment.number, scanned.lastEvaluatedKey()));
            }
            fetchAhead();
            for (Map<String, AttributeValue> item : scanned.items()) {
                ItemAsJson.write(item, page);
            }
        } while (!turns.isEmpty() && page.lacksSample() && ++replies < MOST_REPLIES_FOR_A_SAMPLE);
        return turns.isEmpty() ? null : position();
    }

    private String position() {
        ObjectNode position = JSON.createObjectNode().put("of", total);
        if (shard.count() > 1) {
            position.put("shard", shard.index()).put("shards", shard.count());
        }
        for (ScanSegment segment : turns) {
            ObjectNode left = position.withArrayProperty("left").addObject();
            ObjectNode key = left.put("segment", segment.number).putObject("after");
            new TreeMap<>(segment.lastKey).forEach((name, value) -> key.put(name, keyText(value)));
        }
        return position.toString();
    }

    /** A key is a string, a number or bytes, and a letter says which. */
    private static String keyText(AttributeValue value) {
        return switch (value.type()) {
            case S -> "S" + value.s();
            case N -> "N" + value.n();
            default -> "B" + Base64.getEncoder().encodeToString(value.b().asByteArray());
        };
    }

    private static AttributeValue keyValue(String text) {
        String rest = text.substring(1);
        return switch (text.charAt(0)) {
            case 'S' -> AttributeValue.fromS(rest);
            case 'N' -> AttributeValue.fromN(rest);
            default ->
                AttributeValue.fromB(SdkBytes.fromByteArray(Base64.getDecoder().decode(rest)));
        };
    }

    @Override
    public void close() {
        prefetcher.drop(any -> true);
    }
}
