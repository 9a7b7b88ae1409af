package io.rowtap.cli;

import static java.util.Objects.requireNonNull;

import io.rowtap.RowtapException;
import io.rowtap.cli.deploy.ConfigChange;
import io.rowtap.cli.deploy.ConnectClient;
import io.rowtap.cli.deploy.Deployment;
import io.rowtap.cli.deploy.PortableConfig;
import io.rowtap.cli.display.Display;
import io.rowtap.cli.display.TextTable;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "deploy",
        description = "Creates or updates SOURCE's connector on a Connect cluster, and waits until it runs.")
final class DeployCommand extends SourceCommand {
    @Mixin
    private ConnectOptions cluster;

    @Option(
            names = "--dry-run",
            description = "Show what would change, and have the worker check the config, but change nothing.")
    private boolean dryRun;

    @Option(
            names = "--replace",
            description = "Keep nothing that was set on the worker, and take the name even from another profile.")
    private boolean replace;

    @Override
    void run(PrintWriter out, PrintWriter err) throws IOException, InterruptedException {
        // References to secrets stay as they are, for the workers to resolve.
        PortableConfig portable = PortableConfig.of(open().config());
        ConnectClient connect = cluster.client(portable.redactor());
        portable.files().forEach(file -> out.println("note: every worker needs " + file));

        String name = requireNonNull(portable.config().get("name"));
        Deployment deployment = Deployment.of(connect, portable.config());
        if (deployment.otherProfile().isPresent() && !replace) {
            throw new RowtapException("the cluster's connector " + name + " is of another profile, "
                    + deployment.otherProfile().get() + ". Choose another name with name=..., or add --replace");
        }
        Set<String> kept = replace ? Set.of() : deployment.kept();
        List<String> added = replace ? List.of() : deployment.keptByChoice();
        if (!added.isEmpty()) {
            out.println(TextTable.printable("note: these were set on the worker, and stay unless you add --replace: "
                    + String.join(", ", added)));
        }
        Map<String, String> config = deployment.config(kept);
        Map<String, String> tuning = deployment.tuning(connect);
        config.putAll(tuning);
        if (!tuning.isEmpty()) {
            out.println("note: for speed, it gets " + String.join(", ", tuning.keySet()));
        }
        // First, as a mistake would make the preview wrong, and a secret under a misspelled key would be shown.
        connect.validate(config);
        if (!deployment.isNew()) {
            show(deployment.change(kept), name, out);
        }
        if (dryRun) {
            out.println(deployment.isNew() ? name + " would be created." : "Nothing was changed.");
            return;
        }
        out.println((connect.put(config) ? "Created " : "Updated ") + name + ".");
        ConnectClient.Status status = connect.awaitSteady(name);
        out.println(name + " is " + status.state() + ", with " + Display.count(status.tasks(), "task")
                + ". To see its tables, run rowtap status.");
    }

    private static void show(ConfigChange change, String name, PrintWriter out) {
        List<String> lines = change.lines();
        out.println(lines.isEmpty() ? name + " has this config already." : "Changes to " + name + ":");
        lines.forEach(line -> out.println("  " + line));
        if (!lines.isEmpty()) {
            change.effects().forEach(out::println);
        }
    }
}
