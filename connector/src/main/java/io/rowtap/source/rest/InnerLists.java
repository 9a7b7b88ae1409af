package io.rowtap.source.rest;

import io.rowtap.RowtapException;
import io.rowtap.detect.PageSigns;
import io.rowtap.detect.PagingGuess;
import io.rowtap.path.Envelope;
import io.rowtap.row.Layout;
import io.rowtap.row.LayoutCache;
import io.rowtap.row.Row;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Looks for a list within a reply that has been cut. No paging of the reply could bring its rest. */
final class InnerLists {
    private InnerLists() {}

    /** @param rows those of a table whose children are rows too; else none */
    static void checkWhole(Envelope envelope, List<Row> rows) {
        PageSigns inner = PageSigns.of(envelope.innerValues(), Map.of(), "");
        inner.flag()
                .or(inner::nextLink)
                .map(inner::describe)
                .or(() -> flagOfChildren(rows))
                .ifPresent(sign -> {
                    throw new RowtapException(
                            "a list within it has more than the reply holds: " + sign
                                    + ". Ask for more of it, or read it as a table with a parent. To take what there is, set page.url.path to nothing");
                });
    }

    /** Where children are rows, a flag beside them has become a column of their parent. */
    private static Optional<String> flagOfChildren(List<Row> rows) {
        LayoutCache<int[]> flags = new LayoutCache<>(InnerLists::flagsIn);
        for (Row row : rows) {
            for (int flag : flags.get(row.layout())) {
                if (Boolean.TRUE.equals(row.get(flag))) {
                    return Optional.of(row.layout().columns().get(flag).name() + " is true");
                }
            }
        }
        return Optional.empty();
    }

    private static int[] flagsIn(Layout layout) {
        List<String> names = layout.names();
        return IntStream.range(0, names.size())
                .filter(i -> names.get(i).contains(".") && PagingGuess.namesMore(names.get(i)))
                .toArray();
    }
}
