package io.rowtap.path;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.util.RawValue;
import io.rowtap.RowtapException;
import io.rowtap.token.Kind;
import io.rowtap.token.Tokens;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.function.Uncheck;
import org.jsfr.json.ErrorHandlingStrategy;
import org.jsfr.json.JacksonParser;
import org.jsfr.json.JsonSurfer;
import org.jsfr.json.ParsingContext;
import org.jsfr.json.StaticPrimitiveHolder;
import org.jsfr.json.SurfingContext;
import org.jsfr.json.compiler.JsonPathCompiler;
import org.jsfr.json.path.JsonPath;
import org.jsfr.json.provider.JacksonProvider;

/**
 * Runs the part of a JSONPath that has filters, slices or {@code ..} through JSurfer. JSurfer is fed our own tokens, as
 * its parser would put every fraction through a double.
 */
public final class JsonPathFilter {
    private static final Map<String, JsonPath> COMPILED = new ConcurrentHashMap<>();

    /** Takes the matches, and decides how far the value is read. */
    public interface MatchHandler {
        void match(String query, String json) throws IOException;

        /** Lets other paths see a member of the value itself, or of its elements. Gives the tokens to go on with. */
        Tokens member(Tokens in) throws IOException;

        /** As {@link Tokens#next}, but also false once no more is wanted. */
        boolean next(Tokens in) throws IOException;
    }

    private JsonPathFilter() {}

    static JsonPath compile(String query) {
        // JSurfer tests each value of an element by itself, so a negation holds for one or another in every element.
        if (query.replaceAll("'[^']*'|\"[^\"]*\"|=~\\s*/[^/]*/", "").contains("!")) {
            throw new RowtapException(
                    "the filter " + query + " has a !, which is not supported. Filter the rows with query");
        }
        try {
            return COMPILED.computeIfAbsent(query, text -> JsonPathCompiler.compile("$" + text));
        } catch (RuntimeException e) {
            throw new RowtapException("the JSONPath is not valid from " + query
                    + " on. A filter looks like [?(@.kind=='a' && @.size>1)]");
        }
    }

    /** Reads past the current value, and gives the number of its elements if it is an array. */
    public static int run(Tokens in, Set<String> queries, MatchHandler handler) throws IOException {
        int[] elements = {0};
        JacksonParser parser = new JacksonParser(new JsonFactory()) {
            @Override
            public void parse(String unused, SurfingContext context) {
                context.startJSON();
                elements[0] = Uncheck.get(() -> feed(in, context, handler, true));
                context.endJSON();
            }
        };
        var configuration = new JsonSurfer(parser, JacksonProvider.INSTANCE, new Rethrow()).configBuilder();
        for (String query : queries) {
            configuration.bind(
                    compile(query), (value, context) -> Uncheck.accept(handler::match, query, value.toString()));
        }
        try {
            configuration.buildAndSurf("");
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        } catch (NullPointerException e) {
            throw new RowtapException(
                    "the filter " + String.join(", ", queries)
                            + " cannot be applied to a value that is null. Test for that first, or filter the rows with query",
                    e);
        }
        return elements[0];
    }

    private static int feed(Tokens in, SurfingContext context, MatchHandler handler, boolean top) throws IOException {
        int count = 0;
        if (in.kind() == Kind.OBJECT) {
            context.startObject();
            while (handler.next(in)) {
                context.startObjectEntry(in.name());
                feed(top ? handler.member(in) : in, context, handler, false);
            }
            context.endObject();
        } else if (in.kind() == Kind.ARRAY) {
            context.startArray();
            for (; handler.next(in); count++) {
                feed(in, context, handler, top);
            }
            context.endArray();
        } else {
            context.primitive(new StaticPrimitiveHolder().withValue(scalar(in)));
        }
        return count;
    }

    private static JsonNode scalar(Tokens in) throws IOException {
        return switch (in.kind()) {
            case NUMBER -> JsonNodeFactory.instance.rawValueNode(new RawValue(in.text()));
            case BOOLEAN -> JsonNodeFactory.instance.booleanNode(Boolean.parseBoolean(in.text()));
            case NULL -> JsonNodeFactory.instance.nullNode();
            default -> JsonNodeFactory.instance.textNode(in.text());
        };
    }

    private static final class Rethrow implements ErrorHandlingStrategy {
        @Override
        public void handleParsingException(Exception e) {
            throw e instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(e);
        }

        @Override
        public void handleExceptionFromListener(Exception e, ParsingContext context) {
            handleParsingException(e);
        }
    }
}
