package io.rowtap.script;

import io.rowtap.settings.Catalog;
import java.util.stream.Stream;

/**
 * An RSD, parsed once.
 *
 * @param root without the blocks for writing
 */
record Script(String text, Element root, Info info, Statement.Block body, boolean singleCall) {
    private static final String SIMPLEST_CALL = "<call op='" + Operation.ANY_FORMAT + "'><push/></call>";

    /** What a table that is made of settings alone runs: one call, every row pushed. */
    static Script simplest(Catalog catalog) {
        return compile("the table's settings", "<script/>", catalog);
    }

    static Script compile(String file, String text, Catalog catalog) {
        Element root = readPath(RsdParser.parse(file, text));
        if (root.all().noneMatch(element -> element.name().matches("call|push"))) {
            Element call = RsdParser.parse(file, "<script>" + SIMPLEST_CALL + "</script>")
                    .children()
                    .get(0);
            root = root.withChildren(
                    Stream.concat(root.children().stream(), Stream.of(call)).toList());
        }
        CallAnalysis analysis = new CallAnalysis(root);
        Statement.Block body = new Compiler(catalog, analysis).block(root.children());
        if (root.all().noneMatch(element -> element.name().equals("push"))) {
            throw root.place()
                    .mistake("the script has no push, so it would give no rows. Put <api:push/> inside its call");
        }
        return new Script(text, root, Info.of(root), body, analysis.isSingleCall());
    }

    /** Rowtap only reads, so the blocks for INSERT, UPDATE and DELETE are never looked into. */
    private static Element readPath(Element script) {
        return script.withChildren(
                script.children().stream().filter(Script::isForReading).toList());
    }

    private static boolean isForReading(Element element) {
        return !element.name().equals("script")
                || element.attribute("method")
                        .map(methods -> methods.matches("(?i)(.*\\W)?GET(\\W.*)?|\\s*"))
                        .orElse(true);
    }
}
