package io.rowtap.source.rest;

import static io.rowtap.FakeApi.json;
import static io.rowtap.FakeApi.ok;
import static io.rowtap.FakeApi.rows;
import static io.rowtap.engine.Rig.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rowtap.FakeApi;
import io.rowtap.engine.Rig;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PagingTest {
    @AutoClose
    final FakeApi api = new FakeApi();

    private Rig table(String... settings) {
        return Rig.table(api.url(), "id:long*", "repeat.element=/data").set(settings);
    }

    /** So many of the ids 1 to 25 after an offset, and more members. */
    private static String page(int offset, int size, String more) {
        return json("{'data':%s" + more + "}", rows(offset + 1, Math.min(offset + size, 25)));
    }

    @Test
    void linksAreReadAsRfc8288WritesThem() {
        api.answer(asked -> ok(page(asked.number("at"), 20, ""))
                .header(
                        "Link",
                        asked.number("at") == 0
                                ? "<?at=0>; title=\"a, <b>\"; rel=first, <?at=20&f=a,b;c>; rel=\"last next\""
                                : "<?at=0>; rel=prev"));
        assertThat(table("page.url.path=header:Link").ids()).isEqualTo(range(1, 25));
        assertThat(api.last().url().encodedQuery()).isEqualTo("at=20&f=a,b;c");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            header:X-At          | {}                                 | {}
            body:/page/at        | {"n":1.10}                         | {"n":1.10,"page":{"at":20}}
            body:/at             | a=1&at=x                           | a=1&at=20
            body:/Envelope/at    | <s:Envelope xmlns:s="urn:s"/>      | <s:Envelope xmlns:s="urn:s"><at>20</at></s:Envelope>
            """)
    void aTokenGoesWhereItIsSent(String target, String data, String secondBody) {
        api.inTurn(page(0, 20, ",'next':20"), page(20, 20, ""));
        assertThat(table("method=POST", "data=" + data, "page.token.path=/next", "page.token.param=" + target)
                        .ids())
                .isEqualTo(range(1, 25));
        assertThat(api.last().body()).isEqualTo(secondBody);
        assertThat(api.last().header("X-At")).isEqualTo(target.startsWith("header") ? "20" : null);
    }

    @Test
    void aTokenInATemplateIsNullAtFirst() {
        api.inTurn(page(0, 20, ",'next':'a\\'b'"), page(20, 20, ""));
        table("method=POST", "data={\"after\":{{page.token}}}", "page.token.path=/next")
                .run();
        assertThat(api.requests)
                .extracting(FakeApi.Asked::body)
                .containsExactly("{\"after\":null}", "{\"after\":\"a\\\"b\"}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            page.total.path=/total | 3
            page.count.path=/pages | 3
            page.more.path=/more   | 3
            page.last.path=/last   | 3
            page.empty=stop        | 4
            """)
    void anEndSignalSavesTheEmptyPage(String signal, int requests) {
        api.answer(asked -> {
            int page = asked.number("p");
            return page(page * 10 - 10, 10, ",'total':25,'pages':3,'more':" + (page < 3) + ",'last':" + (page >= 3));
        });
        assertThat(table("page.number.param=p", signal).ids()).isEqualTo(range(1, 25));
        assertThat(api.requests).hasSize(requests);
    }

    @Test
    void anEmptyPageGoesOnWhileASignalPromisesMore() {
        api.answer(asked -> asked.number("p") == 2
                ? "{\"data\":[],\"total\":25}"
                : page(asked.number("p") * 10 - 10, 10, ",'total':25"));
        assertThat(table("page.number.param=p", "page.total.path=/total").ids())
                .hasSize(15)
                .contains(25L);
    }

    @Test
    void aTotalThatIsSlightlyOffIsNoFailure() {
        api.answer(asked -> page(asked.number("at"), 10, ",'total':27"));
        assertThat(table("page.offset.param=at", "page.total.path=/total").ids())
                .isEqualTo(range(1, 25));
    }

    @ParameterizedTest
    @ValueSource(strings = {"page.offset.param=at", "page.number.param=p"})
    void aSearchThatIsCappedFails(String style) {
        api.answer(asked ->
                page(asked.param("p") == null ? asked.number("at") : asked.number("p") * 10 - 10, 10, ",'total':90"));
        assertThat(table(style, "page.total.path=/total").failure()).contains("after 25 rows", "90 rows");
    }

    @Test
    void anEndWhileThereIsMoreFails() {
        api.always(page(0, 10, ",'more':true"));
        assertThat(table("page.token.path=/next", "page.token.param=c", "page.more.path=/more")
                        .failure())
                .contains("page.more.path", "page.token.path");
    }

    @Test
    void aScrollFailsWhereItWouldBeCutShort() {
        api.inTurn(page(0, 10, ",'next':'s'"), page(10, 10, ",'next':'s'"), page(20, 10, ",'next':'s'"));
        assertThat(table("page.token.path=/next", "page.token.param=c").failure())
                .contains("keeps the position itself", "page.token.path");
    }

    @Test
    void aPageOfTiesThatComesAgainFailsAndIsSentOnce() {
        String ties = json("{'data':[{'id':3,'at':2},{'id':4,'at':2}]}");
        api.inTurn(json("{'data':[{'id':1,'at':0},{'id':2,'at':1}]}"), ties, ties);
        Rig rig = Rig.table(
                api.url(), "id:long* at:long", "repeat.element=/data", "page.key.path=at", "page.token.param=c");
        assertThat(rig.failure()).contains("same value at page.key.path");
        assertThat(rig.sent).map(message -> message.row().get(0)).containsExactly(1L, 2L, 3L, 4L);
    }

    @ParameterizedTest
    @CsvSource({"id, ''", "n, n"})
    void aLastPageThatNamesItselfIsCheckedByItsIdsOrKeys(String column, String key) {
        api.answer(asked -> json(
                "{'data':[{'" + column + "':%d,'link':'signed%d'}],'next':'a'}",
                asked.param("c") == null ? 1 : 2,
                api.requests.size()));
        Rig rig = Rig.table(api.url(), column + ":long link", "repeat.element=/data", "key.columns=" + key)
                .set("page.token.path=/next", "page.token.param=c");
        assertThat(rig.runRows()).map(row -> row.get(0)).containsExactly(1L, 2L);
        assertThat(api.requests).extracting(asked -> asked.param("c")).containsExactly(null, "a", "a");
    }

    @Test
    void emptyPagesWithoutEndFail() {
        api.answer(asked -> json("{'data':[],'next':%d}", asked.number("c") + 1));
        assertThat(table("page.token.path=/next", "page.token.param=c").failure())
                .contains("10000 empty pages", "page.empty");
    }

    @Test
    void anOffsetThatIsIgnoredFails() {
        api.always(page(0, 10, ",'total':15"));
        assertThat(table("page.offset.param=at").failure()).contains("ignores the offset");
        assertThat(table("page.offset.param=at", "page.total.path=/total").failure())
                .contains("ignores the offset");
        assertThat(table("page.number.param=p", "page.total.path=/total").failure())
                .contains("ignores the page number");
    }

    @Test
    void pagesThatOnlyLookAlikeInTheTablesColumnsAreNoRepeat() {
        api.answer(asked -> asked.number("p") > 3 ? "[]" : json("[{'id':%d,'state':'open'}]", asked.number("p")));
        assertThat(Rig.table(api.url(), "state", "repeat.element=/", "page.number.param=p")
                        .run())
                .hasSize(3);
    }

    @Test
    void aLastRowWithoutItsKeyFails() {
        api.always("{\"data\":[{\"id\":1,\"k\":1},{\"id\":2}]}");
        assertThat(table("page.key.path=k", "page.token.param=after").failure()).contains("last row has nothing at k");
    }

    @Test
    void pagesAreFetchedSideBySideAndSentInOrder() {
        CountDownLatch inFlight = new CountDownLatch(4);
        api.answer(asked -> {
            if (asked.number("at") > 0) {
                inFlight.countDown();
                await().until(() -> inFlight.getCount() == 0);
            }
            return page(asked.number("at"), 3, "");
        });
        assertThat(table("page.offset.param=at", "concurrency=4").ids()).isEqualTo(range(1, 25));
    }

    @Test
    void aSourceThatShiftsByAWholePageHasNotEnded() {
        api.inTurn(page(0, 10, ""), page(0, 10, ""), page(10, 10, ""), page(20, 10, ""));
        assertThat(table("page.number.param=p").ids()).isEqualTo(range(1, 25));
        assertThat(api.requests).hasSize(6);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"message\":\"rate limit exceeded\"}",
                "null",
                "{\"busy\":1}",
                "<Error><Code>SlowDown</Code></Error>"
            })
    void aReplyWithNoPlaceForRowsIsNotTheEnd(String reply) {
        api.inTurn(page(0, 10, ",'total':25"), reply, page(10, 15, ",'total':25"));
        assertThat(table("page.offset.param=at", "page.total.path=/total").ids())
                .isEqualTo(range(1, 25));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'msg':'Too many requests','code':429}",
                "{'kind':'list','hinweis':'Bitte warten'}",
                "{'message':'Upstream returned an empty reply'}",
                "{'message':'No data came from upstream'}"
            })
    void anExcuseIsNotTheEndThoughNothingPromisedMore(String reply) {
        api.inTurn(page(0, 10, ",'kind':'list'"), FakeApi.json(reply), page(10, 15, ""), page(25, 0, ""));
        assertThat(table("page.offset.param=at").ids()).isEqualTo(range(1, 25));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {}                              | 6
            {'kind':'list','count':0}       | 6
            {'message':'No records found.'} | 2
            {'info':'No more data'}         | 2
            """)
    void aLastPageMayLeaveItsListOut(String reply, int requests) {
        api.inTurn(page(0, 10, ",'kind':'list'"), FakeApi.json(reply));
        assertThat(table("page.offset.param=at").ids()).isEqualTo(range(1, 10));
        assertThat(api.requests).hasSize(requests);
    }

    @Test
    void aTokenThatIsIgnoredFailsAndRepeatsNothing() {
        Rig rig = table("page.token.path=/next", "page.token.param=curser");
        api.always(page(0, 10, ",'next':'a'"));
        assertThat(rig.failure()).contains("same rows as the first page", "page.token.param");
        assertThat(rig.sent).hasSize(10);
    }

    @Test
    void aClampedPageWithAChangingMemberStillEnds() {
        api.answer(asked -> json("[{'id':%d,'signed':%d}]", Math.min(asked.number("p"), 3), asked.number("p")));
        assertThat(table("repeat.element=/", "page.number.param=p").ids()).isEqualTo(range(1, 3));
        assertThat(Rig.table(api.url(), "id", "page.number.param=p").failure()).contains("100 pages in a row");
    }

    @Test
    void noIsFalseAndAnOnlyPageMustMatchItsTotal() {
        api.inTurn(page(0, 20, ",'last':'N'"), page(20, 20, ",'last':'Y'"), page(0, 15, ",'total':25"));
        assertThat(table("page.number.param=p", "page.last.path=/last").ids()).hasSize(25);
        assertThat(table("page.url.path=/nxt", "page.total.path=/total").failure())
                .contains("no next page at /nxt", "25 rows");
    }

    @Test
    void aPageWhoseSuccessorIsInAHeaderIsNeverAskedForConditionally() {
        api.always(ok(page(0, 10, "")).header("ETag", "\"1\""));
        Rig rig = table("page.url.path=header:Link");
        rig.run();
        rig.run();
        assertThat(api.last().header("If-None-Match")).isNull();
    }
}
