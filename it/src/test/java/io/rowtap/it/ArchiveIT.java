package io.rowtap.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ArchiveIT {
    private static final String TOP = Build.ARCHIVE_NAME + "/";

    @AutoClose
    private final ZipFile archive = new ZipFile(Build.ARCHIVE.toFile());

    ArchiveIT() throws IOException {}

    @Test
    void hasTheHubLayout() {
        assertThat(archive.stream().map(ZipEntry::getName))
                .allMatch(name -> name.startsWith(TOP))
                .contains(
                        TOP + "lib/kafka-connect-rowtap-" + Build.VERSION + ".jar",
                        TOP + "etc/quickstart.json",
                        TOP + "doc/README.md",
                        TOP + "doc/LICENSE");
    }

    @Test
    void manifestSpellsTheFolderName() throws IOException {
        JsonNode manifest =
                new ObjectMapper().readTree(archive.getInputStream(archive.getEntry(TOP + "manifest.json")));

        assertThat(String.join(
                        "-",
                        manifest.at("/owner/username").asText(),
                        manifest.at("/name").asText(),
                        manifest.at("/version").asText()))
                .isEqualTo(Build.ARCHIVE_NAME);
    }

    @Test
    void leavesOutWhatTheWorkerProvides() {
        assertThat(archive.stream().map(ZipEntry::getName))
                .noneMatch(name -> name.matches(".*/lib/(connect-|kafka-clients|slf4j-|picocli).*"));
    }
}
