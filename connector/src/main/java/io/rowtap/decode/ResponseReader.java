package io.rowtap.decode;

import io.rowtap.RowtapException;
import io.rowtap.detect.Outline;
import io.rowtap.detect.RowPathGuess;
import io.rowtap.path.DataPath;
import io.rowtap.path.Envelope;
import io.rowtap.row.DataModel;
import io.rowtap.row.Row;
import io.rowtap.text.Scope;
import io.rowtap.token.Body;
import io.rowtap.token.Format;
import io.rowtap.token.MalformedException;
import io.rowtap.token.Tokens;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Reads one response, or one file of a zip. One of ordinary size is walked once and checked before any row leaves. If
 * its rows are too many to hold, or a large one has values after the rows that the rows need, a first walk checks it
 * and collects those values, and a second one sends the rows in batches.
 */
final class ResponseReader {
    private static final long HELD_BYTES = 24 << 20;
    private static final long BATCH_BYTES = 1 << 20;

    private final SchemaInferrer inferrer;
    private final DecodeSpec spec;
    private final Body body;
    private final Format format;
    private final Scope around;
    private final RowDecoder.Receiver receiver;
    private final RowIds ids = new RowIds();
    private final Map<Integer, Occurrence> largeOuters = new HashMap<>();
    private final List<Occurrence> held = new ArrayList<>();

    /** Whether earlier responses have given the table its columns. */
    private final boolean hadRows;

    private SourceTexts texts;
    private long heldBytes;
    private boolean receiverHasEnough;

    ResponseReader(SchemaInferrer inferrer, Scope around, RowDecoder.Receiver receiver) {
        this.inferrer = inferrer;
        this.spec = inferrer.tree().spec;
        this.body = inferrer.body;
        this.format = inferrer.format;
        this.around = around;
        this.receiver = receiver;
        this.hadRows = spec.inference() != null && spec.inference().known().hasHadRows();
        this.texts = new SourceTexts(inferrer.tree(), body, format, new HashMap<>());
    }

    /** @param alone whether no other file is part of the same response */
    EnvelopeCollector read(boolean alone) throws IOException {
        for (boolean fits = body.isOrdinary(); fits; ) {
            EnvelopeCollector envelope = walk(body, false, (record, soFar) -> hold(record) <= HELD_BYTES);
            fits = heldBytes <= HELD_BYTES;
            if (fits) {
                check(envelope);
                if (receiver.hasEnough()) {
                    return envelope;
                } else if (!inferrer.widen()) {
                    List<Row> rows = new ArrayList<>(held.size());
                    assemble(rows::add);
                    receiver.rows(rows, envelope.soFar(), alone);
                    return envelope;
                }
            }
            held.clear();
            heldBytes = 0;
            inferrer.dropSamples();
        }
        return stream();
    }

    private EnvelopeCollector stream() throws IOException {
        PathTree tree = inferrer.tree();
        int depth = spec.inference() == null ? -1 : spec.inference().depth();
        boolean samplesPastFirstBatch =
                (depth == 0 || depth > Walk.MANY_RECORDS) && tree.columns.length == tree.facts.size();
        boolean mayDrift = spec.inference() != null && spec.inference().addsColumns();
        if (!body.isOrdinary()
                && (samplesPastFirstBatch
                        || mayDrift
                        || (tree.outerColumns().findAny().isPresent() && !outerValuesComeFirst()))) {
            body.spool();
        }
        // New columns are tried on all rows before any leaves.
        for (boolean changed = body.isRepeatable(); changed; ) {
            check(walk(body, false, (record, soFar) -> {
                inferrer.sample(record, record.ordinal < depth);
                if (record.ordinal % Walk.MANY_RECORDS == 0) {
                    inferrer.condenseSamples();
                }
                return true;
            }));
            int width = inferrer.tree().columns.length;
            inferrer.decide(held);
            changed = inferrer.widen() || (depth > 0 && inferrer.tree().columns.length > width);
        }
        boolean keepSource = spec.wants(DecodeSpec.Wish.SOURCE_TEXT) && !body.isOrdinary();
        EnvelopeCollector envelope = walk(body, keepSource, this::streamRecord);
        if (!receiverHasEnough) {
            check(envelope);
            flush(envelope.soFar());
        }
        return envelope;
    }

    private boolean streamRecord(Occurrence record, EnvelopeCollector soFar) {
        texts.keep(record, soFar);
        heldBytes += record.sourceText == null ? 0 : record.sourceText.length();
        long bytes = hold(record);
        long full = inferrer.hasSamples() ? HELD_BYTES : BATCH_BYTES;
        if ((bytes > full || held.size() >= Walk.MANY_RECORDS) && record.hasOuterValues()) {
            checkSoFar(soFar);
            flush(soFar.soFar());
        } else if (bytes > 4 * HELD_BYTES) {
            throw Tokens.tooLarge("row " + (record.ordinal + 1));
        }
        return !receiverHasEnough;
    }

