package io.rowtap.source.document;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.Named.named;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.ServerAddress;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import com.mongodb.connection.ClusterConnectionMode;
import io.rowtap.FakeApi;
import io.rowtap.engine.Rig;
import io.rowtap.offset.Cursor;
import io.rowtap.row.Row;
import io.rowtap.source.Shard;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonInt64;
import org.bson.BsonType;
import org.bson.BsonValue;
import org.bson.Document;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs on mongo-java-server, or on the servers whose URI, less the database, is in the property rowtap.test.mongodb. */
class MongoDbTest {
    private static final String REAL = "rowtap.test.mongodb";

    private final String name = "rowtap" + System.nanoTime();
    private de.bwaldvogel.mongo.MongoServer fake;
    private MongoClient client;
    private MongoDatabase database;
    private String uri;

    @TempDir
    Path profile;

    @BeforeEach
    void start() {
        String server = System.getProperty(REAL);
        if (server == null) {
            fake = new de.bwaldvogel.mongo.MongoServer(new de.bwaldvogel.mongo.backend.memory.MemoryBackend());
            fake.bind("127.0.0.1", 0);
            server = "mongodb://127.0.0.1:" + fake.getLocalAddress().getPort();
        }
        uri = server.replaceFirst("/?(\\?|$)", "/" + name + "$1");
        client = MongoClients.create(uri);
        database = client.getDatabase(name);
    }

    @AfterEach
    void stop() {
        database.drop();
        client.close();
        if (fake != null) {
            fake.shutdownNow();
        }
    }

    private void insert(String collection, Stream<String> documents) {
        database.getCollection(collection, BsonDocument.class)
                .insertMany(documents.map(BsonDocument::parse).toList());
    }

    private Rig table(String... settings) {
        return Rig.table(uri, "", settings);
    }

    private String uriWith(String option) {
        return uri + (uri.contains("?") ? "&" : "?") + option;
    }

    /** A cursor outlives a step-down, but not a restart of its server; without it the scan has to move to the new primary. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @EnabledIfSystemProperty(named = REAL, matches = ".+")
    void aScanFindsEachDocumentOnceAcrossAFailover(boolean cursorIsLost) {
        assumeTrue(hello().getList("hosts", String.class, List.of()).size() > 1, "it takes a replica set");
        Rig rig =
                withIds(LongStream.rangeClosed(1, 5000).mapToObj(Long::toString).toList());
        String former = hello().getString("primary");
        rig.onFirstBatch(() -> {
            client.getDatabase("admin")
                    .runCommand(Document.parse("{replSetStepDown: 20, secondaryCatchUpPeriodSecs: 15}"));
            if (cursorIsLost) {
                killCursorAt(former);
            }
        });
        assertThat(rig.ids()).isEqualTo(Rig.range(1, 5000));
        assertThat(hello().getString("primary")).isNotEqualTo(former);
    }

    private Document hello() {
        return database.runCommand(new Document("hello", 1));
    }

    private void killCursorAt(String server) {
        var settings = MongoClientSettings.builder()
                .applyConnectionString(new ConnectionString(uri))
                .applyToClusterSettings(cluster ->
                        cluster.hosts(List.of(new ServerAddress(server))).mode(ClusterConnectionMode.SINGLE));
        try (MongoClient direct = MongoClients.create(settings.build())) {
            List<Long> cursors = direct.getDatabase("admin")
                    .aggregate(List.of(
                            Document.parse("{$currentOp: {idleCursors: true}}"),
                            Document.parse("{$match: {type: 'idleCursor', ns: '%s.t'}}".formatted(name))))
                    .map(idle -> idle.getEmbedded(List.of("cursor", "cursorId"), Long.class))
                    .into(new ArrayList<>());
            Document answer =
                    direct.getDatabase(name).runCommand(new Document("killCursors", "t").append("cursors", cursors));
            assertThat(answer.getList("cursorsKilled", Long.class)).hasSize(1);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"SCRAM-SHA-1", "SCRAM-SHA-256"})
    @EnabledIfSystemProperty(named = REAL, matches = ".+")
    void aUserLogsInByTheMechanismThatTheUriNames(String mechanism) {
        withIds(List.of("1"));
        database.runCommand(Document.parse(
                "{createUser: 'ann', pwd: 'p@s:s/w+d', roles: ['read'], mechanisms: ['%s']}".formatted(mechanism)));
        try {
            Rig rig = Rig.table(uriWith("authSource=" + name + "&authMechanism=" + mechanism), "id:long", "user=ann");
            assertThat(rig.set("password=hushhush").failure())
                    .contains("Check user, password")
                    .doesNotContain("hush");
            assertThat(rig.set("password=p@s:s/w+d").ids()).containsExactly(1L);
        } finally {
            database.runCommand(new Document("dropUser", "ann"));
        }
    }

    @Test
    void valuesAreExactAndTheIdIsTheKey() {
        insert("t", Stream.of("""
                {_id: {$oid: '123456789012345678901234'}, price: {$numberDecimal: '19.90'}, big: {$numberLong: '9007199254740993'}, ratio: 2.0,
                 at: {$date: '1969-03-01T10:00:00.250Z'}, bytes: {$binary: {base64: 'AAH/', subType: '00'}}, hull: {length: 12}, tags: ['a', {$numberDecimal: '0.10'}]}"""));
        Row row = table().runRows().get(0);
        assertThat(row.layout().columns())
                .extracting(column -> column.type() + (column.key() ? "*" : ""))
                .containsExactly("string*", "decimal(38,18)", "long", "double", "datetime", "string", "long", "string");
        assertThat(Rig.quoted(row))
                .isEqualTo("{'_id':'123456789012345678901234','price':19.9,'big':9007199254740993,'ratio':2.0,"
                        + "'at':'1969-03-01T10:00:00.250Z','bytes':'AAH/','hull_length':12,'tags':'[\\'a\\',0.10]'}");
    }

    @Test
    void aCompoundIdIsOneKey() {
        insert("t", Stream.of("{_id: {a: 1, b: 'x'}}"));
        assertThat(table().run()).containsExactly("{'_id':'{\\'a\\':1,\\'b\\':\\'x\\'}'}");
    }

    @Test
    void aScanResumesAcrossIdsOfSeveralKinds() {
        insert(
                "t",
                LongStream.rangeClosed(1, 2500)
                        .mapToObj(id -> (id <= 1500 ? "{_id: %d, id: %<d}" : "{_id: 's%d', id: %<d}").formatted(id)));
        Rig rig = Rig.table(uri, "id:long");
        rig.run();
        assertThat(rig.crashAfter(1200).ids()).isEqualTo(Rig.range(1201, 2500));
        assertThat(rig.rowsRead()).isEqualTo(2500 + 1500);
    }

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

    /** Gives the documents the numbers from 1 on as their column id. */
    private Rig withIds(List<String> ids) {
        insert(
                "t",
                LongStream.range(0, ids.size()).mapToObj(i -> "{_id: %s, id: %d}".formatted(ids.get((int) i), i + 1)));
        return Rig.table(uri, "id:long");
    }

