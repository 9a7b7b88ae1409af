package io.rowtap.cli;

import io.rowtap.RowtapException;
import io.rowtap.cli.deploy.ConnectAccess;
import io.rowtap.cli.deploy.ConnectClient;
import io.rowtap.text.Redactor;
import java.nio.file.Path;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Says where a Connect cluster's REST API is, and how to get in. */
final class ConnectOptions {
    private static final String PASSWORD = "ROWTAP_CONNECT_PASSWORD";
    private static final ConnectAccess.Remedies REMEDIES =
            new ConnectAccess.Remedies("Put user:password@ before the host", "--cacert");

    @Option(
            names = "--connect",
            required = true,
            paramLabel = "URL",
            description =
                    "A worker's REST address. It may have user:password@ before the host, or user@ with the password in "
                            + PASSWORD + ".")
    private String url = "";

    @Option(
            names = "--cacert",
            paramLabel = "FILE",
            description = "A PEM file of authorities to trust beside Java's, for an https address.")
    private @Nullable Path authorities;

    ConnectClient client(Redactor redactor) {
        return new ConnectClient(new ConnectAccess(urlWithPassword(), authorities, REMEDIES), redactor);
    }

    private String urlWithPassword() {
        if (url.contains("${")) {
            throw new RowtapException(
                    "--connect takes no reference such as ${env:NAME}. Put user@ before the host, and the password in "
                            + PASSWORD);
        }
        HttpUrl given = HttpUrl.parse(url);
        if (given == null || given.username().isEmpty() || !given.password().isEmpty()) {
            return url;
        }
        String password = System.getenv(PASSWORD);
        if (password == null) {
            throw new RowtapException("--connect has a user but no password. Put that in " + PASSWORD);
        }
        return given.newBuilder().password(password).toString();
    }
}
