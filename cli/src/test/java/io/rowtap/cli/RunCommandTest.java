package io.rowtap.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunCommandTest extends CommandFixture {
    @Test
    void runRefusesAMistakeBeforeItStartsKafka() {
        Result result = rowtap("run", DEMO, "table.orders.pol.interval.ms=5");

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains("poll.interval.ms");
    }

    @Test
    void runRefusesAnUnresolvedReferenceInTheClientConfig() throws IOException {
        Path client = write("client.properties", "sasl.jaas.config=Module required password=\"${env:UNSET_BY_ALL}\";");
        String address = api.url().replace("http://", "");

        assertThat(rowtap("run", DEMO, atApi, "--bootstrap-server", address, "--client-config", client.toString())
                        .failed())
                .contains("sasl.jaas.config: the provider env has given no value for UNSET_BY_ALL");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            password                             | ${env:UNSET_BY_ALL}     | env has given no value for UNSET_BY_ALL
            value.converter.basic.auth.user.info | ann:${env:UNSET_BY_ALL} | env has given no value for UNSET_BY_ALL
            """)
    void anUnresolvedReferenceIsNamed(String key, String value, String message) {
        assertNamesUnresolvedReference("run", key, value, message);
    }
}
