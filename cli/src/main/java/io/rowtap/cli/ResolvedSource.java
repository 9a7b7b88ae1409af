package io.rowtap.cli;

import static io.rowtap.cli.deploy.PathSettings.isKeyOf;
import static io.rowtap.cli.deploy.PathSettings.isPath;
import static io.rowtap.cli.deploy.PathSettings.locatedFrom;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.rowtap.RowtapException;
import io.rowtap.cli.deploy.ConnectorFile;
import io.rowtap.cli.deploy.PortableConfig;
import io.rowtap.cli.draft.Curl;
import io.rowtap.cli.draft.TableName;
import io.rowtap.cli.kafka.Providers;
import io.rowtap.rsd.Profile;
import io.rowtap.rsd.vendor.ScriptSettings;
import io.rowtap.source.SourceContext;
import io.rowtap.source.Uris;
import io.rowtap.source.document.Databases;
import io.rowtap.storage.FileRoots;
import io.rowtap.storage.remote.Stores;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/**
 * What the user named on the command line, as a connector config.
 *
 * @param files the local files and folders that the user named
 */
record ResolvedSource(Map<String, String> config, List<Path> files) {
    private static final String LOCATION = ScriptSettings.LOCATION.key();

    /** Takes a connector JSON file, a profile, a URL or a data file, and settings that override the file's. */
    static ResolvedSource of(String argument, Map<String, String> settings) throws IOException {
        ResolvedSource named = of(argument);
        Map<String, String> overrides = locatedFrom(Path.of("").toAbsolutePath(), settings);
        Map<String, String> config = PortableConfig.defaults();
        config.putAll(named.config);
        config.putAll(overrides);
        return new ResolvedSource(
                config, Stream.concat(named.files.stream(), filesIn(overrides)).toList());
    }

    private static ResolvedSource of(String argument) throws IOException {
        if (Curl.isCommand(argument)) {
            return new ResolvedSource(table(Curl.settings(argument)), List.of());
        } else if (Databases.knows(Uris.schemeOf(argument))) {
            return new ResolvedSource(Map.of(SourceContext.URI.key(), argument), List.of());
        } else if (Stores.isRemote(argument) && argument.matches("(?i).*\\.(rsd|apip)")) {
            return new ResolvedSource(Map.of(LOCATION, argument), List.of());
        } else if (argument.matches("(?s)[a-zA-Z][\\w+.-]*://.*") && !argument.startsWith("file:")) {
            return ofData(argument);
        }
        return ofPath(Path.of(FileRoots.pathOf(argument)).toAbsolutePath().normalize());
    }

    Map<String, String> resolvedConfig() {
        return Providers.resolve(config);
    }

    /** Lets the connector read what the user named; by itself it reads no file outside its profile. */
    void allowFiles() {
        for (Path file : files) {
            System.getProperties().merge(FileRoots.PROPERTY, file.toString(), (a, b) -> a + File.pathSeparator + b);
        }
    }

    private static ResolvedSource ofPath(Path path) throws IOException {
        if (!Files.exists(path) && path.toString().matches(".*[*?].*")) {
            return ofData(path.toUri().toString().replace("%3F", "?"), fixedPart(path.toString()));
        }
        if (!Files.exists(path)) {
            throw new RowtapException(path + " does not exist. Name a connector JSON file, a profile, a data file, "
                    + "or a URL with its http:// or https://.");
        }
        if (Files.isRegularFile(path.resolve(ConnectorFile.NAME))) {
            return ofPath(path.resolve(ConnectorFile.NAME));
        }
        String name = path.toString().toLowerCase(Locale.ROOT);
        if (isProfile(path, name)) {
            return new ResolvedSource(Map.of(LOCATION, path.toString()), List.of());
        }
        Optional<Map<String, String>> connector =
                name.endsWith(".json") && !Files.isDirectory(path) ? ConnectorFile.read(path) : Optional.empty();
        Path folder = path.resolve("..").normalize();
        return connector.isPresent()
                ? new ResolvedSource(locatedFrom(folder, connector.get()), List.of(folder))
                : ofData(path.toUri().toString().replace("*", "%2A"), path);
    }

    private static ResolvedSource ofData(String uri, Path... allowed) {
        return new ResolvedSource(table(Map.of(SourceContext.URI.key(), uri)), List.of(allowed));
    }

    /** The folder where a pattern starts, or the path itself if it is none. */
    private static Path fixedPart(String path) {
        return Path.of(path.replaceFirst("[^/]*([*?]|\\{\\{).*", ""));
    }

    /** A folder, a zip or a JSON file is a profile if it has an RSD in it, or nothing, and data otherwise. */
    private static boolean isProfile(Path file, String name) throws IOException {
        if (Files.isDirectory(file)) {
            try (Stream<Path> files = Files.list(file)) {
                return files.findAny().isEmpty()
                        || !Profile.load(file.toString()).tables().isEmpty();
            }
        }
        if (name.endsWith(".zip")) {
            try (ZipFile zip = new ZipFile(file.toFile(), ISO_8859_1)) {
                return zip.stream().anyMatch(entry -> entry.getName().matches("(?is).*\\.rsd"));
            } catch (ZipException damaged) {
                // Loading it as a profile names the file and the damage.
                return true;
            }
        }
        if (name.endsWith(".json")) {
            try (InputStream in = Files.newInputStream(file)) {
                String start = new String(in.readNBytes(1 << 20), ISO_8859_1);
                return start.contains("\"objects\"") && start.contains("\"files\"") && start.contains(".rsd\"");
            }
        }
        return name.endsWith(".rsd") || name.endsWith(".apip");
    }

    private static Stream<Path> filesIn(Map<String, String> settings) {
        return settings.entrySet().stream()
                .filter(setting -> isKeyOf(SourceContext.URI, setting.getKey()) || isPath(setting.getKey()))
                .map(setting -> FileRoots.pathOf(setting.getValue()))
                .filter(uri -> uri.startsWith("/"))
                .map(ResolvedSource::fixedPart);
    }

    /** The config of one table with these settings, which is named after its URI. */
    private static Map<String, String> table(Map<String, String> settings) {
        String name = TableName.of(requireNonNull(settings.get(SourceContext.URI.key())));
        return settings.keySet().stream().collect(Collectors.toMap(key -> TableName.key(name, key), settings::get));
    }
}
