package io.rowtap.source.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.FakeApi;
import io.rowtap.engine.Rig;
import io.rowtap.servers.BoxFake;
import io.rowtap.servers.DriveFake;
import io.rowtap.servers.DropboxFake;
import io.rowtap.servers.GcsFake;
import io.rowtap.servers.StoreServer;
import io.rowtap.tls.LockedKeys;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.KeyPair;
import java.security.interfaces.RSAPublicKey;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import okhttp3.tls.HeldCertificate;
import org.bouncycastle.openssl.PKCS8Generator;
import org.dhatim.fastexcel.Workbook;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What only some of the vendors' stores do. */
class CloudStoresTest {
    private static byte[] csv(int id) {
        return ("id\n" + id + "\n").getBytes(UTF_8);
    }

    private static byte[] workbook(int id) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (var book = new Workbook(bytes, "test", "1.0")) {
            var sheet = book.newWorksheet("s");
            sheet.value(0, 0, "id");
            sheet.value(1, 0, id);
        }
        return bytes.toByteArray();
    }

    private static Rig table(StoreServer server, String path, String... settings) {
        return Rig.table(server.uri(path), "")
                .set(server.settings().toArray(String[]::new))
                .set(settings);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2024/05.csv", "a//b.csv", "/b.csv"})
    void aDriveNameMayHaveSlashes(String name) {
        try (DriveFake drive = new DriveFake()) {
            drive.put("in/a", csv(1));
            drive.put("in/2024/other.txt", csv(2));
            drive.rename("in/a", name);
            drive.rename("in", "in/out");
            assertThat(table(drive, "in/out/" + name).ids()).containsExactly(1L);
            assertThat(table(drive, "in/out/", "file.name.column=file").run())
                    .containsExactly("{'file':'" + name + "','id':1}");

            drive.refuse("in/a", "cannotDownloadFile");
            assertThat(Rig.table(drive.uri("in/out/"), "id:long")
                            .set(drive.settings().toArray(String[]::new))
                            .failure())
                    .contains("cannotDownloadFile");
        }
    }

    @Test
    void aDrivePathThatMeansTwoFilesFails() {
        try (DriveFake drive = new DriveFake()) {
            drive.put("a", csv(1));
            drive.put("2024/05.csv", csv(2));
            drive.rename("a", "2024/05.csv");
            assertThat(table(drive, "2024/05.csv").failure()).contains("several", "2024/05.csv");
        }
    }

    @Test
    void aDriveShortcutIsReadAsItsTarget() throws IOException {
        try (DriveFake drive = new DriveFake()) {
            drive.put("far/one.csv", csv(1));
            drive.putSheet("far/Budget", workbook(2));
            drive.put("far/more/three.csv", csv(3));
            drive.putShortcut("in/a.csv", "far/one.csv");
            drive.putShortcut("in/b", "far/Budget");
            drive.putShortcut("in/c", "far/more");
            drive.putShortcut("far/more/back", "in");
            drive.put("in/d.csv", csv(4));
            drive.putShortcut("in/twin", "in/d.csv");
            drive.rename("in/twin", "d.csv");
            Rig rig = table(drive, "in/**");
            assertThat(rig.ids()).containsExactly(1L, 2L, 3L, 4L);
            assertThat(table(drive, "in/c/three.csv").ids()).containsExactly(3L);
            assertThat(rig.ids()).isEmpty();

            drive.put("far/one.csv", csv(5));
            assertThat(rig.ids()).containsExactly(5L);
            drive.trash("far/one.csv");
            assertThat(table(drive, "in/*.csv").ids()).containsExactly(4L);
        }
    }

    @Test
    void aBrokenDriveShortcutFailsOnlyATableThatWouldReadIt() {
        try (DriveFake drive = new DriveFake()) {
            drive.put("far/one.csv", csv(1));
            drive.put("in/a.csv", csv(2));
            drive.putShortcut("in/lost.txt", "far/one.csv");
            drive.putShortcut("in/below", "far");
            drive.delete("far");
            assertThat(table(drive, "in/*.csv").ids()).containsExactly(2L);
            assertThat(table(drive, "in/").failure()).contains("gdrive://in/", "shortcut lost.txt", "not shared");
            assertThat(table(drive, "in/**/*.csv").failure()).contains("shortcut below", "not shared");
        }
    }

    @Test
    void aSheetThatIsTooLargeToExportIsNotBlamedOnTheCredentials() throws IOException {
        try (DriveFake drive = new DriveFake()) {
            drive.putSheet("in/Budget", workbook(1));
            drive.refuse("in/Budget", "exportSizeLimitExceeded");
            assertThat(table(drive, "in/").failure())
                    .contains("gdrive://in/Budget", "10 MB")
                    .doesNotContain("credentials");
        }
    }

    @Test
    void anIncompleteSearchOfDriveIsNoListing() {
        try (DriveFake drive = new DriveFake()) {
            drive.put("a.csv", csv(1));
            drive.cutListings(1);
            assertThat(table(drive, "*.csv").ids()).containsExactly(1L);
            drive.cutListings(1000);
            assertThat(table(drive, "*.csv").failure()).contains("incompleteSearch");
        }
    }

    @Test
    void anS3ListingThatIsCutShortFails() {
        try (FakeApi s3 =
                new FakeApi().always("<ListBucketResult><IsTruncated>true</IsTruncated></ListBucketResult>")) {
            assertThat(bucket(s3, "s3://bucket/orders/").failure()).contains("s3://bucket/orders/", "cut short");
        }
    }

    private static Rig bucket(FakeApi server, String uri) {
        return Rig.table(uri, "", "endpoint=" + server.url(), "aws.access.key.id=dummy-id")
                .set("aws.secret.access.key=dummy-secret", "azure.account=dummy", "auth.token=dummy-token");
    }

    /** A bucket that has orders/a.csv, and refuses all but what is under orders/ and empty/. */
    private static Object underPolicy(String scheme, FakeApi.Asked asked) {
        String prefix = String.valueOf(asked.param("prefix"));
        if (String.join("/", asked.url().pathSegments()).endsWith("orders/a.csv")) {
            return new FakeApi.Answer(200, csv(1));
        } else if (!List.of("orders/", "empty/").contains(prefix)) {
            return FakeApi.status(403, "");
        }
        boolean filled = prefix.equals("orders/");
        return switch (scheme) {
            case "s3" ->
                "<ListBucketResult>%s</ListBucketResult>"
                        .formatted(
                                filled
                                        ? "<Contents><Key>orders/a.csv</Key><Size>5</Size><LastModified>2024-01-01T00:00:00Z</LastModified></Contents>"
                                        : "");
            case "azureblob" ->
                "<EnumerationResults>%s</EnumerationResults>"
                        .formatted(
                                filled
                                        ? "<Blob><Name>orders/a.csv</Name><Content-Length>5</Content-Length></Blob>"
                                        : "");
            default -> filled ? FakeApi.json("{'items':[{'name':'orders/a.csv','size':'5'}]}") : "{}";
        };
    }

    @ParameterizedTest
    @ValueSource(strings = {"s3", "azureblob", "gs"})
    void aFolderIsFoundWhereOnlyItsFilesMayBeRead(String scheme) {
        try (FakeApi server = new FakeApi().answer(asked -> underPolicy(scheme, asked))) {
            assertThat(bucket(server, scheme + "://bucket/orders").ids()).containsExactly(1L);
            assertThat(bucket(server, scheme + "://bucket/empty").failure()).contains("403", "end it with /");
            assertThat(bucket(server, scheme + "://bucket/other.csv").failure())
                    .contains("other.csv", "403", "credentials");
        }
    }

    @Test
    void aBoxAppLogsInWithItsJsonOrWithItsKeyAndPassphrase() throws Exception {
        KeyPair key = new HeldCertificate.Builder().rsa2048().build().keyPair();
        String pem =
                LockedKeys.pkcs8(key.getPrivate(), PKCS8Generator.DES3_CBC, PKCS8Generator.PRF_HMACSHA1, "hushhush");
        try (BoxFake box = new BoxFake()) {
            box.put("a.csv", csv(1));
            String[] app = box.jwtSettings((RSAPublicKey) key.getPublic(), pem, "hushhush")
                    .toArray(String[]::new);
            assertThat(Rig.table(box.uri("a.csv"), "", app).ids()).containsExactly(1L);
            assertThat(Rig.table(box.uri("a.csv"), "", app)
                            .set("oauth.jwt.subject=another")
                            .failure())
                    .contains("invalid_grant")
                    .doesNotContain("dummy-client-secret");

            Rig apart = table(box, "a.csv", "oauth.params=", "oauth.jwt.key=" + pem, "oauth.jwt.key.id=dummy-key-id")
                    .set("oauth.jwt.subject=4711", "oauth.jwt.claim.box_sub_type=enterprise");
            assertThat(apart.problems()).contains("encrypted", "oauth.jwt.key.password");
            assertThat(apart.set("oauth.jwt.key.password=hushhush").ids()).containsExactly(1L);
        }
    }

    @Test
    void dropboxPathsStartAtTheTeamsSpaceOnlyWhenAskedTo() {
        try (DropboxFake dropbox = new DropboxFake()) {
            dropbox.put("Ann/Sales/a.csv", csv(1));
            List.of(2, 3, 4).forEach(id -> dropbox.put("Sales/" + id + ".csv", csv(id)));
            dropbox.joinTeam("Ann");
            assertThat(table(dropbox, "Sales").ids()).containsExactly(1L);
            assertThat(table(dropbox, "Sales", "dropbox.team.space=true").ids()).containsExactly(2L, 3L, 4L);
            assertThat(table(dropbox, "**", "dropbox.team.space=true").ids()).containsExactly(1L, 2L, 3L, 4L);
        }
    }

    @Test
    void aGoogleSheetInDropboxIsReadAsAWorkbook() throws IOException {
        try (DropboxFake dropbox = new DropboxFake()) {
            dropbox.putSheet("in/Budget.gsheet", workbook(7));
            assertThat(table(dropbox, "in/").ids()).containsExactly(7L);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aFileThatIsSampledIsFetchedOnce(int concurrency) {
        try (GcsFake gcs = new GcsFake()) {
            IntStream.rangeClosed(101, 160).forEach(id -> gcs.put("in/" + id + ".csv", csv(id)));
            Rig rig = table(gcs, "in/", "concurrency=" + concurrency);
            assertThat(rig.ids()).isEqualTo(Rig.range(101, 160));
            assertThat(gcs.requests())
                    .filteredOn(asked -> asked.param("alt") != null)
                    .hasSize(60);

            gcs.put("in/101.csv", csv(1));
            assertThat(rig.ids()).containsExactly(1L);
        }
    }

    /** The fake gives two entries a reply. */
    @ParameterizedTest
    @CsvSource({"NONE, 3", "REFUSED, 16", "SECOND_REPLY_REFUSED, 17", "GIVES_FOLDERS, 16"})
    void aBucketIsListedAtAllDepthsAtOnceOrElseFolderByFolder(GcsFake.Fault fault, long listings) {
        try (GcsFake gcs = new GcsFake()) {
            IntStream.rangeClosed(1, 6).forEach(id -> gcs.put("in/" + id + "/hour/a.csv", csv(id)));
            gcs.answerFlatListings(fault);

            assertThat(table(gcs, "in/**").ids()).isEqualTo(Rig.range(1, 6));
            assertThat(gcs.requests().stream()
                            .filter(asked -> asked.param("prefix") != null)
                            .count())
                    .isEqualTo(listings);
        }
    }

    @Test
    void theFilesOfASampleAreFetchedSideBySide() {
        try (GcsFake gcs = new GcsFake()) {
            IntStream.rangeClosed(1, 4).forEach(id -> gcs.put("in/" + id + ".csv", csv(id)));
            Rig rig = table(gcs, "in/", "concurrency=4");
            List<Long> downloadsBefore = new ArrayList<>();
            rig.fetchers = fetch -> downloadsBefore.add(gcs.requests().stream()
                    .filter(asked -> asked.param("alt") != null)
                    .count());
            assertThat(rig.ids()).isEqualTo(Rig.range(1, 4));
            // No thread takes a file, so each is offered again after every download, until its own turn.
            assertThat(downloadsBefore).containsExactly(0L, 0L, 0L, 1L, 1L, 2L);
        }
    }
}
