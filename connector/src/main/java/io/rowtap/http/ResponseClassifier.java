package io.rowtap.http;

import static java.util.Objects.requireNonNullElse;

import io.rowtap.RowtapException;
import io.rowtap.decode.EnvelopeReader;
import io.rowtap.format.Formats;
import io.rowtap.path.Condition;
import io.rowtap.path.Envelope;
import io.rowtap.path.Probe;
import io.rowtap.retry.RejectedRequestException;
import io.rowtap.retry.RetriableSourceException;
import io.rowtap.settings.Settings;
import io.rowtap.text.Dates;
import io.rowtap.token.Body;
import io.rowtap.token.Cell;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges replies: a page, a passing failure, or a final one. */
public final class ResponseClassifier {
    private static final List<Probe> TOP_LEVEL_ERRORS =
            topLevel("/error;/errors;/success=false;/ok=false").alternatives();

    /** What searches say in their envelope when they give only a part of the rows. */
    private static final Condition INCOMPLETE = topLevel("/timed_out=true;/incomplete_results=true");

    private static final String HEADER = "header:";
    private static final List<String> QUOTA_PREFIXES = List.of("X-RateLimit-", "X-Rate-Limit-", "RateLimit-");

    /** For requests that are not for rows, to which a table's own rules do not apply. */
    public static final ResponseClassifier PLAIN = new ResponseClassifier(Settings.of(Map.of()));

    private final Condition errors;
    private final List<Probe> headerErrors;
    private final boolean looksForErrors;
    private final ReplyRule retry;
    private final ReplyRule empty;

    public ResponseClassifier(Settings settings) {
        Optional<Condition> own = settings.find(HttpSettings.ERROR_PATH);
        this.looksForErrors = own.isPresent() || !settings.mentions(HttpSettings.ERROR_PATH);
        this.errors = new Condition(Stream.concat(
                        own.orElse(Condition.NEVER).alternatives().stream(),
                        looksForErrors ? TOP_LEVEL_ERRORS.stream() : Stream.empty())
                .toList());

        this.headerErrors = errors.alternatives().stream()
                .filter(probe -> probe.path().text().startsWith(HEADER))
                .toList();
        this.retry = settings.find(HttpSettings.RETRY_WHEN).orElse(ReplyRule.NONE);
        this.empty = settings.find(HttpSettings.EMPTY_WHEN).orElse(ReplyRule.NONE);
    }

    private static Condition topLevel(String text) {
        return new Condition(Condition.parse(text).alternatives().stream()
                .map(probe -> probe.as(Probe.Purpose.UNCLAIMED_CONDITION))
                .toList());
    }

    public List<Probe> probes() {
        return Stream.of(errors, looksForErrors ? INCOMPLETE : Condition.NEVER, empty.condition(), retry.condition())
                .flatMap(condition -> condition.alternatives().stream())
                .toList();
    }

    public void checkStatus(Reply reply, String place, String remedy) {
        int status = reply.status();
        if (reply.isSuccess() && !retry.statuses().contains(status)) {
            return;
        }
        String answer = "answered " + status + (reply.excerpt().isEmpty() ? "" : ": " + reply.excerpt());
        if (isPassing(reply)) {
            throw RetriableSourceException.passing(place, answer, askedWait(reply));
        }
        throw new RejectedRequestException(status, place + " " + answer + ". " + remedy);
    }

    /** Whether a reply's status says that the same request may succeed later. */
    public boolean isPassing(Reply reply) {
        return reply.status() == 408 || reply.status() == 429 || reply.status() >= 500 || asksToWait(reply);
    }

    private boolean asksToWait(Reply reply) {
        boolean outOfQuota = reply.status() == 403
                && (askedWait(reply) != null
                        || quotaHeader(reply, "Remaining").filter("0"::equals).isPresent());
        return outOfQuota
                || retry.statuses().contains(reply.status())
                || (!reply.isSuccess() && holds(retry.condition(), reply));
    }

    /** Whether {@code empty.when} names a reply's status, or the body of a refusal. */
    public boolean saysEmpty(Reply reply) {
        return (empty.statuses().contains(reply.status()) || (!reply.isSuccess() && holds(empty.condition(), reply)))
                && !asksToWait(reply);
    }

