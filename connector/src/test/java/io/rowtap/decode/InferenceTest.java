package io.rowtap.decode;

import static io.rowtap.FakeApi.json;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.FakeApi;
import io.rowtap.engine.Rig;
import io.rowtap.row.Row;
import io.rowtap.settings.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InferenceTest {
    private static final String FLEET =
            json("{'boats':[{'name':'Tern','crew':[{'who':'Ann'},{'who':'Ann'}]},{'name':'Gull','crew':[]}]}");

    @AutoClose
    final FakeApi api = new FakeApi();

    @TempDir
    Path folder;

    private Rig table(String body, String... settings) {
        return Rig.table(api.always(body).url(), "", settings);
    }

    private static String types(Row row) {
        return row.layout().columns().stream()
                .map(column -> column.name() + ":" + column.type())
                .collect(joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            1, null, 2                           => long
            1, 2.0                               => double
            0.1234567890123456789                => decimal(38,19)
            9007199254740993, 0.5                => decimal(38,18)
            123456789012345678901234             => decimal(38,14)
            1e300, 0.1234567890123456789         => string
            true, false                          => boolean
            '1', '2'                             => string
            1, 'a'                               => string
            '2024-03-01', ''                     => date
            '2024-03-01', '2024-03-01T10:00:00Z' => datetime
            '03/04/2024'                         => string
            '03/04/2024', '03/14/2024'           => date(mdy)
            [1], 2                               => string
            """)
    void aTypeHoldsItsWholeSample(String values, String type) {
        String body = Type.split(values, ",").stream()
                .map(value -> json("{'v':" + value + "}"))
                .collect(joining(",", "[", "]"));
        assertThat(types(table(body).runRows().get(0))).isEqualTo("v:" + type);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            {'links':[{'a':1}],'result':{'items':[{'id':1}]}}                    => {'id':1}
            {'data':{'shop':{'edges':[{'node':{'id':1}}]}}}                      => {'id':1}
            {'id':1,'tags':[],'total':9}                                         => {'id':1,'tags':'[]','total':9}
            {'ok':true,'data':{'id':1,'a':{'b':null,'c':2}}}                     => {'id':1,'a_c':2}
            [7]                                                                  => {'value':7}
            [[1,'a']]                                                            => {'_0':1,'_1':'a'}
            <r><rows><row id='1'><n u='m'>2</n><e a='b'/></row></rows></r>       => {'id':1,'n':2,'n_u':'m','e_a':'b'}
            <feed><link/><link/><entry><id>x</id><t>a</t><t>b</t></entry></feed> => {'id':'x','t':'<t>a</t><t>b</t>'}
            {'orders':[],'count':0}                                              =>
            <rss><channel><title>t</title></channel></rss>                       =>
            """)
    void rowsAreFound(String body, String row) {
        assertThat(table(json(body)).run()).isEqualTo(row == null ? List.of() : List.of(row));
    }

    @Test
    void columnsOnlyGrowThroughRestartsAndEditsOfTheMark() {
        Rig rig = table(json("[{'id':1,'n':2.5,'late':null}]"), "incremental.column=id");
        assertThat(rig.run()).containsExactly("{'id':1,'n':2.5}");
        api.always(json("[{'late':{'a.b':true},'id':2,'n':3}]"));
        assertThat(rig.editOffset(Map.of("mark", "0")).run()).containsExactly("{'id':2,'n':3.0,'late_a_b':true}");
        api.always(json("[{'id':3,'n':'many'}]"));
        assertThat(rig.restart().failure()).contains("column.type.n");
        assertThat(rig.set("column.type.n=string").run()).containsExactly("{'id':3,'n':'many','late_a_b':null}");
    }

    @Test
    void aLateFieldOfAStreamingResponseBecomesAColumn() {
        String body = IntStream.range(0, 300_000)
                .mapToObj(id -> "{\"id\":" + id + ",\"pad\":\"0123456789\"" + (id == 299_000 ? ",\"late\":1}" : "}"))
                .collect(joining("\n"));
        List<Row> rows = table(body).runRows();
        assertThat(Rig.quoted(rows.get(299_000))).isEqualTo("{'id':299000,'pad':'0123456789','late':1}");
        assertThat(api.requests).hasSize(1);
        assertThat(table(body + "{\"id\":0.5}").failure()).contains("column.type.id");
        assertThat(types(table(body + "{\"id\":0.5}", "row.scan.depth=0")
                        .runRows()
                        .get(0)))
                .isEqualTo("id:double pad:string late:long");
    }

    @Test
    void flatteningCanBeTurnedOffOrOn() {
        String body = json("[{'a':{'b':1},'c':[1,{'d':2},3]}]");
        assertThat(table(body, "flatten.objects=false").run())
                .containsExactly("{'a':'{\\'b\\':1}','c':'[1,{\\'d\\':2},3]'}");
        assertThat(table(body, "flatten.arrays=2").run()).containsExactly("{'a_b':1,'c_0':1,'c_1_d':2}");
    }

    @Test
    void columnsAreChosenAndOneThatIsLeftOutCannotBeBad() {
        Rig rig = table(
                json("[{'empId':1,'ref':'no. 42','noise':1,'rare':null},{'empId':2,'ref':'none','noise':'x'}]"),
                "row.scan.depth=1",
                "clean.column.names=true",
                "columns=ref as number, emp_id, rare",
                "extract.ref=(\\d+)",
                "column.type.ref=long",
                "key.columns=empId");
        assertThat(rig.run()).containsExactly("{'number':42,'emp_id':1}", "{'number':null,'emp_id':2}");
        assertThat(rig.set("incremental.column=updated").failure()).contains("no column updated");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            'has_more':true                    => /has_more is true
            'meta':{'next_cursor':'abc'}       => page.token.path=/meta/next_cursor
            'total_count':5                    => /total_count is 5
            'pageInfo':{'hasNextPage':true}    => hasNextPage is true
            """)
    void moreThatNoLinkLeadsToFails(String envelope, String message) {
        Rig rig = table(json("{'data':[{'id':1}]," + envelope + "}"));
        assertThat(rig.failure()).contains(message);
        assertThat(rig.set("page.url.path=").crashAfter(0).ids()).containsExactly(1L);
    }

    @Test
    void aLinkInTheEnvelopeIsFollowed() {
        Rig rig = table("");
        api.inTurn(
                json("{'value':[{'id':1}],'@odata.nextLink':'?p=2','total':2}"),
                json("{'value':[{'id':2}],'total':2}"));
        assertThat(rig.ids()).containsExactly(1L, 2L);
    }

    @Test
    void aFilterKeepsNumbersExactAndPagingWhole() {
        api.answer(asked -> asked.number("at") > 3
                ? "{\"data\":[]}"
                : json(
                        "{'unit':'m','data':[{'id':%d,'n':1.10},{'id':%d,'n':0.12345678901234567890123}]}",
                        asked.number("at") + 1, asked.number("at") + 2));
        for (String paging : List.of("page.offset.param=at", "page.key.path=id|page.token.param=at")) {
            assertThat(Rig.table(
                                    api.url(),
                                    "id:long=/data/id n unit=/unit",
                                    "repeat.element=$.data[?(@.id>2 && @.n>1)]")
                            .set(paging.split("\\|", -1))
                            .run())
                    .containsExactly("{'id':3,'n':'1.10','unit':'m'}");
        }
        assertThat(Rig.table(api.url(), "n=.", "repeat.element=$..n").run())
                .containsExactly("{'n':'1.10'}", "{'n':'0.12345678901234567890123'}");
    }

    @Test
    void aNegatedFilterIsRefusedAsItWouldHoldForEveryRow() {
        api.always(json("[{'id':1,'kind':'a!'},{'id':2,'kind':'b'}]"));
        assertThat(Rig.table(api.url(), "id:long", "repeat.element=$[?(!(@.kind=='b'))]")
                        .problems())
                .contains("has a !");
        assertThat(Rig.table(api.url(), "id:long", "repeat.element=$[?(@.kind=='a!')]")
                        .ids())
                .containsExactly(1L);
    }

    @Test
    void aNextLinkCanBeChosenByAFilter() {
        api.inTurn(
                json("{'data':[{'id':1}],'links':[{'rel':'next','href':'?p=2'},{'rel':'self','href':'?p=1'}]}"),
                json("{'data':[{'id':2}]}"));
        assertThat(Rig.table(api.url(), "id:long", "page.url.path=$.links[?(@.rel=='next')].href")
                        .ids())
                .containsExactly(1L, 2L);
        assertThat(api.last().param("p")).isEqualTo("2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void relationalTablesJoinByIdsThatHoldAndThatFlatteningShares(boolean xml) {
        String body = xml
                ? "<f><boats><name>Tern</name><crew><who>Ann</who></crew><crew><who>Ann</who></crew></boats><boats><name>Gull</name></boats></f>"
                : FLEET;
        Rig rig = table(body, "data.model=Relational");
        rig.run();
        List<Row> boats = rig.topic("c.boats");
        List<Row> crew = rig.topic("c.crew");
        assertThat(List.of(types(boats.get(0)), types(crew.get(0))))
                .containsExactly("_id:string name:string", "_id:string boats_id:string who:string");
        assertThat(crew)
                .extracting(row -> row.get(1))
                .containsExactly(boats.get(0).get(0), boats.get(0).get(0));
        assertThat(crew).extracting(row -> row.get(0)).doesNotHaveDuplicates();
        List<Row> flat = table(body, "data.model=FlattenedDocuments").runRows();
        assertThat(types(flat.get(0))).isEqualTo("boats__id:string crew__id:string name:string crew_who:string");
        assertThat(flat)
                .extracting(row -> row.get(1))
                .containsExactly(crew.get(0).get(0), crew.get(1).get(0), null);
    }

    @Test
    void underRelationalAKeyKeepsAnIdThroughAnEditAndChildrenFollowTheirParentsMark() {
        Rig rig = table(
                json("[{'id':1,'v':1,'kids':[{'k':1}]},{'id':2,'v':2,'kids':[{'k':2}]}]"),
                "data.model=Relational",
                "key.columns=id",
                "incremental.column=v");
        Object id = rig.runRows().get(1).get(0);
        api.always(json("[{'id':1,'v':1,'kids':[{'k':1}]},{'id':2,'v':3,'kids':[{'k':2},{'k':3}]}]"));
        assertThat(rig.restart().runRows())
                .singleElement()
                .extracting(row -> row.get(0))
                .isEqualTo(id);
        assertThat(rig.topic("c.kids")).extracting(row -> row.get(2)).containsExactly(1L, 2L, 2L, 3L);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"json\":[{\"id\":1,\"a/b\":{\"it's [x]\":1.5},\"1\":\"13/04/2024\",\"big\":0.1234567890123456789,\"<&>\":[1]},{\"id\":2}]}",
                "<r><i id='1'><a><b>2024-03-01</b></a><t>a</t><t>b</t></i><i id='2'/></r>",
                "[{\"id\":1,\"a\":5,\"s\":\"x\"},{\"id\":2,\"a\":{\"b\":1},\"s\":{\"t\":true}}]",
                "<feed><entry><id>1</id><link href='u'/><link href='v'/></entry><entry><id>2</id><link href='w'/></entry></feed>",
                "<r><i><id>1</id><s:n>3</s:n><dc:by>Bo</dc:by></i><i><id>2</id><a:n href='h'/><n>url</n><s:n>4</s:n></i></r>",
                "<r><i><id>1</id><a>5</a></i><i><id>2</id><a><b>1</b></a></i></r>",
                "id;Price [EUR];a/b;a/b\n1;1.234,50;x;y\n2;;;\n"
            })
    void aGeneratedRsdGivesTheSameRows(String sample) throws IOException {
        Rig inferred = Rig.table(
                        Files.writeString(folder.resolve("sample"), sample)
                                .toUri()
                                .toString(),
                        "")
                .allow(folder);
        String rsd = inferred.generate();
        Files.writeString(folder.resolve("t.rsd"), rsd);
        List<Row> rows = new Rig().set("location=" + folder).runRows();
        assertThat(rows).as(rsd).extracting(Rig::quoted).hasSize(2).isEqualTo(inferred.run());
        assertThat(rows.get(0).layout().keyIndexes()).containsExactly(0);
    }

    @Test
    void anExtensionKeepsItsPrefixOnlyBesideANamesake() {
        Rig rig = table(
                "<rss><channel><item><m:title>m</m:title><title>t</title><dc:by>Bo</dc:by></item></channel></rss>");
        assertThat(rig.run()).containsExactly("{'m_title':'m','title':'t','by':'Bo'}");
        api.always("<rss><channel><item><dc:by>Bo</dc:by><by>Ann</by><m:title>m</m:title></item></channel></rss>");
        assertThat(rig.restart().run()).containsExactly("{'m_title':'m','title':null,'by':'Ann','dc_by':'Bo'}");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "<r id='b'><order><id>1</id></order><order><id>2</id></order></r>|2|id",
                "<accounts><account><no>1</no><name>A</name></account></accounts>|1|no",
                "<messages><message><no>1</no></message></messages>|1|no",
                "<orders><order><no>1</no><line><s>a</s></line><line><s>b</s></line></order></orders>|1|no",
                "{\"a\":\"b\",\"a\":\"c\"}|1|a"
            })
    void aLoneRecordIsFoundAsSeveralWouldBe(String body, int rows, String firstColumn) {
        assertThat(table(body).runRows())
                .hasSize(rows)
                .allMatch(row -> row.layout().indexOf(firstColumn) == 0);
    }

    @Test
    void aGeneratedRsdReadsAListOfObjectsAndSingleValues() {
        Rig inferred = table("[{\"id\":1},7]");
        String rsd = inferred.generate();
        assertThat(new Rig().set("table.t.rsd=" + rsd).run()).hasSize(2).isEqualTo(inferred.run());
    }

    @Test
    void aGeneratedRsdHasThePagingAndNoSecret() throws IOException {
        api.answer(asked -> FakeApi.ok("[{\"id\":" + api.requests.size() + "}]")
                .header("Link", asked.param("p") == null ? "<?p=2>; rel=next" : ""));
        Rig rig = Rig.table(api.url() + "?api_key=hushhush", "", "location=" + folder, "generate.schema.files=OnUse");
        assertThat(rig.problems()).contains("ROWTAP_FILE_ROOTS");

        rig.allow(folder).run();
        assertThat(Files.readString(folder.resolve("t.rsd")))
                .contains("header:Link")
                .doesNotContain("hush");
        assertThat(rig.restart().ids()).hasSize(2);
    }
}
