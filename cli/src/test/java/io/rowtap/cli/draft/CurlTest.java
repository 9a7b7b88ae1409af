package io.rowtap.cli.draft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CurlTest {
    @Test
    void aBrowsersCommand() {
        assertThat(Curl.settings("""
                curl 'https://h/search?q=a' -sSL -XPOST \\
                  -H 'authorization: Bearer abc' -H "X-Note: say \\"hi\\" $HOME" -H 'If-None-Match: x' \\
                  --data-raw $'{"q":"it\\'s\\u00e9\\n"}' --compressed | jq ."""))
                .isEqualTo(Map.of(
                        "uri",
                        "https://h/search?q=a",
                        "method",
                        "POST",
                        "auth.scheme",
                        "bearer",
                        "auth.token",
                        "abc",
                        "request.header.X-Note",
                        "say \"hi\" $HOME",
                        "data",
                        "{\"q\":\"it'sé\n\"}"));
    }

    @Test
    void aManualsCommand() {
        assertThat(Curl.settings("$ curl -G https://h/v1 -u ann:pw -d limit=3 --data-urlencode 'q=a b&c'"))
                .isEqualTo(Map.of(
                        "uri",
                        "https://h/v1?limit=3&q=a+b%26c",
                        "auth.scheme",
                        "basic",
                        "user",
                        "ann",
                        "password",
                        "pw"));
    }

    @Test
    void whatCurlWouldRefuseOrMislabelIsTakenAsItIsMeant() {
        assertThat(Curl.settings("curl 'h/{id}?f[paid]=1' -d '{}' -H 'X-Empty;'"))
                .isEqualTo(Map.of("uri", "http://h/{id}?f[paid]=1", "method", "POST", "data", "{}"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "curl 'h|not closed",
                "curl h -d @body|from a file",
                "curl h -F a=@b|from a file",
                "curl h -b jar|from a file",
                "curl h --data-urlencode a@b|from a file",
                "curl h -F 'a=b;c'|--form-string",
                "curl h -F a=b -d c|Keep one kind",
                "curl h?p=[1-9]|several requests",
                "curl h/{a,b}|several requests",
                "curl h -sT a|option -T",
                "curl h --digest -u 'a:${b}'|password would be read as a reference",
                "curl -s|no URL"
            })
    void whatCannotBeCarriedOverIsNamed(String command, String message) {
        assertThatThrownBy(() -> Curl.settings(command)).hasMessageContaining(message);
    }
}
