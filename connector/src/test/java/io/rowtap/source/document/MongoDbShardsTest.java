package io.rowtap.source.document;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import io.rowtap.engine.Rig;
import io.rowtap.offset.Cursor;
import io.rowtap.source.Shard;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.bson.BsonInt64;
import org.bson.BsonType;
import org.bson.BsonValue;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MongoDbShardsTest extends MongoDbFixture {
    private static UUID uuid(long seed) {
        return UUID.nameUUIDFromBytes(Long.toString(seed).getBytes(StandardCharsets.UTF_8));
    }

    static Stream<Named<LongFunction<String>>> ordinaryIds() {
        return Stream.of(
                named("in sequence", n -> "" + n),
                named("in steps of 256", n -> "" + 256 * n),
                named("far apart", n -> "" + (uuid(n).getLeastSignificantBits() >> 12)),
                named("ObjectIds of five minutes", n -> objectId(1_700_000_000 + n / 4, n)),
                named("ObjectIds by the hour", n -> objectId(1_700_000_000 + 3600 * n, n)),
                named("UUIDs as text", n -> "'" + uuid(n) + "'"),
                named("UUIDs", n -> "{$uuid: '" + uuid(n) + "'}"));
    }

    @ParameterizedTest
    @MethodSource("ordinaryIds")
    void shardsHaveFairPartsOfOrdinaryIds(LongFunction<String> id) {
        List<List<Long>> parts =
                ShardRead.ofAll(withIds(LongStream.range(0, 1200).mapToObj(id).toList()), 4);
        assertThat(parts).allSatisfy(part -> assertThat(part).hasSizeBetween(220, 380));
        assertThat(parts.stream().flatMap(List::stream).sorted()).isEqualTo(Rig.range(1, 1200));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 20})
    void shardsHaveEachIdOnceWhateverItsKind(int shards) {
        List<String> ids = List.of(
                "null",
                "NaN",
                "-Infinity",
                "-1e300",
                "-65",
                "-0.5",
                "0",
                "63.5",
                "64",
                "{$numberDecimal: '127.99'}",
                "9007199254740993",
                "1e300",
                "Infinity",
                "''",
                "'0'",
                "'9z'",
                "'Zoe'",
                "'a'",
                "'é'",
                "{a: 1}",
                "{a: 2}",
                "{$uuid: '" + uuid(1) + "'}",
                objectId(0, 0),
                objectId(1_700_000_000, 1),
                objectId(0xffffffffL, -1),
                "false",
                "true",
                "{$date: '2024-01-01T00:00:00Z'}",
                "{$timestamp: {t: 1, i: 1}}");
        assertThat(ShardRead.ofAll(withIds(ids), shards).stream().flatMap(List::stream))
                .containsExactlyInAnyOrderElementsOf(Rig.range(1, ids.size()));
    }

    /** Stored marks rest on these owners. */
    @Test
    void shardsKeepTheirIdsForEver() {
        Rig rig = withIds(List.of(
                "1",
                "64",
                "1000",
                "1000000",
                "'7f'",
                "'c0'",
                "{a: 1}",
                "{$uuid: '" + uuid(1) + "'}",
                objectId(1_700_000_000, 1),
                objectId(1_700_000_004, 1)));
        List<List<Long>> owners = ShardRead.ofAll(rig, 3);
        assertThat(owners).hasToString("[[1, 7], [2, 4, 8, 9, 10], [3, 5, 6]]");
        insert("t", LongStream.range(100, 900).mapToObj("{_id: %d, id: 0}"::formatted));
        assertThat(ShardRead.ofAll(rig, 3).stream()
                        .map(part -> part.stream().filter(id -> id > 0).toList()))
                .isEqualTo(owners);
    }

    @Test
    void shardsResumeAfterEachPage() {
        Rig rig = withIds(LongStream.range(0, 6600)
                .mapToObj(n -> n < 2200 ? "" + n : n < 4400 ? "'" + uuid(n) + "'" : objectId(1_700_000_000 + n / 4, n))
                .toList());
        Shard shard = new Shard(1, 2);
        ShardRead read = ShardRead.of(rig, shard, Cursor.FIRST);
        assertThat(read.stops)
                .hasSize(3)
                .allSatisfy(stop ->
                        assertThat(ShardRead.of(rig, shard, stop.cursor()).ids).isEqualTo(read.idsAfter(stop)));
    }

    @Test
    void shardsPassOverEmptyStripesInOneQuery() {
        List<BsonValue> ids = LongStream.range(0, 300)
                .<BsonValue>mapToObj(n -> new BsonInt64(n << 40))
                .toList();
        AtomicInteger looks = new AtomicInteger();
        List<Object> filters = new ArrayList<>();
        new ShardRanges(new Shard(0, 4), rest -> looks.getAndIncrement() == 0 ? ids : List.of(), BsonType.INT64, null)
                .filters()
                .forEachRemaining(filters::add);
        assertThat(filters).hasSize(1);
        assertThat(looks).hasValue(2);
    }

    @Test
    void shardsOfAMissingCollectionFail() {
        assertThatThrownBy(() -> ShardRead.ofAll(Rig.table(uri, "id:long"), 2))
                .hasMessageContaining("no such collection");
    }
}
