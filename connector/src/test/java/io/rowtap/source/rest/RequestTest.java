package io.rowtap.source.rest;

import static io.rowtap.FakeApi.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.FakeApi;
import io.rowtap.engine.Rig;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestTest {
    private static final String AWKWARD = "a&b=c \"d\" <e>/+%41#é";

    @AutoClose
    final FakeApi api = new FakeApi().always("[]");

    private FakeApi.Asked send(String path, String... settings) {
        Rig.table(api.url() + path, "id", "input.v=" + AWKWARD).set(settings).run();
        return api.last();
    }

    @Test
    void aValueStaysOneValueInAUrl() {
        FakeApi.Asked asked = send("/{{input.v}}/x?q={{input.v}}&raw=a b", "request.param.p={{input.v}}");
        assertThat(asked.url().pathSegments()).containsExactly(AWKWARD, "x");
        assertThat(List.of(asked.param("q"), asked.param("p"), asked.param("raw")))
                .containsExactly(AWKWARD, AWKWARD, "a b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"a":"{{input.v}}","n":{{input.n}}} | application/json | {"a":"a&b=c \\"d\\" <e>/+%41#é","n":7}
            {"a":{{input.v}}}                   | application/json | {"a":"a&b=c \\"d\\" <e>/+%41#é"}
            <a>{{input.v}}</a>                  | text/xml         | <a>a&amp;b=c &quot;d&quot; &lt;e&gt;/+%41#é</a>
            a={{input.v}}                       | application/x-www-form-urlencoded | a=a%26b%3Dc%20%22d%22%20%3Ce%3E%2F%2B%2541%23%C3%A9
            """)
    void aValueIsEscapedForItsBody(String data, String type, String expected) {
        FakeApi.Asked asked = send("/", "method=post", "data=" + data, "input.n=7");
        assertThat(asked.body()).isEqualTo(expected);
        assertThat(asked.header("Content-Type")).startsWith(type);
    }

    @Test
    void aQuotedBraceBracketOrDollarSignStandsForItself() {
        FakeApi.Asked asked =
                send("/", "method=post", "data=a={{'{'}}{b}}{{'$'}}{{'['}}{{']'}}{{'c'}}{{input.n}}", "input.n=7");
        assertThat(asked.body()).isEqualTo("a={{b}}$[]{{'c'}}7");
    }

    @Test
    void aValueCannotAddAHeaderOrClimbAPath() {
        assertThat(Rig.table(api.url(), "id", "request.header.A={{input.v}}", "input.v=a\r\nB: c")
                        .failure())
                .contains("header A has a line break");
        assertThat(Rig.table(api.url() + "/a/{{input.v}}/b", "id", "input.v=..").problems())
                .contains("cannot be sent as a step");
        assertThat(api.requests).isEmpty();
    }

    @Test
    void anRsdExpressionIsTextWhereAValueStandsAndStructureElsewhere() {
        Rig.script(
                        "id",
                        """
                <api:set attr="URI" value="[_connection.base]/[_input.path]?q=[_input.q][_input.more]"/>
                <api:set attr="method" value="POST"/><api:set attr="data" value='{"q":"[_input.q]","in":[_input.list],"x":[1]}'/>""",
                        "connection.base=" + api.url(),
                        "input.path=a/b",
                        "input.q=\"x\" & y+z%21",
                        "input.more=&n=2",
                        "input.list=[1,2]")
                .run();
        assertThat(api.last().url().toString()).endsWith("/a/b?q=%22x%22%20%26%20y%2Bz%21&n=2");
        assertThat(api.last().body()).isEqualTo(json("{'q':'\\'x\\' & y+z%%21','in':[1,2],'x':[1]}"));
    }

    @Test
    void gzipIsUndone() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write("[{\"id\":1}]".getBytes(UTF_8));
        }
        api.always(new FakeApi.Answer(200, packed.toByteArray()).header("Content-Encoding", "gzip"));
        assertThat(Rig.table(api.url(), "id:long", "request.header.Accept-Encoding=gzip, br")
                        .ids())
                .containsExactly(1L);
    }

    @Test
    void onlyA307Or308KeepsThePost() {
        for (int status : new int[] {302, 307}) {
            api.answer(asked ->
                    asked.path().equals("/") ? FakeApi.status(status, "").header("Location", "/new") : "[]");
            assertThat(send("/", "method=POST", "data={}").method()).isEqualTo(status == 307 ? "POST" : "GET");
        }
    }
}
