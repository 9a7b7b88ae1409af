package io.rowtap.cli.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ConnectorFileTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"a": 1.50, "b" : true}              | a | x | {"a": "x", "b" : true}
            {"a": 1.50 , "b" : true }            | b | x | {"a": 1.50 , "b" : "x" }
            {"a": null, "é\\"": "}"}             | c | x | {"a": null, "é\\"": "}", "c": "x"}
            {"a": 1, "b": 2, "a": 3}             | a |   | {"b": 2}
            {"a": 1}                             | a |   | {}
            {"a": 1}                             | b |   | {"a": 1}
            {"name": "n", "config": {"name": 1}} | name | x | {"name": "x", "config": {"name": "x"}}
            {"config": {"a": 1}, "name": "n"}    | b | x | {"config": {"a": 1,"b": "x"}, "name": "n"}
            """)
    void anEditChangesOnlyItsMember(String before, String key, String value, String after) throws IOException {
        assertThat(ConnectorFile.withSetting(before, key, value)).isEqualTo(after);
    }

    @Test
    void aNewMemberHasTheFilesLineEndsAndIndent() throws IOException {
        assertThat(ConnectorFile.withSetting("\uFEFF{\r\n\r\n\t\"a\": 1\r\n}", "b", "x\ny"))
                .isEqualTo("\uFEFF{\r\n\r\n\t\"a\": 1,\r\n\t\"b\": \"x\\ny\"\r\n}");
    }

    static List<Path> recipes() throws IOException {
        try (Stream<Path> folders = Files.list(Path.of("../config"))) {
            return folders.map(folder -> folder.resolve(ConnectorFile.NAME))
                    .filter(Files::exists)
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("recipes")
    void aRecipeKeepsItsTextAndTheAddressIsNoSetting(Path recipe, @TempDir Path folder) throws IOException {
        String text = Files.readString(recipe);
        assertThat(ConnectorFile.withSetting(ConnectorFile.withSetting(text, "new", "1"), "new", null))
                .isEqualTo(text);

        String addressed = ConnectorFile.withDeploy(text, "url", "http://127.0.0.1:8083");
        assertThat(ConnectorFile.parse(addressed).deploy()).isEqualTo(Map.of("url", "http://127.0.0.1:8083"));
        assertThat(ConnectorFile.read(Files.writeString(folder.resolve(ConnectorFile.NAME), addressed)))
                .isPresent()
                .isEqualTo(ConnectorFile.read(recipe));
    }

    @Test
    void aFileThatIsNoConfigIsNamed() {
        assertThatThrownBy(() -> ConnectorFile.parse("[1]")).hasMessageContaining("must hold a JSON object");
        assertThatThrownBy(() -> ConnectorFile.parse("{\n\"a\": }")).hasMessageStartingWith("connector.json, line 2");
    }
}
