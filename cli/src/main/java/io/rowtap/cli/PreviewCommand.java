package io.rowtap.cli;

import io.rowtap.source.FileRoots;
import io.rowtap.sync.Plan;
import io.rowtap.sync.Preview;
import io.rowtap.sync.TablePlan;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "preview", description = "Shows the columns, first rows and requests of SOURCE, without Kafka.")
final class PreviewCommand implements Callable<Integer> {
    private static final int FIRST_ROWS = 20;

    @Spec
    private CommandSpec spec;

    @Mixin
    private SourceArguments arguments;

    @Option(names = "--json", description = "Print only the rows, one JSON object a line.")
    private boolean json;

    @Option(names = "--all", description = "Read to the end, not just the first " + FIRST_ROWS + " rows of a table.")
    private boolean all;

    @Override
    public Integer call() throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        PrintWriter err = spec.commandLine().getErr();
        Plan plan = Preview.plan(arguments.open().resolvedConfig(), FileRoots.ofThisProcess());
        long limit = all ? Long.MAX_VALUE : FIRST_ROWS;
        for (TablePlan table : plan.tables()) {
            if (json) {
                Preview.read(plan, table, limit, new JsonPreview(out, err));
            } else {
                try (TextPreview text = new TextPreview(table, out)) {
                    text.stopped(Preview.read(plan, table, limit, text));
                }
            }
        }
        return ExitCode.OK;
    }
}
