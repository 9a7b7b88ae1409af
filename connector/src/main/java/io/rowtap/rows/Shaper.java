package io.rowtap.rows;

import static java.util.Objects.requireNonNull;

import io.rowtap.RowtapException;
import io.rowtap.format.Body;
import io.rowtap.format.Format;
import io.rowtap.format.MalformedException;
import io.rowtap.format.Tokens;
import io.rowtap.text.Dates;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads responses into rows, for every format.
 *
 * <p>A response of ordinary size is read in one pass and checked before any row leaves. If its rows are too many to
 * hold, or a large response has values after the rows that the rows need, a first pass scouts and a second one streams.
 */
public final class Shaper {
    private static final long HELD_BYTES = 24 << 20;
    private static final long BATCH_BYTES = 1 << 20;

    public interface Receiver {
        /** Called before any rows leave, and at the end. It refuses a response by throwing. */
        void check(Envelope envelope);

        /**
         * Takes rows, in the order of the response.
         *
         * @param whole whether these are all the rows of the response, so that the envelope is complete
         */
        void rows(List<Row> rows, Envelope envelope, boolean whole);
    }

    /** Ends a pass that has seen enough. */
    private static final class Enough extends RuntimeException {
        Enough() {
            super(null, null, false, false);
        }
    }

    private final Shape shape;
    private @Nullable PathTree compiled;

    public Shaper(Shape shape) {
        this.shape = shape;
    }

    /** Looks up some values in a response whose rows are of no interest. */
    public static Envelope probe(Body body, Format format, List<Probe> probes) throws IOException {
        Conversions unused = new Conversions(ZoneOffset.UTC, Dates.Order.UNKNOWN);
        Shape shape = new Shape(new Layout("", List.of()), List.of(), DataModel.DOCUMENT, probes, unused, false, false);
        return scout(new PathTree(shape, List.of(), format.syntax()), body, format).envelope;
    }

    public Envelope read(Body body, Format format, Receiver receiver) throws IOException {
        PathTree tree = treeFor(body, format);
        Pass pass = new Pass(tree, body, format, receiver);
        Envelope envelope = body.isOrdinary() ? pass.hold() : null;
        if (envelope == null) {
            envelope = pass.stream();
        }
        // A row path that was detected counts only once it has given rows.
        compiled = envelope.records > 0 || !shape.rowPaths().isEmpty() ? tree : compiled;
        return envelope;
    }

    private PathTree treeFor(Body body, Format format) throws IOException {
        if (compiled != null && compiled.syntax == format.syntax()) {
            return compiled;
        }
        List<DataPath> rowPaths = shape.rowPaths();
        if (rowPaths.isEmpty()) {
            rowPaths = RowFinder.find(Outline.of(body, format), shape.layout().columns(), format.syntax()).stream()
                    .toList();
        }
        return new PathTree(shape, rowPaths, format.syntax());
    }

    private static Walk scout(PathTree tree, Body body, Format format) throws IOException {
        try (Tokens in = format.open(body)) {
            Walk walk = new Walk(tree, in, Map.of(), false, (record, source) -> {});
            walk.run();
            return walk;
        }
    }

    /** The reading of one response. */
    private static final class Pass {
        private final PathTree tree;
        private final Body body;
        private final Format format;
        private final Receiver receiver;
        private final List<Frame> held = new ArrayList<>();
        private SourceTexts texts;
        private long heldBytes;
        private @Nullable Walk walk;

        Pass(PathTree tree, Body body, Format format, Receiver receiver) {
            this.tree = tree;
            this.body = body;
            this.format = format;
            this.receiver = receiver;
            this.texts = new SourceTexts(tree, body, format);
        }

        /** Null if the rows are too many to hold. */
        @Nullable
        Envelope hold() throws IOException {
            try {
                Envelope envelope = walk(body, Map.of(), false, (record, source) -> {
                    if (add(record) > HELD_BYTES) {
                        throw new Enough();
                    }
                });
                check(envelope);
                List<Row> rows = new ArrayList<>(held.size());
                assemble(rows::add);
                receiver.rows(rows, envelope, true);
                return envelope;
            } catch (Enough tooMany) {
                held.clear();
                heldBytes = 0;
                return null;
            }
        }

