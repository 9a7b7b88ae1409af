package io.rowtap.path;

import io.rowtap.RowtapException;
import io.rowtap.settings.Type;
import io.rowtap.token.Cell;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code path}, {@code path=value} or {@code path~text}, with {@code ;} between alternatives. */
public record Condition(List<Probe> alternatives) {
    public static final Condition NEVER = new Condition(List.of());

    public static Condition parse(String text) {
        return new Condition(
                Type.split(text, ";").stream().map(Condition::alternative).toList());
    }

    private static Probe alternative(String text) {
        // A sign inside brackets belongs to the path.
        Matcher parts = Pattern.compile("((?:[^=~\\[]|\\[[^]]*+])*+)([=~])(.*)").matcher(text);
        boolean compares = parts.matches();
        DataPath path = DataPath.parse(compares ? parts.group(1) : text);
        String equal = compares ? parts.group(3).strip() : null;
        return new Probe(
                path, Probe.Purpose.CONDITION, equal, compares && parts.group(2).equals("~"));
    }

    /** What makes it hold, for a message: {@code /status is failed}. Empty if it does not hold. */
    public Optional<String> evidence(Envelope envelope) {
        for (Probe probe : alternatives) {
            Optional<Cell> value = envelope.find(probe);
            if (value.isPresent()) {
                return Optional.of(probe.path() + " is "
                        + RowtapException.excerpt(value.get().text()));
            }
        }
        return Optional.empty();
    }
}
