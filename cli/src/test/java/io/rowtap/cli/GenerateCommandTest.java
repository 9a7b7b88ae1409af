package io.rowtap.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GenerateCommandTest extends CommandFixture {
    @Test
    void generateLeavesOutTheSecretsThatItProposesOrIsTold() {
        String source = "curl '" + api.url()
                + "/products?projectKey=SHOP&token=t0k3n-t0k3n&x=mine' -H 'X-Echo: id t0k3n-t0k3n'";
        assertThat(rowtap("generate", source).succeeded())
                .contains(
                        "projectKey=SHOP", "x=mine", "id [_connection.products_token]", "Set connection.products_token")
                .doesNotContain("t0k3n");
        assertThat(rowtap("generate", source, "--secret", "x", "--public", "token")
                        .succeeded())
                .contains("token=t0k3n-t0k3n", "x=[_connection.products_x]");
    }

    @Test
    void generateNamesNoTableAfterASecret() throws IOException {
        HttpServer service = serve(Map.of("/sk_51Habc123DEF456ghi789", "[{\"id\":1}]"));
        try {
            assertThat(rowtap("generate", urlOf(service) + "/sk_51Habc123DEF456ghi789", "--secret", "path")
                            .succeeded())
                    .contains("/[_connection.rows_path]")
                    .doesNotContain("51Habc");
        } finally {
            service.stop(0);
        }
    }

    @Test
    void generateLeavesOutWhatAProviderGave() throws IOException {
        Path secrets = write("secrets.properties", "shop=north\n");
        assertThat(rowtap("generate", api.url() + "/products", "request.param.shop=${file:" + secrets + ":shop}")
                        .succeeded())
                .contains("[_connection.products_shop]")
                .doesNotContain("north");
    }

    @Test
    void generateFromODataMetadataGivesAnRsdThatReadsEveryPage() throws IOException {
        HttpServer service = serve(Map.of(
                "/v4/$metadata", """
                <edmx:Edmx Version="4.0" xmlns:edmx="http://docs.oasis-open.org/odata/ns/edmx"><edmx:DataServices>
                  <Schema Namespace="h" xmlns="http://docs.oasis-open.org/odata/ns/edm">
                    <EntityType Name="Boat"><Key><PropertyRef Name="ID"/></Key>
                      <Property Name="ID" Type="Edm.Int64"/><Property Name="Hull" Type="h.Hull"/>
                      <Property Name="Opens" Type="Edm.TimeOfDay"/><Property Name="Tags" Type="Collection(Edm.String)"/>
                    </EntityType>
                    <ComplexType Name="Hull"><Property Name="Length" Type="Edm.Decimal" Precision="5" Scale="3"/></ComplexType>
                    <EntityContainer Name="all">
                      <EntitySet Name="Boats" EntityType="h.Boat"/><EntitySet Name="Wrecks" EntityType="h.Boat"/>
                    </EntityContainer>
                  </Schema>
                </edmx:DataServices></edmx:Edmx>""",
                "/v4/Boats", """
                {"@odata.context":"$metadata#Boats","@odata.nextLink":"SERVER/v4/Boats?$skiptoken=1",
                 "value":[{"ID":9007199254740993,"Hull":{"Length":12.125},"Opens":"08:30:00","Tags":["a"]}]}""",
                "/v4/Boats?$skiptoken=1", "{\"value\":[{\"ID\":\"2\",\"Hull\":null,\"Tags\":[]}]}"));
        try {
            String metadata = urlOf(service) + "/v4/$metadata";
            assertThat(rowtap("generate", metadata).err()).contains("--operation", "Boats  GET /Boats", "Wrecks");
            Path rsd = write(
                    "Boats.rsd",
                    rowtap("generate", metadata, "--operation", "boats").succeeded());
            assertThat(rowtap("preview", "--json", "--all", rsd.toString())
                            .succeeded()
                            .lines())
                    .containsExactly(
                            "{\"ID\":9007199254740993,\"Hull_Length\":12.125,\"Opens\":\"08:30:00\",\"Tags\":\"[\\\"a\\\"]\"}",
                            "{\"ID\":2,\"Hull_Length\":null,\"Opens\":null,\"Tags\":\"[]\"}");
        } finally {
            service.stop(0);
        }
    }

    @Test
    void generateTakesAFileWithTheMetadataOfOData2() throws IOException {
        Path metadata = write("metadata.xml", """
                \uFEFF<?xml version="1.0" encoding="utf-8"?>
                <!-- Saved from a browser. -->
                <edmx:Edmx Version="1.0" xmlns:edmx="http://schemas.microsoft.com/ado/2007/06/edmx"
                    xmlns:m="http://schemas.microsoft.com/ado/2007/08/dataservices/metadata">
                  <edmx:DataServices m:DataServiceVersion="2.0">
                    <Schema Namespace="h" xmlns="http://schemas.microsoft.com/ado/2008/09/edm">
                      <EntityType Name="Boat"><Key><PropertyRef Name="ID"/></Key>
                        <Property Name="ID" Type="Edm.Int64"/><Property Name="Built" Type="Edm.DateTime"/>
                        <Property Name="Length" Type="Edm.Decimal" Precision="5" Scale="3"/>
                      </EntityType>
                      <EntityContainer Name="all" m:IsDefaultEntityContainer="true"><EntitySet Name="Boats" EntityType="h.Boat"/></EntityContainer>
                      <EntityContainer Name="other"><EntitySet Name="Wrecks" EntityType="h.Boat"/></EntityContainer>
                    </Schema>
                  </edmx:DataServices>
                </edmx:Edmx>""");
        HttpServer service = serve(Map.of(
                "/Boats", """
                {"d":{"results":[{"__metadata":{"type":"h.Boat"},"ID":"1","Built":"/Date(86400000)/","Length":"12.125"}],
                 "__next":"SERVER/Boats?$skiptoken=1"}}""",
                "/Boats?$skiptoken=1", "{\"d\":{\"results\":[{\"ID\":\"2\"}]}}"));
        try {
            Path rsd =
                    write("Boats.rsd", rowtap("generate", metadata.toString()).succeeded());
            assertThat(rowtap("preview", "--json", "--all", rsd.toString(), "input.server=" + urlOf(service))
                            .succeeded()
                            .lines())
                    .containsExactly(
                            "{\"ID\":1,\"Built\":\"1970-01-02T00:00:00Z\",\"Length\":12.125}",
                            "{\"ID\":2,\"Built\":null,\"Length\":null}");
        } finally {
            service.stop(0);
        }
    }
}