    public boolean saysEmpty(Envelope envelope) {
        return empty.condition().evidence(envelope).isPresent()
                && retry.condition().evidence(envelope).isEmpty();
    }

    public boolean namesEmptyReplies() {
        return !empty.equals(ReplyRule.NONE);
    }

    /** False if the user has turned off all rules but their own. */
    public boolean looksForErrors() {
        return looksForErrors;
    }

    public static String remedy(int status) {
        return switch (status) {
            case 401 ->
                "Check auth.scheme and the credentials; they are sent only to an origin that the config or profile names";
            case 403 ->
                "Check what the credentials are allowed to read; if this is a rate limit, name it in retry.when";
            case 404, 410 -> "Check uri; if this means that there are no rows, name the status in empty.when";
            case 407 -> "Check proxy.user and proxy.password";
            default -> "Check the request's settings; if the error passes by itself, name it in retry.when";
        };
    }

    private static boolean holds(Condition condition, Reply reply) {
        if (condition.alternatives().isEmpty()) {
            return false;
        }
        try {
            Body head = reply.body().head();
            return condition
                    .evidence(EnvelopeReader.read(head, Formats.ofDocument(head), condition.alternatives()))
                    .isPresent();
        } catch (IOException | RowtapException unreadable) {
            return false;
        }
    }

    public void checkBody(Reply reply, Envelope envelope, String place) {
        retry.condition().evidence(envelope).ifPresent(evidence -> {
            throw RetriableSourceException.passing(
                    place, "answered " + reply.status() + ", but " + evidence, askedWait(reply));
        });
        boolean isOneRecord = envelope.rowCount() == 1 && envelope.looseValues().isEmpty();
        errors.evidence(envelope)
                .or(() -> INCOMPLETE.evidence(envelope).filter(unused -> !isOneRecord))
                .or(() -> inHeaders(reply))
                .ifPresent(evidence -> {
                    throw RetriableSourceException.badReply(
                            // The rows of a reply may hold what must not be logged.
                            place,
                            evidence + (envelope.rowCount() > 0 ? "" : ", in " + reply.excerpt())
                                    + " (error.path says what counts as an error)");
                });
    }

    private Optional<String> inHeaders(Reply reply) {
        for (Probe probe : headerErrors) {
            for (String value : reply.headers().values(probe.path().text().substring(HEADER.length()))) {
                if (probe.holds(Cell.string(value))) {
                    return Optional.of(probe.path() + " is " + RowtapException.excerpt(value));
                }
            }
        }
        return Optional.empty();
    }

    public static @Nullable Duration askedWait(Reply reply) {
        Instant now = requireNonNullElse(reply.headers().getInstant("Date"), reply.received());
        Optional<String> reset =
                quotaHeader(reply, "Remaining").map("0"::equals).orElse(reply.status() == 429)
                        ? quotaHeader(reply, "Reset")
                        : Optional.empty();
        return Optional.ofNullable(reply.headers().get("Retry-After"))
                .or(() -> reset)
                .map(text -> until(text.strip(), now))
                .orElse(null);
    }

    /** Servers give seconds to wait, an epoch time in seconds or milliseconds, or a date. */
    private static @Nullable Duration until(String text, Instant now) {
        Instant then;
        if (text.matches("\\d{1,15}(\\.\\d{1,9})?")) {
            double number = Double.parseDouble(text);
            long millis = (long) Math.ceil(number >= 1e11 ? number : number * 1000);
            then = number >= 1e9 ? Instant.ofEpochMilli(millis) : now.plusMillis(millis);
        } else {
            then = Dates.instant(text, Dates.Order.UNKNOWN, ZoneOffset.UTC);
        }
        return then == null ? null : then.isAfter(now) ? Duration.between(now, then) : Duration.ZERO;
    }

    private static Optional<String> quotaHeader(Reply reply, String name) {
        return QUOTA_PREFIXES.stream()
                .map(prefix -> reply.headers().get(prefix + name))
                .filter(Objects::nonNull)
                .map(String::strip)
                .findFirst();
    }
}
