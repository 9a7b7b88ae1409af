package io.rowtap.row;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtap.text.Dates;
import io.rowtap.token.Cell;
import io.rowtap.token.Kind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConversionsTest {
    private static final Conversions BERLIN =
            new Conversions(ZoneId.of("Europe/Berlin"), Dates.Order.UNKNOWN, Set.of());

    private static Object convert(String type, Kind kind, String text) throws ConversionException {
        return BERLIN.convert(ColumnType.named(type).orElseThrow(), new Cell(kind, text));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            long     | NUMBER | 9007199254740993                 | 9007199254740993
            long     | NUMBER | 5.0                              | 5
            long     | NUMBER | 1e3                              | 1000
            long     | STRING | 1,234                            | 1234
            long     | STRING | ''                               |
            double   | NUMBER | 0.10000000000000001              | 0.1
            double   | NUMBER | 0.30000000000000004              | 0.30000000000000004
            double   | STRING | $1,234.50                        | 1234.5
            double   | STRING | (12.5)                           | -12.5
            double   | STRING | 12%                              | 0.12
            decimal(5,2) | NUMBER | 1.500                        | 1.50
            boolean  | STRING | YES                              | true
            boolean  | NUMBER | 0                                | false
            date     | STRING | 2024-03-01T00:00:00+09:00        | 2024-03-01
            date     | STRING | 20240301                         | 2024-03-01
            date     | STRING | 1 Mar 2024                       | 2024-03-01
            date     | STRING | March 1st, 2024                  | 2024-03-01
            date     | STRING | 13/03/2024                       | 2024-03-13
            date     | STRING | 3/13/2024                        | 2024-03-13
            date     | STRING | 01.03.2024                       | 2024-03-01
            time     | STRING | 1:05 pm                          | 13:05
            datetime | STRING | 2024-03-01T10:00:00.123456+0200  | 2024-03-01T08:00:00.123456Z
            datetime | STRING | 2024-03-01 10:00:00+02           | 2024-03-01T08:00:00Z
            datetime | STRING | 2024-03-01 10:00:00 -0500        | 2024-03-01T15:00:00Z
            datetime | STRING | 2024-03-01T10:00                 | 2024-03-01T09:00:00Z
            datetime | STRING | 2024-03-01                       | 2024-02-29T23:00:00Z
            datetime | STRING | 20240301T080000Z                 | 2024-03-01T08:00:00Z
            datetime | STRING | 2024-03-01T17:00+09:00[Asia/Tokyo] | 2024-03-01T08:00:00Z
            datetime | STRING | 2024-03-01 08:00:00 +0000 UTC    | 2024-03-01T08:00:00Z
            datetime | STRING | Fri, 01 Mar 2024 03:00:00 EST    | 2024-03-01T08:00:00Z
            datetime | STRING | Fri Mar 01 08:00:00 +0000 2024   | 2024-03-01T08:00:00Z
            datetime | STRING | /Date(1709280000000)/            | 2024-03-01T08:00:00Z
            datetime | NUMBER | 1709280000.5                     | 2024-03-01T08:00:00.500Z
            datetime | STRING | 1709280000000                    | 2024-03-01T08:00:00Z
            datetime | NUMBER | -1                               | 1969-12-31T23:59:59Z
            """)
    void valuesGetTheirType(String type, Kind kind, String text, String expected) throws ConversionException {
        assertThat(Objects.toString(convert(type, kind, text), null)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            long         | NUMBER | 0.25                     | fraction
            long         | NUMBER | 9223372036854775808      | 64 bits
            long         | NUMBER | 1e9999                   | not a number
            long         | STRING | 1,5                      | not a number
            long         | ARRAY  | [1]                      | list
            double       | NUMBER | 9007199254740993         | lose digits
            double       | NUMBER | 1e400                    | lose digits
            double       | NUMBER | 1e-400                   | lose digits
            decimal(5,2) | NUMBER | 1.234                    | 2 decimals
            decimal(5,2) | NUMBER | 1234                     | 3 digits before
            boolean      | NUMBER | 2                        | neither
            date         | STRING | 2024-03-01T10:00:00Z     | time of day
            date         | STRING | 03/04/2024               | date.order
            date         | STRING | 2024-02-30               | not a date
            datetime     | STRING | 2024                     | not a date
            datetime     | STRING | 2024-03-01T17:00:00[Asia/Tokyo] | not a date
            datetime     | NUMBER | 1709280000000000         | year 9999
            """)
    void nothingIsRoundedToFit(String type, Kind kind, String text, String reason) {
        assertThatThrownBy(() -> convert(type, kind, text))
                .isInstanceOf(ConversionException.class)
                .hasMessageContaining(reason);
    }

    @Property(seed = "1")
    void anyDoubleThatASourcePrintsFitsADouble(@ForAll long bits) throws ConversionException {
        double number = Double.longBitsToDouble(bits * 0x9E3779B97F4A7C15L);
        Assume.that(Double.isFinite(number) && number != 0);
        assertThat(convert("double", Kind.NUMBER, Conversions.cell(number).text()))
                .isEqualTo(number);
        assertThat(convert(
                        "double",
                        Kind.NUMBER,
                        new BigDecimal(number).round(new MathContext(17)).toString()))
                .isEqualTo(number);
    }

    @Property(seed = "1")
    void anyIsoTimeIsReadExactly(@ForAll int seconds, @ForAll short fraction, @ForAll byte quarterHours)
            throws ConversionException {
        OffsetDateTime time = Instant.ofEpochSecond(seconds, fraction * 1001L)
                .atOffset(ZoneOffset.ofTotalSeconds(quarterHours / 4 * 900));
        assertThat(convert("datetime", Kind.STRING, time.toString())).isEqualTo(time.toInstant());
    }

    @Test
    void fieldNamesAreLegalAndDistinct() {
        assertThat(FieldNames.of(List.of("a.b", "a_b", "A b", "1st", "名前", ""), false))
                .containsExactly("a_b", "a_b_2", "A_b_3", "_1st", "名前", "_");
        assertThat(FieldNames.of(List.of("empId", "HTTPStatus", "Unit Price ($)", "userIDs"), true))
                .containsExactly("emp_id", "http_status", "unit_price", "user_ids");
    }
}
