package io.rowtap.it;

import static io.rowtap.it.Page.id;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.cli.ui.Workbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

@ExtendWith(SharedCluster.class)
class WorkbenchIT {
    private static final List<String> CITIES = List.of("Oslo", "São Paulo", "Lagos", "Osaka", "Köln");

    @TempDir
    Path folder;

    private static FakeApi.Reply orders(HttpUrl request) {
        if (!"hushhush".equals(request.queryParameter("api_key"))) {
            return new FakeApi.Reply(401, "{\"error\":\"no key\"}");
        }
        int after = Integer.parseInt(requireNonNullElse(request.queryParameter("cursor"), "1000"));
        String rows = IntStream.rangeClosed(after + 1, after + 20)
                .mapToObj(id ->
                        "{'id':%d,'status':'%s','total':%d.5,'updated_at':'2024-03-01T10:%02d:00Z','customer':{'city':'%s','country':null},'lines':[{'sku':'KT-100'}]}"
                                .formatted(
                                        id,
                                        id % 3 == 0 ? "shipped" : "open",
                                        id * 37 % 300,
                                        id % 60,
                                        CITIES.get(id % 5)))
                .collect(joining(","));
        return FakeApi.Reply.ok("{'next_cursor':%s,'orders':[%s]}"
                .formatted(after < 1040 ? "'" + (after + 20) + "'" : null, rows)
                .replace('\'', '"'));
    }

    @Test
    void fromAUrlToRowsInKafka(Cluster cluster) throws IOException {
        String connect = cluster.worker().api().url();
        try (FakeApi api = new FakeApi(WorkbenchIT::orders);
                Launch command = new Launch("ui", folder.toString(), "--no-browser");
                Page page = new Page(command.awaitOutput("token=").replaceFirst("(?s).*(http\\S+).*", "$1"));
                Topic topic = cluster.topic("my-api.orders")) {
            page.type("[name=source]", api.url() + "/orders?api_key=hushhush");
            page.has(id("secret is api_key"), "checked", "true");
            page.lookAt("start");
            page.type("[name=source]", Keys.ENTER);
            page.shows(".status.good", "Read to the end: 60 rows from 3 requests");
            page.shows(".checks", "no next page at /next_cursor");
            page.lookAt("request");

            page.click(id("Columns"));
            page.replace(id("name of column 5"), "city");
            page.shows(".grid thead", "status", "datetime");
            page.click("[data-place='/orders/customer'] .twisty");
            page.click("[data-place='/orders/customer'] .twisty");
            page.click("[data-place='/orders/customer/country']");
            page.type(".tree", "c");
            page.has(id("name of column 6"), "value", "lines");
            page.lacks(".grid th:nth-child(7)");
            page.type(".tree", "c");
            page.shows(".grid thead", "customer_country");
            page.shows(".status", "Read to the end");
            page.lookAt("columns");
            page.click(id("Paging and runs"));
            page.lookAt("paging");

            page.click("a.ship");
            page.shows("pre", "${env:MY_API_", "_API_KEY}");
            page.type("[name=url]", connect, Keys.ENTER);
            page.shows(".state .status", "RUNNING");
            Topic.Row last = topic.awaitRows(60).get(59);
            assertThat(last.key().get("id")).isEqualTo(1060L);
            assertThat(last.value().get("city")).isEqualTo("Oslo");
            page.shows(".state", "2024-03-01T10:59:00Z");
            page.screenshot("deploy");

            page.click(id("Reset offsets"));
            page.screenshot("reset");
            page.click(id("confirm"));
            assertThat(topic.awaitRows(120)).hasSize(120);
            cluster.worker().api().delete("my-api");
            assertThat(folder.resolve("my-api/orders.rsd"))
                    .content()
                    .contains("api_key=[_connection.api_key]")
                    .doesNotContain("hush");
        }
    }

