package io.rowtap.detect;

import io.rowtap.path.DataPath;
import io.rowtap.token.Body;
import io.rowtap.token.Cell;
import io.rowtap.token.Format;
import io.rowtap.token.Kind;
import io.rowtap.token.MalformedException;
import io.rowtap.token.Tokens;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The structure of a response without its values: which members there are, and which of them are lists. */
public final class Outline {
    private static final int MAX_MEMBERS = 500;
    private static final int MAX_NODES = 20_000;

    private static final int FIRST_ARRAYS = 20;

    /** The one member that stands for all those whose names are data. */
    private static final String ANY = "\0";

    private static final Pattern DATA = Pattern.compile(
            "-?\\d+|\\d{4}-\\d\\d(-\\d\\d([T ]\\d.*)?)?|\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    final List<String> path;
    public final Map<String, Outline> members = new LinkedHashMap<>();
    /** Whether it is an array, or an XML element that repeats among its siblings. */
    boolean list;

    /** The names that it has in XML, with their prefixes. */
    public final Set<String> spellings = new LinkedHashSet<>();

    int objects;
    int scalars;

    /** Whether any of its values was something other than 0, false, null or empty. */
    boolean holdsSomething;

    /** Whether any of its values had text, which may be 0 or false. */
    boolean hasText;

    /** The first elements of a list of arrays. A value that is an object or an array has no text here. */
    final List<List<Cell>> firstArrays = new ArrayList<>();

    private final boolean xml;

    private Outline(List<String> path, boolean xml) {
        this.path = path;
        this.xml = xml;
    }

    /** Of a large response only the head is looked at. */
    public static Outline of(Body body, Format format) throws IOException {
        Outline root = new Outline(List.of(), format.syntax() == Format.Syntax.XML);
        int[] nodes = {0};
        try (Tokens in =
                format.open(body.isOrdinary() || format.syntax() == Format.Syntax.TABLE ? body : body.head())) {
            for (int documents = 0; in.next(); documents++) {
                root.list |= documents > 0;
                if (documents == 0 && in.kind() == Kind.ARRAY && format.syntax() == Format.Syntax.JSON) {
                    root.readTopArray(in, nodes);
                } else {
                    root.read(in, nodes);
                }
            }
        } catch (MalformedException e) {
            if (body.isOrdinary()) {
                throw e;
            }
        }
        root.settleMaps();
        return root;
    }

    /** Tells {@code [envelope, [rows]]} from a list of rows. */
    private void readTopArray(Tokens in, int[] nodes) throws IOException {
        Outline second = null;
        list = true;
        for (int count = 0; in.next(); count++) {
            boolean nothing =
                    in.kind() == Kind.NULL && members.keySet().stream().allMatch(RowPathGuess::isEnvelopeMember);
            if (count == 1 && objects == 1 && firstArrays.isEmpty() && (in.kind() == Kind.ARRAY || nothing)) {
                second = new Outline(List.of("1"), false);
                members.put("1", second);
                list = false;
                second.list = true;
                second.read(in, nodes);
            } else {
                list = true;
                readElement(in, nodes);
            }
        }
        members.values()
                .retainAll(
                        second == null || list
                                ? members.values().stream()
                                        .filter(member -> !member.name().equals("1"))
                                        .toList()
                                : List.of(second));
    }

    private void read(Tokens in, int[] nodes) throws IOException {
        Kind kind = in.kind();
        if (kind == Kind.ARRAY) {
            list = true;
            while (in.next()) {
                readElement(in, nodes);
            }
        } else if (kind == Kind.OBJECT || kind == Kind.ATTRIBUTED_TEXT) {
            objects++;
            readMembers(in, nodes);
        } else if (kind != Kind.NULL) {
            holdsSomething =
                    holdsSomething || (scalars < FIRST_ARRAYS && Cell.of(in).isTrue());
            hasText = hasText || !in.chars().isBlank();
            scalars++;
        }
    }

    private void readElement(Tokens in, int[] nodes) throws IOException {
        if (in.kind() != Kind.ARRAY || firstArrays.size() == FIRST_ARRAYS) {
            read(in, nodes);
            return;
        }
        List<Cell> cells = new ArrayList<>();
        while (in.next()) {
            cells.add(in.kind().isContainer() ? new Cell(in.kind(), "") : Cell.of(in));
            read(in, nodes);
        }
        firstArrays.add(cells);
    }

    /** The values of a map are a list, if they are objects. Beside other members, names of digits are only names. */
    private void settleMaps() {
        Outline values = members.get(ANY);
        if (values != null && members.size() > 1) {
            members.put(ANY, new Outline(values.path, false));
        } else if (values != null) {
            values.list = values.objects > 0;
        }
        members.values().forEach(Outline::settleMaps);
    }

    /** Whether its members' names are data: they are numbers, dates or UUIDs, or too many, or most are in few of the objects. */
    public boolean isMap() {
        long values = members.values().stream()
                .mapToLong(member -> member.objects + member.scalars + (member.list ? 1 : 0))
                .sum();
        boolean sparse = members.size() > MAX_MEMBERS / 5
                && members.values().stream().allMatch(member -> member.list || member.objects + member.scalars > 0)
                && 10 * values < (long) objects * members.size();
        return members.keySet().equals(Set.of(ANY))
                || sparse
                || (members.size() == MAX_MEMBERS && values < 2L * MAX_MEMBERS);
    }

    /** Whether it is a list of arrays that are mostly of single values, as the rows of a table are. */
    boolean hasArraysOfValues() {
        return firstArrays.stream()
                .flatMap(List::stream)
                .anyMatch(cell -> !cell.kind().isContainer());
    }

    boolean hasId() {
        return members.keySet().stream().anyMatch(name -> name.matches("(?i)[@_]?id"));
    }

    /** The path that leads here. */
    DataPath place() {
        return DataPath.of(
                true,
                path.stream()
                        .<DataPath.PathStep>map(
                                name -> name.equals(ANY) ? DataPath.Special.ANY : new DataPath.Name(name))
                        .toList());
    }

    private String keyOf(String name) {
        return !xml
                        && !name.isEmpty()
                        && (name.charAt(0) <= '9' || name.length() == 36)
                        && DATA.matcher(name).matches()
                ? ANY
                : name;
    }

    private void readMembers(Tokens in, int[] nodes) throws IOException {
        Set<String> seen = new HashSet<>();
        boolean bare = xml && in.fullName().indexOf(':') < 0;
        while (in.next()) {
            String key = keyOf(in.name());
            Outline member = members.get(key);
            if (member == null && members.size() < MAX_MEMBERS && nodes[0]++ < MAX_NODES) {
                member =
                        new Outline(Stream.concat(path.stream(), Stream.of(key)).toList(), xml);
                members.put(key, member);
            }
            if (member == null) {
                in.skip();
            } else {
                String spelling = bare ? in.fullName() : in.name();
                member.list |= xml && !seen.add(spelling);
                member.spellings.add(xml ? spelling : key);
                member.read(in, nodes);
            }
        }
    }

    /** Whether it is an XML element that repeats, or that has text between its children. */
    public boolean isListOrMixed() {
        return list || members.containsKey(Tokens.MIXED_TEXT);
    }

    String name() {
        return path.isEmpty() ? "" : path.get(path.size() - 1);
    }

    /** This outline and all below it, but nothing inside a list. */
    Stream<Outline> outsideLists() {
        return list
                ? Stream.of(this)
                : Stream.concat(Stream.of(this), members.values().stream().flatMap(Outline::outsideLists));
    }

    public @Nullable Outline at(List<DataPath.PathStep> steps) {
        Outline node = this;
        for (DataPath.PathStep step : steps) {
            if (node != null && step instanceof DataPath.Name name) {
                node = node.members.getOrDefault(
                        name.name(), node.members.get(xml ? "@" + name.name() : keyOf(name.name())));
            } else if (node != null && step == DataPath.Special.ANY) {
                node = node.members.getOrDefault(ANY, node);
            }
        }
        return node;
    }
}
