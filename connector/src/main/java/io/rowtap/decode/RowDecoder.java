package io.rowtap.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.rowtap.format.ArraysAsObjects;
import io.rowtap.format.Formats;
import io.rowtap.format.Packing;
import io.rowtap.path.Arrangement;
import io.rowtap.path.DataPath;
import io.rowtap.path.Envelope;
import io.rowtap.path.Probe;
import io.rowtap.row.Layout;
import io.rowtap.row.Row;
import io.rowtap.text.Scope;
import io.rowtap.token.Body;
import io.rowtap.token.Format;
import io.rowtap.token.MalformedException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads responses into rows, for every format. */
public final class RowDecoder {
    public enum Unfamiliar {
        /** They have none of the columns that were inferred, and are not a JSON array within an envelope. */
        NO_COLUMN,
        /** The whole response is one object, with values for half of the columns at most. */
        FEW_COLUMNS
    }

    public interface Receiver {
        /** Called before any rows leave, and at the end. It refuses a response by throwing. */
        default void check(Envelope envelope) {}

        /** Is called after that if the records are so unlike the table's rows that they may be an error. */
        default void checkUnfamiliar(Envelope envelope, Unfamiliar how) {}

        /**
         * Takes rows, in the order of the response.
         *
         * @param whole whether these are all the rows of the response, so that the envelope is complete
         */
        void rows(List<Row> rows, Envelope envelope, boolean whole);

        /** Takes what the operator should know of how the response was read. */
        default void warn(String message) {}

        /** Asked after each batch. Once it is true, the rest of the response is neither read nor checked. */
        default boolean hasEnough() {
            return false;
        }
    }

    /** For a document within another, whose envelope counts too. */
    private record Within(Envelope outer, Receiver receiver) implements Receiver {
        @Override
        public void check(Envelope envelope) {
            receiver.check(envelope.within(outer));
        }

        @Override
        public void checkUnfamiliar(Envelope envelope, Unfamiliar how) {
            receiver.checkUnfamiliar(envelope.within(outer), how);
        }

        @Override
        public void rows(List<Row> rows, Envelope envelope, boolean whole) {
            receiver.rows(rows, envelope.within(outer), whole);
        }

        @Override
        public boolean hasEnough() {
            return receiver.hasEnough();
        }

        @Override
        public void warn(String message) {
            receiver.warn(message);
        }
    }

    private final DecodeSpec spec;
    private @Nullable PathTree compiled;

    public RowDecoder(DecodeSpec spec) {
        this.spec = spec;
    }

    /**
     * The files of a zip are read in turn, as one response.
     *
     * @param around has the values of the columns that are not in the response
     */
    public Envelope read(Body response, Formats formats, Scope around, Receiver receiver) throws IOException {
        Scope facts = spec.withValues(around);
        Envelope[] soFar = {Envelope.empty()};
        Packing.Visitor readFile = (body, alone) -> soFar[0] = (formats.embedded() == null
                        ? readFile(body, alone, formats, facts, receiver)
                        : readEmbedded(body, alone, formats, facts, receiver))
                .after(soFar[0]);
        try {
            Packing.unpack(response, readFile, receiver::hasEnough);
        } catch (CharacterCodingException e) {
            throw new MalformedException(
                    "it has bytes that are not in its encoding, which is UTF-8 unless it declares another. "
                            + "Set charset, to windows-1252 for what Excel saves as plain CSV");
        }
        return soFar[0];
    }

    private Envelope readEmbedded(Body body, boolean alone, Formats formats, Scope facts, Receiver receiver)
            throws IOException {
        DataPath path = requireNonNull(formats.embedded());
        List<Probe> probes =
                spec.probes().stream().filter(probe -> !probe.isInRow()).toList();
        EnvelopeReader.Texts found = EnvelopeReader.textsAt(path, body, formats.ofOuter(body), probes);
        Receiver within = new Within(found.around(), receiver);
        Envelope soFar =
                new Envelope(Map.of(), Map.of(), Map.of(), found.around().hasRowPath(), false, 0);
        if (found.texts().isEmpty()) {
            within.check(soFar);
            if (!soFar.hasRowPath()) {
                throw new MalformedException("it has nothing at " + path + " but is "
                        + body.label().excerpt(body.start(1024)) + ". Check embedded.path");
            }
        }
        Body.Label label = body.label().ofText(path + " of " + body.label().name());
        for (int i = 0; i < found.texts().size() && !receiver.hasEnough(); i++) {
            Body inner = Body.of(
                    label, found.texts().get(i).replaceFirst("^\\s+<", "<").getBytes(UTF_8));
            soFar = readFile(inner, alone && found.texts().size() == 1, formats, facts, within)
                    .after(soFar);
        }
        return soFar.within(found.around());
    }

    private Envelope readFile(Body body, boolean alone, Formats formats, Scope facts, Receiver receiver)
            throws IOException {
        Format format = formats.choose(
                body,
                this::headerNames,
                spec::readsHeader,
                !spec.layout().columns().isEmpty());
        boolean current = compiled != null && compiled.syntax == format.syntax() && compiled.isCurrent();
        PathTree tree = current ? requireNonNull(compiled) : TreeFinder.find(spec, body, format, formats);
        boolean named = tree.arrangement.equals(Arrangement.OBJECTS) || tree.rowPaths.isEmpty();
        try (Body objects = named
                ? null
                : ArraysAsObjects.rewrite(body, format, tree.rows.get(0).steps(), tree.arrangement, headerNames())) {
            Format ofRows = objects == null ? format : Formats.ofDocument(objects);
            SchemaInferrer inferrer = new SchemaInferrer(tree, objects == null ? body : objects, ofRows);
            EnvelopeCollector envelope = new ResponseReader(inferrer, facts, receiver).read(alone);
            envelope.doubts.forEach(doubt -> receiver.warn(body.label().name() + ": " + doubt));
            // What was guessed of a reply counts only once it has given rows.
            boolean keeps = envelope.records > 0 || (!spec.rowPaths().isEmpty() && inferrer.tree().columns.length > 0);
            compiled = keeps ? inferrer.tree() : compiled;
            return envelope.soFar();
        }
    }

    private List<String> headerNames() {
        Layout layout = compiled != null && compiled.isCurrent() ? compiled.layout : spec.columns();
        return layout.columns().stream()
                .flatMap(column -> column.path().headerName().stream())
                .toList();
    }
}
