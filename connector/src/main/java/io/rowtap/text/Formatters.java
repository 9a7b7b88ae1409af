package io.rowtap.text;

import static java.util.Objects.requireNonNullElse;

import io.rowtap.RowtapException;
import java.util.Locale;
import java.util.Map;

/** The formatters, by name. */
final class Formatters {
    private static final Map<String, Formatter> ALL = Map.of(
            "def",
            new Formatter(
                    "def",
                    0,
                    1,
                    Formatter.Input.OPTIONAL,
                    call -> requireNonNullElse(
                            call.value(),
                            call.arguments().isEmpty()
                                    ? Text.EMPTY
                                    : call.arguments().get(0))));

    private Formatters() {}

    static Formatter named(String name) {
        Formatter formatter = ALL.get(name.toLowerCase(Locale.ROOT));
        if (formatter == null) {
            throw new RowtapException("there is no formatter " + name + "." + Spelling.suggest(name, ALL.keySet()));
        }
        return formatter;
    }
}
