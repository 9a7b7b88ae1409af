package io.rowtap.script;

import java.util.stream.Stream;

/** Works out from a script's text what part each of its calls plays. */
final class CallAnalysis {
    /**
     * @param main whether its own body pushes, so that the table's request settings are meant for it
     * @param paged whether its pages are the table's pages, so that a run can resume at one of them
     * @param onePass whether its rows can go to the table without the script seeing them
     */
    record Role(boolean main, boolean paged, boolean onePass) {}

    private final Element script;

    CallAnalysis(Element script) {
        this.script = script;
    }

    Role roleOf(Element call) {
        boolean paged =
                outsideLoops(script).anyMatch(call::equals) && pushes(call) == pushes(script) && pushes(call) > 0;
        boolean onePass = call.children().size() == 1
                && call.children("push").anyMatch(push -> push.attributes().isEmpty());
        return new Role(
                outsideLoops(call).anyMatch(element -> element.name().equals("push")), paged && onePass, onePass);
    }

    /** Whether the table is one request and its pages, so that an unchanged reply means unchanged rows. */
    boolean isSingleCall() {
        return script.all().filter(element -> element.name().equals("call")).count() == 1;
    }

    private static long pushes(Element element) {
        return element.all().filter(inner -> inner.name().equals("push")).count();
    }

    /** What is inside an element, but not inside a call in it. */
    private static Stream<Element> outsideLoops(Element element) {
        return element.children().stream()
                .flatMap(child -> child.name().equals("call")
                        ? Stream.of(child)
                        : Stream.concat(Stream.of(child), outsideLoops(child)));
    }
}
