package io.rowtap.cli;

import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.rowtap.RowtapException;
import io.rowtap.cli.display.TextTable;
import io.rowtap.cli.server.Exchanges;
import io.rowtap.http.Origins;
import io.rowtap.http.auth.AuthSettings;
import io.rowtap.http.auth.OAuth;
import io.rowtap.plan.TablePlan;
import io.rowtap.preview.Preview;
import io.rowtap.storage.FileRoots;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import okhttp3.HttpUrl;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "authorize", description = "Runs the OAuth browser flow for SOURCE, and prints a refresh token.")
final class AuthorizeCommand extends SourceCommand {
    private static final Duration TIMEOUT = Duration.ofMinutes(10);
    private static final SecureRandom RANDOM = new SecureRandom();

    @Mixin
    private Browser browser;

    @Override
    void run(PrintWriter out, PrintWriter err) throws IOException, InterruptedException {
        Map<String, String> config = new HashMap<>(open().resolvedConfig());
        // A table with the refresh grant is valid only with a token, so one is made up for the check.
        config.putIfAbsent(AuthSettings.SCHEME.key(), "oauth");
        config.put(AuthSettings.REFRESH_TOKEN.key(), "not yet given");
        Preview preview = new Preview(config, FileRoots.ofThisProcess());
        TablePlan table = preview.plan().tables().stream()
                .filter(TablePlan::usesRefreshToken)
                .findFirst()
                .orElseThrow(() -> new RowtapException(
                        "No table uses OAuth's refresh grant. Set auth.scheme=oauth and oauth.grant.type=refresh."));
        try {
            out.println(authorize(preview.oauth(table), table.settings().find(AuthSettings.REDIRECT_URL), err));
        } catch (RowtapException e) {
            throw new RowtapException(preview.plan().redactor().redactSecrets(RowtapException.describe(e)));
        }
    }

    private String authorize(OAuth client, Optional<String> registered, PrintWriter err)
            throws IOException, InterruptedException {
        HttpUrl wanted = registered.map(Origins::parse).orElse(null);
        if (wanted != null && (wanted.isHttps() || !wanted.host().matches("localhost|127\\.0\\.0\\.1|::1"))) {
            throw new RowtapException(
                    "oauth.redirect.url must be an http URL on localhost or 127.0.0.1, where this command can listen.");
        }
        var free = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        var address = wanted == null ? free : new InetSocketAddress(wanted.host(), wanted.port());
        HttpServer server = HttpServer.create(address, 0);
        String redirectUrl =
                registered.orElse("http://127.0.0.1:" + server.getAddress().getPort() + "/callback");
        String state = random();
        String verifier = random();
        CompletableFuture<HttpUrl> callback = new CompletableFuture<>();
        server.createContext("/", exchange -> answer(exchange, state, callback));
        server.start();
        try {
            String page = client.authorizationUrl(redirectUrl, state, verifier).toString();
            err.println("Open this address and allow access:\n\n  " + page + "\n");
            browser.open(page);
            String refreshToken =
                    client.redeem(code(callback), redirectUrl, verifier).refresh();
            if (refreshToken == null) {
                throw new RowtapException(
                        "The provider gave no refresh token. Ask for offline access: most want offline_access in "
                                + "oauth.scope, and Google oauth.authorization.params=access_type=offline&prompt=consent.");
            }
            err.println("Set oauth.refresh.token to this, and keep it secret:");
            return refreshToken;
        } finally {
            server.stop(0);
        }
    }

    /** Takes a request for the provider's redirect only if it has this flow's state. */
    private static void answer(HttpExchange exchange, String state, CompletableFuture<HttpUrl> callback)
            throws IOException {
        HttpUrl url = Exchanges.queryOf(exchange);
        boolean expected = state.equals(url.queryParameter("state"));
        String message = expected
                ? "Rowtap has its answer. You can close this page."
                : "This is not the answer that Rowtap waits for.";
        Exchanges.reply(exchange, expected ? 200 : 400, "text/plain", message);
        if (expected) {
            callback.complete(url);
        }
    }

    private static String code(CompletableFuture<HttpUrl> callback) throws InterruptedException {
        try {
            HttpUrl answer = callback.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
            return Optional.ofNullable(answer.queryParameter("code"))
                    .orElseThrow(() -> new RowtapException(
                            TextTable.printable("The provider refused: " + answer.queryParameter("error") + " "
                                    + requireNonNullElse(answer.queryParameter("error_description"), ""))));
        } catch (ExecutionException | TimeoutException e) {
            throw new RowtapException("No answer came within " + TIMEOUT.toMinutes() + " minutes.", e);
        }
    }

    private static String random() {
        byte[] bytes = new byte[32];
        RANDOM.nextBytes(bytes);
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
