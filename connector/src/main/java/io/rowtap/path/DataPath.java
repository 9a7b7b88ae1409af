package io.rowtap.path;

import io.rowtap.RowtapException;
import io.rowtap.text.Numbers;
import io.rowtap.token.Format;
import io.rowtap.token.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A path into a response, written as {@code /a/b}, {@code a/b[0]} or plain JSONPath.
 *
 * @param text as the user wrote it
 */
public record DataPath(String text, boolean absolute, List<PathStep> steps) {
    private static final Pattern JSON_STEP = Pattern.compile(
            "\\.?\\[(?:'(?<single>(?:[^'\\\\]|\\\\.)*+)'|\"(?<double>[^\"]*)\"|(?<index>\\d{1,9})|\\*)]|\\.(?<name>[^.\\[]*)");
    private static final Pattern INDEXES = Pattern.compile("\\[(\\d{1,9}|\\*)]");

    public static final String FILE_NAME = "file.name";
    public static final String FILE_TIME = "file.time";

    /** What the fact of a column starts with that {@code column.value} gives. */
    public static final String VALUE_PREFIX = "value.";

    /** Stands for a row's name in a map, as if that were a member of the row. */
    public static final Name KEY = new Name("{key}");

    private static final Pattern FACT = Pattern.compile("\\{(file\\.(name|time)|loop|(parent|value)\\.[^{}]+)}");

    /** The names of these records and of their components are part of generated ids: see {@link #lastStep}. */
    public sealed interface PathStep {
        /** The element that it picks in an array, which a name of digits does too, as in {@code /a/0}; else -1. */
        default int index() {
            return -1;
        }
    }

    public record Name(String name) implements PathStep {
        @Override
        public int index() {
            return Numbers.isPlain(name, 9, false) ? Integer.parseInt(name) : -1;
        }
    }

    public record Index(int index) implements PathStep {}

    /** The rest of a JSONPath, from its first filter, slice or {@code ..} on. */
    public record JsonPathStep(String text) implements PathStep {
        /** Whether its matches are some of an array's elements, and nothing deeper. */
        public boolean onlyPicksElements() {
            return text.matches("\\[(\\?\\(((?!\\)]).)*\\)|[\\d:, ]+)]");
        }
    }

    public enum Special implements PathStep {
        ANY,
        PARENT
    }

    /** A last step that says how to read the value. A member of the same spelling is written in quotes. */
    private enum Ending implements PathStep {
        TEXT("text()"),
        MARKUP("node()"),
        NANOS("nanos()");

        private final String spelling;

        Ending(String spelling) {
            this.spelling = spelling;
        }

        static boolean isSpelled(PathStep step) {
            return step instanceof Name name
                    && Stream.of(values()).anyMatch(ending -> ending.spelling.equals(name.name));
        }

        /** The steps with the last one as an ending, if it is spelled as one. */
        static List<PathStep> read(List<PathStep> steps) {
            List<PathStep> read = new ArrayList<>(steps);
            for (Ending ending : values()) {
                if (!steps.isEmpty() && steps.get(steps.size() - 1).equals(new Name(ending.spelling))) {
                    read.set(steps.size() - 1, ending);
                }
            }
            return List.copyOf(read);
        }
    }

    public static DataPath parse(String written) {
        String text = written.strip();
        // A path from @ is JSONPath that starts at the row.
        boolean jsonPath = text.equals("$") || text.startsWith("$.") || text.startsWith("$[") || text.startsWith("@[");
        List<PathStep> steps = jsonPath ? jsonSteps(text) : slashSteps(text);
        if (steps.size() > Tokens.MAX_DEPTH) {
            throw new RowtapException("a path may have " + Tokens.MAX_DEPTH + " steps at most");
        }
        boolean absolute = (jsonPath && text.startsWith("$")) || text.startsWith("/");
        // After steps that need quotes, an ending has them too, but only single ones.
        boolean quoted = jsonPath
                && !steps.isEmpty()
                && (text.endsWith("\"]")
                        || (text.endsWith("']") && needNoQuotes(absolute, steps.subList(0, steps.size() - 1))));
        return new DataPath(text, absolute, quoted ? steps : Ending.read(steps));
    }

    /** An absolute path through members with just these names. */
    public static DataPath of(List<String> names) {
        return of(true, names.stream().<PathStep>map(Name::new).toList());
    }

    /** The plainest text that reads back as these steps. */
    public static DataPath of(boolean absolute, List<PathStep> steps) {
        // The last name must not read as an ending, nor the only one as a fact.
        boolean plain = needNoQuotes(absolute, steps)
                && (steps.isEmpty() || !Ending.isSpelled(steps.get(steps.size() - 1)))
                && !(steps.size() == 1
                        && steps.get(0) instanceof Name name
                        && FACT.matcher(name.name).matches());
        StringBuilder text = new StringBuilder(plain ? "" : absolute ? "$" : "@");
        steps.forEach(step -> text.append(write(step, plain)));
        String written = absolute ? text.toString() : text.toString().replaceFirst("^/", "");
        return new DataPath(!written.isEmpty() ? written : absolute ? "/" : ".", absolute, steps);
    }

