package io.rowtap.settings;

/** What a setting affects. Other code asks for a trait, and so needs no list of keys. */
public enum Trait {
    /** Decides which rows the table has, as a URI or a WHERE does. */
    SELECTS_ROWS,
    /** Decides how the rows are divided into slices and pages, so that a stored page is of no use after an edit. */
    DIVIDES_ROWS,
    /** Decides what is made of each row, so that a source which has not changed gives other records after an edit. */
    SHAPES_ROWS,
    /** Says only what is sent, and nothing about how the reply is read. */
    REQUEST_ONLY,
    /** Decides which columns a reply has, so that a generated RSD keeps it with them. */
    FINDS_COLUMNS,
    /** Is about the connector or about inference, and has no place in a generated RSD. */
    NOT_IN_RSD,
    /** Its value is the name of a column, which must be read even if it is not sent. */
    NAMES_COLUMN,
    /** Is a family whose keys end in the name of a column that the table has without it. */
    ADJUSTS_COLUMN,
    /** Its value is a list of columns, each by its name and perhaps with an alias. */
    LISTS_COLUMNS,
    /** Its value is a list of what to hide: columns, or objects with all that is in them. */
    HIDES_COLUMNS,
    /** May read any column. */
    READS_ANY_COLUMN,
    /** Is a header, which may be a credential whatever its name. */
    HEADER,
    /** Its value may be a local path, which holds no secret. */
    LOCATES_FILE,
    /** Is about the worker's network, and so holds for every store. */
    NETWORK,
    /** Names or opens an account at AWS or Azure. */
    CLOUD_ACCOUNT
}
