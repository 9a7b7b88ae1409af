package io.rowtap.keyed;

/** What the entries of the {@link KeyedState} are about. A key's first byte says it, and is stored, so it never changes. */
public enum EntryKind {
    /** A version of a row that a mark has not yet left behind. */
    VERSION('v'),
    /** The latest version under a row's key. */
    ROW('r'),
    /** A child of a Relational row. */
    CHILD('c'),
    /** A Relational row that is flagged as deleted, until its children have had their tombstones too. */
    FLAGGED('d'),
    /** The mark of a parent or a foreach value. */
    MARK('m'),
    /** A parent or a foreach value that a run has read. */
    STREAM('s'),
    FILE('f');

    final byte code;

    EntryKind(char code) {
        this.code = (byte) code;
    }
}
