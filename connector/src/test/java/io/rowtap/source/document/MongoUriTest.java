package io.rowtap.source.document;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.MongoCredential;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import de.bwaldvogel.mongo.MongoServer;
import de.bwaldvogel.mongo.backend.memory.MemoryBackend;
import io.rowtap.engine.Rig;
import io.rowtap.settings.Settings;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.bson.Document;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MongoUriTest {
    private static final String SRV = "mongodb+srv://db.example.test/shop?tls=false&heartbeatFrequencyMS=500";

    private static final String PASSWORD = "p@s:s/w+o%2Fr d?é";

    @BeforeEach
    void forgetRecords() {
        FakeDns.reset();
    }

    @Test
    void validationMakesNoLookup() {
        assertThat(Rig.table(SRV, "id:long", "user=ann", "password=hushhush").problems())
                .isEmpty();
        assertThat(new Rig().set("uri=" + SRV).problems()).isEmpty();
        assertThat(Rig.table(SRV + "&directConnection=true", "").problems()).contains("Direct connections");
        assertThat(FakeDns.ASKED).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"TXT", "SRV"})
    void aLookupThatFailsIsMadeAgain(String type) {
        MongoServer server = new MongoServer(new MemoryBackend());
        server.bind("127.0.0.1", 0);
        int port = server.getLocalAddress().getPort();
        try (MongoClient client = MongoClients.create("mongodb://127.0.0.1:" + port)) {
            client.getDatabase("shop").getCollection("t").insertOne(new Document("id", 1));
            FakeDns.RECORDS.put("SRV", List.of("0 0 " + port + " one.example.test."));
            FakeDns.FAILURES.addAll(List.of(type, type));
            Rig rig = Rig.table(SRV + "&serverSelectionTimeoutMS=300", "id:long");
            assertThat(rig.ids()).containsExactly(1L);
            assertThat(FakeDns.FAILURES).isEmpty();
        } finally {
            server.shutdownNow();
        }
    }

    @Test
    void lookupsThatKeepFailingAreNamed() {
        FakeDns.FAILURES.addAll(Collections.nCopies(100, "TXT"));
        assertThat(Rig.table(SRV, "id:long", "retry.timeout.ms=1").failure())
                .contains("TXT record", "db.example.test", "no name server answers");
    }

    @Test
    void aRecordThatIsWrongIsNotAskedForAgain() {
        FakeDns.RECORDS.put("TXT", List.of("authSource=a", "authSource=b"));
        assertThat(Rig.table(SRV, "id:long").failure()).contains("Multiple TXT records");
        assertThat(FakeDns.ASKED).containsExactly("TXT");
    }

    @Test
    void aHostThatIsNoDomainIsNamed() {
        assertThat(Rig.table("mongodb+srv://127.0.0.1/shop", "id:long").failure())
                .contains("uri", "not a valid domain");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            mongodb://h/shop,                                             ann, ,                 ,              shop
            mongodb://bob:other@h/shop?authSource=staff,                  ann, ,                 ,              staff
            mongodb://ann@h/shop,                                         ,    ,                 ,              shop
            mongodb://h/shop?authMechanism=SCRAM-SHA-256,                 ann, ,                 SCRAM-SHA-256, shop
            mongodb://h/shop?authSource=a;authMechanism=SCRAM-SHA-1,      ann, ,                 SCRAM-SHA-1,   a
            mongodb://h/shop?authMechanism=PLAIN&authSource=$external,    ann, ,                 PLAIN,         $external
            mongodb+srv://db.example.test/shop,                           ann, ,                 ,              admin
            mongodb+srv://db.example.test/shop?authMechanism=SCRAM-SHA-1, ann, authSource=staff, SCRAM-SHA-1,   staff
            mongodb+srv://db.example.test/shop?authSource=own,            ann, authSource=staff, ,              own
            """)
    void theSettingsLogInAsTheUriSays(String uri, String user, String txt, String mechanism, String source) {
        FakeDns.RECORDS.put("TXT", txt == null ? List.of() : List.of(txt));
        MongoCredential login = login(uri, Map.of("user", Objects.toString(user, ""), "password", PASSWORD));
        assertThat(login.getUserName()).isEqualTo("ann");
        assertThat(login.getPassword()).isEqualTo(PASSWORD.toCharArray());
        assertThat(login.getMechanism()).isEqualTo(mechanism);
        assertThat(login.getSource()).isEqualTo(source);
    }

    @Test
    void aPasswordIsNeededOnlyIfTheMechanismHasOne() {
        assertThat(login("mongodb://h/shop?authMechanism=MONGODB-X509", Map.of("user", "CN=ann,O=shop")))
                .isEqualTo(MongoCredential.createMongoX509Credential("CN=ann,O=shop"));
        assertThat(Rig.table("mongodb://127.0.0.1:1/shop?authMechanism=SCRAM-SHA-256", "", "user=ann")
                        .problems())
                .contains("password");
    }

    /** Only validates, as a login would look for the credentials of this machine. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "mongodb://127.0.0.1:1/shop?authMechanism=MONGODB-AWS",
                "mongodb://127.0.0.1:1/shop?w=1;AUTHMECHANISM=MONGODB%2DAWS",
                "mongodb://127.0.0.1:1/shop?authMechanism=MONGODB-OIDC&authMechanismProperties=ENVIRONMENT:k8s",
                "mongodb://ann@127.0.0.1:1/shop?authMechanism=GSSAPI",
                "mongodb://ann:unused@127.0.0.1:1/shop?authMechanism=GSSAPI"
            })
    void theWorkersOwnCredentialsAreRefusedUnlessAllowed(String uri) {
        assertThat(Rig.table(uri, "id:long").problems()).contains("table.t.uri", "aws.worker.credentials");
        assertThat(new Rig().set("uri=" + uri).problems()).contains("aws.worker.credentials");
        assertThat(Rig.table(uri, "id:long", "aws.worker.credentials=true").problems())
                .isEmpty();
    }

    @Test
    void anAccessKeyThatIsGivenIsNotTheWorkers() {
        assertThat(Rig.table(
                                "mongodb://127.0.0.1:1/shop?authMechanism=MONGODB-AWS",
                                "id:long",
                                "user=dummy",
                                "password=hushhush")
                        .problems())
                .isEmpty();
    }

    @Test
    void aWholeLoginInTheUriKeepsItsPassword() {
        assertThat(login("mongodb://bob:own@h/shop", Map.of("password", PASSWORD)))
                .isEqualTo(MongoCredential.createCredential("bob", "shop", "own".toCharArray()));
    }

    private static MongoCredential login(String uri, Map<String, String> settings) {
        return new MongoUri(uri, Settings.of(settings)).resolved().getCredential();
    }
}
