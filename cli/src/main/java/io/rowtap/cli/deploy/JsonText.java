package io.rowtap.cli.deploy;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The text of a JSON object. An edit changes one member of it, or of an object in it, and no other character, so a
 * file keeps the layout that its author gave it.
 */
record JsonText(String text) {
    /** In place of a member's name: the outermost object itself. */
    static final String TOP = "";

    private static final ObjectMapper JSON = new ObjectMapper();

    private record Member(String name, int start, int valueStart, int end) {}

    /** @param open where its opening brace is */
    private record Braces(int open, int close, List<Member> members) {
        /** The last, as that is the one that counts. */
        Optional<Member> find(String name) {
            return members.stream().filter(member -> member.name.equals(name)).reduce((earlier, later) -> later);
        }
    }

    /** Its offsets are those of the text, also after a byte order mark. */
    JsonParser parser() throws IOException {
        return JSON.createParser(text.replaceFirst("^\\uFEFF", " ").toCharArray());
    }

    boolean isObject(String name) throws IOException {
        return braces(name).isPresent();
    }

    boolean has(String object, String name) throws IOException {
        return braces(object).flatMap(found -> found.find(name)).isPresent();
    }

    /** Null removes the member. A new one goes last, and is set off as the one before it is. */
    JsonText with(String object, String name, @Nullable Object value) throws IOException {
        Braces braces = braces(object).orElseThrow();
        Optional<Member> old = braces.find(name);
        if (value == null) {
            return old.isEmpty() ? this : without(braces, old.get()).with(object, name, null);
        }
        String json = JSON.writeValueAsString(value);
        if (old.isPresent()) {
            return replaced(old.get().valueStart, old.get().end, json);
        }
        String member = JSON.writeValueAsString(name) + ": " + json;
        String newline = text.contains("\r\n") ? "\r\n" : "\n";
        if (braces.members.isEmpty()) {
            String margin = newline + (object.equals(TOP) ? "" : "  ");
            return replaced(braces.open + 1, braces.close, margin + "  " + member + margin);
        }
        Member last = braces.members.get(braces.members.size() - 1);
        String gap =
                text.substring(text.substring(0, last.start).stripTrailing().length(), last.start);
        return replaced(last.end, last.end, "," + gap.replaceFirst("(?s).*\n", newline) + member);
    }

    private JsonText without(Braces braces, Member member) {
        int index = braces.members.indexOf(member);
        if (index > 0) {
            return replaced(braces.members.get(index - 1).end, member.end, "");
        }
        return replaced(member.start, braces.members.size() > 1 ? braces.members.get(1).start : member.end, "");
    }

    private JsonText replaced(int start, int end, String part) {
        return new JsonText(text.substring(0, start) + part + text.substring(end));
    }

    private Optional<Braces> braces(String object) throws IOException {
        Braces top = bracesAt(text.indexOf('{'));
        if (object.equals(TOP)) {
            return Optional.of(top);
        }
        Optional<Member> member = top.find(object).filter(found -> text.charAt(found.valueStart) == '{');
        return member.isEmpty() ? Optional.empty() : Optional.of(bracesAt(member.get().valueStart));
    }

    private Braces bracesAt(int open) throws IOException {
        try (JsonParser parser = JSON.createParser(text.substring(open).toCharArray())) {
            List<Member> members = new ArrayList<>();
            parser.nextToken();
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                String name = parser.currentName();
                int start = open + startOfToken(parser);
                parser.nextToken();
                int valueStart = open + startOfToken(parser);
                parser.skipChildren().finishToken();
                int end = open + (int) parser.currentLocation().getCharOffset();
                members.add(new Member(name, start, valueStart, end));
            }
            return new Braces(open, open + startOfToken(parser), members);
        }
    }

    private static int startOfToken(JsonParser parser) {
        return (int) parser.currentTokenLocation().getCharOffset();
    }
}
