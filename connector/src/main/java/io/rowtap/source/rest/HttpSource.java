package io.rowtap.source.rest;

import io.rowtap.http.Page;
import io.rowtap.offset.Cursor;
import io.rowtap.paging.PageCursor;
import io.rowtap.paging.PagingGuard;
import io.rowtap.path.Envelope;
import io.rowtap.settings.Settings;
import io.rowtap.source.Outcome;
import io.rowtap.source.PageSink;
import io.rowtap.source.ReadRequest;
import io.rowtap.source.Source;
import io.rowtap.token.Cell;
import java.util.List;
import java.util.Optional;

/** Reads a paged HTTP resource. */
record HttpSource(RestResource resource, Requester requester, KnownReplies known) implements Source {
    @Override
    public Optional<Source> withRequestOf(Settings settings) {
        RequestTemplate template = RequestTemplate.of(settings);
        return template.uri().fixedText().regionMatches(true, 0, "http", 0, 4)
                ? Optional.of(new HttpSource(resource, requester.with(template), known))
                : Optional.empty();
    }

    @Override
    public void anticipate(ReadRequest request) {
        boolean follows = resource.paging.mayHaveNextPage()
                && requester.concurrency() > 1
                && request.extent() == ReadRequest.Extent.TO_THE_END;
        requester.begin(
                request,
                follows ? new PageLookahead(resource, guard(request, Cursor.FIRST), requester.concurrency()) : null);
    }

    private PagingGuard guard(ReadRequest request, Cursor from) {
        return new PagingGuard(
                resource.paging,
                resource.limits.withKnownFull(known.fullPage()),
                request.extent() == ReadRequest.Extent.TAIL,
                request.verifies() && !known.refusesOverlap,
                PageCursor.of(from));
    }

    @Override
    public Outcome read(ReadRequest request, Cursor from, PageSink sink) {
        try (PagingGuard guard = guard(request, from)) {
            Outcome outcome = resource.context.session().outcomeOf(() -> readPages(request, guard, sink));
            known.refusesOverlap |= guard.overlapRefused();
            return outcome;
        } finally {
            requester.anticipate(request, List.of());
        }
    }

    private Outcome readPages(ReadRequest request, PagingGuard guard, PageSink sink) {
        Envelope lastWithRows = Envelope.empty();
        RecentKeys recent = new RecentKeys(resource.context.settings(), requester.concurrency());
        Page before = null;
        long rows = 0;
        while (true) {
            boolean first = guard.current().isFirst();
            PageRead read = new PageRead(this, request, guard, recent, before, sink);
            Optional<Outcome> interruption = read.run();
            if (interruption.isPresent()) {
                return interruption.get();
            }
            Page page = read.page();
            PagingGuard.Verdict verdict = read.verdict();
            before = page.rows() > 0 ? page : before;
            rows += read.rowsSent();
            lastWithRows = read.rowsSent() > 0 || rows == 0 ? page.envelope() : lastWithRows;
            if (verdict.ending() != null) {
                Cell token = resource.syncToken(page).orElse(null);
                boolean onePage = first && request.mark() == null && resource.isEndInBody(page);
                return new Outcome.Done(
                        verdict.ending(),
                        rows,
                        lastWithRows,
                        token != null ? PageCursor.at(token) : verdict.next(),
                        token,
                        onePage ? Validator.of(page.headers()).orElse(null) : null,
                        read.coverage());
            } else if (!sink.nextPage(guard.current())) {
                return new Outcome.Stopped();
            }
        }
    }
}
