package io.rowtap.rsd.run;

import io.rowtap.RowtapException;
import io.rowtap.rsd.syntax.Element;
import io.rowtap.rsd.vendor.VendorDocuments;
import io.rowtap.settings.Type;
import io.rowtap.text.Interpolation;
import io.rowtap.text.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a call's {@code op} asks for: a source, or another script.
 *
 * @param format null where the response decides
 * @param parameters the inputs that follow a question mark
 * @param fillsBraces whether every {@code {name}} in the URI stands for an input
 */
public record Operation(
        @Nullable String format,
        @Nullable Script procedure,
        Map<String, Interpolation> parameters,
        boolean fillsBraces) {
    /** What a table that is made of settings alone calls. */
    public static final String ANY_FORMAT = "rowtapGet";

    static final Operation PLAIN = new Operation(null, null, Map.of(), false);

    /** The vendor's have their format in their name. */
    private static final String NAMES =
            "jsonproviderGet,xmlproviderGet,csvproviderGet,apisadoExecuteJSONGet,apisadoExecuteXMLGet," + ANY_FORMAT;

    static Operation of(Element call, Function<String, Optional<Script>> procedures) {
        String[] nameAndQuery = call.require("op").strip().split("\\?", 2);
        String name = nameAndQuery[0];
        Map<String, Interpolation> parameters = new LinkedHashMap<>();
        for (String pair : nameAndQuery.length < 2 ? List.<String>of() : Type.split(nameAndQuery[1], "&")) {
            String[] parts = pair.split("=", 2);
            parameters.put(parts[0], Interpolation.parse(parts.length < 2 ? "" : parts[1]));
        }
        if (VendorDocuments.isScan(name)) {
            return PLAIN;
        }
        List<String> known = Type.split(NAMES, ",");
        if (known.stream().anyMatch(name::equalsIgnoreCase)) {
            String lower = name.toLowerCase(Locale.ROOT);
            Optional<String> format =
                    Stream.of("json", "xml", "csv").filter(lower::contains).findFirst();
            return new Operation(format.orElse(null), null, parameters, lower.startsWith("apisado"));
        }
        Script procedure = procedures
                .apply(name)
                .orElseThrow(() -> new RowtapException("Rowtap does not know the operation " + name
                        + ", and the profile has no such script." + Spelling.suggest(name, known)));
        return new Operation(null, procedure, parameters, false);
    }
}
