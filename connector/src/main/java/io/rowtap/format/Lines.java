package io.rowtap.format;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The lines of a flat file or the rows of a sheet, header and all. */
interface Lines extends Closeable {
    /** Null at the end. */
    @Nullable
    Line next() throws IOException;

    /**
     * One line's fields.
     *
     * @param kinds null if all are text; else a field may be a number, a date or absent
     */
    record Line(long number, Fields fields, @Nullable List<Kind> kinds) {
        Kind kind(int field) {
            return kinds == null ? Kind.TEXT : kinds.get(field);
        }

        /** The number of fields up to the last one that has anything. */
        int width() {
            int width = fields.size();
            while (width > 0 && fields.isBlank(width - 1)) {
                width--;
            }
            // DOS ends a file with Ctrl-Z.
            return width == 1 && fields.get(0).equals("\u001a") ? 0 : width;
        }

        /** Whether it is the rule that a report draws under its header. */
        boolean isRule() {
            return String.join("", fields).matches("[-=+ ]{4,}")
                    && fields.stream().noneMatch("-"::equals);
        }

        long filled() {
            return fields.stream().filter(field -> !field.isBlank()).count();
        }
    }
}
