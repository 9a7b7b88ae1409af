package io.rowtap.http;

import io.rowtap.token.Body;
import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import okhttp3.Challenge;
import okhttp3.Headers;
import okhttp3.HttpUrl;

/**
 * A server's answer, after redirects.
 *
 * @param credentials those that the request was made with
 * @param received when its headers came, by our clock
 */
public record Reply(
        HttpUrl url,
        int status,
        Headers headers,
        Body body,
        Credentials credentials,
        Instant received,
        List<Challenge> challenges)
        implements Closeable {

    public boolean isSuccess() {
        return status / 100 == 2;
    }

    public String excerpt() {
        return body.label().excerpt(opening());
    }

    /** The start of the body, without the tags of an HTML page. */
    public String opening() {
        String start = body.start(4096);
        return start.matches("(?is)\\s*<(!doctype|html).*") ? start.replaceAll("<[^>]*>", " ") : start;
    }

    @Override
    public void close() throws IOException {
        body.close();
    }
}
