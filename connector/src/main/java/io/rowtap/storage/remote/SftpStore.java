package io.rowtap.storage.remote;

import io.rowtap.LocatedException;
import io.rowtap.http.auth.AuthSettings;
import io.rowtap.retry.RetriableSourceException;
import io.rowtap.settings.Settings;
import io.rowtap.source.ReplyBudget;
import io.rowtap.source.SourceContext;
import io.rowtap.ssh.SftpLogin;
import io.rowtap.ssh.SshConnection;
import io.rowtap.ssh.SshCredentials;
import io.rowtap.storage.Entry;
import io.rowtap.storage.Store;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import net.schmizz.sshj.sftp.FileAttributes;
import net.schmizz.sshj.sftp.FileMode;
import net.schmizz.sshj.sftp.RemoteResourceInfo;
import net.schmizz.sshj.sftp.Response.StatusCode;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** SFTP, by password or key, from a server whose host key the settings name. */
final class SftpStore extends ServerStore<SftpLogin> {
    private final String hostKeys;
    private final SshCredentials credentials;
    private final SharedLogins shared;

    SftpStore(Access access) {
        super(access, 22);
        Settings settings = access.settings();
        this.hostKeys = settings.find(StoreSettings.SFTP_HOST_KEY).orElse("");
        this.credentials = credentials(login != null ? login : settings.get(AuthSettings.USER), password, settings);
        this.shared =
                new SharedLogins(this, settings.get(SourceContext.CONCURRENCY).steady());
    }

    /** Reads the key at once, so that one which cannot be read shows in validation. */
    private static SshCredentials credentials(String user, @Nullable String password, Settings settings) {
        try {
            return new SshCredentials(
                    user,
                    password,
                    settings.find(StoreSettings.SFTP_KEY).orElse(null),
                    settings.find(StoreSettings.SFTP_KEY_PASSWORD).orElse(null));
        } catch (IOException e) {
            throw settings.mistake(
                    StoreSettings.SFTP_KEY,
                    "it is no private key that Rowtap can read, or sftp.private.key.password does not open it. Some keys in PKCS #8 or "
                            + "PuTTY form must be converted to OpenSSH form, by ssh-keygen -p -f FILE or PuTTYgen's export");
        }
    }

    @Override
    SftpLogin connect() throws IOException {
        return new SshConnection(server, hostKeys, RawNames.CHARSET, connectTimeoutMs)
                .startSftp(host, port, credentials, timeoutMs);
    }

    @Override
    void disconnect(SftpLogin connection) {
        connection.close();
    }

    private <T> T run(String path, IOSupplier<T> command) throws IOException {
        try {
            return command.get();
        } catch (IOException e) {
            throw failure(e, path);
        }
    }

    /** Throws what a retry cannot mend, and returns the rest. */
    private IOException failure(IOException e, String path) {
        if (isMissing(e)) {
            throw new LocatedException(server + " has no " + RawNames.text(path) + ". Check uri");
        } else if (SftpLogin.statusOf(e) == StatusCode.PERMISSION_DENIED) {
            throw new LocatedException(server + " does not let " + credentials.user + " read " + RawNames.text(path));
        }
        return SftpLogin.plainly(e);
    }

    private static boolean isMissing(IOException e) {
        return SftpLogin.statusOf(e) == StatusCode.NO_SUCH_FILE;
    }

    @Override
    String home(SftpLogin connection) throws IOException {
        return run("~", connection::home);
    }

    @Override
    Optional<Entry> stat(SftpLogin connection, String path) throws IOException {
        try {
            return Optional.of(entry(path, connection.stat(path)));
        } catch (IOException e) {
            if (isMissing(e)) {
                return Optional.empty();
            }
            throw failure(e, path);
        }
    }

    private Entry entry(String path, FileAttributes about) {
        // The protocol's time has no sign, and the library gives it one.
        Instant modified = Instant.ofEpochSecond(Integer.toUnsignedLong((int) about.getMtime()));
        return about.getType() == FileMode.Type.DIRECTORY ? folder(path) : file(path, about.getSize(), modified);
    }

    @Override
    List<Entry> list(SftpLogin connection, String folder, String prefix) throws IOException {
        List<RemoteResourceInfo> listed = run(folder, () -> connection.list(folder));
        if (listed.isEmpty()) {
            // OpenSSH lists nothing of a folder that may be read but not entered. This throws if it is one.
            stat(connection, Store.inside(folder, "."));
        }
        List<Entry> entries = new ArrayList<>();
        for (RemoteResourceInfo found : listed) {
            String path = Store.inside(folder, found.getName());
            if (isWanted(found.getName(), prefix)) {
                FileAttributes about = found.getAttributes();
                (about.getType() == FileMode.Type.SYMLINK ? stat(connection, path) : Optional.of(entry(path, about)))
                        .ifPresent(entries::add);
            }
        }
        return entries;
    }

    @Override
    InputStream open(SftpLogin connection, String path, long size) throws IOException {
        return run(path, () -> connection.open(path, size));
    }

    @Override
    public int smallFilesAtOnce() {
        return shared.perLogin();
    }

    @Override
    InputStream content(String path, long size) {
        if (size < 0 || size > ReplyBudget.SMALL) {
            return super.content(path, size);
        }
        try {
            return new ByteArrayInputStream(readSmall(path, (int) size));
        } catch (IOException e) {
            throw RetriableSourceException.ofNetwork(server, e);
        }
    }

    /** What fails on a shared login ends the sharing, and is tried again at once on a login that it has alone. */
    private byte[] readSmall(String path, int size) throws IOException {
        while (true) {
            boolean mayShare = shared.perLogin() > 1;
            SftpLogin connection = shared.join();
            // One that was lost while it was idle says nothing of sharing.
            boolean wasFit = connection.isFit();
            try {
                return connection.read(path, size);
            } catch (IOException e) {
                if (isMissing(e) || !mayShare || !connection.isShared()) {
                    throw failure(e, path);
                }
                if (wasFit) {
                    shared.stopSharing();
                }
            } finally {
                shared.leave(connection);
            }
        }
    }
}
