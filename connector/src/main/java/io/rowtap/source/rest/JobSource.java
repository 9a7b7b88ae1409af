package io.rowtap.source.rest;

import io.rowtap.RowtapException;
import io.rowtap.decode.EnvelopeReader;
import io.rowtap.detect.PageSigns;
import io.rowtap.detect.SecretGuess;
import io.rowtap.format.Formats;
import io.rowtap.http.HttpSettings;
import io.rowtap.http.Locator;
import io.rowtap.http.Origins;
import io.rowtap.http.Page;
import io.rowtap.http.ResponseClassifier;
import io.rowtap.offset.Cursor;
import io.rowtap.paging.PagingSettings;
import io.rowtap.path.Condition;
import io.rowtap.path.DataPath;
import io.rowtap.path.Envelope;
import io.rowtap.path.Probe;
import io.rowtap.row.Row;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Settings;
import io.rowtap.source.Outcome;
import io.rowtap.source.PageSink;
import io.rowtap.source.ReadRequest;
import io.rowtap.source.Source;
import io.rowtap.source.SourceContext;
import io.rowtap.source.TableSession;
import io.rowtap.text.Redactor;
import io.rowtap.text.Scope;
import io.rowtap.text.Text;
import io.rowtap.token.Body;
import io.rowtap.token.Cell;
import io.rowtap.token.Format;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Starts an export job, asks for its status until it is done, and reads its results. The job's id is in the cursor, so a restart goes on with it. */
final class JobSource implements Source {
    /** One of the job's own requests. */
    private record JobCall(Requester requester, ResponseClassifier classifier) {}

    /** What a reply to one of them has. Its body is in memory. */
    private record JobReply(Page page, Body body, String excerpt) {}

    private final SourceContext context;
    private final Settings settings;
    private final TableSession session;
    private final Source.Factory sources;
    private final Clock clock;
    private final Redactor redactor;
    private final JobCall start;
    private final JobCall status;

    JobSource(SourceContext context, Scope scope, HttpSources shared, Source.Factory sources) {
        this.context = context;
        this.settings = context.settings();
        this.session = context.session();
        this.sources = sources;
        this.clock = shared.http.clock();
        this.redactor = shared.http.redactor();
        JobSettings.check(settings, false);
        this.start = call(JobSettings.URI, JobSettings.DATA, settings.get(JobSettings.METHOD), scope, shared);
        this.status = call(
                JobSettings.STATUS_URI,
                JobSettings.STATUS_DATA,
                settings.has(JobSettings.STATUS_DATA) ? "POST" : "GET",
                scope,
                shared);
        if (settings.has(SourceContext.URI)) {
            sources.open(ofResult(null), scope.with(JobSettings.ID_PLACEHOLDER, Text.of("1")));
        }
    }

    private JobCall call(Setting<?> uri, Setting<?> data, String method, Scope scope, HttpSources shared) {
        Map<String, Text> own = Map.of(
                SourceContext.URI.key(), settings.text(uri.key()).orElseThrow(),
                HttpSettings.DATA.key(), settings.text(data.key()).orElse(Text.EMPTY),
                HttpSettings.METHOD.key(), Text.of(method));
        Settings rest = withoutRequest()
                .over(settings.filter(key -> uri.equals(JobSettings.URI) && PagingSettings.MARK_PARAM.matches(key)));
        Settings all = new Settings(List.of(new Settings.Layer(own, key -> settings.configKey(uri.key())))).over(rest);
        RestResource resource = new RestResource(context.with(all), null);
        return new JobCall(Requester.of(resource, scope, shared), resource.classifier);
    }

    /** The table's settings, less those that make and page the request for its rows. */
    private Settings withoutRequest() {
        return settings.filter(key -> !JobSettings.GROUP.contains(key)
                && !PagingSettings.GROUP.contains(key)
                && Stream.of(HttpSettings.METHOD, HttpSettings.DATA, HttpSettings.CONTENT_TYPE, HttpSettings.PARAM)
                        .noneMatch(setting -> setting.matches(key)));
    }

    /** @param url one that the status has given; null for the table's own */
    private SourceContext ofResult(@Nullable String url) {
        if (url == null) {
            return context.with(settings.filter(
                    key -> !JobSettings.GROUP.contains(key) && !PagingSettings.MARK_PARAM.matches(key)));
        }
        Settings.Layer given = new Settings.Layer(
                Map.of(SourceContext.URI.key(), Text.of(url, Text.Origin.RESPONSE)),
                key -> settings.configKey(JobSettings.RESULT_PATH.key()));
        // Such a URL may be signed, and lead to a large file, so no parameter is tried on it.
        boolean onePage = settings.mentions(PagingSettings.URL_PATH) && !settings.has(PagingSettings.URL_PATH);
        return context.with(new Settings(List.of(given))
                .with(PagingSettings.URL_PATH, onePage ? "" : PagingSettings.DETECT)
                .with(PagingSettings.TRY_PARAM, "")
                .over(withoutRequest()));
    }

    @Override
    public Outcome read(ReadRequest request, Cursor from, PageSink sink) {
        return session.outcomeOf(() -> {
            ReadRequest plain = request.since(Cursor.FIRST, false).verifying(false);
            JobCursor at = JobCursor.of(from);
            if (at.id().isEmpty()) {
                at = new JobCursor(begin(plain), clock.instant(), 0, Cursor.FIRST, true);
                if (!sink.nextPage(at)) {
                    return new Outcome.Stopped();
                }
            }
            return follow(
                    plain.with(plain.scope().with(JobSettings.ID_PLACEHOLDER, Text.of(at.id(), Text.Origin.RESPONSE))),
                    at,
                    sink);
        });
    }

