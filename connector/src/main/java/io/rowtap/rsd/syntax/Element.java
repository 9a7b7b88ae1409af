package io.rowtap.rsd.syntax;

import io.rowtap.RowtapException;
import io.rowtap.text.Interpolation;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One element of an RSD file.
 *
 * @param name in lower case and without its prefix
 * @param attributes by name, in lower case and without their prefixes
 */
public record Element(
        String name, Map<String, String> attributes, List<Element> children, String text, Place place, Span span) {
    /** Where in the file's text an element starts, where its start tag ends, and where it ends. */
    public record Span(int start, int tagEnd, int end) {}
    /** A line of a file. */
    public record Place(String file, int line) {
        RowtapException mistake(String problem) {
            return new ScriptException(this, problem, null);
        }

        @Override
        public String toString() {
            return file + ", line " + line;
        }
    }

    /** The first of these attributes that is present. */
    public Optional<String> attribute(String... names) {
        return Stream.of(names).map(attributes::get).filter(Objects::nonNull).findFirst();
    }

    public String require(String attribute) {
        return attribute(attribute).orElseThrow(() -> place.mistake(name + " needs the attribute " + attribute));
    }

    public boolean flag(String... names) {
        return attribute(names).orElse("").strip().equalsIgnoreCase("true");
    }

    public boolean is(String... keywords) {
        return List.of(keywords).contains(name);
    }

    /** The attribute that the keyword sets or tests, as it is written; empty if it names none. */
    public String attr() {
        return attribute("attr").orElse("");
    }

    /** What a set gives: its {@code value}, or else its body. */
    public String value() {
        return attribute("value").orElse(text);
    }

    /** All that is written in it: the values of its attributes, and its body. */
    public Stream<String> texts() {
        return Stream.concat(attributes.values().stream(), Stream.of(text));
    }

    public RowtapException mistake(String problem) {
        return place.mistake(problem);
    }

    public Stream<Element> children(String wanted) {
        return children.stream().filter(child -> child.name.equals(wanted));
    }

    /** This element and all inside it, in the order of the file. */
    public Stream<Element> all() {
        return Stream.concat(Stream.of(this), children.stream().flatMap(Element::all));
    }

    public Element withChildren(List<Element> others) {
        return new Element(name, attributes, others, text, place, span);
    }

    /** Adds this element's place to whatever goes wrong in the action. */
    public <T> T located(Supplier<T> action) {
        try {
            return action.get();
        } catch (RowtapException e) {
            boolean placeless = e.getClass() == RowtapException.class;
            throw placeless ? new ScriptException(place, RowtapException.describe(e), e) : e;
        }
    }

    /** The name that the keyword's {@code item} and {@code attr} give, such as {@code _input.state}. */
    public Interpolation variable() {
        return Interpolation.parse(itemPrefix() + require("attr"));
    }

    /** The keyword's {@code item} and a dot; empty if it has none. */
    public String itemPrefix() {
        return attribute("item").map(item -> item + ".").orElse("");
    }
}
