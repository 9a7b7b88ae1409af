package io.rowtap.source.rest;

import io.rowtap.RowtapException;
import io.rowtap.http.Authenticator;
import io.rowtap.http.Channel;
import io.rowtap.http.Credentials;
import io.rowtap.http.Exchange;
import io.rowtap.http.Origins;
import io.rowtap.http.Reply;
import io.rowtap.http.Target;
import io.rowtap.http.UnsignedRequest;
import io.rowtap.offset.Cursor;
import io.rowtap.paging.Paging;
import io.rowtap.paging.PagingSettings;
import io.rowtap.retry.RetriableSourceException;
import io.rowtap.settings.Settings;
import io.rowtap.source.Prefetcher;
import io.rowtap.source.ReadRequest;
import io.rowtap.source.TableSession;
import io.rowtap.text.Scope;
import io.rowtap.text.Text;
import io.rowtap.token.Cell;
import io.rowtap.token.MalformedException;
import java.io.IOException;
import java.time.Clock;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes the requests of one call: each with fresh placeholders and credentials, and ahead of time where it can. */
final class Requester {
    static final String PAGE_TOKEN = "page.token";
    private static final String LOGIN_TOKEN = "login.token";

    /**
     * An attempt that is ready to be made, or that was begun early.
     *
     * @param excused whether its failure says nothing of a new attempt, which so needs no back-off: the table has waited
     *     since, or has fewer requests under way
     */
    record Prepared(String place, Supplier<Reply> reply, boolean early, BooleanSupplier excused) {}

    /** Names a page for the prefetcher. Scopes are equal only to themselves, so each read has keys of its own. */
    private record PageKey(
            ReadRequest request,
            RequestTemplate template,
            @Nullable Cell page) {
        /** Hashing a template is slow, and tells few keys apart. */
        @Override
        public int hashCode() {
            return 31 * request.scope().hashCode() + Objects.hashCode(page);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof PageKey key
                    && Objects.equals(page, key.page)
                    && request.equals(key.request)
                    && template.equals(key.template);
        }
    }

    /** Makes something of a reply, while its body is open. */
    interface ReplyReader<T> {
        T read(Reply reply, String place) throws IOException;
    }

    /** What stays the same when a script changes only the request. */
    private record Fixed(
            HttpSources shared,
            Paging paging,
            Channel channel,
            Authenticator authenticator,
            Map<Target, Cell> constants,
            @Nullable Target markTarget,
            TableSession session) {}

    private final Fixed fixed;
    private final Prefetcher<Reply> prefetcher;
    private final RequestTemplate template;
    private final boolean placesToken;
    private final boolean placesPage;

    static Requester of(RestResource resource, Scope scope, HttpSources shared) {
        Settings settings = resource.context.settings();
        Map<Target, Cell> constants = settings.find(PagingSettings.SIZE_PARAM)
                .map(target -> Map.of(target, Cell.of(settings.get(PagingSettings.SIZE))))
                .orElse(Map.of());
        Fixed fixed = new Fixed(
                shared,
                resource.paging,
                shared.http.channel(resource.context),
                shared.http.authenticator(resource.context, scope),
                constants,
                settings.find(PagingSettings.MARK_PARAM).orElse(null),
                resource.context.session());
        return new Requester(fixed, resource.template);
    }

    private Requester(Fixed fixed, RequestTemplate template) {
        this.fixed = fixed;
        this.prefetcher = fixed.shared.prefetcher;
        this.template = template;
        this.placesToken = template.uses(LOGIN_TOKEN);
        this.placesPage = template.uses(PAGE_TOKEN);
    }

    Requester with(RequestTemplate other) {
        return new Requester(fixed, other);
    }

    /** The most requests that can ever be under way. */
    int concurrency() {
        return fixed.session.inFlight().setting().most();
    }

    /** How many pages to ask for at once. Where Rowtap chooses that, it asks for no more in vain than it has read. */
    int pagesAhead(long pagesRead) {
        int limit = fixed.session.inFlight().limit();
        return fixed.session.inFlight().setting().adapts() ? (int) Math.min(limit, pagesRead) : limit;
    }

    /** What a trace adds to a request's URL where that does not show which page it asks for. */
    String describePage(@Nullable Cell page) {
        Target target = fixed.paging.target();
        boolean unseen = target == null
                ? placesPage && template.uri().names().noneMatch(PAGE_TOKEN::equals)
                : target.place() != Target.Carrier.QUERY;
        return page == null || !unseen
                ? ""
                : " with " + (target == null ? PAGE_TOKEN : target.name()) + "=" + page.text();
    }

    Prepared prepare(ReadRequest request, @Nullable Cell page) {
        PageKey key = new PageKey(request, template, page);
        if (prefetcher.attempt(key).orElse(null) instanceof Exchange begun) {
            return new Prepared(
                    begun.describe(),
                    () -> prefetcher.take(key),
                    true,
                    () -> begun.wasCrowdedOut() || fixed.session.hasWaitedSince(begun.made));
        }
        Exchange exchange = exchange(request, page);
        return new Prepared(exchange.describe(), exchange::run, false, exchange::wasCrowdedOut);
    }

