package io.rowtap.cli.ui;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtap.cli.draft.RsdColumn;
import io.rowtap.cli.draft.RsdDocument;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Makes seeded edits of the form on RSDs as people write them. */
class RandomEditsTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final List<String> TEXTS = List.of("plain", "a&b", "it's \"so\"", "x<y>", "f[a]", "café", "$1\\");
    private static final List<String> BY_HAND = List.of("""
            \uFEFF<?xml version="1.0"?>\r
            <rsb:script xmlns:rsb='http://www.rssbus.com/ns/rsbscript/2'>\r
            \t<!-- Orders & such; key=open -->\r
            \t<rsb:info title='Orders'>\r
            \t\t<attr name='id'   xs:type='int' key='true' desc="kept > all" /> <!-- why -->\r
            \t\t<attr xs:type="string" name="sort_key" other:xPath="sort/key"></attr>\r
            \t\t<attr name="total" xs:type="decimal" precision="9" scale="2" other:xPath='/json/orders/total'/>\r
            \t\t<input name="sort_key" default="name"/>\r
            \t\t<input name="api_key" default="typed-by-hand"/>\r
            \t\t<input name="rows@next" desc="paging"/>\r
            \t</rsb:info>\r
            \t<rsb:set attr="http.URI" value="http://h.test/a?projectKey=SHOP&code=open&p=[rows@next | def(1)]"/>\r
            \t<rsb:set attr="http.Password">in clear</rsb:set>\r
            \t<rsb:script method="GET"><rsb:call op="jsonproviderGet" in="http"><rsb:push/></rsb:call></rsb:script>\r
            </rsb:script>""", """
            <api:script>
              <api:info title="Boats">
                <attr name="name" xs:type="strig"/>
                <attr name="built" xs:type="datetime" other:xPath="hull/@built"/>
                <attr name="crew"\u00a0key="false" other:xPath="crew[0]"/>

                <input name="token" def='{{connection.boats_token}}'/>
              </api:info>
              <api:set attr='uri' value='https://boats.test/v1' />   \s
              <api:set attr="RepeatElement" value="/fleet/boat"/>
              <api:set attr="rowtap.request.param.token" value="{{input.token}}"/>
              <api:script method="GET">
                <api:check attr="_input.name">
                  <api:set attr="uri" value="[uri]/[_input.name | urlencode]"/>
                </api:check>
                <api:set attr="EnablePaging" value="true"/>
                <api:call op="xmlproviderGet"><api:push/></api:call>
              </api:script>
            </api:script>


            """);

    @TempDir
    Path folder;

    /** An edit, and what marks the one line that it may change, add or remove. */
    private record Step(Map<String, Object> edit, String line) {}

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void anEditChangesOnlyItsOwnLineAndUndoIsExact(int seed) throws IOException {
        Random random = new Random(seed);
        Path file = Files.writeString(folder.resolve("t.rsd"), BY_HAND.get(seed % BY_HAND.size()));
        Deque<String> history = new ArrayDeque<>();
        for (int i = 0; i < 25; i++) {
            String before = Files.readString(file);
            Step step = step(new RsdDocument(before), random, i);
            save(step.edit);
            String after = Files.readString(file);
            assertThat(otherLines(after, step.line)).as("%s", step).isEqualTo(otherLines(before, step.line));
            assertThat(after).as("%s", step).isNotEqualTo(before);
            history.push(before);
        }
        for (String earlier : history) {
            save(Map.of("kind", "text", "value", earlier));
            assertThat(Files.readString(file)).isEqualTo(earlier);
        }
    }

    private static Step step(RsdDocument table, Random random, int number) {
        String text = TEXTS.get(random.nextInt(TEXTS.size())) + number;
        RsdColumn column = table.columns().get(random.nextInt(table.columns().size()));
        String line = "<attr [^>]*name=[\"'](" + Pattern.quote(column.name()) + "|c" + number + ")[\"']";
        Function<Map<String, Object>, Step> ofParts =
                parts -> new Step(Map.of("kind", "column", "column", column, "parts", parts), line);
        String parameter = "request.param.p" + random.nextInt(2);
        String input = "i" + random.nextInt(2);
        return switch (random.nextInt(8)) {
            case 0 -> ofParts.apply(Map.of("name", "c" + number));
            case 1 -> ofParts.apply(Map.of("type", column.type().equals("long") ? "date" : "long"));
            case 2 -> ofParts.apply(Map.of("path", text));
            case 3 -> ofParts.apply(Map.of("key", !column.key()));
            case 4 ->
                table.columns().size() > 3
                                && column.name().matches("c\\d+")
                                && !table.text().matches("(?s).*" + line + "[^\n]*<!--.*")
                        ? new Step(Map.of("kind", "remove column", "column", column), line)
                        : new Step(Map.of("kind", "add column", "name", "c" + number, "value", text), line);
            case 5 -> new Step(Map.of("kind", "input", "name", input, "value", text), "<input name=\"" + input);
            default -> {
                boolean removes = table.settings().containsKey(parameter) && random.nextBoolean();
                yield new Step(Map.of("kind", "settings", "values", Map.of(parameter, removes ? "" : text)), parameter);
            }
        };
    }

    /** With their line ends. */
    private static List<String> otherLines(String text, String own) {
        Pattern pattern = Pattern.compile(own);
        return Stream.of(text.split("(?<=\n)", -1))
                .filter(line -> !pattern.matcher(line).find())
                .toList();
    }

    private void save(Map<String, Object> edit) throws IOException {
        ProfileFolder profile = new ProfileFolder(folder, new Secrets(), Map.of(), new Activity());
        var request = Map.of("version", profile.read("t.rsd").version(), "edit", edit);
        assertThat(new TableEdit(profile, "t.rsd").apply(JSON.valueToTree(request)))
                .isInstanceOf(TableView.class);
    }
}
