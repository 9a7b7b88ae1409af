package io.rowtap.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.rowtap.RowtapException;
import io.rowtap.format.Body;
import io.rowtap.source.FileRoots;
import io.rowtap.source.ProfileFiles;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A set of RSD files and the sample files beside them. */
public final class Profile {
    public static final Profile NONE = new Profile(null, Map.of());

    /** The text is read only for a table that is used. */
    public record RsdFile(String name, Supplier<String> text) {}

    private final @Nullable Path folder;
    private final Map<String, RsdFile> tables;

    private Profile(@Nullable Path folder, Map<String, RsdFile> tables) {
        this.folder = folder;
        this.tables = tables;
    }

    public static Profile load(String location) {
        try {
            Path path = Path.of(FileRoots.pathOf(location)).toRealPath();
            boolean isFolder = Files.isDirectory(path);
            if (!isFolder && !isRsd(path)) {
                throw new RowtapException(location + " is neither a folder nor an .rsd file");
            }
            Path folder = isFolder ? path : requireNonNull(path.getParent());
            Map<String, RsdFile> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            try (Stream<Path> files = isFolder ? Files.list(path) : Stream.of(path)) {
                files.filter(Profile::isRsd).sorted().forEach(file -> {
                    String name = file.getFileName().toString();
                    if (tables.put(name.substring(0, name.length() - 4), new RsdFile(name, () -> read(file))) != null) {
                        throw new RowtapException("two files are named " + name + " but for their case. Rename one");
                    }
                });
            }
            return new Profile(folder, tables);
        } catch (NoSuchFileException | InvalidPathException e) {
            throw new RowtapException(
                    "there is nothing at " + location + ". The profile must be at this path on every worker");
        } catch (IOException e) {
            throw new RowtapException(location + " cannot be read: " + RowtapException.describe(e), e);
        }
    }

    private static boolean isRsd(Path file) {
        return file.getFileName().toString().matches("(?i)[^.].*\\.rsd");
    }

    private static String read(Path file) {
        try (Body body = Body.read(Body.Label.of(file.toString()), Files.newInputStream(file), -1);
                Reader text = body.head().openText(UTF_8)) {
            StringWriter all = new StringWriter();
            text.transferTo(all);
            return all.toString();
        } catch (CharacterCodingException e) {
            throw new RowtapException(file.getFileName() + " is not UTF-8 text. Save it as UTF-8");
        } catch (IOException e) {
            throw new RowtapException(file + " cannot be read: " + RowtapException.describe(e), e);
        }
    }

    /** By name, in any case. */
    public Map<String, RsdFile> tables() {
        return Collections.unmodifiableMap(tables);
    }

    /** @param ownFiles whether the name was written in one of the profile's own RSD files, which may read their neighbours */
    ProfileFiles files(FileRoots roots, boolean ownFiles) {
        return name -> {
            Path path = folder == null ? Path.of(name) : folder.resolve(name);
            if (folder == null && !path.isAbsolute()) {
                throw new RowtapException(
                        "it is no URL, and there is no profile for it to be a file in. Start uri with https:// or file://, or set location");
            }
            boolean inProfile =
                    ownFiles && folder != null && FileRoots.real(path).startsWith(folder);
            return ProfileFiles.File.of(inProfile ? path : roots.require(path));
        };
    }
}
