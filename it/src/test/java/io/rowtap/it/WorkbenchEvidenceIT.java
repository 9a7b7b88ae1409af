package io.rowtap.it;

import static io.rowtap.it.Page.id;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;

class WorkbenchEvidenceIT extends InTheWorkbench {
    private static final String KEY = "<attr name=\"id\" xs:type=\"long\" key=\"true\" other:xPath=\"id\"/>";

    private static String ids(int from, int to) {
        return rows(from, to, id -> "{'id':" + id + "}");
    }

    private static String pageOf(int total, int from) {
        return ids(from, Math.max(from, Math.min(total, from + 10)));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "'total':37,|Document|counts 37 rows, but only 10",
                "'v':1,|Document|finds more than the 10 rows",
                "'total':37,|Relational|finds more than the 10 rows",
                "'cursor':null,|FlattenedDocuments|finds more than the 10 rows"
            })
    void aFirstPageAloneIsNotGreen(String envelope, String model, String doubt) throws IOException {
        FakeApi api = api(url ->
                "{" + envelope + "'rows':" + pageOf(37, number(url, "offset")).replace("}", ",'ssn':1}") + "}");
        openTable("t", KEY, set("URI", api.url()) + set("RepeatElement", "/rows") + set("DataModel", model));
        page.shows(".checks", doubt);
        page.shows(".status.hint", "1 doubt");
        page.lookAt("doubt");
        page.click(id("Find the paging"));
        page.shows(".status.good", "Read to the end: 37 rows");
        assertThat(text("t")).contains("\"rowtap.concurrency\" value=\"auto\"").doesNotContain("ssn");
    }

    @Test
    void aSearchForPagesIsCountedAndIsNotRepeatedForARename() throws IOException {
        FakeApi api = api(url -> ids(0, 20));
        openTable("t", KEY, set("URI", api.url()));
        awaitEnd();
        int requests = api.requests().size();
        page.shows(".checks", "with " + (requests - 1) + " further requests, finds no more rows");
        page.click(id("Columns"));
        page.replace(id("name of column 1"), "no");
        page.shows(".grid thead", "no");
        assertThat(api.requests()).hasSize(requests + 1);
    }

    @Test
    void theStartOfALongSourceIsNotGreenUntilAllIsRead() throws IOException {
        FakeApi api = api(url -> "{'total':95,'rows':" + pageOf(95, number(url, "offset")) + "}");
        openTable("t", KEY, set("URI", api.url()) + set("RepeatElement", "/rows") + set("pageoffsetparam", "offset"));
        page.shows(".status:not(.good)", "The start: 50 rows");
        page.click(id("Read to the end"));
        page.shows(".checks", "reached an end", "counts 95 rows too");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "curl 'URL/t?filter\\[paid\\]=yes' \\\n  -H 'accept: */*'",
                "curl ^\"URL/t?filter^\\^[paid^\\^]=yes^\" ^\n  -H ^\"accept: */*^\""
            })
    void chromesCommandsAreSentAsCurlWould(String command) throws IOException {
        FakeApi api = api(url -> ids(0, 3));
        importCurl(command.replace("URL", api.url()), "filter[paid]");
        awaitEnd();
        assertThat(api.requests()).allMatch(url -> "yes".equals(url.queryParameter("filter[paid]")));
    }

    @Test
    void aSpecWithAliasesAndPagesFromZeroLosesNothing() throws IOException {
        FakeApi api = api(url -> url.encodedPath().equals("/shop")
                ? "{'id':1,'name':'north','tags':[{'tag':'a'},{'tag':'b'}]}"
                : "{'items':" + pageOf(25, 10 * number(url, "page")) + "}");
        show("new", "");
        page.click(id("OpenAPI"));
        page.paste("[name=spec]", """
                openapi: 3.0.0
                servers: [{url: '%s'}]
                x-item: &item {type: object, properties: {id: {type: integer}}}
                paths:
                  /items:
                    get:
                      parameters: [{name: page, in: query, schema: {type: integer}}]
                      responses: {'200': {content: {application/json: {schema: {properties: {items: {type: array, items: *item}}}}}}}
                  /shop:
                    get:
                      responses: {'200': {content: {application/json: {schema: {properties: {id: {type: integer}, name: {type: string},
                        tags: {type: array, items: {properties: {tag: {type: string}}}}}}}}}}
                """.formatted(api.url()));
        page.click(id("List operations"));
        page.click("[value=items]");
        page.click("[value=shop]");
        page.lookAt("operations");
        page.click(id("Create tables"));
        page.click("a[title='items.rsd']");
        page.click(id("test"));
        page.shows(".checks", "No key of items repeats in 25 rows");
        page.click("a[title='shop.rsd']");
        page.shows("h1", "shop");
        page.click(id("test"));
        page.shows(".grid", "north");
    }

    @Test
    void anIdThatRepeatsIsNotMadeTheKeyAndIsDoubtedAsOne() throws IOException {
        FakeApi api = api(url -> rows(0, 24, n -> "{'id':" + n % 2 + ",'n':" + n + "}"));
        importCurl("curl '" + api.url() + "/t?a=1'", "a");
        awaitEnd();
        page.lacks(".grid .key");
        page.click(id("Columns"));
        page.click(id("key of column 1"));
        page.shows(".checks", "24 rows of t have only 2 keys");
        page.shows(".status.hint", "1 doubt");
    }

    @Test
    void aChildGetsItsParentsKeyAndIsReadPastParentsWithoutRows() throws IOException {
        FakeApi api = api(url -> url.pathSize() == 1 ? ids(0, 9) : number(url, "of") < 7 ? "[]" : ids(0, 2));
        write("users", KEY, set("URI", api.url() + "/users"));
        openTable("posts", KEY, set("URI", api.url() + "/users/posts?of={{parent.id}}"));
        page.click(id("Paging and runs"));
        page.choose(id("parent"), "users");
        page.shows(".grid thead", "users_id");
        page.shows(".checks", "No key of posts repeats");
        page.click(id("Columns"));
        page.click(id("Add column"));
        page.type("dialog input", "author/name", Keys.ENTER);
        page.shows(".checks", "Null in every row: author_name");
    }

    @Test
    void aSourceIsNotCalledEmptyBeforeItsEnd() throws IOException {
        FakeApi api = api(url -> url.pathSize() == 1 ? ids(0, 80) : "[]");
        write("users", KEY, set("URI", api.url() + "/users"));
        openTable("posts", KEY, set("URI", api.url() + "/users/{{parent.id}}") + set("rowtap.parent", "users"));
        page.shows(".panes", "No rows in the first");
        page.click(id("Read to the end"));
        page.shows(".panes", "The source has no rows");
    }

    @Test
    void aWorkbooksSheetsAreNamedAndCanBeChosen() throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(profile.resolve("book.xlsx")))) {
            String relation =
                    "<Relationship Id='%s' Type='http://schemas.openxmlformats.org/officeDocument/2006/relationships/%s' Target='%s'/>";
            String sheet =
                    "<worksheet><sheetData><row><c t='inlineStr'><is><t>%s</t></is></c><c t='inlineStr'><is><t>n</t></is></c></row><row><c><v>1</v></c><c><v>2</v></c></row></sheetData></worksheet>";
            for (var part : Map.of(
                            "[Content_Types].xml",
                            "<Types/>",
                            "_rels/.rels",
                            "<Relationships>" + relation.formatted("r", "officeDocument", "xl/workbook.xml")
                                    + "</Relationships>",
                            "xl/workbook.xml",
                            "<workbook xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'><sheets><sheet name='Boats' r:id='a'/><sheet name='Crew' r:id='b'/></sheets></workbook>",
                            "xl/_rels/workbook.xml.rels",
                            "<Relationships>" + relation.formatted("a", "worksheet", "a.xml")
                                    + relation.formatted("b", "worksheet", "b.xml") + "</Relationships>",
                            "xl/a.xml",
                            sheet.formatted("hull"),
                            "xl/b.xml",
                            sheet.formatted("sailor"))
                    .entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                zip.write(part.getValue().getBytes(UTF_8));
            }
        }
        show("sample", "book.xlsx");
        page.shows(".verdict", "the sheets Boats, Crew");
        page.lookAt("workbook");
        page.choose(id("sheet"), "Crew");
        page.shows(".grid thead", "sailor");
        page.click(id("Create table"));
        page.shows(".checks", "the sheets Boats, Crew");
        page.shows(".grid thead", "sailor");
    }

    @Test
    void aSamplesAdviceCanBeFollowedThere() throws IOException {
        Files.writeString(
                profile.resolve("s.json"), "{\"boats\":[{\"name\":\"Zoë\"}],\"crew\":[{\"who\":\"Ann\"}]}", ISO_8859_1);
        show("sample", "s.json");
        page.shows(".verdict", "charset");
        page.replace(id("charset"), "windows-1252");
        page.shows(".verdict", "repeat.element");
        page.replace(id("repeat.element"), "/boats");
        page.shows(".grid", "Zoë");
        page.click(id("Create table"));
        awaitEnd();
        page.shows(".grid", "Zoë");
    }

    @Test
    void aServerThatHangsBlocksNoEditAndCanBeCancelled() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            importCurl("curl 'http://127.0.0.1:" + silent.getLocalPort() + "/t?a=1'", "a");
            page.shows("#activity", "Finding the rows");
            page.lookAt("waiting");
            try (Socket request = silent.accept()) {
                page.click(id("Columns"));
                page.click(id("Add column"));
                page.type("dialog input", "id", Keys.ENTER);
                page.has(id("name of column 1"), "value", "id");
                page.click(".wait:first-child button");
                request.setSoTimeout(60_000);
                assertThat(request.getInputStream().readAllBytes())
                        .as("all until the workbench hangs up")
                        .isNotEmpty();
            }
            page.shows("#activity", "Reading the source");
            page.click(".wait button");
            page.shows(".status", "Cancelled");
        }
    }

    @ParameterizedTest
    @CsvSource({"POST,body:/after,with /after=abc", "GET,header:X-After,with X-After=abc"})
    void theTraceShowsATokenThatIsNotInTheUrl(String method, String target, String shown) throws IOException {
        FakeApi api = api(url -> "{'next':'abc','rows':[]}");
        openTable(
                "t",
                KEY,
                set("URI", api.url())
                        + set("method", method)
                        + set("RepeatElement", "/rows")
                        + set("pagetokenpath", "/next")
                        + set("pagetokenparam", target));
        page.click(id("test"));
        page.shows(".steps", shown);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"ORDERS|there is a table orders", "a,b|cannot be named"})
    void aNameThatWouldBreakTheProfileIsRefused(String name, String why) throws IOException {
        write("orders", KEY, set("URI", "orders.json"));
        show("new", "");
        page.paste("[name=source]", "http://127.0.0.1:1/t");
        page.type("[name=name]", name, Keys.ENTER);
        page.shows(".notice.bad", why);
        assertThat(profile.toFile().list()).containsExactly("orders.rsd");
    }

    @Test
    void theFirstScreenCanBeUsedAgainAfterBackOrAReload() throws IOException {
        Files.delete(profile);
        FakeApi api = api(url -> ids(0, 3));
        page.open(workbench.url());
        page.type("[name=source]", "no url", Keys.ENTER);
        page.shows(".notice.bad", "Give a URL");
        page.reload();
        page.type("[name=source]", api.url() + "/a", Keys.ENTER);
        awaitEnd();
        page.back();
        page.type("[name=source]", api.url() + "/b", Keys.ENTER);
        awaitEnd();
        assertThat(profile.resolveSibling("my-api").toFile().list()).containsExactlyInAnyOrder("a.rsd", "b.rsd");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {"Bob's data.csv|Bobs_data", "売上.csv|売上", "q1 [final] #2 50%.csv|q1_final"})
    void aSampleMayHaveAnyOrdinaryName(String file, String table, @TempDir Path downloads) throws IOException {
        assumeTrue(
                Charset.forName(System.getProperty("sun.jnu.encoding"))
                        .newEncoder()
                        .canEncode(file),
                "the locale has no such file names");
        Path sample = Files.writeString(downloads.resolve(file), "id,name\n1,Ann\n");
        show("new", "");
        page.click(id("Sample file"));
        page.type("[name=sample]", sample.toString());
        page.click(id("Upload and validate"));
        page.shows(".verdict", "Valid: 1 row");
        page.click(id("Create table"));
        awaitEnd();
        page.shows("h1", table);
    }
}
