package io.rowtap.source.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rowtap.engine.Rig;
import io.rowtap.servers.DebianServer;
import io.rowtap.servers.SftpStoreServer;
import io.rowtap.servers.StoreServer;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.AccessDeniedException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.session.SessionListener;
import org.apache.sshd.server.channel.ChannelSession;
import org.apache.sshd.server.session.ServerSession;
import org.apache.sshd.sftp.common.SftpConstants;
import org.apache.sshd.sftp.server.FileHandle;
import org.apache.sshd.sftp.server.Handle;
import org.apache.sshd.sftp.server.SftpEventListener;
import org.apache.sshd.sftp.server.SftpSubsystem;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Small files come side by side over one login, where the server allows that. */
@Timeout(60)
class SftpTransfersTest {
    private static final int FILES = 40;

    private final Set<Session> logins = ConcurrentHashMap.newKeySet();

    private interface FileHook {
        void run(ServerSession login, String name) throws IOException, InterruptedException;
    }

    private enum Refusal {
        FAILS,
        DENIES,
        HANGS_UP
    }

    /** The server answers a login's requests one by one, so only their arrival shows how many are under way. */
    private abstract static class OpenWatcher extends SftpSubsystem {
        OpenWatcher(ChannelSession channel, SftpSubsystemFactory sftp) {
            super(channel, sftp);
        }

        abstract void askedFor(ServerSession login);

        /** @param open how many files the login has open already */
        abstract void opening(int open) throws IOException, InterruptedException;

        @Override
        public int data(ChannelSession channel, byte[] request, int start, int length) throws IOException {
            if (request[start + Integer.BYTES] == SftpConstants.SSH_FXP_OPEN) {
                askedFor(getServerSession());
            }
            return super.data(channel, request, start, length);
        }

        @Override
        protected String doOpen(int id, String path, int flags, int access, Map<String, Object> attributes)
                throws IOException {
            try {
                opening(handles.size());
            } catch (InterruptedException e) {
                throw new InterruptedIOException();
            }
            return super.doOpen(id, path, flags, access, attributes);
        }
    }

    private SftpStoreServer beforeEachFile(FileHook hook) {
        return new SftpStoreServer((server, sftp) -> {
            sftp.addSftpEventListener(new SftpEventListener() {
                @Override
                public void opening(ServerSession login, String id, Handle handle) throws IOException {
                    logins.add(login);
                    try {
                        if (handle instanceof FileHandle) {
                            hook.run(login, handle.getFile().getFileName().toString());
                        }
                    } catch (InterruptedException e) {
                        throw new InterruptedIOException();
                    }
                }
            });
        });
    }

    private static void put(StoreServer server, int id, int filler) {
        server.put("%03d.csv".formatted(id), ("id,filler\n" + id + ",x" + "x".repeat(filler) + "\n").getBytes(UTF_8));
    }

    private static Rig table(StoreServer server, int concurrency) {
        for (int id = 1; id <= FILES; id++) {
            put(server, id, 0);
        }
        return Rig.table(server.uri(""), "id:long", "concurrency=" + concurrency)
                .set(server.settings().toArray(String[]::new));
    }

