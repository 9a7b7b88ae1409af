package io.rowtap.cli.draft;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RsdDocumentTest {
    private static final RsdDocument BY_HAND = new RsdDocument("""
            <rsb:script>\r
              <rsb:info>\r
                <attr name='id' xs:type='int' desc="kept"/> <!-- why -->\r
              </rsb:info>\r
              <rsb:set attr="http.URI" value="http://h/a?x=1&p=[rows@next | def(1)]"/>\r
              <rsb:script method="GET"><rsb:call op="jsonproviderGet" in="http"><rsb:push/></rsb:call></rsb:script>\r
            </rsb:script>""");

    @Test
    void anEditLeavesAllElseAsItWas() {
        assertThat(BY_HAND.info()
                        .withColumn(0, new RsdColumn("no", "int", "id", true))
                        .columns())
                .containsExactly(new RsdColumn("no", "int", "id", true));
        assertThat(BY_HAND.info()
                        .withColumn(0, new RsdColumn("id", "string", "id", false))
                        .text())
                .isEqualTo(BY_HAND.text().replace("'int'", "\"string\""));
        assertThat(BY_HAND.with("page.size", "5").text())
                .contains("\r\n  <rsb:set attr=\"http.pagesize\" value=\"5\"/>\r\n");
        assertThat(BY_HAND.with("page.size", "5")
                        .with("page.size", "")
                        .info()
                        .withInput("a", "1")
                        .info()
                        .withInput("a", null))
                .isEqualTo(BY_HAND);
    }

    @Test
    void typedBracketsAreTextAndTheAuthorsStayExpressions() {
        RsdDocument edited = BY_HAND.with("uri", BY_HAND.settings().get("uri") + "&f[a]=\"<");
        assertThat(edited.text()).contains("p=[rows@next | def(1)]&amp;f\\[a]=&quot;&lt;");
        assertThat(edited.settings().get("uri")).endsWith("&f[a]=\"<");
    }

    @Test
    void aNewNameLeavesAWrittenPathAloneAndKeepsAnImpliedOne() {
        RsdDocument two = new RsdDocument(
                "<script><info><attr name='a' xPath='x'/><attr name='b' internalname='y'/></info></script>");
        assertThat(two.info()
                        .withColumn(0, new RsdColumn("c", "string", "x", false))
                        .text())
                .isEqualTo(two.text().replace("'a'", "\"c\""));
        assertThat(two.info()
                        .withColumn(1, new RsdColumn("c", "string", "y", false))
                        .columns())
                .extracting(RsdColumn::path)
                .containsExactly("x", "y");
    }
}
