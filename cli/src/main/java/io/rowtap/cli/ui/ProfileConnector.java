package io.rowtap.cli.ui;

import static java.util.Objects.requireNonNull;

import io.rowtap.RowtapException;
import io.rowtap.cli.deploy.ConnectorFile;
import io.rowtap.cli.deploy.Deployment;
import io.rowtap.cli.deploy.MaskedConfig;
import io.rowtap.cli.deploy.PathSettings;
import io.rowtap.cli.deploy.PortableConfig;
import io.rowtap.cli.draft.GivenValues;
import io.rowtap.cli.draft.TableName;
import io.rowtap.plan.Plan;
import io.rowtap.row.FieldNames;
import io.rowtap.rsd.Profile;
import io.rowtap.rsd.vendor.ScriptSettings;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A profile as a connector: its connector.json, and what that file still lacks for {@code rowtap deploy} to take it.
 *
 * @param text of the file, or of the one that a first save starts from
 * @param settings those of the file and those that it lacks, with paths as they are written
 * @param secretKeys the connection values that the tables take
 * @param entered what has been entered for those under Secrets, by their keys in any case
 */
record ProfileConnector(
        ProfileFolder profile,
        String text,
        Map<String, String> settings,
        List<String> secretKeys,
        Map<String, String> entered,
        DeployTarget target) {
    private static final String LOCATION = ScriptSettings.LOCATION.key();
    private static final String BLANK = """
            {
              "name": "",
              "config": {}
            }
            """;

    static ProfileConnector read(ProfileFolder profile, DeployMemory memory) throws IOException {
        Optional<String> text = textIn(profile.path());
        return of(profile, text.isPresent() ? text.get() : blank(profile.path()), memory);
    }

    private static String blank(Path folder) throws IOException {
        String named = ConnectorFile.withSetting(BLANK, "name", String.valueOf(folder.getFileName()));
        return new DeployTarget("", "", "", true).writtenInto(ConnectorFile.withSetting(named, LOCATION, "."));
    }

    static ProfileConnector of(ProfileFolder profile, String text, DeployMemory memory) throws IOException {
        ConnectorFile file = ConnectorFile.parse(text);
        Map<String, String> settings = new LinkedHashMap<>(file.settings());
        PortableConfig.defaults().forEach(settings::putIfAbsent);
        if (hasTables(profile.path())) {
            settings.putIfAbsent(LOCATION, ".");
        }
        settings.computeIfAbsent(Deployment.PROFILE, unused -> memory.idFor(profile.path()));
        Map<String, String> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        settings.keySet().forEach(key -> spellings.putIfAbsent(key, key));
        List<String> secretKeys = Plan.of(PathSettings.locatedFrom(profile.path(), settings))
                .needs()
                .filter(ScriptSettings.CONNECTION::matches)
                .map(key -> spellings.getOrDefault(key, key))
                .distinct()
                .toList();
        Map<String, String> entered = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        if (!secretKeys.isEmpty()) {
            entered.putAll(new ProfileReading(profile).secretsFor(profile.tables()));
        }
        ProfileConnector connector =
                new ProfileConnector(profile, text, settings, secretKeys, entered, DeployTarget.of(file.deploy()));
        for (String key : secretKeys) {
            if (!settings.containsKey(key)) {
                settings.put(
                        key,
                        connector
                                .typed(key)
                                .filter(MaskedConfig::isReference)
                                .orElseGet(() -> connector.referenceFor(key)));
            }
        }
        return connector;
    }

    /** Empty if the folder has no connector.json. */
    static Optional<String> textIn(Path folder) throws IOException {
        Path file = folder.resolve(ConnectorFile.NAME);
        if (Files.isSymbolicLink(file)) {
            throw new RowtapException(
                    ConnectorFile.NAME + " is a link, and the workbench follows none. Put the file itself there.");
        }
        try {
            return Optional.of(Files.readString(file));
        } catch (NoSuchFileException none) {
            return Optional.empty();
        } catch (CharacterCodingException e) {
            throw new RowtapException(ConnectorFile.NAME + " is not UTF-8 text. Save it as UTF-8.", e);
        }
    }

    private static boolean hasTables(Path folder) {
        return !Profile.load(folder.toString()).tables().isEmpty();
    }

    String name() {
        return requireNonNull(settings.get("name"));
    }

    String id() {
        return requireNonNull(settings.get(Deployment.PROFILE));
    }

    /** Whether the folder has tables, while the file names another profile. */
    boolean leavesOutOwnTables() {
        return hasTables(profile.path())
                && !profile.path().toString().equals(located().get(LOCATION));
    }

    /** The settings as the command reads them, with references in place of secrets. */
    Map<String, String> located() {
        return PathSettings.locatedFrom(profile.path(), settings);
    }

    /** What has been entered under Secrets for a connection value. */
    Optional<String> typed(String key) {
        return Optional.ofNullable(entered.get(key));
    }

    /** To a variable that no other profile is told to use, and no other setting of this one. */
    String referenceFor(String key) {
        String own = GivenValues.connectionOf(key).orElse(key);
        String variable = FieldNames.legal(id() + "_" + own).toUpperCase(Locale.ROOT);
        return "${env:" + TableName.firstFree(variable, free -> !settings.containsValue("${env:" + free + "}")) + "}";
    }

    /** Writes the file with the settings that it lacks. One that exists keeps its mode, and is never half written. */
    void save() throws IOException {
        Map<String, String> written = ConnectorFile.parse(text).settings();
        String complete = text;
        for (String key : settings.keySet()) {
            if (!written.containsKey(key)) {
                complete = ConnectorFile.withSetting(complete, key, settings.get(key));
            }
        }
        if (!textIn(profile.path()).equals(Optional.of(complete))) {
            profile.replace(ConnectorFile.NAME, complete);
        }
    }
}
