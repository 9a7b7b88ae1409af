package io.rowtap.source.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.engine.Rig;
import io.rowtap.servers.DebianServer;
import io.rowtap.servers.SftpStoreServer;
import io.rowtap.servers.StoreServer;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.apache.sshd.sftp.server.SftpSubsystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file is asked for in many pieces at once, and must arrive as it is. */
@Timeout(60)
class SftpDownloadTest {
    private static final int PIECE = 32 << 10;

    /** More than is read before the first row leaves. */
    private static final int LARGE = 10 << 20;

    private interface ReadHook {
        /** Gives how many bytes the server is to send at most. */
        int before(long offset, int length) throws IOException, InterruptedException;
    }

    private static SftpStoreServer server(ReadHook hook) {
        return SftpStoreServer.with((channel, sftp) -> new SftpSubsystem(channel, sftp) {
            @Override
            protected int doRead(
                    int id, String handle, long offset, int length, byte[] into, int at, AtomicReference<Boolean> end)
                    throws IOException {
                try {
                    return super.doRead(id, handle, offset, hook.before(offset, length), into, at, end);
                } catch (InterruptedException e) {
                    throw new InterruptedIOException();
                }
            }
        });
    }

    /** Each is 100 bytes long, and has its id at both ends. */
    private static String lines(long first, long last) {
        return LongStream.rangeClosed(first, last)
                .mapToObj(id -> String.format("%1$7d,%2$s,%1$7d\n", id, "x".repeat(83)))
                .collect(joining());
    }

    /** Writes a file of just so many bytes, and gives the number of its rows. */
    private static long put(StoreServer server, int size) {
        String header = "id,filler,again\n";
        int rows = (size - header.length()) / 100;
        String table = header + lines(1, rows);
        server.put("a.csv", (table + "\n".repeat(size - table.length())).getBytes(UTF_8));
        return rows;
    }

    private static Rig table(StoreServer server) {
        return Rig.table(server.uri("a.csv"), "id:long again:long")
                .set(server.settings().toArray(String[]::new));
    }

    private static void assertReads(Rig rig, long rows) {
        List<String> expected = LongStream.rangeClosed(1, rows)
                .mapToObj(id -> "{'id':" + id + ",'again':" + id + "}")
                .toList();
        assertThat(rig.run()).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(ints = {116, PIECE - 1, PIECE, PIECE + 1, 8 * PIECE, 8 * PIECE + 1, 129 * PIECE, 8 << 20, LARGE})
    void aFileTakesOneReadForEachPieceAndOneForItsEnd(int size) {
        AtomicInteger reads = new AtomicInteger();
        try (SftpStoreServer server = server((offset, length) -> {
            reads.incrementAndGet();
            return length;
        })) {
            assertReads(table(server), put(server, size));
            assertThat(reads).hasValue((size + PIECE - 1) / PIECE + 1);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void repliesOfAnyLengthMakeTheSameFile(int seed) {
        Random random = new Random(seed);
        int size = 116 + random.nextInt(seed % 2 == 0 ? LARGE : 8 * PIECE);
        try (SftpStoreServer server =
                server((offset, length) -> random.nextBoolean() ? length : 1 + random.nextInt(length))) {
            Rig rig = table(server);
            assertReads(rig, put(server, size));
            assertThat(rig.bytesRead()).isEqualTo(size);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {PIECE, 20 * PIECE})
    void aFileThatGrowsOnceItIsOpenIsReadAgain(int size) {
        AtomicReference<ReadHook> grow = new AtomicReference<>();
        try (SftpStoreServer server =
                server((offset, length) -> grow.getAndSet((later, all) -> all).before(offset, length))) {
            long rows = put(server, size);
            grow.set((offset, length) -> {
                Files.writeString(server.local("a.csv"), lines(rows + 1, rows + 1000), APPEND);
                return length;
            });
            assertReads(table(server), rows + 1000);
        }
    }

    @Test
    void aPieceThatTheServerCannotReadIsNotPassedOver() {
        try (SftpStoreServer server = server((offset, length) -> {
            if (offset == 300L * PIECE) {
                throw new IOException("bad disk");
            }
            return length;
        })) {
            put(server, LARGE);
            Rig rig = table(server);
            assertThat(rig.failure()).contains("a.csv");
            List<Long> ids = Rig.idsOf(rig.topic("c.t"));
            assertThat(ids).isNotEmpty().hasSizeLessThan(300 * PIECE / 100).isEqualTo(Rig.range(1, ids.size()));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {PIECE, 20 * PIECE})
    void aLoginThatFallsSilentIsReplaced(int size) {
        AtomicBoolean first = new AtomicBoolean(true);
        CountDownLatch never = new CountDownLatch(1);
        try (SftpStoreServer server = server((offset, length) -> {
            if (first.getAndSet(false)) {
                never.await();
            }
            return length;
        })) {
            Rig rig = table(server).set("timeout.ms=2000");
            assertReads(rig, put(server, size));
            assertThat(first).isFalse();
        }
    }

    @Test
    void openSshMayChangeItsKeysInTheMiddleOfAFile() {
        try (DebianServer server = DebianServer.openSshWith("RekeyLimit 512K")) {
            Rig rig = table(server);
            assertReads(rig, put(server, LARGE));
            assertThat(rig.waits).as("only the wait for new files").isSubsetOf(Duration.ofSeconds(3));
        }
    }

    @Test
    void aTimeAfter2038IsNotTakenForOneBefore1970() throws IOException {
        try (DebianServer server = new DebianServer(DebianServer.Kind.OPENSSH)) {
            put(server, 116);
            Files.setLastModifiedTime(server.local("a.csv"), FileTime.from(Instant.parse("2040-01-01T00:00:00Z")));
            Rig rig = Rig.table(server.uri("a.csv"), "", "file.time.column=at")
                    .set(server.settings().toArray(String[]::new));
            assertThat(rig.run()).singleElement().asString().contains("2040-01-01");
        }
    }
}
