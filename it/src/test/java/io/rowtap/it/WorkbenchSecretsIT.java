package io.rowtap.it;

import static io.rowtap.it.Page.id;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import okhttp3.Credentials;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;

class WorkbenchSecretsIT extends InTheWorkbench {
    private static final String ROWS = "[{'id':1,'name':'a','state':'open'},{'id':2,'name':'name','state':'open'}]";
    private static final String COLUMNS = "<attr name=\"id\" xs:type=\"long\" other:xPath=\"id\"/>";

    private static FakeApi.Asked last(FakeApi api) {
        return api.asked().get(api.asked().size() - 1);
    }

    @Test
    void aRenameChangesOneLineWhateverLooksSecret() throws IOException {
        FakeApi api = api(url -> ROWS);
        String inputs = "\n<input name=\"sort_key\" default=\"name\"/>\n<input name=\"api_key\" default=\"by-hand\"/>";
        String text =
                openTable("t", COLUMNS + inputs, set("URI", api.url() + "/?sort=[_input.sort_key]&k=[_input.api_key]"));
        page.click(id("Columns"));
        page.replace(id("name of column 1"), "no");
        page.shows(".grid thead", "no");
        assertThat(text("t")).isEqualTo(text.replace("name=\"id\"", "name=\"no\""));

        page.shows(".problems", "api_key looks like a secret");
        page.lookAt("notice");
        page.click(id("hide api_key"));
        page.lacks(id("hide api_key"));
        awaitEnd();
        assertThat(text("t")).contains("default=\"name\"").doesNotContain("by-hand");
        assertThat(last(api).url().queryParameter("k")).isEqualTo("by-hand");
    }

    @Test
    void valuesThatAreNoSecretsOutlastARestartAndAreShown() throws IOException {
        FakeApi api = api(url -> ROWS);
        importCurl("curl '" + api.url() + "/t?projectKey=SHOP&code=open'", "projectKey");
        awaitEnd();
        restart();
        show("table", "t.rsd");
        awaitEnd();
        page.shows(".steps", "projectKey=SHOP&code=open");
        page.shows(".tree", "open");
    }

    @Test
    void theUserHasTheLastWord() throws IOException {
        FakeApi api = api(url -> ROWS);
        show("new", "");
        page.paste("[name=source]", api.url() + "/t?x=north-shop&token=public");
        page.click(id("secret is x"));
        page.click(id("secret is token"));
        page.type("[name=source]", "&late=mine-too");
        page.shows(".values", "late");
        page.click(id("Create table"));
        awaitEnd();
        assertThat(text("t")).contains("token=public").doesNotContain("north");
        assertThat(last(api).url().queryParameter("x")).isEqualTo("north-shop");
        page.click(id("Values in the file"));
        page.click(id("make secret late"));
        eventually(() -> assertThat(text("t")).doesNotContain("mine-too"));
    }

