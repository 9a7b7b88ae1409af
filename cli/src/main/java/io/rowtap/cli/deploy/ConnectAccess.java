package io.rowtap.cli.deploy;

import io.rowtap.RowtapException;
import io.rowtap.tls.Tls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import javax.net.ssl.X509TrustManager;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/**
 * Where a Connect cluster's REST API is, and how to get in.
 *
 * @param url with any user and password before its host
 * @param authorities a PEM file of those to trust beside Java's
 */
public record ConnectAccess(String url, @Nullable Path authorities, Remedies remedies) {
    /** All clients share its connections, as the workbench makes one for each look at a connector. */
    private static final OkHttpClient SHARED = new OkHttpClient();

    /**
     * How errors name what the user has to fill in.
     *
     * @param login a sentence that says where a user and a password go
     * @param authorities the option or field for the file of authorities
     */
    public record Remedies(String login, String authorities) {}

    public static HttpUrl parse(String url) {
        HttpUrl parsed = HttpUrl.parse(url);
        if (parsed == null) {
            throw new RowtapException("Connect's address must be an http or https URL, such as http://localhost:8083");
        }
        return parsed;
    }

    OkHttpClient.Builder http() {
        OkHttpClient.Builder http = SHARED.newBuilder();
        if (authorities == null) {
            return http;
        }
        try {
            X509TrustManager trust = Tls.trustBesideJvm(Files.readAllBytes(authorities), null);
            return http.sslSocketFactory(Tls.context(null, trust).getSocketFactory(), trust);
        } catch (GeneralSecurityException | IOException | RowtapException e) {
            String fault = Files.isReadable(authorities) ? " is not a PEM file of certificates" : " cannot be read";
            throw new RowtapException(remedies.authorities + ": " + authorities + fault, e);
        }
    }

    @Override
    public String toString() {
        return parse(url).redact();
    }
}
