package io.rowtap.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hierynomus.sshj.userauth.keyprovider.OpenSSHKeyV1KeyFile;
import com.jcraft.jsch.JSch;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.KeyPair;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import net.schmizz.sshj.SSHClient;
import net.schmizz.sshj.Service;
import net.schmizz.sshj.common.KeyType;
import net.schmizz.sshj.userauth.UserAuth;
import net.schmizz.sshj.userauth.keyprovider.KeyPairWrapper;
import net.schmizz.sshj.userauth.keyprovider.KeyProvider;
import net.schmizz.sshj.userauth.method.AuthMethod;
import net.schmizz.sshj.userauth.method.AuthNone;
import net.schmizz.sshj.userauth.method.AuthPublickey;
import org.jspecify.annotations.Nullable;

/** A user with a key, a password, both or neither. */
public final class SshCredentials {
    public final String user;
    private final @Nullable String password;
    private final @Nullable KeyProvider key;

    /** The ways to log in that the server has named. Any other would count as a failed attempt, or end the connection. */
    private volatile Collection<String> firstMethods = List.of();

    /** @throws IOException if the key cannot be read */
    public SshCredentials(String user, @Nullable String password, @Nullable String key, @Nullable String passphrase)
            throws IOException {
        this.user = user;
        this.password = password;
        this.key = key == null ? null : readKey(key, passphrase);
    }

    /** With the JDK alone, sshj cannot decrypt a key in PEM form. So JSch opens each, and hands it over in OpenSSH's. */
    private static KeyProvider readKey(String text, @Nullable String passphrase) throws IOException {
        try {
            KeyPair pair = KeyPair.load(new JSch(), text.replace("\\n", "\n").getBytes(UTF_8), null);
            if (passphrase != null) {
                pair.decrypt(passphrase.getBytes(UTF_8));
            }
            if (pair.isEncrypted()) {
                throw new JSchException("the key is still encrypted");
            }
            ByteArrayOutputStream plain = new ByteArrayOutputStream();
            pair.writeOpenSSHv1PrivateKey(plain, null);
            OpenSSHKeyV1KeyFile file = new OpenSSHKeyV1KeyFile();
            file.init(plain.toString(UTF_8), null);
            return new KeyPairWrapper(file.getPublic(), file.getPrivate());
        } catch (JSchException | RuntimeException e) {
            // What a wrong passphrase makes of a key can fail in any way.
            throw new IOException(e);
        }
    }

    /** False if the server refuses. It may want both the key and the password, in either order. */
    boolean logIn(SSHClient ssh) throws IOException {
        UserAuth auth = ssh.getUserAuth();
        if (firstMethods.isEmpty()) {
            if (ask(ssh, new AuthNone())) {
                return true;
            }
            firstMethods = List.copyOf(auth.getAllowedMethods());
        }
        boolean keyFirst = firstMethods.contains("publickey");
        return acceptsKey(ssh) || acceptsPassword(ssh) || ((!keyFirst || auth.hadPartialSuccess()) && acceptsKey(ssh));
    }

    /** What a refusal may be due to. */
    String advice() {
        return "Check user, and password or sftp.private.key"
                + (key == null
                        ? ""
                        : ". A key is not used if it is a DSA key, or if the server takes only ssh-rsa signatures");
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
        Collection<String> latest = ssh.getUserAuth().getAllowedMethods();
        return (latest.isEmpty() ? firstMethods : latest).contains(method.getName()) && ask(ssh, method);
    }

    private boolean ask(SSHClient ssh, AuthMethod method) throws IOException {
        int timeoutMs = ssh.getTransport().getTimeoutMs();
        return ssh.getUserAuth().authenticate(user, (Service) ssh.getConnection(), method, timeoutMs);
    }
}
