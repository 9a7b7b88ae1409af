package io.rowtap.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
import java.util.Map;
import okhttp3.tls.HeldCertificate;
import org.apache.commons.codec.digest.Crypt;
import org.apache.sshd.common.config.keys.PublicKeyEntry;

/**
 * An FTP or SFTP server from Debian. Its settings are the defaults, but for what it takes to run on loopback from a temporary
 * folder. It reads files as a user who does not own them.
 */
public final class DebianServer extends ServedFolder {
    public enum Kind {
        VSFTPD("ftps"),
        PROFTPD("ftps"),
        PURE_FTPD("ftp"),
        OPENSSH("sftp");

        private final String scheme;

        Kind(String scheme) {
            this.scheme = scheme;
        }
    }

    /** An account that every Debian has. Unlike nobody it has a home folder, and sshd does not take it for locked. */
    private static final String ACCOUNT = "daemon";

    private static final String NOBODY = "65534";

    // Made once, as RSA keys are slow to make.
    private static final FtpTls TLS = new FtpTls();
    private static final HeldCertificate HOST =
            new HeldCertificate.Builder().rsa2048().build();
    private static final HeldCertificate CLIENT =
            new HeldCertificate.Builder().rsa2048().build();

    private final Kind kind;
    private final Path packages;
    private final Program program;

    public DebianServer(Kind kind) {
        this(kind, "TLSv1.3");
    }

    public DebianServer(Kind kind, String newestTls) {
        this(kind, newestTls, "");
    }

    /** OpenSSH with more lines in its sshd_config, which win over the others. */
    public static DebianServer openSshWith(String line) {
        return new DebianServer(Kind.OPENSSH, "TLSv1.3", line);
    }

    private DebianServer(Kind kind, String newestTls, String sshdLine) {
        this.kind = kind;
        try {
            packages = Program.installed("file-servers/usr", "run it/file-servers/unpack");
            assumeTrue(System.getProperty("user.name").equals("root"), "Debian's file servers must be started by root");
            permit("..", "rwxr-xr-x");
            permit("", "rwxr-xr-x");
            program = new Program(Map.of("OPENSSL_CONF", "openssl.cnf"), (port, home) -> {
                write(home, "openssl.cnf", """
                        openssl_conf = init
                        [init]
                        ssl_conf = ssl
                        [ssl]
                        system_default = defaults
                        [defaults]
                        MaxProtocol = %s
                        """.formatted(newestTls));
                return switch (kind) {
                    case VSFTPD -> vsftpd(port, home);
                    case PROFTPD -> proftpd(port, home);
                    case PURE_FTPD -> pureFtpd(port, home);
                    case OPENSSH -> openSsh(port, home, sshdLine);
                };
            });
        } catch (RuntimeException e) {
            folder.close();
            throw e;
        }
    }

    /** Only its anonymous user needs no system account. The list of e-mail addresses gives that user a password. */
    private List<String> vsftpd(int port, Path home) throws IOException {
        String settings = """
                listen=YES
                listen_address=127.0.0.1
                listen_port=%d
                anonymous_enable=YES
                ftp_username=%s
                anon_root=%s
                secure_email_list_enable=YES
                email_password_file=%s
                secure_chroot_dir=%s
                delay_failed_login=0
                ssl_enable=YES
                allow_anon_ssl=YES
                force_anon_logins_ssl=YES
                force_anon_data_ssl=YES
                rsa_cert_file=%s
                # Containers may forbid these.
                seccomp_sandbox=NO
                isolate=NO
                isolate_network=NO
                """.formatted(
                        port,
                        ACCOUNT,
                        folder.root(),
                        write(home, "passwords", PASSWORD + "\n"),
                        Files.createDirectory(home.resolve("empty")),
                        certificate(home));
        return List.of(packages + "/sbin/vsftpd", write(home, "vsftpd.conf", settings));
    }

    private List<String> proftpd(int port, Path home) throws IOException {
        String settings =
                """
                ModulePath %s/lib/proftpd
                LoadModule mod_tls.c
                DefaultAddress 127.0.0.1
                SocketBindTight on
                UseIPv6 off
                UseReverseDNS off
                Port %d
                User nobody
                Group nogroup
                PidFile %s/pid
                ScoreboardFile %3$s/scoreboard
                ControlsEngine off
                DelayEngine off
                WtmpLog off
                TransferLog none
                AuthOrder mod_auth_file.c
                AuthUserFile %s
                RequireValidShell off
                DefaultRoot ~
                ShowSymlinks on
                TLSEngine on
                TLSRequired on
                TLSRSACertificateFile %s
                TLSRSACertificateKeyFile %5$s
                """.formatted(packages, port, home, write(home, "users", account(":/bin/false")), certificate(home));
        return List.of(packages + "/sbin/proftpd", "--nodaemon", "--config", write(home, "proftpd.conf", settings));
    }

