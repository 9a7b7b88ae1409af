package io.rowtap.script;

import static java.util.Objects.requireNonNullElse;

import io.rowtap.format.Cell;
import io.rowtap.format.Kind;
import io.rowtap.rows.Column;
import io.rowtap.rows.Misfit;
import io.rowtap.rows.Row;
import io.rowtap.source.Ending;
import io.rowtap.source.PageRef;
import io.rowtap.source.PageSink;
import io.rowtap.source.Query;
import io.rowtap.source.Source;
import io.rowtap.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One run of a script from top to bottom. A script that pages by {@code rows@next} has one for each page. */
final class Execution extends Variables {
    /** Statements without a row from a source, beyond which a script has run away. */
    private static final int MAX_STEPS = 1_000_000;

    private static final int BATCH = 500;

    /** Leaves a source's read when the script breaks out of a call. */
    private static final class Break extends RuntimeException {
        Break() {
            super(null, null, false, false);
        }
    }

    private final ScriptSource script;
    private final Table table;
    private final Query query;
    private final PageRef from;
    private final PageSink sink;
    private final List<Row> pushed = new ArrayList<>();
    private @Nullable Row currentRow;
    private @Nullable Ending ending;
    private long rowsRead;
    private boolean stopped;
    private int steps;

    Execution(ScriptSource script, Table table, Query query, PageRef from, PageSink sink) {
        super(table, query.scope());
        this.script = script;
        this.table = table;
        this.query = query;
        this.from = from;
        this.sink = sink;
        if (from.script() != null) {
            items().named(Items.INPUT).set(ROWS_NEXT, Text.of(from.script(), Text.Origin.RESPONSE));
        }
    }

    /** Gives the ending of the call whose rows were pushed, with the number of rows that such calls read. */
    Ending run(Statement body) {
        body.run(this);
        flush();
        Ending last = requireNonNullElse(ending, Ending.of("the script has ended", 0));
        return new Ending(last.reason(), rowsRead, last.next(), last.envelope(), last.syncToken(), last.validator());
    }

    /** Whether the sink wants no more. */
    boolean stopped() {
        return stopped;
    }

    void step(Element element) {
        if (++steps > MAX_STEPS) {
            throw new Runaway(
                    element.place(),
                    "the script ran " + MAX_STEPS + " steps without reading a row. Look for a loop that does not end");
        }
    }

    Ending readInOnePass(CallStatement call, Item inputs) {
        flush();
        return read(call, script.open(call, inputs, table.layout(), List.of(), query), sink::rows);
    }

    /** @param body returns whether to go on */
    void readRowByRow(CallStatement call, Item inputs, Predicate<Item> body) {
        Row outer = currentRow;
        try {
            read(call, script.open(call, inputs, table.textLayout(inputs), List.of(), query), rows -> {
                for (Row row : rows) {
                    steps = 0;
                    currentRow = row;
                    if (!body.test(item(row))) {
                        throw new Break();
                    }
                }
                flush();
            });
        } catch (Break leaving) {
            flush();
        } finally {
            currentRow = outer;
        }
    }

    private Ending read(CallStatement call, Source source, Consumer<List<Row>> rows) {
        boolean paged = call.role().paged();
        boolean whole = paged && table.isSingleCall() && from.script() == null;
        Query own = new Query(
                query.scope(),
                query.cursor(),
                paged ? query.style() : Query.Style.TO_THE_END,
                whole ? query.validator() : null);
        Ending result = source.read(own, paged ? from.inScript(null) : PageRef.FIRST, new PageSink() {
            @Override
            public void rows(List<Row> batch) {
                rowsRead += paged || call.role().main() ? batch.size() : 0;
                rows.accept(batch);
            }

            @Override
            public boolean nextPage(PageRef next) {
                stopped |= paged && !sink.nextPage(next.inScript(from.script()));
                return !stopped;
            }
        });
        if (paged) {
            rowsRead += from.rowsBefore();
            ending = whole
                    ? result
                    : new Ending(result.reason(), 0, result.next(), result.envelope(), result.syncToken(), null);
        }
        return result;
    }

    private static Item item(Row row) {
        Item item = new Item();
        List<Column> columns = row.layout().columns();
        for (int i = 0; i < columns.size(); i++) {
            if (row.get(i) instanceof String text) {
                item.receive(columns.get(i).name(), Text.of(text, Text.Origin.RESPONSE));
            }
        }
        return item;
    }

    void push(Item item, Element push) {
        List<Column> columns = table.layout().columns();
        @Nullable Object[] values = new Object[columns.size()];
        String problem = null;
        for (int i = 0; i < values.length; i++) {
            Text text = item.find(columns.get(i).name());
            try {
                values[i] = text == null
                        ? null
                        : table.conversions().convert(columns.get(i).type(), new Cell(Kind.TEXT, text.toString()));
            } catch (Misfit misfit) {
                problem = problem == null ? misfit.in(columns.get(i), String.valueOf(text), "") : problem;
            }
        }
        Row row = currentRow == null
                ? Row.made(table.layout(), values, false, push.place().toString())
                : currentRow.with(table.layout(), values);
        pushed.add(problem == null ? row : row.withProblem(problem));
        rowsRead += currentRow == null ? 1 : 0;
    }

    /** Called between statements, so that the sink's failures are not taken for the script's. */
    void flushIfFull() {
        if (pushed.size() >= BATCH) {
            flush();
        }
    }

    private void flush() {
        if (!pushed.isEmpty()) {
            List<Row> rows = List.copyOf(pushed);
            pushed.clear();
            sink.rows(rows);
        }
    }

    /** The end of a script that would never end. No {@code catch} can stop it. */
    static final class Runaway extends ScriptException {
        Runaway(Element.Place place, String problem) {
            super(place, problem, null);
        }
    }
}