    private static void assertReadsWithoutRetry(Rig rig, int first, int last) {
        assertThat(rig.ids()).isEqualTo(Rig.range(first, last));
        assertThat(rig.waits).as("only the wait for new files").isSubsetOf(Duration.ofSeconds(3));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void fiveFilesAreAskedForAtOnceOnEachLogin(int concurrency) {
        CountDownLatch asked = new CountDownLatch(5 * concurrency);
        AtomicInteger alone = new AtomicInteger();
        try (SftpStoreServer server = SftpStoreServer.with((channel, sftp) -> new OpenWatcher(channel, sftp) {
            @Override
            void askedFor(ServerSession login) {
                logins.add(login);
                asked.countDown();
            }

            @Override
            void opening(int open) throws InterruptedException {
                alone.addAndGet(asked.await(20, TimeUnit.SECONDS) ? 0 : 1);
            }
        })) {
            assertReadsWithoutRetry(table(server, concurrency), 1, FILES);
            assertThat(alone).hasValue(0);
            assertThat(logins).hasSize(concurrency);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void largeFilesAmongSmallOnesTakeNoMoreLogins(int concurrency) {
        try (SftpStoreServer server = beforeEachFile((login, name) -> {})) {
            Rig rig = table(server, concurrency);
            List.of(1, 9, 10, 30).forEach(id -> put(server, id, 300_000));
            assertReadsWithoutRetry(rig, 1, FILES);
            assertThat(logins).hasSizeLessThanOrEqualTo(concurrency);
        }
    }

    @ParameterizedTest
    @CsvSource({"1,FAILS", "3,FAILS", "1,DENIES", "3,DENIES", "1,HANGS_UP", "3,HANGS_UP"})
    void aServerThatOpensOneFileAtATimeIsReadWholeAndAskedForMoreInTheFirstRunOnly(int concurrency, Refusal refusal) {
        AtomicInteger refusals = new AtomicInteger();
        CountDownLatch asked = new CountDownLatch(concurrency + 1);
        try (SftpStoreServer server = SftpStoreServer.with((channel, sftp) -> new OpenWatcher(channel, sftp) {
            @Override
            void askedFor(ServerSession login) {
                asked.countDown();
            }

            @Override
            void opening(int open) throws IOException, InterruptedException {
                asked.await();
                if (open > 0) {
                    refusals.incrementAndGet();
                    if (refusal == Refusal.HANGS_UP) {
                        getServerSession().close(true);
                    }
                    throw refusal == Refusal.DENIES ? new AccessDeniedException("busy") : new IOException("busy");
                }
            }
        })) {
            Rig rig = table(server, concurrency);
            assertReadsWithoutRetry(rig, 1, FILES);
            assertThat(refusals.getAndSet(0)).isPositive();
            for (int id = FILES + 1; id <= 2 * FILES; id++) {
                put(server, id, 0);
            }
            assertReadsWithoutRetry(rig, FILES + 1, 2 * FILES);
            assertThat(refusals).hasValue(0);
        }
    }

    @Test
    void everyFileAndFolderIsClosedBeforeItsLoginEnds() {
        AtomicInteger released = new AtomicInteger();
        AtomicInteger ended = new AtomicInteger();
        try (SftpStoreServer server = SftpStoreServer.with((channel, sftp) -> new SftpSubsystem(channel, sftp) {
            @Override
            protected void doClose(int id, String handle) throws IOException {
                super.doClose(id, handle);
                released.addAndGet(getServerSession().isOpen() ? 1 : 0);
            }

            @Override
            protected void closeAllHandles() {
                super.closeAllHandles();
                ended.incrementAndGet();
            }
        })) {
            assertReadsWithoutRetry(table(server, 1), 1, FILES);
            await().until(() -> ended.get() == 1);
            // The folder is listed twice, as its files are new.
            assertThat(released).hasValue(FILES + 2);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void openSshWithOneChannelIsReadWhole(int concurrency) {
        try (DebianServer server = DebianServer.openSshWith("MaxSessions 1")) {
            assertReadsWithoutRetry(table(server, concurrency), 1, FILES);
        }
    }

    @Test
    void aFileThatIsAlwaysDeniedFailsTheTable() {
        try (SftpStoreServer server = beforeEachFile((login, name) -> {
            if (name.equals("020.csv")) {
                throw new AccessDeniedException(name);
            }
        })) {
            assertThat(table(server, 1).failure()).contains("does not let reader read /020.csv");
        }
    }

    @Test
    void aSmallFileThatGrowsOrGoesBeforeItsTurnIsReadAsItIsThen() {
        try (SftpStoreServer server = beforeEachFile((login, name) -> {})) {
            Rig rig = table(server, 1).onFirstBatch(() -> {
                server.put("030.csv", "id,filler\n30,x\n300,x\n".getBytes(UTF_8));
                server.delete("035.csv");
            });
            assertThat(rig.ids())
                    .hasSize(FILES)
                    .containsSequence(29L, 30L, 300L, 31L)
                    .doesNotContain(35L);
        }
    }

    @Test
    void aFileThatFoundNoThreadIsStillFetchedAhead() {
        CountDownLatch asked = new CountDownLatch(3);
        AtomicBoolean early = new AtomicBoolean();
        AtomicInteger opened = new AtomicInteger();
        try (SftpStoreServer server = SftpStoreServer.with((channel, sftp) -> new OpenWatcher(channel, sftp) {
            @Override
            void askedFor(ServerSession login) {
                asked.countDown();
            }

            @Override
            void opening(int open) throws InterruptedException {
                if (opened.incrementAndGet() == 2) {
                    early.set(asked.await(20, TimeUnit.SECONDS));
                }
            }
        })) {
            Rig rig = table(server, 1);
            Executor threads = rig.fetchers;
            AtomicInteger offers = new AtomicInteger();
            rig.fetchers = fetch -> {
                if (offers.incrementAndGet() > 4) {
                    threads.execute(fetch);
                }
            };
            assertReadsWithoutRetry(rig, 1, FILES);
            assertThat(early).isTrue();
        }
    }

    @Test
    void aLoginThatIsStillInUseWhenAReadFailsIsClosedAfterwards() throws InterruptedException {
        CountDownLatch secondOpened = new CountDownLatch(1);
        CountDownLatch failed = new CountDownLatch(1);
        CountDownLatch closed = new CountDownLatch(1);
        try (SftpStoreServer server = beforeEachFile((login, name) -> {
            if (name.equals("002.csv")) {
                login.addSessionListener(new SessionListener() {
                    @Override
                    public void sessionClosed(Session session) {
                        closed.countDown();
                    }
                });
                secondOpened.countDown();
                failed.await();
            }
        })) {
            put(server, 2, 0);
            server.put("001.csv", "id,filler\nseven,x\n".getBytes(UTF_8));
            Rig rig = Rig.table(server.uri(""), "id:long", "concurrency=2", "timeout.ms=0")
                    .set(server.settings().toArray(String[]::new));
            Executor threads = rig.fetchers;
            rig.fetchers = fetch -> {
                threads.execute(fetch);
                await().until(() -> secondOpened.getCount() == 0);
            };
            assertThat(rig.failure()).contains("seven");
            failed.countDown();
            assertThat(closed.await(20, TimeUnit.SECONDS)).isTrue();
        }
    }
}
