package io.rowtap.source.rest;

import static java.util.Objects.requireNonNull;

import io.rowtap.LocatedException;
import io.rowtap.RowtapException;
import io.rowtap.decode.RowDecoder;
import io.rowtap.http.Page;
import io.rowtap.http.Reply;
import io.rowtap.paging.PageCursor;
import io.rowtap.paging.PageSummary;
import io.rowtap.paging.PagingGuard;
import io.rowtap.path.Envelope;
import io.rowtap.retry.RetriableSourceException;
import io.rowtap.row.DataModel;
import io.rowtap.row.Row;
import io.rowtap.row.RowSettings;
import io.rowtap.source.Delivery;
import io.rowtap.source.Outcome;
import io.rowtap.source.PageSink;
import io.rowtap.source.ReadRequest;
import io.rowtap.source.TableSession;
import io.rowtap.token.MalformedException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The reading of one page: its tries, and the delivery of its rows. */
final class PageRead implements RowDecoder.Receiver {
    private static final Set<Integer> REFUSALS_OF_OVERLAP = Set.of(400, 404, 416, 422);

    private final HttpSource source;
    private final RestResource resource;
    private final TableSession session;
    private final ReadRequest request;
    private final PagingGuard guard;
    private final RecentKeys recent;
    private final PageChecks checks;
    private final Delivery delivery;
    private String place = "the request";
    private @Nullable Reply reply;
    /** The rows of a reply that was read at once. They wait until the next request is under way. */
    private List<Row> held = List.of();

    private @Nullable Outcome interruption;
    private @Nullable Page page;
    private PagingGuard.@Nullable Verdict verdict;

    PageRead(
            HttpSource source,
            ReadRequest request,
            PagingGuard guard,
            RecentKeys recent,
            @Nullable Page before,
            PageSink sink) {
        this.recent = recent;
        this.source = source;
        this.resource = source.resource();
        this.session = resource.context.session();
        this.request = request;
        this.guard = guard;
        this.checks = new PageChecks(resource, source.known(), guard, before);
        this.delivery = new Delivery(sink, session.monitor());
    }

    /** Tries again for as long as no row has left. Empty if the page was read, and has a verdict. */
    Optional<Outcome> run() {
        try {
            page = session.retrier().call(this::attempt, () -> delivery.rows() == 0);
            if (!hasEnough()) {
                judge(page());
            }
        } catch (RowtapException e) {
            throw LocatedException.at(place, e);
        }
        return delivery.hasEnough() ? Optional.of(new Outcome.Stopped()) : Optional.ofNullable(interruption);
    }

    Page page() {
        return requireNonNull(page);
    }

    PagingGuard.Verdict verdict() {
        return requireNonNull(verdict);
    }

    Outcome.Coverage coverage() {
        return checks.wasUnexplained()
                ? Outcome.Coverage.UNEXPLAINED_END
                : verdict().coverage();
    }

    long rowsSent() {
        return delivery.rows();
    }

    private Page attempt() {
        if (session.retrier().badReplies() > 1) {
            guard.giveUpOverlap();
        }
        guard.startPage();
        held = List.of();
        for (boolean renewed = false, excused = false; ; ) {
            Requester.Prepared prepared =
                    source.requester().prepare(request, guard.current().value());
            place = prepared.place();
            String traced =
                    place + source.requester().describePage(guard.current().value());
            try (Reply answer = prepared.reply().get()) {
                reply = answer;
                session.sawServerClock(() -> answer.headers().getInstant("Date"), answer.received());
                Envelope envelope = Envelope.empty();
                try {
                    if (answer.status() == 401
                            && !renewed
                            && answer.credentials().renew(answer)) {
                        // A reply that was fetched ahead had the token of its time, so its 401 does not use up the one
                        // renewal.
                        renewed = !prepared.early();
                    } else if (!excused && prepared.excused().getAsBoolean() && resource.classifier.isPassing(answer)) {
                        // It says nothing of the rows, so it must not be read: empty.when could take it for their end.
                        excused = !prepared.early();
                    } else if (!refusesOverlap(answer)) {
                        envelope = decode(answer);
                        if (prepared.early() && recent.haveAnyOf(held)) {
                            guard.startPage();
                            held = List.of();
                            continue;
                        }
                        // A page that overlaps has a row at least, unless rows have gone or its offset was refused.
                        if (envelope.rowCount() > 0 || hasEnough() || !guard.retryWithoutOverlap()) {
                            return pageOf(envelope);
                        }
                    }
                } finally {
                    session.monitor()
                            .fetched(
                                    traced,
                                    String.valueOf(answer.status()),
                                    answer.body().length(),
                                    envelope.rowCount());
                }
            } catch (RetriableSourceException e) {
                if (delivery.rows() > 0
                        || !prepared.early()
                        || !prepared.excused().getAsBoolean()) {
                    throw e;
                }
                guard.startPage();
                held = List.of();
            } catch (MalformedException e) {
                throw requireNonNull(reply).status() == 202
                        ? PageChecks.notReady(requireNonNull(reply), place)
                        : RetriableSourceException.badReply(place, RowtapException.describe(e));
            } catch (IOException e) {
                throw RetriableSourceException.ofBrokenBody(place, e);
            }
        }
    }

