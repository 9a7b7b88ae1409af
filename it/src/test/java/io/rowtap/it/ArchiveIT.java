package io.rowtap.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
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

    @Test
    void itsNoticesListExactlyTheBundledJars() throws IOException {
        String notices = new String(
                archive.getInputStream(archive.getEntry(TOP + "doc/THIRD-PARTY.md"))
                        .readAllBytes(),
                UTF_8);
        List<String> listed = Pattern.compile("`([^`]+\\.jar)`")
                .matcher(notices)
                .results()
                .map(jar -> TOP + "lib/" + jar.group(1))
                .toList();
        assertThat(archive.stream()
                        .map(ZipEntry::getName)
                        .filter(name -> name.endsWith(".jar") && !name.contains("/lib/kafka-connect-rowtap")))
                .containsExactlyInAnyOrderElementsOf(listed);
    }
}