    private static boolean needNoQuotes(boolean absolute, List<PathStep> steps) {
        // A member that is really called json is quoted, or it would be taken for the root.
        return steps.stream()
                        .allMatch(step -> !(step instanceof Name name)
                                || name.name.matches("(?!\\.\\.?$|\\$)[^/\\[\\];*\\s]([^/\\[\\];*]*[^/\\[\\];*\\s])?"))
                && (!absolute || steps.indexOf(new Name("json")) != 0);
    }

    /** One step as text: after a slash if it is to be plain, else as JSONPath has it. */
    public static String write(PathStep step, boolean plain) {
        if (step instanceof Ending ending) {
            return plain ? "/" + ending.spelling : "['" + ending.spelling + "']";
        } else if (step == Special.PARENT && plain) {
            return "/..";
        } else if (step instanceof Name name && !plain && Ending.isSpelled(name)) {
            return "[\"" + name.name + "\"]";
        } else if (step instanceof Name name) {
            return plain
                    ? "/" + name.name
                    : "['" + name.name.replace("\\", "\\\\").replace("'", "\\'") + "']";
        } else if (step instanceof Index index) {
            return "[" + index.index + "]";
        }
        return step instanceof JsonPathStep query ? query.text : plain ? "/*" : ".*";
    }

    /** The header that this path names in a flat file; empty for the whole row. */
    public Optional<String> headerName() {
        String header = steps.size() == (wantsNanos() ? 2 : 1) && steps.get(0) instanceof Name name ? name.name : text;
        return fact().isPresent() || steps.size() == (wantsNanos() ? 1 : 0) ? Optional.empty() : Optional.of(header);
    }

    /** One member of the row, whatever characters its name has. */
    public static DataPath member(String name) {
        List<PathStep> steps = List.of(new Name(name));
        return Ending.isSpelled(steps.get(0)) ? of(false, steps) : new DataPath(name, false, steps);
    }

    /** The path of an inferred column. If the column is named after its ending, that is a member's name. */
    public static DataPath ofInferred(String text, String column) {
        DataPath path = parse(text);
        List<PathStep> steps = new ArrayList<>(path.steps);
        steps.replaceAll(step ->
                step instanceof Ending ending && column.endsWith(ending.spelling) ? new Name(ending.spelling) : step);
        return steps.equals(path.steps) ? path : of(path.absolute, List.copyOf(steps));
    }

    private static List<PathStep> jsonSteps(String text) {
        List<PathStep> steps = new ArrayList<>();
        Matcher step = JSON_STEP.matcher(text);
        for (int at = 1; at < text.length(); at = step.end()) {
            if (!step.region(at, text.length()).lookingAt() || text.startsWith("..", at)) {
                JsonPathFilter.compile(text.substring(at));
                steps.add(new JsonPathStep(text.substring(at)));
                break;
            }
            String quoted = step.group("single") != null
                    ? step.group("single").replaceAll("\\\\(.)", "$1")
                    : step.group("double");
            String name = step.group("name");
            if (quoted != null) {
                steps.add(new Name(quoted));
            } else if (step.group("index") != null) {
                steps.add(new Index(Integer.parseInt(step.group("index"))));
            } else if (name != null && !name.isEmpty()) {
                steps.add(name.equals("*") ? Special.ANY : new Name(name));
            }
        }
        return List.copyOf(steps);
    }

    private static List<PathStep> slashSteps(String text) {
        List<PathStep> steps = new ArrayList<>();
        for (String step : text.split("/", -1)) {
            Matcher indexes = INDEXES.matcher(step);
            String name = indexes.find() ? step.substring(0, indexes.start()) : step;
            if (name.matches(".*\\[[@?-].*")) {
                throw new RowtapException(
                        "the path " + text + " has a filter, which only JSONPath ($.a[?(...)]) can have");
            }
            switch (name) {
                case "", "." -> {}
                case ".." -> steps.add(Special.PARENT);
                case "*" -> steps.add(Special.ANY);
                default -> steps.add(new Name(name));
            }
            Stream<String> numbers = indexes.reset().results().map(index -> index.group(1));
            numbers.filter(number -> !number.equals("*"))
                    .forEach(number -> steps.add(new Index(Integer.parseInt(number))));
        }
        return List.copyOf(steps);
    }

