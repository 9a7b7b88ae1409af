package io.rowtap.rsd;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.rowtap.RowtapException;
import io.rowtap.retry.RetriableSourceException;
import io.rowtap.storage.Entry;
import io.rowtap.storage.FileRoots;
import io.rowtap.storage.LocalStore;
import io.rowtap.storage.Store;
import io.rowtap.storage.remote.Stores;
import io.rowtap.token.Body;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** A set of RSD files, and the scripts and sample files beside them. */
public final class Profile {
    public static final Profile NONE = new Profile(null, Map.of(), name -> true, Map.of());

    /** The vendor's files for its own catalog and OAuth flows. */
    private static final Pattern PLUMBING = Pattern.compile("(?i)(sys_.*|(Get|Refresh)OAuth.*)\\.rsd");

    /** The text is read only for a file that is used. */
    public record RsdFile(String name, Supplier<String> text) {}

    private final @Nullable Path folder;
    private final Map<String, Entry.File> files = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, RsdFile> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, String> connection;

    private Profile(
            @Nullable Path folder,
            Map<String, Entry.File> all,
            Predicate<String> offered,
            Map<String, String> connection) {
        this.folder = folder;
        this.files.putAll(all);
        this.connection = connection;
        all.forEach((name, file) -> {
            if (isTable(name)
                    && offered.test(name)
                    && tables.put(name.substring(0, name.length() - 4), rsd(name, file)) != null) {
                throw new RowtapException("two files are named " + name + " but for their case. Rename one");
            }
        });
    }

    public static Profile load(String location) {
        try {
            Path path = Path.of(FileRoots.pathOf(location)).toRealPath();
            Path folder = Files.isDirectory(path) ? path : requireNonNull(path.getParent());
            // A script may be a link to anywhere, as in a Kubernetes ConfigMap.
            return load(new LocalStore(new FileRoots(List.of(path.getRoot())), null, false), path.toString(), folder);
        } catch (NoSuchFileException | InvalidPathException e) {
            throw new RowtapException(
                    "there is nothing at " + location + ". The profile must be at this path on every worker");
        } catch (IOException e) {
            throw new RowtapException(location + " cannot be read: " + RowtapException.describe(e), e);
        }
    }

    /** Copies a profile from a store, in one attempt. */
    public static Profile fetch(Stores.Location place) {
        try {
            return load(place.store(), place.plainPath(), null);
        } catch (NoSuchFileException e) {
            throw new RowtapException("there is nothing at " + place.origin() + place.plainPath());
        } catch (IOException e) {
            throw RetriableSourceException.ofBrokenBody(place.origin() + place.plainPath(), e);
        } finally {
            place.store().rest();
        }
    }

    /** @param local the folder that the path is or is in, if it is on this machine */
    private static Profile load(Store store, String path, @Nullable Path local) throws IOException {
        Entry top = store.find(path).orElseThrow(() -> new NoSuchFileException(path));
        if (top instanceof Entry.File file && !file.name().matches("(?i).*\\.rsd")) {
            ProfileArchive archive = ProfileArchive.read(file);
            return new Profile(null, archive.files(), name -> true, archive.connection());
        }
        String above = top instanceof Entry.Folder
                ? null
                : path.substring(0, path.length() - top.name().length());
        Entry folder = above == null ? top : store.find(above).orElse(top);
        List<Entry> entries =
                folder instanceof Entry.Folder listed ? listed.lister().list("") : List.of(top);
        Stream<Entry.File> files =
                entries.stream().filter(Entry.File.class::isInstance).map(Entry.File.class::cast);
        Map<String, Entry.File> byName = local == null
                ? ProfileArchive.copy(files).files()
                : files.filter(file -> isScript(file.name())).collect(Collectors.toMap(Entry.File::name, file -> file));
        return new Profile(local, byName, name -> top instanceof Entry.Folder || name.equals(top.name()), Map.of());
    }

    /** Whether a profile takes a file of this name for a table. */
    public static boolean isTable(String name) {
        return name.matches("(?i)[^.].*\\.rsd") && !PLUMBING.matcher(name).matches();
    }

    static boolean isScript(String name) {
        return name.matches("(?i).*\\.rs[dbt]");
    }

    private static RsdFile rsd(String name, Entry.File file) {
        return new RsdFile(name, () -> {
            try (Body body = Body.read(Body.Label.of(name), file.open(), -1);
                    Reader text = body.head().openText(UTF_8)) {
                return IOUtils.toString(text);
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
            return file != null && !ScriptLoader.isReadable(file);
        } catch (RowtapException unreadable) {
            return false;
        }
    }

    /** Where a table's RSD is to be written. */
    Path fileFor(String table, FileRoots roots) throws IOException {
        if (folder == null || table.matches(".*[/\\\\].*")) {
            throw new RowtapException("it needs a local folder as location, and a table whose name can be a file's");
        }
        return roots.require(folder.resolve(table + ".rsd"));
    }

    /** The connection values that an export carries. */
    public Map<String, String> connection() {
        return connection;
    }

    /** A file that a script may include or call. */
    Optional<RsdFile> script(String name) {
        String own = name.replaceFirst("^\\.?/", "");
        return Optional.ofNullable(isScript(own) ? files.get(own) : null).map(file -> rsd(own, file));
    }

    /** @param ownFiles whether the name was written in one of the profile's own RSD files, which may read their neighbours */
    Store files(FileRoots roots, boolean ownFiles) {
        Store local = new LocalStore(roots, folder, ownFiles);
        return folder != null || !ownFiles
                ? local
                : new Store() {
                    @Override
                    public Optional<Entry> find(String path) throws IOException {
                        Entry held = Path.of(path).isAbsolute() ? null : files.get(Store.lastStep(path));
                        return held != null ? Optional.of(held) : local.find(path);
                    }

                    @Override
                    public Writer writer(String path) throws IOException {
                        return local.writer(path);
                    }
                };
    }
}