    private static String objectId(long second, long counter) {
        return "{$oid: '%08x%016x'}".formatted(second, counter);
    }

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

    @Test
    void theServerLeavesOutOnlyWhatIsSurelyUnwanted() {
        insert(
                "t",
                Stream.of(
                        "{id: 1, at: {$date: '2020-01-01T00:00:00Z'}}",
                        "{id: 2, at: '2020-01-01T00:00:00Z'}",
                        "{id: 3, at: 1577836800}",
                        "{id: 4, at: {$date: '2024-06-01T00:00:00Z'}, filler: '" + "x".repeat(9000) + "'}",
                        "{id: 5, at: '2023-12-31T23:00:00-02:00'}",
                        "{id: 6, at: '20 May 2024'}",
                        "{id: 7, at: 1717200000}",
                        "{id: 8}"));
        Rig rig = Rig.table(
                uri, "id:long at:datetime", "incremental.column=at", "incremental.start=2024-01-01T00:00:00Z");
        assertThat(rig.ids()).containsExactly(4L, 5L, 6L, 7L, 8L);
        assertThat(rig.rowsRead()).isEqualTo(5);
        assertThat(rig.bytesRead()).isLessThan(1000);
        assertThat(rig.ids()).isEmpty();
    }

    /** The first second has only decimal digits in hex, and so have the first ids. */
    @ParameterizedTest
    @ValueSource(strings = {"", "key*=_id id:long"})
    void anObjectIdIsAMarkByItsTime(String columns) {
        long first = 0x65000000;
        long last = first + 3600 * 49;
        withIds(LongStream.range(0, 50)
                .mapToObj(n -> objectId(first + 3600 * n, n))
                .toList());
        Rig rig = Rig.table(uri, columns, "incremental.column=" + (columns.isEmpty() ? "_id" : "key"));
        assertThat(rig.ids()).isEqualTo(Rig.range(1, 50));
        assertThat(rig.offset()).containsValue(Instant.ofEpochSecond(last).toString());

        // Clients make ids by their own clocks, so a new one may be below the mark.
        insert(
                "t",
                Stream.of(
                        "{_id: %s, id: 51}".formatted(objectId(last - 60, 1)),
                        "{_id: %s, id: 52}".formatted(objectId(last, 0)),
                        "{_id: {$oid: '660000000000000000000001'}, id: 53}"));
        assertThat(rig.restart().ids()).containsExactly(51L, 52L, 53L);
        assertThat(rig.rowsRead()).isEqualTo(50 + 4);
        assertThat(rig.ids()).isEmpty();
        assertThat(rig.rowsRead()).isEqualTo(50 + 4 + 1);
    }

