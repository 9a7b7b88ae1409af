package io.rowtap.decode;

import static io.rowtap.FakeApi.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.FakeApi;
import io.rowtap.engine.Rig;
import io.rowtap.path.DataPath;
import io.rowtap.token.Format;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Row and column paths, over JSON and XML. */
class PathsTest {
    private static final String FLEET = json("""
            {'owner':'Nord','boats':[
              {'id':1,'hull':{'m':12.50},'tags':['a','b'],'crew':[{'who':'Ann'},{'who':'Bo'}],'pics':{'1':'x'},'a.b':'dot'},
              {'crew':[],'id':2}],
             'meta':{'total':2}}""");
    private static final String XML = """
            <?xml version="1.0"?>
            <f:fleet xmlns:f="urn:f" owner="Nord">
              <boat id="1"><name lang="no">Tern &amp; <![CDATA[<Gull>]]></name><tag>a</tag><tag>b</tag><hull><m u="x">3</m></hull>
                <Job.Id>7</Job.Id><gone xsi:nil="true"/></boat>
              <ship id="2"><name>Skua</name></ship>
              <total>2</total>
            </f:fleet>""";

    @AutoClose
    final FakeApi api = new FakeApi();

    private List<String> read(String body, String rowPath, String columns, String... settings) {
        return Rig.table(api.always(body).url(), columns, "repeat.element=" + rowPath)
                .set(settings)
                .run();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/boats",
                "/json/boats",
                "/boats/",
                "$.boats",
                "$.json.boats",
                "$.boats[*]",
                "$['boats']",
                "$.boats;",
                ""
            })
    void everySpellingOfARowPathMeansTheSame(String path) {
        assertThat(read(FLEET, path, "id:long")).containsExactly("{'id':1}", "{'id':2}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/", "$.", "/json", "$.json", "$"})
    void theRootIsOneRowOrAListOfThem(String path) {
        assertThat(read("[{\"id\":1},null,{\"id\":2}]", path, "id:long")).containsExactly("{'id':1}", "{'id':2}");
        assertThat(read("{\"id\":1}", path, "id:long")).containsExactly("{'id':1}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            hull/m                | 12.50
            hull.m                | 12.50
            a.b                   | dot
            /json/boats/hull/m    | 12.50
            $.boats.hull.m        | 12.50
            hull                  | {"m":12.50}
            tags                  | ["a","b"]
            tags[1]               | b
            tags/0                | a
            pics/1                | x
            crew[1]/who           | Bo
            crew/who              | ["Ann","Bo"]
            pics/*                | x
            ../owner              | Nord
            /owner                | Nord
            /json/meta/total      | 2
            """)
    void jsonColumnPaths(String path, String expected) {
        Rig rig = Rig.table(api.always(FLEET).url(), "id:long v=" + path, "repeat.element=/boats");
        assertThat(rig.runRows().get(0).get(1)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            @id                   | 1
            id                    | 1
            name                  | Tern & <Gull>
            name/@lang            | no
            name@lang             | no
            tag[1]                | b
            tag                   | <tag>a</tag><tag>b</tag>
            hull                  | <hull><m u="x">3</m></hull>
            Job.Id                | 7
            gone                  |
            /f:fleet/boat/hull/m  | 3
            /fleet/@owner         | Nord
            /fleet/total          | 2
            """)
    void xmlColumnPaths(String path, String expected) {
        Rig rig = Rig.table(api.always(XML).url(), "m=hull/m v=" + path, "repeat.element=/fleet/boat");
        assertThat(rig.runRows())
                .singleElement()
                .satisfies(
                        row -> assertThat(Arrays.asList(row.get(0), row.get(1))).containsExactly("3", expected));
    }

    @Test
    void aPrefixTellsNamesakesApartInAnyOrder() {
        String feed = """
                <rss><channel>
                  <item><i:title>short</i:title><title>long</title><a:link href="self"/><link>page</link>
                    <comments>url</comments><s:comments>3</s:comments><m:content url="u"><m:credit>Ann</m:credit></m:content></item>
                  <item><title>plain</title><dc:creator>Bo</dc:creator></item>
                </channel></rss>""";
        assertThat(read(feed, "/rss/channel/item", "title link comments creator"))
                .containsExactly(
                        "{'title':'long','link':'page','comments':'url','creator':null}",
                        "{'title':'plain','link':null,'comments':null,'creator':'Bo'}");
        assertThat(read(
                        feed,
                        "/rss/channel/item",
                        "t=i:title h=a:link/@href n:long=s:comments u=m:content@url c=m:content/m:credit"))
                .containsExactly(
                        "{'t':'short','h':'self','n':3,'u':'u','c':'Ann'}",
                        "{'t':null,'h':null,'n':null,'u':null,'c':null}");
    }

    @Test
    void aPrefixThatAllColumnsShareMayChange() {
        assertThat(read("<r><row><ns3:id>1</ns3:id><ns3:n>a</ns3:n></row></r>", "/r/row", "id:long=ns2:id n=ns2:n"))
                .containsExactly("{'id':1,'n':'a'}");
    }

    @Test
    void aWildcardTakesEveryChildThatNoOtherPathNames() {
        assertThat(read(XML, "/fleet/*", "id:long=/fleet/boat/@id total:long=/fleet/total"))
                .containsExactly("{'id':1,'total':2}", "{'id':2,'total':2}");
    }

    @Test
    void theWholeRowAndItsPartsCanBothBeColumns() {
        assertThat(read("[{\"id\": 1, \"x\": [1.0]}]", "/", "all=. id:long"))
                .containsExactly("{'all':'{\\'id\\':1,\\'x\\':[1.0]}','id':1}");
    }

    @Test
    void rowsMayBeArraysOrSingleValues() {
        assertThat(read("[[1,\"a\"],[2,\"b\"]]", "/", "id:long=[0] n=1"))
                .containsExactly("{'id':1,'n':'a'}", "{'id':2,'n':'b'}");
        assertThat(read("[1,2]", "/", "id:long=.")).containsExactly("{'id':1}", "{'id':2}");
    }

    @Test
    void nestedRowsGetTheValuesAroundThemWhereverTheyStand() {
        assertThat(read(FLEET, "/boats/crew", "who boat:long=../id"))
                .containsExactly("{'who':'Ann','boat':1}", "{'who':'Bo','boat':1}");
    }

    @Test
    void flatteningJoinsChildrenAndCrossesSiblings() {
        assertThat(read(
                        FLEET,
                        "$.boats;$.boats.crew;$.boats.tags",
                        "id:long who=crew/who tag=tags",
                        "data.model=FlattenedDocuments"))
                .containsExactly(
                        "{'id':1,'who':'Ann','tag':'a'}",
                        "{'id':1,'who':'Bo','tag':'a'}",
                        "{'id':1,'who':'Ann','tag':'b'}",
                        "{'id':1,'who':'Bo','tag':'b'}",
                        "{'id':2,'who':null,'tag':null}");
    }

    @Test
    void pathsThatMatchNothingFailInsteadOfGivingNulls() {
        api.always(FLEET);
        assertThat(Rig.table(api.url(), "id", "repeat.element=/ships").failure())
                .contains("/ships", "rows at /boats");
        assertThat(Rig.table(api.url(), "ID Name", "repeat.element=/boats").failure())
                .contains("none of the table's columns");
        assertThat(Rig.table(api.url(), "id", "repeat.element=/boats;/meta").problems())
                .contains("data.model");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"data\":[]}",
                "{\"data\":null}",
                "{\"data\":{}}",
                "{}",
                "{\"links\":[{\"rel\":\"self\"}]}",
                "<data/>"
            })
    void aResponseWithoutRowsIsAnEmptyPage(String body) {
        assertThat(read(body, "/data", "id")).isEmpty();
    }

    @Property(tries = 300, seed = "1")
    void aPathMadeOfNamesReadsBackAsThoseNames(
            @ForAll @Size(max = 4)
                    List<
                                    @Chars({'a', '/', '.', '[', ']', '*', ' ', '@', '0', '"', '$'})
                                    @StringLength(min = 1, max = 5) String>
                            names) {
        DataPath path = DataPath.of(names);
        assertThat(DataPath.parse(path.text()).resolve(List.of(), Format.Syntax.JSON))
                .isEqualTo(path.steps());
    }

    private List<Long> idsOfFlagged(String body, String columns, String... settings) {
        return Rig.table(api.always(json(body)).url(), columns, "key.columns=id", "page.url.path=")
                .set(settings)
                .ids();
    }

    @ParameterizedTest
    @ValueSource(strings = {"status", "/status", "$.status", "/json/status", "/data/status", "/of/state"})
    void aFlagOfDeletionIsFoundInTheRow(String path) {
        String json = "{'status':'deleted','data':[{'id':1,'status':'ok'},"
                + "{'id':2,'status':'deleted','of':{'state':'deleted'}}]}";
        String flag = "delete.path=" + path + "=deleted";
        assertThat(idsOfFlagged(json, "", flag)).containsExactly(1L, null);
        assertThat(idsOfFlagged(json, "id:long", flag, "repeat.element=$.data[?(@.id>0)]"))
                .containsExactly(1L, null);
    }

    @Test
    void soItIsInXml() {
        String xml = "<all><r><id>1</id></r><r><id>2</id><gone>1</gone></r></all>";
        assertThat(idsOfFlagged(xml, "", "delete.path=/gone")).containsExactly(1L, null);
    }

    @ParameterizedTest
    @ValueSource(strings = {"../gone", "/carts/gone"})
    void aFlagAroundTheRowsNeedsAColumnFromThere(String path) {
        String json = "{'carts':[{'no':1,'lines':[{'id':1}]},{'no':2,'lines':[{'id':2}],'gone':true}]}";
        String[] settings = {"repeat.element=/carts/lines", "delete.path=" + path};
        assertThat(idsOfFlagged(json, "id:long no=../no", settings)).containsExactly(1L, null);
        assertThat(Rig.table(api.url(), "id:long*", settings).failure())
                .contains("delete.path", path, "outside the rows at /carts/lines");
    }

    @ParameterizedTest
    @ValueSource(strings = {"nanos()", "text()", "node()", "{loop}"})
    void aMemberMayBeNamedLikeAPartOfAPath(String name) {
        api.always(json("[{'%1$s':5,'a':{'%1$s':6,'b':7},'c/d':{'%1$s':8}}]".formatted(name)));
        Rig rig = Rig.table(api.url(), "", "page.url.path=");
        Rig generated = Rig.table(api.url(), "", "table.t.rsd=" + rig.generate());
        Rig quoted = Rig.table(api.url(), "w:long=@['%1$s'] x:long=$.a['%1$s'] y:long=a/b".formatted(name));
        assertThat(quoted.run()).containsExactly("{'w':5,'x':6,'y':7}");
        for (Rig reading : List.of(rig, generated)) {
            assertThat(reading.run().get(0).replaceAll("'[^']*':", "")).isEqualTo("{5,6,7,8}");
        }
        api.always(json("[{'%1$s':1,'a':{'%1$s':2,'b':3},'c/d':{'%1$s':4}}]".formatted(name)));
        assertThat(rig.restart().run().get(0).replaceAll("'[^']*':", "")).isEqualTo("{1,2,3,4}");
    }

    @Test
    void pathsThatTheFirstReleaseWroteKeepTheirMeaning() {
        assertThat(read(json("[{'a/b':'x'},{'a/b':{'c':1}}]"), "/", "v=@['a/b']['text()'] c:long=@['a/b']['c']"))
                .containsExactly("{'v':'x','c':null}", "{'v':null,'c':1}");
        InferredSchema stored = new InferredSchema();
        stored.restore(json("{'columns':[['a.nanos()','long','a/nanos()',false],['b','string','b/node()',false]]}"));
        assertThat(stored.columns().get(0).path().leadingNames()).containsExactly("a", "nanos()");
        assertThat(stored.columns().get(1).path().wantsMarkup()).isTrue();
    }
}
