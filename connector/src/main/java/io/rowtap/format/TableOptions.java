package io.rowtap.format;

import io.rowtap.text.Numbers;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the lines of a flat file become named values.
 *
 * @param names by position, in place of the header's
 * @param expected the names that the table's columns look for
 * @param decimals null if the file is to show it
 */
record TableOptions(
        boolean hasHeader,
        @Nullable Integer headerLine,
        List<String> names,
        List<String> expected,
        Numbers.@Nullable Decimals decimals) {}
