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
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A set of RSD files, and the scripts and sample files beside them. */
public final class Profile {
    public static final Profile NONE = new Profile(null, Map.of(), Map.of(), Map.of());

    /** The vendor's files for its own catalog and OAuth flows. */
    private static final Pattern PLUMBING = Pattern.compile("(?i)(sys_.*|(Get|Refresh)OAuth.*)\\.rsd");

    /** The text is read only for a file that is used. */
    public record RsdFile(String name, Supplier<String> text) {}

    private final @Nullable Path folder;
    private final Map<String, ProfileFiles.File> files = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, RsdFile> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, String> connection;

    private Profile(
            @Nullable Path folder,
            Map<String, ProfileFiles.File> all,
            Map<String, ProfileFiles.File> offered,
            Map<String, String> connection) {
        this.folder = folder;
        this.files.putAll(all);
        this.connection = connection;
        offered.forEach((name, file) -> {
            boolean table =
                    name.matches("(?i)[^.].*\\.rsd") && !PLUMBING.matcher(name).matches();
            if (table && tables.put(name.substring(0, name.length() - 4), rsd(name, file)) != null) {
                throw new RowtapException("two files are named " + name + " but for their case. Rename one");
            }
        });
    }

    public static Profile load(String location) {
        try {
            Path path = Path.of(FileRoots.pathOf(location)).toRealPath();
            String name = String.valueOf(path.getFileName());
            if (Files.isDirectory(path) || name.matches("(?i).*\\.rsd")) {
                Path folder = Files.isDirectory(path) ? path : requireNonNull(path.getParent());
                Map<String, ProfileFiles.File> all = scriptsIn(folder);
                return new Profile(
                        folder, all, folder.equals(path) ? all : Map.of(name, ProfileFiles.File.of(path)), Map.of());
            }
            ProfileArchive archive = ProfileArchive.read(ProfileFiles.File.of(path));
            return new Profile(null, archive.files(), archive.files(), archive.connection());
        } catch (NoSuchFileException | InvalidPathException e) {
            throw new RowtapException(
                    "there is nothing at " + location + ". The profile must be at this path on every worker");
        } catch (IOException e) {
            throw new RowtapException(location + " cannot be read: " + RowtapException.describe(e), e);
        }
    }

    private static Map<String, ProfileFiles.File> scriptsIn(Path folder) throws IOException {
        Map<String, ProfileFiles.File> scripts = new TreeMap<>();
        try (Stream<Path> listed = Files.list(folder)) {
            for (Path file : listed.filter(
                            any -> any.toString().matches("(?i).*\\.rs[dbt]") && Files.isRegularFile(any))
                    .toList()) {
                scripts.put(file.getFileName().toString(), ProfileFiles.File.of(file));
            }
        }
        return scripts;
    }

    private static RsdFile rsd(String name, ProfileFiles.File file) {
        return new RsdFile(name, () -> {
            try (Body body = Body.read(file.label(), file.opener().open(), -1);
                    Reader text = body.head().openText(UTF_8)) {
                StringWriter all = new StringWriter();
                text.transferTo(all);
                return all.toString();
            } catch (CharacterCodingException e) {
                throw new RowtapException(name + " is not UTF-8 text. Save it as UTF-8");
            } catch (IOException e) {
                throw new RowtapException(name + " cannot be read: " + RowtapException.describe(e), e);
            }
        });
    }

    /** By name, in any case. */
    public Map<String, RsdFile> tables() {
        return Collections.unmodifiableMap(tables);
    }

    /** Whether a table's file only takes writes. One that does not parse is left to say so itself. */
    public boolean isWriteOnly(String table) {
        RsdFile file = tables.get(table);
        try {
            return file != null
                    && !ScriptLoader.isReadable(
                            RsdParser.parse(file.name(), file.text().get()));
        } catch (RowtapException unreadable) {
            return false;
        }
    }

    /** Where a table's RSD is to be written. */
    Path fileFor(String table, FileRoots roots) throws IOException {
        if (folder == null || table.matches(".*[/\\\\].*")) {
            throw new RowtapException("it needs a folder as location, and a table whose name can be a file's");
        }
        return roots.require(folder.resolve(table + ".rsd"));
    }

    /** The connection values that an export carries. */
    Map<String, String> connection() {
        return connection;
    }

    /** A file that a script may include or call. */
    Optional<RsdFile> script(String name) {
        String own = name.replaceFirst("^\\.?/", "");
        return Optional.ofNullable(files.get(own))
                .filter(unused -> own.matches("(?i).*\\.rs[dbt]"))
                .map(file -> rsd(own, file));
    }

    /** @param ownFiles whether the name was written in one of the profile's own RSD files, which may read their neighbours */
    ProfileFiles files(FileRoots roots, boolean ownFiles) {
        return name -> {
            Path path = folder == null ? Path.of(name) : folder.resolve(name);
            if (folder == null && !path.isAbsolute()) {
                return Optional.ofNullable(files.get(String.valueOf(path.getFileName())))
                        .filter(unused -> ownFiles)
                        .orElseThrow(
                                () -> new RowtapException(
                                        "it is no URL, and no RSD of the profile has such a file beside it. Start uri with https:// or file://, or set location"));
            }
            boolean inProfile =
                    ownFiles && folder != null && FileRoots.real(path).startsWith(folder);
            return ProfileFiles.File.of(inProfile ? path : roots.require(path));
        };
    }
}
