package io.rowtap.source.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rowtap.engine.Rig;
import io.rowtap.servers.DebianServer;
import io.rowtap.servers.SftpStoreServer;
import io.rowtap.servers.StoreServer;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import okhttp3.tls.HeldCertificate;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.config.keys.AuthorizedKeyEntry;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.io.IoSession;
import org.apache.sshd.common.kex.BuiltinDHFactories;
import org.apache.sshd.common.kex.DHGroupData;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.apache.sshd.core.CoreModuleProperties;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.auth.UserAuthNoneFactory;
import org.apache.sshd.server.auth.keyboard.InteractiveChallenge;
import org.apache.sshd.server.auth.keyboard.KeyboardInteractiveAuthenticator;
import org.apache.sshd.server.auth.keyboard.UserAuthKeyboardInteractiveFactory;
import org.apache.sshd.server.auth.password.PasswordAuthenticator;
import org.apache.sshd.server.auth.password.PasswordChangeRequiredException;
import org.apache.sshd.server.kex.DHGEXServer;
import org.apache.sshd.server.session.ServerSession;
import org.apache.sshd.server.session.ServerSessionImpl;
import org.apache.sshd.server.session.SessionFactory;
import org.apache.sshd.sftp.server.SftpSubsystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways into an SFTP server, and what is said when there is none. */
@Timeout(60)
class SftpLoginTest {
    private static final String PHRASE = "dummy-phrase";

    @TempDir
    Path keys;

    private final Set<StoreServer> filled = new HashSet<>();

    private Rig table(StoreServer server, String... settings) {
        if (filled.add(server)) {
            server.put("a.csv", "id\n1\n".getBytes(UTF_8));
        }
        return Rig.table(server.uri("a.csv"), "")
                .set(server.settings().toArray(String[]::new))
                .set(settings);
    }

    private static SftpStoreServer server(Consumer<SshServer> setUp) {
        return new SftpStoreServer((server, sftp) -> setUp.accept(server));
    }

    private static void assertReads(Rig rig) {
        assertThat(rig.ids()).containsExactly(1L);
    }

    /** Runs a program in the folder of the keys, and aborts the test if there is none of that name. */
    private void run(String command, String... more) throws InterruptedException {
        List<String> words = new ArrayList<>(List.of(command.split(" ")));
        words.addAll(List.of(more));
        try {
            assertThat(new ProcessBuilder(words)
                            .directory(keys.toFile())
                            .start()
                            .waitFor())
                    .isZero();
        } catch (IOException e) {
            abort(words.get(0) + " is not on the PATH");
        }
    }

    /** Gives a file of the folder as one that OpenSSH, which runs as another user, can read. */
    private Path published(String name) throws IOException {
        Files.setPosixFilePermissions(keys, PosixFilePermissions.fromString("rwxr-xr-x"));
        return Files.setPosixFilePermissions(keys.resolve(name), PosixFilePermissions.fromString("rw-r--r--"));
    }

