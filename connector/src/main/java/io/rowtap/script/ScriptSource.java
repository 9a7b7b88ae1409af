package io.rowtap.script;

import io.rowtap.source.Ending;
import io.rowtap.source.PageRef;
import io.rowtap.source.PageSink;
import io.rowtap.source.Query;
import io.rowtap.source.Session;
import io.rowtap.source.Source;
import io.rowtap.source.Sources;

/** A table as a source: it runs the table's script, which calls other sources. */
record ScriptSource(Table table, Sources sources, Session session) implements Source {
    @Override
    public Ending read(Query query, PageRef from, PageSink sink) {
        return new ScriptRead(table, sources, session, query.with(query.scope().with(table.placeholders(query))), sink)
                .run(from);
    }
}
