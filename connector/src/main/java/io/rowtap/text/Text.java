package io.rowtap.text;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * A string that remembers where each part of it came from. Only what an author wrote can hold placeholders; the rest
 * stays text wherever it is put.
 */
public record Text(List<Part> parts) {
    public static final Text EMPTY = new Text(List.of());

    /** From the most trusted to the least. */
    public enum Origin {
        AUTHOR,
        USER,
        RESPONSE;

        /** The origin of a value made of such text. What an author gives as a value is no more structure than a user's. */
        public Origin asValue() {
            return this == AUTHOR ? USER : this;
        }
    }

    /**
     * A stretch of text with one origin.
     *
     * @param encoded whether the text is already in the form that its place needs
     */
    public record Part(String text, Origin origin, boolean encoded) {}

    public static Text of(String authored) {
        return of(authored, Origin.AUTHOR);
    }

    public static Text of(String text, Origin origin) {
        return of(text, origin, false);
    }

    public static Text of(String text, Origin origin, boolean encoded) {
        return new Text(List.of(new Part(text, origin, encoded)));
    }

    public Text append(Text other) {
        List<Part> joined = new ArrayList<>(parts);
        for (Part part : other.parts) {
            int last = joined.size() - 1;
            if (last >= 0 && part.origin == Origin.AUTHOR && joined.get(last).origin == Origin.AUTHOR) {
                joined.set(last, new Part(joined.get(last).text + part.text, Origin.AUTHOR, false));
            } else {
                joined.add(part);
            }
        }
        return new Text(joined);
    }

    /** The least trusted origin among the parts. */
    public Origin origin() {
        return parts.stream().map(Part::origin).max(Comparator.naturalOrder()).orElse(Origin.AUTHOR);
    }

    boolean encoded() {
        return parts.stream().anyMatch(Part::encoded);
    }

    public int length() {
        int length = 0;
        for (Part part : parts) {
            length += part.text.length();
        }
        return length;
    }

    @Override
    public String toString() {
        return parts.size() == 1
                ? parts.get(0).text
                : parts.stream().map(Part::text).collect(joining());
    }
}
