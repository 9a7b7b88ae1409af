package io.rowtap.source.rest;

import static io.rowtap.FakeApi.json;
import static io.rowtap.FakeApi.ok;
import static io.rowtap.FakeApi.status;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.FakeApi;
import io.rowtap.FakeApi.Asked;
import io.rowtap.engine.Rig;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PagingDiscoveryTest {
    @AutoClose
    final FakeApi api = new FakeApi();

    private int total = 47;
    private int size = 10;

    /** The page of rows after so many. */
    private String after(int skipped) {
        return FakeApi.rows(skipped + 1, Math.min(total, skipped + size));
    }

    private boolean hasMoreAfter(int skipped) {
        return skipped + size < total;
    }

    private Rig table(String... settings) {
        return Rig.table(api.url() + "/v1/things", "", settings);
    }

    private static int number(Asked asked, String name, int otherwise) {
        return asked.param(name) == null ? otherwise : asked.number(name);
    }

    private Object byToken(Asked asked, String name, BiFunction<String, String, Object> reply) {
        int at = asked.param(name) == null
                ? 0
                : Integer.parseInt(asked.param(name).substring("tok-".length()));
        return reply.apply(after(at), hasMoreAfter(at) ? "tok-" + (at + size) : "");
    }

    /** Ways to page, each with a sign of more. */
    private Map<String, Function<Asked, Object>> styles() {
        Map<String, Function<Asked, Object>> styles = new TreeMap<>();
        styles.put(
                "relative link",
                asked -> byToken(
                        asked,
                        "$skiptoken",
                        (rows, token) -> json(
                                "{'value':%s%s}",
                                rows,
                                token.isEmpty() ? "" : json(",'@odata.nextLink':'things?$skiptoken=%s'", token))));
        styles.put(
                "listed link",
                asked -> byToken(
                        asked,
                        "c",
                        (rows, token) -> json(
                                "{'entry':%s,'link':[{'relation':'self','url':'/x'},{'relation':'%s','url':'/v1/things?c=%s'}]}",
                                rows, token.isEmpty() ? "last" : "next", token)));
        styles.put(
                "HAL",
                asked -> byToken(
                        asked,
                        "c",
                        (rows, token) -> json(
                                "{'_embedded':{'things':%s},'_links':{'%s':{'href':'/v1/things?c=%s'}}}",
                                rows, token.isEmpty() ? "self" : "next", token)));
        styles.put(
                "token of its own name",
                asked -> byToken(
                        asked, "pageToken", (rows, token) -> json("{'items':%s,'nextPageToken':'%s'}", rows, token)));
        styles.put(
                "token of another name",
                asked -> byToken(
                        asked,
                        "start_cursor",
                        (rows, token) -> json("{'results':%s,'next_cursor':'%s'}", rows, token)));
        styles.put("token that is a time", asked -> {
            long newest = 1_716_981_434_663L;
            int at = asked.param("until") == null ? 0 : (int) (newest - Long.parseLong(asked.param("until")));
            return json(
                    "{'data':%s,'pagination':{'next':%s}}", after(at), hasMoreAfter(at) ? newest - at - size : "null");
        });
        styles.put(
                "list that the URL names, beside another",
                asked -> json(
                        "{'total':%s,'owners':[{'name':'Ann'}],'things':%s}",
                        total, after(number(asked, "offset", 0))));
        styles.put(
                "token in a header",
                asked -> byToken(
                        asked,
                        "locator",
                        (rows, token) -> ok(rows).header("Export-Locator", token.isEmpty() ? "null" : token)));
        styles.put(
                "token with hyphens",
                asked -> byToken(
                        asked,
                        "continuation-token",
                        (rows, token) -> json("{'Contents':%s,'NextContinuationToken':'%s'}", rows, token)));
        styles.put(
                "second of two tokens",
                asked -> byToken(
                        asked,
                        "starting_after",
                        (rows, token) -> json(
                                "{'data':%s,'pages':{%s}}",
                                rows, token.isEmpty() ? "" : json("'next':{'page':2,'starting_after':'%s'}", token))));
        styles.put(
                "link that is always there",
                asked -> ok(after(asked.number("c")))
                        .header(
                                "Link",
                                "<?c=%d>; rel=\"next\"; results=\"%s\""
                                        .formatted(asked.number("c") + size, hasMoreAfter(asked.number("c")))));
        styles.put(
                "total beside the list",
                asked -> json("{'albums':{'total':%d,'items':%s}}", total, after(asked.number("offset"))));
        styles.put(
                "XML attributes",
                asked ->
                        ok(Rig.range(asked.number("offset") + 1, Math.min(total, asked.number("offset") + size))
                                        .stream()
                                        .map(id -> "<item id='" + id + "'/>")
                                        .collect(joining("", "<rsp><items total='" + total + "'>", "</items></rsp>")))
                                .header("Content-Type", "text/xml"));
        styles.put(
                "last id",
                asked -> json(
                        "{'data':%s,'has_more':%s}",
                        after(asked.number("starting_after")), hasMoreAfter(asked.number("starting_after"))));
        styles.put("offset", asked -> json("{'total':%d,'rows':%s}", total, after(asked.number("skip"))));
        styles.put(
                "offset from 1",
                asked -> json(
                        "{'totalResults':%d,'Resources':%s}",
                        total, after(Math.max(1, number(asked, "startIndex", 1)) - 1)));
        styles.put(
                "pages from 1",
                asked -> json(
                        "{'total_pages':%d,'data':%s}",
                        (total + size - 1) / size, after(size * (Math.max(1, number(asked, "page", 1)) - 1))));
        styles.put(
                "pages from 0",
                asked -> json("{'totalElements':%d,'content':%s}", total, after(size * asked.number("page"))));
        styles.put(
                "envelope first",
                asked -> json("[{'total':%d},%s]", total, after(size * (Math.max(1, number(asked, "page", 1)) - 1))));
        styles.put(
                "total in a header", asked -> ok(after(asked.number("offset"))).header("X-Total-Count", total));
        for (String flag : List.of("'facets':{'brand':{'has_more':false}}", "'meta':{'partial':false}")) {
            styles.put(
                    "link beside " + flag,
                    asked -> byToken(
                            asked,
                            "c",
                            (rows, token) -> json(
                                    "{'results':%s,'next':%s," + flag + "}",
                                    rows,
                                    token.isEmpty() ? null : json("'?c=%s'", token))));
            styles.put(
                    "total beside " + flag,
                    asked -> json("{'total':%d,'results':%s," + flag + "}", total, after(asked.number("offset"))));
        }
        return styles;
    }

    @Test
    void everyStyleIsReadWholeWhateverItsSizes() {
        Random random = new Random(21);
        styles().forEach((name, style) -> {
            for (int round = 0; round < 6; round++) {
                size = 3 + random.nextInt(20);
                total = round == 0 ? 2 * size : 1 + random.nextInt(4 * size);
                api.answer(style).requests.clear();
                Rig rig = table();
                assertThat(rig.ids()).as("%s, %d rows by %d", name, total, size).isEqualTo(Rig.range(1, total));
                assertThat(api.requests).hasSizeLessThan(25 + total / size + 3);
                api.requests.clear();
                assertThat(rig.restart().ids()).as("%s after a restart", name).hasSize(total);
                assertThat(api.requests).as("%s is stored", name).hasSizeLessThanOrEqualTo(total / size + 2);
            }
        });
    }

    @Test
    void theGeneratedRsdHasWhatWasFound() {
        styles().forEach((name, style) -> {
            api.answer(style);
            Rig written = new Rig().set("table.t.rsd=" + table().generate());
            api.requests.clear();
            assertThat(written.ids()).as(name).isEqualTo(Rig.range(1, total));
            assertThat(api.requests).as(name).hasSizeLessThanOrEqualTo(6);
        });
    }

    @Test
    void aFlagBesideAPageNumberIsBelievedWhereverItStands() {
        total = 30;
        api.answer(asked -> {
            int page = number(asked, "page", 1);
            return page > 3
                    ? status(422, "{}")
                    : json(
                            "{'data':%s,'info':{'page':%d,'more_records':%s}}",
                            after(size * (page - 1)), page, page < 3);
        });
        assertThat(table().ids()).isEqualTo(Rig.range(1, 30));
    }

    @Test
    void aTotalThatCountsPagesIsNotKept() {
        total = 150;
        api.answer(asked -> json("{'total':15,'rows':%s}", after(size * (number(asked, "page", 1) - 1))));
        assertThat(table().ids()).isEqualTo(Rig.range(1, 150));
        assertThat(table().generate()).doesNotContain("page.total.path");
    }

    @Test
    void aTotalThatStopsAtACapIsDroppedWhenTheTableGetsThere() {
        api.answer(asked -> json("{'total':%d,'rows':%s}", Math.min(total, 50), after(asked.number("offset"))));
        Rig rig = table();
        assertThat(rig.ids()).hasSize(47);
        assertThat(rig.notes).contains("it is paged by page.offset.param=offset, page.total.path=/total");
        total = 64;
        assertThat(rig.restart().ids()).isEqualTo(Rig.range(1, 64));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aTotalIsKeptWhereAnEarlierPageComesAfterIt(int again) {
        total = 30;
        api.answer(asked -> json(
                "{'total':30,'rows':%s}",
                after(size * ((asked.number("page") > 3 ? again : number(asked, "page", 1)) - 1))));
        Rig rig = table();
        assertThat(rig.ids()).isEqualTo(Rig.range(1, 30));
        assertThat(rig.notes).containsOnlyOnce("it is paged by page.number.param=page, page.total.path=/total");
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1_000_000_000_000_000_000L})
    void theNewestFirstIsFoundFromOneRowOnAndWithLongIds(long base) {
        api.answer(asked -> LongStream.iterate(base + total, id -> id > base, id -> id - 1)
                .filter(id -> asked.param("before") == null || id < Long.parseLong(asked.param("before")))
                .limit(size)
                .mapToObj(id -> json("{'id':%d}", id))
                .collect(joining(",", "[", "]")));
        total = 1;
        Rig rig = Rig.table(api.url() + "/?limit=10", "");
        assertThat(rig.ids()).hasSize(1);
        total = 25;
        assertThat(rig.restart().ids()).hasSize(25).doesNotHaveDuplicates();
    }

    @Test
    void aRoundNumberOfRowsIsReasonToTry() {
        api.answer(
                asked -> asked.number("page") > 5 ? status(404, "{}") : after(size * (number(asked, "page", 1) - 1)));
        total = 50;
        Rig rig = table();
        assertThat(rig.ids()).isEqualTo(Rig.range(1, 50));
        assertThat(rig.notes).contains("it is paged by page.number.param=page");
    }

    @Test
    void anOddNumberOfRowsWithNoSignCostsOneRequest() {
        api.always(FakeApi.rows(1, 7));
        assertThat(table().ids()).hasSize(7);
        assertThat(api.requests).hasSize(1);
    }

    @Test
    void ignoredParametersAreTriedOnceAndTheRsdSaysSo() {
        api.always(FakeApi.rows(1, 10));
        Rig rig = table();
        assertThat(rig.ids()).hasSize(10);
        assertThat(api.requests)
                .hasSizeBetween(5, 26)
                .allMatch(asked -> asked.method().equals("GET"));
        api.requests.clear();
        rig.restart().ids();
        assertThat(api.requests).hasSize(1);
        assertThat(rig.generate()).contains("One page is all");
    }

    @Test
    void aParameterThatBroughtAnEmptyPageIsTriedAgainThoughTheFirstPageIsUnchanged() {
        total = 10;
        api.answer(asked -> asked.param("page") == null && asked.header("If-None-Match") != null
                ? status(304, "")
                : ok(after(size * (number(asked, "page", 1) - 1))).header("ETag", "v1"));
        Rig rig = table("mode=changes", "key.columns=id");
        assertThat(rig.ids()).hasSize(10);
        total = 15;
        assertThat(rig.restart().ids()).isEqualTo(Rig.range(11, 15));
    }

    @Test
    void rowsThatDifferInEveryReplyAreNotPages() {
        api.answer(asked -> FakeApi.rows(api.requests.size() * 10 - 9, api.requests.size() * 10));
        assertThat(table().ids()).isEqualTo(Rig.range(1, 10));
    }

    @Test
    void aParameterThatFiltersIsNoOffset() {
        api.answer(asked -> json(
                "{'total':47,'data':%s}",
                asked.param("start") == null
                        ? after(0)
                        : FakeApi.rows(1000 + 100 * asked.number("start"), 1009 + 100 * asked.number("start"))));
        assertThat(table().failure()).contains("/total is 47", "tries brought no other rows");
    }

    @Test
    void aTryOfAnotherShapeTeachesTheTableNothing() {
        api.answer(asked -> asked.url().query() == null ? FakeApi.rows(1, 10) : json("[{'hint':'unknown parameter'}]"));
        assertThat(table().run()).hasSize(10).allMatch(row -> row.matches("\\{'id':\\d+}"));
    }

    @Test
    void aPassingFailureOfATryIsRetriedAndNoRefusal() {
        AtomicBoolean failed = new AtomicBoolean();
        api.answer(asked -> asked.param("offset") != null && !failed.getAndSet(true)
                ? status(429, "")
                : after(asked.number("offset")));
        assertThat(table().ids()).isEqualTo(Rig.range(1, total));
        assertThat(failed).isTrue();
    }

    @Test
    void aPostIsNeverTried() {
        api.always(json("{'has_more':true,'data':%s}", after(0)));
        assertThat(table("method=POST").failure()).contains("/has_more is true");
        assertThat(api.requests).hasSize(1);
    }

    @Test
    void aConnectionIsPagedByTheVariableOfItsOwnField() {
        api.answer(asked -> {
            int at = asked.json().at("/variables/from").asInt();
            return json(
                    "{'data':{'things':{'nodes':%s,'pageInfo':{'hasNextPage':%s,'endCursor':'%d'}}}}",
                    after(at), hasMoreAfter(at), at + size);
        });
        String query = json(
                "{'query':'query($from: String, $o: String) { other(after: $o) { id } things(after: $from) { nodes { id } } }'}");
        assertThat(table("method=POST", "data=" + query).ids()).isEqualTo(Rig.range(1, total));
    }

    @ParameterizedTest
    @ValueSource(strings = {"'pageInfo':{'hasNextPage':true}", "'next':'/v1/things/1/lines?p=2'"})
    void moreOfAListOnTheWayToTheRowsFails(String sign) {
        api.always(json("{'orders':[{'lines':[{'id':1}]," + sign
                + "},{'lines':[{'id':2}],'pageInfo':{'hasNextPage':false}}]}"));
        Rig rig = table("repeat.element=/orders/lines");
        assertThat(rig.failure()).contains("a list within it has more");
        assertThat(rig.set("page.url.path=").crashAfter(0).ids()).containsExactly(1L, 2L);
    }

    @Test
    void aLaterDocumentAnswersTheFlagOfAnEarlierOne() {
        api.always(json("{'rows':[{'id':1}],'partial':true}\n{'rows':[{'id':2}]}"));
        assertThat(table("repeat.element=/rows").ids()).containsExactly(1L, 2L);
    }

    @Test
    void anAtomFeedIsFollowedByItsNextLink() {
        api.answer(asked -> ok("<feed><link rel='self' href='/x'/>"
                        + (asked.param("p") == null ? "<link rel='next' href='?p=2'/>" : "") + "<entry><id>"
                        + number(asked, "p", 1) + "</id></entry></feed>")
                .header("Content-Type", "application/atom+xml"));
        assertThat(table().ids()).containsExactly(1L, 2L);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'total':0,'data':null}",
                "{'total':0,'page':1}",
                "{'results':[{'statement_id':0}]}",
                "[{'total':0},null]",
                "<rsp><total>0</total><orders></orders></rsp>"
            })
    void aReplyWithoutRowsSettlesNothing(String empty) {
        api.always(json(empty));
        Rig rig = table();
        assertThat(rig.run()).isEmpty();
        api.always(json("{'things':[{'id':1},{'id':2}]}"));
        assertThat(rig.restart().run()).containsExactly("{'id':1}", "{'id':2}");
    }

    @Test
    void theTokenOfAnEmptyFirstPageIsTried() {
        api.answer(asked -> asked.param("pageToken") == null
                ? json("{'items':[],'nextPageToken':'abc'}")
                : json("{'items':%s}", after(0)));
        assertThat(table().ids()).hasSize(10);
        api.always(json("{'items':[],'has_more':true}"));
        assertThat(table().failure()).contains("/has_more is true");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"data.model=FlattenedDocuments", "data.model=Relational", "columns=name", "exclude.columns=id"})
    void whatIsMadeOfTheRowsDoesNotChangeWhatIsFound(String setting) {
        api.answer(asked -> after(asked.number("offset"))
                .replace("{\"id\":1}", json("{'id':1,'a':1,'b':1,'c':1,'d':1,'e':1}"))
                .replaceAll("(\\d+)}", json("$1,'name':'n','l':[{'q':1},{'q':2}]}")));
        Rig rig = table(setting);
        rig.runRows();
        assertThat(rig.notes).contains("it is paged by page.offset.param=offset");
    }

    @Test
    void rowsWithoutAnIdAreKnownByWhatStaysTheSame() {
        api.answer(asked ->
                after(asked.number("offset")).replace("\"id\"", "\"asked\":" + api.requests.size() + ",\"n\""));
        assertThat(table().runRows()).hasSize(total);
    }

    @Test
    void otherRowsThatAreNotTheNextPageFailTheTable() {
        api.answer(asked -> asked.param("page") == null
                ? FakeApi.rows(38, 47)
                : after(size * (Math.max(1, asked.number("page")) - 1)));
        assertThat(table().failure()).contains("the parameter page brings other rows");
    }

    @Test
    void aPageThatIsRefusedAsPastTheEndIsTriedAgain() {
        total = 10;
        api.answer(asked -> size * (number(asked, "page", 1) - 1) >= total
                ? status(400, "no such page")
                : after(size * (number(asked, "page", 1) - 1)));
        Rig rig = table();
        assertThat(rig.ids()).hasSize(10);
        assertThat(rig.restart().ids()).hasSize(10);
        total = 30;
        assertThat(rig.restart().ids()).hasSize(30);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'utc_offset':'+01:00'", "'marker':'red'", "'next_start':'2024-01-01T00:00:00Z'"})
    void aMemberThatOnlyLooksLikeATokenFailsNothing(String member) {
        api.always(json("{" + member + ",'items':%s}", FakeApi.rows(1, 3)));
        assertThat(table().ids()).hasSize(3);
    }

    @Test
    void aUrlMayStartAfterTheFirstPage() {
        api.answer(asked -> json(
                "{'count':47,'next':%s,'results':%s}",
                asked.number("page") < 5 ? json("'?page=%d'", asked.number("page") + 1) : null,
                after(size * (asked.number("page") - 1))));
        assertThat(Rig.table(api.url() + "/?page=4", "").ids()).isEqualTo(Rig.range(31, 47));
    }

    @Test
    void aParameterThatWouldNotBeTriedIsRefused() {
        assertThat(Rig.table("http://127.0.0.1/", "", "page.try.param=batch").problems())
                .contains("batch is not named like a page number");
    }
}
