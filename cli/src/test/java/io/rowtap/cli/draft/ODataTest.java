package io.rowtap.cli.draft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtap.plan.Plan;
import java.util.List;
import java.util.Map;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ODataTest {
    /** A service with these types, whose one entity set is of the type Boat. */
    private static String metadata(String types) {
        return """
                <?xml version="1.0" encoding="utf-8"?>
                <edmx:Edmx Version="4.0" xmlns:edmx="http://docs.oasis-open.org/odata/ns/edmx"><edmx:DataServices>
                  <Schema Namespace="org.harbour" Alias="h" xmlns="http://docs.oasis-open.org/odata/ns/edm">%s</Schema>
                  <Schema Namespace="service" xmlns="http://docs.oasis-open.org/odata/ns/edm">
                    <EntityContainer Name="all">
                      <EntitySet Name="Boats" EntityType="org.harbour.Boat"/><Singleton Name="Flagship" Type="h.Boat"/>
                    </EntityContainer>
                  </Schema>
                </edmx:DataServices></edmx:Edmx>""".formatted(types);
    }

    private static RsdDocument table(String types, String address) {
        ApiSpec service = ApiSpec.parse(metadata(types), HttpUrl.parse(address));
        assertThat(service.operations()).extracting(ApiSpec.ReadOperation::name).containsExactly("Boats");
        return new RsdDocument(service.rsd(service.operations().get(0)));
    }

    private static List<String> columns(String types) {
        return table(types, "").columns().stream()
                .map(column -> column.name() + ":" + column.type() + (column.key() ? "*" : "")
                        + (column.path().equals(column.name()) ? "" : "=" + column.path()))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            Type='Edm.Int64'                                   => v:long
            Type='Edm.Byte'                                    => v:long
            Type='Edm.Single'                                  => v:double
            Type='Edm.Boolean'                                 => v:boolean
            Type='Edm.Decimal' Precision='12' Scale='2'        => v:decimal(12,2)
            Type='Edm.Decimal' Precision='12' Scale='0'        => v:decimal(12,0)
            Type='Edm.Decimal' Scale='4'                       => v:decimal(38,4)
            Type='Edm.Decimal' Precision='7' Scale='Variable'  => v:decimal(14,7)
            Type='Edm.Decimal' Precision='28' Scale='variable' => v:decimal(38,18)
            Type='Edm.Decimal' Precision='7' Scale='floating'  => v:decimal(38,18)
            Type='Edm.Decimal' Precision='7'                   => v:decimal(14,7)
            Type='Edm.Decimal' Precision='30'                  => v:decimal(38,8)
            Type='Edm.Decimal'                                 => v:decimal(38,18)
            Type='h.Money' Scale='3'                           => v:decimal(9,3)
            Type='Edm.Date'                                    => v:date
            Type='Edm.TimeOfDay'                               => v:time
            Type='Edm.TimeOfDay' Precision='6'                 => v:string
            Type='Edm.DateTimeOffset' Precision='3'            => v:datetime
            Type='Edm.DateTimeOffset' Precision='7'            => v:datetime v_nanos:long=v/nanos()
            Type='Edm.Guid'                                    => v:string
            Type='Edm.GeographyPoint'                          => v:string
            Type='h.Rig'                                       => v:string
            Type='Collection(Edm.Int32)'                       => v:string
            Type='Collection(h.Hull)'                          => v:string
            Type='h.Extras'                                    => v:string
            Type='elsewhere.Flag'                              => v:string
            Type='h.Hull'                                      => v_length:double=v/length v_inner:string=v/inner
            Type='Edm.Stream'                                  => ``
            """)
    void aPropertyGetsAnExactType(String attributes, String expected) {
        assertThat(String.join(" ", columns("""
                <EntityType Name='Boat'><Property Name='v' %s/><NavigationProperty Name='tender' Type='h.Boat'/></EntityType>
                <TypeDefinition Name='Money' UnderlyingType='Edm.Decimal' Precision='9'/>
                <EnumType Name='Rig' UnderlyingType='Edm.Int32'><Member Name='Sloop'/></EnumType>
                <ComplexType Name='Part'><Property Name='length' Type='Edm.Double'/></ComplexType>
                <ComplexType Name='Hull' BaseType='h.Part'><Property Name='inner' Type='org.harbour.Hull'/></ComplexType>
                <ComplexType Name='Extras' OpenType='true'><Property Name='a' Type='Edm.Int32'/></ComplexType>
                """.formatted(attributes)))).isEqualTo(expected);
    }

    @Test
    void aKeyMayBeInheritedAndHaveSeveralParts() {
        assertThat(columns("""
                <EntityType Name='Boat' BaseType='h.Vessel'><Property Name='name' Type='Edm.String'/></EntityType>
                <EntityType Name='Vessel' Abstract='true'>
                  <Key><PropertyRef Name='berth/no' Alias='no'/><PropertyRef Name='since'/></Key>
                  <Property Name='berth' Type='h.Berth'/><Property Name='since' Type='Edm.DateTimeOffset' Precision='6'/>
                </EntityType>
                <ComplexType Name='Berth'><Property Name='no' Type='Edm.Int32'/></ComplexType>
                """))
                .containsExactly(
                        "berth_no:long*=berth/no", "since:datetime*", "since_nanos:long*=since/nanos()", "name:string");
    }

    @Test
    void someOfAKeyIsNoKey() {
        assertThat(columns("""
                <EntityType Name='Boat'>
                  <Key><PropertyRef Name='no'/><PropertyRef Name='owner/id' Alias='owner'/></Key>
                  <Property Name='no' Type='Edm.Int32'/><NavigationProperty Name='owner' Type='h.Person'/>
                </EntityType>""")).containsExactly("no:long");
    }

    @ParameterizedTest
    @CsvSource({
        "https://example.com/v4/$metadata,https://example.com/v4/Boats",
        "https://example.com/%24metadata/?$format=xml#Boats,https://example.com/Boats",
        "https://example.com/v4/$metadata?sap-client=100,https://example.com/v4/Boats?sap-client=100",
        "https://example.com/copies/harbour.edmx,{{input.server}}/Boats"
    })
    void anEntitySetIsBesideItsMetadata(String address, String uri) {
        RsdDocument table =
                table("<EntityType Name='Boat'><Property Name='id' Type='Edm.Int32'/></EntityType>", address);
        assertThat(table.settings())
                .containsAllEntriesOf(
                        Map.of("uri", uri, "repeat.element", "/value", "page.url.path", "/@odata.nextLink"));
        assertThat(Plan.of(Map.of("table.t.rsd", table.text(), "input.server", "https://example.com"))
                        .problems())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            <EntityType Name='Ship'/>                           => does not define the type org.harbour.Boat
            <EntityType Name='Boat' BaseType='elsewhere.Ship'/> => with all its base types
            <EntityType Name='Boat' BaseType='h.Boat'/>         => with all its base types
            <EntityType Name='Boat'>                            => at line 3
            """)
    void aFaultyModelIsRefusedByName(String types, String message) {
        assertThatThrownBy(() -> columns(types)).hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            <html/>                                             => root element is Edmx
            <Edmx Version='4.0'/>                               => no entity set
            <!DOCTYPE Edmx [<!ENTITY a 'b'>]><Edmx>&a;</Edmx>   => DOCTYPE
            """)
    void otherXmlIsRefusedByName(String text, String message) {
        assertThatThrownBy(() -> ApiSpec.parse(text, null)).hasMessageContaining(message);
    }
}
