package io.rowtap.cli.draft;

import static java.util.stream.Collectors.joining;

import io.rowtap.RowtapException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The multipart body that curl makes of the text fields of its options {@code -F} and {@code --form-string}. */
final class CurlForm {
    private static final Pattern VALUE = Pattern.compile(
            "(?s)\\s*+(?:\"(?<quoted>(?:[^\"\\\\]|\\\\.)*+)\"\\s*+|(?<bare>[^;]*+))(?:;\\s*type=(?<type>[\\w.+-]+/[\\w.+-]+(?:; ?charset=[\\w-]+)?))?");

    private final List<String> parts = new ArrayList<>();

    /** @param literal whether quotes, a semicolon and a leading @ are only text */
    void add(String field, boolean literal) {
        String[] nameAndValue = field.split("=", 2);
        if (nameAndValue.length < 2) {
            throw new RowtapException("a form field of the command has no =. Write it as name=value");
        }
        String name = nameAndValue[0];
        Matcher value = VALUE.matcher(nameAndValue[1]);
        if (literal) {
            addPart(name, "", nameAndValue[1]);
        } else if (nameAndValue[1].matches("(?s)[@<].*")) {
            throw new RowtapException("the form field " + RowtapException.excerpt(name)
                    + " comes from a file. Give the file's text with --form-string");
        } else if (!value.matches()) {
            throw new RowtapException("the form field " + RowtapException.excerpt(name)
                    + " has more than a type after its semicolon. If that is part of its text, use --form-string");
        } else {
            String quoted = value.group("quoted");
            addPart(
                    name,
                    value.group("type") == null ? "" : "Content-Type: " + value.group("type") + "\r\n",
                    quoted == null ? value.group("bare").trim() : quoted.replaceAll("\\\\([\\\\\"])", "$1"));
        }
    }

    private void addPart(String name, String headers, String text) {
        String quotable = name.replace("\"", "%22").replace("\r", "%0D").replace("\n", "%0A");
        parts.add("Content-Disposition: form-data; name=\"" + quotable + "\"\r\n" + headers + "\r\n" + text);
    }

    boolean isEmpty() {
        return parts.isEmpty();
    }

    /** The same for the same fields, and in none of them. */
    String boundary() {
        return TableName.firstFree("form-boundary", any -> parts.stream().noneMatch(part -> part.contains(any)));
    }

    String body() {
        String line = "--" + boundary();
        return parts.stream().map(part -> line + "\r\n" + part + "\r\n").collect(joining("", "", line + "--\r\n"));
    }
}
