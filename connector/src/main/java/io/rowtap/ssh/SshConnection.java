package io.rowtap.ssh;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.rowtap.LocatedException;
import io.rowtap.RowtapException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.charset.Charset;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.schmizz.sshj.SSHClient;
import net.schmizz.sshj.connection.ConnectionException;
import net.schmizz.sshj.connection.channel.direct.Session;
import net.schmizz.sshj.connection.channel.direct.SessionChannel;
import net.schmizz.sshj.sftp.SFTPEngine;
import net.schmizz.sshj.transport.TransportException;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Reaches an SSH server, logs in and starts SFTP, or says why it cannot. */
public final class SshConnection extends SSHClient {
    /** SFTP sends only what it is asked for, so the server need not wait for leave to send more. */
    private static final int WINDOW = 1 << 30;

    private static final Pattern MISMATCH = Pattern.compile(
            "Unable to reach a settlement of [^:]*: \\[(?<ours>.*?)(, ext-info-c.*)?\\] and \\[(?<theirs>.*)\\]");

    private final String server;
    private final HostKeys known;

    /** Why it ended. The library's thread may know that before the caller has begun to wait for it. */
    private volatile @Nullable String end;

    /**
     * @param server its address, for messages
     * @param hostKeys the text that names those which are trusted
     * @param names how the server's file names become text
     * @param timeoutMs for all of {@link #startSftp}
     */
    public SshConnection(String server, String hostKeys, Charset names, int timeoutMs) {
        super(new SshConfig());
        this.server = server;
        this.known = new HostKeys(hostKeys);
        setRemoteCharset(names);
        addHostKeyVerifier(known);
        setConnectTimeout(timeoutMs);
        conn.setWindowSize(WINDOW);
        trans.setDisconnectListener((reason, message) -> end = message);
    }

    @Override
    protected void onConnect() throws IOException {
        getSocket().setTcpNoDelay(true);
        super.onConnect();
    }

    /** Throws a {@link LocatedException} for what a retry cannot mend. After any failure it is closed. */
    public SftpLogin startSftp(String host, int port, SshCredentials credentials, int replyTimeoutMs)
            throws IOException {
        // The library would wait for ever for the first words of SSH and of SFTP.
        CompletableFuture<Void> inTime = new CompletableFuture<Void>().orTimeout(getConnectTimeout(), MILLISECONDS);
        var unused = inTime.exceptionally(late -> {
            IOUtils.closeQuietly(getSocket());
            return null;
        });
        try {
            connect(host, port);
            if (!credentials.logIn(this)) {
                throw refusedLogin(credentials);
            }
            return new SftpLogin(this, new SFTPEngine(this).init(), replyTimeoutMs);
        } catch (IOException | RuntimeException e) {
            String said = Objects.requireNonNullElse(end, RowtapException.describe(e));
            IOUtils.closeQuietly(this);
            throw inTime.isDone() ? new SocketTimeoutException() : failure(e, said, credentials);
        } finally {
            inTime.complete(null);
        }
    }

    @Override
    public Session startSession() throws ConnectionException, TransportException {
        SessionChannel channel = new SftpChannel(conn, getRemoteCharset());
        channel.open();
        return channel;
    }

    /** Throws what a retry cannot mend, and returns the rest. */
    private IOException failure(Exception e, String said, SshCredentials credentials) {
        Matcher mismatch = MISMATCH.matcher(said);
        if (e instanceof LocatedException refusal) {
            throw refusal;
        } else if (known.refused() != null) {
            throw new LocatedException(
                    server + " has the host key " + known.refused()
                            + ", which sftp.host.key does not name. Ask the server's operator whether it is right, and then set it");
        } else if (said.matches("(?is).*too many authentication.*")) {
            throw refusedLogin(credentials);
        } else if (Stream.of(SshConfig.WEAK_GROUP, SshPassword.UNANSWERED, SftpChannel.REFUSED)
                .anyMatch(said::startsWith)) {
            throw new LocatedException(server + " " + said);
        } else if (mismatch.matches()) {
            throw new LocatedException(server + " has no secure algorithm in common with Rowtap. It offers "
                    + RowtapException.excerpt(mismatch.group("theirs")) + ". Ask its operator to add one of "
                    + mismatch.group("ours"));
        } else if (said.startsWith("Indicated packet length")) {
            throw new LocatedException(
                    server
                            + " answers with text in place of SFTP, as when the user's shell prints a greeting or refuses logins. Ask its operator");
        }
        return new IOException(said, e);
    }

    private LocatedException refusedLogin(SshCredentials credentials) {
        return new LocatedException(server + " refused the login. " + credentials.advice());
    }
}
