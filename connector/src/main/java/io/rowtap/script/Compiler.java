package io.rowtap.script;

import io.rowtap.RowtapException;
import io.rowtap.settings.Catalog;
import io.rowtap.settings.Setting;
import io.rowtap.text.Interpolation;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns an RSD's elements into statements, and refuses what Rowtap could not run. */
final class Compiler {
    private final Catalog catalog;
    private final CallAnalysis analysis;

    Compiler(Catalog catalog, CallAnalysis analysis) {
        this.catalog = catalog;
        this.analysis = analysis;
    }

    Statement.Block block(List<Element> elements) {
        return new Statement.Block(elements.stream()
                .filter(element -> !element.name().equals("info"))
                .map(element -> new Statement.Located(element, element.located(() -> statement(element))))
                .toList());
    }

    private Statement statement(Element element) {
        return switch (element.name()) {
            case "script" -> block(element.children());
            case "set" -> assignment(element);
            case "call" -> call(element);
            case "push" -> push(element);
            default -> throw element.place().mistake("Rowtap does not know the keyword " + element.name());
        };
    }

    private Statement assignment(Element element) {
        Interpolation name = name(element);
        name.constant().ifPresent(this::checkOwnKey);
        return new Assignment(
                name,
                Interpolation.parse(
                        element.attribute("value").orElse(element.text().strip())));
    }

    static Interpolation name(Element element) {
        return Interpolation.parse(
                element.attribute("item").map(item -> item + ".").orElse("") + element.require("attr"));
    }

    private void checkOwnKey(String name) {
        Matcher own = Pattern.compile("(?i)(?:[^.]+\\.)??rowtap\\.(.*)").matcher(name);
        if (own.matches()
                && catalog.find(own.group(1))
                        .filter(setting -> setting.reach() != Setting.Reach.CONNECTOR)
                        .isEmpty()) {
            throw new RowtapException("a table has no setting " + own.group(1) + "."
                    + catalog.nearest(own.group(1))
                            .map(key -> " Did you mean rowtap." + key + "?")
                            .orElse(""));
        }
    }

    private Statement call(Element element) {
        return new CallStatement(element, Operation.of(element), block(element.children()), analysis.roleOf(element));
    }

    private static Statement push(Element element) {
        String item = element.attribute("item").orElse("_");
        return execution -> {
            execution.push(execution.items().named(item), element);
            return Statement.Flow.NEXT;
        };
    }
}
