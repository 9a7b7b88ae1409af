package io.rowtap.cli.draft;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import io.rowtap.preview.Preview;
import io.rowtap.storage.FileRoots;
import io.rowtap.text.Escaping;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import okhttp3.HttpUrl;
import okio.ByteString;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RsdSecretsTest {
    private static ShareableRsd asProposed(String text) {
        RsdDocument document = new RsdDocument(text);
        return ShareableRsd.of(
                "t",
                document,
                RsdSecrets.literals(document).stream().filter(Literal::proposed).toList());
    }

    private static RsdDocument hide(String text, String secret) {
        return RsdSecrets.hide(
                new RsdDocument(text),
                Literal.known("s", secret),
                (name, value) -> value.equals(secret) ? "s" : "other");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', nullValues = "none", textBlock = """
            <set attr="URI" value="http://h/?projectKey=SHOP&code=open&author=me"/> => none
            <set attr="URI" value="mongodb://h/db?authSource=admin"/> => none
            <input name="sort_key" default="name"/> => none
            <set attr="URI" value="http://h/?code=a1B2c3D4e5F6g7H8i9"/> => a1B2c3D4e5F6g7H8i9
            <set attr="URI" value="http://h/?api_key=it's a%20tail&amp;x=1"/> => it's a tail
            <set attr="URI" value="http://h/?token=[login.token]&amp;key={{input.key}}"/> => none
            <set attr="URI" value="sftp://ann:p%40ss@h/a.csv"/> => p%40ss
            <set attr="Password" value="a{{b}}c"/> => a{{b}}c
            <set attr="Password" value="a\\[_b"/> => a[_b
            <set attr="Password" value="pa[ss]word"/> => pa[ss]word
            <set attr="Password" value="[login.secret]"/> => none
            <set attr="Password" value="pin[_input.code]"/> => none
            <setc attr="Password" value="[hush]"></setc> => [hush]
            <api:set attr="Password">hush</api:set> => hush
            <set attr="User" value="sk_42"/><set attr="Password" value="X"/> => sk_42,X
            <set attr="User" value="ann"/><set attr="Password" value="hush"/> => hush
            <set attr="data" value='{"api_key":123456,"page":1}'/> => 123456
            <set attr="data" value='{"api_keys":\\["k9-hush",4711471147],"ids":\\[1]}'/> => k9-hush,4711471147
            <!-- <set attr="Password" value="YOURS"/> --> => none
            <set attr="data" value='{"token":"a\\"b c"}'/> => a"b c
            <set attr="data" value='{"inner":"{\\"token\\":\\"hush\\"}"}'/> => hush
            <set attr="data"><![CDATA[<a><pwd>hush</pwd></a>]]></set> => hush
            <api:set attr="data"><a><pwd>hush</pwd></a></api:set> => hush
            <set attr="data" value="--b&#13;&#10;Content-Disposition: form-data; name=&quot;token&quot;&#13;&#10;&#13;&#10;hush&#13;&#10;--b--"/> => hush
            <set attr="Header:Name#1" value="Authorization"/><set attr="Header:Value#1" value="Bearer hush"/> => hush
            <set attr="CustomHeaders" value="X-Api-Key: hush"/><broken => hush
            <input name="api_key" default="hush"/> => hush
            """)
    void whatIsProposedLeavesAndNothingElseChanges(String tags, String expected) {
        String text = "<script>" + tags + "</script>";
        RsdDocument document = new RsdDocument(text);
        List<Literal> proposed =
                RsdSecrets.literals(document).stream().filter(Literal::proposed).toList();
        assertThat(proposed)
                .extracting(Literal::value)
                .containsExactly(expected == null ? new String[0] : expected.split(",", -1));
        for (Literal secret : proposed) {
            document = RsdSecrets.hide(document, secret, (name, value) -> "s");
            assertThat(new SecretForms(secret.value()).offsetsIn(document.text()))
                    .isEmpty();
        }
        assertThat(document.text().contains("connection.s")).isEqualTo(expected != null);
    }

    @Test
    void aShortSecretLeavesOnlyUnderItsOwnName() {
        assertThat(hide("<set attr='URI' value='http://h/open?s=open&amp;state=open'/><attr name='open'/>", "open")
                        .text())
                .isEqualTo(
                        "<set attr='URI' value=\"http://h/open?s=[_connection.s]&amp;state=open\"/><attr name='open'/>");
    }

    @Test
    void aWordThatIsAPasswordStaysAStepOfAUrl() {
        assertThat(hide(
                                "<set attr='URI' value='http://h/products'/><set attr='Password' value='products'/>",
                                "products")
                        .text())
                .isEqualTo(
                        "<set attr='URI' value='http://h/products'/><set attr='Password' value=\"[_connection.s]\"/>");
    }

    @Test
    void aSecretThatCannotBeReferredToIsRefused() {
        RsdDocument commented = new RsdDocument(
                "<script>\n<!-- " + ByteString.encodeUtf8("me:k3y-k3y-k3y").base64() + " --></script>");
        assertThatThrownBy(() ->
                        RsdSecrets.checkNotGained(new RsdDocument(""), commented, Literal.known("key", "k3y-k3y-k3y")))
                .hasMessageContaining("Line 2")
                .hasMessageNotContaining("k3y");
        RsdSecrets.checkNotGained(commented, commented, Literal.known("key", "k3y-k3y-k3y"));
    }

    @Test
    void aPasswordIsNotThatOfOtherTables() {
        assertThat(asProposed("<script><set attr='Password' value='hush'/></script>")
                        .connections())
                .containsOnlyKeys("t_password");
    }

    /** The table must send the same with its secrets taken out as it did with them. */
    @Test
    void anySecretLeavesEveryPlaceAndArrivesAsBefore() throws IOException {
        Random random = new Random(24);
        List<String> pieces = List.of(
                "a", "Z9", "\"", "'", " x", "&", "<", "\\", "/", "+", "%41", "[_", "x]", "{1", "=", "?", "#", "é");
        List<String> asked = new CopyOnWriteArrayList<>();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                HttpUrl url = HttpUrl.get("http://h" + exchange.getRequestURI());
                asked.add(url.queryParameter("q")
                        + exchange.getRequestHeaders().get("X-Echo")
                        + exchange.getRequestHeaders().get("X-Basic")
                        + new ObjectMapper().readTree(exchange.getRequestBody()));
                exchange.sendResponseHeaders(204, -1);
            }
        });
        server.start();
        try {
            for (int round = 0; round < 60; round++) {
                String secret = "k3yk3yk3y"
                        + random.ints(4, 0, pieces.size()).mapToObj(pieces::get).collect(joining()) + "end";
                String inner = "{\"t\":\"" + Escaping.json(secret) + "\"}";
                RsdDocument inClear = RsdDocument.of(
                        "t",
                        List.of(),
                        Map.of(
                                "uri",
                                        "http://127.0.0.1:"
                                                + server.getAddress().getPort() + "/?q=" + Escaping.percent(secret),
                                "method", "POST",
                                "request.header.X-Echo", "Token " + secret,
                                "request.header.X-Basic",
                                        ByteString.encodeUtf8("me:" + secret).base64(),
                                "data", "{\"a\":" + inner + ",\"b\":\"" + Escaping.json(inner) + "\"}"));

                ShareableRsd shared = ShareableRsd.of("t", inClear, List.of(Literal.known("key", secret)));
                assertThat(shared.document().text()).doesNotContain("k3y");
                asked.clear();
                read(inClear, Map.of());
                read(shared.document(), shared.connections());
                assertThat(asked.get(1)).as(secret).isEqualTo(asked.get(0));
            }
        } finally {
            server.stop(0);
        }
    }

    private static void read(RsdDocument table, Map<String, Literal> connections) {
        Map<String, String> config = new HashMap<>(Map.of("table.t.rsd", table.text()));
        connections.forEach((name, secret) -> config.put("connection." + name, secret.value()));
        Preview preview = new Preview(config, FileRoots.ofThisProcess());
        preview.read(preview.plan().tables().get(0), 1, row -> {});
    }
}
