package io.rowtap.it;

import static io.rowtap.it.Page.id;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;

import io.rowtap.cli.ui.Workbench;
import io.rowtap.text.Escaping;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import okhttp3.HttpUrl;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a workbench with the empty profile {@code p}, in a browser that the tests of a class share. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class InTheWorkbench {
    Page page;
    Path profile;
    Workbench workbench;
    private final List<FakeApi> apis = new ArrayList<>();

    @BeforeAll
    void openBrowser() {
        page = new Page("about:blank");
    }

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        profile = Files.createDirectory(folder.resolve("p"));
        workbench = new Workbench(folder, 0);
    }

    @AfterEach
    void stop() {
        page.open("about:blank");
        workbench.close();
        apis.forEach(FakeApi::close);
        apis.clear();
    }

    @AfterAll
    void closeBrowser() {
        if (page != null) {
            page.close();
        }
    }

    void restart() throws IOException {
        workbench.close();
        workbench = new Workbench(profile.getParent(), 0);
    }

    /** @param json in single quotes */
    FakeApi api(Function<HttpUrl, String> json) throws IOException {
        FakeApi api = new FakeApi(url -> FakeApi.Reply.ok(json.apply(url).replace('\'', '"')));
        apis.add(api);
        return api;
    }

    static String rows(int from, int to, IntFunction<String> row) {
        return IntStream.range(from, to).mapToObj(row).collect(joining(",", "[", "]"));
    }

    static int number(HttpUrl url, String parameter) {
        return Integer.parseInt(requireNonNullElse(url.queryParameter(parameter), "0"));
    }

    void show(String screen, String file) {
        page.open(workbench.url() + "#screen=" + screen + "&profile=p&file=" + Escaping.percent(file));
    }

    /** Writes a table as a person would, and opens it. */
    String openTable(String name, String columns, String sets) throws IOException {
        String text = write(name, columns, sets);
        show("table", name + ".rsd");
        page.shows("h1", name);
        return text;
    }

    String write(String name, String columns, String sets) throws IOException {
        String text = """
                <api:script>
                  <api:info>
                %s
                  </api:info>
                %s
                  <api:script method="GET"><api:call op="jsonproviderGet"><api:push/></api:call></api:script>
                </api:script>
                """.formatted(columns, sets);
        Files.writeString(profile.resolve(name + ".rsd"), text);
        return text;
    }

    static String set(String name, String value) {
        return "  <api:set attr=\"" + name + "\" value=\"" + value + "\"/>\n";
    }

    /** Imports a curl command with the secrets that are proposed, once it has listed a value of this name. */
    void importCurl(String command, String listed) {
        show("new", "");
        page.click(id("curl"));
        page.paste("[name=source]", command);
        page.shows(".values", listed);
        page.click(id("Create table"));
    }

    String text(String table) throws IOException {
        return Files.readString(profile.resolve(table + ".rsd"));
    }

    void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptionsInstanceOf(IOException.class)
                .untilAsserted(assertion);
    }

    void awaitEnd() {
        page.shows(".status", "Read to the end");
    }
}
