package io.rowtap.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormattersTest {
    private static final Scope SCOPE = new Scope() {
        private final Map<String, String> values =
                Map.of("s", "a-b c", "n", "9007199254740993", "name", "s", "t", "2024-03-01T08:05:09Z", "e", "");

        @Override
        public Text find(String name) {
            return values.containsKey(name) ? Text.of(values.get(name), Text.Origin.RESPONSE) : null;
        }

        @Override
        public Clock clock() {
            return Clock.fixed(Instant.parse("2024-12-31T23:30:00Z"), ZoneId.of("Europe/Oslo"));
        }
    };

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            \\[s] [1,2] [[name]]                                  => [s] [1,2] a-b c
            [x | def('1') | add] [e | def(2)][e | empty(3)]       => 2 3
            [s | replace('-','\\[') | toupper]                    => A[B C
            [s | split('-', 2)] [s | substring(2,1)] [s|find('b')] => b c b 2
            [s | contains('[e]b', 'yes', 'no')] [s|endswith(x)]   => yes false
            [s | regexmatch('\\w', 1)] [s | regexreplace('(\\w) ', '$1$1')] => b a-bbc
            [s | urlencode] [s | base64encode] [e | md5hash(false)] => a-b%20c YS1iIGM= d41d8cd98f00b204e9800998ecf8427e
            [n | add(1)] [n | modulus(10) | div(2)] [n|isgreater(5)] => 9007199254740994 1.5 true
            [x | def(2.345) | round(2)] [x|def(2)|pow(10)|isbetween(1,1024)] => 2.35 true
            [now()] [x | utcnow('yyyyMMdd')]                      => 2025-01-01T00:30:00+01:00 20241231
            [t | todate('dd MMM yy h:mm tt, ddd')]                => 01 Mar 24 9:05 AM, Fri
            [t | todate('yyyy-MM-ddTHH:mm:ss.fffZ')]              => 2024-03-01T08:05:09.000Z
            [t | dateadd('day', -1, 's')] [t | toutc('r')]        => 2024-02-29T09:05:09 Fri, 01 Mar 2024 08:05:09 GMT
            [x | def('03/04/2024') | todate('d', 'dd/MM/yyyy')]   => 4/3/2024
            [x | def('2024-03-04 09:30') | todate('s', 'yyyy-MM-dd hh:mm')] => 2024-03-04T09:30:00
            [x | def('2024-03-04 9:30 PM') | todate('s', 'yyyy-MM-dd h:mm tt')] => 2024-03-04T21:30:00
            [t | datediff('day', '2024-03-11')] [t | dayofweek] [t | isleap] => 9 Friday true
            [t | tofiletime | fromfiletime('u')]                  => 2024-03-01 08:05:09Z
            """)
    void formats(String source, String expected) {
        assertThat(Interpolation.parse(source).evaluate(SCOPE)).hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            [s | tolowr]                   => Did you mean tolower?
            [s | split('-')]               => takes 2 arguments
            [s | def('x'                   => lacks a closing )
            [nothing]                      => nothing has no value
            [s | add(1)]                   => 'a-b c' is not a number
            [s | match('(?=a)')]           => no lookaround
            [s | match('((a{99}){999}){999}')] => too large
            """)
    void refuses(String source, String message) {
        assertThatThrownBy(() -> Interpolation.parse(source).evaluate(SCOPE)).hasMessageContaining(message);
    }

    @Test
    @Timeout(60)
    void aPatternThatWouldBacktrackForEverEnds() {
        assertThat(Patterns.regex("(a+)+b").matches("a".repeat(100_000))).isFalse();
    }
}