    /** Makes the request for a first page, with a change and whatever the baseline, until it is answered. */
    <T> T single(
            ReadRequest request, UnaryOperator<UnsignedRequest> change, TableSession session, ReplyReader<T> reader) {
        return session.retrier().call(() -> {
            for (boolean renewed = false; ; renewed = true) {
                Exchange exchange = exchange(request.since(Cursor.FIRST, false), null, change);
                try (Reply reply = exchange.run()) {
                    if (reply.status() != 401 || renewed || !reply.credentials().renew(reply)) {
                        return reader.read(reply, exchange.describe());
                    }
                } catch (MalformedException e) {
                    throw RetriableSourceException.badReply(exchange.describe(), RowtapException.describe(e));
                } catch (IOException e) {
                    throw RetriableSourceException.ofBrokenBody(exchange.describe(), e);
                }
            }
        });
    }

    /** Starts on the first page of a read, and on those that the lookahead finds after it. */
    void begin(ReadRequest request, @Nullable PageLookahead lookahead) {
        start(new PageKey(request, template, null), lookahead);
    }

    /** Starts on the next pages of a read. If the first of them was not foreseen, all that were are wrong guesses. */
    void anticipate(ReadRequest request, List<Cell> pages) {
        List<PageKey> keys =
                pages.stream().map(page -> new PageKey(request, template, page)).toList();
        if (keys.isEmpty() || !prefetcher.has(keys.get(0))) {
            prefetcher.drop(started ->
                    started instanceof PageKey key && key.request.equals(request) && key.template.equals(template));
        }
        keys.forEach(key -> start(key, null));
    }

    private void start(PageKey key, @Nullable PageLookahead lookahead) {
        if (!prefetcher.has(key)
                && prefetcher.inFlight() < fixed.session.inFlight().limit()) {
            job(key, lookahead).ifPresent(prefetcher::start);
        }
    }

    private Optional<Prefetcher.Job<Reply>> job(PageKey key, @Nullable PageLookahead lookahead) {
        try {
            return Optional.of(new Prefetcher.Job<>(
                    key,
                    exchange(key.request, key.page),
                    reply -> lookahead == null
                            ? Optional.empty()
                            : lookahead
                                    .after(reply)
                                    .flatMap(page -> job(new PageKey(key.request, template, page), lookahead))));
        } catch (RowtapException notYet) {
            // It fails again, and is reported, if the page turns out to be needed.
            return Optional.empty();
        }
    }

    /** Adds the values that are new for each attempt, and the same wherever they stand in it, as a signature needs. */
    static Scope withAttemptValues(Scope scope, @Nullable Cell page, @Nullable Text loginToken, Clock clock) {
        long seconds = clock.instant().getEpochSecond();
        long nonce = ThreadLocalRandom.current().nextLong();
        return scope.with(name -> switch (name) {
            case PAGE_TOKEN ->
                page == null
                        ? Text.EMPTY
                        : new Text(List.of(new Text.Part(
                                page.text(), Text.Origin.RESPONSE, page.kind().isContainer())));
            case LOGIN_TOKEN -> loginToken;
            case "request.time" -> Text.of(String.valueOf(seconds), Text.Origin.USER);
            case "request.nonce" -> Text.of(HexFormat.of().toHexDigits(nonce), Text.Origin.USER);
            default -> null;
        });
    }

    private Exchange exchange(ReadRequest request, @Nullable Cell page) {
        return exchange(request, page, UnaryOperator.identity());
    }

    private Exchange exchange(ReadRequest request, @Nullable Cell page, UnaryOperator<UnsignedRequest> change) {
        Credentials credentials = fixed.authenticator.current();
        Cell value = page != null ? page : fixed.paging.first();
        Origins origins = fixed.shared.origins;
        UnsignedRequest unsigned = template.render(
                withAttemptValues(request.scope(), value, credentials.token(), fixed.shared.http.clock()), origins);
        for (Map.Entry<Target, Cell> constant : fixed.constants.entrySet()) {
            unsigned = unsigned.with(constant.getKey(), constant.getValue());
        }
        // A tailed source takes its mark once; from then on the page value says where the reader is.
        if (fixed.markTarget != null
                && request.mark() != null
                && (request.extent() != ReadRequest.Extent.TAIL || page == null)) {
            unsigned = unsigned.with(fixed.markTarget, request.mark());
        }
        Validator validator = page == null && template.method().equals("GET")
                ? Validator.of(request).orElse(null)
                : null;
        unsigned = validator == null ? unsigned : unsigned.withHeader(validator.header(), validator.value());
        unsigned = value == null ? unsigned : fixed.paging.apply(unsigned, value);
        return new Exchange(
                fixed.channel,
                change.apply(unsigned),
                placesToken ? credentials.withoutSigning() : credentials,
                origins);
    }
}
