package io.rowtap.token;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A line of a flat file, or a row of a sheet.
 *
 * @param kinds each field's, for a sheet; null where all fields are text
 * @param uncalculated the indexes of the cells that have a formula but not its result, and so are blank
 */
public record Line(
        long number, List<String> fields, @Nullable List<Kind> kinds, List<Integer> uncalculated) {
    public Line(long number, List<String> fields, @Nullable List<Kind> kinds) {
        this(number, fields, kinds, List.of());
    }

    /** Whether it surely holds nothing. */
    public boolean isBlank() {
        return width() == 0 && uncalculated.isEmpty();
    }

    /** The number of fields up to the last one that is not blank. */
    public int width() {
        int width = fields.size();
        while (width > 0 && fields.get(width - 1).isBlank()) {
            width--;
        }
        // DOS ends a file with Ctrl-Z.
        return width == 1 && fields.get(0).equals("\u001a") ? 0 : width;
    }
}
