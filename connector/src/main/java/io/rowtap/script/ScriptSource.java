package io.rowtap.script;

import io.rowtap.rows.Layout;
import io.rowtap.rows.Probe;
import io.rowtap.source.Ending;
import io.rowtap.source.PageRef;
import io.rowtap.source.PageSink;
import io.rowtap.source.Query;
import io.rowtap.source.Session;
import io.rowtap.source.Source;
import io.rowtap.source.Sources;
import java.util.List;

/** A table as a source: it runs the table's script, which calls other sources. */
final class ScriptSource implements Source {
    private final Table table;
    private final Sources sources;
    private final Session session;

    ScriptSource(Table table, Sources sources, Session session) {
        this.table = table;
        this.sources = sources;
        this.session = session;
    }

    @Override
    public Ending read(Query query, PageRef from, PageSink sink) {
        Query own = query.with(query.scope().with(table.placeholders(query.scope())));
        return new Execution(this, table, own, from, sink).run(table.script().body());
    }

    Source open(CallStatement call, Item inputs, Layout layout, List<Probe> probes, Query query) {
        return sources.open(table.call(call, inputs, layout, probes, session), query.scope());
    }
}
