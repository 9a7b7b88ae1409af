package io.rowtap.cli.draft;

import static java.util.Objects.requireNonNullElse;

import io.rowtap.RowtapException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import okhttp3.Call;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** Fetches a spec for someone who is waiting, and who may give up. */
final class SpecDownload {
    static final Duration LIMIT = Duration.ofSeconds(25);

    private static final String REMEDY = ". Check the spec's URL, or give its text";

    private SpecDownload() {}

    /** @param limit for all of it, from looking up the host to the last byte */
    static String text(HttpUrl url, Duration limit) throws IOException {
        OkHttpClient client =
                new OkHttpClient.Builder().readTimeout(Duration.ZERO).build();
        Call call = client.newCall(new Request.Builder().url(url).build());
        // Neither a socket nor a look-up of a host heeds an interrupt, so they get a thread of their own.
        FutureTask<String> download = new FutureTask<>(() -> read(call, url));
        Thread thread = new Thread(download, "rowtap-spec");
        thread.setDaemon(true);
        thread.start();
        try {
            return download.get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw new RowtapException(
                    url.redact() + " has not sent the spec within " + limit.toSeconds() + " s" + REMEDY);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the download of the spec was cancelled");
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RowtapException known
                    ? known
                    : new RowtapException(
                            url.redact() + " cannot be read: "
                                    + RowtapException.describe(requireNonNullElse(e.getCause(), e)) + REMEDY,
                            e);
        } finally {
            call.cancel();
            client.connectionPool().evictAll();
        }
    }

    private static String read(Call call, HttpUrl url) throws IOException {
        try (Response reply = call.execute()) {
            if (!reply.isSuccessful()) {
                throw new RowtapException(url.redact() + " answered " + reply.code() + REMEDY);
            } else if (reply.body().source().request(ApiSpec.MAX_BYTES + 1L)) {
                throw new RowtapException(
                        url.redact() + " sends more than " + (ApiSpec.MAX_BYTES >> 20) + " MB" + REMEDY);
            }
            return reply.body().string();
        }
    }
}
