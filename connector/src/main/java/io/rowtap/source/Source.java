package io.rowtap.source;

/** Somewhere that rows come from, read page by page. */
public interface Source {
    /**
     * Reads from a page to the end, or until the sink has had enough.
     *
     * @throws Setback if a page broke off after some of its rows were given to the sink
     */
    Ending read(Query query, PageRef from, PageSink sink);

    /** Says that this query will be read soon, so that a source can begin. */
    default void anticipate(Query query) {}
}
