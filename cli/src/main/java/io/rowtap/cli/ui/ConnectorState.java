package io.rowtap.cli.ui;

import io.rowtap.cli.deploy.DeployedConnector;
import io.rowtap.cli.deploy.Deployment;
import io.rowtap.cli.deploy.StatusText;
import io.rowtap.cli.deploy.TableStatus;
import io.rowtap.cli.display.Display;
import io.rowtap.state.Health;
import io.rowtap.text.Redactor;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;

/**
 * What the Deploy screen shows of a connector that is on the cluster.
 *
 * @param tone good only if every table has reported that all is well; else bad, hint or busy
 * @param halted whether it is paused or stopped
 * @param differs whether deploying the profile would change it
 * @param kept the keys that were set on the worker
 */
record ConnectorState(
        String summary, String tone, boolean halted, boolean differs, List<String> kept, List<TableLine> tables) {
    /**
     * @param label with its shard
     * @param table empty for the connector itself
     */
    record TableLine(
            String label, String table, String health, String tone, String message, String mark, String lastRun) {}

    static ConnectorState of(DeployedConnector deployed, Deployment deployment, Redactor redactor) {
        Instant now = Instant.now();
        List<TableStatus> tables = deployed.tables();
        String state = deployed.status().at("/connector/state").asText("STARTING");
        long failed = count(tables, TableStatus::hasFailed);
        long retrying = count(tables, table -> is(table, Health.Activity.RETRYING));
        boolean halted = state.matches("PAUSED|STOPPED");
        boolean well = state.equals("RUNNING") && tables.stream().allMatch(table -> is(table, Health.Activity.READING));

        String summary = state;
        if (failed + retrying > 0 && !state.equals("FAILED")) {
            summary = Display.count(failed > 0 ? failed : retrying, "table") + (failed > 0 ? " failed" : " retrying");
        } else if (state.equals("RUNNING")) {
            summary += ", " + (well ? Display.count(deployed.tasks().size(), "task") : "not every table has reported");
        }
        return new ConnectorState(
                summary,
                toneOf(failed > 0, retrying > 0, well),
                halted,
                deployment.differs(),
                deployment.keptByChoice(),
                tables.stream().map(table -> lineOf(table, now, redactor)).toList());
    }

    private static TableLine lineOf(TableStatus table, Instant now, Redactor redactor) {
        return new TableLine(
                StatusText.nameOf(table),
                DeployedConnector.withoutShard(table.table()),
                StatusText.health(table, now),
                toneOf(table.hasFailed(), is(table, Health.Activity.RETRYING), is(table, Health.Activity.READING)),
                redactor.redactSecrets(table.message()),
                Display.cut(table.mark()),
                StatusText.lastRun(table, now));
    }

    private static String toneOf(boolean failed, boolean retrying, boolean well) {
        return failed ? "bad" : retrying ? "hint" : well ? "good" : "busy";
    }

    private static boolean is(TableStatus table, Health.Activity activity) {
        return table.state().equals(activity.word());
    }

    private static long count(List<TableStatus> tables, Predicate<TableStatus> test) {
        return tables.stream().filter(test).count();
    }
}
