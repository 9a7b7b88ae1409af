package io.rowtap.storage.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.jcraft.jsch.ChannelSftp;
import com.jcraft.jsch.JSch;
import com.jcraft.jsch.JSchAlgoNegoFailException;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.Session;
import com.jcraft.jsch.SftpATTRS;
import com.jcraft.jsch.SftpException;
import io.rowtap.LocatedException;
import io.rowtap.RowtapException;
import io.rowtap.http.auth.AuthSettings;
import io.rowtap.retry.RetriableSourceException;
import io.rowtap.settings.Settings;
import io.rowtap.source.ReplyBudget;
import io.rowtap.source.SourceContext;
import io.rowtap.storage.Entry;
import io.rowtap.storage.Store;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** SFTP, by password or key, from a server whose host key the settings name. */
final class SftpStore extends ServerStore<SftpLogin> {
    /** Of 32 KB each. No more than these can come in one round trip, and they just fill the library's window. */
    private static final int READS_IN_FLIGHT = 64;

    /** Those reads take a buffer of 2 MB, so further connections have fewer. */
    private static final int FAST_CONNECTIONS = 4;

    private static final int FEWER_READS = 16;

    private final AtomicInteger connections = new AtomicInteger();
    private final Settings settings;
    private final String user;
    private final SharedLogins shared;

    SftpStore(Access access) {
        super(access, 22);
        this.settings = access.settings();
        this.user = login != null ? login : settings.get(AuthSettings.USER);
        this.shared =
                new SharedLogins(this, settings.get(SourceContext.CONCURRENCY).steady());
        // A key that cannot be read should show in validation.
        identity();
    }

    private JSch identity() {
        JSch ssh = new JSch();
        settings.find(StoreSettings.SFTP_KEY).ifPresent(key -> {
            try {
                var passphrase = settings.find(StoreSettings.SFTP_KEY_PASSWORD).map(text -> text.getBytes(UTF_8));
                ssh.addIdentity("key", key.replace("\\n", "\n").getBytes(UTF_8), null, passphrase.orElse(null));
            } catch (JSchException e) {
                throw settings.mistake(
                        StoreSettings.SFTP_KEY,
                        "it is no private key in PEM, OpenSSH or PuTTY form, or sftp.private.key.password does not open it. "
                                + "An EC key must hold its public part, which Java's PKCS #8 lacks: ssh-keygen -p -f FILE adds that");
            }
        });
        return ssh;
    }

    @Override
    SftpLogin connect() throws IOException {
        HostKeys known = new HostKeys(settings.find(StoreSettings.SFTP_HOST_KEY).orElse(""));
        Session ssh = null;
        int place = connections.incrementAndGet();
        try {
            ssh = identity().getSession(user, host, port);
            ssh.setHostKeyRepository(known);
            ssh.setConfig("StrictHostKeyChecking", "yes");
            ssh.setConfig("PreferredAuthentications", "publickey,password,keyboard-interactive");
            ssh.setConfig("server_host_key", known.preferring(ssh.getConfig("server_host_key")));
            ssh.setDaemonThread(true);
            if (password != null) {
                ssh.setPassword(password.getBytes(UTF_8));
            }
            ssh.setTimeout(timeoutMs);
            ssh.connect(connectTimeoutMs);
            return new SftpLogin(ssh, place <= FAST_CONNECTIONS ? READS_IN_FLIGHT : FEWER_READS, connectTimeoutMs);
        } catch (JSchException e) {
            connections.decrementAndGet();
            if (ssh != null) {
                ssh.disconnect();
            }
            throw failure(e, known);
        }
    }

    /** Throws what a retry cannot mend, and returns the rest. */
    private IOException failure(JSchException e, HostKeys known) {
        String said = RowtapException.describe(e);
        if (known.refused() != null) {
            throw new LocatedException(
                    server + " has the host key " + known.refused()
                            + ", which sftp.host.key does not name. Ask the server's operator whether it is right, and then set it");
        } else if (said.matches("(?is)auth (fail|cancel).*|.*too many authentication.*|userauth fail.*")) {
            throw new LocatedException(server + " refused the login. Check user, and password or sftp.private.key");
        } else if (e instanceof JSchAlgoNegoFailException) {
            throw new LocatedException(
                    server + " has no secure algorithm in common with Rowtap: " + RowtapException.excerpt(said));
        }
        return new IOException(e.getMessage(), e);
    }

