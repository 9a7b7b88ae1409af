package io.rowtap.cli.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.rowtap.RowtapException;
import io.rowtap.cli.kafka.Traces;
import io.rowtap.text.Redactor;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.function.Predicate;
import javax.net.ssl.SSLHandshakeException;
import okhttp3.Credentials;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Sends single requests to a Connect cluster, and says what is wrong with the address, the login or an answer. */
final class ConnectRequests {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int REBALANCE_TRIES = 60;
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    private final OkHttpClient client;
    private final HttpUrl base;
    private final Headers headers;
    private final ConnectAccess.Remedies remedies;
    private final Redactor redactor;

    record ConnectReply(int status, JsonNode body) {}

    ConnectRequests(ConnectAccess access, Redactor redactor) {
        this.client = access.http().readTimeout(TIMEOUT).callTimeout(TIMEOUT).build();
        this.remedies = access.remedies();
        HttpUrl given = ConnectAccess.parse(access.url());
        this.base = given.newBuilder().username("").password("").build();
        this.headers = given.username().isEmpty()
                ? Headers.of()
                : Headers.of("Authorization", Credentials.basic(given.username(), given.password(), UTF_8));
        this.redactor = redactor;
    }

    /** Breaks off the requests that are under way. */
    void abort() {
        client.dispatcher().cancelAll();
    }

    JsonNode require(ConnectReply answer, Predicate<JsonNode> asConnectAnswers) {
        if (!asConnectAnswers.test(require(answer))) {
            throw notConnect();
        }
        return answer.body;
    }

    RowtapException notConnect() {
        return new RowtapException(base + " does not answer as Connect's REST API does. Check Connect's address");
    }

    JsonNode require(ConnectReply answer) {
        if (answer.status == 401) {
            throw new RowtapException(base
                    + (headers.size() == 0
                            ? " wants a user and a password. " + remedies.login()
                            : " refuses the user or the password"));
        } else if (answer.status / 100 != 2) {
            throw new RowtapException(base + " answered " + answer.status + ": "
                    + redactor.redactSecrets(answer.body.path("message").asText("it gave no reason")));
        }
        return answer.body;
    }

    HttpUrl.Builder url(String kind) {
        return base.newBuilder().addPathSegment(kind);
    }

    HttpUrl.Builder url(String kind, String name, String action) {
        return url(kind).addPathSegment(name).addPathSegments(action);
    }

    /** Tries again while the cluster is rebalancing. */
    ConnectReply send(String method, HttpUrl.Builder url, @Nullable Object body)
            throws IOException, InterruptedException {
        MediaType json = MediaType.get("application/json");
        RequestBody content = body == null ? null : RequestBody.create(JSON.writeValueAsBytes(body), json);
        Request request = new Request(url.build(), headers, method, content);
        for (int tries = 1; ; tries++) {
            try (Response response = client.newCall(request).execute()) {
                String text = response.body().string();
                boolean rebalancing = !response.isSuccessful() && (response.code() == 409 || text.contains("rebalanc"));
                if (!rebalancing || tries == REBALANCE_TRIES) {
                    return new ConnectReply(response.code(), jsonOrMissing(text));
                }
            } catch (IOException e) {
                throw new RowtapException(base + " " + describe(e), e);
            }
            Thread.sleep(500);
        }
    }

    private static JsonNode jsonOrMissing(String text) {
        try {
            return JSON.readTree(text);
        } catch (JsonProcessingException notJson) {
            return MissingNode.getInstance();
        }
    }

    private String describe(IOException failure) {
        return failure instanceof SSLHandshakeException && failure.getCause() instanceof CertificateException
                ? "has a certificate that is not trusted: " + Traces.rootMessage(failure)
                        + ". For a private authority, name its certificate in " + remedies.authorities()
                : "cannot be reached: " + String.valueOf(failure.getMessage()).replaceAll("\\s+", " ")
                        + ". Check Connect's address, and whether it is http or https";
    }
}