    /** Some sources take only offsets that are a multiple of the page size. */
    private boolean refusesOverlap(Reply answer) {
        return REFUSALS_OF_OVERLAP.contains(answer.status()) && guard.giveUpOverlap();
    }

    private Envelope decode(Reply answer) throws IOException {
        if (answer.status() == 304 && Validator.of(request).isPresent()) {
            interruption = Outcome.Done.of("the source has not changed", 0).withBaseline(request.baseline());
            return Envelope.empty();
        } else if (resource.classifier.saysEmpty(answer)) {
            endAtEmptyReply();
            return Envelope.empty();
        } else if (!resource.classifier.isPassing(answer) && checks.isPastTheEnd(answer, request)) {
            return Envelope.empty();
        }
        checks.checkStatus(answer, place);
        if (resource.context.main()) {
            session.received(answer.body());
        }
        Envelope envelope = answer.status() == 204
                ? Envelope.empty()
                : resource.decoder.read(answer.body(), resource.formats, request.scope(), this);
        if (!hasEnough()) {
            checks.checkWhole(answer, pageOf(envelope), place);
        }
        return envelope;
    }

    private void endAtEmptyReply() {
        interruption = Outcome.Done.of("empty.when says that there are no more rows", 0)
                .with(guard.coverageIfEmpty());
    }

    private Page pageOf(Envelope envelope) {
        return new Page(
                requireNonNull(reply).url(),
                requireNonNull(reply).headers(),
                envelope,
                guard.current().rowsBefore());
    }

    @Override
    public void warn(String message) {
        delivery.warn(message);
    }

    @Override
    public void check(Envelope envelope) {
        if (envelope.rowCount() == 0 && resource.classifier.saysEmpty(envelope)) {
            endAtEmptyReply();
            return;
        }
        resource.classifier.checkBody(requireNonNull(reply), envelope, place);
        Page soFar = pageOf(envelope);
        checks.checkPromise(soFar);
        long total =
                guard.current().isFirst() ? resource.signals.in(soFar).total().orElse(0L) : 0;
        if (total > resource.mostRows) {
            interruption = new Outcome.TooManyRows(
                    place + " matches " + total
                            + " rows, more than page.total.max. Narrow the request, or divide it with chunk.period or chunk.size");
        }
    }

    @Override
    public void checkUnfamiliar(Envelope envelope, RowDecoder.Unfamiliar how) {
        if (!resource.context.main() || !checks.isNoRow(envelope, how)) {
            return;
        } else if (resource.classifier.saysEmpty(envelope)) {
            endAtEmptyReply();
        } else if (resource.classifier.looksForErrors()) {
            throw PageChecks.unfamiliar(requireNonNull(reply), how, place);
        }
    }

    @Override
    public void rows(List<Row> rows, Envelope envelope, boolean whole) {
        List<Row> unsent = interruption == null ? guard.unsent(rows) : List.of();
        if (whole) {
            held = unsent;
        } else if (!unsent.isEmpty()) {
            delivery.give(unsent);
        }
    }

    @Override
    public boolean hasEnough() {
        return interruption != null || delivery.hasEnough();
    }

    /** The page's rows leave even if paging then fails. */
    private void judge(Page read) {
        PageCursor cursor = guard.current();
        try {
            PagingDiscovery discovery = request.extent() != ReadRequest.Extent.TAIL ? resource.discovery : null;
            if (discovery != null) {
                boolean hasChildren = resource.context.settings().get(RowSettings.DATA_MODEL) != DataModel.DOCUMENT;
                InnerLists.checkWhole(read.envelope(), hasChildren ? held : List.of());
            }
            PageSummary summary = resource.summaryOf(read, cursor);
            verdict = guard.after(summary);
            if (discovery != null
                    && verdict.ending() != null
                    && !verdict.repeat()
                    && discovery.findsMoreAfter(read, cursor, verdict.next(), requireNonNull(reply), source, request)) {
                interruption = new Outcome.Wait(Duration.ZERO);
                return;
            }
            held = verdict.repeat() ? List.of() : held;
            if (verdict.ending() == null && guard.current().mayShift()) {
                recent.add(held);
            }
            if (!held.isEmpty() && cursor.pagesBefore() > 0) {
                source.known().sawFullPage(cursor.largestBefore());
            }
            if (verdict.ending() == null && request.extent() != ReadRequest.Extent.UNTIL_STOPPED) {
                source.requester()
                        .anticipate(
                                request,
                                guard.ahead(
                                        summary,
                                        source.requester()
                                                .pagesAhead(guard.current().pagesBefore())));
            } else if (verdict.ending() != null && cursor.isFirst() && read.rows() > 0) {
                resource.signals
                        .locators()
                        .filter(signal -> signal.find(read).isEmpty())
                        .forEach(signal ->
                                session.monitor().note("the only page has nothing at " + signal + "; check that path"));
            }
        } catch (RowtapException e) {
            delivery.give(guard.isRepeat() ? List.of() : held);
            throw e;
        }
        delivery.give(held);
    }
}
