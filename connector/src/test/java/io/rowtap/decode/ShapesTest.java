package io.rowtap.decode;

import static io.rowtap.FakeApi.json;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.FakeApi;
import io.rowtap.engine.Rig;
import io.rowtap.row.Row;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShapesTest {
    @AutoClose
    final FakeApi api = new FakeApi();

    private Rig table(String body, String... settings) {
        return Rig.table(api.always(json(body)).url(), "", settings);
    }

    @Test
    void ofTwoTablesTheUrlMayNameOne() {
        api.always(json("{'a':{'columns':['x'],'data':[[1]]},'b':{'columns':['y'],'data':[[2]]}}"));
        assertThat(Rig.table(api.url() + "/b", "").run()).containsExactly("{'y':2}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"<response><row id='1'><note/></row></response>", "{'id':7,'state':'failed','timed_out':true}"})
    void oneRecordIsARowThoughAPartOfItLooksLikeAnEnvelope(String body) {
        assertThat(table(body).run()).hasSize(1);
    }

    @Test
    void fieldsWithIdsAreRivalRows() {
        assertThat(table("{'fields':[{'id':1,'name':'a','type':'text'}],'groups':[{'id':2}]}")
                        .failure())
                .contains("/fields or /groups");
    }

    @Test
    void twoTablesWithNamesAreBothNamed() {
        assertThat(table("{'a':{'columns':['x'],'data':[[1]]},'b':{'columns':['y'],'data':[[2]]}}")
                        .failure())
                .contains("/a/data or /b/data", "repeat.element");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
    {'base':'EUR','rates':{'2024-01-01':{'x':1},'2024-01-02':{'x':2}}} => {'_key':'2024-01-01','x':1} {'_key':'2024-01-02','x':2}
    {'17':{'x':1},'9':{'x':2}} => {'_key':'17','x':1} {'_key':'9','x':2}
    {'columns':['a','b'],'rows':[[1,'p'],[2,'q']]} => {'a':1,'b':'p'} {'a':2,'b':'q'}
    {'data':[[1,'p'],[2]],'fields':[{'name':'a'},{'name':'b'}]} => {'a':1,'b':'p'} {'a':2,'b':null}
    {'values':[['a','b'],[1,'p'],[],[2,'q']]} => {'a':1,'b':'p'} {'a':2,'b':'q'}
    [['a','b'],[1,'p'],[2,'q']] => {'a':1,'b':'p'} {'a':2,'b':'q'}
    [{'page':1,'pages':1},[{'a':1},{'a':2}]] => {'a':1} {'a':2}
    {'results':[{'statement_id':0,'series':[{'tags':{'h':'x'},'columns':['v'],'values':[[1]]},{'tags':{'h':'y'},'columns':['v'],'values':[[2]]}]}]} => {'v':1,'tags_h':'x'} {'v':2,'tags_h':'y'}
    {'fields':[{'name':'a','type':'oid'},{'name':'b','type':'text'}],'features':[{'a':1}]} => {'a':1}
    {'fields':[{'id':'a','type':'int'}],'records':[[1],[2]]} => {'a':1} {'a':2}
            {'series':[{'name':'cpu','columns':['v'],'values':[[1]]},{'columns':['v'],'values':[[2]],'name':'mem'}]} => {'v':1,'name':'cpu'} {'v':2,'name':'mem'}
            {'1':{'a':1},'2':{}} => {'_key':'1','a':1} {'_key':'2','a':null}
            {'items':[{'fields':['x'],'coords':[[1]]}]} => {'fields':'[\\'x\\']','coords':'[[1]]'}
            [['Ann','N/A'],['Bob',12]] => {'_0':'Ann','_1':null} {'_0':'Bob','_1':12}
            [{'id':1,'byDay':{'2024-01-01':5}},{'id':2,'byDay':{}}] => {'id':1,'byDay':'{\\'2024-01-01\\':5}'} {'id':2,'byDay':'{}'}
    {'id':7,'byDay':{'2024-01-01':{'n':5}}} => {'id':7,'byDay':'{\\'2024-01-01\\':{\\'n\\':5}}'}
    """)
    void aShapeIsFoundByItselfAndItsRsdReadsTheSame(String body, String rows) {
        Rig rig = table(body);
        assertThat(String.join(" ", rig.run())).isEqualTo(rows);
        assertThat(String.join(" ", rig.restart().run())).isEqualTo(rows);
        assertThat(String.join(
                        " ", new Rig().set("table.t.rsd=" + rig.generate()).run()))
                .isEqualTo(rows);
    }

    @Test
    void anRsdReadsTheNamesOfAMapAlsoFromAboveItsRows() {
        api.always(json("{'teams':{'red':{'players':[{'n':1},{'n':2}]},'blue':{'players':[{'n':3}]}}}"));
        assertThat(Rig.table(api.url(), "team=../{key} n:long", "repeat.element=/teams/*/players")
                        .run())
                .containsExactly("{'team':'red','n':1}", "{'team':'red','n':2}", "{'team':'blue','n':3}");
    }

    @Test
    void namesAreLookedUpInEachReply() {
        Rig rig = table("{'columns':['id','temp'],'values':[[1,21.5]]}");
        rig.run();
        api.always(json("{'values':[[2,80.5,22.5]],'columns':['id','humidity','temp']}"));
        assertThat(rig.restart().run()).containsExactly("{'id':2,'temp':22.5,'humidity':80.5}");
        api.always(json("{'values':[[2,80.5,22.5]],'columns':['id','temp']}"));
        assertThat(rig.failure()).contains("3 values", "2 names");
    }

    @Test
    void hasHeaderIsForJsonOnlyWhereItIsSetForTheTable() {
        String body = "{'rows':[['a','b'],['p','q']]}";
        assertThat(table(body, "table.t.has.header=true").run()).containsExactly("{'a':'p','b':'q'}");
        assertThat(table(body, "has.header=true").run()).hasSize(2);
    }

    @Test
    void aListForEachColumn() {
        String[] settings = {"repeat.element=/hourly", "layout=columns"};
        assertThat(table("{'hourly':{'unit':'C','id':[1,2],'t':[1.5,null]}}", settings)
                        .run())
                .containsExactly("{'id':1,'t':1.5,'unit':'C'}", "{'id':2,'t':null,'unit':'C'}");
        assertThat(table("{'hourly':{'id':[1,2],'t':[1.5]}}", settings).failure())
                .contains("differ in length");
    }

    @Test
    void arraysOfALargeReplyAreAllRead() {
        String rows = IntStream.rangeClosed(1, 200_000)
                .mapToObj(id -> "[" + id + "," + (id == 199_999 ? "0.5" : "1") + "]")
                .collect(joining(","));
        List<Row> read = table(
                        "{'columns':['id','a_name_that_is_long_enough_to_pass_the_limit'],'rows':[" + rows + "]}")
                .runRows();
        assertThat(read).hasSize(200_000);
        assertThat(read.get(199_998).get(1)).isEqualTo(0.5);
    }

    @Test
    void aDocumentWithinAnotherIsPagedByEither() {
        api.answer(asked -> FakeApi.ok("<r><next>" + (asked.param("t") == null ? "x" : "") + "</next><doc>id,name\n"
                        + (asked.param("t") == null ? "1,a&amp;b" : "2,é") + "\n</doc></r>")
                .header("Content-Type", "text/xml"));
        Rig rig = Rig.table(api.url(), "", "embedded.path=/r/doc", "page.token.path=/r/next", "page.token.param=t");
        assertThat(rig.run()).containsExactly("{'id':1,'name':'a&b'}", "{'id':2,'name':'é'}");
        assertThat(rig.set("embedded.path=/r/docs").failure()).contains("nothing at /r/docs");
    }

    @Test
    void aMemberWithThousandsOfNamesIsText() {
        String rows = IntStream.range(0, 3000)
                .mapToObj(id -> "{'id':" + id + ",'seenBy':{'user-" + id + "':true}}")
                .collect(joining(",", "[", "]"));
        assertThat(table(rows, "page.url.path=").runRows())
                .hasSize(3000)
                .allMatch(row -> row.layout().names().equals(List.of("id", "seenBy")));
    }

    @Test
    void manyMembersThatAllRowsHaveAreColumns() {
        String fields =
                IntStream.range(0, 300).mapToObj(n -> "'f" + n + "':1").collect(joining(",", "{'fields':{", "}}"));
        assertThat(table("[" + fields + "," + fields + "]")
                        .runRows()
                        .get(0)
                        .layout()
                        .columns())
                .hasSize(300);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'results':[{'statement_id':0,'error':'no such database'}]}",
                "{'results':[{'series':[{'columns':['a'],'values':[[1]]}]},{'error':'no such database'}]}",
                "[{'error':{'type':1,'description':'no such database'}}]"
            })
    void aNestedErrorIsNoRow(String body) {
        Rig rig = table(body);
        assertThat(rig.failure()).contains("no such database");
        assertThat(rig.topic("c.t")).isEmpty();
    }

    @Test
    void aRowMayHaveAnErrorBesideOtherValues() {
        assertThat(table("{'results':[{'id':1,'error':'declined'}]}").run())
                .containsExactly("{'id':1,'error':'declined'}");
    }

    @Test
    void aTableWithoutRowsHasNone() {
        assertThat(table("{'tables':[{'name':'P','columns':[{'name':'a'}],'rows':[]}]}")
                        .run())
                .isEmpty();
        Rig map = table("{'result':{}}", "repeat.element=/result/*");
        assertThat(map.run()).isEmpty();
        assertThat(map.waits).isEmpty();
        assertThat(table("[['id','name']]").failure()).contains("has.header");
    }

    @Test
    void anEmbeddedDocumentKeepsItsSpaces() {
        assertThat(table("{'d':'  1abc\\n 22def'}", "embedded.path=/d", "fixed.widths=3,3", "has.header=false")
                        .run())
                .containsExactly("{'col1':1,'col2':'abc'}", "{'col1':22,'col2':'def'}");
    }
}
