package io.rowtap.source.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.FakeApi;
import io.rowtap.engine.Rig;
import io.rowtap.servers.AzuriteServer;
import io.rowtap.servers.DriveFake;
import io.rowtap.servers.FtpStoreServer;
import io.rowtap.servers.StoreServer;
import java.io.ByteArrayOutputStream;
import java.util.Map;
import org.dhatim.fastexcel.Workbook;
import org.junit.jupiter.api.Test;

/** The ways into a store that only some have. */
class StoreAccessTest {
    private static final byte[] ONE_ROW = "id\n1\n".getBytes(UTF_8);

    private static Rig table(StoreServer server, String... settings) {
        server.put("a.csv", ONE_ROW);
        return Rig.table(server.uri("a.csv"), "")
                .set(server.settings().toArray(String[]::new))
                .set(settings);
    }

    @Test
    void ftpsVerifiesTheCertificate() throws Exception {
        try (FtpStoreServer server = new FtpStoreServer(FtpStoreServer.Kind.TLS)) {
            assertThat(table(server, "ssl.truststore.certificates=").failure()).contains("not trusted");
            assertThat(table(server, "table.t.uri=" + server.uri("a.csv").replace("127.0.0.1", "localhost"))
                            .failure())
                    .contains("not trusted");
            assertThat(table(server, "table.t.uri=" + server.uri("a%0D%0ADELE a.csv"))
                            .failure())
                    .contains("line break");
        }
    }

    @Test
    void azureTakesASharedAccessSignatureAndHadoopsSpelling() throws Exception {
        try (AzuriteServer server = new AzuriteServer()) {
            Rig rig = table(server, "azure.account.key=", "azure.sas.token=?" + server.sasToken());
            String hadoop = server.uri("")
                    .replaceFirst(
                            "azureblob://([^/]*)",
                            "abfss://$1@" + rig.config.remove("azure.account") + ".dfs.core.windows.net");
            assertThat(rig.set("table.t.uri=" + hadoop).ids()).containsExactly(1L);
        }
    }

    @Test
    void theWorkersCredentialsAreUsedOnlyWhenAskedFor() {
        Map<String, String> ambient = Map.of("aws.accessKeyId", "AMBIENT", "aws.secretAccessKey", "dummy");
        ambient.forEach(System::setProperty);
        try (FakeApi s3 = new FakeApi().always(FakeApi.status(403, ""))) {
            Rig rig = Rig.table("s3://bucket/a.csv", "", "endpoint=" + s3.url());
            rig.failure();
            assertThat(s3.last().header("Authorization")).isNull();
            rig.set("aws.worker.credentials=true").failure();
            assertThat(s3.last().header("Authorization")).contains("AMBIENT");
        } finally {
            ambient.keySet().forEach(System::clearProperty);
        }
    }

    @Test
    void aTablesTokenNeverGoesToTheStoreOfItsResponses() {
        try (FakeApi api = new FakeApi().always("[]");
                FakeApi store = new FakeApi().always("{}")) {
            Rig.table(
                            api.url(),
                            "",
                            "auth.scheme=bearer",
                            "auth.token=hushhush",
                            "response.storage=gs://bucket",
                            "response.storage.endpoint=" + store.url())
                    .run();
            assertThat(store.last().header("Authorization")).isNull();
        }
    }

    @Test
    void aGoogleSheetIsReadAsAWorkbook() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (var book = new Workbook(bytes, "test", "1.0")) {
            var sheet = book.newWorksheet("s");
            sheet.value(0, 0, "id");
            sheet.value(1, 0, 7);
        }
        try (DriveFake server = new DriveFake()) {
            server.putSheet("Budget", bytes.toByteArray());
            assertThat(table(server, "table.t.uri=" + server.uri("Budget")).ids())
                    .containsExactly(7L);
        }
    }
}
