package io.rowtap.source.document;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.Named.named;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.ServerAddress;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.connection.ClusterConnectionMode;
import io.rowtap.FakeApi;
import io.rowtap.engine.Rig;
import io.rowtap.row.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.bson.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MongoDbScanTest extends MongoDbFixture {
    @TempDir
    Path profile;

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