    @Test
    void aTokenGoesToOneOriginAndCanBeCleared() throws IOException {
        FakeApi first = api(url -> ROWS);
        FakeApi second = api(url -> ROWS);
        importCurl("curl " + first.url() + "/a -H 'Authorization: Bearer YOUR_TOKEN'", "auth.token");
        awaitEnd();
        importCurl("curl " + second.url() + "/b -H 'Authorization: Bearer YOUR_TOKEN'", "auth.token");
        awaitEnd();
        show("table", "a.rsd");
        page.shows("h1", "a");
        page.replace(id("auth.token"), "real-t0ken");
        eventually(() ->
                assertThat(last(first).headers().getFirst("Authorization")).isEqualTo("Bearer real-t0ken"));

        page.replace(id("uri"), second.url() + "/a");
        page.shows(".problems", "was not given for " + second.url());
        page.shows(".status", "Failed");
        page.click(id("clear auth.token"));
        page.has(id("auth.token"), "placeholder", "Enter it to test");
        show("table", "b.rsd");
        page.shows("h1", "b");
        awaitEnd();
        assertThat(second.asked())
                .extracting(asked -> asked.headers().getFirst("Authorization"))
                .containsOnly("Bearer YOUR_TOKEN");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hush{{a}}tail", "hush[_a]tail", "hush\" 'tail"})
    void aPasswordIsASecretWhateverIsTyped(String password) throws IOException {
        FakeApi api = api(url -> ROWS);
        openTable("t", COLUMNS, set("URI", api.url()) + set("AuthScheme", "basic") + set("User", "ann"));
        page.replace(id("password"), password);
        eventually(() -> assertThat(api.asked())
                .anyMatch(asked -> Credentials.basic("ann", password, UTF_8)
                        .equals(asked.headers().getFirst("Authorization"))));
        assertThat(text("t")).doesNotContain("hush", "tail");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-u hush1234:X",
                "-H 'Authorization: Bearer hush1234' -H 'X-Echo: id=hush1234'",
                "-H 'Authorization: Bearer hush1234' --json '{\"a\":\"hush1234\",\"b\":\"{\\\"c\\\":\\\"hush1234\\\"}\"}'",
                "-H 'Authorization: Bearer hush1234' -F 'echo=hush1234'",
                "--json '{\"password\":\"hush\\\" and 1234\"}'",
                "--json '{\"api_key\":91234}'"
            })
    void anImportedSecretIsSentButWrittenNowhere(String options) throws IOException {
        FakeApi api = api(url -> ROWS);
        importCurl("curl '" + api.url() + "/t?n=1' " + options, "n");
        awaitEnd();
        assertThat(text("t").replace(api.url(), "")).doesNotContain("hush", "1234", "aHVzaD");
        FakeApi.Asked asked = last(api);
        assertThat(asked.body()
                        + asked.headers().get("X-Echo")
                        + asked.headers().get("Authorization"))
                .containsAnyOf("1234", Credentials.basic("hush1234", "X"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "FIRST/t|oauth.access.token.url|SECOND/token",
                "[_connection.t_base]/t|secret t_base|SECOND",
                "[_input.api]/t|input api|SECOND"
            })
    void aSecretIsWithheldFromAnyNewOriginUntilItIsAllowedThere(String uri, String field, String changed)
            throws IOException {
        FakeApi first = api(url -> url.encodedPath().equals("/token") ? "{'access_token':'t'}" : ROWS);
        FakeApi second = api(url -> url.encodedPath().equals("/token") ? "{'access_token':'t'}" : ROWS);
        openTable(
                "t",
                COLUMNS + "<input name=\"api\" default=\"" + first.url() + "\"/>",
                "<!-- " + set("URI", "http://old.test") + " -->" + set("URI", uri.replace("FIRST", first.url()))
                        + set("AuthScheme", "oauth") + set("OAuthClientId", "me")
                        + set("OAuthAccessTokenURL", first.url() + "/token"));
        if (uri.contains("t_base")) {
            page.replace(id("secret t_base"), first.url());
        }
        page.replace(id("oauth.client.secret"), "hush-1234");
        page.click(id("test"));
        awaitEnd();
        page.replace(id(field), changed.replace("SECOND", second.url()));
        page.shows(".problems", "oauth_client_secret was not given for " + second.url());
        page.shows(".status", "Failed");
        assertThat(second.asked()).isEmpty();
        page.click(id("allow oauth_client_secret"));
        awaitEnd();
    }

    @Test
    void aSecretIsShownNeitherInAnImportNorInARow() throws IOException {
        FakeApi api = api(url -> "[{'id':1,'echo':'abcd1234efgh'}]");
        show("new", "");
        page.click(id("curl"));
        page.paste("[name=source]", "curl '" + api.url() + "/t?token=abcd1234efgh' -b 'sid=abcd1234efgh; theme=dark'");
        page.shows(".values", "sid");
        assertThat((String) page.evaluate("document.querySelector('.values').textContent"))
                .doesNotContain("1234efgh");
        page.click(id("Create table"));
        page.shows(".grid tbody", "***");
    }

    @Test
    void aKnownSecretIsWrittenByNoLaterEdit() throws IOException {
        FakeApi api = api(url -> ROWS);
        importCurl("curl " + api.url() + "/t -H 'Authorization: Bearer hush/1234'", "auth.token");
        awaitEnd();
        page.replace(id("uri"), api.url() + "/t?echo=hush%2F1234");
        eventually(() -> assertThat(last(api).url().queryParameter("echo")).isEqualTo("hush/1234"));
        page.click(id("Advanced"));
        page.type(id("RSD"), Keys.chord(Keys.CONTROL, Keys.HOME), Keys.END, "<!-- hush/1234 -->", Keys.TAB);
        page.shows(".problems", "Line 1 would have the value of the secret auth_token");
        assertThat(text("t")).doesNotContain("hush");
    }

    @Test
    void anUploadedRsdIsAnImportToo(@TempDir Path downloads) throws IOException {
        FakeApi api = api(url -> ROWS);
        write("t", COLUMNS, set("URI", api.url() + "?api_key=hush"));
        Path rsd = Files.move(profile.resolve("t.rsd"), downloads.resolve("t.rsd"));
        show("new", "");
        page.click(id("Sample file"));
        page.type("[name=sample]", rsd.toString());
        page.shows(".values", "api_key");
        page.click(id("Upload and validate"));
        awaitEnd();
        assertThat(text("t")).isEqualTo(Files.readString(rsd).replace("hush", "[_connection.api_key]"));
    }

    @Test
    void aFileOfSecretsThatCannotBeReadLocksNothing() throws IOException {
        FakeApi api = api(url -> ROWS);
        write("other", COLUMNS, set("URI", api.url()));
        openTable("t", COLUMNS, set("URI", api.url()) + set("AuthScheme", "bearer"));
        page.replace(id("auth.token"), "${file:" + profile.resolve("absent") + ":token}");
        page.shows(".problems", "has given no value for token");
        page.click("a[title='other.rsd']");
        awaitEnd();
        page.click("a.profile");
        page.shows(".diagram", "other");
        page.click("a[title='t.rsd']");
        page.replace(id("auth.token"), "mended");
        awaitEnd();
    }

    @Test
    void aLoginInTheUrlHoldsOnEveryPage() throws IOException {
        FakeApi api = api(url -> url.queryParameter("p") == null
                ? "{'next':'" + url.newBuilder().query("p=2") + "','rows':[{'id':1}]}"
                : "{'next':null,'rows':[{'id':2}]}");
        importCurl("curl " + api.url().replace("//", "//ann:hush@") + "/t", "password");
        page.shows(".status", "Read to the end: 2 rows");
        assertThat(api.asked())
                .extracting(asked -> asked.headers().getFirst("Authorization"))
                .containsOnly(Credentials.basic("ann", "hush"));
        assertThat(text("t")).doesNotContain("hush");
    }
}
