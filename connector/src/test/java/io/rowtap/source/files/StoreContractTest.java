package io.rowtap.source.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.Named.named;

import io.rowtap.FakeApi;
import io.rowtap.engine.Rig;
import io.rowtap.http.auth.TokenStore;
import io.rowtap.plan.Plan;
import io.rowtap.plan.Sources;
import io.rowtap.plan.TablePlan;
import io.rowtap.servers.AzuriteServer;
import io.rowtap.servers.BoxFake;
import io.rowtap.servers.DebianServer;
import io.rowtap.servers.DriveFake;
import io.rowtap.servers.DropboxFake;
import io.rowtap.servers.FtpStoreServer;
import io.rowtap.servers.GcsFake;
import io.rowtap.servers.GraphFake;
import io.rowtap.servers.LocalFolder;
import io.rowtap.servers.S3Server;
import io.rowtap.servers.SftpStoreServer;
import io.rowtap.servers.StoreServer;
import io.rowtap.source.TableSession;
import io.rowtap.storage.Entry;
import io.rowtap.storage.Store;
import io.rowtap.storage.remote.StoreSettings;
import io.rowtap.storage.remote.Stores;
import io.rowtap.token.Body;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** What every store must do. */
@ParameterizedClass
@MethodSource("servers")
class StoreContractTest {
    private static final AtomicInteger TESTS = new AtomicInteger();
    private static StoreServer server;

    private final String folder = "in " + TESTS.incrementAndGet();

    StoreContractTest(Callable<StoreServer> started) {}

    static Stream<Named<Callable<StoreServer>>> servers() {
        return Stream.of(
                named("file", LocalFolder::new),
                named("S3Proxy", S3Server::new),
                named("Azurite", AzuriteServer::new),
                named("GCS", GcsFake::new),
                named("FTP", () -> new FtpStoreServer(FtpStoreServer.Kind.PLAIN)),
                named("FTP without MLSD", () -> new FtpStoreServer(FtpStoreServer.Kind.WITHOUT_MLSD)),
                named("FTPS", () -> new FtpStoreServer(FtpStoreServer.Kind.TLS)),
                named("SFTP", SftpStoreServer::new),
                named("vsftpd", () -> new DebianServer(DebianServer.Kind.VSFTPD)),
                named("ProFTPD", () -> new DebianServer(DebianServer.Kind.PROFTPD)),
                named("Pure-FTPd", () -> new DebianServer(DebianServer.Kind.PURE_FTPD)),
                named("OpenSSH", () -> new DebianServer(DebianServer.Kind.OPENSSH)),
                named("Box", BoxFake::new),
                named("Dropbox", DropboxFake::new),
                named("Google Drive", DriveFake::new),
                named("OneDrive", () -> new GraphFake(false)),
                named("SharePoint", () -> new GraphFake(true)));
    }

    @BeforeParameterizedClassInvocation
    static void start(Callable<StoreServer> started) throws Exception {
        server = null;
        server = started.call();
    }

    @AfterParameterizedClassInvocation(injectArguments = false)
    static void stop() {
        Optional.ofNullable(server).ifPresent(StoreServer::close);
    }

    private Rig rig(String prefix) {
        Rig rig = new Rig()
                .set(server.settings().stream().map(setting -> prefix + setting).toArray(String[]::new));
        return server instanceof LocalFolder local ? rig.allow(local.root()) : rig;
    }

    private Rig table(String path, String... settings) {
        return rig("").set("table.t.uri=" + server.uri(folder + path)).set(settings);
    }

    private void put(String name, long first, long last) {
        server.put(
                folder + "/" + name,
                LongStream.rangeClosed(first, last)
                        .mapToObj(id -> id + "\n")
                        .collect(joining("", "id\n", ""))
                        .getBytes(UTF_8));
    }

    @Test
    void readsAFileAFolderAndAPatternInNameOrder() {
        put("sub/e.csv", 5, 5);
        put("d.csv", 4, 4);
        put("c.txt", 3, 3);
        put("b Å+&'#=.csv", 2, 2);
        put("a.csv", 1, 1);
        assertThat(table("/b Å+&'%23=.csv").ids()).containsExactly(2L);
        assertThat(table("", "format=csv").ids()).containsExactly(1L, 2L, 3L, 4L);
        assertThat(table("/*.csv*", "concurrency=3").ids()).containsExactly(1L, 2L, 4L);
        assertThat(table("/b *").ids()).containsExactly(2L);
        assertThat(table("/**/*.csv", "file.name.column=file", "columns=file").run())
                .last()
                .isEqualTo("{'file':'sub/e.csv'}");
    }

