package io.rowtap.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtap.cli.Transcript.Step;
import io.rowtap.cli.demo.DemoApi;
import io.rowtap.cli.demo.Shop;
import io.rowtap.plan.Plan;
import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The examples under config and in the docs are sound, print what the docs show, and point at things that exist. */
class ManualTest {
    private static final Path HOME = Path.of("..").toAbsolutePath().normalize();
    private static final String ANY_COLUMN = "<api:info><attr name='id'/></api:info>";

    private static List<Path> files(String folder, String ending) throws IOException {
        try (Stream<Path> all = Files.walk(HOME.resolve(folder))) {
            return all.filter(file -> file.toString().endsWith(ending)).sorted().toList();
        }
    }

    static List<Path> configs() throws IOException {
        return files("config", ".json");
    }

    static Stream<Path> pages() throws IOException {
        return Stream.concat(
                files("docs", ".md").stream(),
                Stream.of("README.md", "CHANGELOG.md", "CONTRIBUTING.md").map(HOME::resolve));
    }

    static List<Path> pagesWithCommands() throws IOException {
        List<Path> pages = new ArrayList<>();
        for (Path page : pages().toList()) {
            if (!Transcript.steps(page, Map.of()).isEmpty()) {
                pages.add(page);
            }
        }
        return pages;
    }

    private static String serviceAccount() throws GeneralSecurityException {
        byte[] key = KeyPairGenerator.getInstance("RSA")
                .generateKeyPair()
                .getPrivate()
                .getEncoded();
        return """
                {"type": "service_account", "client_email": "reader@example.com", "token_uri": "https://api.invalid/token",
                 "private_key": "-----BEGIN PRIVATE KEY-----\\n%s\\n-----END PRIVATE KEY-----\\n"}
                """.formatted(Base64.getEncoder().encodeToString(key));
    }

    private static List<String> find(String regex, Path page) throws IOException {
        return Pattern.compile(regex)
                .matcher(Files.readString(page))
                .results()
                .map(found -> found.group(1))
                .toList();
    }

    private static Plan sound(Map<String, String> config) {
        Plan plan = Plan.of(config);
        // A reference to a private key is not filled in here, so it is no key.
        assertThat(plan.problems())
                .as("%s", config)
                .allMatch(problem -> problem.key().matches(".*(jwt|private)\\.key"));
        return plan;
    }

    @ParameterizedTest
    @MethodSource("configs")
    void aConfigLoadsWithAllOfItsRsds(Path file) throws IOException, GeneralSecurityException {
        JsonNode json = new ObjectMapper()
                .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
                .readTree(file.toFile());
        Map<String, String> config =
                new HashMap<>(Map.of("name", json.required("name").asText()));
        json.required("config")
                .properties()
                .forEach(setting ->
                        config.put(setting.getKey(), setting.getValue().textValue()));
        assertThat(config).containsKey("connector.class").doesNotContainValue(null);
        if (!file.getParent().endsWith("sinks")) {
            String location = config.computeIfPresent(
                    "location", (key, folder) -> file.resolveSibling(folder).toString());
            if (config.containsKey("oauth.jwt.key")) {
                config.put("oauth.jwt.key", serviceAccount());
            }
            Plan plan = sound(config);
            assertThat(plan.missing()).allMatch(value -> value.message().contains("the provider"));
            assertThat(plan.tables())
                    .hasSize(location == null ? 1 : files(location, ".rsd").size());
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void aPagesExamplesLoad(Path page) throws IOException {
        for (String rsd : find("(?s)```xml\n(.*?)```", page)) {
            sound(Map.of(
                    "name",
                    "c",
                    "table.t.rsd",
                    rsd.startsWith("<api:script")
                            ? rsd
                            : "<api:script>" + ANY_COLUMN + "<api:script method='GET'>" + rsd
                                    + "</api:script></api:script>"));
        }
        for (String text : find("(?s)```properties\n(.*?)```", page)) {
            Properties example = new Properties();
            example.load(new StringReader(text));
            Map<String, String> config = new HashMap<>(Map.of("name", "c"));
            if (!text.contains("uri=") || text.contains("login.uri=")) {
                config.put("table.orders.uri", "https://example.com/orders");
            }
            example.forEach((key, value) -> config.put((String) key, (String) value));
            // These would be opened, and so must exist.
            config.keySet().removeIf(key -> key.matches("(ssl\\..*)?location.*"));
            sound(config);
        }
    }

    /** Only the tutorial goes on to steps that need Kafka, and TutorialIT follows those. */
    @ParameterizedTest
    @MethodSource("pagesWithCommands")
    void aPagesCommandsPrintWhatItShows(Path page, @TempDir Path folder) throws IOException {
        // The launcher needs the packaged jar, which is built after these tests.
        Path launcher = Files.writeString(
                folder.resolve("rowtap"), """
                #!/usr/bin/env bash
                exec "$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 -cp '%s' %s "$@"
                """.formatted(System.getProperty("java.class.path"), Rowtap.class.getName()));
        assertThat(launcher.toFile().setExecutable(true)).isTrue();
        Files.createSymbolicLink(folder.resolve("config"), HOME.resolve("config"));

        Shop shop = new Shop(Instant.parse("2024-03-11T00:00:00Z"));
        try (DemoApi api = new DemoApi(shop, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            List<Step> steps = Transcript.steps(page, Map.of("http://127.0.0.1:8700", api.url()));
            List<Step> withoutKafka = steps.stream()
                    .takeWhile(step -> !step.command().startsWith("./rowtap run "))
                    .toList();
            assertThat(withoutKafka).isNotEmpty();
            for (Step step : withoutKafka) {
                step.check(folder);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void aPagesLinksLeadSomewhere(Path page) throws IOException {
        for (String link : find("]\\((?!https:)([^)]+)\\)", page)) {
            String[] parts = link.split("#", -1);
            Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
            assertThat(target).exists();
            if (parts.length > 1) {
                assertThat(find("(?m)^#+ (.*)", target))
                        .map(title -> title.toLowerCase(Locale.ROOT)
                                .replaceAll("[^\\w ]", "")
                                .replace(' ', '-'))
                        .contains(parts[1]);
            }
        }
    }

    @Test
    void troubleshootingQuotesRealMessages() throws IOException {
        StringBuilder source = new StringBuilder();
        for (Path file : files("connector/src/main/java", ".java")) {
            source.append(Files.readString(file));
        }
        assertThat(find("(?m)^\\| `([^|]*)` \\|.*\\|.*\\|$", HOME.resolve("docs/troubleshooting.md")))
                .flatMap(cell -> List.of(cell.split("`, `", -1)))
                .isNotEmpty()
                .allMatch(words -> source.indexOf((String) words) >= 0);
    }
}
