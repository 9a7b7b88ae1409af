package io.rowtap.storage.remote;

import com.jcraft.jsch.ChannelSftp;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.Session;
import com.jcraft.jsch.SftpException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/** An SSH session with its SFTP channels. Each channel does one thing at a time. */
final class SftpLogin {
    /** Each takes 32 KB of a further channel's buffer, and a small file gains little from more. */
    private static final int FURTHER_READS = 4;

    /** The library waits it out if the server hangs up, and a table can do without a further channel. */
    private static final int FURTHER_TIMEOUT_MS = 3000;

    /** For whoever has the login alone. */
    final ChannelSftp first;

    private final Session ssh;

    private final Deque<ChannelSftp> free = new ConcurrentLinkedDeque<>();
    private volatile boolean shared;

    /** @param reads how many the first channel may have under way */
    SftpLogin(Session ssh, int reads, int timeoutMs) throws JSchException {
        this.ssh = ssh;
        this.first = open(reads, timeoutMs);
        free.push(first);
    }

    private ChannelSftp open(int reads, int timeoutMs) throws JSchException {
        ChannelSftp sftp = (ChannelSftp) ssh.openChannel("sftp");
        if (sftp == null) {
            throw new JSchException("the server has hung up");
        }
        sftp.setBulkRequests(reads);
        sftp.connect(timeoutMs);
        sftp.setFilenameEncoding(RawNames.CHARSET);
        return sftp;
    }

    /** Reads up to so many bytes of a file, on a further channel if all are busy. One that fails is closed. */
    byte[] read(String quotedPath, int most) throws IOException, SftpException {
        ChannelSftp sftp = freeChannel();
        byte[] content;
        try (InputStream in = sftp.get(quotedPath)) {
            content = in.readNBytes(most);
        } catch (IOException | SftpException | RuntimeException e) {
            sftp.disconnect();
            throw e;
        }
        free.push(sftp);
        return content;
    }

    private ChannelSftp freeChannel() throws IOException {
        ChannelSftp sftp = free.poll();
        if (sftp != null) {
            return sftp;
        }
        shared = true;
        try {
            return open(FURTHER_READS, FURTHER_TIMEOUT_MS);
        } catch (JSchException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Whether the server has been asked for a further channel. */
    boolean isShared() {
        return shared;
    }

    boolean isFit() {
        return first.isConnected();
    }

    void close() {
        ssh.disconnect();
    }
}
