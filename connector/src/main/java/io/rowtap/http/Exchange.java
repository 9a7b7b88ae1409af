package io.rowtap.http;

import static java.util.Objects.requireNonNullElse;

import io.rowtap.RowtapException;
import io.rowtap.retry.RetriableSourceException;
import io.rowtap.source.InFlight;
import io.rowtap.source.Prefetcher;
import io.rowtap.source.ReplyBudget;
import io.rowtap.token.Body;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** One attempt at a request, through its redirects. */
public final class Exchange implements Prefetcher.Attempt<Reply> {
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
    private static final int MAX_REDIRECTS = 10;

    private final Http http;
    private final Channel channel;
    private final UnsignedRequest first;
    private final Credentials credentials;
    private final Origins origins;
    private volatile okhttp3.@Nullable Call current;
    private volatile boolean aborted;
    private volatile boolean crowdedOut;

    /** Its {@link System#nanoTime}. */
    public final long made = System.nanoTime();

    public Exchange(Channel channel, UnsignedRequest first, Credentials credentials, Origins origins) {
        this.channel = channel;
        this.http = channel.http();
        this.first = first;
        this.credentials = credentials;
        this.origins = origins;
    }

    public String describe() {
        return first.describe();
    }

    /** A request whose reply has found no room in time is made again once there is some. */
    @Override
    public Reply run() {
        return attempt(ReplyBudget.Patience.BRIEF)
                .orElseGet(() -> channel.memory()
                        .withRoom(() -> attempt(ReplyBudget.Patience.ENDLESS).orElseThrow()));
    }

    @Override
    public Optional<Reply> runAhead() {
        return attempt(ReplyBudget.Patience.NONE);
    }

    /** Whether it has been refused beside so many others that the same may well succeed now among fewer. */
    public boolean wasCrowdedOut() {
        return crowdedOut;
    }

    /** Empty if there is no room for the reply's body. */
    private Optional<Reply> attempt(ReplyBudget.Patience patience) {
        InFlight inFlight = channel.inFlight();
        if (inFlight == null) {
            return follow(patience);
        }
        try (InFlight.Turn turn = inFlight.await()) {
            try {
                Optional<Reply> reply = follow(patience);
                if (reply.filter(channel.classifier()::isPassing).isPresent()) {
                    crowdedOut =
                            turn.refused(requireNonNullElse(ResponseClassifier.askedWait(reply.get()), Duration.ZERO));
                } else if (reply.isPresent()) {
                    turn.answered();
                }
                return reply;
            } catch (RetriableSourceException e) {
                crowdedOut = !aborted && turn.refused(Duration.ZERO);
                throw e;
            }
        }
    }

    private Optional<Reply> follow(ReplyBudget.Patience patience) {
        http.opened(this);
        try {
            UnsignedRequest draft = first;
            for (int hop = 0; hop <= MAX_REDIRECTS; hop++) {
                draft = origins.trusts(draft.url()) ? draft : draft.bare();
                Response response = send(draft);
                String location = response.header("Location");
                if (location == null || !REDIRECTS.contains(response.code())) {
                    return read(draft, response, patience);
                }
                response.close();
                HttpUrl next = Origins.withLoginOf(first.url(), Origins.follow(draft.url(), location));
                // As in a browser, only 307 and 308 promise that the same method is understood.
                UnsignedRequest same =
                        new UnsignedRequest(draft.method(), next, first.headers(), draft.body(), draft.contentType());
                draft = response.code() >= 307 ? same : same.asGet();
            }
            throw new RowtapException(
                    "it redirects more than " + MAX_REDIRECTS + " times. Check uri and the credentials");
        } catch (IOException e) {
            http.closed(this);
            throw RetriableSourceException.ofNetwork(first.describe(), e);
        } catch (RuntimeException e) {
            http.closed(this);
            throw e;
        }
    }

    private Response send(UnsignedRequest draft) throws IOException {
        return channel.throttle().pass(() -> sendNow(draft));
    }

    private Response sendNow(UnsignedRequest draft) throws IOException {
        boolean trusted = origins.trusts(draft.url());
        Request request = draft.request(http.redactor());
        okhttp3.Call call = channel.clients().get(trusted).newCall(trusted ? credentials.sign(request) : request);
        current = call;
        if (aborted) {
            call.cancel();
        }
        return call.execute();
    }

    private Optional<Reply> read(UnsignedRequest draft, Response response, ReplyBudget.Patience patience)
            throws IOException {
        Instant received = http.clock().instant();
        MediaType type = MediaType.parse(requireNonNullElse(response.header("Content-Type"), ""));
        Body.Label label = new Body.Label(
                draft.describe(),
                fileName(response),
                type == null ? "" : type.type() + "/" + type.subtype(),
                type == null ? null : type.charset(),
                channel.hiddenWords());
        if (response.protocol() == Protocol.HTTP_1_1) {
            // The socket has the same timeout, and Okio's would wake its watchdog thread for every 8 KB.
            response.body().source().timeout().clearTimeout();
        }
        InputStream stream = new FilterInputStream(response.body().byteStream()) {
            @Override
            public void close() {
                response.close();
                http.closed(Exchange.this);
            }
        };
        Optional<Body> body;
        try {
            long length = response.body().contentLength();
            boolean small = length < 0 && !response.body().source().request(ReplyBudget.SMALL);
            body = channel.memory().read(small ? 0 : length, patience, () -> Body.read(label, stream, length));
            if (body.isEmpty()) {
                stream.close();
            }
        } catch (IOException e) {
            stream.close();
            if (response.isSuccessful()) {
                throw RetriableSourceException.ofBrokenBody(first.describe(), e);
            }
            body = Optional.of(Body.of(label, new byte[0]));
        }
        // An origin that was sent no credentials has no say in whether they are renewed.
        Credentials used = origins.trusts(draft.url()) ? credentials : Credentials.NONE;
        return body.map(read -> new Reply(
                draft.url(), response.code(), response.headers(), read, used, received, response.challenges()));
    }

    private static String fileName(Response response) {
        String disposition = response.header("Content-Disposition");
        return disposition != null && disposition.contains("filename")
                ? disposition.replaceFirst("(?s).*?filename\\*?=\"?([^\";]*).*", "$1")
                : response.request().url().encodedPath();
    }

    @Override
    public void abort() {
        aborted = true;
        okhttp3.Call call = current;
        if (call != null) {
            call.cancel();
        }
    }
}