    @Test
    void onlyTheHostKeyThatIsNamedIsTrusted() {
        try (SftpStoreServer server = new SftpStoreServer()) {
            String fingerprint = table(server).config.get("sftp.host.key");
            assertThat(table(server, "sftp.host.key=").failure()).contains(fingerprint, "sftp.host.key");
            assertThat(table(server, "sftp.host.key=SHA256:" + "A".repeat(43)).failure())
                    .contains(fingerprint);
            assertReads(table(server, "sftp.host.key=# ours\n" + server.hostKeyLine()));
            for (String marker : List.of("@revoked * ", "# ")) {
                assertThat(table(server, "sftp.host.key=" + marker + server.hostKeyLine())
                                .failure())
                        .contains(fingerprint);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ed25519", "ecdsa -b 256", "ecdsa -b 521"})
    void aServerWithSeveralKeysShowsTheOneThatIsNamed(String type) throws Exception {
        run("ssh-keygen -f host -t " + type, "-N", "");
        try (DebianServer server = DebianServer.openSshWith("HostKey " + published("host"))) {
            assertReads(table(server));
            assertReads(table(server, "sftp.host.key=" + Files.readString(keys.resolve("host.pub"))));
        }
    }

    @Test
    void aPathMayStartAtHome() {
        try (SftpStoreServer server = new SftpStoreServer()) {
            assertReads(table(server, "table.t.uri=" + server.uri("~/*.csv")));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ed25519",
                "ecdsa -b 256",
                "ecdsa -b 384 -m PEM",
                "ecdsa -b 521 -m PKCS8",
                "rsa -b 2048",
                "rsa -b 2048 -m PEM",
                "rsa -b 2048 -m PKCS8"
            })
    void aKeyOpensOpenSshWithAndWithoutItsPassphrase(String type) throws Exception {
        run("ssh-keygen -a 1 -f plain -t " + type, "-N", "");
        run("ssh-keygen -a 1 -f locked -t " + type, "-N", PHRASE);
        assertOpen(Files.readString(keys.resolve("plain.pub")) + Files.readString(keys.resolve("locked.pub")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ed25519", "ecdsa", "rsa"})
    void aPuttyKeyOpensItToo(String type) throws Exception {
        Files.writeString(keys.resolve("none"), "");
        Files.writeString(keys.resolve("phrase"), PHRASE);
        run("puttygen -q -o plain --new-passphrase none -t " + type);
        run("puttygen -q -o locked --new-passphrase phrase --ppk-param version=2 plain -P");
        run("puttygen -L -o both plain");
        assertOpen(Files.readString(keys.resolve("both")));
    }

    @Test
    void aLockedPuttyKeyOfVersion3IsRefusedWithTheWayToMendIt() throws Exception {
        assumeTrue(getClass().getResource("/org/bouncycastle/LICENSE.class") == null, "Bouncy Castle would open it");
        Files.writeString(keys.resolve("phrase"), PHRASE);
        run("puttygen -q -t ed25519 -o locked --new-passphrase phrase --ppk-param version=3,passes=1");
        String key = "sftp.private.key=" + Files.readString(keys.resolve("locked"));
        try (SftpStoreServer server = new SftpStoreServer()) {
            assertThat(table(server, key, "sftp.private.key.password=" + PHRASE).problems())
                    .contains("PuTTYgen's export");
        }
    }

    private void assertOpen(String publicKeys) throws IOException {
        Files.writeString(keys.resolve("clients"), publicKeys);
        String locked = "sftp.private.key=" + Files.readString(keys.resolve("locked"));
        try (DebianServer server = DebianServer.openSshWith("AuthorizedKeysFile " + published("clients"))) {
            assertReads(table(server, "sftp.private.key=" + Files.readString(keys.resolve("plain"))));
            assertReads(table(server, locked, "sftp.private.key.password=" + PHRASE));
            assertThat(table(server, locked, "sftp.private.key.password=wrong").problems())
                    .contains("sftp.private.key.password does not open it");
            assertThat(table(server, locked).problems()).contains("sftp.private.key.password does not open it");
        }
    }

    @Test
    void anEllipticKeyWithoutItsPublicPartIsRefusedWithTheWayToMendIt() {
        String key = new HeldCertificate.Builder().ecdsa256().build().privateKeyPkcs8Pem();
        try (SftpStoreServer server = new SftpStoreServer()) {
            assertThat(table(server, "sftp.private.key=" + key).problems())
                    .contains("sftp.private.key", "ssh-keygen -p");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"publickey,password", "password,publickey", "keyboard-interactive,publickey"})
    void aServerMayWantBothKeyAndPassword(String methods) {
        try (SftpStoreServer server = server(ssh -> CoreModuleProperties.AUTH_METHODS.set(ssh, methods))) {
            assertReads(table(server, "sftp.private.key=" + server.clientKeyPem()));
            assertThat(table(server).failure()).contains("refused the login");
        }
    }

    @Test
    void aServerMayWantNeither() {
        try (SftpStoreServer server = server(ssh -> ssh.setUserAuthFactories(List.of(UserAuthNoneFactory.INSTANCE)))) {
            assertReads(table(server, "password="));
            assertReads(table(server));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"password", "keyboard-interactive"})
    void theServerIsAskedOnceForItsMethodsAndNoOtherIsTried(String method) {
        List<String> asked = new CopyOnWriteArrayList<>();
        try (SftpStoreServer server = server(ssh -> {
            CoreModuleProperties.AUTH_METHODS.set(ssh, method);
            ssh.setSessionFactory(new SessionFactory(ssh) {
                @Override
                protected ServerSessionImpl doCreateSession(IoSession connection) throws Exception {
                    return new ServerSessionImpl(ssh, connection) {
                        @Override
                        protected void doHandleMessage(Buffer message) throws Exception {
                            Buffer copy = new ByteArrayBuffer(message.getCompactData());
                            if (copy.getUByte() == SshConstants.SSH_MSG_USERAUTH_REQUEST) {
                                asked.add(Stream.generate(copy::getString)
                                        .limit(3)
                                        .toList()
                                        .get(2));
                            }
                            super.doHandleMessage(message);
                        }
                    };
                }
            });
        })) {
            Rig rig = table(server, "sftp.private.key=" + server.clientKeyPem());
            assertReads(rig);
            rig.run();
            assertThat(asked).containsExactly("none", method, method);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ecdsa", "rsa"})
    void aServerWithACertificateShowsTheKeyThatItIsFor(String type) throws Exception {
        run("ssh-keygen -f first -t ed25519", "-N", "");
        run("ssh-keygen -f host -t " + type, "-N", "");
        run("ssh-keygen -s first -h -I test -n another.example host.pub");
        String lines = "HostKey %s\nHostKey %s\nHostCertificate %s"
                .formatted(published("first"), published("host"), published("host-cert.pub"));
        String fingerprint = KeyUtils.getFingerPrint(AuthorizedKeyEntry.readAuthorizedKeys(keys.resolve("host.pub"))
                .get(0)
                .resolvePublicKey(null, null));
        try (DebianServer server = DebianServer.openSshWith(lines)) {
            assertReads(table(server, "sftp.host.key=" + fingerprint));
            assertThat(table(server, "sftp.host.key=").failure()).contains(fingerprint);
        }
    }

    @Test
    void aWeakGroupThatTheServerChoosesIsRefused() throws IOException {
        // RFC 2409's group of 1024 bits, as a line of OpenSSH's moduli file.
        Files.writeString(
                keys.resolve("moduli"),
                "20240101000000 2 6 100 1023 2 %X\n".formatted(new BigInteger(DHGroupData.getP1())));
        try (SftpStoreServer server = server(ssh -> {
            ssh.setKeyExchangeFactories(List.of(DHGEXServer.newFactory(BuiltinDHFactories.dhgex256)));
            CoreModuleProperties.MODULI_URL.set(
                    ssh, keys.resolve("moduli").toUri().toString());
            SecurityUtils.setMinDHGroupExchangeKeySize(1024);
        })) {
            assertThat(table(server).failure()).contains("weak group", "1024 bits");
        } finally {
            SecurityUtils.setMinDHGroupExchangeKeySize(0);
        }
    }

    @Test
    void aShellThatPrintsTextIsNamedAsTheCause() {
        try (DebianServer server = DebianServer.openSshWith("ForceCommand echo Welcome")) {
            assertThat(table(server).failure()).contains("answers with text in place of SFTP");
        }
    }

    @Test
    void aPasswordThatHasExpiredIsNotChanged() {
        List<String> changes = new CopyOnWriteArrayList<>();
        PasswordAuthenticator expired = new PasswordAuthenticator() {
            @Override
            public boolean authenticate(String user, String password, ServerSession login) {
                throw new PasswordChangeRequiredException("expired", "New password:", "en");
            }

            @Override
            public boolean handleClientPasswordChangeRequest(
                    ServerSession login, String user, String old, String next) {
                return changes.add(next);
            }
        };
        try (SftpStoreServer server = server(ssh -> ssh.setPasswordAuthenticator(expired))) {
            assertThat(table(server).failure()).contains("asks \"New password:\"", "has not expired");
            assertThat(changes).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"New password:", "Verification code:"})
    void noPromptButTheOneForThePasswordIsAnswered(String second) {
        List<String> answers = new CopyOnWriteArrayList<>();
        KeyboardInteractiveAuthenticator prompts = new KeyboardInteractiveAuthenticator() {
            @Override
            public InteractiveChallenge generateChallenge(
                    ServerSession login, String user, String lang, String methods) {
                InteractiveChallenge challenge = new InteractiveChallenge();
                challenge.addPrompt("Password: ", false);
                challenge.addPrompt(second, false);
                return challenge;
            }

            @Override
            public boolean authenticate(ServerSession login, String user, List<String> responses) {
                return answers.addAll(responses);
            }
        };
        try (SftpStoreServer server = server(ssh -> {
            ssh.setUserAuthFactories(List.of(UserAuthKeyboardInteractiveFactory.INSTANCE));
            ssh.setKeyboardInteractiveAuthenticator(prompts);
        })) {
            assertThat(table(server).failure()).contains("refused the login, and asks \"" + second);
            assertThat(answers).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "Ciphers aes256-ctr, MACs hmac-sha2-512-etm@openssh.com",
        "Ciphers aes128-ctr, MACs hmac-sha1",
        "Ciphers aes256-gcm@openssh.com, KexAlgorithms diffie-hellman-group14-sha256",
        "HostKeyAlgorithms rsa-sha2-256, KexAlgorithms diffie-hellman-group-exchange-sha256",
        "PubkeyAcceptedAlgorithms rsa-sha2-256, KexAlgorithms ecdh-sha2-nistp384"
    })
    void openSshWithFewAlgorithmsIsRead(String one, String other) {
        try (DebianServer server = DebianServer.openSshWith(one + "\n" + other)) {
            assertReads(table(server));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"Ciphers aes128-cbc", "KexAlgorithms diffie-hellman-group14-sha1", "HostKeyAlgorithms ssh-rsa"})
    void brokenAlgorithmsAreNotUsed(String line) {
        try (DebianServer server = DebianServer.openSshWith(line)) {
            Rig rig = table(server);
            assertThat(rig.failure())
                    .contains("no secure algorithm in common", "It offers " + line.replaceFirst(".* ", ""));
            assertThat(rig.waits).isEmpty();
        }
    }

    @Test
    void aServerWithoutSftpFailsTheTableAtOnce() {
        try (SftpStoreServer server = server(ssh -> ssh.setSubsystemFactories(List.of()))) {
            Rig rig = table(server);
            assertThat(rig.failure()).contains("does not offer SFTP");
            assertThat(rig.waits).isEmpty();
        }
    }

    @Test
    void aServerThatNeverGreetsOrNeverStartsSftpIsGivenUp() throws IOException {
        AtomicBoolean asked = new AtomicBoolean();
        try (ServerSocket mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                SftpStoreServer server = SftpStoreServer.with((channel, sftp) -> new SftpSubsystem(channel, sftp) {
                    @Override
                    protected void doInit(Buffer request, int id) {
                        asked.set(true);
                    }
                })) {
            for (String uri : List.of("sftp://127.0.0.1:" + mute.getLocalPort() + "/a.csv", server.uri("a.csv"))) {
                assertThat(table(server, "table.t.uri=" + uri, "timeout.ms=4000", "retry.timeout.ms=0")
                                .failure())
                        .contains("silent for longer than timeout.ms");
            }
            assertThat(asked).isTrue();
        }
    }
}
