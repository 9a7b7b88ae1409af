package io.rowtap.paging;

import io.rowtap.detect.PagingGuess;
import io.rowtap.row.RowSettings;
import io.rowtap.settings.Settings;
import io.rowtap.source.Uris;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the settings say about pages, whatever their style.
 *
 * @param size the rows that are asked for; 0 if it is not known
 * @param asked the same, or else the number in a parameter such as {@code per_page}
 * @param knownFull the rows of a page that earlier reads have shown to be full; 0 if none has
 * @param hidesRows whether a page may lack rows that offsets and totals count
 * @param keyColumns those of {@code key.columns}
 * @param markColumns the columns that marks and chunks go by
 * @param goesPastEmpty whether an empty page leads on; null to leave that to the style and the end signals
 */
public record PagingLimits(
        int size,
        int asked,
        long knownFull,
        boolean hidesRows,
        List<String> keyColumns,
        List<String> markColumns,
        @Nullable Boolean goesPastEmpty) {
    private static final Pattern PARAMETER = Pattern.compile("[?&]([^=&]+)=(\\d+)(?=&|$)");
    public static final PagingLimits NONE = new PagingLimits(0, 0, 0, false, List.of(), List.of(), null);

    /** Pages that were asked for before an edit may have been larger than any is now. */
    public PagingLimits withKnownFull(long rows) {
        return new PagingLimits(
                size,
                asked,
                asked > 0 ? Math.min(asked, rows) : rows,
                hidesRows,
                keyColumns,
                markColumns,
                goesPastEmpty);
    }

    public static PagingLimits of(Settings settings) {
        Optional<Integer> size = settings.find(PagingSettings.SIZE);
        Stream<Integer> written = PARAMETER
                .matcher(Uris.written(settings))
                .results()
                .filter(found -> PagingGuess.isPageSize(found.group(1), found.group(2)))
                .map(found -> Integer.valueOf(found.group(2)));
        return new PagingLimits(
                size.orElse(0),
                size.or(written::findFirst).orElse(0),
                0,
                settings.get(PagingSettings.STEP).equals("size"),
                settings.find(RowSettings.KEY_COLUMNS).orElse(List.of()),
                settings.find(RowSettings.COLUMNS_ALSO_READ).orElse(List.of()),
                settings.find(PagingSettings.EMPTY).map("continue"::equals).orElse(null));
    }
}