    private List<String> pureFtpd(int port, Path home) throws IOException {
        String users = home + "/users.pdb";
        Process indexing = new ProcessBuilder(
                        packages + "/bin/pure-pw",
                        "mkdb",
                        users,
                        "-f",
                        write(home, "users", account("/./::::::::::::")))
                .start();
        assertThat(indexing.onExit().join().exitValue()).isZero();
        return List.of(
                packages + "/sbin/pure-ftpd",
                "--bind=127.0.0.1," + port,
                "--login=puredb:" + users,
                "--pidfile=" + home + "/pid",
                "--syslogfacility=none",
                "--noanonymous",
                "--dontresolve");
    }

    /** Started by root it would need an account of its own. Others may not reach the project, so it runs from a copy. */
    private List<String> openSsh(int port, Path home, String line) throws IOException {
        String settings = """
                ListenAddress 127.0.0.1:%d
                HostKey %s
                AuthorizedKeysFile %s
                StrictModes no
                PidFile none
                Subsystem sftp internal-sftp
                ForceCommand internal-sftp -R
                DisableForwarding yes
                """.formatted(
                port,
                write(home, "host", HOST.privateKeyPkcs8Pem()),
                write(home, "clients", PublicKeyEntry.toString(CLIENT.keyPair().getPublic())));
        String config = write(home, "sshd_config", line + "\n" + settings);
        Path sshd = Files.copy(packages.resolve("sbin/sshd"), home.resolve("sshd"));
        UserPrincipal owner =
                home.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(ACCOUNT);
        for (String name : List.of("", "host", "clients", "sshd_config", "sshd", "openssl.cnf")) {
            Files.setOwner(home.resolve(name), owner);
        }
        return List.of(
                "setpriv",
                "--reuid=" + ACCOUNT,
                "--regid=" + ACCOUNT,
                "--clear-groups",
                sshd.toString(),
                "-De",
                "-f",
                config);
    }

    /** A line of a password file, with what follows the home folder in it. */
    private String account(String rest) {
        return String.join(":", USER, Crypt.crypt(PASSWORD), NOBODY, NOBODY, "", folder.root() + rest) + "\n";
    }

    private String certificate(Path home) throws IOException {
        return write(home, "certificate.pem", TLS.certificatePem() + TLS.keyPem());
    }

    /** The servers refuse secrets that others may read. */
    private static String write(Path home, String name, String text) throws IOException {
        Path file = Files.writeString(home.resolve(name), text);
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"))
                .toString();
    }

    /** Where a file is kept. The path has percent escapes, which may stand for any bytes. */
    public Path local(String escapedPath) {
        return Path.of(URI.create(folder.root().toUri() + escapedPath));
    }

    public void permit(String path, String permissions) {
        Io.run(() -> Files.setPosixFilePermissions(
                folder.root().resolve(path), PosixFilePermissions.fromString(permissions)));
    }

    @Override
    public void put(String path, byte[] content) {
        super.put(path, content);
        permit(path, "rw-r--r--");
    }

    @Override
    public String uri(String path) {
        return kind.scheme + "://127.0.0.1:" + program.port() + (kind == Kind.OPENSSH ? folder.root() : "") + "/"
                + path;
    }

    @Override
    public List<String> settings() {
        String trust = "ssl.truststore.certificates=" + TLS.certificatePem();
        return switch (kind) {
            case VSFTPD -> List.of("password=" + PASSWORD, trust);
            case PROFTPD -> loginWith(trust);
            case PURE_FTPD -> loginWith();
            case OPENSSH ->
                List.of(
                        "user=" + ACCOUNT,
                        "sftp.private.key=" + CLIENT.privateKeyPkcs1Pem(),
                        "sftp.host.key="
                                + PublicKeyEntry.toString(HOST.keyPair().getPublic()));
        };
    }

    @Override
    public List<String> wrongCredentials() {
        return kind == Kind.OPENSSH
                ? List.of("sftp.private.key=" + HOST.privateKeyPkcs1Pem())
                : super.wrongCredentials();
    }

    @Override
    public void close() {
        program.close();
        folder.close();
    }
}
