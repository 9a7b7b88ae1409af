package io.rowtap.decode;

import static io.rowtap.FakeApi.json;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.FakeApi;
import io.rowtap.engine.Rig;
import io.rowtap.row.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DriftTest {
    @AutoClose
    final FakeApi api = new FakeApi();

    private Rig table(String body, String... settings) {
        return Rig.table(api.always(json(body)).url(), "", settings).set("page.url.path=");
    }

    private static String typeOf(Row row, String column) {
        return row.layout().columns().get(row.layout().indexOf(column)).type().toString();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
    1 => 1.5 => double
    1 => 123456789012345678901 => decimal(38,17)
    1 => 'x' => string
    1 => {'a':1} => string
    1.5 => 0.12345678901234567891 => decimal(38,20)
    '2024-01-01' => '2024-01-01T10:00:00Z' => datetime
    true => 'maybe' => string
    1 => NaN => double
    1 => 'N/A' => long
    """)
    void aValueBeyondTheSampleWidensATypeThatIsUnsent(String first, String later, String type) {
        List<Row> rows = table("[{'v':" + first + "},{'v':" + later + "}]", "row.scan.depth=1", "flatten.objects=false")
                .runRows();
        assertThat(rows).hasSize(2).allMatch(row -> typeOf(row, "v").equals(type));
    }

    @ParameterizedTest
    @CsvSource({"€5.00", "12%"})
    void anotherUnitIsDriftAlsoAfterARestart(String amount) {
        Function<String, Object> csv =
                value -> FakeApi.ok("id,v\n1," + value).header("Content-Type", "text/csv; charset=utf-8");
        Rig rig = Rig.table(api.always(csv.apply("$10.50")).url(), "");
        assertThat(rig.run()).containsExactly("{'id':1,'v':10.5}");
        api.always(csv.apply("$3.25"));
        assertThat(rig.restart().run()).containsExactly("{'id':1,'v':3.25}");
        api.always(csv.apply(amount));
        assertThat(rig.restart().failure()).contains("numbers are in $", "on.drift");
        assertThat(rig.set("on.drift=add_column").restart().run())
                .containsExactly("{'id':1,'v':null,'v_string':'" + amount + "'}");
    }

    @Test
    void soDoesOneInAReplyWithTooManyRowsToHold() {
        String lines = IntStream.range(0, 400_000)
                .mapToObj(id -> id + "," + (id == 399_000 ? "007" : "7"))
                .collect(joining("\n", "id,v\n", ""));
        List<Row> rows = Rig.table(
                        api.always(FakeApi.ok(lines).header("Content-Type", "text/csv"))
                                .url(),
                        "")
                .runRows();
        assertThat(rows).hasSize(400_000);
        assertThat(List.of(rows.get(0).get(1), rows.get(399_000).get(1))).containsExactly("7", "007");
    }

    @Test
    void aTypeMayWidenForAsLongAsNoRowHasBeenSent() {
        Rig rig = table("[{'id':1,'v':1}]", "incremental.column=id", "incremental.start=5");
        assertThat(rig.run()).isEmpty();
        api.always(json("[{'id':6,'v':2},{'id':7,'v':2.5}]"));
        assertThat(rig.run()).containsExactly("{'id':6,'v':2.0}", "{'id':7,'v':2.5}");
        api.always(json("[{'id':8,'v':'x'}]"));
        assertThat(rig.failure()).containsSubsequence("on.drift to add_column", "sink's column", "column.type.v");
    }

    @Test
    void aSiblingTakesOverAndRepeatsNoRow() {
        Rig rig = table("[{'id':1,'v':10}]", "incremental.column=id", "on.drift=add_column", "columns=id, v as price");
        rig.run();
        api.always(json("[{'id':1,'v':10},{'id':2,'v':10.5},{'id':3,'v':11}]"));
        assertThat(rig.run())
                .containsExactly(
                        "{'id':2,'price':null,'price_double':10.5}", "{'id':3,'price':11,'price_double':11.0}");
        api.always(json("[{'id':3,'v':11},{'id':4,'v':'free'}]"));
        assertThat(rig.restart().run())
                .containsExactly("{'id':4,'price':null,'price_double':null,'price_string':'free'}");
    }

    @Test
    void aKeyOrAMarkGetsNoSibling() {
        Rig rig = table("[{'id':1}]", "key.columns=id", "on.drift=add_column");
        rig.run();
        api.always(json("[{'id':'a'}]"));
        assertThat(rig.failure()).contains("column.type.id").doesNotContain("on.drift");
    }

    @Test
    void theSameValuesGiveTheSameTypeInOneFileOrTwo(@TempDir Path folders) throws IOException {
        List<String> values = List.of(
                "1",
                "2.5",
                "007",
                "",
                "NULL",
                "2024-01-13",
                "2024-01-13 10:00:00",
                "13/01/2024",
                "01/02/2024",
                "true",
                "12345678901234567890",
                "NaN",
                "$5");
        for (int i = 0; i < values.size(); i++) {
            for (int j = 0; j < values.size(); j++) {
                Path one = Files.createDirectory(folders.resolve("one" + i + "-" + j));
                Path two = Files.createDirectory(folders.resolve("two" + i + "-" + j));
                Files.writeString(one.resolve("a.csv"), "id,v\n1," + values.get(i) + "\n2," + values.get(j) + "\n");
                Files.writeString(two.resolve("a.csv"), "id,v\n1," + values.get(i) + "\n");
                Files.writeString(two.resolve("b.csv"), "id,v\n2," + values.get(j) + "\n");
                assertThat(Rig.table(two.toString(), "").allow(two).run())
                        .as("%s and %s", values.get(i), values.get(j))
                        .containsExactlyInAnyOrderElementsOf(
                                Rig.table(one.toString(), "").allow(one).run());
            }
        }
    }

    @Test
    void anRsdThatAdmitsNewColumnsKeepsItsOwnAsTheyAre() {
        api.always(json("{'data':[{'id':'1','owner':{'name':'a','age':2},'tags':[{'n':'x'}],'more':{'n':2}}]}"));
        Rig rig = Rig.table(api.url(), "id:long* owner who=owner/name tag=tags/n", "new.columns=add");
        String row =
                "{'id':1,'owner':'{\\'name\\':\\'a\\',\\'age\\':2}','who':'a','tag':'x','tags':'[{\\'n\\':\\'x\\'}]','more_n':2}";
        assertThat(rig.run()).containsExactly(row);
        assertThat(rig.restart().run()).containsExactly(row);
    }

    @Test
    void soDoesOneThatReadsAnXmlAttributeByItsBareName() {
        api.always(FakeApi.ok("<r><b id='1' size='2'><n>x</n></b></r>").header("Content-Type", "text/xml"));
        assertThat(Rig.table(api.url(), "id:long", "repeat.element=/r/b", "new.columns=add")
                        .run())
                .containsExactly("{'id':1,'size':2,'n':'x'}");
    }

    @Test
    void generateKeepsTheMembersThatAreNullSoFar() {
        String rsd = table("[{'id':1,'closed':null}]").generate();
        api.always(json("[{'id':1,'closed':'now'}]"));
        assertThat(new Rig().set("table.t.rsd=" + rsd).run()).containsExactly("{'id':1,'closed':'now'}");
    }

    @Test
    void aSiblingChangesNoId() {
        Rig rig = table(
                "[{'id':1,'l':[{'v':1}]},{'id':2,'l':[{'v':2}]}]", "data.model=Relational", "on.drift=add_column");
        rig.run();
        api.always(json("[{'id':1,'l':[{'v':1}]},{'id':2,'l':[{'v':2.5}]}]"));
        rig.restart().run();
        assertThat(rig.topic("c.l").get(2).get(0))
                .isEqualTo(rig.topic("c.l").get(0).get(0));
    }

    @ParameterizedTest
    @CsvSource({"7,-007", "7,+007", "7.5,-007", "7.5,-01.5", "123456789012345678901,-007"})
    void zerosAfterASignAreKeptToo(String first, String later) {
        api.always(FakeApi.ok("id,v\n1," + first + "\n2," + later).header("Content-Type", "text/csv"));
        assertThat(Rig.table(api.url(), "", "row.scan.depth=1").run()).endsWith("{'id':2,'v':'" + later + "'}");

        api.always(FakeApi.ok("id,v\n1," + first + "\n2,-0").header("Content-Type", "text/csv"));
        Rig rig = Rig.table(api.url(), "");
        assertThat(typeOf(rig.runRows().get(0), "v")).isNotEqualTo("string");
        api.always(FakeApi.ok("id,v\n3," + later).header("Content-Type", "text/csv"));
        assertThat(rig.failure()).contains(later, "leading zeros", "column.type.v");
    }

    @ParameterizedTest
    @CsvSource({"22334455,+4722334455", "7,1E5", "7,+47 223 344", "7,(555)"})
    void aCodeIsNoNumberWhenItComesLateEither(String first, String later) {
        api.always(FakeApi.ok("id,v\n1," + first + "\n2," + later).header("Content-Type", "text/csv"));
        assertThat(Rig.table(api.url(), "", "row.scan.depth=1").run()).endsWith("{'id':2,'v':'" + later + "'}");

        api.always(FakeApi.ok("id,v\n1," + first).header("Content-Type", "text/csv"));
        Rig rig = Rig.table(api.url(), "");
        assertThat(typeOf(rig.runRows().get(0), "v")).isNotEqualTo("string");
        api.always(FakeApi.ok("id,v\n3," + later).header("Content-Type", "text/csv"));
        assertThat(rig.failure()).contains(later, "phone number or a code", "column.type.v");
    }

    @ParameterizedTest
    @CsvSource({"(12.50),(555),-555.0", "1e-5,1e16,1.0E16", "1 234.50,1 234,1234.0"})
    void aColumnWithFractionsHoldsNoCodes(String first, String later, String number) {
        api.always(FakeApi.ok("id,v\n1," + first).header("Content-Type", "text/csv"));
        Rig rig = Rig.table(api.url(), "");
        rig.run();
        api.always(FakeApi.ok("id,v\n2," + later).header("Content-Type", "text/csv"));
        assertThat(rig.run()).containsExactly("{'id':2,'v':" + number + "}");
    }
}
