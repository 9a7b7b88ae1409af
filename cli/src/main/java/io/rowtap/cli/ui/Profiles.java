package io.rowtap.cli.ui;

import static java.util.Objects.requireNonNullElse;

import io.rowtap.RowtapException;
import io.rowtap.cli.draft.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The workbench's folder. Each folder in it is a profile, and so is the folder itself if it has RSDs. */
final class Profiles {
    private static final String ITSELF = ".";
    private static final String FIRST = "my-api";

    record ProfileSummary(String name, String title, List<String> files) {}

    private final Path root;
    private final Map<Object, Check> searches = new ConcurrentHashMap<>();
    private final Map<String, Secrets> secrets = new ConcurrentHashMap<>();

    Profiles(Path folder) throws IOException {
        this.root = Files.createDirectories(folder).toRealPath();
    }

    List<ProfileSummary> list() throws IOException {
        List<ProfileSummary> all = new ArrayList<>();
        if (!open(ITSELF).tables().isEmpty()) {
            all.add(new ProfileSummary(
                    ITSELF, String.valueOf(root.getFileName()), open(ITSELF).files()));
        }
        for (String name : namesIn(root, path -> Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS))) {
            all.add(new ProfileSummary(name, name, open(name).files()));
        }
        return all;
    }

    private ProfileFolder open(String name) {
        return open(name, new Activity());
    }

    ProfileFolder open(String name, Activity activity) {
        Path folder = name.equals(ITSELF) ? root : child(root, name);
        if (!Files.isDirectory(folder)) {
            throw new RowtapException("There is no profile " + name + ".");
        }
        return new ProfileFolder(folder, secrets.computeIfAbsent(name, unused -> new Secrets()), searches, activity);
    }

    String create(String name) throws IOException {
        Files.createDirectory(vacant(root, name));
        return name;
    }

    /** The profile for a first table: a new one, or the empty one that an earlier try has left. */
    String first() throws IOException {
        List<String> taken = namesIn(root, path -> !isEmptyFolder(path));
        String name = TableName.firstNotAmong(FIRST, taken);
        Files.createDirectories(child(root, name));
        return name;
    }

    private static boolean isEmptyFolder(Path path) {
        String[] entries = path.toFile().list();
        return entries != null && entries.length == 0;
    }

    String rename(String name, String newName) throws IOException {
        move(root, name, newName);
        secrets.put(newName, requireNonNullElse(secrets.remove(name), new Secrets()));
        return newName;
    }

    /** A name may change in its case alone. */
    static void move(Path folder, String name, String newName) throws IOException {
        Files.move(
                child(folder, name), name.equalsIgnoreCase(newName) ? child(folder, newName) : vacant(folder, newName));
    }

    /** Deletes only what the page has shown, as the folder may be one that was never a profile. */
    String delete(String name) throws IOException {
        Path folder = child(root, name);
        List<String> shown = open(name).ownFiles();
        try (Stream<Path> all = Files.list(folder)) {
            if (all.count() > shown.size()) {
                throw new RowtapException(
                        name + " has folders or files that are no part of a profile. Nothing was deleted.");
            }
        }
        for (String file : shown) {
            Files.delete(child(folder, file));
        }
        Files.delete(folder);
        secrets.remove(name);
        return name;
    }

    static List<String> namesIn(Path folder, Predicate<Path> wanted) throws IOException {
        try (Stream<Path> all = Files.list(folder)) {
            return all.filter(wanted)
                    .map(path -> path.getFileName().toString())
                    .filter(Profiles::isName)
                    .sorted(String.CASE_INSENSITIVE_ORDER)
                    .toList();
        }
    }

    private static boolean isName(String name) {
        return name.matches("(?![. ])[^/\\\\:*?\"<>|{}\\p{Cntrl}]{1,150}");
    }

    /** The path of an entry of a folder. Every name from the page goes through here, so none can lead outside. */
    static Path child(Path folder, String name) {
        if (!isName(name) || Files.isSymbolicLink(folder.resolve(name))) {
            throw new RowtapException(
                    "\"" + RowtapException.excerpt(name)
                            + "\" cannot be used. A name starts with no dot, has none of / \\ : * ? \" < > | { }, and is no link.");
        }
        return folder.resolve(name);
    }

    /** The path for a new entry. Its name must be new in any case, as tables and some disks ignore that. */
    static Path vacant(Path folder, String name) throws IOException {
        Path path = child(folder, name);
        Optional<String> twin = namesIn(folder, any -> true).stream()
                .filter(name::equalsIgnoreCase)
                .findFirst();
        if (twin.isPresent()) {
            throw new RowtapException(twin.get() + " exists already. Choose another name.");
        }
        return path;
    }
}
