package io.rowtap.cli.ui;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import io.rowtap.cli.draft.RsdColumn;
import io.rowtap.cli.draft.RsdDocument;
import io.rowtap.cli.server.Exchanges;
import io.rowtap.plan.AllSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WorkbenchTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final OkHttpClient CLIENT =
            new OkHttpClient.Builder().readTimeout(Duration.ofMinutes(1)).build();

    @TempDir
    Path home;

    @AutoClose
    private Workbench workbench;

    private Path profile;

    @BeforeEach
    void start() throws IOException {
        profile = Files.createDirectories(home.resolve("profiles/p"));
        workbench = new Workbench(profile.getParent(), 0);
    }

    private Response post(String action, String body, String... headers) throws IOException {
        HttpUrl url = HttpUrl.get(workbench.url());
        var request = new Request.Builder()
                .url(url.resolve("/api/" + action))
                .header("X-Rowtap-Token", url.queryParameter("token"))
                .post(RequestBody.create(body, null));
        Headers.of(headers).forEach(header -> request.header(header.getFirst(), header.getSecond()));
        return CLIENT.newCall(request.build()).execute();
    }

    private JsonNode call(String action, String singleQuotedMembers) throws IOException {
        try (var reply = post(action, ("{'profile':'p'," + singleQuotedMembers + "}").replace('\'', '"'))) {
            return JSON.readTree(reply.body().string());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "Accept,*/*,200",
        "X-Rowtap-Token,wrong,403",
        "Host,example.com,403",
        "Origin,http://example.com,403",
        "Origin,http://127.0.0.1:1,403"
    })
    void onlyItsOwnPageIsAnswered(String header, String value, int status) throws IOException {
        try (var reply = post("profiles", "{}", header, value)) {
            assertThat(reply.code()).isEqualTo(status);
        }
    }

    @Test
    void nothingOutsideItsFolderIsTouched() throws IOException {
        Path outside = Files.writeString(home.resolve("outside.rsd"), "kept");
        Files.createSymbolicLink(profile.resolve("link.rsd"), outside);
        Files.writeString(profile.resolve("a.csv"), "id\n1\n");
        Files.writeString(profile.resolve("notes.docx"), "no part of a profile");
        assertThat(List.of(
                        call("profile.create", "'name':'../new'"),
                        call("file.rename", "'file':'a.csv','name':'../../a.csv'"),
                        call("file.delete", "'file':'../../outside.rsd'"),
                        call(
                                "table.edit",
                                "'file':'link.rsd','version':'" + new RsdDocument("kept").version()
                                        + "','edit':{'kind':'text','value':'lost'}"),
                        call("table.create", "'name':'../../t','source':'a.csv'"),
                        call("upload?profile=p&file=..%2F..%2Fb.csv", "'x':1"),
                        call("profile.delete", "'x':1")))
                .allMatch(answer -> answer.has("error"));
        assertThat(home.toFile().list()).containsExactlyInAnyOrder("profiles", "outside.rsd");
        assertThat(outside).hasContent("kept");
        assertThat(profile.resolve("a.csv")).exists();
    }

    @Test
    void aLargeResponseGivesASmallTreeWithWhatFollowsItsRows() throws IOException {
        Files.writeString(
                profile.resolve("big.json"),
                ("{\"id\":1,\"text\":\"" + "x".repeat(100) + "\"},")
                        .repeat(100_000)
                        .replaceFirst("(.*),", "{\"rows\":[$1],\"note\":\"end\"}"));
        JsonNode result = call("sample.test", "'file':'big.json'");
        assertThat(result.path("rows").asInt()).isEqualTo(100_000);
        assertThat(result.at("/tree/children/1/value").asText()).isEqualTo("end");
        assertThat(result.toString()).hasSizeLessThan(50_000);
    }

    @Test
    void eachNodeCanBeGivenItsRole() throws IOException {
        Files.writeString(
                profile.resolve("s.json"),
                "{\"data\":[{\"x\":1}],\"old\":[{\"no\":1,\"tags\":[\"a\"]}],\"meta\":{\"nextPageToken\":null}}");
        call("table.create", "'source':'s.json'");
        propose("s", "'kind':'pick rows','steps':['old',0]");
        edit("s", "'kind':'pick','role':'key','steps':['old',0,'no']");
        edit("s", "'kind':'pick','role':'mark','steps':['old',0,'no']");
        edit("s", "'kind':'pick','role':'column','type':'string','steps':['old',0,'tags',0]");
        edit("s", "'kind':'next page','steps':['meta','nextPageToken']");
        RsdDocument table = new RsdDocument(Files.readString(profile.resolve("s.rsd")));
        assertThat(table.columns())
                .extracting(column -> column.path() + (column.key() ? "*" : ""))
                .containsExactly("no*", "tags", "tags[0]");
        assertThat(table.settings())
                .containsAllEntriesOf(Map.of(
                        "repeat.element",
                        "/old",
                        "incremental.column",
                        "no",
                        "page.token.path",
                        "/meta/nextPageToken",
                        "page.token.param",
                        "pageToken"));
    }

    @Test
    void aSecondTablesSecretDoesNotReplaceTheFirsts() throws IOException {
        Files.writeString(profile.resolve("s.csv"), "id\n1\n");
        for (String table : List.of("a", "b")) {
            call("table.create", "'source':'s.csv','name':'" + table + "'");
            edit(table, "'kind':'settings','values':{'auth.scheme':'bearer','auth.token':'hush" + table + "'}");
        }
        assertThat(profile.resolve("b.rsd"))
                .content()
                .contains("[_connection.auth_token_2]")
                .doesNotContain("hush");
        assertThat(call("connector.json", "'name':'c'").toString())
                .contains("_AUTH_TOKEN}", "_AUTH_TOKEN_2}")
                .doesNotContain("hush");
    }

    @Test
    void textThatHasChangedOnDiskIsNotOverwritten() throws IOException {
        Files.writeString(profile.resolve("t.rsd"), "<script>newer</script>");
        assertThat(call("table.edit", "'file':'t.rsd','version':'older','edit':{'kind':'text','value':'mine'}")
                        .toString())
                .contains("changed on disk");
    }

    private RsdDocument edit(String table, String members) throws IOException {
        return save(table, JSON.readTree(("{" + members + "}").replace('\'', '"')));
    }

    private RsdDocument propose(String table, String members) throws IOException {
        JsonNode proposal = call("table.propose", "'file':'" + table + ".rsd','edit':{" + members + "}");
        assertThat(proposal.path("error").asText()).isEmpty();
        return save(table, Map.of("kind", "text", "value", proposal.path("text").asText()));
    }

    private RsdDocument save(String table, Object edit) throws IOException {
        String version = new RsdDocument(Files.readString(profile.resolve(table + ".rsd"))).version();
        var request = Map.of("profile", "p", "file", table + ".rsd", "version", version, "edit", edit);
        try (var reply = post("table.edit", JSON.writeValueAsString(request))) {
            JsonNode view = JSON.readTree(reply.body().string());
            assertThat(view.toString()).contains("\"problems\":[]");
            return new RsdDocument(view.path("text").asText());
        }
    }

    private static List<String> columns(RsdDocument table) {
        return table.columns().stream()
                .map(column -> column.name() + (column.key() ? "*" : ""))
                .toList();
    }

    @Test
    void aSecretHasNoNameThatOtherTablesReadUnasked() throws IOException {
        Files.writeString(profile.resolve("s.csv"), "id\n1\n");
        call("table.create", "'source':'s.csv'");
        assertThat(edit("s", "'kind':'settings','values':{'user':'me','password':'hush'}")
                        .settings())
                .containsEntry("password", "[_connection.s_password]");
        assertThat(AllSettings.catalog().groups().stream()
                        .flatMap(group -> group.settings().stream())
                        .flatMap(setting -> setting.vendorNames().stream()))
                .noneMatch(name -> name.contains("_"));
    }

    @Test
    void specsShareATokenOnlyWithinAnOrigin() throws IOException {
        ProfileFolder folder = new ProfileFolder(profile, new Secrets(), Map.of(), new Activity());
        List<String> tokens = new ArrayList<>();
        for (String host : List.of("a.b.example", "a-b.example", "a.b.example")) {
            String file = NewTable.ofSpec(folder, """
                    openapi: 3.0.0
                    servers: [{url: 'https://%s'}]
                    security: [{bearer: []}]
                    paths: {/t: {get: {}}}""".formatted(host), List.of("t"), List.of())
                    .get(0);
            tokens.add(folder.read(file).settings().get("auth.token"));
        }
        assertThat(tokens)
                .containsExactly(
                        "[_connection.a_b_example_token]",
                        "[_connection.a_b_example_token_2]",
                        "[_connection.a_b_example_token]");
    }

    @Test
    void aColumnsEditChangesOnlyThePartThatItGives() throws IOException {
        Files.writeString(profile.resolve("s.csv"), "id\n1\n");
        call("table.create", "'source':'s.csv'");
        propose("s", "'kind':'detect'");
        edit("s", "'kind':'column','column':{'name':'id','path':'id'},'parts':{'name':'no'}");
        edit("s", "'kind':'column','column':{'name':'no','path':'id'},'parts':{'type':'double'}");
        RsdDocument table = edit("s", "'kind':'column','column':{'name':'no','path':'id'},'parts':{'mark':true}");
        assertThat(table.columns()).containsExactly(new RsdColumn("no", "double", "id", true));
        assertThat(table.settings()).containsEntry("incremental.column", "no");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            key.columns       | id,Who       | key.columns        | id, name
            columns           | id, who as w | columns            | id, name as w
            columns           | id,city      | columns            | id,city
            column.type.who   | string       | column.type.name   | string
            extract.who       | ([a-z]+)     | extract.name       | ([a-z]+)
            exclude.columns   | who          | exclude.columns    | who, name
            exclude.columns   | owner        | exclude.columns    | owner
            """)
    void aSettingFollowsItsColumnToANewName(String key, String value, String newKey, String newValue)
            throws IOException {
        Files.writeString(profile.resolve("s.rsd"), """
                <script><info><attr name="id"/><attr name="who" xpath="owner"/><attr name="city" xpath="who/city"/></info>
                <set attr="URI" value="s.json"/></script>""");
        edit("s", "'kind':'settings','values':{'" + key + "':'" + value + "'}");
        assertThat(edit("s", "'kind':'column','column':{'name':'who','path':'owner'},'parts':{'name':'name'}")
                        .settings())
                .isEqualTo(Map.of("uri", "s.json", newKey, newValue));
    }

    @Test
    void aColumnThatIsHashedByTheStartOfItsNameStaysHashedUnderANewName() throws IOException {
        Files.writeString(profile.resolve("s.json"), "[{\"mail\":\"ann@home\",\"tel\":\"555\"}]");
        Files.writeString(profile.resolve("s.rsd"), """
                <script><info><attr name="contact.email" xpath="mail"/><attr name="contact.phone" xpath="tel"/></info>
                <set attr="URI" value="s.json"/></script>""");
        edit("s", "'kind':'settings','values':{'hash.key':'pepper-1234','hash.columns':'contact'}");
        assertThat(call("table.test", "'file':'s.rsd'").at("/grids/0/rows/0/0").asText())
                .matches("\\p{XDigit}{64}");
        edit("s", "'kind':'column','column':{'name':'contact.email','path':'mail'},'parts':{'name':'email'}");
        assertThat(call("table.test", "'file':'s.rsd'").at("/grids/0/rows/0/0").asText())
                .matches("\\p{XDigit}{64}");
    }

    @Test
    void aRenameToATakenNameLeavesThatColumnsSettings() throws IOException {
        Files.writeString(profile.resolve("s.rsd"), """
                <script><info><attr name="id"/><attr name="who" xpath="owner"/></info>
                <set attr="URI" value="s.json"/></script>""");
        edit("s", "'kind':'settings','values':{'column.type.id':'long','column.type.who':'string'}");
        String version = new RsdDocument(Files.readString(profile.resolve("s.rsd"))).version();
        call(
                "table.edit",
                "'file':'s.rsd','version':'" + version
                        + "','edit':{'kind':'column','column':{'name':'who','path':'owner'},'parts':{'name':'id'}}");
        assertThat(new RsdDocument(Files.readString(profile.resolve("s.rsd"))).settings())
                .containsEntry("column.type.id", "long");
    }

    @ParameterizedTest
    @CsvSource({"email,email", "contact/address,mail"})
    void aHashedColumnStaysHashedUnderANewName(String path, String listed) throws IOException {
        Files.writeString(
                profile.resolve("s.json"), "[{\"email\":\"ann@home\",\"contact\":{\"address\":\"ann@work\"}}]");
        Files.writeString(profile.resolve("s.rsd"), """
                <script><info><attr name="email" xpath="%s"/></info><set attr="URI" value="s.json"/></script>""".formatted(path));
        edit("s", "'kind':'settings','values':{'hash.key':'pepper-1234','hash.columns':'email'}");
        assertThat(edit("s", "'kind':'column','column':{'name':'email','path':'" + path + "'},'parts':{'name':'mail'}")
                        .settings())
                .containsEntry("hash.columns", listed);
        assertThat(call("table.test", "'file':'s.rsd'").at("/grids/0/rows/0/0").asText())
                .matches("\\p{XDigit}{64}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"id":1,"total":250}                           | total | ''    | false
            {"id":1,"total":250}                           | id    | ''    | false
            {"id":1,"total":250}                           | total | /     | false
            {"id":1,"total":250,"lines":[{"n":1},{"n":2}]} | total | ''    | false
            {"total":250,"rows":[{"n":1}]}                 | n     | ''    | true
            {"total":250,"rows":[{"n":1}]}                 | n     | /rows | true
            """)
    void aTotalRaisesADoubtUnlessItIsTheRowsOwn(String reply, String path, String rows, boolean doubted)
            throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> Exchanges.reply(exchange, 200, "application/json", reply));
        server.start();
        try {
            Files.writeString(profile.resolve("s.rsd"), """
                <script><info><attr name="a" xpath="%s"/></info><set attr="URI" value="http://127.0.0.1:%d/order"/></script>""".formatted(
                            path, server.getAddress().getPort()));
            edit("s", "'kind':'settings','values':{'repeat.element':'" + rows + "'}");
            String checks = call("table.test", "'file':'s.rsd'").path("checks").toString();
            assertThat(checks).contains("reached an end");
            assertThat(checks.contains("DOUBT")).as(checks).isEqualTo(doubted);
        } finally {
            server.stop(0);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "'data':[{'x':1},{'x':2},{'x':3}],", "'rival':[{'x':1}],"})
    void anotherModelChangesOnlyTheListsAndTheKey(String otherRows) throws IOException {
        Files.writeString(
                profile.resolve("s.json"),
                ("{" + otherRows + "'old':[{'id':1,'ref':1,'gone':1,'lines':[{'id':7,'sku':'a'},{'id':8,'sku':'b'}]}]}")
                        .replace('\'', '"'));
        Files.writeString(profile.resolve("s.rsd"), """
                <script><info><attr name="no" type="long" xpath="id" key="true"/><attr name="id" xpath="ref"/></info>
                <set attr="URI" value="s.json"/><set attr="RepeatElement" value="/old"/></script>""");
        assertThat(columns(propose("s", "'kind':'model','value':'Relational'")))
                .containsExactly("no*", "id", "id", "sku");
        assertThat(columns(propose("s", "'kind':'model','value':'FlattenedDocuments'")))
                .containsExactly("no", "id", "lines_id", "sku");
        RsdDocument table = propose("s", "'kind':'model','value':'Document'");
        assertThat(columns(table)).containsExactly("no*", "id");
        assertThat(table.settings()).containsEntry("repeat.element", "/old");
    }

    @Test
    void dependantsAreNamedAndThenShownAsBroken() throws IOException {
        Files.writeString(profile.resolve("s.csv"), "id\n1\n");
        call("table.create", "'source':'s.csv','name':'a'");
        Files.writeString(profile.resolve("b.rsd"), """
                <script><set attr="URI" value="{{parent.id}}.csv"/><set attr="rowtap.parent" value="a"/></script>""");
        Files.writeString(profile.resolve("c.rsd"), "<broken");
        assertThat(call("file.dependants", "'file':'a.rsd'")).hasToString("[\"b\"]");
        assertThat(call("diagram", "'x':1").at("/0/mistakes")).isEmpty();
        call("file.delete", "'file':'a.rsd'");
        assertThat(call("diagram", "'x':1"))
                .hasSize(2)
                .noneMatch(box -> box.path("mistakes").isEmpty());
    }
}
