package io.rowtap.source.document;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.rowtap.token.Cell;
import io.rowtap.token.Kind;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Base64;
import org.apache.commons.io.function.IOConsumer;
import org.bson.BsonBinary;
import org.bson.BsonBinaryReader;
import org.bson.BsonBinarySubType;
import org.bson.BsonDocument;
import org.bson.BsonDocumentReader;
import org.bson.BsonReader;
import org.bson.BsonType;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.bson.codecs.BsonValueCodec;
import org.bson.codecs.DecoderContext;
import org.bson.types.Decimal128;

/** Writes BSON as plain JSON without loss: an ObjectId as hex, a date in ISO 8601, binary data in base64. */
final class BsonAsJson {
    private static final JsonFactory JSON = new JsonFactory();

    private BsonAsJson() {}

    static void write(RawBsonDocument document, DocumentPage page) throws IOException {
        // The document's own reader would first build a tree of it, twice over.
        try (BsonReader in = new BsonBinaryReader(document.getByteBuffer().asNIO())) {
            value(BsonType.DOCUMENT, in, page.out, page::writeDecimal);
        }
    }

    /** One value as a column gets it. An object or an array is its JSON text. */
    static Cell cell(BsonValue value) {
        StringWriter json = new StringWriter();
        try (BsonReader in = new BsonDocumentReader(new BsonDocument("v", value));
                JsonGenerator out = JSON.createGenerator(json)) {
            in.readStartDocument();
            BsonType type = in.readBsonType();
            in.skipName();
            value(type, in, out, out::writeNumber);
            out.flush();
            try (JsonParser written = JSON.createParser(json.toString())) {
                JsonToken token = written.nextToken();
                return token.isNumeric()
                        ? new Cell(Kind.NUMBER, written.getText())
                        : Cell.string(token.isStructStart() ? json.toString() : written.getText());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void value(BsonType type, BsonReader in, JsonGenerator out, IOConsumer<String> decimals)
            throws IOException {
        switch (type) {
            case DOCUMENT -> {
                in.readStartDocument();
                out.writeStartObject();
                while (in.readBsonType() != BsonType.END_OF_DOCUMENT) {
                    out.writeFieldName(in.readName());
                    value(in.getCurrentBsonType(), in, out, decimals);
                }
                in.readEndDocument();
                out.writeEndObject();
            }
            case ARRAY -> {
                in.readStartArray();
                out.writeStartArray();
                while (in.readBsonType() != BsonType.END_OF_DOCUMENT) {
                    value(in.getCurrentBsonType(), in, out, decimals);
                }
                in.readEndArray();
                out.writeEndArray();
            }
            case STRING -> out.writeString(in.readString());
            case SYMBOL -> out.writeString(in.readSymbol());
            case INT32 -> out.writeNumber(in.readInt32());
            case INT64 -> out.writeNumber(in.readInt64());
            case DOUBLE -> out.writeNumber(in.readDouble());
            case BOOLEAN -> out.writeBoolean(in.readBoolean());
            case OBJECT_ID -> out.writeString(in.readObjectId().toHexString());
            case DATE_TIME ->
                out.writeString(Instant.ofEpochMilli(in.readDateTime()).toString());
            case TIMESTAMP ->
                out.writeNumber(Long.toUnsignedString(in.readTimestamp().getValue()));
            case DECIMAL128 -> {
                Decimal128 number = in.readDecimal128();
                if (number.isFinite()) {
                    decimals.accept(number.toString());
                } else {
                    out.writeString(number.toString());
                }
            }
            case BINARY -> {
                BsonBinary binary = in.readBinaryData();
                boolean uuid =
                        binary.getType() == BsonBinarySubType.UUID_STANDARD.getValue() && binary.getData().length == 16;
                out.writeString(
                        uuid ? binary.asUuid().toString() : Base64.getEncoder().encodeToString(binary.getData()));
            }
            case NULL, UNDEFINED -> {
                in.skipValue();
                out.writeNull();
            }
            default -> {
                // The rarer types, such as a regular expression, become the text of their Extended JSON.
                var rare =
                        new BsonValueCodec().decode(in, DecoderContext.builder().build());
                String member = new BsonDocument("v", rare).toJson();
                out.writeString(member.substring(member.indexOf(':') + 1, member.length() - 1)
                        .strip());
            }
        }
    }
}
