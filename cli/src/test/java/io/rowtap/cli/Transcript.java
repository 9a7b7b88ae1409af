package io.rowtap.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * What a page of the manual has its reader do. That is to save each block that follows "save this as `file`:", and to run each
 * command of a console block. In the output that the page shows, "..." stands for any text, or alone for any lines.
 */
public final class Transcript {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final Pattern PART = Pattern.compile(
            "(?ms)^#+ ([^\n]*)|[Ss]ave this as `([^`\n]+)`:\n\n```\\w*\n(.*?)^```|^```console\n(.*?)^```|^```\\w*\n.*?^```");
    private static final Pattern COMMAND = Pattern.compile("(?m)^\\$ ((?:.*\\\\\n)*.*)\n((?:(?!\\$ ).*\n)*)");

    private Transcript() {}

    /** The page's steps, with the test's own address in place of each that the page has. */
    public static List<Step> steps(Path page, Map<String, String> addresses) throws IOException {
        String text = Files.readString(page);
        for (Map.Entry<String, String> address : addresses.entrySet()) {
            text = text.replace(address.getKey(), address.getValue());
        }
        List<Step> steps = new ArrayList<>();
        String heading = "";
        for (MatchResult part : PART.matcher(text).results().toList()) {
            if (part.group(1) != null) {
                heading = part.group(1);
            } else if (part.group(2) != null) {
                steps.add(new Step(heading, "cat > " + part.group(2) + " <<'END'\n" + part.group(3) + "END", ""));
            } else if (part.group(4) != null) {
                for (MatchResult command :
                        COMMAND.matcher(part.group(4)).results().toList()) {
                    steps.add(new Step(heading, command.group(1), command.group(2)));
                }
            }
        }
        return steps;
    }

    /** A command for bash, under the heading of its section, and the output that the page shows for it. */
    public record Step(String heading, String command, String shown) {
        /** Fails the test unless the command succeeds in that folder, and prints what the page shows. */
        public void check(Path folder) throws IOException {
            Path log = Files.createTempFile(folder, "output-", ".txt");
            ProcessBuilder bash = new ProcessBuilder("bash", "-o", "pipefail", "-c", command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile());
            bash.environment().put("JAVA_HOME", System.getProperty("java.home"));
            bash.environment().put("PGCLIENTENCODING", "UTF8");
            Process process = bash.start();
            try {
                await(command).atMost(PATIENCE).until(() -> !process.isAlive());
            } finally {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
            }
            String printed = tidy(Files.readString(log));
            assertThat(process.exitValue()).as("%s%n%s", command, printed).isZero();
            assertThat(printed).as(command).matches(pattern());
        }

        private String pattern() {
            return tidy(shown)
                    .lines()
                    .map(line -> line.strip().equals("...")
                            ? "(?:.*\n)*"
                            : Pattern.quote(line).replace("...", "\\E.*\\Q") + "\n")
                    .collect(joining());
        }

        /** Without the blank lines at its end and the spaces at the end of each line, which a page cannot show. */
        private static String tidy(String output) {
            return output.stripTrailing()
                    .lines()
                    .map(line -> line.stripTrailing() + "\n")
                    .collect(joining());
        }
    }
}
