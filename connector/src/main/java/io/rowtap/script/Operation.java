package io.rowtap.script;

import io.rowtap.text.Spelling;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a call's {@code op} asks for.
 *
 * @param format null where the response decides
 */
record Operation(@Nullable String format) {
    /** What a table that is made of settings alone calls. */
    static final String ANY_FORMAT = "rowtapGet";

    private static final Map<String, String> FORMATS =
            Map.of("jsonproviderGet", "json", "xmlproviderGet", "xml", ANY_FORMAT, "");

    static Operation of(Element call) {
        String name = call.require("op").strip();
        return FORMATS.entrySet().stream()
                .filter(known -> known.getKey().equalsIgnoreCase(name))
                .findFirst()
                .map(known -> new Operation(known.getValue().isEmpty() ? null : known.getValue()))
                .orElseThrow(() -> call.place()
                        .mistake("Rowtap does not know the operation " + name + "."
                                + Spelling.suggest(name, FORMATS.keySet())));
    }
}
