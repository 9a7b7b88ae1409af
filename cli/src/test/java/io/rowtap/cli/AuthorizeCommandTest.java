package io.rowtap.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.Test;

class AuthorizeCommandTest extends CommandFixture {
    @Test
    void authorizeEndsInARefreshTokenAndTakesOnlyItsOwnCallback() throws Exception {
        HttpServer provider = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        provider.createContext("/token", exchange -> {
            boolean right =
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8).contains("code=good&code_verifier=");
            exchange.sendResponseHeaders(right ? 200 : 400, 0);
            exchange.getResponseBody()
                    .write("{\"access_token\":\"a\",\"refresh_token\":\"the-token\"}".getBytes(UTF_8));
            exchange.close();
        });
        provider.start();
        String url = urlOf(provider);
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        try {
            Future<Integer> status = CompletableFuture.supplyAsync(() -> Rowtap.execute(
                    new PrintWriter(out),
                    new PrintWriter(err),
                    "authorize",
                    DEMO,
                    "--no-browser",
                    "oauth.client.id=app",
                    "oauth.authorization.url=" + url + "/consent",
                    "oauth.access.token.url=" + url + "/token"));
            HttpUrl page = HttpUrl.get(await().until(
                            () -> err.toString()
                                    .lines()
                                    .filter(line -> line.contains(url))
                                    .findFirst(),
                            Optional::isPresent)
                    .orElseThrow()
                    .strip());
            String back = page.queryParameter("redirect_uri");
            assertThatThrownBy(() -> URI.create(back + "?code=bad&state=guess")
                            .toURL()
                            .openStream()
                            .close())
                    .hasMessageContaining("400");
            URI.create(back + "?code=good&state=" + page.queryParameter("state"))
                    .toURL()
                    .openStream()
                    .close();
            assertThat(status.get()).as("%s", err).isZero();
            assertThat(out.toString().strip()).isEqualTo("the-token");
        } finally {
            provider.stop(0);
        }
    }
}
