package io.rowtap.servers;

import java.nio.file.Path;
import java.security.KeyPair;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import okhttp3.tls.HeldCertificate;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.file.virtualfs.VirtualFileSystemFactory;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.channel.ChannelSession;
import org.apache.sshd.server.command.Command;
import org.apache.sshd.sftp.server.SftpSubsystem;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;

/** Apache MINA's SSH server. It takes the password or the client key. */
public final class SftpStoreServer extends ServedFolder {
    private final KeyPair hostKey =
            new HeldCertificate.Builder().ecdsa256().build().keyPair();
    private final HeldCertificate client =
            new HeldCertificate.Builder().rsa2048().build();
    private final SshServer server = SshServer.setUpDefaultServer();

    public SftpStoreServer() {
        this((server, sftp) -> {});
    }

    /** Lets a test change the server before it starts. */
    public SftpStoreServer(BiConsumer<SshServer, SftpSubsystemFactory> setUp) {
        SftpSubsystemFactory sftp = new SftpSubsystemFactory();
        server.setHost("127.0.0.1");
        server.setPort(0);
        server.setKeyPairProvider(KeyPairProvider.wrap(hostKey));
        server.setPasswordAuthenticator((user, password, session) -> user.equals(USER) && password.equals(PASSWORD));
        server.setPublickeyAuthenticator((user, key, session) ->
                user.equals(USER) && KeyUtils.compareKeys(key, client.keyPair().getPublic()));
        server.setSubsystemFactories(List.of(sftp));
        server.setFileSystemFactory(new VirtualFileSystemFactory(folder.root()));
        setUp.accept(server, sftp);
        Io.run(server::start);
    }

    /** One whose SFTP is a test's own subclass. */
    public static SftpStoreServer with(BiFunction<ChannelSession, SftpSubsystemFactory, SftpSubsystem> subsystem) {
        return new SftpStoreServer((server, sftp) -> server.setSubsystemFactories(List.of(new SftpSubsystemFactory() {
            @Override
            public Command createSubsystem(ChannelSession channel) {
                return subsystem.apply(channel, sftp);
            }
        })));
    }

    /** Where a file is kept. */
    public Path local(String path) {
        return folder.root().resolve(path);
    }

    /** The host's key as in an OpenSSH .pub file. */
    public String hostKeyLine() {
        return PublicKeyEntry.toString(hostKey.getPublic());
    }

    public String clientKeyPem() {
        return client.privateKeyPkcs1Pem();
    }

    @Override
    public String uri(String path) {
        return "sftp://127.0.0.1:" + server.getPort() + "/" + path;
    }

    @Override
    public List<String> settings() {
        return loginWith("sftp.host.key=" + KeyUtils.getFingerPrint(hostKey.getPublic()));
    }

    @Override
    public void close() {
        Io.run(() -> server.stop(true));
        folder.close();
    }
}
