package io.rowtap.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.rowtap.RowtapException;
import io.rowtap.token.Body;
import io.rowtap.token.Cell;
import io.rowtap.token.Chars;
import io.rowtap.token.Kind;
import io.rowtap.token.MalformedException;
import io.rowtap.token.Tokens;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** JSON, JSON Lines, and documents back to back. */
public final class JsonTokens extends Tokens {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Tokens.MAX_DEPTH)
                    .maxStringLength(Tokens.MAX_ROW_CHARS)
                    .build())
            .build();

    /** Jackson's advice to programmers. */
    private static final Pattern ABOUT_FEATURE =
            Pattern.compile("(?s)\\s*(\\([^()]*Feature[^()]*\\)|[:,;]? *(consider )?enabl\\w+ `.*)");

    private final JsonParser parser;
    private final Chars view = new Chars();

    private JsonTokens(JsonParser parser) {
        this.parser = parser;
    }

    static Tokens open(Body body, @Nullable Charset charset) throws IOException {
        if (charset != null && !charset.equals(UTF_8)) {
            return new JsonTokens(FACTORY.createParser(body.openText(charset)));
        }
        return new JsonTokens(
                body.isOrdinary() ? FACTORY.createParser(body.headBytes()) : FACTORY.createParser(body.open()));
    }

    /** Tokens that stand on the value that a text holds. */
    public static Tokens of(String json) throws IOException {
        Tokens tokens = new JsonTokens(FACTORY.createParser(json));
        tokens.next();
        return tokens;
    }

    @Override
    public boolean next() throws IOException {
        try {
            // In an array this moves to the next element, and gives null.
            String member = parser.nextFieldName();
            JsonToken token = member == null ? parser.currentToken() : parser.nextToken();
            if (token == null || token.isStructEnd()) {
                return false;
            }
            Kind kind = switch (token) {
                case VALUE_STRING -> Kind.STRING;
                case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> Kind.NUMBER;
                case START_OBJECT -> Kind.OBJECT;
                case START_ARRAY -> Kind.ARRAY;
                case VALUE_TRUE, VALUE_FALSE -> Kind.BOOLEAN;
                default -> Kind.NULL;
            };
            standOn(member == null ? "" : member, kind);
            return true;
        } catch (JsonProcessingException | CharConversionException e) {
            throw malformed(e);
        }
    }

    @Override
    public String text() throws IOException {
        try {
            return parser.getText();
        } catch (JsonProcessingException e) {
            throw malformed(e);
        }
    }

    @Override
    public Chars chars() throws IOException {
        try {
            return view.show(parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength());
        } catch (JsonProcessingException e) {
            throw malformed(e);
        }
    }

    @Override
    public void skip() throws IOException {
        try {
            parser.skipChildren();
        } catch (JsonProcessingException e) {
            throw malformed(e);
        }
    }

    @Override
    public Fragment capture() throws IOException {
        Cell cell = kind().isContainer() ? new Cell(kind(), copyContainer()) : Cell.of(this);
        return new Fragment(cell, cell.json(), () -> of(cell.json()));
    }

    /** Copies numbers as text, which Jackson's own copy would put through a double. */
    private String copyContainer() throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator copy = FACTORY.createGenerator(text)) {
            do {
                if (parser.currentToken().isNumeric()) {
                    copy.writeNumber(parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength());
                } else {
                    copy.copyCurrentEvent(parser);
                }
                if (text.getBuffer().length() > MAX_ROW_CHARS) {
                    throw Tokens.tooLarge(where());
                }
            } while (!copy.getOutputContext().inRoot() && parser.nextToken() != null);
        } catch (JsonProcessingException e) {
            throw malformed(e);
        }
        return text.toString();
    }

    /** What is wrong with some JSON, without Jackson's advice to programmers. */
    public static String cause(JsonProcessingException e) {
        return RowtapException.excerpt(
                ABOUT_FEATURE.matcher(e.getOriginalMessage()).replaceAll(""));
    }

    private RowtapException malformed(IOException e) {
        String cause = e instanceof JsonProcessingException json ? cause(json) : RowtapException.describe(e);
        if (e instanceof StreamConstraintsException && cause.contains("nesting depth")) {
            return Tokens.tooDeep(where());
        }
        if (e instanceof StreamConstraintsException && cause.contains("String value length")) {
            return Tokens.tooLarge(where());
        }
        String remedy = cause.contains("UTF-8") ? ". Set charset to the encoding that it has" : "";
        return new MalformedException("it is not valid JSON at " + where() + ": "
                + cause.replaceFirst("(?s)\\s*\\((start marker|for \\w+ starting) at.*", "") + remedy);
    }

    @Override
    public String where() {
        var location = parser.currentLocation();
        return "line " + location.getLineNr() + ", column " + location.getColumnNr();
    }

    @Override
    public void close() throws IOException {
        parser.close();
    }
}
