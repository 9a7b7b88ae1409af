package io.rowtap.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class LintCommandTest extends CommandFixture {
    @Test
    void lintPassesTheSampleConfigs() {
        assertThat(rowtap("lint", DEMO).succeeded()).contains("shop.orders", "shop.products", "No errors.");
        assertThat(rowtap("lint", "../config/quickstart.json").succeeded()).contains("quickstart.orders");
    }

    @Test
    void lintNamesFileAndLine() throws IOException {
        write("boats.rsd", BOATS.replace("<api:push/>", "<api:push/><api:pusj/>"));

        Result result = rowtap("lint", folder.toString(), "uri=" + api.url());

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out()).containsSubsequence("error: ", "boats.rsd", "line 6", "pusj", "1 error.");
    }

    @Test
    void missingSourceIsOneLine() {
        Result result = rowtap("lint", folder.resolve("nowhere").toString());

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains("nowhere does not exist").hasLineCount(1);
    }
}
