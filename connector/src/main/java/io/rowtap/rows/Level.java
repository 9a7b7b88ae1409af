package io.rowtap.rows;

/** A place on a row path whose every occurrence has values of its own: a row, a nested row, or something around rows. */
final class Level {
    enum Role {
        /** Encloses records and lends them its values, as the envelope does. */
        OUTER,
        /** The unit that is read whole and then turned into rows. */
        RECORD,
        /** Inside a record, and joined to it. */
        NESTED
    }

    final Node node;
    Role role = Role.OUTER;
    /** Whether a row path ends here. */
    boolean isRow;

    int[] columns = {};

    Level(Node node) {
        this.node = node;
    }
}
