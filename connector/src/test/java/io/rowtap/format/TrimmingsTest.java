package io.rowtap.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.FakeApi;
import io.rowtap.engine.Rig;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TrimmingsTest {
    @TempDir
    Path folder;

    private Rig table(String lines, String... settings) {
        return table(lines.replace('|', '\n').getBytes(UTF_8), settings);
    }

    private Rig table(byte[] content, String... settings) {
        Path file = Uncheck.get(() -> Files.write(folder.resolve("a.csv"), content));
        return Rig.table(file.toString(), "", settings).allow(folder);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
    `# on 1 May|# by Ledger, version 2|id,city|1,Oslo` => {'id':1,'city':'Oslo'}
    `# by Ledger, version two|name,city|Ann,Oslo` => {'name':'Ann','city':'Oslo'}
    `#a,b|#c,d|#e,f|id;city|1;Oslo|2;Lima` => {'id':1,'city':'Oslo'}
    `#,name,amount|1,Ann,5` => {'_':1,'name':'Ann','amount':5}
    `# a note|#id,city|1,Oslo` => {'_id':1,'city':'Oslo'}
    `#id,score|a,NA|b,5` => {'_id':'a','score':null}
            `# name,city|Ann,Rome|Bob,Oslo` => {'__name':'Ann','city':'Rome'}
            `# x,y|nan,nan|1.5,2.5` => {'__x':'NaN','y':'NaN'}
            `#hex,name|#ff0000,red|#00ff00,green|none,clear|other,misc` => {'_hex':'#ff0000','name':'red'}
            `#made by a tool, v2|name,city|Ann,Rome` => {'name':'Ann','city':'Rome'}
            `#name,city|Ann,Oslo` => {'_name':'Ann','city':'Oslo'}
    `order,n|#1001,5|#1002,6` => {'order':'#1001','n':5}
    """)
    void commentsAreATitle(String lines, String firstRow) {
        assertThat(table(lines).run().get(0)).isEqualTo(firstRow);
    }

    @Test
    void aLineThatMayBeEitherIsNotGuessed() {
        assertThat(table("#id,score|a,unknown|b,5").failure()).contains("header.line");
    }

    @Test
    void howeverManyTheyAre() {
        assertThat(table("# a, b\n".repeat(300) + "id,city|1,Oslo").ids()).containsExactly(1L);
    }

    @Test
    void dashesAreARuleOnlyAboveTheRows() {
        assertThat(table("a,b|--,--|x,y|--,--|z,y").run())
                .containsExactly("{'a':'x','b':'y'}", "{'a':'--','b':'--'}", "{'a':'z','b':'y'}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,amount|1,10.50|2,4.00|Total,14.50",
                "name,amount|a,1|b,2|Grand total:,3||",
                "name,amount|a,1|b,2|,3",
                "id;amount|1;10,50|2;4,00|Yhteensä;14,50",
                "name,amount|a,10.52|b,4|c,1|Gesamt,15.52",
                "id,name|1,a|2,b|(2 rows)",
                "name,n|a,1|b,2|(2 rows)",
                "item,cur,n|a,EUR,10|b,EUR,25|Total,EUR,35",
                "name,n|a,1|Subtotal,1|b,2|Total,3"
            })
    void aFooterFailsUntilItIsDroppedOrKept(String lines) {
        int rows = (int) Stream.of(lines.split("\\|", -1))
                        .filter(line -> !line.isEmpty())
                        .count()
                - 2;
        Rig rig = table(lines);
        assertThat(rig.failure()).contains("line, " + (rows + 2), "footer.lines");
        assertThat(rig.topic("c.t")).isEmpty();
        assertThat(table(lines, "footer.lines=1").run()).hasSize(rows);
        assertThat(table(lines, "footer.lines=0").run()).hasSize(rows + 1);
    }

    @Test
    void soDoesOneUnderManyRows() {
        String rows = IntStream.range(0, 5000).mapToObj(id -> "n" + id + ",2").collect(joining("|", "name,n|", "|"));
        assertThat(table(rows + ",10000").failure()).contains("footer.lines");
        assertThat(table(rows + ",3").run()).hasSize(5001);
        assertThat(table(rows.replace(",2", ",2,x").replace("name,n", "name,n,note") + "last,10000,")
                        .run())
                .hasSize(5001);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "name,n|a,1|b,2|c,3",
                "id,n,note|1,5,x|2,6,y|3,7,z",
                "id,n|1,1|2,2|A3,9",
                "kind,n|Total,5|a,1|Total,9",
                "name,country,n|Shell,NL,1|BP,UK,2|Total,FR,7",
                "name,score|Ann,absent|Bob,3|Cy,4",
                "id,name,email|1,Ann,a|2,Bob,b|3,Cy,",
                "sku,n,note|A,1,x|B,1,y|C,2,",
                "film,year|Up,2009|Heat,1995|Total Recall,1990",
                "size,label|XL,shirt|42,shoe|44,shoe",
                "task,due,cost|Roof,TBD,TBD|Wall,2024-01-01,5|Door,2024-01-02,7",
                "name,a,b|Ann,N/A,2|Bob,3,1|Cy,4,1"
            })
    void rowsThatOnlyLookOddAreRows(String lines) {
        assertThat(table(lines).run()).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "name,weight|,kg|a,1|b,2",
                "id,speed,heat|[-],m/s,°C|1,2,3|2,3,5",
                "at,speed|UTC,knots|2024-01-01,2|2024-01-02,3"
            })
    void soDoesALineOfUnits(String lines) {
        assertThat(table(lines).failure()).contains("data.line");
        assertThat(table(lines, "data.line=3").runRows())
                .hasSize(2)
                .allMatch(row -> row.get(1) instanceof Long
                        && lines.startsWith(row.layout().names().get(0)));
        assertThat(table(lines, "data.line=2").run()).hasSize(3);
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    @Test
    void aGzipOfSeveralMembersIsReadWholeOrNotAtAll() throws IOException {
        byte[] first = gzip("id\n1\n");
        byte[] both = new okio.Buffer().write(first).write(gzip("2\n")).readByteArray();
        assertThat(table(both).ids()).containsExactly(1L, 2L);
        assertThat(table(Arrays.copyOf(both, both.length + 512)).ids()).containsExactly(1L, 2L);
        for (int length = first.length + 1; length < both.length; length++) {
            assertThat(table(Arrays.copyOf(both, length)).failure())
                    .as("cut at %d", length)
                    .contains("a.csv");
        }
        try (FakeApi api = new FakeApi()
                .always(new FakeApi.Answer(200, both)
                        .header("Content-Encoding", "gzip")
                        .header("Content-Type", "text/csv"))) {
            assertThat(Rig.table(api.url(), "").ids()).containsExactly(1L, 2L);
        }
    }

    @Test
    void aZipThatIsCutBetweenTwoFilesFails() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.putNextEntry(new ZipEntry("a.csv"));
            zip.write("id\n1\n".getBytes(UTF_8));
            zip.closeEntry();
            assertThat(table(bytes.toByteArray()).failure()).contains("a.csv");
        }
        assertThat(table(bytes.toByteArray()).ids()).containsExactly(1L);
    }

    @Test
    void aZipsNamesMayStartAtTheCurrentFolder() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            List<String> names = List.of("a.csv", "./b.csv", "./.hidden.csv", "./.git/c.csv");
            for (String name : names) {
                zip.putNextEntry(new ZipEntry(name));
                zip.write(("id\n" + names.indexOf(name) + "\n").getBytes(UTF_8));
            }
        }
        assertThat(table(bytes.toByteArray()).ids()).containsExactly(0L, 1L);
    }

    @Test
    void aFormatThatIsNotReadIsNamed() {
        assertThat(table("PAR1\u0015\u0004".getBytes(UTF_8)).failure()).contains("Parquet");
        assertThat(table("%PDF-1.7|a,b").failure()).contains("PDF");
        assertThat(table("PAR1,ORCID|1,2").run()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"[{\"a\":1} // note|]", "[{'a':1}]", "[\u001b[2J]", "[+1]", "{\"a\":\u001e1}", "[x\u001b\u0007]"
            })
    void aMessageAboutJsonIsForItsUser(String text) {
        assertThat(table(text, "format=json").failure())
                .contains("not valid JSON at line")
                .doesNotContain("Feature")
                .doesNotContainPattern("\\p{Cc}");
    }

    @Test
    void aFeedMayUseTheEntitiesOfHtml() {
        String feed =
                "<rss><channel><item><title>a&nbsp;b &eacute; &amp;lt;</title><link href='&copy;'/></item></channel></rss>";
        assertThat(table(feed, "format=xml").run()).containsExactly("{'title':'a\u00a0b é &lt;','link_href':'©'}");
        assertThat(table(feed.replace("nbsp", "unknown"), "format=xml").failure())
                .contains("unknown");
    }

    @Test
    void dashesThatMayBeTheFirstRowAreNotedUntilASettingSaysWhatTheyAre() {
        Rig unsure = table("a,b|--,--|x,y");
        assertThat(unsure.run()).containsExactly("{'a':'x','b':'y'}");
        assertThat(unsure.notes).singleElement().asString().contains("a.csv", "line 2", "data.line to 2", "to 3");

        Rig kept = table("a,b|--,--|x,y", "data.line=2");
        assertThat(kept.run()).containsExactly("{'a':'--','b':'--'}", "{'a':'x','b':'y'}");
        assertThat(kept.notes).isEmpty();
        Rig dropped = table("a,b|--,--|x,y", "data.line=3");
        assertThat(dropped.run()).containsExactly("{'a':'x','b':'y'}");
        assertThat(dropped.notes).isEmpty();
        Rig drawn = table("=====|a,b|-----|x,y");
        assertThat(drawn.run()).containsExactly("{'a':'x','b':'y'}");
        assertThat(drawn.notes).isEmpty();
    }

    @Test
    void soAreThoseOfAReplyOrOfAFileWithoutAHeader() {
        Rig bare = table("--,--|x,y", "has.header=false");
        assertThat(bare.run()).hasSize(1);
        assertThat(bare.notes).singleElement().asString().contains("line 1", "data.line");
        try (FakeApi api = new FakeApi().always(FakeApi.ok("a,b\n--,--\n").header("Content-Type", "text/csv"))) {
            Rig rig = Rig.table(api.url(), "a b");
            assertThat(rig.run()).isEmpty();
            assertThat(rig.notes).singleElement().asString().contains("line 2", "data.line");
        }
    }
}
