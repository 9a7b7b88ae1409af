package io.rowtap.cli;

import java.io.IOException;
import picocli.CommandLine.Option;

/** Opens a page in the user's browser, unless the user says not to. */
final class Browser {
    @Option(names = "--no-browser", description = "Only print the address to open.")
    private boolean declined;

    /** Not java.awt.Desktop, which a headless JRE lacks. */
    void open(String url) {
        if (declined) {
            return;
        }
        String opener = System.getProperty("os.name", "").startsWith("Mac") ? "open" : "xdg-open";
        try {
            new ProcessBuilder(opener, url)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException ignored) {
            // The address has been printed, so a machine without a desktop loses nothing.
        }
    }
}
