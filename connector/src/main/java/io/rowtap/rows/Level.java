package io.rowtap.rows;

import org.jspecify.annotations.Nullable;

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

    /** The column that holds a row's _id; -1 if there is none. */
    int idColumn = -1;
    /** The columns that a generated id is made of: the key if the level has one, else all. */
    int[] identity = {};

    boolean keyed;

    Level(Node node) {
        this.node = node;
    }

    /** The nearest row that this one lies within. */
    @Nullable
    Level parentRow() {
        for (Node above = node.parent; above != null; above = above.parent) {
            if (above.level != null && above.level.isRow) {
                return above.level;
            }
        }
        return null;
    }
}
