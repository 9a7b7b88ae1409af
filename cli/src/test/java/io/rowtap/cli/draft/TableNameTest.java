package io.rowtap.cli.draft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtap.RowtapException;
import io.rowtap.plan.Plan;
import io.rowtap.settings.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableNameTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            https://example.com/v1/orders.json?a=b  | orders
            https://example.com/                    | rows
            s3://bucket/orders/*.csv                | orders
            売上.csv                                | 売上
            file:///data/%E5%A3%B2%E4%B8%8A.csv     | 売上
            Bob's data.csv                          | Bobs_data
            Bob’s data.csv                          | Bobs_data
            cafe\u0301.csv                          | café
            बिक्री.csv                              | बिक्री
            a,b.csv                                 | a_b
            """)
    void aNameIsReadable(String uri, String name) {
        assertThat(TableName.of(uri)).isEqualTo(name);
    }

    @Test
    void differentFilesGetTablesAndTopicsOfTheirOwn() {
        List<String> names = new ArrayList<>();
        String stem = "売".repeat(70);
        for (String file : List.of(
                "売上", "仕入", "売上 q1", "仕入 q1", "продажи", "😀", "🙂", "-a", "Bob's data", stem + "上", stem + "下")) {
            String name = TableName.checked(TableName.of(file + ".csv"), names);
            names.add(name);
        }
        Map<String, String> config = new HashMap<>(Map.of("name", "c", "tables", String.join(",", names)));
        names.forEach(name -> config.put(TableName.key(name, "uri"), "http://127.0.0.1/"));
        Plan plan = Plan.of(config);
        assertThat(plan.problems()).isEmpty();
        assertThat(plan.tables().stream().map(table -> Type.topic(table.topics().of(table.name()))))
                .hasSameSizeAs(names)
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ' '           | needs a name
            a,b           | as in a_b
            ../a          | "." cannot stand there
            orders.detail | as in orders_detail
            a#1           | "#" cannot stand there
            -a            | as in _a
            sys_user      | Start it with another word
            ORDERS        | there is a table orders
            order lines   | share a topic with order_lines
            """)
    void aNameThatWouldBreakAProfileIsRefused(String typed, String message) {
        assertThatThrownBy(() -> TableName.checked(typed, List.of("orders", "order_lines")))
                .isInstanceOf(RowtapException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aTypedNameLosesOnlyTheSpacesAroundIt() {
        assertThat(TableName.checked(" Order lines-2 ", List.of("orders"))).isEqualTo("Order lines-2");
        assertThatThrownBy(() -> TableName.checked("a".repeat(250), List.of())).hasMessageContaining("too long");
    }
}
