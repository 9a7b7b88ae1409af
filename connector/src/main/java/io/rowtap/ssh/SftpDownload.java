package io.rowtap.ssh;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import net.schmizz.concurrent.Promise;
import net.schmizz.sshj.sftp.PacketType;
import net.schmizz.sshj.sftp.Request;
import net.schmizz.sshj.sftp.Response;
import net.schmizz.sshj.sftp.SFTPEngine;
import net.schmizz.sshj.sftp.SFTPException;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of an open file, which are asked for well before they are read. The library's own streams take a further round trip
 * each to find the end and to close, and ask for pieces of whatever length their reader happens to want.
 */
final class SftpDownload extends InputStream {
    /** The most that every server must give in one reply. */
    private static final int PIECE = 32 << 10;

    /** A server that gives less is asked for less, down to this. */
    private static final int SHORTEST_PIECE = 4 << 10;

    /** 4 MB. No more than that comes in a round trip, unless the reader asks for more at once. */
    private static final int PIECES_AHEAD = 128;

    private record AskedPiece(long start, int length, Promise<Response, SFTPException> reply) {}

    private final SFTPEngine sftp;
    private final byte[] handle;
    private final Closeable release;
    private final Deque<AskedPiece> asked = new ArrayDeque<>();

    /** One piece is asked for from here on, which shows whether the file does end here. */
    private long expectedEnd;

    private long nextStart;
    private int pieceLength = PIECE;
    private ByteBuffer arrived = ByteBuffer.allocate(0);
    private boolean ended;
    private @Nullable IOException failure;
    private boolean closed;

    /** @param release closes the handle */
    SftpDownload(SFTPEngine sftp, byte[] handle, long size, Closeable release) {
        this.sftp = sftp;
        this.handle = handle;
        this.expectedEnd = Math.max(size, 0);
        this.release = release;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, into.length);
        if (length > 0 && !arrived.hasRemaining() && !nextPiece(length)) {
            return -1;
        }
        int count = Math.min(length, arrived.remaining());
        arrived.get(into, offset, count);
        return count;
    }

    /** False at the end of the file. A failure lasts, so that no later read passes over the piece that is missing. */
    private boolean nextPiece(int wanted) throws IOException {
        if (closed || failure != null) {
            throw new IOException("the transfer has been broken off");
        }
        if (!ended) {
            try {
                askAhead(Math.max(PIECES_AHEAD, wanted / PIECE));
                receive(asked.removeFirst());
            } catch (IOException e) {
                failure = SftpLogin.plainly(e);
                throw failure;
            }
        }
        return !ended;
    }

    private void askAhead(int pieces) throws IOException {
        while (asked.size() < pieces && nextStart <= expectedEnd) {
            long left = expectedEnd - nextStart;
            int length = left == 0 ? pieceLength : (int) Math.min(left, pieceLength);
            asked.addLast(ask(nextStart, length));
            nextStart += length;
        }
    }

    private AskedPiece ask(long start, int length) throws IOException {
        Request read = sftp.newRequest(PacketType.READ)
                .putString(handle)
                .putUInt64(start)
                .putUInt32(length);
        return new AskedPiece(start, length, sftp.request(read));
    }

    private void receive(AskedPiece piece) throws IOException {
        Response reply = piece.reply.retrieve(sftp.getTimeoutMs(), MILLISECONDS);
        if (reply.getType() == PacketType.STATUS) {
            reply.ensureStatusIs(Response.StatusCode.EOF);
            ended = true;
            return;
        }
        int length = reply.ensurePacketTypeIs(PacketType.DATA).readUInt32AsInt();
        if (length < 0 || length > Math.min(piece.length, reply.available())) {
            throw new IOException("the server has sent a broken piece of the file");
        }
        arrived = ByteBuffer.wrap(reply.array(), reply.rpos(), length);
        ended = length == 0;
        if (piece.start >= expectedEnd) {
            expectedEnd = Long.MAX_VALUE;
        }
        if (!ended && length < piece.length) {
            asked.addFirst(ask(piece.start + length, piece.length - length));
            pieceLength = Math.min(pieceLength, Math.max(length, SHORTEST_PIECE));
        }
    }

    /** Throws if the login may be lost. The library has one exception for that, which a failed read may have thrown already. */
    @Override
    public void close() throws IOException {
        if (!closed) {
            closed = true;
            asked.clear();
            try {
                release.close();
            } catch (IOException lost) {
                failure = lost;
            }
        }
        if (failure != null) {
            throw new IOException(failure.getMessage(), failure);
        }
    }
}
