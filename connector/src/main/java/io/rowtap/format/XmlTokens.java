package io.rowtap.format;

import static java.util.Objects.requireNonNull;
import static javax.xml.stream.XMLStreamConstants.CDATA;
import static javax.xml.stream.XMLStreamConstants.CHARACTERS;
import static javax.xml.stream.XMLStreamConstants.END_DOCUMENT;
import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;
import static javax.xml.stream.XMLStreamConstants.SPACE;
import static javax.xml.stream.XMLStreamConstants.START_ELEMENT;

import com.ctc.wstx.api.WstxInputProperties;
import com.ctc.wstx.exc.WstxLazyException;
import com.ctc.wstx.stax.WstxInputFactory;
import io.rowtap.RowtapException;
import io.rowtap.token.Body;
import io.rowtap.token.Cell;
import io.rowtap.token.Chars;
import io.rowtap.token.CharsBuilder;
import io.rowtap.token.Kind;
import io.rowtap.token.MalformedException;
import io.rowtap.token.Tokens;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLResolver;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.text.StringEscapeUtils;
import org.jspecify.annotations.Nullable;

/**
 * Presents XML as objects. The document is an object with the root element as its one member, and an element's members
 * are its attributes and then its children. An element is looked into only when its kind is asked for, so that skipping
 * one builds no text.
 */
final class XmlTokens extends Tokens {
    private static final XMLInputFactory FACTORY = new WstxInputFactory();

    static {
        // Paths match local names, so a prefix that was never declared does no harm.
        FACTORY.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
        FACTORY.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        FACTORY.setProperty(WstxInputProperties.P_DTD_RESOLVER, (XMLResolver)
                (publicId, systemId, base, namespace) -> new StringReader(""));
        FACTORY.setProperty(WstxInputProperties.P_LAZY_PARSING, true);
        FACTORY.setProperty(WstxInputProperties.P_MAX_ATTRIBUTE_SIZE, MAX_ROW_CHARS);
        // Feeds also use those of HTML, such as &nbsp;, without declaring them.
        FACTORY.setProperty(
                WstxInputProperties.P_UNDECLARED_ENTITY_RESOLVER, (XMLResolver) (publicId, systemId, base, name) -> {
                    String text = StringEscapeUtils.unescapeHtml4("&" + name + ";");
                    return text.startsWith("&") ? null : text;
                });
        // Feeds use the entities of a DTD sparingly; an expansion attack does not.
        FACTORY.setProperty(WstxInputProperties.P_MAX_ENTITY_DEPTH, 5);
    }

    private enum At {
        BEFORE_DOCUMENT,
        DOCUMENT,
        /** On a start tag, not yet looked into. */
        TAG,
        /** On an element that was read up to its first child or its end. */
        ELEMENT,
        ATTRIBUTE,
        /** On text between elements, or on nothing. */
        BETWEEN,
        AFTER_DOCUMENT
    }

    private final XMLStreamReader reader;
    /** The current element's attributes: name, value, name, value... */
    private final List<String> attributes = new ArrayList<>();

    /** Their names as members, interned as the parser's are, so that looking one up compares no characters. */
    private final Map<String, String> attributeNames = new HashMap<>();

    private final CharsBuilder text = new CharsBuilder();
    private final CharsBuilder attributeText = new CharsBuilder();

    private At at = At.BEFORE_DOCUMENT;
    private int nextAttribute;
    /** Whether the reader stands on a tag that has not been handed out. */
    private boolean tagAhead;

    private int depth;
    private String fullName = "";
    private boolean hasPrefix;
    private String attributeValue = "";
    /** Whether the text stood before the current element's first child, and so is its first member. */
    private boolean textAhead;

    private XmlTokens(XMLStreamReader reader) {
        this.reader = reader;
        standOn("", Kind.OBJECT);
    }

    static Tokens open(Body body, @Nullable Charset charset) throws IOException {
        try {
            return charset == null
                    ? new XmlTokens(FACTORY.createXMLStreamReader(body.open()))
                    : new XmlTokens(FACTORY.createXMLStreamReader(body.openText(charset)));
        } catch (XMLStreamException e) {
            throw malformed(e, "its start");
        }
    }

