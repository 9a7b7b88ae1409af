package io.rowtap.source.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.engine.Rig;
import io.rowtap.servers.DebianServer;
import io.rowtap.servers.SftpStoreServer;
import io.rowtap.servers.StoreServer;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.AccessDeniedException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.sshd.common.channel.Channel;
import org.apache.sshd.common.channel.ChannelListener;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.session.SessionListener;
import org.apache.sshd.core.CoreModuleProperties;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.session.ServerSession;
import org.apache.sshd.sftp.server.FileHandle;
import org.apache.sshd.sftp.server.Handle;
import org.apache.sshd.sftp.server.SftpEventListener;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Small files come over several channels of one login, where the server allows that. */
@Timeout(60)
class SftpChannelsTest {
    private static final int FILES = 40;

    private final Set<Session> logins = ConcurrentHashMap.newKeySet();
    private final AtomicInteger furtherChannels = new AtomicInteger();

    private interface FileHook {
        void run(ServerSession login, String name) throws IOException, InterruptedException;
    }

    /** @param further is told of each channel after a login's first */
    private void watch(SshServer server, ChannelListener further) {
        server.addChannelListener(new ChannelListener() {
            @Override
            public void channelInitialized(Channel channel) {
                if (!logins.add(channel.getSession())) {
                    furtherChannels.incrementAndGet();
                    further.channelInitialized(channel);
                }
            }
        });
    }

    private SftpStoreServer beforeEachFile(FileHook hook) {
        return new SftpStoreServer((server, sftp) -> {
            watch(server, ChannelListener.EMPTY);
            sftp.addSftpEventListener(new SftpEventListener() {
                @Override
                public void opening(ServerSession login, String id, Handle handle) throws IOException {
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
    void fiveFilesAreOpenAtOnceOnEachLogin(int concurrency) {
        CountDownLatch open = new CountDownLatch(5 * concurrency);
        AtomicInteger alone = new AtomicInteger();
        try (SftpStoreServer server = beforeEachFile((login, name) -> {
            open.countDown();
            alone.addAndGet(open.await(20, TimeUnit.SECONDS) ? 0 : 1);
        })) {
            assertReadsWithoutRetry(table(server, concurrency), 1, FILES);
            assertThat(alone).hasValue(0);
            assertThat(logins).hasSize(concurrency);
            assertThat(furtherChannels).hasValue(4 * concurrency);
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
    @ValueSource(ints = {1, 3})
    void aServerWithAChannelLimitIsReadWhole(int concurrency) {
        try (SftpStoreServer server = new SftpStoreServer((ssh, sftp) -> {
            watch(ssh, ChannelListener.EMPTY);
            CoreModuleProperties.MAX_CONCURRENT_CHANNELS.set(ssh, 1);
        })) {
            assertIsAskedInTheFirstRunOnly(server, concurrency);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aServerThatHangsUpAtAFurtherChannelIsReadWhole(int concurrency) {
        ChannelListener hangUp = new ChannelListener() {
            @Override
            public void channelInitialized(Channel channel) {
                channel.getSession().close(true);
            }
        };
        try (SftpStoreServer server = new SftpStoreServer((ssh, sftp) -> watch(ssh, hangUp))) {
            assertIsAskedInTheFirstRunOnly(server, concurrency);
        }
    }

    private void assertIsAskedInTheFirstRunOnly(StoreServer server, int concurrency) {
        Rig rig = table(server, concurrency);
        assertReadsWithoutRetry(rig, 1, FILES);
        assertThat(furtherChannels.getAndSet(0)).isPositive();
        for (int id = FILES + 1; id <= 2 * FILES; id++) {
            put(server, id, 0);
        }
        assertReadsWithoutRetry(rig, FILES + 1, 2 * FILES);
        assertThat(furtherChannels).hasValue(0);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void openSshWithOneChannelIsReadWhole(int concurrency) {
        try (DebianServer server = DebianServer.openSshWith("MaxSessions 1")) {
            assertReadsWithoutRetry(table(server, concurrency), 1, FILES);
        }
    }

    @Test
    void aFileThatIsDeniedOnASharedLoginIsAskedForAlone() {
        AtomicBoolean denied = new AtomicBoolean();
        try (SftpStoreServer server = beforeEachFile((login, name) -> {
            if (furtherChannels.get() > 0 && !denied.getAndSet(true)) {
                throw new AccessDeniedException(name);
            }
        })) {
            assertReadsWithoutRetry(table(server, 1), 1, FILES);
            assertThat(denied).isTrue();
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
        CountDownLatch thirdOpened = new CountDownLatch(1);
        AtomicBoolean early = new AtomicBoolean();
        try (SftpStoreServer server = beforeEachFile((login, name) -> {
            if (name.equals("003.csv")) {
                thirdOpened.countDown();
            } else if (name.equals("002.csv")) {
                early.set(thirdOpened.await(20, TimeUnit.SECONDS));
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
            if (name.equals("001.csv")) {
                secondOpened.await();
            } else if (name.equals("002.csv")) {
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
            Rig rig = table(server, 1).set("timeout.ms=0");
            server.put("001.csv", "id,filler\nseven,x\n".getBytes(UTF_8));
            assertThat(rig.failure()).contains("seven");
            failed.countDown();
            assertThat(closed.await(20, TimeUnit.SECONDS)).isTrue();
        }
    }
}
