package io.rowtap.source.rest;

import static io.rowtap.FakeApi.json;
import static io.rowtap.FakeApi.rows;
import static io.rowtap.FakeApi.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.FakeApi;
import io.rowtap.FakeApi.Asked;
import io.rowtap.engine.Rig;
import java.util.HashMap;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A URL with {@code user:password@}. */
class UrlLoginTest {
    private static final String LOGIN = "skipper:p%40ss-word@";
    private static final String HEADER = okhttp3.Credentials.basic("skipper", "p@ss-word");

    @AutoClose
    final FakeApi api = new FakeApi();

    @AutoClose
    final FakeApi other = new FakeApi();

    private static String with(String login, FakeApi server) {
        return server.url().replace("//", "//" + login);
    }

    private static String page(Asked asked, String base) {
        int page = asked.number("at");
        return json(
                "{'data':%s,'next':%s}",
                rows(2 * page + 1, 2 * page + 2), page < 2 ? '"' + base + "/?at=" + (page + 1) + '"' : null);
    }

    private static void assertLogins(FakeApi server, String header) {
        assertThat(server.requests)
                .isNotEmpty()
                .allSatisfy(asked -> assertThat(asked.header("Authorization")).isEqualTo(header));
    }

    @ParameterizedTest
    @CsvSource({"relative,/next", "absolute,/next", "echoed,/next", "relative,auto", "absolute,auto"})
    void itIsSentForEveryPageAndNeverStored(String link, String path) {
        String base = link.equals("relative") ? "" : with(link.equals("echoed") ? LOGIN : "", api);
        api.answer(asked -> page(asked, base));
        Rig rig = Rig.table(with(LOGIN, api), "id:long", "page.url.path=" + path, "repeat.element=/data");
        assertThat(rig.ids()).isEqualTo(Rig.range(1, 6));
        assertThat(rig.sent.stream()
                                .map(message -> new HashMap<>(message.offset()))
                                .toList() + " " + rig.notes)
                .contains("at=1")
                .doesNotContain("skipper", "ss-word", "{secret");
        assertThat(rig.crashAfter(3).ids()).endsWith(4L, 5L, 6L).doesNotContain(1L);
        assertLogins(api, HEADER);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", LOGIN})
    void aLinkTakesItToNoOtherOriginButBackToItsOwn(String echoed) {
        api.answer(asked -> page(asked, with(echoed, other)));
        other.answer(asked -> page(asked, api.url()));
        assertThat(Rig.table(with(LOGIN, api), "id:long", "page.url.path=/next").ids())
                .isEqualTo(Rig.range(1, 6));
        assertLogins(api, HEADER);
        assertLogins(other, null);
    }

    @Test
    void soDoesARedirect() {
        api.inTurn(
                status(302, "").header("Location", api.url() + "/moved"),
                status(307, "").header("Location", with(LOGIN, other)),
                rows(1, 2));
        other.always(status(302, "").header("Location", api.url() + "/back"));
        assertThat(Rig.table(with(LOGIN, api), "id:long").ids()).containsExactly(1L, 2L);
        assertLogins(api, HEADER);
        assertLogins(other, null);
    }

    @Test
    void aJobsResultsAtTheSameOriginGetIt() {
        api.inTurn(
                json("{'id':'j'}"),
                json("{'state':'Done','files':['%s/1','%s/2']}", api.url(), other.url()),
                rows(1, 1));
        other.always(rows(2, 2));
        Rig rig = new Rig()
                .set(
                        "table.t.job.uri=" + with(LOGIN, api),
                        "job.id.path=/id",
                        "job.status.uri=" + with(LOGIN, api) + "/{{job.id}}",
                        "job.done.when=/state=Done",
                        "job.result.path=/files");
        assertThat(rig.ids()).containsExactly(1L, 2L);
        assertLogins(api, HEADER);
        assertLogins(other, null);
    }

    @Test
    void aPasswordNeedsNoUser() {
        api.always(rows(1, 1));
        Rig.table(with(":token@", api), "id:long").run();
        assertLogins(api, okhttp3.Credentials.basic("", "token"));
    }

    @Test
    void aFailureShowsItInNoForm() {
        api.answer(asked ->
                asked.number("at") == 0 ? page(asked, "") : status(403, "refused " + asked.header("Authorization")));
        assertThat(Rig.table(with(LOGIN, api), "id:long", "page.url.path=/next").failure())
                .contains("at=1", "refused")
                .doesNotContain("skipper", "ss-word", HEADER.substring("Basic ".length()));
    }
}