    @Override
    public boolean next() throws IOException {
        if (at == At.BEFORE_DOCUMENT || at == At.AFTER_DOCUMENT) {
            boolean first = at == At.BEFORE_DOCUMENT;
            at = first ? At.DOCUMENT : at;
            return first;
        }
        if (at == At.TAG) {
            kind();
        }
        if (nextAttribute()) {
            return true;
        }
        boolean between = tagAhead ? textAhead : readText(true);
        textAhead = false;
        if (between) {
            tagAhead = true;
            standOnText(At.BETWEEN, MIXED_TEXT);
            return true;
        }
        tagAhead = false;
        int event = reader.getEventType();
        if (event != START_ELEMENT) {
            at = event == END_DOCUMENT ? At.AFTER_DOCUMENT : At.BETWEEN;
            return false;
        }
        at = At.TAG;
        fullName = reader.getLocalName();
        int colon = fullName.indexOf(':');
        hasPrefix = colon >= 0;
        standOn(hasPrefix ? fullName.substring(colon + 1) : fullName, null);
        return true;
    }

    private boolean nextAttribute() {
        while (nextAttribute < attributes.size()) {
            String attribute = attributes.get(nextAttribute++);
            attributeValue = attributes.get(nextAttribute++);
            if (!isMarkup(attribute)) {
                standOnText(
                        At.ATTRIBUTE,
                        attributeNames.computeIfAbsent(
                                attribute, own -> ("@" + own.substring(own.indexOf(':') + 1)).intern()));
                return true;
            }
        }
        return false;
    }

    /** Whether an attribute is about the XML itself, and no data. */
    private static boolean isMarkup(String attribute) {
        return attribute.startsWith("xmlns") || attribute.endsWith(":nil") || attribute.endsWith(":schemaLocation");
    }

    private void standOnText(At place, String name) {
        at = place;
        fullName = name;
        hasPrefix = false;
        standOn(name, Kind.TEXT);
    }

    @Override
    public String fullName() {
        return fullName;
    }

    @Override
    public boolean hasPrefix() {
        return hasPrefix;
    }

    @Override
    protected Kind lookInside() throws IOException {
        boolean attributed = false;
        boolean nil = false;
        attributes.clear();
        nextAttribute = 0;
        for (int i = 0, count = reader.getAttributeCount(); i < count; i++) {
            String attribute = reader.getAttributeLocalName(i);
            String value = reader.getAttributeValue(i);
            attributes.add(attribute);
            attributes.add(value);
            attributed |= !isMarkup(attribute);
            nil |= attribute.endsWith(":nil") && (value.equals("true") || value.equals("1"));
        }
        readText(false);
        at = At.ELEMENT;
        boolean hasChildren = reader.getEventType() == START_ELEMENT;
        textAhead = hasChildren && !text.isBlank();
        tagAhead = hasChildren || (attributed && !nil);
        nextAttribute = tagAhead ? 0 : attributes.size();
        return hasChildren ? Kind.OBJECT : nil ? Kind.NULL : attributed ? Kind.ATTRIBUTED_TEXT : Kind.TEXT;
    }

    /** Reads up to the next tag, and tells whether there was text. */
    private boolean readText(boolean dropBlank) throws IOException {
        text.clear();
        try {
            for (int event = advance(); !isTag(event); event = advance()) {
                if (isText(event) && !(dropBlank && text.length() == 0 && reader.isWhiteSpace())) {
                    checkSize(text.length() + reader.getTextLength());
                    text.append(reader.getTextCharacters(), reader.getTextStart(), reader.getTextLength());
                }
            }
        } catch (WstxLazyException e) {
            throw malformed((XMLStreamException) requireNonNull(e.getCause()), where());
        }
        return text.length() > 0;
    }

    private static boolean isTag(int event) {
        return event == START_ELEMENT || event == END_ELEMENT || event == END_DOCUMENT;
    }

    private static boolean isText(int event) {
        return event == CHARACTERS || event == CDATA || event == SPACE;
    }

    private int advance() throws IOException {
        try {
            int event = reader.next();
            if (event == START_ELEMENT && ++depth > MAX_DEPTH) {
                throw Tokens.tooDeep(where());
            }
            depth -= event == END_ELEMENT ? 1 : 0;
            return event;
        } catch (XMLStreamException e) {
            throw malformed(e, where());
        }
    }

    @Override
    public String text() throws IOException {
        return at == At.ATTRIBUTE ? attributeValue : chars().toString();
    }

