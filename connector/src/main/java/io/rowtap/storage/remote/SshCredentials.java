package io.rowtap.storage.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hierynomus.sshj.userauth.keyprovider.OpenSSHKeyV1KeyFile;
import com.jcraft.jsch.JSch;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.KeyPair;
import io.rowtap.settings.Settings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Collection;
import net.schmizz.sshj.SSHClient;
import net.schmizz.sshj.Service;
import net.schmizz.sshj.common.KeyType;
import net.schmizz.sshj.userauth.keyprovider.KeyPairWrapper;
import net.schmizz.sshj.userauth.keyprovider.KeyProvider;
import net.schmizz.sshj.userauth.method.AuthMethod;
import net.schmizz.sshj.userauth.method.AuthNone;
import net.schmizz.sshj.userauth.method.AuthPublickey;
import org.jspecify.annotations.Nullable;

/** A user with a key, a password, both or neither. */
final class SshCredentials {
    final String user;
    private final @Nullable String password;
    private final @Nullable KeyProvider key;

    /** Reads the key at once, so that one which cannot be read shows in validation. */
    SshCredentials(String user, @Nullable String password, Settings settings) {
        this.user = user;
        this.password = password;
        this.key = settings.find(StoreSettings.SFTP_KEY)
                .map(text -> readKey(text, settings))
                .orElse(null);
    }

    /** JSch reads every form of key with the JDK alone, and sshj only that of OpenSSH. */
    private static KeyProvider readKey(String text, Settings settings) {
        try {
            KeyPair pair = KeyPair.load(new JSch(), text.replace("\\n", "\n").getBytes(UTF_8), null);
            settings.find(StoreSettings.SFTP_KEY_PASSWORD).ifPresent(phrase -> pair.decrypt(phrase.getBytes(UTF_8)));
            if (pair.isEncrypted()) {
                throw new JSchException("the key is still encrypted");
            }
            ByteArrayOutputStream plain = new ByteArrayOutputStream();
            pair.writeOpenSSHv1PrivateKey(plain, null);
            OpenSSHKeyV1KeyFile file = new OpenSSHKeyV1KeyFile();
            file.init(plain.toString(UTF_8), null);
            return new KeyPairWrapper(file.getPublic(), file.getPrivate());
        } catch (JSchException | IOException | RuntimeException e) {
            // What a wrong passphrase makes of a key can fail in any way.
            throw settings.mistake(
                    StoreSettings.SFTP_KEY,
                    "it is no private key in PEM, OpenSSH or PuTTY form, or sftp.private.key.password does not open it. "
                            + "An EC key must hold its public part, which Java's PKCS #8 lacks: ssh-keygen -p -f FILE adds that. "
                            + "A PuTTY key of version 3 with a passphrase must be exported in OpenSSH form");
        }
    }

    /** False if the server refuses. It may want both the key and the password, in either order. */
    boolean logIn(SSHClient ssh) throws IOException {
        if (key == null && password == null) {
            return accepts(ssh, new AuthNone());
        }
        return acceptsKey(ssh) || acceptsPassword(ssh) || (ssh.getUserAuth().hadPartialSuccess() && acceptsKey(ssh));
    }

    /** A DSA key is passed over, as it signs only with SHA-1. */
    private boolean acceptsKey(SSHClient ssh) throws IOException {
        return key != null && key.getType() != KeyType.DSA && accepts(ssh, new AuthPublickey(key));
    }

    private boolean acceptsPassword(SSHClient ssh) throws IOException {
        if (password == null) {
            return false;
        }
        SshPassword given = new SshPassword(password);
        return accepts(ssh, given.plain()) || accepts(ssh, given.prompted());
    }

    private boolean accepts(SSHClient ssh, AuthMethod method) throws IOException {
        // The server tells them when it first refuses.
        Collection<String> allowed = ssh.getUserAuth().getAllowedMethods();
        int timeoutMs = ssh.getTransport().getTimeoutMs();
        return (allowed.isEmpty() || allowed.contains(method.getName()))
                && ssh.getUserAuth().authenticate(user, (Service) ssh.getConnection(), method, timeoutMs);
    }
}
