package io.rowtap.cli.draft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SpecDownloadTest {
    @AutoClose
    final WireServer server = new WireServer();

    @Test
    void aSpecIsLoadedFromItsUrl() throws IOException {
        server.answers = request -> "{\"openapi\": \"3.0.0\", \"paths\": {\"/boats\": {\"get\": {}}}}";
        assertThat(ApiSpec.load(server.url()).operations())
                .extracting(ApiSpec.ReadOperation::name)
                .containsExactly("boats");
    }

    @Test
    void aSilentServerIsGivenUpOn() {
        server.answers = request -> null;
        assertThatThrownBy(() -> SpecDownload.text(HttpUrl.get(server.url()), Duration.ofSeconds(1)))
                .hasMessageContaining("has not sent the spec within 1 s");
    }

    @Test
    void anInterruptEndsTheDownloadAndItsConnection() {
        server.answers = request -> null;
        FutureTask<ApiSpec> load = new FutureTask<>(() -> ApiSpec.load(server.url()));
        Thread thread = new Thread(load);
        thread.start();
        await().until(() -> !server.requests.isEmpty());
        thread.interrupt();
        assertThatThrownBy(load::get)
                .hasCauseInstanceOf(InterruptedIOException.class)
                .hasMessageContaining("cancelled");
        await().until(() -> !server.abandoned.isEmpty());
    }
}
