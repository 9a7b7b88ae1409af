package io.rowtap.rsd.run;

import static java.util.stream.Collectors.joining;

import io.rowtap.detect.SecretGuess;
import io.rowtap.rsd.syntax.Element;
import io.rowtap.rsd.vendor.ScriptSettings;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The parts of a script that decide which rows it gives, and that a {@link DryRun} does not show. */
public final class ScriptLogic {

    private ScriptLogic() {}

    /**
     * Its keywords, less those that only describe columns or always set something that no condition reads,
     * as a text to compare.
     *
     * @param selectsNothing tells the names and values that are credentials or page sizes
     * @param given gives the value of {@code input.x} or {@code connection.x}
     */
    public static String of(
            Script script, BiPredicate<String, String> selectsNothing, Function<String, Optional<String>> given) {
        String text = "";
        // Each pass adds the variables that the one before has read.
        for (int known = -1; text.length() > known; ) {
            known = text.length();
            text = describe(script.root(), false, text, selectsNothing);
        }
        Stream<String> values = ScriptSettings.keysIn(text)
                .map(name -> given.apply(name)
                        .filter(value -> !selectsNothing.test(name.substring(name.indexOf('.') + 1), value))
                        .orElse(""));
        return text + values.collect(joining("\n"));
    }

    private static String describe(
            Element element, boolean conditional, String logic, BiPredicate<String, String> selectsNothing) {
        String name = element.attr().replaceFirst(".*\\.", "");
        String value = element.attribute("value").orElse(element.text().strip());
        boolean sets = element.is("set", "setc");
        boolean alwaysSetAndUnread = sets && !conditional && !reads(logic, name);
        if (element.is("info")
                || alwaysSetAndUnread
                || (sets && (name.matches("(?i)header:.*") || selectsNothing.test(name, value)))) {
            return "";
        }
        boolean plain = element.name().matches("script|include|call|push|try");
        String written = sets ? value : new TreeMap<>(element.attributes()) + value;
        String own = plain ? "" : element.name() + name + SecretGuess.without(written, selectsNothing);
        return own
                + element.children().stream()
                        .map(child -> describe(child, conditional || !plain, logic, selectsNothing))
                        .collect(joining());
    }

    private static boolean reads(String logic, String variable) {
        return Pattern.compile("(?i)(?<!\\w)" + Pattern.quote(variable.replaceFirst("#.*", "")) + "(?!\\w)")
                .matcher(logic)
                .find();
    }
}
