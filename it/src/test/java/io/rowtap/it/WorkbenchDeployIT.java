package io.rowtap.it;

import static io.rowtap.it.Page.id;
import static io.rowtap.it.SecuredConnect.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtap.cli.ui.Workbench;
import io.rowtap.it.FakeApi.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** The Deploy screen, with a cluster of two workers whose REST API has TLS and basic auth. */
@ExtendWith(SharedCluster.class)
class WorkbenchDeployIT {
    private static final ObjectMapper JSON = new ObjectMapper();

    private static final String STATUS = ".state .status";
    private static final String KEYED = "?api_key=[_connection.api_key]";
    private static final Reply ROWS = Reply.ok("[{\"id\": 7}, {\"id\": 8}]");

    @AutoClose
    private static SecuredConnect connect;

    @AutoClose
    private static Page page;

    /** Outside the folders that the workers may read. */
    @TempDir
    Path folder;

    private final AtomicReference<Reply> refunds = new AtomicReference<>(ROWS);

    @AutoClose
    private final FakeApi api = new FakeApi(request -> request.encodedPath().equals("/refunds") ? refunds.get() : ROWS);

    @AutoClose
    private Workbench workbench;

    WorkbenchDeployIT() throws IOException {}

    @BeforeAll
    static void start(Cluster cluster) throws Exception {
        page = new Page("about:blank");
        connect = new SecuredConnect(cluster, "pair");
        connect.start(2, Map.of(), Map.of());
    }

    @BeforeEach
    void startWorkbench() throws IOException {
        workbench = new Workbench(folder, 0);
    }

    @Test
    void aSecuredClusterRunsTheProfileAndIsFoundAgainAfterARestartAndARename(Cluster cluster) throws IOException {
        table("shop", "orders", KEYED);
        table("shop", "refunds", "");
        typeSecret("shop", "hushhush");
        open("shop");
        page.replace("[name=url]", connect.api().url());
        page.shows(".state", "certificate that is not trusted", "CA file");
        page.click(id("login"));
        page.replace("[name=cacert]", connect.certificate());
        page.shows(".state", "wants a user and a password");
        page.replace("[name=user]", "ann");
        page.replace("[name=password]", "wrong-password");
        page.shows(".state", "refuses the user or the password");
        page.replace("[name=password]", PASSWORD);
        page.shows(STATUS, "Not deployed");
        page.click(id("settings"));
        addSetting("tasks.max", "2");
        page.click(id("deploy"));
        page.shows(STATUS + ".good", "RUNNING, 2 tasks");
        assertThat(connect.api().call("GET", "/connectors/shop/status", "").findValuesAsText("worker_id").stream()
                        .distinct())
                .hasSize(2);
        assertThat(running("shop"))
                .containsEntry("connection.api_key", "hushhush")
                .doesNotContainKey("location");
        assertThat(folder.resolve("shop/connector.json"))
                .content()
                .contains(
                        "\"location\": \".\"",
                        "\"tasks.max\": \"2\"",
                        "_API_KEY}",
                        connect.api().url())
                .doesNotContain("hush", "p@ss", "p%40ss", "wrong-password");

        workbench.close();
        Files.move(folder.resolve("shop"), folder.resolve("store"));
        startWorkbench();
        open("store");
        page.shows(".state", "Enter the password of ann");
        page.replace("[name=url]", connect.api(1).url());
        page.replace("[name=password]", PASSWORD);
        page.shows(STATUS + ".good", "RUNNING");
        page.shows(".state h2", "shop");
        assertThat(page.count(".differs")).isZero();

        // The folder that was deployed is gone, and so is the typed secret.
        try (Topic orders = cluster.topic("shop.orders")) {
            orders.awaitRows(2);
            page.click(id("Reset offsets"));
            page.click(id("confirm"));
            assertThat(orders.awaitRows(4)).hasSize(4);
        }
        assertThat(api.requests())
                .filteredOn(request -> request.encodedPath().equals("/orders"))
                .allMatch(request -> "hushhush".equals(request.queryParameter("api_key")));

        page.replace("[name=name]", "shop2");
        page.shows(".state", "Not deployed", "This profile is on the cluster as shop");
        connect.api().delete("shop");
    }

