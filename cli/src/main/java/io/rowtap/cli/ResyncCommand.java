package io.rowtap.cli;

import static java.util.Objects.requireNonNullElse;

import io.rowtap.cli.deploy.ConnectClient;
import io.rowtap.cli.deploy.DeployedConnector;
import io.rowtap.text.Redactor;
import java.io.IOException;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "resync",
        description = "Has one table forget its state and read its rows again, while the others keep theirs.")
final class ResyncCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "NAME", description = "The connector.")
    private String name = "";

    @Parameters(index = "1", paramLabel = "TABLE", description = "One of its tables.")
    private String table = "";

    @Mixin
    private ConnectOptions cluster;

    @Option(names = "--from", paramLabel = "MARK", description = "Read from this mark, not from the beginning.")
    private @Nullable String from;

    @Override
    void run(PrintWriter out, PrintWriter err) throws IOException, InterruptedException {
        ConnectClient connect = cluster.client(new Redactor());
        String own = DeployedConnector.read(connect, name).resync(connect, table, from);
        // Said now, as the label stays even if the connector then fails.
        out.println(
                own + " has a new resync label, to be read from " + requireNonNullElse(from, "the beginning") + ".");
        String state = connect.awaitSteady(name).state();
        out.println(name + " is " + state + (state.equals("RUNNING") ? "." : ", so that waits until it is resumed."));
    }
}
