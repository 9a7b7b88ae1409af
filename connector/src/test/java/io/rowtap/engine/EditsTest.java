package io.rowtap.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.FakeApi;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an edit of the settings costs, and what is stored of credentials. */
class EditsTest {
    @AutoClose
    private final FakeApi api = new FakeApi().always(FakeApi.rows(1, 3));

    private Rig table(String settings) {
        return edit(Rig.table(api.url(), "id:long*", "incremental.column=id", "tables=t"), settings);
    }

    private Rig edit(Rig rig, String settings) {
        return rig.set(settings.replace("URL", api.url()).split("; ", -1));
    }

    private static void assertReadsAgain(Rig rig, boolean again) {
        assertThat(rig.ids()).hasSize(again ? 3 : 0);
        assertThat(rig.notes)
                .filteredOn(note -> note.contains("read from the beginning"))
                .hasSize(again ? 1 : 0);
        assertThat(rig.restart().ids()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            table.t.uri=URL/a                                         | table.t.uri=URL/b                         | true
            request.param.state=open                                  | request.param.state=all                   | true
            method=POST; data={"state":"open"}                        | data={"state":"all"}                      | true
            query=SELECT * FROM t WHERE id < 9                        | query=SELECT * FROM t WHERE id < 8        | true
            connection.s=open; request.param.state={{connection.s}}   | connection.s=all                          | true
            request.param.state=open; resync.on.edit=false            | request.param.state=all                   | false
            connection.s=one; request.header.X-Trace={{connection.s}} | connection.s=two                          | false
            request.param.token=ETH                                    | request.param.token=BTC                  | true
            request.param.token=t0k3n                                  | request.param.token=t0k4n                | false
            connection.s=first; request.param.api_key={{connection.s}} | connection.s=second                      | false
            request.header.Accept=text/json                           | request.header.Accept=application/json    | false
            table.t.uri=URL?access_token=first                        | table.t.uri=URL?access_token=second       | false
            auth.scheme=bearer; auth.token=first                      | auth.token=second                         | false
            page.size.param=n; page.size=10                           | page.size=20                              | false
            poll.interval.ms=1000                                     | poll.interval.ms=5; timeout.ms=9000       | false
            tables=t,u; table.u.uri=URL/a                             | table.u.uri=URL/b                         | false
            """)
    void onlyAnEditOfWhatSelectsRowsReadsFromTheBeginning(String before, String edit, boolean again) {
        Rig rig = table(before);
        assertThat(rig.ids()).hasSize(3);
        assertReadsAgain(edit(rig, edit), again);
    }

    @ParameterizedTest
    @CsvSource({"state=all, open, true", "state=open, all, true", "state=open, open, false"})
    void soDoesOneInAnRsdOrOfItsInputs(String query, String input, boolean again) {
        Function<String, String> rsd = text -> "table.t.rsd="
                + Rig.rsd("id:long*", "<api:set attr='URI' value='" + api.url() + "/[_input.f]?" + text + "'/>");
        Rig rig = new Rig().set(rsd.apply("state=open"), "input.f=open", "incremental.column=id");
        rig.run();
        assertReadsAgain(rig.set(rsd.apply(query), "input.f=" + input), again);
    }

    @Test
    void aMarkIsStoredAsItIsThoughASecretLooksLikeIt() {
        api.always(FakeApi.rows(123_456, 123_456));
        Rig rig = table("request.param.api_key=123456");
        rig.run();
        assertThat(rig.offset()).containsEntry("mark", "123456");
    }

    @Test
    void aLinkIsStoredWithoutItsCredentialsAndGetsTheCurrentOnes() {
        api.answer(asked -> asked.param("at") != null
                ? FakeApi.rows(3, 4)
                : FakeApi.ok(FakeApi.rows(1, 2)).header("Link", "<" + asked.url() + "&at=b>; rel=next"));
        Rig rig = table(
                "page.url.path=header:Link; auth.scheme=bearer; auth.token=first-secret; auth.token.param=access_token");
        rig.run();
        assertThat(rig.crashAfter(3).offset().toString()).contains("at=b").doesNotContain("first-secret");
        api.requests.clear();
        assertThat(rig.set("auth.token=second-secret").ids()).containsExactly(4L);
        assertThat(api.requests)
                .extracting(asked -> asked.param("access_token"))
                .containsExactly("second-secret");
    }
}
