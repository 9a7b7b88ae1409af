package io.rowtap.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.FakeApi;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A run ends on evidence. */
class EndsTest {
    @AutoClose
    private final FakeApi api = new FakeApi();

    private Rig table(String... settings) {
        return Rig.table(api.url(), "id:long*", "repeat.element=/data", "page.number.param=p")
                .set(settings);
    }

    private static String page(int first, int last) {
        return FakeApi.json("{'data':%s,'kind':'list'}", FakeApi.rows(first, last));
    }

    /** A body with single quotes, after its status if that is not 200. */
    private static Object reply(String text) {
        return text.matches("\\d{3} .*")
                ? FakeApi.status(Integer.parseInt(text.substring(0, 3)), FakeApi.json(text.substring(4)))
                : FakeApi.json(text);
    }

    /** So many rows in numbered pages of two, and then this reply. */
    private void serve(int rows, String after) {
        api.answer(asked -> 2 * asked.number("p") - 1 > rows
                ? reply(after)
                : page(2 * asked.number("p") - 1, Math.min(rows, 2 * asked.number("p"))));
    }

    private int requestsOfARun(Rig rig, int rows) {
        api.requests.clear();
        assertThat(rig.ids()).isEqualTo(Rig.range(1, rows));
        return api.requests.size();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            %s                         | {'code':429,'msg':'Too many requests'}
            %s                         | [{'message':'Limit exceeded','errorCode':'LIMIT'}]
            %s                         | {'id':null,'msg':'Too many requests'}
            {'status':'1','result':%s} | {'status':'0','result':'Max rate limit reached'}
            """)
    void aReplyWithNoneOfTheInferredColumnsIsNoRow(String page, String error) {
        Function<Integer, String> from = id -> FakeApi.json(page, FakeApi.rows(id, Math.min(4, id + 1)));
        List<String> all = List.of("{'id':1}", "{'id':2}", "{'id':3}", "{'id':4}");
        Rig rig = Rig.table(api.url(), "", "page.number.param=p");
        api.inTurn(from.apply(1), reply(error), from.apply(3), from.apply(5));
        assertThat(rig.run()).isEqualTo(all);
        api.always(reply(error));
        assertThat(rig.restart().failure()).contains("of the table's columns", "empty.when");
    }

    @Test
    void suchAReplyCanBeNamedAsTheEndOrBeTakenForARow() {
        api.answer(asked ->
                asked.number("p") == 1 ? FakeApi.rows(1, 2) : asked.number("p") == 2 ? reply("{'note':'done'}") : "[]");
        assertThat(Rig.table(api.url(), "", "page.number.param=p", "empty.when=/note=done")
                        .run())
                .containsExactly("{'id':1}", "{'id':2}");
        assertThat(Rig.table(api.url(), "", "page.number.param=p", "error.path=")
                        .run())
                .hasSize(3);
    }

    @Test
    void anErrorThatSharesANameWithADeclaredColumnIsNoRow() {
        api.inTurn(reply("[{'code':'a','name':'Ann'}]"), reply("{'code':429,'msg':'Slow down'}"), "[]");
        assertThat(Rig.table(api.url(), "code* name", "page.number.param=p").run())
                .containsExactly("{'code':'a','name':'Ann'}");
    }

    @Test
    void aListInTheUsualEnvelopeMayHaveOnlyNewColumns() {
        api.inTurn(reply("{'data':[{'a':1},{'a':2}]}"), reply("{'data':[{'b':3}]}"), reply("{'data':[]}"));
        assertThat(Rig.table(api.url(), "", "page.number.param=p").run()).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({
        "ERROR 132 :: BALANCE IS ZERO, page.empty=, true",
        "ERROR 50 :: NOTHING FOUND, empty.when=/message~nothing found, false",
        "No data, page.empty=, false",
        "ID, page.empty=, false"
    })
    void aLineInPlaceOfACsvHeaderIsAMessage(String line, String setting, boolean fails) {
        api.answer(asked ->
                FakeApi.ok(asked.number("p") == 1 ? "id\n1\n2\n" : line).header("Content-Type", "text/csv"));
        Rig rig = Rig.table(api.url(), "", "page.number.param=p", setting);
        if (fails) {
            assertThat(rig.failure()).contains("/message is " + line, "empty.when");
        } else {
            assertThat(requestsOfARun(rig, 2)).isEqualTo(2);
        }
    }

    @Test
    void aTotalOfZeroPastTheEndIsBelievedIfLessThanAFullPageIsMissing() {
        api.inTurn(
                FakeApi.json("{'total':6,'data':%s}", FakeApi.rows(1, 3)),
                FakeApi.json("{'total':6,'data':%s}", FakeApi.rows(4, 4)),
                reply("{'total':0,'data':[]}"));
        assertThat(table("page.total.path=/total").ids()).isEqualTo(Rig.range(1, 4));
    }

    @Test
    void repliesOfOneObjectNeedNothingInCommon() {
        api.inTurn(reply("{'Java':10,'Shell':1}"), reply("{'Go':7,'C':2}"));
        assertThat(Rig.table(api.url() + "/{{loop}}", "", "foreach=a,b", "empty.when=/Go")
                        .run())
                .hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"page.url.path=auto", "page.url.path=/next page.total.path=/count"})
    void anEmptyPageCannotTakeBackTheTotalOfThePageBefore(String settings) {
        String first = FakeApi.json("{'count':4,'next':'?c=b','results':%s}", FakeApi.rows(1, 2));
        Object nothing = reply("{'count':0,'next':null,'results':[]}");
        Rig rig = Rig.table(api.url(), "", settings.split(" ", -1));
        api.inTurn(first, nothing, FakeApi.json("{'count':4,'next':null,'results':%s}", FakeApi.rows(3, 4)));
        assertThat(rig.ids()).isEqualTo(Rig.range(1, 4));
        api.answer(asked -> asked.param("c") == null ? first : nothing);
        assertThat(rig.failure()).contains("promised 4", "empty.when");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'data':null,'kind':'list'}",
                "{'data':[]}",
                "{'data':[],'kind':'busy'}",
                "{'data':[],'kind':'list','wait':5}",
                "{'data':[],'kind':'list','success':false}",
                "{'data':[],'kind':'list','ok':false}",
                "{'data':[{'id':3}],'kind':'list','timed_out':true}",
                "{'data':[{'id':3}],'kind':'list','incomplete_results':true}",
                "202 {'data':[],'kind':'list'}"
            })
    void ifRowsFollowADoubtfulReplyTheRunGoesOn(String doubtful) {
        api.inTurn(page(1, 2), reply(doubtful), page(3, 4), page(5, 4));
        assertThat(requestsOfARun(table(), 4)).isEqualTo(4);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'data':[],'kind':'list'}           | page.empty=           | 3
            {'data':[],'kind':'list','count':0} | page.empty=           | 3
            {'data':[],'kind':'list','wait':0}  | page.empty=           | 7
            {'more':false}                      | page.more.path=/more  | 3
            409 {}                              | empty.when=409        | 3
            {'code':7}                          | empty.when=/code=7    | 3
            422 {'why':'it is past the end'}    | empty.when=/why~past  | 3
            400 {}                              | page.size=50          | 3
            404 {}                              | page.empty=           | 3
            416 {}                              | page.empty=           | 3
            """)
    void thisEndsARunAfterAShortPage(String reply, String setting, int requests) {
        serve(3, reply);
        assertThat(requestsOfARun(table(setting), 3)).isEqualTo(requests);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            3 | {'data':[],'kind':'busy'}  | page.empty=             | tried 5 times
            3 | {'data':[],'wait':5}       | page.empty=             | wait is 5
            3 | 202 {'data':[]}            | retry.timeout.ms=20000  | answered 202
            3 | 422 {'why':'it is broken'} | empty.when=/why~past    | answered 422
            3 | 400 {}                     | empty.when=409          | answered 400
            3 | 403 {}                     | page.empty=             | answered 403
            4 | 400 {}                     | page.size=50            | name its status in empty.when
            """)
    void thisFailsIfItStays(int rows, String reply, String setting, String message) {
        serve(rows, reply);
        assertThat(table(setting).failure()).contains(message);
    }

    @Test
    void anEmptyPageIsRememberedAndAskedForOnceMoreOnlyAfterAFullOne() {
        Rig rig = table();
        serve(3, "{}");
        assertThat(requestsOfARun(rig, 3)).isEqualTo(2 + 5);
        assertThat(requestsOfARun(rig.restart(), 3)).isEqualTo(2 + 1);
        serve(4, "{}");
        assertThat(requestsOfARun(rig.restart(), 4)).isEqualTo(2 + 2);
    }

    @Test
    void theEnvelopeIsKeptAcrossARestart() {
        Rig rig = table();
        serve(1, page(1, 0));
        rig.run();
        serve(0, "{'data':[],'kind':'busy'}");
        assertThat(rig.restart().failure()).contains("kind is busy");
    }

    @Test
    void aRefusalPastAShortPageIsKnownAsTheEndFromThenOn() {
        Rig rig = table();
        serve(3, "400 {'why':'no page 3'}");
        rig.run();
        serve(6, "400 {'why':'no page 4'}");
        assertThat(rig.restart().ids()).isEqualTo(Rig.range(1, 6));
        serve(6, "400 {'why':'bad key'}");
        assertThat(rig.failure()).contains("bad key");
    }

    @Test
    void emptyWhenEndsOnlyItsOwnSlice() {
        api.answer(asked -> asked.number("n") == 2
                ? reply("404 {}")
                : asked.number("p") > 1 ? page(1, 0) : page(asked.number("n"), asked.number("n")));
        assertThat(table("table.t.uri=" + api.url() + "?n={{loop}}", "loop=1,1,3", "empty.when=404")
                        .ids())
                .containsExactly(1L, 3L);
    }

    private Rig script() {
        return Rig.script("id:long*", """
                <set attr="URI" value="%s?at=[rows@next | def]"/><set attr="XPath" value="/data"/>
                <set attr="ElementMapPath#" value="/more"/><set attr="ElementMapName#" value="next"/>
                <call op="jsonproviderGet" out="r"><set attr="rows@next" value="[r.next]"/><push/></call>""".formatted(api.url()));
    }

    private static String leadingTo(String next, int id) {
        return FakeApi.json("{'data':%s,'more':'%s'}", FakeApi.rows(2 * id - 1, 2 * id), next);
    }

    @Test
    void aScriptDoubtsAnOddReplyAndEndsAtATokenThatLeadsBack() {
        api.inTurn(leadingTo("a", 1), reply("{'wait':5}"), leadingTo("-1", 2), leadingTo("a", 1));
        assertThat(script().ids()).isEqualTo(Rig.range(1, 4));
    }

    @Test
    void aScriptThatCountsPagesEndsAtARefusalAfterAShortPageAndThenKnowsIt() {
        Object gone = FakeApi.status(404, "{\"detail\":\"Invalid page.\"}");
        String last = FakeApi.json("{'data':%s,'more':'3'}", FakeApi.rows(3, 3));
        api.inTurn(leadingTo("2", 1), gone);
        assertThat(script().failure()).contains("404");
        api.inTurn(leadingTo("2", 1), last, gone, leadingTo("2", 1), gone);
        Rig rig = script();
        assertThat(rig.ids()).isEqualTo(Rig.range(1, 3));
        assertThat(rig.restart().ids()).isEqualTo(Rig.range(1, 2));
    }

    @Test
    void aScriptThatGoesInACircleOrNowhereFails() {
        api.inTurn(leadingTo("a", 1), leadingTo("b", 2), leadingTo("a", 3));
        assertThat(script().failure()).contains("already read");
        api.always(leadingTo("a", 1));
        assertThat(script().failure()).contains("same rows as the first page");
    }

    @ParameterizedTest
    @CsvSource({"year, 4", "p, 2"})
    void aLoopFollowsLinksUnlessTheyChangeItsOwnParameter(String parameter, int requests) {
        api.answer(asked -> {
            Object rows = FakeApi.rows(api.requests.size(), api.requests.size());
            return asked.number("p") == 2
                    ? rows
                    : FakeApi.ok(rows.toString())
                            .header("Link", "<" + asked.url().newBuilder().setQueryParameter("p", "2") + ">; rel=next");
        });
        Rig rig = Rig.table(api.url() + "?" + parameter + "={{loop}}", "", "loop=1,1,2", "concurrency=1", "columns=id");
        rig.run();
        assertThat(rig.topic("c.t")).hasSize(requests);
    }

    @Test
    void retriesAreCountedForAPageWhateverVariesInItsUrl() {
        api.always("{\"error\":\"busy\"}");
        Rig rig = table("table.t.uri=" + api.url() + "?n={{request.nonce}}");
        rig.postpones = () -> true;
        assertThat(rig.failure()).contains("tried 5 times");
        assertThat(api.requests)
                .extracting(asked -> asked.param("n"))
                .hasSize(5)
                .doesNotHaveDuplicates();
    }

    @Test
    void aUriTakesTheValuesOfEachRequest() {
        api.inTurn(leadingTo("a&b", 1), leadingTo("", 2));
        Rig rig = table(
                "page.number.param=",
                "page.token.path=/more",
                "table.t.uri=" + api.url()
                        + "?at={{page.token}}&n={{request.nonce}}&day={{request.time | todate(\"yyyy-MM-dd\")}}");
        rig.clock.set(Instant.parse("2024-03-01T12:00:00Z"));
        assertThat(rig.ids()).isEqualTo(Rig.range(1, 4));
        assertThat(api.requests)
                .extracting(asked -> asked.param("at") + " " + asked.param("day"))
                .containsExactly(" 2024-03-01", "a&b 2024-03-01");
        assertThat(api.last().param("n")).matches("[0-9a-f]{16}");
    }

    /** Five pages, whose tokens hold for a minute. The task pauses for an hour at the first row, so many times. */
    private Rig pausing(int pauses) {
        Rig rig = table("page.number.param=", "page.token.path=/more", "page.token.param=at", "fetch.size=1");
        rig.fetchers = Runnable::run;
        api.answer(asked -> {
            String[] token = Objects.toString(asked.param("at"), "1 " + rig.clock.millis())
                    .split(" ", 2);
            int page = Integer.parseInt(token[0]);
            return rig.clock.millis() - Long.parseLong(token[1]) > 60_000
                    ? reply("400 {'why':'expired'}")
                    : leadingTo(page == 5 ? "" : (page + 1) + " " + token[1], page);
        });
        AtomicInteger left = new AtomicInteger(pauses);
        rig.onBatch = batch -> {
            if (batch.stream()
                            .anyMatch(message ->
                                    Long.valueOf(1).equals(message.row().get(0)))
                    && left.getAndDecrement() > 0) {
                rig.clock.advance(Duration.ofHours(1));
            }
        };
        return rig;
    }

    @Test
    void aTokenThatExpiresInAPauseStartsTheRunOverUpToThreeTimes() {
        Rig rig = pausing(3);
        assertThat(rig.ids()).endsWith(Rig.range(1, 10).toArray(Long[]::new));
        assertThat(rig.notes).filteredOn(note -> note.contains("starting over")).hasSize(3);
        assertThat(pausing(4).failure()).contains("expired");
    }

    @Test
    void aTokenThatIsRefusedAfterAWaitStartsTheRunOverButOtherwiseFails() {
        Rig rig = table("page.number.param=", "page.token.path=/more", "page.token.param=at");
        api.inTurn(leadingTo("a", 1), reply("503 {}"), reply("400 {}"), leadingTo("", 1));
        assertThat(rig.ids()).containsExactly(1L, 2L, 1L, 2L);
        api.inTurn(leadingTo("a", 1), reply("503 {}"), leadingTo("b", 2), reply("400 {}"), leadingTo("", 1));
        assertThat(rig.failure()).contains("answered 400");
    }
}
