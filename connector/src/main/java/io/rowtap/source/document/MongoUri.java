package io.rowtap.source.document;

import com.mongodb.AuthenticationMechanism;
import com.mongodb.ConnectionString;
import com.mongodb.MongoCredential;
import com.mongodb.MongoException;
import com.mongodb.spi.dns.DnsClient;
import com.mongodb.spi.dns.DnsException;
import io.rowtap.RowtapException;
import io.rowtap.http.auth.AuthSettings;
import io.rowtap.retry.RetriableSourceException;
import io.rowtap.settings.Settings;
import io.rowtap.source.SourceContext;
import io.rowtap.text.Escaping;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A MongoDB URI. The settings {@code user} and {@code password} are written into it, so that the driver combines them
 * with its options, and with those that DNS gives.
 */
final class MongoUri {
    private static final Pattern PARTS = Pattern.compile(
            "(?s)(?<scheme>(?:[^/]*//)?)(?<login>(?:[^/?]*@)?)(?<hosts>[^/?]*)(?<path>[^?]*)(?<options>.*)");
    private static final Pattern NEEDS_NO_PASSWORD =
            Pattern.compile("(?i)[?&;]authMechanism=(MONGODB-X509|MONGODB-OIDC|GSSAPI)");

    private final Settings settings;
    private final String scheme;
    private final String loginAndHosts;
    private final String path;
    private final String options;

    MongoUri(String uri, Settings settings) {
        Matcher parts = PARTS.matcher(uri);
        if (!parts.matches()) {
            throw new IllegalStateException("each part may be empty");
        }
        this.settings = settings;
        this.scheme = parts.group("scheme");
        this.path = parts.group("path");
        this.options = parts.group("options");
        this.loginAndHosts = login(parts.group("login")) + parts.group("hosts");
    }

    private String login(String written) {
        boolean lacksOnlyPassword = written.matches("[^:]+@");
        Optional<String> user = settings.find(AuthSettings.USER)
                .map(Escaping::percent)
                .or(() -> Optional.of(written.replaceFirst("@$", "")).filter(name -> lacksOnlyPassword));
        if (user.isEmpty()) {
            return written;
        }
        return NEEDS_NO_PASSWORD.matcher(options).find()
                ? user.get() + "@"
                : user.get() + ":" + Escaping.percent(settings.get(AuthSettings.PASSWORD)) + "@";
    }

    /** What the URI itself says. Makes no lookup. */
    ConnectionString written() {
        return parse(path, (name, type) -> List.of());
    }

    /** How to connect. For {@code mongodb+srv} this asks DNS for more options, and may leave out the database. */
    ConnectionString resolved() {
        // With no database to fall back on, the driver looks for the user in admin.
        boolean inAdmin = scheme.contains("+srv") && settings.has(AuthSettings.USER);
        return parse(inAdmin ? "/" : path, null);
    }

    /** @param dns null for the driver's own */
    private ConnectionString parse(String database, @Nullable DnsClient dns) {
        try {
            return permitted(new ConnectionString(scheme + loginAndHosts + database + options, dns));
        } catch (IllegalArgumentException | MongoException e) {
            Throwable cause = e.getCause();
            String why = RowtapException.describe(e) + (cause == null ? "" : ": " + RowtapException.describe(cause));
            throw cause instanceof DnsException
                    ? RetriableSourceException.passing("DNS", "gave no answer: " + why, null)
                    : settings.mistake(SourceContext.URI, why);
        }
    }

    /** For a login with neither a password nor a certificate, the driver takes what the worker has, and shows it to the host. */
    private ConnectionString permitted(ConnectionString parsed) {
        MongoCredential login = parsed.getCredential();
        if (login != null
                && login.getPassword() == null
                && login.getAuthenticationMechanism() != AuthenticationMechanism.MONGODB_X509
                && !settings.get(AuthSettings.AWS_AMBIENT)) {
            throw settings.mistake(
                    SourceContext.URI,
                    login.getMechanism()
                            + " would log in with the worker's own credentials. Log in with user and password, or allow that with aws.worker.credentials=true");
        }
        return parsed;
    }
}
