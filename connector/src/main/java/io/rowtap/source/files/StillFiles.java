package io.rowtap.source.files;

import static java.util.stream.Collectors.toSet;

import io.rowtap.source.TableSession;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.io.function.IOSupplier;

/** Finds the files that are still being written, in a store that shows them meanwhile. */
final class StillFiles {
    private static final Duration STILL = Duration.ofSeconds(3);

    /** How far behind a server's clock may be. */
    private static final Duration OTHER_CLOCK = Duration.ofMinutes(10);

    private StillFiles() {}

    /**
     * Waits if any of some files is new, and gives those that have changed meanwhile.
     *
     * @param listing lists the folder again
     */
    static Set<Listed> changing(
            List<Listed> files, boolean remote, TableSession session, IOSupplier<List<Listed>> listing)
            throws IOException {
        Instant now = session.now();
        List<Listed> fresh = files.stream()
                .filter(file -> file.file().isInPlace()
                        && file.file().modified().isAfter(now.minus(remote ? OTHER_CLOCK : STILL)))
                .toList();
        if (fresh.isEmpty()) {
            return Set.of();
        }
        Instant newest = fresh.stream()
                .map(file -> file.file().modified())
                .max(Comparator.naturalOrder())
                .orElseThrow();
        session.pause(remote || newest.isAfter(now) ? STILL : Duration.between(now, newest.plus(STILL)));
        Map<String, Long> after =
                listing.get().stream().collect(Collectors.toMap(Listed::path, Listed::id, (one, other) -> one));
        return fresh.stream()
                .filter(file -> after.getOrDefault(file.path(), file.id()) != file.id())
                .collect(toSet());
    }
}
