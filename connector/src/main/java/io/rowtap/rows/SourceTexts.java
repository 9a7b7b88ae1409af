package io.rowtap.rows;

import io.rowtap.format.Body;
import io.rowtap.format.Format;
import io.rowtap.format.Tokens;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one response as the source wrote them. Few are ever asked for, so those of a response in memory are found
 * by reading it again; only those of a streaming one are kept as they pass.
 */
final class SourceTexts implements Row.Origin {
    private final PathTree tree;
    private final Body body;
    private final Format format;
    private final Map<Integer, String> texts = new HashMap<>();
    private long characters;

    SourceTexts(PathTree tree, Body body, Format format) {
        this.tree = tree;
        this.body = body;
        this.format = format;
    }

    void keep(int ordinal, @Nullable String text) {
        if (text != null) {
            texts.put(ordinal, text);
            characters += text.length();
        }
    }

    long keptCharacters() {
        return body.isOrdinary() ? 0 : characters;
    }

    @Override
    public String describe(int ordinal) {
        return "row " + (ordinal + 1) + " of " + body.label().name();
    }

    @Override
    public @Nullable String sourceText(int ordinal) {
        if (texts.isEmpty() && body.isOrdinary()) {
            try (Tokens in = format.open(body)) {
                new Walk(tree, in, Map.of(), true, (record, text) -> keep(record.ordinal, text)).run();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return texts.get(ordinal);
    }
}
