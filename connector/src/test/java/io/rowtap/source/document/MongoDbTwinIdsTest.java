package io.rowtap.source.document;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.engine.Rig;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Twins are ids that differ in MongoDB and give one record key. */
class MongoDbTwinIdsTest extends MongoDbFixture {
    @ParameterizedTest
    @CsvSource(delimiterString = " | ", quoteCharacter = '`', textBlock = """
            `` | 1 | "1"
            _id* | 1 | "1"
            key:long*=_id | 1 | "1"
            key:long*=_id | 1 | "01"
            key:long*=_id | "07" | "7"
            `` | 1.5 | "1.5"
            `` | NumberLong("9007199254740993") | "9007199254740993"
            `` | "65000000000000000000000a" | ObjectId("65000000000000000000000a")
            _id* | "65000000000000000000000a" | ObjectId("65000000000000000000000a")
            `` | "true" | true
            `` | "2024-01-01T00:00:00Z" | ISODate("2024-01-01T00:00:00.000Z")
            `` | "{\\"a\\":1}" | {"a": 1}
            """)
    void idsThatGiveOneKeyAreBadRows(String columns, String one, String other) {
        withIds(List.of(one, other));
        assertThat(Rig.table(uri, columns).failure())
                .contains("row 1", "{\"_id\": " + one + "} and {\"_id\": " + other + "}", "one key");
    }

    /** The first page has only numbers, so an inferred column is a long. */
    @ParameterizedTest
    @ValueSource(strings = {"", "_id* id:long"})
    void twinsAreFoundAcrossPagesAndRestarts(String columns) {
        withIds(Stream.concat(LongStream.rangeClosed(1, 1200).mapToObj(Long::toString), Stream.of("'1'", "'5000'"))
                .toList());
        Rig rig = Rig.table(uri, columns, "dead.letter.topic=dead");
        assertThat(rig.runRows()).hasSize(1200);
        assertThat(rig.topic("dead")).hasSize(2);
        assertThat(rig.crashAfter(1100).ids()).contains(1200L, 1202L).doesNotContain(2L, 1201L);
        assertThat(rig.topic("dead"))
                .hasSize(2)
                .allSatisfy(letter -> assertThat(letter.json()).contains("one key"));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", quoteCharacter = '`', textBlock = """
            1 | '1'
            '1' | 1
            {$oid: '65000000000000000000000a'} | '65000000000000000000000a'
            {$uuid: '00000000-0000-4000-8000-00000000000a'} | '00000000-0000-4000-8000-00000000000a'
            {$binary: {base64: 'AAH/', subType: '00'}} | 'AAH/'
            """)
    void aTwinOfARowBehindTheMarkIsBad(String sent, String later) {
        insert("t", Stream.of("{_id: %s, id: 1}".formatted(sent), "{_id: 7, id: 100}"));
        Rig rig = Rig.table(uri, "_id* id:long", "incremental.column=id");
        assertThat(rig.runRows()).hasSize(2);
        insert("t", Stream.of("{_id: %s, id: 101}".formatted(later)));
        assertThat(rig.restart().failure()).contains("one key");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", quoteCharacter = '`', textBlock = """
            `` | 1 | 'abc'
            `` | 1 | '2'
            `` | 1 | '01'
            `` | 1 | '1.0'
            `` | '1' | '01'
            _id:long* | '1' | '02'
            `` | '65000000000000000000000A' | {$oid: '65000000000000000000000a'}
            _id id:long* | 1 | '1'
            """)
    void idsThatGiveTwoKeysAreSent(String columns, String one, String other) {
        withIds(List.of(one, other));
        assertThat(Rig.table(uri, columns).run()).hasSize(2).doesNotHaveDuplicates();
    }

    @Test
    void eachShardFindsATwinThatIsAnothers() {
        Rig rig = withIds(List.of("1", "'1'"));
        assertThat(ShardRead.ofAll(rig, 3)).hasToString("[[1], [2], []]");
        for (int shard = 0; shard < 2; shard++) {
            assertThat(Rig.table(uri, "_id*", "shards=3").shard(shard).failure())
                    .contains("one key");
        }
    }

    @Test
    void keyColumnsSaysWhetherTwinsMatter() {
        withIds(List.of("1", "'1'"));
        assertThat(table("key.columns=id").run()).hasSize(2);
        assertThat(Rig.table(uri, "_id id:long", "key.columns=_id").failure()).contains("one key");
    }
}
