package io.rowtap.script;

import io.rowtap.source.Ending;
import io.rowtap.source.PageRef;
import io.rowtap.source.PageSink;
import io.rowtap.source.Query;
import io.rowtap.source.Session;
import io.rowtap.source.Source;
import io.rowtap.source.Sources;
import java.util.LinkedHashMap;
import java.util.Map;

/** A table as a source: it runs the table's script, which calls other sources. */
final class ScriptSource implements Source {
    /** More than any table has in flight. */
    private static final int MAX_ANTICIPATED = 128;

    private final Table table;
    private final Sources sources;
    private final Session session;

    /** A source knows a request that it has begun by its scope, so the read must have the same one. */
    private final Map<Query, Query> anticipated = new LinkedHashMap<>();

    ScriptSource(Table table, Sources sources, Session session) {
        this.table = table;
        this.sources = sources;
        this.session = session;
    }

    @Override
    public Ending read(Query query, PageRef from, PageSink sink) {
        Query begun = anticipated.remove(query);
        return new ScriptRead(table, sources, session, begun == null ? withInputs(query) : begun, sink).run(from);
    }

    @Override
    public void anticipate(Query query) {
        ScriptRead read = new ScriptRead(table, sources, session, withInputs(query), PageSink.of(row -> {}));
        read.anticipate();
        anticipated.put(query, read.query());
        if (anticipated.size() > MAX_ANTICIPATED) {
            anticipated.remove(anticipated.keySet().iterator().next());
        }
    }

    private Query withInputs(Query query) {
        return query.with(query.scope().with(table.placeholders(query)));
    }
}
