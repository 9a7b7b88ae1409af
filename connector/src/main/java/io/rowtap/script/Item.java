package io.rowtap.script;

import io.rowtap.RowtapException;
import io.rowtap.text.Text;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A script's bag of named values. Names ignore case, and each may have several values, counted from 1. */
final class Item {
    private static final int MAX_VALUES = 100_000;

    private final NavigableMap<String, NavigableMap<Integer, Text>> attributes =
            new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    /** A response's values. They are kept apart so that a column called uri or method is never a call's input. */
    private final NavigableMap<String, Text> received = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** Takes {@code a}, {@code a#2}, and {@code a#}, which appends. */
    void set(String attribute, Text value) {
        NavigableMap<Integer, Text> values = attributes.computeIfAbsent(base(attribute), unused -> new TreeMap<>());
        values.put(attribute.endsWith("#") ? (values.isEmpty() ? 1 : values.lastKey() + 1) : index(attribute), value);
        if (values.size() > MAX_VALUES || attributes.size() > MAX_VALUES) {
            throw new RowtapException(
                    "an item has more than " + MAX_VALUES + " values. Look for a loop that keeps adding to it");
        }
    }

    void receive(String name, Text value) {
        received.put(name, value);
    }

    /** {@code a#} is the number of values. */
    @Nullable
    Text find(String attribute) {
        if (attribute.endsWith("#")) {
            int count = values(base(attribute)).size();
            return count == 0 ? null : Text.of(String.valueOf(count));
        }
        NavigableMap<Integer, Text> values = attributes.get(base(attribute));
        return values != null ? values.get(index(attribute)) : received.get(attribute.replaceFirst("#1$", ""));
    }

    List<Text> values(String name) {
        NavigableMap<Integer, Text> values = attributes.get(name);
        return values != null
                ? List.copyOf(values.values())
                : Stream.ofNullable(received.get(name)).toList();
    }

    /** What the script has set, which is what a call takes as its inputs. */
    NavigableMap<String, NavigableMap<Integer, Text>> assigned() {
        return Collections.unmodifiableNavigableMap(attributes);
    }

    void assignAll(Item other) {
        other.attributes.forEach((name, values) ->
                attributes.computeIfAbsent(name, unused -> new TreeMap<>()).putAll(values));
    }

    private static String base(String attribute) {
        int mark = attribute.lastIndexOf('#');
        return mark >= 0 && attribute.substring(mark + 1).matches("\\d{0,9}")
                ? attribute.substring(0, mark)
                : attribute;
    }

    private static int index(String attribute) {
        int digits = base(attribute).length() + 1;
        return digits < attribute.length() ? Integer.parseInt(attribute.substring(digits)) : 1;
    }
}
