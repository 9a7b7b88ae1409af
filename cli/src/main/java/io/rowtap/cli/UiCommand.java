package io.rowtap.cli;

import io.rowtap.cli.ui.Workbench;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "ui", description = "Serves the workbench, a page for building the profiles in FOLDER, until Ctrl-C.")
final class UiCommand extends Subcommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "FOLDER",
            description = "A folder of profiles, or one profile (default: ${DEFAULT-VALUE}).")
    private Path folder = Path.of("profiles");

    @Option(names = "--port", paramLabel = "PORT", description = "The port on 127.0.0.1 (default: a free one).")
    private int port;

    @Mixin
    private Browser browser;

    @Override
    void run(PrintWriter out, PrintWriter err) throws IOException, InterruptedException {
        try (Workbench workbench = new Workbench(folder, port)) {
            out.printf("Profiles   %s%nWorkbench  %s%n", folder.toAbsolutePath().normalize(), workbench.url());
            browser.open(workbench.url());
            new CountDownLatch(1).await();
        }
    }
}