    @Override
    void disconnect(SftpLogin connection) {
        connections.decrementAndGet();
        connection.close();
    }

    private interface SftpCall<T> {
        T run(String quotedPath) throws SftpException;
    }

    private <T> T run(String path, SftpCall<T> command) throws IOException {
        try {
            return command.run(quoted(path));
        } catch (SftpException e) {
            throw failure(e, path);
        }
    }

    /** The library takes every path for a pattern. */
    private static String quoted(String path) {
        return path.replaceAll("[\\\\*?]", "\\\\$0");
    }

    /** Throws what a retry cannot mend, and returns the rest. */
    private IOException failure(SftpException e, String path) {
        if (e.id == ChannelSftp.SSH_FX_NO_SUCH_FILE) {
            throw new LocatedException(server + " has no " + RawNames.text(path) + ". Check uri");
        } else if (e.id == ChannelSftp.SSH_FX_PERMISSION_DENIED) {
            throw new LocatedException(server + " does not let " + user + " read " + RawNames.text(path));
        }
        return new IOException(e.toString(), e);
    }

    @Override
    String home(SftpLogin connection) throws IOException {
        return run("", unused -> connection.first.getHome());
    }

    @Override
    Optional<Entry> stat(SftpLogin connection, String path) throws IOException {
        try {
            return Optional.of(entry(path, connection.first.stat(quoted(path))));
        } catch (SftpException e) {
            if (e.id == ChannelSftp.SSH_FX_NO_SUCH_FILE) {
                return Optional.empty();
            }
            throw failure(e, path);
        }
    }

    private Entry entry(String path, SftpATTRS about) {
        return about.isDir()
                ? folder(path)
                : file(path, about.getSize(), Instant.ofEpochSecond(Integer.toUnsignedLong(about.getMTime())));
    }

    @Override
    List<Entry> list(SftpLogin connection, String folder, String prefix) throws IOException {
        List<ChannelSftp.LsEntry> listed = run(folder, connection.first::ls);
        if (listed.isEmpty()) {
            // OpenSSH lists nothing of a folder that may be read but not entered. This throws if it is one.
            stat(connection, Store.inside(folder, "."));
        }
        List<Entry> entries = new ArrayList<>();
        for (ChannelSftp.LsEntry found : listed) {
            String path = Store.inside(folder, found.getFilename());
            if (isWanted(found.getFilename(), prefix)) {
                (found.getAttrs().isLink() ? stat(connection, path) : Optional.of(entry(path, found.getAttrs())))
                        .ifPresent(entries::add);
            }
        }
        return entries;
    }

    @Override
    InputStream open(SftpLogin connection, String path) throws IOException {
        return run(path, connection.first::get);
    }

    @Override
    public int smallFilesAtOnce() {
        return shared.channels();
    }

    @Override
    InputStream content(String path, long size) {
        if (size < 0 || size > ReplyBudget.SMALL) {
            return super.content(path, size);
        }
        try {
            // One byte more shows that the file has grown.
            return new ByteArrayInputStream(readSmall(path, (int) size + 1));
        } catch (IOException e) {
            throw RetriableSourceException.ofNetwork(server, e);
        }
    }

    /** What fails on a shared login ends the sharing, and is tried again at once on a login that it has alone. */
    private byte[] readSmall(String path, int most) throws IOException {
        while (true) {
            boolean mayShare = shared.channels() > 1;
            SftpLogin connection = shared.join();
            // One that was lost while it was idle says nothing of sharing.
            boolean wasFit = connection.isFit();
            try {
                return connection.read(quoted(path), most);
            } catch (IOException | SftpException e) {
                boolean hasGone = e instanceof SftpException refusal && refusal.id == ChannelSftp.SSH_FX_NO_SUCH_FILE;
                if (hasGone || !mayShare || !wasFit || !connection.isShared()) {
                    throw e instanceof SftpException refusal ? failure(refusal, path) : (IOException) e;
                }
                shared.stopSharing();
            } finally {
                shared.leave(connection);
            }
        }
    }
}