    @Test
    void fromASampleToAnEditedRsd(@TempDir Path downloads) throws IOException {
        Path sample = Files.writeString(downloads.resolve("fleet.xml"), """
                <fleet><boat id="1"><name>&lt;img src=x&gt;Tern</name><crew><who>Ann</who></crew><crew><who>Bo</who></crew></boat>
                <boat id="2"><name>Gull</name></boat></fleet>""");
        Path rsd = folder.resolve("my-api/fleet.rsd");
        try (Workbench workbench = new Workbench(folder, 0);
                Page page = new Page(workbench.url())) {
            page.click(id("Sample file"));
            page.type("[name=sample]", sample.toString());
            page.click(id("Upload and validate"));
            page.shows(".notice", "Valid: 2 rows with 3 columns");
            page.shows(".grid", "<img src=x>Tern");
            assertThat(page.count("main img")).isZero();
            page.lookAt("sample");

            page.click(id("Create table"));
            page.shows(".status", "Read to the end");
            page.click(id("Advanced"));
            page.type(
                    id("RSD"),
                    Keys.chord(Keys.CONTROL, Keys.HOME),
                    Keys.END,
                    "\n  <!-- by hand -->\n  <api:sett/>",
                    Keys.chord(Keys.CONTROL, Keys.ENTER));
            page.shows(".row.wrong[data-line='3']", "Did you mean set?");
            page.click("[title='Light or dark']");
            page.lookAt("advanced");
            page.click(id("Undo"));
            page.shows(".status", "Read to the end");
            page.type(id("RSD"), Keys.chord(Keys.CONTROL, Keys.HOME), Keys.END, "\n  <!-- by hand -->");
            page.type(id("SQL"), "SELECT * FROM fleet WHERE id > 1");
            page.click(id("test"));
            page.shows(".status", "1 row from");
            page.replace(id("SQL"), " ");

            page.click(id("Columns"));
            page.replace(id("name of column 2"), "boat");
            page.type(id("data.model"), "Rel");
            page.shows(".grids .tabs", "boat", "crew");
            page.lookAt("relational");
            page.click("a.profile");
            page.shows(".family li", "crew", "boat_id", "who");
            page.lookAt("diagram");
            assertThat(rsd)
                    .content()
                    .contains("<!-- by hand -->", "name=\"boat\"", "Relational")
                    .doesNotContain("SELECT");
        }
    }

    @Test
    void quickHandsLoseNothing() throws IOException {
        try (FakeApi api = new FakeApi(WorkbenchIT::orders);
                Workbench workbench = new Workbench(folder, 0);
                Page page = new Page(workbench.url())) {
            page.click(id("OpenAPI"));
            page.lookAt("openapi");
            page.click(id("curl"));
            page.type("[name=source]", "curl " + api.url() + "/orders");
            page.lookAt("curl");
            page.click(id("Create table"));
            page.shows(".problems", "401");
            page.click(id("new parameter"));
            page.press("a", Keys.TAB, "1", Keys.ENTER, "b", Keys.ENTER, "2", Keys.ENTER);
            page.press("api_key", Keys.TAB, "hushhush", Keys.ENTER);
            page.shows("dialog", "api_key");
            page.lookAt("question");
            page.click(id("confirm"));
            page.shows(".steps", "a=1", "b=2");
            page.shows(".checks", "No key of orders repeats in 60 rows", "/next_cursor");

            page.type(id("parameter a"), Keys.END, "1");
            page.clickSlowly(id("Columns"));
            page.type(id("name of column 1"), Keys.chord(Keys.CONTROL, "a"), "number");
            page.click(id("mark of column 1"));
            page.shows(".grid thead", "number");
            page.shows("[data-place='/orders/id']", "mark");

            page.click(id("Advanced"));
            assertThat(page.warnsOfLeaving()).isFalse();
            page.type(id("RSD"), Keys.chord(Keys.CONTROL, Keys.HOME), Keys.END, "<api:sett/>");
            assertThat(page.warnsOfLeaving()).isTrue();
            page.clickSlowly("a.profile");
            page.shows(".box .bad", "1 mistake");
            page.lookAt("mistake");
        }
    }
}
