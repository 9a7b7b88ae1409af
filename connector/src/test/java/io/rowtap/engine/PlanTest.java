package io.rowtap.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.FakeApi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanTest {
    private static final String URL = "http://127.0.0.1:1/x";

    @AutoClose
    final FakeApi api = new FakeApi();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            table.t.pol.interval.ms=5       | table.t.pol.interval.ms: there is no setting pol.interval.ms. Did you mean table.t.poll.interval.ms?
            page.szie=5                     | page.szie: there is no setting page.szie. Did you mean page.size?
            request.headers.Key=5           | request.headers.Key: there is no setting request.headers.Key. Did you mean request.header.Key?
            table.T2.page.size=5            | table.T2.page.size: there is no table T2
            table.t.location=x              | table.t.location: location is for the whole connector
            table.t.page.size=many          | table.t.page.size: page.size: it takes a whole number of 1 or more, not many
            mode=sometimes                  | mode: mode: it takes one of full, max_value
            table.t.incremental.column=di   | table.t.incremental.column: Table t: incremental.column: there is no column di
            key.columns=idd                 | key.columns: Table t: key.columns: there is no column idd
            column.type.id=wide             | column.type.id: column.type.id: there is no type wide
            page.token.path=/next           | page.token.path: Table t: page.token.path: it needs page.token.param
            page.offset.param=body:/from    | page.offset.param: Table t: page.offset.param: a GET request has no body
            data=x                          | data: Table t: data: a GET request has no body
            incremental.param=since         | incremental.param: Table t: incremental.param: there is no mark to send
            request.param.a={{cursr}}       | there is no placeholder {{cursr}}. Did you mean cursor?
            request.param.a={{input.port}}  | input.port: Table t: it needs a value for input.port
            tables=u                        | tables: tables: there is no table u
            topic=a b                       | topic: topic: a b is no topic name
            table.t.uri=gopher://x          | table.t.uri: Table t: uri: Rowtap cannot read gopher: URIs
            """)
    void eachMistakeIsOnItsKey(String setting, String problem) {
        assertThat(Rig.table(URL, "id:long", setting).problems()).contains(problem);
    }

    @Test
    void connectsOwnKeysAndOtherPluginsAreLeftAlone() {
        assertThat(Rig.table(
                                URL,
                                "id",
                                "tasks.max=2",
                                "errors.tolerance=all",
                                "topic.creation.default.partitions=1",
                                "kafka.topic=x")
                        .problems())
                .isEmpty();
    }

    @Test
    void theTablesKeyBeatsTheRsdWhichBeatsThePlainKey() {
        api.always("[{\"id\":1}]");
        Rig rig = Rig.script(
                "id",
                """
                <api:set attr="uri" value="%s"/><api:set attr="rowtap.request.param.a" value="rsd"/>
                <api:set attr="ParamName#1" value="b"/><api:set attr="ParamValue#1" value="rsd"/>""".formatted(api.url()),
                "table.T.request.param.a=table",
                "request.param.a=plain",
                "request.param.b=plain",
                "request.param.c=plain");
        rig.run();
        assertThat(api.last().url().query()).isEqualTo("a=table&b=rsd&c=plain");
    }

    @Test
    void mistakesInAnRsdNameTheirLine() {
        assertThat(Rig.script("id", "\n<api:loop/>").problems()).contains("table.t.rsd, line 3", "keyword loop");
        assertThat(Rig.script("id", "<api:set attr='rowtap.page.sise' value='1'/>")
                        .problems())
                .contains("line 2", "rowtap.page.size");
        assertThat(Rig.script("id", "<api:call op='jsonProviderGets'><api:push/></api:call>")
                        .problems())
                .contains("line 2", "jsonproviderGet");
        assertThat(Rig.script("id", "<api:call op='jsonproviderGet'/>").problems())
                .contains("no push");
    }

    @Test
    void aProfileIsAFolderOrAFileAndMayReadItsOwnSamples() throws IOException {
        Files.writeString(folder.resolve("rows.json"), "[{\"id\":1}]");
        Files.writeString(
                folder.resolve("t.rsd"), "\uFEFF" + Rig.rsd("id:long", "<api:set attr='URI' value='rows.json'/>"));
        Files.writeString(folder.resolve("broken.rsd"), "<");
        assertThat(new Rig().set("location=" + folder).problems()).contains("broken.rsd, line 1");
        assertThat(new Rig().set("location=" + folder, "tables=T").ids()).containsExactly(1L);
        assertThat(new Rig().set("location=" + folder.resolve("t.rsd")).ids()).containsExactly(1L);
    }

    @Test
    void tablesCannotShareATopicByAccident() {
        Rig two = Rig.table(URL, "id", "table.a.b.uri=" + URL, "table.a.b.rsd=" + Rig.rsd("id", ""));
        assertThat(two.problems()).isEmpty();
        assertThat(two.set("table.a_b.uri=" + URL, "table.a_b.rsd=" + Rig.rsd("id", ""))
                        .problems())
                .contains("would share the topic");
        assertThat(two.set("topic=one").problems()).contains("several tables");
    }

    @Test
    void aMistakeGoesOnItsKeyAsTheUserSpelledIt(@TempDir Path profile) throws IOException {
        Files.writeString(profile.resolve("Orders.rsd"), Rig.rsd("id:long", ""));
        Rig rig = new Rig().set("location=" + profile, "uri=http://127.0.0.1:1/", "table.ORDERS.parent=none");
        assertThat(rig.problems()).startsWith("table.ORDERS.parent: ");
    }
}