    /** The steps from the root of a document, for a path that stands in a row at {@code base}. */
    public List<PathStep> resolve(List<PathStep> base, Format.Syntax syntax) {
        List<PathStep> resolved = new ArrayList<>(absolute ? List.of() : base);
        boolean namedRoot = syntax == Format.Syntax.JSON && text.matches("(/|\\$\\.)json([/.\\[].*)?");
        for (PathStep step : steps.subList(namedRoot ? 1 : 0, placeLength())) {
            if (step == Special.PARENT && resolved.isEmpty()) {
                throw new RowtapException("the path " + text + " leads above the top of the response");
            } else if (step == Special.PARENT) {
                resolved.remove(resolved.size() - 1);
            } else if (syntax == Format.Syntax.XML && step instanceof JsonPathStep) {
                throw new RowtapException("the path " + text
                        + " has a filter or .., which work on JSON only. Filter the rows with query");
            } else if (syntax == Format.Syntax.XML && step instanceof Name name) {
                addXmlSteps(name.name, resolved);
            } else {
                resolved.add(step);
            }
        }
        return resolved;
    }

    /** Drops prefixes, and reads {@code boat@id} as {@code boat/@id}. */
    private static void addXmlSteps(String step, List<PathStep> steps) {
        for (String name : step.split("(?=@)", -1)) {
            steps.add(new Name(name.replaceFirst("^(@?)[^:]+:", "$1")));
        }
    }

    /** The XML elements that it names, as they are written. */
    public List<String> elements() {
        return steps.subList(0, placeLength()).stream()
                .map(step -> step instanceof Name name ? name.name.replaceFirst("@.*", "") : "")
                .filter(name -> !name.isEmpty())
                .toList();
    }

    /** The name in a path such as {@code {file.name}} or {@code {parent.id}}, whose value is not in the response. */
    public Optional<String> fact() {
        return FACT.matcher(text).matches() ? Optional.of(text.substring(1, text.length() - 1)) : Optional.empty();
    }

    /** The names of the members that it leads through, as far as it has only names. None if it may read the whole row. */
    public List<String> leadingNames() {
        return steps.contains(Special.PARENT) || dotted().isPresent()
                ? List.of()
                : resolve(List.of(), Format.Syntax.JSON).stream()
                        .takeWhile(Name.class::isInstance)
                        .map(step -> ((Name) step).name)
                        .toList();
    }

    public boolean hasOnlyNames() {
        return !leadingNames().isEmpty() && steps.stream().allMatch(Name.class::isInstance);
    }

    /** Whether it ends in {@code text()}, and so leaves an object to the paths that lead into it. */
    public boolean wantsSingleValue() {
        return !steps.isEmpty() && steps.get(steps.size() - 1).equals(Ending.TEXT);
    }

    /** Whether it ends in {@code node()}, and so takes an XML element with its attributes. */
    public boolean wantsMarkup() {
        return !steps.isEmpty() && steps.get(steps.size() - 1).equals(Ending.MARKUP);
    }

    public DataPath forMarkup() {
        return then(Ending.MARKUP);
    }

    /** Whether it ends in {@code nanos()}, and so takes of a time the nanoseconds within its millisecond. */
    public boolean wantsNanos() {
        return !steps.isEmpty() && steps.get(steps.size() - 1).equals(Ending.NANOS);
    }

    public DataPath forNanos() {
        return then(Ending.NANOS);
    }

    /** The number of steps without a final {@code text()}, {@code node()} or {@code nanos()}. */
    private int placeLength() {
        return steps.size() - (wantsSingleValue() || wantsMarkup() || wantsNanos() ? 1 : 0);
    }

    /** Such as {@code Name[name=id]}. Generated ids hash this text, so it must not change. */
    public String lastStep() {
        return placeLength() == 0 ? "" : steps.get(placeLength() - 1).toString();
    }

    private DataPath then(PathStep step) {
        return of(absolute, Stream.concat(steps.stream(), Stream.of(step)).toList());
    }

    /** This path, with {@code text()} added if one of the others leads further: {@code a/text()} beside {@code a/b}. */
    public DataPath beside(List<DataPath> others) {
        boolean ledThrough = others.stream()
                .anyMatch(other -> other.absolute == absolute
                        && other.steps.size() > steps.size()
                        && other.steps.subList(0, steps.size()).equals(steps));
        return ledThrough ? then(Ending.TEXT) : this;
    }

    /** Whether what it reads has the other's value in it, or is that. */
    public boolean holds(DataPath other) {
        List<PathStep> place = steps.subList(0, placeLength());
        return !wantsSingleValue()
                && (place.isEmpty()
                        || (absolute == other.absolute
                                && other.steps.size() >= place.size()
                                && other.steps.subList(0, place.size()).equals(place)));
    }

    /** For {@code hull.length}, which may be one name or two: the reading as two. */
    public Optional<DataPath> dotted() {
        boolean ambiguous = !absolute && !text.contains("/") && text.matches("[^.]+(\\.[^.]+)+");
        return ambiguous ? Optional.of(parse(text.replace('.', '/'))) : Optional.empty();
    }

    @Override
    public String toString() {
        return text;
    }
}