    @Test
    void eachTablesHealthIsShownAndTheConnectorIsOperated(Cluster cluster) throws IOException {
        table("ops", "orders", "");
        table("ops", "refunds", "");
        file("ops", """
                "poll.interval.ms": "300", "retry.interval.ms": "100", "table.orders.incremental.column": "id",
                "table.orders.incremental.param": "after", "table.refunds.incremental.column": "id"
                """);
        openLoggedIn("ops");
        page.click(id("deploy"));
        page.shows(STATUS + ".good", "RUNNING");
        page.shows("[data-table=orders]", "reading", "8", "s ago");

        refunds.set(new Reply(503, "{}"));
        page.shows("[data-table=refunds]", "retrying", "503");
        page.shows(STATUS + ".hint", "1 table retrying");
        lookAtEverySize("retrying");
        refunds.set(new Reply(404, "{}"));
        page.shows("[data-table=refunds]", "failed", "404");
        page.shows(STATUS + ".bad", "1 table failed");
        refunds.set(ROWS);
        page.click(id("Restart"));
        page.shows(STATUS + ".good", "RUNNING");

        page.click(id("Pause"));
        page.shows(STATUS + ".busy", "PAUSED");
        page.click(id("Resume"));
        page.shows(STATUS + ".good", "RUNNING");

        page.click(id("resync orders"));
        page.type("[name=from]", "5");
        page.screenshot("deploy-resync");
        page.click(id("confirm"));
        try (Topic orders = cluster.topic("ops.orders")) {
            assertThat(orders.awaitRows(4)).hasSizeGreaterThanOrEqualTo(4);
        }
        assertThat(api.requests()).anyMatch(request -> "5".equals(request.queryParameter("after")));
        page.shows(".state", "Set only on the worker: table.orders.resync, table.orders.resync.from");
        assertThat(running("ops")).doesNotContainKey("table.refunds.resync");
        assertThat(page.count(".differs")).isZero();
        connect.api().delete("ops");
    }

    @Test
    void anUpdateShowsTheDifferenceAndKeepsWhatWasSetOnTheWorker() throws IOException {
        table("keep", "orders", "");
        file("keep", "\"poll.interval.ms\": \"70000\"");
        openLoggedIn("keep");
        page.click(id("deploy"));
        page.shows(STATUS, "RUNNING");
        connect.api()
                .patch(
                        "keep",
                        Map.of("errors.log.enable", "true", "errors.tolerance", "all", "table.orders.resync", "x"));

        page.click(id("settings"));
        page.click(".setting:nth-child(2) button");
        addSetting("tasks.max", "3");
        page.shows(".differs", "The profile differs from what runs");
        page.click(id("Show the difference"));
        page.shows("dialog .lines", "- poll.interval.ms=70000", "+ tasks.max=3");
        page.click(id("keep errors.tolerance"));
        page.shows("dialog .lines", "- errors.tolerance=all");
        lookAtEverySize("difference");
        assertThat(running("keep")).containsKey("poll.interval.ms");

        connect.api().patch("keep", Map.of("errors.log.enable", "false"));
        page.click(id("confirm"));
        page.shows("dialog", "has changed since the difference was shown", "errors.log.enable=false");
        page.click(id("confirm"));
        page.shows("#toast", "Updated keep");
        Map<String, String> updated = running("keep");
        assertThat(updated)
                .containsAllEntriesOf(
                        Map.of("tasks.max", "3", "errors.log.enable", "false", "table.orders.resync", "x"))
                .doesNotContainKeys("poll.interval.ms", "errors.tolerance");

        try (Launch deploy = connect.launch(
                PASSWORD, "deploy", folder.resolve("keep").toString(), "--cacert=" + connect.certificate())) {
            assertThat(deploy.awaitExit(0)).contains("keep has this config already", "table.orders.resync");
        }
        assertThat(running("keep")).isEqualTo(updated);
        connect.api().delete("keep");
    }

