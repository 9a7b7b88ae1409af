package io.rowtap.rsd.run;

import io.rowtap.RowtapException;
import io.rowtap.rsd.syntax.Element;
import io.rowtap.rsd.vendor.Item;
import io.rowtap.settings.Type;
import io.rowtap.text.Interpolation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The keywords that set or remove attributes. */
final class Assignments {
    private Assignments() {}

    static Statement one(Interpolation name, Interpolation value) {
        Consumer<Variables> set = variables -> variables.set(name.text(variables), value.evaluate(variables));
        return new Statement.Simple(set::accept, rehearsal -> rehearsal.attempt(set));
    }

    /** {@code setm}: lines of {@code name = value}. */
    static Statement many(Element element) {

        List<Statement.Located> statements = new ArrayList<>();
        for (String line : Type.split(element.text(), "[\r\n]")) {
            String[] parts = line.split("\\s*=\\s*", 2);
            if (parts.length < 2) {
                throw new RowtapException("each line of setm is name = value");
            }
            Statement assignment =
                    one(Interpolation.parse(element.itemPrefix() + parts[0]), Interpolation.parse(parts[1]));
            statements.add(new Statement.Located(element, assignment));
        }
        return new Statement.Block(statements);
    }

    static Statement unset(Element element) {
        Interpolation name = element.attribute("attr").isPresent()
                ? element.variable()
                : Interpolation.parse(element.require("item") + ".*");
        return new Statement.Simple(execution -> execution.unset(name.text(execution)), rehearsal -> {});
    }

    static Statement copy(Element element) {
        return copy(element.require("copyfrom"), element.attribute("item").orElse("_"), Map.of("*", "*"));
    }

    /** {@code map="new=old, p:*=q:*"}. */
    static Statement map(Element element) {
        Map<String, String> names = new LinkedHashMap<>();
        for (String pair : Type.split(element.attribute("map").orElse("*=*"), ",")) {
            String[] parts = pair.split("\\s*=\\s*", 2);
            names.put(parts[0], parts[parts.length - 1]);
        }
        return copy(
                element.attribute("from").orElse("_"), element.attribute("to").orElse("_"), names);
    }

    /** @param names the old name for each new one; a * at the end of both carries the rest of the name over */
    private static Statement copy(String from, String to, Map<String, String> names) {
        Consumer<Variables> copy = variables -> {
            Item source = variables.items.named(from);
            names.forEach((target, old) -> source.names(old).forEach(name -> {
                String rest = old.endsWith("*") ? name.substring(old.length() - 1) : name;
                variables.items.named(to).copy(source, name, target.replace("*", rest));
            }));
        };
        return new Statement.Simple(copy::accept, copy::accept);
    }
}
