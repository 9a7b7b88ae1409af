package io.rowtap.engine;

import io.rowtap.http.Poster;
import io.rowtap.http.Reply;
import io.rowtap.http.ResponseClassifier;
import io.rowtap.http.UnsignedRequest;
import io.rowtap.plan.RunSettings;
import io.rowtap.row.Row;
import io.rowtap.source.Outcome;
import io.rowtap.source.TableSession;
import java.io.IOException;
import java.io.UncheckedIOException;
import okhttp3.HttpUrl;

/** Tells another system that Kafka has the rows of a run. */
record Callback(HttpUrl url, Poster poster, TableSession session) {
    /** Done, or a wait after which it is to be called again. */
    Outcome post(Row status) {
        Outcome outcome = session.outcomeOf(() -> session.retrier().call(() -> attempt(status)));
        if (outcome instanceof Outcome.Rejected rejected) {
            throw rejected.cause();
        }
        return outcome;
    }

    private Outcome attempt(Row status) {
        try (Reply reply = poster.send(UnsignedRequest.post(url, status.json(), UnsignedRequest.JSON))) {
            String advice = "The run's rows are in Kafka. Check the URL, and restart the task to call it again";
            ResponseClassifier.PLAIN.checkStatus(reply, RunSettings.CALLBACK_URL.key(), advice);
            return Outcome.Done.of("the callback was made", 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
