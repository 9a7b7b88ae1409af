package io.rowtap.row;

import static io.rowtap.FakeApi.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.FakeApi;
import io.rowtap.connect.Records;
import io.rowtap.engine.Rig;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnChoicesTest {
    /** The HMAC-SHA-256 of RFC 4231's second test case. */
    private static final String HASH = "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843";

    private static final String PERSON =
            "{'id':%s,'email':'what do ya want for nothing?','card':{'number':'4111-1111'},'tags':{'k':1}}";
    private static final String[] HIDE = {
        "exclude.columns=card", "hash.columns=email", "hash.key=Jefe", "dead.letter.topic=dead"
    };

    @AutoClose
    final FakeApi api = new FakeApi();

    private Rig table(String body, String... settings) {
        return Rig.table(api.always(json(body)).url(), "", settings);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "id:long email number=card/number tags"})
    void hiddenValuesReachNeitherARowNorADeadLetter(String columns) {
        api.always(json("[" + PERSON + "," + PERSON + "]", "1", "\"bad\""));
        Rig rig = Rig.table(api.url(), columns, HIDE).set("column.type.id=long", "column.type.tags=string");
        assertThat(rig.run()).containsExactly("{'id':1,'email':'" + HASH + "','tags':'{\\'k\\':1}'}");
        assertThat(rig.topic("dead"))
                .singleElement()
                .extracting(Row::json)
                .asString()
                .contains("bad")
                .doesNotContain("4111-1111", "nothing");
        assertThat(rig.sent.toString()).doesNotContain("4111-1111", "nothing", "Jefe");
    }

    @Test
    void aScriptsRowsAreHashedOnce() {
        api.always(json("[" + PERSON + "]", "1"));
        Rig rig = Rig.script(
                "id:long email card",
                "<api:set attr='uri' value='" + api.url()
                        + "'/><api:call op='jsonproviderGet'><api:set attr='id' value='[id | add(1)]'/><api:push/></api:call>",
                HIDE);
        assertThat(rig.run()).containsExactly("{'id':2,'email':'" + HASH + "'}");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
    exclude.columns=emial => Did you mean email
    hash.columns=email => hash.key
    exclude.columns=list.secret => list is sent whole
    exclude.columns=list_secret => list is sent whole
            exclude.columns=phone => Did you mean contact.phone
            hash.columns=who;hash.key=k;columns=id, email as who => as the source has it
            hash.columns=who;hash.key=k;query=SELECT email AS who FROM t => as the source has it
            exclude.columns=id;page.key.path=id;page.token.param=after => its values go into the offsets
            exclude.columns=id;incremental.column=id => its values go into the offsets
    exclude.columns=email;query=SELECT * FROM t WHERE email IS NOT NULL => WHERE cannot read email
    """)
    void whatWouldLetAValueThroughOrLoseRowsIsRefused(String settings, String message) {
        Rig rig =
                table("[{'id':1,'email':'a','contact':{'phone':'1'},'list':[{'secret':1}]}]", settings.split(";", -1));
        assertThat(rig.failure()).contains(message);
        assertThat(rig.topic("c.t")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "id:long"})
    void aLonePlaceholderKeepsItsType(String columns) {
        api.answer(asked -> json(
                asked.path().equals("/p")
                        ? "[{'id':7,'code':'007','at':'2024-01-02','x':1},{'id':8,'code':'008','at':null}]"
                        : "[{'id':1}]"));
        Rig rig = Rig.table(
                api.url() + "/{{parent.id}}",
                columns,
                "tables=t",
                "table.p.uri=" + api.url() + "/p",
                "table.t.parent=p",
                "table.t.column.value.a={{parent.id}}",
                "table.t.column.value.b={{parent.code}}-{{parent.id}}",
                "table.t.column.value.c={{parent.at}}");
        List<Row> rows = rig.runRows();
        assertThat(rows)
                .extracting(row -> Stream.of("a", "b", "c")
                        .map(name -> row.get(row.layout().indexOf(name)))
                        .toList())
                .containsExactly(List.of(7L, "007-7", LocalDate.of(2024, 1, 2)), Arrays.asList(8L, "008-8", null));
    }

    @Test
    void aColumnThatTheFirstRunNeverFindsFailsAlsoAfterARestart() {
        Rig rig = table("[{'id':1,'closed':null}]", "columns=id, closed, owner");
        assertThat(rig.failure()).contains("no column owner");
        assertThat(rig.restart().failure()).contains("no column owner");
        assertThat(table("[{'id':1,'closed':null}]", "columns=id, closed").run())
                .containsExactly("{'id':1}");
    }

    @Test
    void wordsForNullCountOnlyOutsideStrings() {
        api.always(FakeApi.ok(
                        "n,at,country,none\n5,2024-01-02,NO,NULL\n#N/A,0000-00-00 00:00:00,NA,NULL\n-999,\\N,DE,NULL\n")
                .header("Content-Type", "text/csv"));
        assertThat(Rig.table(api.url(), "").run())
                .containsExactly(
                        "{'n':5,'at':'2024-01-02','country':'NO','none':'NULL'}",
                        "{'n':null,'at':null,'country':'NA','none':'NULL'}",
                        "{'n':-999,'at':null,'country':'DE','none':'NULL'}");
        assertThat(Rig.table(api.url(), "n:long", "null.values=-999,#N/A").run())
                .containsExactly("{'n':5}", "{'n':null}", "{'n':null}");
        assertThat(Rig.table(api.url(), "n:long", "null.values=").failure()).contains("#N/A");
    }

    @Test
    void aDoubleTakesNanAndTheInfinities() {
        assertThat(table("[{'v':1.5},{'v':NaN},{'v':'-Infinity'},{'v':Infinity}]")
                        .runRows())
                .extracting(row -> row.get(0))
                .containsExactly(1.5, Double.NaN, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
    }

    @Test
    void aFineTimeGetsASiblingFromItsFirstValueOn() {
        Rig rig = table("[{'at':'2024-01-01T00:00:00.123Z'},{'at':'2024-01-01T00:00:00.123456789Z'}]");
        assertThat(rig.runRows())
                .extracting(row -> Rig.quoted(row.asSent()))
                .containsExactly(
                        "{'at':'2024-01-01T00:00:00.123Z'}", "{'at':'2024-01-01T00:00:00.123Z','at_nanos':456789}");
        String rsd = rig.generate();
        assertThat(rig.restart().runRows()).extracting(row -> row.get(1)).containsExactly(0L, 456789L);
        assertThat(new Rig()
                        .set("table.t.rsd=" + rsd, "key.columns=at,at_nanos")
                        .runRows())
                .extracting(row -> row.get(1))
                .containsExactly(0L, 456789L);
        assertThat(rig.set("time.precision=milliseconds").runRows())
                .allMatch(row -> row.layout().columns().size() == 1);
    }

    @Test
    void aDeclaredTimeThatIsCutIsWarnedOfOnce() {
        api.always(json("[{'at':'2024-01-01T00:00:00.000100Z'},{'at':'2024-01-01T00:00:00.000200Z'}]"));
        for (String setting : List.of("new.columns=ignore", "new.columns=add")) {
            Rig rig = Rig.table(api.url(), "at:datetime", setting);
            assertThat(rig.runRows()).allMatch(row -> row.layout().names().equals(List.of("at")));
            rig.run();
            assertThat(rig.notes)
                    .filteredOn(note -> note.contains("cut to"))
                    .singleElement()
                    .asString()
                    .contains("column at", "at/nanos()", "time.precision");
        }
        for (Rig rig : List.of(
                Rig.table(api.url(), "at:datetime n:long=at/nanos()"),
                Rig.table(api.url(), "at:datetime", "time.precision=milliseconds"),
                Rig.table(api.url(), "at:datetime", "time.precision=microseconds"))) {
            assertThat(rig.run()).hasSize(2);
            assertThat(rig.notes).noneMatch(note -> note.contains("cut to"));
        }
    }

    @Test
    void aKeyThatWouldLoseDigitsIsBad() {
        Rig rig = table("[{'at':'1969-12-31T23:59:59.999999Z'}]", "key.columns=at", "time.precision=milliseconds");
        assertThat(rig.failure()).contains("would lose digits", "time.precision");
        rig.set("time.precision=microseconds").runRows();
        SourceRecord record = new Records()
                .convert(rig.sent).stream()
                        .filter(sent -> sent.topic().equals("c.t"))
                        .findFirst()
                        .orElseThrow();
        assertThat(((Struct) record.key()).get("at")).isEqualTo(-1L);
        assertThat(record.valueSchema().field("at").schema().name()).isEqualTo("io.debezium.time.MicroTimestamp");
    }

    @Test
    void aColumnThatHoldsAHiddenOneIsRefused() {
        assertThat(table("[{'user':{'ssn':'S1'}},{'user':[{'ssn':'S2'}]}]", "exclude.columns=user.ssn")
                        .failure())
                .contains("user is sent whole");
        assertThat(Rig.table(api.url(), "ssn raw=.", "exclude.columns=ssn").problems())
                .contains("raw is sent whole");
    }

    @Test
    void aMessageQuotesNoReplyThatHasAHiddenColumn() {
        api.always(FakeApi.status(400, json("{'user':{'ssn':'078-05-1120'}}")));
        assertThat(Rig.table(api.url(), "", "exclude.columns=user.ssn").failure())
                .contains("400")
                .doesNotContain("078");
        api.always(FakeApi.status(400, "no such view"));
        assertThat(Rig.table(api.url(), "", "exclude.columns=user.ssn").failure())
                .contains("no such view");
    }

    @Test
    void aNameThatNoRowHasHadIsWarnedOf() {
        Rig rig = table("[{'id':1}]", "exclude.columns=password");
        rig.run();
        assertThat(rig.notes).anyMatch(note -> note.startsWith("password is to be dropped"));
        api.always(json("[{'id':2,'password':'x'}]"));
        assertThat(rig.run()).containsExactly("{'id':2}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"column.type.t=time", "column.type.at=datetime", "columns=at as moment", "columns=at, at_nanos"})
    void noWayOfGettingATimeCutsItsDigits(String setting) {
        Rig rig = table(
                setting.contains("columns")
                        ? "[{'at':'2024-01-01T00:00:00.000100Z'}]"
                        : "[{'t':'10:00:00.000100','at':1700000000.0001}]",
                setting);
        assertThat(rig.run().get(0)).contains("_nanos':100000");
        assertThat(new Rig().set("table.t.rsd=" + rig.generate()).run().get(0)).contains("_nanos':100000");
    }

    @Test
    void aKeyThatIsAWordForNullMakesItsColumnText() {
        api.always(FakeApi.ok("k,v\n1,a\nNA,b\n").header("Content-Type", "text/csv"));
        assertThat(Rig.table(api.url(), "", "key.columns=k").run())
                .containsExactly("{'k':'1','v':'a'}", "{'k':'NA','v':'b'}");
    }
}
