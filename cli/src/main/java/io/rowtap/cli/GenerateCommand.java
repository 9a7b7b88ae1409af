package io.rowtap.cli;

import static java.util.stream.Collectors.joining;

import io.rowtap.RowtapException;
import io.rowtap.cli.display.TextTable;
import io.rowtap.cli.draft.ApiSpec;
import io.rowtap.plan.TablePlan;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "generate",
        description =
                "Prints an RSD for a sample file, URL, curl command, OpenAPI spec, OData $metadata or collection, with the columns, row path and paging that it has.")
final class GenerateCommand extends SourceCommand {
    @Option(
            names = "--operation",
            paramLabel = "NAME",
            description = "The operation to take from an OpenAPI 3 spec, or the entity set from OData's $metadata.")
    private @Nullable String operation;

    @Mixin
    private SecretOptions secrets;

    @Override
    void run(PrintWriter out, PrintWriter err) throws IOException {
        if (operation != null || ApiSpec.seemsToBeAt(source())) {
            ApiSpec api = ApiSpec.load(source());
            ApiSpec.ReadOperation chosen = chosenOf(api);
            out.print(secrets.takeFrom(chosen.name(), api.rsd(chosen), Map.of(), err));
            return;
        }
        Map<String, String> config = open().config();
        preview(err, preview -> {
            List<TablePlan> tables = preview.plan().tables();
            if (tables.size() > 1) {
                throw new RowtapException("An RSD is one table. Choose it with tables=<name>, among "
                        + tables.stream().map(TablePlan::name).collect(joining(", ")) + ".");
            }
            String rsd = preview.generate(tables.get(0), new JsonPreview(out, err));
            out.print(secrets.takeFrom(tables.get(0).name(), rsd, config, err));
        });
    }

    private ApiSpec.ReadOperation chosenOf(ApiSpec api) {
        List<ApiSpec.ReadOperation> all = api.operations();
        StringBuilder choices = new StringBuilder();
        for (ApiSpec.ReadOperation any : all) {
            if (operation == null ? all.size() == 1 : any.name().equalsIgnoreCase(operation)) {
                return any;
            }
            choices.append("\n  " + any.name() + "  " + any.method() + " " + TextTable.printable(any.path()));
        }
        throw new RowtapException("Choose an operation with --operation:" + choices);
    }
}