    @Test
    void anotherConnectorOfTheSameNameIsReplacedOnlyAfterAWarning() throws IOException {
        connect.api().deploy("taken", Map.of("table.theirs.uri", api.url(), "request.param.api_key", "theirsecret"));
        table("taken", "orders", "");
        file("taken", "\"tasks.max\": 1");
        openLoggedIn("taken");
        page.shows(".state", "does not say which profile it is of");
        page.click(id("deploy"));
        page.shows("dialog", "Replace taken?", "theirs is no longer read", "- request.param.api_key=***");
        page.click(id("Cancel"));
        assertThat(running("taken")).containsKey("table.theirs.uri");
        page.click(id("deploy"));
        page.click(id("confirm"));
        page.shows("#toast", "Updated taken");
        assertThat(running("taken")).containsKey("table.orders.rsd").doesNotContainKey("request.param.api_key");

        table("rival", "refunds", "");
        file("rival", "\"tasks.max\": 1");
        open("rival");
        page.replace("[name=name]", "taken");
        page.shows(".state", "the connector of another profile, taken-");
        assertThat(page.count(".controls, .status.good")).isZero();
        page.click(id("deploy"));
        page.shows("dialog .notice.bad", "another profile");
        assertThat(running("taken")).doesNotContainKey("table.refunds.rsd");
        connect.api().delete("taken");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            200 | {}                                       | does not answer as Connect
            200 | []                                       | does not answer as Connect
            200 | <html>Welcome</html>                     | does not answer as Connect
            404 | {"error_code": 404, "message": "no"}     | does not answer as Connect
            200 | {"connector.class": "org.example.Other"} | is not Rowtap's
            """)
    void neitherAnotherServerNorAnotherPluginsConnectorCountsAsDeployed(int status, String body, String message)
            throws IOException {
        table("lost", "orders", "");
        try (FakeApi other = new FakeApi(request -> new Reply(status, body))) {
            open("lost");
            page.type("[name=url]", other.url(), Keys.ENTER);
            page.shows(".target .notice.bad", message);
            page.shows(".state .notice.bad", message);
            assertThat(other.requests())
                    .noneMatch(request -> request.encodedPath().contains("validate"));
        }
    }

    @Test
    void aWorkerThatHangsOrIsGoneIsNotGreen() throws IOException {
        Map<String, String> answers = Map.of(
                "config", "{'connector.class':'RowtapSourceConnector','status.topic':'s'}",
                "status", "{'connector':{'state':'RUNNING'},'tasks':[{'id':0,'state':'RUNNING'}]}",
                "tasks", "[{'id':{'task':0},'config':{'task.tables':'orders'}}]",
                "offsets", "{'offsets':[{'partition':{'health':'orders'},'offset':{'state':'reading'}}]}");
        var gate = new AtomicReference<>(CompletableFuture.completedFuture(true));
        table("gone", "orders", "");
        try (FakeApi worker = new FakeApi(request -> {
            gate.get().join();
            return Reply.ok(answers.getOrDefault(request.encodedPath().replaceFirst(".*/", ""), "{}")
                    .replace('\'', '"'));
        })) {
            open("gone");
            page.replace("[name=url]", worker.url());
            page.shows(STATUS + ".good", "RUNNING");
            gate.set(new CompletableFuture<>());
            page.shows(STATUS, "No answer");
            assertThat(page.count(".state .good")).isZero();
            gate.get().complete(true);
            page.shows(STATUS + ".good", "RUNNING");
        }
        page.shows(".state", "cannot be reached");
        assertThat(page.count(".state .good")).isZero();
    }

    @Test
    void copyGivesTheJsonOfTheNameThatIsBeingTyped() throws IOException {
        table("copy", "orders", "");
        open("copy");
        page.type("[name=name]", Keys.chord(Keys.CONTROL, "a"), "renamed");
        page.click(id("Copy"));
        page.shows("#toast", "Copied.");
        page.click(id("settings"));
        page.click(id("Add setting"));
        String pasted = ".setting:last-child .value";
        page.type(pasted, Keys.chord(Keys.CONTROL, "v"));
        JsonNode copied =
                JSON.readTree(page.driver().findElement(By.cssSelector(pasted)).getDomProperty("value"));
        assertThat(copied.findValuesAsText("name")).containsExactly("renamed", "renamed");
    }

    @Test
    void profilesAreGivenVariablesOfTheirOwnAndNoSecretIsWritten() throws IOException {
        List<String> references = new ArrayList<>();
        // The second takes the place of the first, which has been renamed.
        for (String later : List.of("first", "second")) {
            table("my-api", "orders", KEYED);
            open("my-api");
            page.replace("[name=name]", later);
            page.shows("pre", later);
            references.add(JSON.readTree(folder.resolve("my-api/connector.json").toFile())
                    .at("/config/connection.api_key")
                    .asText());
            Files.move(folder.resolve("my-api"), folder.resolve(later));
        }
        assertThat(references).doesNotHaveDuplicates().allMatch(text -> text.matches("\\$\\{env:MY_API_\\w+_API_KEY}"));

        String variable = references.get(0).replaceAll("\\$\\{env:|}", "");
        try (Launch preview = new Launch(
                Map.of(variable, "from-outside", "ROWTAP_OPTS", Launch.QUICK_START),
                "preview",
                folder.resolve("first").toString())) {
            preview.awaitExit(0);
        }
        assertThat(api.requests()).anyMatch(request -> "from-outside".equals(request.queryParameter("api_key")));

        typeSecret("second", "hushhush");
        open("second");
        page.click(id("settings"));
        addSetting("topic.prefix", "a-hushhush");
        page.shows(".target .notice.bad", "the value of the secret connection.api_key");
        page.click(".setting:last-child button");
        addSetting("value.converter.basic.auth.user.info", "ann:letmein");
        page.shows(".target .notice.bad", "seems to hold a secret");
        page.click(id("login"));
        lookAtEverySize("form");
        assertThat(page.driver().findElement(By.name("secrets")).getSize().getWidth())
                .isGreaterThanOrEqualTo(13);
        assertThat(folder.resolve("second/connector.json")).content().doesNotContain("hush", "letmein");
        page.click(id("Use that reference"));
        page.shows("pre", "_VALUE_CONVERTER_BASIC_AUTH_USER_INFO}");
        addSetting("connection.region", "north");
        page.click(id("It is no secret"));
        page.shows("pre", "north");
        page.replace("[name=url]", api.url() + "/letmein@127.0.0.1");
        page.shows(".target .notice.bad", "under Login and certificate");

        page.replace("[name=url]", connect.api().url().replace("//", "//ann:letmein@"));
        page.shows(".state", "certificate that is not trusted");
        assertThat(folder.resolve("second/connector.json"))
                .content()
                .contains("\"ann\"")
                .doesNotContain("letmein");
    }

    @Test
    void aHandWrittenFileKeepsItsKeysItsLayoutAndItsMode() throws IOException {
        table("recipe", "orders", "");
        String written = """
                {
                    "name" : "by-hand",
                    "config" : {
                        "connector.class" : "RowtapSourceConnector", "location" : "./",

                        "tasks.max" : 2,
                        "errors.log.enable" : true,
                        "deploy.profile" : "mine"
                    }
                }""";
        Path file = Files.writeString(folder.resolve("recipe/connector.json"), written);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
        open("recipe");
        page.shows("pre", "by-hand", "errors.log.enable");
        assertThat(file).hasContent(written);

        Files.writeString(file, written.replace(": 2", ": 4"));
        page.replace("[name=name]", "edited");
        page.shows("pre", "edited");
        assertThat(file).hasContent(written.replace(": 2", ": 4").replace("by-hand", "edited"));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-r-----");
    }

    private void table(String profile, String table, String query) throws IOException {
        Files.writeString(Files.createDirectories(folder.resolve(profile)).resolve(table + ".rsd"), """
                <api:script xmlns:api="http://apiscript.com/ns?v1" xmlns:xs="http://www.w3.org/2001/XMLSchema">
                  <api:info xmlns:other="http://apiscript.com/ns?v1">
                    <attr name="id" xs:type="long" other:xPath="id" key="true"/>
                  </api:info>
                  <api:set attr="URI" value="%s"/>
                  <api:script method="GET"><api:call op="jsonproviderGet"><api:push/></api:call></api:script>
                </api:script>
                """.formatted(
                        api.url() + "/" + table + query));
    }

    /** A flat connector.json that names the cluster. */
    private void file(String profile, String members) throws IOException {
        Files.writeString(folder.resolve(profile).resolve("connector.json"), """
                {"name": "%s", "location": ".", %s,
                 "deploy": {"version": 1, "url": "%s", "user": "ann", "cacert": "%s"}}
                """.formatted(
                        profile, members, connect.api().url(), connect.certificate()));
    }

    private void typeSecret(String profile, String secret) {
        show("screen=table&profile=" + profile + "&file=orders.rsd");
        page.type("main input[type=password]", secret, Keys.ENTER);
        await().atMost(Duration.ofMinutes(1))
                .until(() ->
                        api.requests().stream().anyMatch(request -> secret.equals(request.queryParameter("api_key"))));
    }

    private void open(String profile) {
        show("screen=deploy&profile=" + profile);
        page.shows("h1", "Deploy " + profile);
    }

    private void show(String route) {
        page.driver().get("about:blank");
        page.driver().get(workbench.url() + "#" + route);
    }

    private void openLoggedIn(String profile) {
        open(profile);
        page.replace("[name=password]", PASSWORD);
    }

    private static void addSetting(String key, String value) {
        page.click(id("Add setting"));
        page.press(key, Keys.TAB, value, Keys.ENTER);
    }

    private static Map<String, String> running(String name) throws IOException {
        return connect.api().configOf(name);
    }

    /** Finds that nothing is wider than its place, and keeps pictures. */
    private static void lookAtEverySize(String name) throws IOException {
        page.lookAt(
                "deploy-" + name,
                "[...document.querySelectorAll('html, main, main *:not(input), dialog, dialog *')].filter(part => part.clientWidth)");
    }
}
