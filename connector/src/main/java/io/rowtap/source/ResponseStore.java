package io.rowtap.source;

import io.rowtap.RowtapException;
import io.rowtap.format.Body;
import io.rowtap.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** Keeps a table's responses as they came, each in a file whose name sorts by time. */
public record ResponseStore(Path folder, Clock clock) {

    private static final DateTimeFormatter STAMP = DateTimeFormatter.ofPattern(
                    "yyyyMMdd'T'HHmmss.SSSSSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    public static Optional<ResponseStore> of(Settings settings, String table, FileRoots roots, Clock clock) {
        return settings.find(Call.RESPONSE_STORAGE).map(uri -> {
            try {
                if (!Sources.schemeOf(uri).matches("|file")) {
                    throw new RowtapException("it must be a local folder, such as file:///data/responses");
                }
                return new ResponseStore(
                        roots.require(Path.of(FileRoots.pathOf(uri)).resolve(table.replaceAll("[^\\p{L}\\w-]", "_"))),
                        clock);
            } catch (IOException | RowtapException | java.nio.file.InvalidPathException e) {
                throw settings.mistake(Call.RESPONSE_STORAGE, RowtapException.describe(e));
            }
        });
    }

    /** A failure to read the body is the caller's to retry. */
    public void store(Body body) throws IOException {
        if (!body.isRepeatable()) {
            body.spool();
        }
        String name = STAMP.format(clock.instant()) + "-"
                + UUID.randomUUID().toString().substring(0, 8) + "."
                + extension(body.label().mediaType());
        try (InputStream in = body.open()) {
            Path draft = Files.createDirectories(folder).resolve("." + name);
            Files.copy(in, draft);
            Files.move(draft, folder.resolve(name));
        } catch (IOException e) {
            throw new RowtapException(
                    "response.storage cannot be written: " + e + ". Check the folder's permissions and free space");
        }
    }

    private static String extension(String mediaType) {
        return Stream.of("json", "xml", "csv", "gzip", "zip")
                .filter(mediaType::endsWith)
                .findFirst()
                .orElse("body");
    }
}
