package io.rowtap.cli.deploy;

import io.rowtap.cli.display.Display;
import io.rowtap.cli.display.TextTable;
import io.rowtap.state.Health;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Writes the status of tables for people. */
public final class StatusText {
    private StatusText() {}

    public static void print(List<TableStatus> tables, Instant now, PrintWriter out) {
        if (tables.isEmpty()) {
            out.println("The cluster has no Rowtap connector.");
        }
        String gap = "";
        for (List<TableStatus> own : grouped(tables, TableStatus::connector).values()) {
            out.println(gap + TextTable.printable(own.get(0).connector()));
            printConnector(own, now, out);
            gap = System.lineSeparator();
        }
    }

    private static void printConnector(List<TableStatus> tables, Instant now, PrintWriter out) {
        TextTable text = new TextTable(List.of("table", "health", "mark", "last run"));
        tables.forEach(
                table -> text.row(List.of(nameOf(table), health(table, now), table.mark(), lastRun(table, now))));
        text.print(out);

        List<String> notes = new ArrayList<>();
        grouped(tables, TableStatus::message).forEach((message, alike) -> {
            if (!message.isEmpty()) {
                notes.add(alike.stream().map(StatusText::nameOf).collect(Collectors.joining(", ")) + ": " + message);
            }
        });
        if (tables.stream().allMatch(table -> table.state().equals(TableStatus.RUNNING))) {
            notes.add(
                    "note: tables report their health only with status.topic, and Connect shows it once it has stored offsets");
        }
        if (!notes.isEmpty()) {
            out.println();
        }
        notes.forEach(note -> out.println(TextTable.printable(note)));
    }

    private static Map<String, List<TableStatus>> grouped(List<TableStatus> tables, Function<TableStatus, String> by) {
        return tables.stream().collect(Collectors.groupingBy(by, LinkedHashMap::new, Collectors.toList()));
    }

    public static String nameOf(TableStatus table) {
        return table.table().isEmpty() ? "(connector)" : table.table();
    }

    public static String health(TableStatus table, Instant now) {
        Instant since = table.since();
        if (since == null || table.state().equals(Health.Activity.READING.word())) {
            return table.state();
        }
        return table.hasFailed() ? "failed " + age(since, now) + " ago" : table.state() + " for " + age(since, now);
    }

    public static String lastRun(TableStatus table, Instant now) {
        Instant ended = table.lastRun();
        Long rows = table.rowsInRun();
        return (ended == null ? "none yet" : age(ended, now) + " ago")
                + (rows == null ? "" : "; " + Display.count(rows, "row") + " in this one");
    }

    private static String age(Instant then, Instant now) {
        Duration age = then.isAfter(now) ? Duration.ZERO : Duration.between(then, now);
        return age.toSeconds() < 120
                ? age.toSeconds() + " s"
                : age.toMinutes() < 120
                        ? age.toMinutes() + " min"
                        : age.toHours() < 48 ? age.toHours() + " h" : age.toDays() + " days";
    }
}
