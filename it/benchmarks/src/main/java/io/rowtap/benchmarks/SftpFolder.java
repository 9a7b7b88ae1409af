package io.rowtap.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.file.virtualfs.VirtualFileSystemFactory;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.core.CoreModuleProperties;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.keyprovider.SimpleGeneratorHostKeyProvider;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;

/** Serves a folder by SFTP, with Apache MINA. */
public final class SftpFolder {
    private static final String PASSWORD = "dummy-password";

    private SftpFolder() {}

    /** Takes the port and the folder. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path folder = Path.of(arguments[1]);
        SshServer server = SshServer.setUpDefaultServer();
        server.setHost("127.0.0.1");
        server.setPort(Integer.parseInt(arguments[0]));
        server.setKeyPairProvider(hostKey(folder));
        server.setPasswordAuthenticator((user, password, session) -> password.equals(PASSWORD));
        server.setSubsystemFactories(List.of(new SftpSubsystemFactory()));
        server.setFileSystemFactory(new VirtualFileSystemFactory(folder));
        CoreModuleProperties.TCP_NODELAY.set(server, true);
        server.start();
        Thread.currentThread().join();
    }

    /** Is made when it is first asked for, and kept beside the folder. */
    private static KeyPairProvider hostKey(Path folder) {
        return new SimpleGeneratorHostKeyProvider(folder.resolveSibling("host.key"));
    }

    static List<String> login(Path folder) throws IOException, GeneralSecurityException {
        var key = hostKey(folder).loadKeys(null).iterator().next().getPublic();
        return List.of("user=reader", "password=" + PASSWORD, "sftp.host.key=" + KeyUtils.getFingerPrint(key));
    }
}
