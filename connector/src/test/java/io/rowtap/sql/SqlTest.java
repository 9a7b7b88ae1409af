package io.rowtap.sql;

import static io.rowtap.FakeApi.json;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.FakeApi;
import io.rowtap.engine.Rig;
import io.rowtap.row.Column;
import io.rowtap.row.ColumnType;
import io.rowtap.row.Conversions;
import io.rowtap.row.Layout;
import io.rowtap.row.Row;
import io.rowtap.settings.Settings;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlTest {
    private static final String COLUMNS = "id:long* a:long b:long d:decimal(10,2) s at:datetime";

    @AutoClose
    final FakeApi api = new FakeApi()
            .always(json("[{'id':1,'a':7,'d':1.25,'s':'Åse','at':'2024-03-31T22:30:00Z'},{'id':2,'a':0}]"));

    private Rig table(String... settings) {
        return Rig.table(api.url(), COLUMNS).set(settings);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            a / 2                                   => 3
            TRIM(TRAILING ' a ')                    => ' a'
            TRIM(LEADING ' a ')                     => 'a '
            TRIM(BOTH ' a ')                        => 'a'
            TRIM(LEADING FROM ' a ')                => 'a '
            SUBSTRING(s FROM 2 FOR 1)               => 's'
            SUBSTRING(s FROM 2)                     => 'se'
            a * d                                   => 8.75
            CAST(d AS DECIMAL(5,1))                 => 1.3
            CAST(a AS VARCHAR(9)) + [s] || "id"     => '7Åse1'
            CAST(at AS DATE)                        => '2024-04-01'
            DATEADD(month, -1, at)                  => '2024-02-29T23:30:00Z'
            DATEDIFF('day', '2024-03-30', t.at)     => 2
            EXTRACT(HOUR FROM at) + YEAR(at)        => 2024
            at > DATE '2024-04-01'                  => true
            """)
    void evaluates(String expression, String expected) {
        assertThat(table("time.zone=Europe/Oslo", "query=SELECT TOP 1 " + expression + " AS v FROM [T];")
                        .run())
                .containsExactly("{'v':" + expected + "}");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            SELECT * FROM t JOIN u ON 1 = 1        => JOIN is for a whole result
            SELECT * FROM t ORDER BY a             => ORDER BY is for a whole result
            SELECT a FROM t WHERE s > '${last}'    => not filled in
            SELECT SKIP 1 a FROM t                 => would pass over
            SELECT a FROM t LIMIT 1 BY a           => would pass over
            SELECT a FROM t TABLESAMPLE SYSTEM (1) => would pass over
            SELECT a FROM t FETCH FIRST 50 PERCENT ROWS ONLY => a number of rows
            SELECT TRIM(LEADING 'x' FROM s) FROM t => cannot work out
            SELECT a FROM t WHERE s LIKE 'a' ESCAPE s => cannot work out
            SELECT a FROM t WHERE a BETWEEN SYMMETRIC 9 AND 1 => cannot work out
            SELECT CAST(s AS DATE FORMAT 'DD-MM') FROM t => cannot work out
            SELECT MAX(a) FROM t                   => downstream
            SELECT * FROM t UNION SELECT * FROM t  => one SELECT
            SELECT * FROM u                        => FROM t
            SELECT idd FROM t                      => no column idd
            SELECT a FROM t WHERE at > 'soon'      => 'soon' is not a datetime
            SELECT a, FROM                         => not valid SQL
            """)
    void refuses(String sql, String message) {
        assertThat(table("query=" + sql).problems()).startsWith("query: ").contains(message);
    }

    @Test
    void aRowThatCannotBeWorkedOutIsBad() {
        assertThat(table("query=SELECT 1 / a FROM t").failure()).contains("row 2", "divides by zero");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            'w4VzZT8/Pn4='                        => 'Åse??>~'
            'w4VzZT8_Pn4'                         => 'Åse??>~'
            'Pj4-'                                => '>>>'
            ''                                    => ''
            NULL                                  => null
            """)
    void base64IsDecodedInEitherAlphabet(String text, String expected) {
        assertThat(table("query=SELECT TOP 1 FROM_BASE64(" + text + ") AS v FROM t")
                        .run())
                .containsExactly("{'v':" + expected + "}");
    }

    @Test
    void base64MayBeInLines() {
        api.always(json("[{'id':1,'s':'w4Vz\\r\\nZQ==\\n'}]"));
        assertThat(table("query=SELECT from_base64(s) AS v FROM t").run()).containsExactly("{'v':'Åse'}");
    }

    @ParameterizedTest
    @CsvSource({"a b!,is not base64", "QUJDR,is not base64", "QQ==QQ==,is not base64", "/w==,bytes that are not UTF-8"})
    void whatIsNoTextInBase64IsABadRow(String text, String cause) {
        api.always(json("[{'id':1,'s':'%s'}]", text));
        assertThat(table("query=SELECT FROM_BASE64(s) FROM t").failure()).contains("row 1", text, cause);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            x = x                        => false => true     => true
            x <> x                       => true  => false    => false
            x > 1.5                      => false => true     => false
            1 >= x                       => false => false    => true
            x BETWEEN 0 AND 1            => false => false    => false
            x NOT IN (0, 1)              => true  => true     => true
            x > ?                        => false => true     => false
            ? >= x                       => false => false    => true
            NULLIF(x, x)                 => NaN   => null     => null
            -x + 1                       => NaN   => -Infinity => Infinity
            x - x                        => NaN   => NaN      => NaN
            x * 0                        => NaN   => NaN      => NaN
            1 / ABS(x)                   => NaN   => 0.0      => 0.0
            MOD(x, 2)                    => NaN   => NaN      => NaN
            ROUND(x, 2)                  => NaN   => Infinity => -Infinity
            FLOOR(CEILING(x))            => NaN   => Infinity => -Infinity
            CAST(x AS DOUBLE)            => NaN   => Infinity => -Infinity
            CAST(x AS VARCHAR) || '!'    => NaN!  => Infinity! => -Infinity!
            """)
    void doublesThatAreNotFiniteFollowIeee(String expression, String ofNaN, String ofInfinity, String ofNegative) {
        assertThat(ofNotFinite(expression))
                .allSatisfy(row -> assertThat(row.problem()).isNull())
                .extracting(row -> String.valueOf(row.get(0)))
                .containsExactly(ofNaN, ofInfinity, ofNegative);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            CAST(x AS BIGINT)            => only a double can hold
            CAST(x AS DECIMAL(9,2))      => only a double can hold
            CAST(x AS BOOLEAN)           => is not a boolean
            CAST(x AS DATE)              => is not a datetime
            CAST(x AS TIME)              => is not a time
            LEFT('a', x)                 => is not a long
            ROUND(1.5, x)                => is not a long
            x / 0                        => divides by zero
            x + CAST(1e308 AS DOUBLE) * 9 => overflow
            """)
    void aDoubleThatHasNoResultIsABadRow(String expression, String cause) {
        assertThat(ofNotFinite(expression))
                .allSatisfy(row -> assertThat(row.problem()).contains(cause));
    }

    /** The results for an x of NaN, infinity and minus infinity, under a mark of 5. */
    private static List<Row> ofNotFinite(String expression) {
        Settings settings = Settings.of(Map.of("update.query", "SELECT " + expression + " AS v FROM t"));
        Select select = new Select(settings, SqlSettings.UPDATE_QUERY, "t", name -> false, true);
        Layout layout = new Layout("t", List.of(new Column("x", ColumnType.of(ColumnType.Base.DOUBLE))));
        Moment moment = new Moment(BigDecimal.valueOf(5), () -> Instant.EPOCH);
        return Stream.of(Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY)
                .map(x -> select.apply(Row.made(layout, new Object[] {x}, false, "a row"), moment))
                .toList();
    }

    @Test
    void aNameMayHaveDots() {
        assertThat(Rig.table(
                                api.url(),
                                "x.y:long=a",
                                "query=SELECT [x.y] + \"x.y\" + x.y + u.[x.y] AS n FROM t u WHERE [x.y] = 7")
                        .run())
                .containsExactly("{'n':28}");
    }

    @Test
    void theKeyStaysIfItIsSelected() {
        assertThat(table("query=SELECT id AS n, a FROM t")
                        .plan()
                        .tables()
                        .get(0)
                        .columns())
                .extracting(Column::key)
                .containsExactly(true, false);
    }

    @Test
    void anUpdateQueryAloneAsksFromTheLastRun() {
        Rig rig = table(
                "update.query=SELECT id FROM t WHERE since >= ? AND port = 'a&b' AND at > ?",
                "request.param.since={{input.since | def}}",
                "request.param.port={{input.port}}");
        assertThat(rig.ids()).containsExactly(1L, 2L);
        assertThat(api.last().url().encodedQuery()).isEqualTo("port=a%26b");
        api.always(json("[{'id':3,'at':'2024-01-01'},{'id':4,'at':'2999-01-01'}]"));
        assertThat(rig.restart().ids()).containsExactly(4L);
        assertThat(Instant.parse(api.last().param("since"))).isBefore(Instant.now());
        assertThat(rig.set("query=SELECT id FROM t WHERE port = 'x' LIMIT 5").problems())
                .contains("never sent");
    }

    @Test
    void severalValuesForOneRequestAreRefused() {
        assertThat(table("request.param.s={{input.s | def('a')}}", "query=SELECT id FROM t WHERE s IN ('a', 'b')")
                        .problems())
                .contains("foreach");
    }

    /** Random statements over random rows give what H2 gives. */
    @Test
    void agreesWithARealEngine() throws SQLException {
        Random random = new Random(1);
        Generator generate = new Generator(random);
        try (Connection h2 = DriverManager.getConnection("jdbc:h2:mem:");
                Statement sql = h2.createStatement()) {
            sql.execute(
                    "CREATE TABLE t (id BIGINT PRIMARY KEY, a BIGINT, b BIGINT, d DECIMAL(10,2), s VARCHAR, at TIMESTAMP)");
            StringJoiner rows = new StringJoiner(",", "[", "]");
            for (int id = 0; id < 40; id++) {
                Object[] values = Stream.of(
                                id + "",
                                generate.whole(),
                                generate.whole(),
                                generate.decimal(),
                                generate.string(),
                                generate.time())
                        .map(value -> random.nextInt(5) == 0 ? "null" : value)
                        .toArray();
                values[0] = id;
                sql.execute("INSERT INTO t VALUES (%s, %s, %s, %s, %s, %s)".formatted(values));
                rows.add(json("{'id':%s,'a':%s,'b':%s,'d':%s,'s':%s,'at':%s}", values)
                        .replace('\'', '"'));
            }
            api.always(rows.toString());
            for (int i = 0; i < Integer.getInteger("seeds", 400); i++) {
                String query = "SELECT id, %s AS n, %s AS v FROM t WHERE %s"
                        .formatted(generate.number(3), generate.text(3), generate.condition(3));
                List<String> expected = new ArrayList<>();
                try (ResultSet result = sql.executeQuery(query + " ORDER BY id")) {
                    while (result.next()) {
                        expected.add(line(result.getLong(1), result.getBigDecimal(2), result.getString(3)));
                    }
                }
                assertThat(table("query=" + query).problems()).as(query).isEmpty();
                assertThat(table("query=" + query).runRows())
                        .as(query)
                        .extracting(row -> line(row.get(0), row.get(1), row.get(2)))
                        .isEqualTo(expected);
            }
        }
    }

    private static String line(Object... values) {
        return Stream.of(values).map(value -> Conversions.cell(value).text()).collect(joining("|"));
    }

    private record Generator(Random random) {
        String whole() {
            return String.valueOf(random.nextInt(13) - 4);
        }

        String decimal() {
            return BigDecimal.valueOf(random.nextInt(900) - 300, 2).toString();
        }

        String string() {
            return pick("''", "'a'", "'Ab'", "' ab'", "'b%a'", "'abab'");
        }

        String time() {
            return "'2024-0%d-2%d 1%d:30:00'".formatted(1 + random.nextInt(3), random.nextInt(9), random.nextInt(9));
        }

        String number(int depth) {
            return depth == 0
                    ? pick(
                            "a",
                            "b",
                            "d",
                            "(" + whole() + ")",
                            "(" + decimal() + ")",
                            "MONTH(at)",
                            "DATEDIFF(DAY, at, TIMESTAMP " + time() + ")")
                    : fill(
                            depth,
                            pick(
                                    "(N + N * N)",
                                    "(N - N)",
                                    "(a / NULLIF(b, 0))",
                                    "MOD(a, 3)",
                                    "ABS(N)",
                                    "ROUND(d, 1)",
                                    "FLOOR(N)",
                                    "COALESCE(N, N)",
                                    "LENGTH(S)",
                                    "LOCATE('b', S)",
                                    "CAST(N AS BIGINT)",
                                    "CASE WHEN C THEN N ELSE N END",
                                    "CASE a WHEN 1 THEN N END"));
        }

        String text(int depth) {
            return depth == 0
                    ? pick("s", string())
                    : fill(
                            depth,
                            pick(
                                    "UPPER(S)",
                                    "TRIM(S)",
                                    "(S || S)",
                                    "CONCAT(S, S)",
                                    "SUBSTRING(S, 2, 2)",
                                    "LEFT(S, 2)",
                                    "RIGHT(S, 3)",
                                    "REPLACE(S, 'a', 'xy')",
                                    "NULLIF(S, 'a')",
                                    "CAST(a AS VARCHAR)",
                                    "(CASE WHEN C THEN S END)"));
        }

        String condition(int depth) {
            return depth == 0
                    ? pick("a < b", "s IS NULL", "at >= " + time())
                    : fill(
                            depth,
                            pick(
                                    "(C AND C OR C)",
                                    "NOT (C)",
                                    "N = N",
                                    "N <> N",
                                    "N <= N",
                                    "S > S",
                                    "N IS NOT NULL",
                                    "N IN (1, b, 2)",
                                    "N NOT IN (0, b)",
                                    "N NOT BETWEEN N AND N",
                                    "S LIKE '%a_'",
                                    "S NOT LIKE 'b!%%' ESCAPE '!'"));
        }

        private String fill(int depth, String form) {
            return Pattern.compile("\\b[NSC]\\b").matcher(form).replaceAll(hole -> {
                int inner = random.nextInt(depth);
                return hole.group().equals("N")
                        ? number(inner)
                        : hole.group().equals("S") ? text(inner) : condition(inner);
            });
        }

        private String pick(String... options) {
            return options[random.nextInt(options.length)];
        }
    }
}
