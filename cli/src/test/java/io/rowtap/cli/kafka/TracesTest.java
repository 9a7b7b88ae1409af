package io.rowtap.cli.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.apache.kafka.connect.errors.ConnectException;
import org.junit.jupiter.api.Test;

class TracesTest {
    @Test
    void keepsEveryLineOfTheMessageAndNoFrame() {
        Exception failure = new ConnectException("Table boats: refused.\nSet uri.", new IOException("refused"));

        assertThat(Traces.message(trace(failure))).isEqualTo("Table boats: refused.\nSet uri.");
    }

    @Test
    void addsACauseThatSaysMore() {
        Exception failure = new ConnectException("Tolerance exceeded", new ConnectException(new IOException("No id")));

        assertThat(Traces.message(trace(failure))).isEqualTo("Tolerance exceeded\nCaused by: No id");
    }

    private static String trace(Exception failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString();
    }
}