        Envelope stream() throws IOException {
            Map<Integer, Frame> scouted = Map.of();
            if (!body.isOrdinary() && tree.hasOuterColumns() && !outerValuesComeFirst()) {
                body.spool();
            }
            if (body.isRepeatable()) {
                Walk scout = scout(tree, body, format);
                check(scout.envelope);
                scouted = scout.largeOuters;
            }
            Envelope envelope = walk(body, scouted, tree.shape.keepSource() && !body.isOrdinary(), this::streamRecord);
            check(envelope);
            flush(envelope);
            return envelope;
        }

        private void streamRecord(Frame record, @Nullable String source) {
            texts.keep(record.ordinal, source);
            long bytes = add(record) + texts.keptCharacters();
            if ((bytes > BATCH_BYTES || held.size() >= Walk.MANY_RECORDS) && record.hasOuterValues()) {
                Envelope soFar = requireNonNull(walk).envelope;
                receiver.check(soFar);
                checkColumns(soFar);
                flush(soFar);
            } else if (bytes > 4 * HELD_BYTES) {
                throw Tokens.tooLarge("row " + (record.ordinal + 1));
            }
        }

        private boolean outerValuesComeFirst() throws IOException {
            AtomicBoolean first = new AtomicBoolean();
            try {
                walk(body.head(), Map.of(), false, (record, source) -> {
                    first.set(record.hasOuterValues());
                    throw new Enough();
                });
            } catch (Enough | MalformedException ignored) {
                // The head ends somewhere in the middle; the pass over the whole body reports real damage.
            }
            return first.get();
        }

        private Envelope walk(Body from, Map<Integer, Frame> scouted, boolean keepSource, Walk.Records records)
                throws IOException {
            try (Tokens in = format.open(from)) {
                Walk started = new Walk(tree, in, scouted, keepSource, records);
                walk = started;
                started.run();
                return started.envelope;
            }
        }

        private long add(Frame record) {
            held.add(record);
            heldBytes += record.bytes + (Assembly.rowCount(record) - 1) * (64 + 8L * tree.columns.length);
            return heldBytes;
        }

        private void flush(Envelope envelope) {
            List<Row> batch = new ArrayList<>();
            assemble(row -> {
                batch.add(row);
                if (batch.size() >= Walk.MANY_RECORDS) {
                    receiver.rows(List.copyOf(batch), envelope, false);
                    batch.clear();
                }
            });
            if (!batch.isEmpty()) {
                receiver.rows(batch, envelope, false);
            }
            texts = body.isOrdinary() ? texts : new SourceTexts(tree, body, format);
        }

        private void assemble(Consumer<Row> rows) {
            Assembly assembly = new Assembly(tree, texts);
            held.forEach(record -> assembly.assemble(record, rows));
            held.clear();
            heldBytes = 0;
        }

        private void check(Envelope envelope) throws IOException {
            receiver.check(envelope);
            checkColumns(envelope);
            if (envelope.reachedRows || envelope.records > 0 || tree.rowPaths.isEmpty()) {
                return;
            }
            Outline outline = Outline.of(body, format);
            Optional<DataPath> elsewhere = RowFinder.lists(outline).stream()
                    .findFirst()
                    .map(list -> DataPath.of(list.path))
                    .or(() -> RowFinder.holdingColumns(
                            outline, tree.shape.layout().columns(), tree.syntax));
            if (elsewhere.isPresent()) {
                throw new RowtapException(
                        "the row path " + tree.rowPaths.get(0) + " finds nothing, but there are rows at "
                                + elsewhere.get() + ". Set repeat.element to the right path");
            }
            if (envelope.foreign) {
                throw new MalformedException(
                        "it has no " + tree.rowPaths.get(0) + " but is " + RowtapException.excerpt(body.start(1024)));
            }
        }

        private void checkColumns(Envelope envelope) {
            if (envelope.records > 0
                    && !envelope.matchedColumn
                    && tree.columns.length > 0
                    && tree.shape.needsColumns()) {
                throw new RowtapException(
                        "the rows at " + tree.rowPaths.get(0) + " have none of the table's columns, such as "
                                + tree.columns[0].path() + ". Check repeat.element and the columns' paths");
            }
        }
    }
}