    @Test
    void aDeepPatternFindsEachFileOnceAndLeavesOutWhatIsNoData() {
        put("a/b/c/d.csv", 1, 1);
        put("a/b/e.csv", 2, 2);
        put("a/f.csv", 3, 3);
        put("b/g.csv", 4, 4);
        put("h.csv", 5, 5);
        put("a/_temporary/b/i.csv", 6, 6);
        put("a/.git/j.csv", 7, 7);
        put("a/b/_SUCCESS", 8, 8);

        assertThat(table("/**").ids()).isEqualTo(Rig.range(1, 5));
        assertThat(table("/**/b/*.csv").ids()).containsExactly(2L, 4L);
        assertThat(table("/a*/**/*.csv").ids()).containsExactly(1L, 2L, 3L);
        assertThat(table("/**/?/**/*.csv").ids()).containsExactly(1L, 2L, 3L, 4L);
        assertThat(table("/*/B/E*").ids()).containsExactly(2L);
        assertThat(table("/**/**").ids()).isEqualTo(Rig.range(1, 5));
        assertThat(table("/**/_temporary/**").ids()).containsExactly(6L);
    }

    @Test
    void aGeneratedRsdReadsTheSameFiles() {
        put("a.csv", 1, 2);
        Rig inferred = table("/*.csv");
        String rsd = inferred.generate();
        assertThat(rsd).contains("name=\"id\" xs:type=\"long\"");

        assertThat(inferred.set("table.t.rsd=" + rsd).ids()).containsExactly(1L, 2L);
    }

    @Test
    void laterRunsReadOnlyWhatIsNewOrChanged() {
        put("b.csv", 1, 1);
        put("c.csv", 2, 2);
        put("d.csv", 3, 3);
        Rig rig = table("/");
        rig.run();
        assertThat(rig.restart().ids()).isEmpty();
        put("a.csv", 4, 4);
        put("c.csv", 5, 5);
        server.delete(folder + "/d.csv");
        assertThat(rig.restart().ids()).containsExactly(4L, 5L);
        assertThat(rig.ids()).isEmpty();
    }

    @Test
    void aFileThatGoesBeforeItsTurnIsPassedOver() {
        assumeFalse(server instanceof DropboxFake, "Dropbox still serves the revision that was listed");
        put("a.csv", 1, 2);
        put("b.csv", 3, 3);
        put("c.csv", 4, 4);
        // With its columns declared, no file is fetched early for a sample.
        Rig rig = table("/", "concurrency=1", "table.t.rsd=" + Rig.rsd("id:long", ""))
                .onFirstBatch(() -> server.delete(folder + "/b.csv"));
        rig.fetchers = fetchAhead -> {};
        assertThat(rig.ids()).containsExactly(1L, 2L, 4L);
    }

    @Test
    void aRestartResumesWithinALargeFile() {
        put("a.csv", 1, 1);
        String filler = "," + "x".repeat(1000) + "\n";
        server.put(
                folder + "/b.csv",
                LongStream.rangeClosed(2, 9000)
                        .mapToObj(id -> id + filler)
                        .collect(joining("", "id,filler\n", ""))
                        .getBytes(UTF_8));
        Rig rig = table("/", "table.t.rsd=" + Rig.rsd("id:long", ""));
        rig.run();
        assertThat(rig.crashAfter(7000).ids()).isEqualTo(Rig.range(7001, 9000));
    }

    @Test
    void filesOfSomeMegabytesArriveWholeSideBySide() {
        String filler = "," + "x".repeat(1000) + "\n";
        for (int file = 0; file < 6; file++) {
            server.put(
                    folder + "/" + file + ".csv",
                    LongStream.rangeClosed(2500L * file + 1, 2500L * (file + 1))
                            .mapToObj(id -> id + filler)
                            .collect(joining("", "id,filler\n", ""))
                            .getBytes(UTF_8));
        }
        assertThat(table("/", "table.t.rsd=" + Rig.rsd("id:long", ""), "concurrency=6")
                        .ids())
                .isEqualTo(Rig.range(1, 15_000));
    }

