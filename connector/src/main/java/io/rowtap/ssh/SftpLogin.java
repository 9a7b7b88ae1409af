package io.rowtap.ssh;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.hierynomus.sshj.sftp.RemoteResourceSelector;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import net.schmizz.concurrent.Promise;
import net.schmizz.sshj.sftp.FileAttributes;
import net.schmizz.sshj.sftp.OpenMode;
import net.schmizz.sshj.sftp.PacketType;
import net.schmizz.sshj.sftp.RemoteDirectory;
import net.schmizz.sshj.sftp.RemoteResourceInfo;
import net.schmizz.sshj.sftp.Request;
import net.schmizz.sshj.sftp.Response;
import net.schmizz.sshj.sftp.Response.StatusCode;
import net.schmizz.sshj.sftp.SFTPEngine;
import net.schmizz.sshj.sftp.SFTPException;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** An SSH connection with one SFTP channel, on which several threads may have requests under way. */
public final class SftpLogin {
    private static final int LAST_REPLY_MS = 5000;

    private final SshConnection ssh;
    private final SFTPEngine sftp;
    private final AtomicInteger reading = new AtomicInteger();
    private volatile boolean shared;
    private volatile @Nullable Promise<Response, SFTPException> lastClose;

    /** @param timeoutMs for each reply; 0 for none */
    SftpLogin(SshConnection ssh, SFTPEngine sftp, int timeoutMs) {
        this.ssh = ssh;
        this.sftp = sftp;
        sftp.setTimeoutMs(timeoutMs);
    }

    /** {@code UNKNOWN} unless the failure is the server's reply. */
    public static StatusCode statusOf(IOException e) {
        return e instanceof SFTPException failure ? failure.getStatusCode() : StatusCode.UNKNOWN;
    }

    /** Makes the library's timeout the one that all other connections have. */
    public static IOException plainly(IOException e) {
        return e.getCause() instanceof TimeoutException ? new SocketTimeoutException() : e;
    }

    public String home() throws IOException {
        return sftp.canonicalize(".");
    }

    public FileAttributes stat(String path) throws IOException {
        return sftp.stat(path);
    }

    /** Without {@code .} and {@code ..}. */
    public List<RemoteResourceInfo> list(String folder) throws IOException {
        byte[] handle = handleOf(sftp.newRequest(PacketType.OPENDIR).putString(folder, ssh.getRemoteCharset()));
        List<RemoteResourceInfo> entries = new RemoteDirectory(sftp, folder, handle).scan(RemoteResourceSelector.ALL);
        release(handle);
        return entries;
    }

    public InputStream open(String path, long size) throws IOException {
        byte[] handle = handleOf(sftp.newRequest(PacketType.OPEN)
                .putString(path, ssh.getRemoteCharset())
                .putUInt32(OpenMode.toMask(Set.of(OpenMode.READ)))
                .putFileAttributes(FileAttributes.EMPTY));
        return new SftpDownload(sftp, handle, size, () -> release(handle));
    }

    private byte[] handleOf(Request open) throws IOException {
        Response reply = sftp.request(open).retrieve(sftp.getTimeoutMs(), MILLISECONDS);
        return reply.ensurePacketTypeIs(PacketType.HANDLE).readBytes();
    }

    /** Does not wait for the reply, which says nothing of what was read. */
    private synchronized void release(byte[] handle) throws IOException {
        lastClose = sftp.request(sftp.newRequest(PacketType.CLOSE).putString(handle));
    }

    /** Gives one byte more if the file has grown. A failure that is no reply of the server ends the login. */
    public byte[] read(String path, int size) throws IOException {
        if (reading.incrementAndGet() > 1) {
            shared = true;
        }
        try (InputStream in = open(path, size)) {
            return in.readNBytes(size + 1);
        } catch (IOException e) {
            if (statusOf(e) == StatusCode.UNKNOWN) {
                IOUtils.closeQuietly(ssh);
            }
            throw e;
        } finally {
            reading.decrementAndGet();
        }
    }

    /** Whether it has ever had two files open. */
    public boolean isShared() {
        return shared;
    }

    public boolean isFit() {
        return ssh.isConnected() && sftp.getSubsystem().isOpen();
    }

    /** Lets the server close the last file first, or its log would show a broken transfer. The caller does not wait for that. */
    public void close() {
        Promise<Response, SFTPException> awaited = lastClose;
        if (awaited == null || awaited.isFulfilled()) {
            IOUtils.closeQuietly(ssh);
            return;
        }
        Closeable await = () -> awaited.tryRetrieve(LAST_REPLY_MS, MILLISECONDS);
        Thread leaving = new Thread(() -> IOUtils.closeQuietly(await, ssh), "rowtap-sftp-logout");
        leaving.setDaemon(true);
        leaving.start();
    }
}
