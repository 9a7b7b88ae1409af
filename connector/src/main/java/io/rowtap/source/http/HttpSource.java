package io.rowtap.source.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.dynatrace.hash4j.hashing.HashStream64;
import io.rowtap.RowtapException;
import io.rowtap.format.Cell;
import io.rowtap.format.Formats;
import io.rowtap.format.MalformedException;
import io.rowtap.rows.Envelope;
import io.rowtap.rows.Probe;
import io.rowtap.rows.Row;
import io.rowtap.rows.Shaper;
import io.rowtap.settings.Settings;
import io.rowtap.source.Call;
import io.rowtap.source.Delivery;
import io.rowtap.source.Ending;
import io.rowtap.source.PageRef;
import io.rowtap.source.PageSink;
import io.rowtap.source.Query;
import io.rowtap.source.Session;
import io.rowtap.source.Setback;
import io.rowtap.source.Source;
import java.io.IOException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a paged HTTP resource. */
final class HttpSource implements Source {
    private final Session session;
    private final Formats formats;
    private final Verdicts verdicts;
    private final Paging paging;
    private final Pager pager;
    private final Requester requester;
    private final Shaper shaper;
    private final @Nullable Locator syncToken;
    private final Pager.History history;

    HttpSource(Call call, Http http) {
        Settings settings = call.settings();
        RequestTemplate template = RequestTemplate.of(settings);
        this.session = call.session();
        this.formats = new Formats(settings);
        this.verdicts = new Verdicts(settings);
        this.paging = PagingSettings.style(settings, template);
        this.pager = new Pager(paging, settings);
        this.requester = new Requester(call, http, template, paging);
        this.syncToken = settings.find(PagingSettings.SYNC_TOKEN_PATH).orElse(null);
        this.history = session.keep(template, Pager.History.class, Pager.History::new);
        Stream<Probe> paged = Stream.concat(pager.locators(), Stream.ofNullable(syncToken))
                .flatMap(locator -> Stream.ofNullable(locator.probe()));
        this.shaper =
                call.shaper(Stream.concat(paged, verdicts.probes().stream()).toList());
    }

    @Override
    public void anticipate(Query query) {
        requester.anticipate(query, Collections.singletonList(null));
    }

    @Override
    public Ending read(Query query, PageRef from, PageSink sink) {
        history.resumeAt(from);
        Envelope lastWithRows = Envelope.empty();
        long rows = 0;
        try {
            for (PageRef current = from; ; ) {
                Turn turn = turn(query, current, sink);
                Page page = requireNonNull(turn.page);
                Pager.Step step = requireNonNull(turn.step);
                if (turn.unchanged) {
                    return Ending.unchanged(query.validator());
                }
                rows += turn.delivery.rows();
                lastWithRows = turn.delivery.rows() > 0 ? page.envelope() : lastWithRows;
                if (step.ending() != null || !sink.nextPage(requireNonNull(step.next()))) {
                    String reason = requireNonNullElse(step.ending(), "no more rows are wanted");
                    boolean onePage = current.isFirst() && !(paging instanceof Paging.Counted) && step.ending() != null;
                    return new Ending(
                            reason, rows, step.next(), lastWithRows, syncToken(page), onePage ? validator(page) : null);
                }
                current = step.next();
            }
        } finally {
            // An idle table should not hold on to its last page.
            history.lastSource = null;
            requester.anticipate(query, List.of());
        }
    }

    private @Nullable Cell syncToken(Page page) {
        Cell token = syncToken == null ? null : syncToken.find(page).orElse(null);
        boolean link = token != null && paging instanceof UrlPaging urls && urls.link() != null;
        return token != null && link ? UrlPaging.resolve(token, page) : token;
    }

    /** The header that asks whether this page has changed. */
    private static @Nullable String validator(Page page) {
        String tag = page.headers().get("ETag");
        Instant modified = page.headers().getInstant("Last-Modified");
        Instant now = page.headers().getInstant("Date");
        // A page that was changed within the second of the reply may be changed again within it.
        boolean settled = modified != null && now != null && modified.isBefore(now);
        return tag != null
                ? "If-None-Match:" + tag
                : settled ? "If-Modified-Since:" + page.headers().get("Last-Modified") : null;
    }

