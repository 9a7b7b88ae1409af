package io.rowtap.cli.deploy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.rowtap.RowtapException;
import io.rowtap.format.JsonTokens;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A connector config in either form that Connect's REST API takes: flat, or as {"name", "config"}. Either may have an
 * object "deploy", which says where the workbench deploys it and holds no settings.
 */
public final class ConnectorFile {
    /** A folder that has a file of this name stands for that connector. */
    public static final String NAME = "connector.json";

    private static final String CONFIG = "config";
    private static final String DEPLOY = "deploy";

    /** Connect stores a config in one record, so a file of many times that size is data. */
    private static final long LARGEST = 8 << 20;

    /** A member named location is no evidence, as data often has one. */
    private static final Pattern CONNECTOR_KEY = Pattern.compile("\"(connector\\.class|table\\.[^\"]+\\.[^\"]+)\"");

    private final Map<String, String> settings = new LinkedHashMap<>();
    private final Map<String, String> deploy = new LinkedHashMap<>();
    private final List<String> nested = new ArrayList<>();

    private ConnectorFile() {}

    /** The settings. Returns nothing if the file holds some other JSON, which is then data. */
    public static Optional<Map<String, String>> read(Path file) throws IOException {
        if (Files.size(file) > LARGEST) {
            return Optional.empty();
        }
        ConnectorFile read = new ConnectorFile();
        try (JsonParser parser = new JsonFactory().createParser(file.toFile())) {
            if (parser.nextToken() == JsonToken.START_OBJECT) {
                read.members(parser, read.settings);
            }
        } catch (JsonProcessingException e) {
            if (!CONNECTOR_KEY.matcher(Files.readString(file, ISO_8859_1)).find()) {
                return Optional.empty();
            }
            throw malformed(file.toString(), e);
        }
        return read.isConnector() ? Optional.of(read.checked(file.toString()).settings) : Optional.empty();
    }

    /** Of a text that has to be a config. */
    public static ConnectorFile parse(String text) throws IOException {
        ConnectorFile read = new ConnectorFile();
        try (JsonParser parser = new JsonText(text).parser()) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new RowtapException(NAME + " must hold a JSON object. If it is data, give it another name.");
            }
            read.members(parser, read.settings);
        } catch (JsonProcessingException e) {
            throw malformed(NAME, e);
        }
        return read.checked(NAME);
    }

    public Map<String, String> settings() {
        return Collections.unmodifiableMap(settings);
    }

    /** The members of the object "deploy". */
    public Map<String, String> deploy() {
        return Collections.unmodifiableMap(deploy);
    }

    /** A config's text with one setting changed wherever it stands, or added, or with null removed. */
    public static String withSetting(String text, String key, @Nullable String value) throws IOException {
        JsonText json = new JsonText(text);
        List<String> places = new ArrayList<>();
        for (String object : List.of(JsonText.TOP, CONFIG)) {
            if (json.has(object, key)) {
                places.add(object);
            }
        }
        if (places.isEmpty()) {
            places.add(json.isObject(CONFIG) ? CONFIG : JsonText.TOP);
        }
        for (String object : places) {
            json = json.with(object, key, value);
        }
        return json.text();
    }

    /** A config's text with one member of "deploy" set, or with null removed. */
    public static String withDeploy(String text, String member, @Nullable Object value) throws IOException {
        JsonText json = new JsonText(text);
        return (json.isObject(DEPLOY) ? json : json.with(JsonText.TOP, DEPLOY, Map.of()))
                .with(DEPLOY, member, value)
                .text();
    }

    private void members(JsonParser parser, Map<String, String> into) throws IOException {
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            JsonToken value = parser.nextToken();
            if (value == JsonToken.START_OBJECT && Stream.of(CONFIG, DEPLOY).anyMatch(key::equals)) {
                members(parser, key.equals(DEPLOY) ? deploy : into);
            } else if (value.isStructStart()) {
                nested.add(key);
                parser.skipChildren();
            } else if (value != JsonToken.VALUE_NULL) {
                into.put(key, parser.getText());
            }
        }
    }

    private boolean isConnector() {
        return settings.keySet().stream()
                .anyMatch(key -> CONNECTOR_KEY.matcher('"' + key + '"').matches());
    }

    private ConnectorFile checked(String file) {
        if (!nested.isEmpty()) {
            throw new RowtapException(
                    file + ": the value of " + nested.get(0) + " must be a string, a number or a boolean.");
        }
        return this;
    }

    private static RowtapException malformed(String file, JsonProcessingException e) {
        int line = e.getLocation() == null ? 1 : e.getLocation().getLineNr();
        return new RowtapException(file + ", line " + line + ": " + JsonTokens.cause(e), e);
    }
}
