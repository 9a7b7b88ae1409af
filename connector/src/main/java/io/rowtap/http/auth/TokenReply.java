package io.rowtap.http.auth;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtap.LocatedException;
import io.rowtap.RowtapException;
import io.rowtap.decode.EnvelopeReader;
import io.rowtap.format.Formats;
import io.rowtap.http.Locator;
import io.rowtap.http.Page;
import io.rowtap.http.Poster;
import io.rowtap.http.Reply;
import io.rowtap.http.ResponseClassifier;
import io.rowtap.http.UnsignedRequest;
import io.rowtap.path.Envelope;
import io.rowtap.path.Probe;
import io.rowtap.retry.RejectedRequestException;
import io.rowtap.retry.RetriableSourceException;
import io.rowtap.token.Body;
import io.rowtap.token.Cell;
import io.rowtap.token.MalformedException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import okhttp3.HttpUrl;

/** The values wanted from the reply to a request for a token. */
record TokenReply(Page page, String place) {

    /** Makes the request. If it is refused, the message ends with the remedy. */
    static TokenReply of(Poster poster, UnsignedRequest request, List<Locator> wanted, String remedy) {
        String place = "the request for a token, " + request.describe() + ",";
        try (Reply reply = poster.send(request)) {
            try {
                ResponseClassifier.PLAIN.checkStatus(reply, place, remedy);
            } catch (RejectedRequestException refusal) {
                throw new TokenDeniedException(RowtapException.describe(refusal));
            }
            List<Probe> probes =
                    wanted.stream().map(Locator::probe).filter(Objects::nonNull).toList();
            Body body = asDocument(reply.body().head());
            Envelope envelope =
                    probes.isEmpty() ? Envelope.empty() : EnvelopeReader.read(body, Formats.ofDocument(body), probes);
            return new TokenReply(new Page(reply.url(), reply.headers(), envelope, 0), place);
        } catch (MalformedException | IOException e) {
            // The parser's message may quote the token.
            throw RetriableSourceException.badReply(place, "it is not JSON, XML or a form");
        }
    }

    /** Turns a form such as {@code access_token=x&expires_in=60} into JSON, and leaves any other body. */
    private static Body asDocument(Body body) throws IOException {
        String text = body.start(1 << 16).strip();
        return text.matches("\\w+=\\S*")
                ? Body.of(body.label(), new ObjectMapper().writeValueAsBytes(form(text)))
                : body;
    }

    static Map<String, String> form(String encoded) {
        HttpUrl url = HttpUrl.get("http://form/?" + encoded.strip().replace("#", "%23"));
        return url.queryParameterNames().stream()
                .collect(Collectors.toMap(name -> name, name -> requireNonNullElse(url.queryParameter(name), "")));
    }

    Optional<String> find(Locator locator) {
        return locator.find(page).map(Cell::text);
    }

    /** The reply is not quoted: it may well hold the token, somewhere else. */
    String require(Locator locator, String remedy) {
        return find(locator)
                .orElseThrow(() -> new TokenDeniedException(place + " gave nothing at " + locator + ". " + remedy));
    }

    /** A refusal of the credentials, which must not be taken for a refusal of the page that they were wanted for. */
    static final class TokenDeniedException extends LocatedException {
        TokenDeniedException(String message) {
            super(message);
        }
    }
}