    private boolean outerValuesComeFirst() throws IOException {
        AtomicBoolean first = new AtomicBoolean();
        try {
            walk(body.head(), false, (record, soFar) -> {
                first.set(record.hasOuterValues());
                return false;
            });
        } catch (MalformedException ignored) {
            // The head ends before the first record does; the walk over the whole body reports real damage.
        }
        return first.get();
    }

    private EnvelopeCollector walk(Body from, boolean keepSource, Walk.RecordHandler handler) throws IOException {
        return new Walk(inferrer, format.open(from), keepSource, handler).run(largeOuters);
    }

    /** Gives the memory that the held records will take as rows. */
    private long hold(Occurrence record) {
        held.add(record);
        inferrer.sample(record, false);
        long rows = record.nested == null || spec.model() == DataModel.RELATIONAL ? 1 : RowAssembler.rowCount(record);
        heldBytes += record.bytes + (rows - 1) * (64 + 8L * record.values.length);
        return heldBytes;
    }

    private void flush(Envelope envelope) {
        List<Row> batch = new ArrayList<>();
        assemble(row -> {
            batch.add(row);
            if (batch.size() >= Walk.MANY_RECORDS) {
                send(batch, envelope);
            }
        });
        send(batch, envelope);
        texts = body.isOrdinary() ? texts : new SourceTexts(inferrer.tree(), body, format, new HashMap<>());
    }

    private void send(List<Row> batch, Envelope envelope) {
        if (!batch.isEmpty() && !receiverHasEnough) {
            receiver.rows(List.copyOf(batch), envelope, false);
            receiverHasEnough = receiver.hasEnough();
        }
        batch.clear();
    }

    private void assemble(Consumer<Row> rows) {
        inferrer.decide(held);
        PathTree tree = inferrer.tree();
        if (spec.inference() != null && !held.isEmpty()) {
            boolean detected = spec.rowPaths().isEmpty() && tree.syntax != Format.Syntax.TABLE;
            spec.inference().known().found(detected ? tree.rowPaths : List.of(), tree.arrangement, tree.syntax);
        }
        held.forEach(new RowAssembler(tree, texts, ids, around, rows)::assemble);
        held.clear();
        heldBytes = 0;
    }

    private void check(EnvelopeCollector envelope) throws IOException {
        checkSoFar(envelope);
        Optional<String> error =
                envelope.records == 1 && held.size() == 1 ? inferrer.errorIn(held.get(0)) : Optional.empty();
        if (error.isPresent()) {
            throw new MalformedException("it has an error in place of rows: " + error.get());
        }
        PathTree tree = inferrer.tree();
        if (envelope.reachedRows || envelope.records > 0 || tree.rowPaths.isEmpty()) {
            return;
        }
        Optional<DataPath> elsewhere =
                RowPathGuess.alternative(Outline.of(body, format), tree.layout.columns(), tree.syntax);
        if (elsewhere.isPresent()) {
            throw new RowtapException("the row path " + tree.rowPaths.get(0) + " finds nothing, but there are rows at "
                    + elsewhere.get() + ". Set repeat.element to the right path");
        }
        if (envelope.foreign) {
            throw new MalformedException("it has no " + tree.rowPaths.get(0) + " but is "
                    + body.label().excerpt(body.start(1024)));
        }
    }

    private boolean isOneSparseObject(EnvelopeCollector envelope) {
        PathTree tree = inferrer.tree();
        return tree.root.isRow
                && !envelope.topIsList
                && held.size() == 1
                && 2 * Stream.of(held.get(0).values).filter(Objects::nonNull).count() <= tree.columns.length;
    }

    private void checkSoFar(EnvelopeCollector envelope) {
        receiver.check(envelope.soFar());
        PathTree tree = inferrer.tree();
        if (tree.strayFlag != null && envelope.records > 0) {
            throw new RowtapException("delete.path has " + tree.strayFlag + ", which is outside the rows at "
                    + tree.rowPaths.get(0) + ", so that no row would be deleted. Write it from the row, as in "
                    + "status=deleted. For a flag around the rows, give it a column too");
        }
        if (hadRows
                && envelope.records > 0
                && !envelope.matchedColumn
                && (envelope.topIsList || !envelope.hasListedRows)) {
            receiver.checkUnfamiliar(envelope.soFar(), RowDecoder.Unfamiliar.NO_COLUMN);
        } else if (isOneSparseObject(envelope)) {
            receiver.checkUnfamiliar(envelope.soFar(), RowDecoder.Unfamiliar.FEW_COLUMNS);
        }
        boolean needsColumn = !spec.layout().columns().isEmpty() && spec.wants(DecodeSpec.Wish.SOME_COLUMN);
        if (needsColumn && envelope.records > 0 && !envelope.matchedColumn) {
            throw new RowtapException(
                    tree.syntax == Format.Syntax.TABLE
                            ? "its header has none of the table's columns, such as " + tree.columns[0].path()
                                    + ". Check their names, delimiter and has.header"
                            : "the rows at " + tree.rowPaths.get(0) + " have none of the table's columns, such as "
                                    + tree.columns[0].path() + ". Check repeat.element and the columns' paths");
        }
    }
}