    /** Reads one page, trying again for as long as none of its rows has left. */
    private Turn turn(Query query, PageRef current, PageSink sink) {
        boolean renewed = false;
        while (true) {
            Turn turn = new Turn(query, current, new Delivery(sink));
            try {
                if (turn.attempt(renewed)) {
                    return turn;
                }
                renewed = true;
            } catch (Setback setback) {
                if (turn.delivery.failedInSink()) {
                    throw setback;
                } else if (turn.delivery.rows() > 0) {
                    throw setback.after(turn.delivery.rows());
                }
                session.backOff(setback);
                renewed = false;
            } catch (RowtapException e) {
                throw turn.delivery.locate(e, turn.place);
            }
        }
    }

    /** One attempt at one page. */
    private final class Turn implements Shaper.Receiver {
        private final Query query;
        private final PageRef current;
        private final Delivery delivery;
        private String place = "the request";
        private @Nullable Reply reply;
        private List<Row> whole = List.of();
        private long digest;
        private boolean repeat;
        private @Nullable LongSupplier source;

        boolean unchanged;

        @Nullable
        Page page;

        Pager.@Nullable Step step;

        Turn(Query query, PageRef current, Delivery delivery) {
            this.query = query;
            this.current = current;
            this.delivery = delivery;
        }

        /** False if it is to be made again at once, with new credentials. */
        boolean attempt(boolean renewed) {
            Requester.Prepared prepared = requester.prepare(query, current.value());
            place = prepared.place();
            try (Reply answer = prepared.reply().get()) {
                reply = answer;
                Optional.ofNullable(answer.headers().getInstant("Date"))
                        .ifPresent(date -> session.sawServerClock(date, answer.received()));
                unchanged = answer.status() == 304 && query.validator() != null;
                Envelope envelope = Envelope.empty();
                try {
                    if (answer.status() == 401
                            && !renewed
                            && answer.credentials().renew(answer)) {
                        return false;
                    } else if (!unchanged) {
                        verdicts.checkStatus(answer, place);
                        envelope = answer.status() == 204
                                ? envelope
                                : shaper.read(answer.body(), formats.choose(answer.body()), this);
                    }
                } finally {
                    session.monitor()
                            .fetched(
                                    place,
                                    String.valueOf(answer.status()),
                                    answer.body().length(),
                                    envelope.rowCount());
                }
                session.succeeded(place);
                finish(new Page(answer.url(), answer.headers(), envelope));
                return true;
            } catch (MalformedException e) {
                throw Setback.badReply(place, RowtapException.describe(e));
            } catch (IOException e) {
                throw Exchange.brokenBody(place, e);
            }
        }

        /** The next request is under way while this page's rows are converted, and those rows leave even if paging fails. */
        private void finish(Page read) {
            page = read;
            boolean tail = query.style() == Query.Style.TAIL;
            try {
                step = repeat
                        ? pager.afterRepeat(current, read, history)
                        : pager.after(current, read, digest, tail, history);
                history.lastSource = source;
                if (step.ending() == null && query.style() != Query.Style.UNTIL_STOPPED) {
                    requester.anticipate(
                            query, pager.ahead(requireNonNull(step.next()), read, requester.concurrency(), history));
                }
            } catch (RowtapException e) {
                delivery.give(whole);
                throw e;
            }
            delivery.give(whole);
        }

        @Override
        public void check(Envelope envelope) {
            verdicts.checkBody(requireNonNull(reply), envelope, place);
        }

        @Override
        public void rows(List<Row> rows, Envelope envelope, boolean isWhole) {
            if (paging instanceof Paging.Counted && digest == 0 && !rows.isEmpty()) {
                compareWithPrevious(rows);
            }
            if (!repeat && isWhole) {
                whole = rows;
            } else if (!repeat) {
                delivery.give(rows);
            }
        }

        /** Different rows can have the same values in the table's columns, so a match is confirmed by their source text. */
        private void compareWithPrevious(List<Row> rows) {

            HashStream64 scratch = Row.HASH.hashStream();
            HashStream64 all = Row.HASH.hashStream().putInt(rows.size());
            rows.forEach(row -> all.putLong(row.fingerprint(scratch)));
            digest = all.getAsLong();
            source = () ->
                    Row.HASH.hashCharsToLong(rows.stream().map(Row::sourceText).collect(joining()));
            LongSupplier previous = history.lastSource;
            repeat = digest == current.previous() && (previous == null || previous.getAsLong() == source.getAsLong());
        }
    }
}