    @Test
    void anObjectIdCanBeTheFirstMark() {
        withIds(List.of(objectId(0x64000000, 1), objectId(0x65000000, 2), objectId(0x6500000a, 3)));
        Rig rig =
                Rig.table(uri, "_id* id:long", "incremental.column=_id", "incremental.start=650000000000000000000002");
        assertThat(rig.ids()).containsExactly(2L, 3L);
        assertThat(rig.rowsRead()).isEqualTo(2);
    }

    @Test
    void anObjectIdLookalikeElsewhereStaysANumber() {
        try (FakeApi api = new FakeApi().always("[{\"id\":1,\"serial\":\"650000000000000000000002\"}]")) {
            Rig rig = Rig.table(api.url(), "id:long serial", "incremental.column=serial", "incremental.param=since");
            rig.run();
            rig.run();
            assertThat(api.last().param("since")).isEqualTo("650000000000000000000002");
        }
    }

    @Test
    void chunksReadEachDocumentOnce() {
        insert("t", Stream.of("{id: 1, n: 1}", "{id: 2, n: 10}", "{id: 3, n: 11}", "{id: 4}"));
        Rig rig =
                Rig.table(uri, "id:long n:long", "chunk.size=10", "chunk.column=n", "chunk.lower=1", "chunk.upper=30");
        assertThat(rig.ids()).containsExactly(1L, 2L, 4L, 3L);
        assertThat(rig.rowsRead()).isEqualTo(4);
    }

    @Test
    void eachCollectionIsATableUntilThereAreRsds() throws IOException {
        insert("t", Stream.of("{_id: 1, a: {b: 2}}"));
        insert("other", Stream.of("{_id: 1}"));
        Rig rig = new Rig().allow(profile).set("uri=" + uri, "location=" + profile, "generate.schema.files=OnStart");
        assertThat(rig.run()).containsExactly("{'_id':1,'a_b':2}");
        assertThat(rig.tables()).containsExactly("other", "t");
        assertThat(rig.set("generate.schema.files=Never").tables()).containsExactly("t");

        insert("t", Stream.of("{_id: 2, rare: 5, unlisted: 6}"));
        Path rsd = profile.resolve("t.rsd");
        Files.writeString(
                rsd, Files.readString(rsd).replace("</api:info>", "<attr name='rare' xs:type='int'/></api:info>"));
        List<Row> rows = rig.restart().runRows();
        assertThat(rows)
                .extracting(Rig::quoted)
                .containsExactly("{'_id':1,'a_b':2,'rare':null}", "{'_id':2,'a_b':null,'rare':5}");
        assertThat(rows.get(0).layout().keyIndexes()).containsExactly(0);
    }

    @Test
    void theVendorsFileLoads() {
        insert("boats", Stream.of("{_id: {$oid: '5f0000000000000000000001'}, hull: {length: 12.5, size: [3, 4]}}"));
        String rsd = """
                <rsb:script xmlns:rsb="http://www.rssbus.com/ns/rsbscript/2">
                  <rsb:info title="Fleet">
                    <attr name="id" xs:type="bson:ObjectId" key="true" other:bsonpath="$._id"/>
                    <attr name="length" xs:type="double" other:bsonpath="$.hull.length"/>
                    <attr name="beam" xs:type="int" other:bsonpath="$.hull.size.1"/>
                  </rsb:info>
                  <rsb:set attr="collection" value="boats"/>
                </rsb:script>""";
        assertThat(new Rig().set("uri=" + uri, "table.t.rsd=" + rsd).run())
                .containsExactly("{'id':'5f0000000000000000000001','length':12.5,'beam':4}");
    }

    @Test
    void mistakesAreNamed() {
        insert("orders", Stream.of("{}"));
        assertThat(table("collection=ordres").failure()).contains("no such collection", "Did you mean orders?");
        assertThat(new Rig().set("uri=mongodb://127.0.0.1:1").problems()).contains("must name a database");
        assertThat(Rig.table("mongodb://ann:hushhush@127.0.0.1:1/x", "", "timeout.ms=50", "retry.timeout.ms=1")
                        .failure())
                .contains("no server could be reached")
                .doesNotContain("hush");
    }
}
