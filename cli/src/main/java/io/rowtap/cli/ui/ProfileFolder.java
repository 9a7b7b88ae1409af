package io.rowtap.cli.ui;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtap.RowtapException;
import io.rowtap.cli.deploy.ConnectorFile;
import io.rowtap.cli.deploy.PathSettings;
import io.rowtap.cli.draft.Literal;
import io.rowtap.cli.draft.RsdDocument;
import io.rowtap.cli.draft.TableName;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.io.IOUtils;

/**
 * One profile's files, for one request of the page.
 *
 * @param searches what the searches for more pages have found, by what was searched
 */
record ProfileFolder(Path path, Secrets secrets, Map<Object, Check> searches, Activity activity) {
    private static final long MAX_UPLOAD = 500 << 20;
    private static final String FILE = "(?i).*\\.(rs[dbt]|(nd|geo)?jsonl?|xml|rss|atom|[ctp]sv|txt|xlsx?|gz|zip)";

    /** Its scripts, its samples and its connector's settings. */
    List<String> ownFiles() throws IOException {
        List<String> all = Profiles.namesIn(path, file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS));
        return all.stream().filter(name -> name.matches(FILE)).toList();
    }

    /** Its scripts and samples. */
    List<String> files() throws IOException {
        return ownFiles().stream()
                .filter(name -> !name.equals(ConnectorFile.NAME))
                .toList();
    }

    /** The files that are tables. */
    List<String> tables() throws IOException {
        return files().stream().filter(ProfileFolder::isTable).toList();
    }

    static boolean isTable(String file) {
        return file.matches("(?i).*\\.rsd");
    }

    static String tableOf(String file) {
        return file.replaceFirst("\\.\\w+$", "");
    }

    RsdDocument read(String file) throws IOException {
        try {
            return new RsdDocument(Files.readString(Profiles.child(path, file)));
        } catch (NoSuchFileException e) {
            throw new RowtapException("There is no file " + file + ".");
        } catch (CharacterCodingException e) {
            throw new RowtapException(file + " is not UTF-8 text. Save it as UTF-8.");
        }
    }

    /** For looking through a file that is not to be written, where one in another encoding must not be in the way. */
    RsdDocument readLeniently(String file) throws IOException {
        return new RsdDocument(new String(Files.readAllBytes(Profiles.child(path, file)), UTF_8));
    }

    /** The file, if it is still the version that an edit was made on. */
    RsdDocument read(String file, String version) throws IOException {
        RsdDocument document = read(file);
        if (!document.version().equals(version)) {
            throw new RowtapException(file + " has changed on disk since you saw it.");
        }
        return document;
    }

    /** Replaces one version of a file by another. */
    void write(String file, RsdDocument before, RsdDocument after) throws IOException {
        synchronized (secrets) {
            if (!read(checked(file), before.version()).equals(after)) {
                replace(file, after.text());
            }
        }
    }

    /** @param chosen the values that are to be secrets */
    String create(String file, RsdDocument document, List<Literal> chosen) throws IOException {
        synchronized (secrets) {
            checkTableName(file, "");
            Profiles.vacant(path, checked(file));
            RsdDocument admitted = new TableSecrets(this, file).admit(new RsdDocument(""), document, chosen);
            replace(file, admitted.text());
            return file;
        }
    }

    String upload(String file, InputStream content) throws IOException {
        if (isScript(file)) {
            throw new RowtapException(file + " is a script, which is imported with a choice of its secrets.");
        }
        Profiles.vacant(path, checked(file));
        replace(file, content);
        return file;
    }

    static boolean isScript(String file) {
        return file.matches("(?i).*\\.rs[dbt]");
    }

    void replace(String file, String text) throws IOException {
        replace(file, new ByteArrayInputStream(text.getBytes(UTF_8)));
    }

    /** Whoever reads the file meanwhile finds it whole. It keeps its mode and its owner. */
    private void replace(String file, InputStream content) throws IOException {
        Path target = Profiles.child(path, file);
        Path draft = path.resolve("." + UUID.randomUUID() + ".draft");
        if (Files.exists(target) && !Files.isWritable(target)) {
            throw new RowtapException(file + " is read-only.");
        }
        try {
            if (Files.exists(target)) {
                Files.copy(target, draft, StandardCopyOption.COPY_ATTRIBUTES);
            }
            try (OutputStream out = Files.newOutputStream(draft)) {
                if (IOUtils.copyLarge(content, out, 0, MAX_UPLOAD + 1) > MAX_UPLOAD) {
                    throw new RowtapException(file + " is larger than 500 MB, which is the limit for a sample.");
                }
            }
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static String checked(String file) {
        if (!file.matches(FILE)) {
            throw new RowtapException(
                    file
                            + " must end in .rsd, or in .json, .xml, .csv or the extension of another format that Rowtap reads.");
        } else if (file.equalsIgnoreCase(ConnectorFile.NAME)) {
            throw new RowtapException(file + " is the name for the settings of Deploy. Choose another.");
        }
        return file;
    }

    private void checkTableName(String file, String replaced) throws IOException {
        if (isTable(file)) {
            var others = tables().stream().filter(other -> !other.equals(replaced));
            TableName.checked(tableOf(file), others.map(ProfileFolder::tableOf).toList());
        }
    }

    /** Also changes the name in the tables that refer to the file. */
    String rename(String file, String name) throws IOException {
        checkTableName(name, file);
        List<String> dependants = new TableLinks(this).dependants(file);
        Profiles.move(path, checked(file), checked(name));
        for (String table : dependants) {
            RsdDocument document = read(table);
            write(table, document, TableLinks.renamedIn(document, file, name));
        }
        return name;
    }

    String delete(String file) throws IOException {
        Files.delete(Profiles.child(path, checked(file)));
        return file;
    }

    /** Those of connector.json, with absolute paths. None if it is absent, or has a mistake that Deploy shows. */
    Map<String, String> connectorSettings() {
        try {
            Optional<String> text = ProfileConnector.textIn(path);
            return text.isEmpty()
                    ? Map.of()
                    : PathSettings.locatedFrom(
                            path, ConnectorFile.parse(text.get()).settings());
        } catch (IOException | RowtapException shownUnderDeploy) {
            return Map.of();
        }
    }
}
