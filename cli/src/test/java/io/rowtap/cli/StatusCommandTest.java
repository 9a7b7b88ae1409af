package io.rowtap.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StatusCommandTest extends CommandFixture {
    @Test
    void statusRefusesWhatIsNotConnectOrCannotGetIn() throws IOException {
        HttpServer server = serve(Map.of("/connectors?expand=info", "<html>Sign in</html>"));
        String url = urlOf(server);
        try {
            assertThat(rowtap("status", "--connect", url).failed()).contains("does not answer as Connect's REST API");
            assertThat(rowtap("status", "--connect", url.replace("//", "//ann:${env:PASSWORD}@"))
                            .failed())
                    .contains("takes no reference", "ROWTAP_CONNECT_PASSWORD");
            assertThat(rowtap(
                                    "status",
                                    "--connect",
                                    url,
                                    "--cacert",
                                    write("ca.pem", "none").toString())
                            .failed())
                    .contains("ca.pem is not a PEM file");
        } finally {
            server.stop(0);
        }
    }
}
