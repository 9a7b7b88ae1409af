package io.rowtap.cli;

import java.io.IOException;

/** Opens a page in the user's browser. */
final class Browser {
    private Browser() {}

    /** Not java.awt.Desktop, which a headless JRE lacks. */
    static void open(String url) {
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
