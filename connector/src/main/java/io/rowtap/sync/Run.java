package io.rowtap.sync;

import com.dynatrace.hash4j.hashing.HashStream64;
import io.rowtap.RowtapException;
import io.rowtap.rows.Misfit;
import io.rowtap.rows.Projection;
import io.rowtap.rows.Row;
import io.rowtap.rows.RowSettings;
import io.rowtap.script.sql.Moment;
import io.rowtap.script.sql.Select;
import io.rowtap.source.Ending;
import io.rowtap.source.PageRef;
import io.rowtap.source.PageSink;
import io.rowtap.source.Session;
import io.rowtap.source.Source;
import io.rowtap.sync.Position.Bookmark;
import io.rowtap.sync.Position.Progress;
import io.rowtap.sync.Position.Settled;
import io.rowtap.text.Scope;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table from a position to the end of the run. However it is broken off, {@link #position} is where another can
 * go on; so a retry, a pause and a restart of the task are all the same thing.
 *
 * <p>Each record's offset is the state of the run at the start of its page, plus how many rows of that page are done.
 * A run that resumes reads those rows again without sending them, and so regains the rest of its state.
 */
final class Run implements PageSink {
    /** What a run needs from the reader of its table. */
    interface Host {
        Outbox outbox();

        Session session();

        Projection projection();

        /** Called between pages. It may end this attempt by throwing. */
        void pageDone(long rowsSent);

        void badRow();

        /** Called before rows are sent, which may have new columns. */
        void rowsComing();
    }

    private final TablePlan plan;
    private final Host host;
    private final Outbox outbox;
    private final Position from;
    private final Tracker tracker;
    private final @Nullable Select select;
    private final long limit;
    private final Moment moment;
    private final Instant started;
    private final HashStream64 hash = Row.HASH.hashStream();
    private @Nullable Instant began;
    private @Nullable Position pageStart;
    private Replay replay;
    private long sent;
    private boolean progressed;

    Run(TablePlan plan, Host host, Position from, Instant started) {
        this.plan = plan;
        this.host = host;
        this.outbox = host.outbox();
        this.from = from;
        this.started = started;
        Progress run = from.run();
        this.began = run == null ? null : run.began();
        this.pageStart = run == null ? null : from;
        this.sent = run == null ? 0 : run.sent();
        this.tracker = plan.tracker(from, host.session().inferred(), this::began);
        this.select = plan.table()
                .queries()
                .map(queries -> queries.choose(tracker.askedFrom() != null))
                .orElse(null);
        this.limit = select == null ? Long.MAX_VALUE : select.limit();
        this.moment = new Moment(tracker.askedFrom(), this::began);
        this.replay = new Replay(run == null ? tracker.start() : run.bookmark());
    }

    record Result(Settled settled, long sent, String reason) {}

    Result read(Source source, Scope scope) {
        Ending ending = source.read(tracker.query(scope), replay.bookmark().page(), this);
        replay.endPage();
        return new Result(tracker.complete(ending, replay.bookmark()), sent, ending.reason());
    }

    Position position() {
        return pageStart == null
                ? from
                : pageStart.within(replay.bookmark().rows(), replay.bookmark().digest());
    }

    /** The position from which the current page is sent whole. */
    Position positionAtPageStart() {
        return pageStart().within(0, 0);
    }

    /** Whether the source has answered at the page where this attempt began. */
    boolean progressed() {
        return progressed;
    }

    /** Known only after the first reply, which shows the source's clock. */
    private Instant began() {
        began = began == null ? host.session().byServerClock(started).truncatedTo(ChronoUnit.MILLIS) : began;
        return began;
    }

    private Position pageStart() {
        if (pageStart == null) {
            pageStart = new Position(from.settled(), new Progress(began(), tracker.start(), Position.Tally.NOTHING, 0));
        }
        return pageStart;
    }

    @Override
    public void rows(List<Row> rows) {
        progressed = true;
        host.rowsComing();
        Position page = pageStart();
        for (Row row : rows) {
            take(row, page);
        }
        outbox.flush();
    }

    private void take(Row read, Position page) {
        Row selected = select == null ? read : sent < limit ? select.apply(read, moment) : null;
        if (selected == null) {
            leaveOut(read);
            return;
        }
        Row ready = host.projection().apply(selected);
        long fingerprint = ready.fingerprint(hash);
        boolean isNew = replay.isNew(fingerprint);
        try {
            if (!tracker.admit(read, ready, fingerprint)) {
                return;
            }
        } catch (Misfit misfit) {
            ready = ready.withProblem(RowtapException.describe(misfit));
        }
        sent += ready.problem() == null ? 1 : 0;
        if (isNew) {
            send(ready, plan.offsets().lazily(page, replay.rows(), replay.digest()));
        }
    }

    private void leaveOut(Row read) {
        replay.isNew(0);
        try {
            tracker.pass(read);
        } catch (Misfit ignored) {
            // A row that is not wanted cannot be a bad one.
        }
    }

    private void send(Row row, Map<String, Object> offset) {
        if (row.problem() == null) {
            outbox.add(new Message(plan.topics().of(row.layout().table()), row, plan.partition(), offset));
            return;
        }
        host.badRow();
        String topic = plan.topics()
                .deadLetters()
                .orElseThrow(() -> new RowtapException(row.place() + " is bad: " + row.problem()
                        + ". To set bad rows aside and go on, set dead.letter.topic"));
        Row letter = Notices.deadLetter(
                plan.name(),
                row,
                plan.settings().get(RowSettings.MAX_ROW_BYTES),
                plan.offsets().redactor());
        outbox.add(new Message(topic, letter, plan.partition(), offset));
    }

    @Override
    public boolean nextPage(PageRef next) {
        progressed = true;
        replay.endPage();
        if (!tracker.wantsNextPage() || sent >= limit) {
            return false;
        }
        pageStart = new Position(from.settled(), new Progress(began(), Bookmark.of(next), tracker.tally(), sent));
        replay = new Replay(Bookmark.of(next));
        outbox.advance(plan.partition(), plan.offsets().lazily(pageStart, 0, 0));
        host.pageDone(sent);
        return true;
    }
}
