package io.rowtap.source.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtap.decode.InferredSchema;
import java.io.IOException;
import org.bson.BsonBinaryWriter;
import org.bson.BsonDocument;
import org.bson.RawBsonDocument;
import org.bson.io.BasicOutputBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BsonAsJsonTest {
    private static String written(RawBsonDocument document) throws IOException {
        DocumentPage page = new DocumentPage(new InferredSchema(), 0);
        BsonAsJson.write(document, page);
        return new String(page.finish("page").headBytes(), UTF_8);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'Malmö'",
                "[1, [], {b: null}, 2.5, true]",
                "{$numberLong: '9007199254740993'}",
                "{$numberDecimal: '0.10'}",
                "{$numberDecimal: 'NaN'}",
                "{$oid: '65f000000000000000000001'}",
                "{$date: '2024-03-01T12:00:00.5Z'}",
                "{$timestamp: {t: 1, i: 2}}",
                "{$binary: {base64: 'AQI=', subType: '02'}}",
                "{$uuid: '00112233-4455-6677-8899-aabbccddeeff'}",
                "{$symbol: 's'}",
                "{$undefined: true}",
                "{$minKey: 1}",
                "{$regularExpression: {pattern: 'a+', options: 'i'}}",
                "{$code: 'x', $scope: {x: 1}}",
                "DBPointer('c', '65f000000000000000000001')"
            })
    void theBytesOfADocumentGiveWhatItsTreeDoes(String value) throws IOException {
        String document = "{a: " + value + ", z: 1}";
        // This one starts in the middle of its array.
        var inner = (RawBsonDocument)
                RawBsonDocument.parse("{before: 0, inner: " + document + "}").getDocument("inner");
        assertThat(written(inner))
                .isEqualTo("[" + BsonAsJson.cell(BsonDocument.parse(document)).text() + "]");
    }

    @Test
    void aFieldThatComesTwiceLosesNeitherValue() throws IOException {
        BasicOutputBuffer bytes = new BasicOutputBuffer();
        try (BsonBinaryWriter out = new BsonBinaryWriter(bytes)) {
            out.writeStartDocument();
            out.writeInt32("a", 1);
            out.writeInt32("a", 2);
            out.writeEndDocument();
        }
        assertThat(written(new RawBsonDocument(bytes.toByteArray()))).isEqualTo("[{\"a\":1,\"a\":2}]");
    }
}
