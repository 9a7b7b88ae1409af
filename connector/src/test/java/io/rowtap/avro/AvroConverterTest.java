package io.rowtap.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtap.FakeApi;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.DecoderFactory;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AvroConverterTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    private String registered;

    @AutoClose
    private final FakeApi registry = new FakeApi().answer(request -> {
        if (request.method().equals("GET")) {
            return JSON.createObjectNode().put("schema", registered).toString();
        }
        registered = parse(request.body()).get("schema").asText();
        return "{\"id\":258}";
    });

    private static JsonNode parse(String json) {
        try {
            return JSON.readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private AvroConverter converter(String... settings) {
        Map<String, String> config = new HashMap<>(Map.of("schema.registry.url", registry.url()));
        Stream.of(settings).map(setting -> setting.split("=", 2)).forEach(pair -> config.put(pair[0], pair[1]));
        AvroConverter converter = new AvroConverter();
        converter.configure(config, false);
        return converter;
    }

    @Test
    void everyTypeComesBackAndAvrosOwnReaderAgrees() throws IOException {
        Schema inner =
                SchemaBuilder.struct().optional().field("n", Schema.INT8_SCHEMA).build();
        Schema schema = SchemaBuilder.struct()
                .name("shop.order")
                .version(3)
                .field(
                        "price",
                        Decimal.builder(2)
                                .parameter("connect.decimal.precision", "38")
                                .optional()
                                .build())
                .field("day", Date.SCHEMA)
                .field("time", Time.SCHEMA)
                .field("at", Timestamp.SCHEMA)
                .field(
                        "note",
                        SchemaBuilder.string().optional().defaultValue("none").build())
                .field("inner", inner)
                .field("list", SchemaBuilder.array(inner).build())
                .field(
                        "byName",
                        SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.OPTIONAL_FLOAT64_SCHEMA)
                                .build())
                .field(
                        "byNumber",
                        SchemaBuilder.map(Schema.INT16_SCHEMA, Schema.BOOLEAN_SCHEMA)
                                .build())
                .build();
        Struct one = new Struct(inner).put("n", (byte) -1);
        Struct value = new Struct(schema)
                .put("price", new BigDecimal("0.65"))
                .put("day", Date.toLogical(Date.SCHEMA, -1))
                .put("time", Time.toLogical(Time.SCHEMA, 5))
                .put("at", Timestamp.toLogical(Timestamp.SCHEMA, 7))
                .put("inner", one)
                .put("list", Arrays.asList(one, null))
                .put("byName", Map.of("Å", 1.5))
                .put("byNumber", Map.of((short) 2, true));

        byte[] bytes = converter().fromConnectData("t", schema, value);

        assertThat(bytes).startsWith(0, 0, 0, 1, 2);
        assertThat(registry.last().path()).isEqualTo("/subjects/t-value/versions");
        assertThat(converter().toConnectData("t", bytes)).isEqualTo(new SchemaAndValue(schema, value));
        Object generic = new GenericDatumReader<>(new org.apache.avro.Schema.Parser().parse(registered))
                .read(null, DecoderFactory.get().binaryDecoder(bytes, 5, bytes.length - 5, null));
        assertThat(parse(generic.toString()))
                .isEqualTo(
                        parse(
                                FakeApi.json(
                                        "{'price':'A','day':-1,'time':5,'at':7,'note':null,'inner':{'n':-1},'list':[{'n':-1},null],'byName':{'Å':1.5},'byNumber':[{'key':2,'value':true}]}")));
        assertThat(parse(registered).at("/fields/0"))
                .isEqualTo(
                        parse(
                                FakeApi.json(
                                        "{'name':'price','default':null,'type':['null',{'type':'bytes','scale':2,'precision':38,'connect.version':1,"
                                                + "'connect.parameters':{'scale':'2','connect.decimal.precision':'38'},'connect.name':'org.apache.kafka.connect.data.Decimal','logicalType':'decimal'}]}")));
    }

    @Test
    void tombstonesAndPlainBytesAreWrittenAsTheyAre() {
        assertThat(converter().fromConnectData("t", Schema.OPTIONAL_STRING_SCHEMA, null))
                .isNull();
        assertThat(converter().toConnectData("t", null)).isEqualTo(SchemaAndValue.NULL);
        byte[] bytes = converter().fromConnectData("t", Schema.BYTES_SCHEMA, new byte[] {9, 8});
        assertThat(bytes).containsExactly(0, 0, 0, 1, 2, 9, 8);
        assertThat((byte[]) converter().toConnectData("t", bytes).value()).containsExactly(9, 8);
    }

    @Test
    void otherWritersUnionsAndEnumsAreRead() {
        registered = FakeApi.json(
                "{'type':'record','name':'r','fields':[{'name':'u','type':['null','int','string']},{'name':'e','type':{'type':'enum','name':'E','symbols':['A','B']}}]}");
        assertThat(converter()
                        .toConnectData("t", new byte[] {0, 0, 0, 0, 1, 2, 6, 2})
                        .value())
                .hasToString("Struct{u=Struct{int=3},e=B}");
        assertThatThrownBy(() -> converter().toConnectData("t", new byte[] {0, 0, 0, 0, 1, 2}))
                .isInstanceOf(DataException.class);
    }

    @Test
    void anOutageIsWaitedOut() {
        registry.inTurn(FakeApi.status(503, ""), "<html>", "{\"id\":1}");
        assertThat(converter().fromConnectData("t", Schema.INT32_SCHEMA, 1)).containsExactly(0, 0, 0, 0, 1, 2);
    }

    @Test
    void anOutageThatLastsIsNothingThatConnectWouldTolerate() {
        registry.always(FakeApi.status(503, ""));
        assertThatThrownBy(() ->
                        converter("schema.registry.retry.timeout.ms=0").fromConnectData("t", Schema.INT32_SCHEMA, 1))
                .isInstanceOf(Error.class)
                .hasMessageContaining("503");
    }

    @Test
    void itCanLookUpWithCredentials() {
        converter("auto.register.schemas=false", "basic.auth.credentials.source=USER_INFO", "basic.auth.user.info=a:b")
                .fromConnectData("t", Schema.INT32_SCHEMA, 1);
        assertThat(registry.last().path()).isEqualTo("/subjects/t-value");
        assertThat(registry.last().header("Authorization")).isEqualTo("Basic YTpi");
    }

    @Test
    void aSettingThatItLacksIsRefused() {
        assertThatThrownBy(() -> converter("use.latest.version=true"))
                .hasMessageContaining("use.latest.version is not supported");
    }

    @Test
    void aLogicalTypeOnTheWrongBaseIsIgnored() {
        registered = FakeApi.json("{'type':'long','logicalType':'date'}");
        assertThat(converter().toConnectData("t", new byte[] {0, 0, 0, 0, 1, 6}).value())
                .isEqualTo(3L);
    }

    @Test
    void aDecimalKeepsItsScaleBesideOtherParameters() {
        registered = FakeApi.json(
                "{'type':'bytes','logicalType':'decimal','precision':9,'scale':2,'connect.parameters':{'x':'y'}}");
        assertThat(converter()
                        .toConnectData("t", new byte[] {0, 0, 0, 0, 1, 65})
                        .value())
                .isEqualTo(new BigDecimal("0.65"));
    }
}