    @Override
    public Chars chars() throws IOException {
        if (at == At.ATTRIBUTE) {
            attributeText.set(attributeValue);
            return attributeText;
        }
        kind();
        return text;
    }

    @Override
    public void skip() throws IOException {
        if (at == At.DOCUMENT) {
            while (next()) {
                skip();
            }
        } else if (at == At.TAG || at == At.ELEMENT) {
            for (int outside = depthOutside(); depth > outside; ) {
                advance();
            }
            leaveElement();
        }
    }

    /** The depth that the reader has once the current element is closed. */
    private int depthOutside() throws IOException {
        return at == At.TAG ? depth - 1 : kind() == Kind.OBJECT ? depth - 2 : depth;
    }

    private void leaveElement() {
        if (at == At.TAG) {
            standOn(name(), Kind.NULL);
        }
        at = At.BETWEEN;
        tagAhead = false;
        textAhead = false;
        nextAttribute = attributes.size();
    }

    @Override
    public Fragment capture() throws IOException {
        boolean document = at == At.DOCUMENT;
        if (document) {
            next();
        }
        Kind captured = kind();
        String own = text();
        String xml = at == At.ELEMENT ? copyElement(own) : "<text>" + escape(own) + "</text>";
        if (document) {
            next();
        }
        Cell cell = document || captured == Kind.OBJECT ? new Cell(Kind.OBJECT, xml) : new Cell(captured, own);
        return new Fragment(cell, xml, () -> {
            try {
                Tokens again = new XmlTokens(FACTORY.createXMLStreamReader(new StringReader(xml)));
                again.next();
                if (!document) {
                    again.next();
                }
                return again;
            } catch (XMLStreamException e) {
                throw malformed(e, where());
            }
        });
    }

    private String copyElement(String leadingText) throws IOException {
        StringBuilder xml = new StringBuilder("<").append(fullName);
        for (int i = 0; i < attributes.size(); i += 2) {
            appendAttribute(xml, attributes.get(i), attributes.get(i + 1));
        }
        xml.append('>').append(escape(leadingText));
        int outside = depthOutside();
        while (true) {
            if (reader.getEventType() == START_ELEMENT) {
                xml.append('<').append(reader.getLocalName());
                for (int i = 0; i < reader.getAttributeCount(); i++) {
                    appendAttribute(xml, reader.getAttributeLocalName(i), reader.getAttributeValue(i));
                }
                xml.append('>');
            } else {
                xml.append("</").append(reader.getLocalName()).append('>');
            }
            if (depth <= outside) {
                leaveElement();
                return xml.toString();
            }
            readText(false);
            checkSize(xml.append(escape(text.toString())).length());
        }
    }

    private static void appendAttribute(StringBuilder xml, String attribute, String value) {
        String escaped =
                escape(value).replace("\"", "&quot;").replace("\n", "&#10;").replace("\t", "&#9;");
        xml.append(' ').append(attribute).append("=\"").append(escaped).append('"');
    }

    /** Unlike a value in a request, this is shown to people, so quotes stay as they are. */
    private static String escape(String value) {
        return value.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\r", "&#13;");
    }

    private void checkSize(int characters) {
        if (characters > MAX_ROW_CHARS) {
            throw Tokens.tooLarge(where());
        }
    }

    /** Rethrows a failure of the stream itself, which says nothing about the XML. */
    private static RowtapException malformed(XMLStreamException e, String where) throws IOException {
        Throwable cause = e.getCause();
        boolean encoding = cause instanceof CharConversionException || cause instanceof CharacterCodingException;
        if (cause instanceof IOException failure && !encoding) {
            throw failure;
        }
        String message = RowtapException.describe(e).lines().findFirst().orElse("");
        if (message.contains("external entit")
                || message.contains("entity expansion")
                || message.contains("entity count")) {
            return new RowtapException("it uses an external or runaway XML entity at " + where
                    + ". Rowtap never loads one: ask the source for plain XML");
        }
        return new MalformedException("it is not valid XML at " + where + ": " + message
                + (encoding ? ". Set charset to the encoding that it has" : ""));
    }

    @Override
    public String where() {
        var location = reader.getLocation();
        return "line " + location.getLineNumber() + ", column " + location.getColumnNumber();
    }

    @Override
    public void close() throws IOException {
        try {
            reader.close();
        } catch (XMLStreamException e) {
            throw new IOException(e);
        }
    }
}
