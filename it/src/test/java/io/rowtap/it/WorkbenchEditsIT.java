package io.rowtap.it;

import static io.rowtap.it.Page.id;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.cli.draft.RsdDocument;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class WorkbenchEditsIT extends InTheWorkbench {
    private static final String SHOP =
            "{'shop':'north','orders':[{'id':1,'ref':5,'at':'2024-01-01T00:00:00Z','café':1,'lines':[{'sku':'a'},{'sku':'b'}]},"
                    + "{'id':2,'ref':6,'at':'2024-01-02T00:00:00Z','café':1.5,'lines':[]}],'staff':[{'who':'Ann'}]}";
    private static final String ID = "    <attr name=\"id\" xs:type=\"long\" other:xPath=\"id\"/>\n";
    private static final String REF = "    <attr name=\"ref\" xs:type=\"long\" key=\"true\" other:xPath=\"ref\"/>\n";
    private static final String AT = "    <attr name=\"at\" xs:type=\"datetime\" other:xPath=\"at\"/>\n";
    private static final String MARK = set("rowtap.incremental.column", "at");

    private String openColumns(String columns, String sets) throws IOException {
        String text =
                openTable("t", columns, set("URI", api(url -> SHOP).url()) + set("RepeatElement", "/orders") + sets);
        awaitEnd();
        page.click(id("Columns"));
        return text;
    }

    private void change(String text) throws IOException {
        Files.writeString(profile.resolve("t.rsd"), text);
    }

    @Test
    void anOutsideEditIsNoticedAndOutlastsRemovingAndUndo() throws IOException {
        String text = openColumns(ID + REF + AT, "");
        page.replace(id("name of column 3"), "when");
        page.shows(".grid thead", "when");
        String outside = text.replace(ID, "    <attr name=\"first\"/>\n" + ID);
        change(outside);
        page.shows(".problems", "changed outside");
        page.has(id("Undo"), "disabled", "true");
        page.click(id("remove id"));
        eventually(() -> assertThat(text("t")).isEqualTo(outside.replace(ID, "")));
        page.click(id("Undo"));
        eventually(() -> assertThat(text("t")).isEqualTo(outside));
        page.has(id("Undo"), "disabled", "true");
    }

    @Test
    void textThatWasTypedOnAnOldVersionIsKeptUntilTheUserDecides() throws IOException {
        String text = openColumns(ID, "");
        page.click(id("Advanced"));
        page.type(id("RSD"), Keys.chord(Keys.CONTROL, Keys.HOME), Keys.END, "<!-- mine -->");
        change(text + "<!-- theirs -->");
        page.shows(".problems", "changed outside");
        page.type(id("RSD"), Keys.TAB);
        page.shows(".problems", "is not saved", "changed on disk");
        page.lookAt("conflict");
        assertThat(text("t")).doesNotContain("mine");
        page.click("a.profile");
        page.shows("#toast", "not saved");
        page.shows(".editor.rsd", "mine");
        page.click(id("Save mine over it"));
        eventually(() -> assertThat(text("t")).contains("mine"));
        page.click(id("Undo"));
        eventually(() -> assertThat(text("t")).isEqualTo(text + "<!-- theirs -->"));
    }

    @Test
    void whatIsBeingTypedStaysWithItsColumnWhenOthersComeOrGo() throws IOException {
        String text = openColumns(ID + REF, "");
        page.type(id("name of column 2"), Keys.END, "er");
        String outside = text.replace(ID, AT + ID);
        change(outside);
        page.has(id("name of column 3"), "value", "refer");
        page.press("ence", Keys.ENTER);
        eventually(() -> assertThat(text("t")).isEqualTo(outside.replace("name=\"ref\"", "name=\"reference\"")));
    }

    @Test
    void aSlowEditIsNeitherLostNorPutAfterALaterOne() throws IOException {
        AtomicReference<CompletableFuture<Boolean>> gate =
                new AtomicReference<>(CompletableFuture.completedFuture(true));
        FakeApi api = api(url -> gate.get().join() ? SHOP : "");
        openTable("t", ID, set("URI", api.url()) + set("RepeatElement", "/orders"));
        awaitEnd();
        page.click(id("Columns"));
        CompletableFuture<Boolean> slow = new CompletableFuture<>();
        gate.set(slow);
        page.replace(id("repeat.element"), "/orders/lines");
        page.shows("#activity", "Finding the columns");
        page.click("a.profile");
        page.shows("#toast", "not saved yet");
        gate.set(CompletableFuture.completedFuture(true));
        page.replace(id("repeat.element"), "/staff");
        page.shows(".grid", "Ann");
        slow.complete(true);
        page.click("a.profile");
        page.shows(".diagram", "who");
        assertThat(text("t")).doesNotContain("lines");
    }

    @Test
    void aSaveThatFailedCanBeRepeated() throws IOException {
        openColumns(ID, "");
        Path away = Files.move(profile.resolve("t.rsd"), profile.resolve("away"));
        page.shows(".problems", "There is no file t.rsd");
        page.lacks(".status.good");
        page.replace(id("name of column 1"), "number");
        page.shows(".problems", "name = number is not saved");
        Files.move(away, profile.resolve("t.rsd"));
        page.click(id("Try again"));
        page.shows(".grid thead", "number");
    }

    @Test
    void aDoubleClickRemovesOneColumnAndTheFileKeepsItsMode() throws IOException {
        String text = openColumns(ID + REF + AT, "");
        var mode = PosixFilePermissions.fromString("rw-r-----");
        Files.setPosixFilePermissions(profile.resolve("t.rsd"), mode);
        page.doubleClick(id("remove id"));
        page.replace(id("name of column 2"), "when");
        page.shows(".grid thead", "when");
        assertThat(text("t")).isEqualTo(text.replace(ID, "").replace("name=\"at\"", "name=\"when\""));
        assertThat(Files.getPosixFilePermissions(profile.resolve("t.rsd"))).isEqualTo(mode);
    }

    @Test
    void detectingOnlyAdds() throws IOException {
        String fromTheRoot = (REF + AT).replace("xPath=\"", "xPath=\"/orders/")
                + "    <attr name=\"shop\" other:xPath=\"/shop\"/>\n";
        String text = openColumns(fromTheRoot, MARK);
        page.click(id("Detect columns"));
        page.shows(".grid thead", "lines");
        assertThat(text("t").lines().toList())
                .containsSubsequence(text.lines().toList())
                .hasSize((int) text.lines().count() + 3);
    }

    @Test
    void otherRowsGetTheirOwnColumnsAndNoMark() throws IOException {
        openColumns(ID + REF + AT, MARK);
        page.replace(id("repeat.element"), "/staff");
        page.shows(".grid", "Ann");
        assertThat(text("t")).doesNotContain("incremental", "name=\"ref\"", "name=\"at\"");
    }

    @Test
    void aRoundTripThroughFlattenedDocumentsKeepsTheKey() throws IOException {
        String text = openColumns(ID + REF, set("DataModel", "Document"));
        page.choose(id("data.model"), "FlattenedDocuments");
        page.shows(".grid thead", "sku");
        page.lacks(".grid .key");
        page.choose(id("data.model"), "Document");
        eventually(() -> assertThat(text("t")).isEqualTo(text));
    }

    @Test
    void turningOffAMarkOrPagingLeavesNothingOfIt() throws IOException {
        String settings = MARK
                + set("rowtap.incremental.param", "since")
                + set("rowtap.sweep.interval.ms", "60000")
                + set("pagetokenpath", "/next")
                + set("pagetokenparam", "after")
                + set("pagesize", "5")
                + set("pagesizeparam", "n");
        String text = openColumns(REF + AT, settings);
        page.click(id("Paging and runs"));
        page.choose(id("incremental.column"), "");
        page.lacks(id("incremental.param"));
        page.choose(id("paging style"), "None");
        eventually(() -> assertThat(text("t")).isEqualTo(text.replace(settings, "")));
        awaitEnd();
    }

    @Test
    void everySettingInForceIsShown() throws IOException {
        openColumns(
                ID,
                set("pagesize", "5")
                        + set("User", "ann")
                        + set("Header:Name#1", "Accept")
                        + set("Header:Value#1", "text/x-shop"));
        page.click(id("Paging and runs"));
        page.has(id("setting page.size"), "value", "5");
        page.has(id("setting user"), "value", "ann");
        page.shows(".elsewhere", "request.header.Accept", "text/x-shop");
    }

    @Test
    void aLinkInAListIsFollowedByItsRelation() throws IOException {
        FakeApi api = api(url -> {
            int from = number(url, "from");
            String links = (from > 0 ? "{'rel':'prev','href':'/?from=0'}," : "")
                    + (from + 10 < 47 ? "{'rel':'next','href':'/?from=" + (from + 10) + "'}," : "");
            return "{'links':[" + links + "{'rel':'self','href':'/?from=" + from + "'}],'rows':"
                    + rows(from, Math.min(47, from + 10), id -> "{'id':" + id + "}") + "}";
        });
        openTable("t", ID, set("URI", api.url()) + set("RepeatElement", "/rows"));
        page.click("[data-place='/links/href']");
        page.click(id("Next page"));
        page.shows(".status.good", "47 rows");
        assertThat(new RsdDocument(text("t")).settings())
                .containsEntry("page.url.path", "$.links[?(@.rel=='next')].href");
    }

    @Test
    void aPickedColumnHasItsWholeNameAndATypeForAllItsValues() throws IOException {
        openColumns(ID, "");
        page.click("[data-place='/orders/café']");
        page.click(id("Column"));
        page.has(id("name of column 2"), "value", "café");
        page.has(id("type of column 2"), "value", "double");
    }

    @Test
    void theNewSettingsHaveFormsAndAMistypedTypeIsFlagged() throws IOException {
        openColumns(REF + AT + ID.replace("long", "lnog"), MARK);
        page.shows(".columns tr:nth-child(3)", "No such type");
        page.click(id("Dropped and hashed columns"));
        page.replace(id("hash.key"), "hush");
        page.has(id("hash.key"), "placeholder", "In memory");
        page.replace(id("exclude.columns"), "id");
        page.lacks(".grid th:nth-child(3)");
        page.lookAt("hidden-columns");
        page.click(id("Paging and runs"));
        page.click(id("Sweeps and deletes"));
        page.replace(id("sweep.interval.ms"), "60000");
        page.click(id("Request"));
        page.click(id("Export job"));
        page.replace(id("job.id.path"), "/id");
        eventually(() -> assertThat(text("t"))
                .contains("sweep.interval.ms", "job.id.path", "hash.key")
                .doesNotContain("hush"));
    }

    @Test
    void theSidebarKeepsItsScrollAndFocusAndTabsKeepWhatWasPasted() throws IOException {
        for (int i = 10; i < 70; i++) {
            write("t" + i, ID, set("URI", "t.json") + set("method", "POST"));
        }
        show("diagram", "");
        page.type("a[title='t60.rsd']", Keys.ENTER);
        page.shows("h1", "t60");
        assertThat(page.evaluate("document.activeElement.title")).isEqualTo("t60.rsd");
        assertThat(page.evaluate("document.querySelector('.profiles').scrollTop > 0"))
                .isEqualTo(true);
        page.click("a.add");
        page.click(id("curl"));
        page.paste("[name=source]", "curl pasted");
        page.click(id("URL"));
        page.click(id("curl"));
        page.has("[name=source]", "value", "curl pasted");
    }
}