    private String begin(ReadRequest request) {
        Locator id = settings.get(JobSettings.ID_PATH);
        JobReply reply = ask(start, request, Stream.ofNullable(id.probe()));
        return id.find(reply.page)
                .map(Cell::text)
                .orElseThrow(() -> new RowtapException("the reply to job.uri has no id at " + id + ": " + reply.excerpt
                        + ". Check job.data and job.id.path"));
    }

    /** The URLs of results may expire, so they are asked for anew whenever a read goes on. */
    private Outcome follow(ReadRequest request, JobCursor at, PageSink sink) {
        boolean hasOwnUri = settings.has(SourceContext.URI);
        if (hasOwnUri && !at.page().isFirst()) {
            return readPart(null, request, at, sink);
        }
        Condition done = settings.get(JobSettings.DONE_WHEN);
        Condition failed = settings.find(JobSettings.FAILED_WHEN).orElse(Condition.NEVER);
        JobReply reply =
                ask(status, request, Stream.of(done, failed).flatMap(condition -> condition.alternatives().stream()));
        boolean isDone = done.evidence(reply.page.envelope()).isPresent();
        boolean overdue = !isDone && clock.instant().isAfter(at.started().plus(settings.get(JobSettings.TIMEOUT)));
        if (overdue || failed.evidence(reply.page.envelope()).isPresent()) {
            sink.nextPage(JobCursor.GIVEN_UP);
            throw new RowtapException("the export job " + at.id()
                    + (overdue
                            ? " is not done after job.timeout.ms (check job.done.when and job.failed.when)"
                            : " has failed")
                    + ": " + reply.excerpt + ". A restart of the task starts another");
        } else if (!isDone) {
            return new Outcome.Wait(settings.get(JobSettings.POLL));
        }
        return hasOwnUri ? readPart(null, request, at, sink) : readParts(reply, request, at, sink);
    }

    private Outcome readParts(JobReply reply, ReadRequest request, JobCursor from, PageSink sink) {
        List<String> results = resultsIn(reply);
        Outcome outcome = Outcome.Done.of("the export job has no results", 0);
        if (from.part() > 0 && from.part() >= results.size()) {
            return new Outcome.CursorExpired(
                    "the export job " + from.id() + " no longer has the results that the run had read");
        }
        for (long part = from.part(); part < results.size() && outcome instanceof Outcome.Done; part++) {
            JobCursor at = part == from.part() ? from : from.at(part, Cursor.FIRST);
            String url =
                    Origins.follow(reply.page.url(), results.get((int) part)).toString();
            // Such a URL is often signed.
            SecretGuess.addSecrets(redactor, context.layout().table() + "/job.result", url);
            outcome =
                    part == from.part() || sink.nextPage(at) ? readPart(url, request, at, sink) : new Outcome.Stopped();
        }
        return outcome;
    }

    private List<String> resultsIn(JobReply done) {
        DataPath path = settings.get(JobSettings.RESULT_PATH);
        EnvelopeReader.Texts found =
                Uncheck.get(() -> EnvelopeReader.textsAt(path, done.body, Formats.ofDocument(done.body), List.of()));
        PageSigns signs = PageSigns.of(found.around().looseValues(), Map.of(), "");
        Optional<String> more = signs.flag().or(signs::nextLink).or(signs::nextToken);
        if (!found.around().hasRowPath() || found.texts().stream().anyMatch(text -> text.startsWith("{"))) {
            throw new RowtapException("the export job is done, but its status has no URL at " + path + ": "
                    + done.excerpt + ". Check job.result.path");
        } else if (more.isPresent()) {
            throw new RowtapException("the export job has more results than its status lists: "
                    + signs.describe(more.get()) + ". Have job.status.uri list them all");
        }
        return found.texts();
    }

    /** A job's results stand still, so their pages cannot shift. */
    private Outcome readPart(@Nullable String url, ReadRequest request, JobCursor at, PageSink sink) {
        Outcome outcome = sources.open(ofResult(url), request.scope()).read(request, at.page(), new PageSink() {
            @Override
            public boolean rows(List<Row> rows) {
                return sink.rows(rows);
            }

            @Override
            public boolean nextPage(Cursor next) {
                return sink.nextPage(at.at(at.part(), next));
            }
        });
        return outcome instanceof Outcome.Done done
                ? Outcome.Done.of("the export job has no more rows", done.rows())
                : outcome;
    }

    private JobReply ask(JobCall call, ReadRequest request, Stream<Probe> wanted) {
        List<Probe> probes = wanted.toList();
        return call.requester.single(request, UnaryOperator.identity(), session, (reply, place) -> {
            session.sawServerClock(() -> reply.headers().getInstant("Date"), reply.received());
            session.monitor()
                    .fetched(place, String.valueOf(reply.status()), reply.body().length(), 0);
            call.classifier.checkStatus(reply, place, ResponseClassifier.remedy(reply.status()));
            Body body = reply.body().head();
            Format format = Formats.ofDocument(body);
            Envelope envelope = EnvelopeReader.read(
                    body,
                    format,
                    Stream.concat(probes.stream(), call.classifier.probes().stream())
                            .toList());
            // A reply that has what was asked of it may name the job's own error.
            if (probes.stream().allMatch(probe -> envelope.find(probe).isEmpty())) {
                call.classifier.checkBody(reply, envelope, place);
            }
            return new JobReply(new Page(reply.url(), reply.headers(), envelope, 0), body, reply.excerpt());
        });
    }
}
