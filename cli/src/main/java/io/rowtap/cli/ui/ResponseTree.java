package io.rowtap.cli.ui;

import io.rowtap.RowtapException;
import io.rowtap.cli.display.Display;
import io.rowtap.detect.TypeGuess;
import io.rowtap.format.Formats;
import io.rowtap.format.Packing;
import io.rowtap.row.ColumnType;
import io.rowtap.settings.Settings;
import io.rowtap.text.Dates;
import io.rowtap.token.Body;
import io.rowtap.token.Cell;
import io.rowtap.token.Kind;
import io.rowtap.token.Tokens;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A response as a tree that stays small however large the response is: each list shows only its first elements. */
final class ResponseTree {
    private static final int ELEMENTS = 5;
    private static final int MEMBERS = 300;
    private static final int MAX_NODES = 5000;
    private static final int MAX_SAMPLED = 100_000;

    /**
     * One value.
     *
     * @param step its name, or its index in a list
     * @param place its {@link TreePaths#id}
     * @param type the type that a column for it would have, by the values at its place in all rows
     * @param size the number of its children, shown or not
     */
    record ResponseNode(
            Object step, String place, String kind, String value, String type, int size, List<ResponseNode> children) {}

    private final UnaryOperator<String> redact;
    private final Map<List<String>, List<Cell>> values = new HashMap<>();
    private final Map<String, String> types = new HashMap<>();
    private int nodes;
    private int sampled;

    private ResponseTree(UnaryOperator<String> redact) {
        this.redact = redact;
    }

    /** What a response holds. A workbook's tree is that of the sheet that is read. */
    record Response(ResponseNode tree, List<String> sheets) {}

    /** Null if the response does not parse. The engine reads it next, and reports why. */
    static @Nullable Response of(Body response, Settings settings, UnaryOperator<String> redact) throws IOException {
        if (!response.isRepeatable()) {
            response.spool();
        }
        List<Response> files = new ArrayList<>();
        Formats formats = new Formats(settings);
        try {
            Packing.unpack(
                    response,
                    (body, alone) -> {
                        List<String> sheets = formats.sheetsOf(body);
                        try (Tokens in = formats.choose(body, List::of, name -> true, false)
                                .open(body)) {
                            files.add(new Response(new ResponseTree(redact).root(in), sheets));
                        }
                    },
                    () -> true);
        } catch (RowtapException | CharacterCodingException unreadable) {
            return null;
        }
        return files.get(0);
    }

    private ResponseNode root(Tokens in) throws IOException {
        ResponseNode documents = container(in, "", List.of(), Kind.ARRAY);
        values.forEach((names, cells) -> types.put(
                TreePaths.id(names),
                TypeGuess.of(cells, Dates.Order.UNKNOWN, false).toString()));
        return typed("", documents.size == 1 ? documents.children.get(0) : documents);
    }

    private ResponseNode typed(Object step, ResponseNode node) {
        var children =
                node.children.stream().map(child -> typed(child.step, child)).toList();
        String type = children.isEmpty() ? types.getOrDefault(node.place, node.type) : node.type;
        return new ResponseNode(step, node.place, node.kind, node.value, type, node.size, children);
    }

    /** The single values outside any list, which tell of the page. */
    static Stream<ResponseNode> envelope(ResponseNode node) {
        if (node.children.isEmpty()) {
            return Stream.of(node);
        }
        return node.children.stream().filter(child -> !isInList(child, node)).flatMap(ResponseTree::envelope);
    }

    private static boolean isInList(ResponseNode child, ResponseNode parent) {
        return child.step instanceof Integer
                || parent.children.stream()
                                .filter(other -> other.step.equals(child.step))
                                .count()
                        > 1;
    }

    /** The ids of the lists of objects under a node, the outer first. In XML a list is an element that repeats. */
    static Stream<String> listsOfObjects(ResponseNode node) {
        return node.children.stream().flatMap(child -> {
            boolean isRow = isInList(child, node) && child.kind.equals(name(Kind.OBJECT));
            return Stream.concat(isRow ? Stream.of(child.place) : Stream.empty(), listsOfObjects(child));
        });
    }

    private ResponseNode read(Tokens in, Object step, List<String> names) throws IOException {
        nodes++;
        Kind kind = in.kind();
        if (kind.isContainer() || kind == Kind.ATTRIBUTED_TEXT) {
            return container(in, step, names, kind);
        }

        Cell value = Cell.of(in);
        values.computeIfAbsent(names, unused -> new ArrayList<>()).add(value);
        return node(step, names, kind, value, 0, List.of());
    }

    /** Takes the values of what is not shown, as a column's type must hold them too. */
    private void sample(Tokens in, List<String> names) throws IOException {
        Kind kind = in.kind();
        if (sampled++ > MAX_SAMPLED || kind == Kind.ATTRIBUTED_TEXT) {
            in.skip();
        } else if (!kind.isContainer()) {
            values.computeIfAbsent(names, unused -> new ArrayList<>()).add(Cell.of(in));
        } else {
            while (in.next()) {
                sample(in, within(names, kind, in));
            }
        }
    }

    private static List<String> within(List<String> names, Kind container, Tokens member) throws IOException {
        return container == Kind.ARRAY
                ? names
                : Stream.concat(names.stream(), Stream.of(member.name())).toList();
    }

    private ResponseNode container(Tokens in, Object step, List<String> names, Kind kind) throws IOException {
        Cell text = new Cell(Kind.TEXT, kind == Kind.ATTRIBUTED_TEXT ? in.text() : "");
        List<ResponseNode> children = new ArrayList<>();
        Map<String, Integer> repeats = new HashMap<>();
        int size = 0;
        for (; in.next(); size++) {
            // The envelope's values are shown even when the rows have used up the room.
            boolean room = children.size() < MEMBERS && (nodes < MAX_NODES || names.isEmpty());
            if (room && kind == Kind.ARRAY && size < ELEMENTS) {
                children.add(read(in, size, names));
            } else if (room && kind != Kind.ARRAY && repeats.merge(in.name(), 1, Integer::sum) <= ELEMENTS) {
                children.add(read(in, in.name(), within(names, kind, in)));
            } else {
                sample(in, within(names, kind, in));
            }
        }
        return node(step, names, kind, text, size, children);
    }

    private ResponseNode node(
            Object step, List<String> names, Kind kind, Cell value, int size, List<ResponseNode> children) {
        String shown = Display.cut(redact.apply(value.text()));
        return new ResponseNode(
                step, TreePaths.id(names), name(kind), shown, ColumnType.STRING.toString(), size, children);
    }

    private static String name(Kind kind) {
        return kind.name().toLowerCase(Locale.ROOT);
    }
}