    @Test
    void anExpiredTokenAndARateLimitCostNoRow() {
        put("a.csv", 1, 1);
        Rig rig = table("/");
        rig.run();
        put("b.csv", 2, 2);
        server.expireTokens();
        server.throttle(2);
        assertThat(rig.ids()).containsExactly(2L);
    }

    @Test
    void failuresNameTheirCauseAndNoSecret() {
        put("a.csv", 1, 1);
        assertThat(table("/b.csv").failure()).contains("no file or folder", "b.csv");
        assertThat(table("/nowhere").failure()).contains("no file or folder");
        if (!server.wrongCredentials().isEmpty()) {
            Rig refused = table("/").set(server.wrongCredentials().toArray(String[]::new));
            assertThat(refused.failure())
                    .contains("Check")
                    .doesNotContain(server.wrongCredentials().get(0).split("=", 2)[1]);
            assertThat(refused.waits).isEmpty();
        }
    }

    @Test
    void holdsAProfile() {
        put("sample.csv", 1, 2);
        server.put(
                folder + "/t.rsd",
                Rig.rsd("id:long", "<api:set attr='URI' value='sample.csv'/>").getBytes(UTF_8));
        Rig rig = rig("location.").set("location=" + server.uri(folder));
        if (server instanceof BoxFake && rig.config.containsKey("location.oauth.refresh.token")) {
            assertThat(rig.problems()).contains("client or jwt grant");
        } else {
            assertThat(rig.ids()).containsExactly(1L, 2L);
        }
    }

    @Test
    void takesResponsesOrSaysThatItCannot() {
        try (FakeApi api = new FakeApi().always(FakeApi.rows(1, 1))) {
            Rig rig =
                    rig("response.storage.").set("table.t.uri=" + api.url(), "response.storage=" + server.uri(folder));
            if (server.uri("").matches("(file|s3|azureblob|gs):.*")) {
                rig.run();
                assertThat(server.filesUnder(folder + "/t").values())
                        .containsExactly(FakeApi.rows(1, 1).getBytes(UTF_8));
            } else {
                assertThat(rig.problems()).contains("response.storage");
            }
        }
    }

    @Test
    void aStoreThatIsWrittenToAlsoReadsListsAndDeletes() throws IOException {
        assumeTrue(server.uri("").matches("(file|s3|azureblob|gs):.*"));
        Plan plan = rig("response.storage.")
                .set("table.t.uri=http://127.0.0.1:1/", "response.storage=" + server.uri(folder))
                .plan();
        TablePlan table = plan.tables().get(0);
        try (Sources sources = Sources.direct(plan.redactor(), TokenStore.inMemory())) {
            Stores.Location place = sources.forTable()
                    .stores()
                    .beside(
                            table.table().context(TableSession.quiet(table.settings())),
                            StoreSettings.RESPONSE_STORAGE,
                            true);
            String path = Store.inside(place.plainPath(), "state/t/");
            Store.Writer writer = place.store().writer(path);
            writer.delete("never written");
            if (server instanceof LocalFolder) {
                server.put(folder + "/state/t/.a", "the draft of a write that was cut short".getBytes(UTF_8));
            }
            for (String name : List.of("a", "b +1")) {
                writer.write(name, Body.of(Body.Label.of(name), new byte[] {0}));
                writer.write(name, Body.of(Body.Label.of(name), new byte[] {1, 2}));
            }
            try (InputStream in = place.store().file(path + "a").open()) {
                assertThat(in).hasBinaryContent(new byte[] {1, 2});
            }
            Entry.Lister files = ((Entry.Folder) place.store().find(path).orElseThrow()).lister();
            assertThat(files.list("")).extracting(Entry::name).containsExactlyInAnyOrder("a", "b +1");

            writer.delete("b +1");
            writer.delete("b +1");
            assertThat(place.store().find(path + "b +1")).isEmpty();
            assertThat(files.list("")).extracting(Entry::name).containsExactly("a");
            assertThat(server.filesUnder(folder)).containsOnlyKeys(folder + "/state/t/a");
        }
    }
}
