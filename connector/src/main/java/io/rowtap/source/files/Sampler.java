package io.rowtap.source.files;

import io.rowtap.RowtapException;
import io.rowtap.decode.DecodeSpec;
import io.rowtap.decode.InferredSchema;
import io.rowtap.decode.RowDecoder;
import io.rowtap.format.Formats;
import io.rowtap.row.Conversions;
import io.rowtap.row.RowSettings;
import io.rowtap.source.SourceContext;
import io.rowtap.text.Scope;
import io.rowtap.token.Body;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;

/** Infers a table's first columns from several files where they are small, since a few rows say little about a type. */
record Sampler(SourceContext call, Formats formats) {
    private static final int MAX_FILES = 50;
    private static final long MAX_BYTES = 1 << 20;

    /**
     * @param fetch gives a file by its index
     * @param keep is handed each file that was sampled, so that it need not be fetched again
     */
    void prime(Worklist files, IntFunction<Body> fetch, BiConsumer<Integer, Body> keep) {
        InferredSchema known = call.session().inferred();
        if (!call.main()
                || !call.layout().columns().isEmpty()
                || !known.columns().isEmpty()
                || files.size() < 2) {
            return;
        }
        int depth = call.settings().get(RowSettings.SCAN_DEPTH);
        List<InferredSchema> samples = new ArrayList<>();
        long bytes = 0;
        long rows = 0;
        for (int i = 0; i < Math.min(files.size(), MAX_FILES) && (depth == 0 || rows < depth); i++) {
            long size = files.get(i).file().size();
            bytes += size < 0 ? MAX_BYTES : size;
            if (bytes >= MAX_BYTES) {
                break;
            }
            InferredSchema sample = new InferredSchema();
            try (Body body = fetch.apply(i)) {
                rows += new RowDecoder(DecodeSpec.of(call.layout(), sample, call.settings(), List.of(), Set.of()))
                        .read(body, formats, files.get(i).facts(Scope.EMPTY), (batch, envelope, whole) -> {})
                        .rowCount();
                samples.add(sample);
                // One that has grown since it was listed could be of any size.
                if (body.length() == size) {
                    keep.accept(i, body.head());
                }
            } catch (IOException | UncheckedIOException | RowtapException reportedInItsTurn) {
                break;
            }
        }
        known.startFrom(samples, Conversions.of(call.settings()));
    }
}
