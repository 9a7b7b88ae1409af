package io.rowtap.detect;

import io.rowtap.RowtapException;
import io.rowtap.path.DataPath;
import io.rowtap.row.Column;
import io.rowtap.text.Spelling;
import io.rowtap.token.Format;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds where the rows of a response are. */
public final class RowPathGuess {
    /** Lists that APIs put beside their rows. */
    private static final Predicate<String> NOT_ROWS = Pattern.compile(
                    "(?i)_?(links?|errors?|warnings?|facets|notices|meta(data)?|paging|pagination)")
            .asMatchPredicate();

    private static final Pattern ENVELOPE_MEMBER = Pattern.compile(
            "(?i).*((?<!ac|dis)count(?!r|y)|total|page|paging|pagina|next|prev|more|limit|offset|cursor|token|link|meta|size|last|start|error|@odata).*"
                    + "|ok|status|success|code|message|object|url|kind|done|version|@.*");

    private RowPathGuess() {}

    /** The lists of objects that could be the rows, the likeliest first. */
    static List<Outline> lists(Outline response) {
        return response.outsideLists()
                .filter(node ->
                        node.list && node.objects > 0 && node.path.stream().noneMatch(NOT_ROWS))
                .filter(node -> node.members.isEmpty()
                        || !node.members.keySet().stream().allMatch(MessageGuess::namesRequest)
                        || node.objects > 1)
                .sorted(Comparator.comparingInt((Outline node) -> node.path.size())
                        .thenComparing(node -> !hasUsualName(node))
                        .thenComparing(node -> -node.objects))
                .toList();
    }

    /**
     * Empty if the response has no rows to go by.
     *
     * @param request the method and URL that brought the response, or the name of a file
     * @param nested whether the lists of objects within the rows are row paths too
     */
    public static List<DataPath> find(
            Outline response, String request, List<Column> columns, Format.Syntax syntax, boolean nested) {
        return top(response, request, columns, syntax).stream()
                .flatMap(top -> nested ? Stream.concat(Stream.of(top), listsWithin(top)) : Stream.of(top))
                .map(Outline::place)
                .toList();
    }

    /** Whether a member of this name tells of the reply, as a total does, and not of a row. */
    public static boolean isEnvelopeMember(String name) {
        return ENVELOPE_MEMBER.matcher(name).matches();
    }

    static boolean hasUsualName(Outline node) {
        return isUsualName(node.name());
    }

    /** Whether APIs give this name to a list of rows of any kind. */
    public static boolean isUsualName(String name) {
        return name.matches(
                "(?i)data|items?|results?|records?|rows?|values?|entry|entries|hits|edges|nodes|elements|content|list");
    }

    private static Stream<Outline> listsWithin(Outline node) {
        return node.members.values().stream()
                .flatMap(member -> Stream.concat(
                        Stream.of(member).filter(list -> list.list && list.objects > 0), listsWithin(member)));
    }

    private static Optional<Outline> top(Outline response, String request, List<Column> columns, Format.Syntax syntax) {
        Optional<Outline> likeliest = likeliest(response, syntax);
        if (columns.isEmpty()) {
            return likeliest.map(rows -> amongRivals(rows, response, request));
        }
        Stream<Outline> objects = response.outsideLists().filter(node -> node.objects > 0);
        // Among equals the first wins, which is the likeliest.
        return Stream.of(likeliest.stream(), lists(response).stream(), objects)
                .flatMap(nodes -> nodes)
                .filter(node -> columnsWithin(node, response, columns, syntax) > 0)
                .max(Comparator.comparing((Outline node) -> node.list && holdsOnlyAbsolute(columns))
                        .thenComparingLong(node -> columnsWithin(node, response, columns, syntax)))
                .or(() -> likeliest);
    }

    /**
     * Of several lists at one depth, the one that was asked for, as /issues is by /api/issues/search. Failing that they are
     * refused, because to pick one would silently drop the others' rows.
     */
    private static Outline amongRivals(Outline rows, Outline response, String request) {
        List<Outline> rivals = lists(response).stream()
                .filter(list -> list.path.size() == rows.path.size())
                .toList();
        if (rivals.size() < 2 || !rivals.contains(rows) || hasUsualName(rows)) {
            return rows;
        }
        List<Outline> asked =
                rivals.stream().filter(list -> asksFor(request, list.name())).toList();
        List<Outline> chosen = asked.isEmpty()
                ? rivals.stream()
                        .filter(list -> !ArrangementGuess.describesColumns(list))
                        .toList()
                : asked;
        if (chosen.size() != 1) {
            throw undecided(rivals.stream().map(Outline::place).toList());
        }
        return chosen.get(0);
    }

    static RowtapException undecided(List<DataPath> rivals) {
        List<String> paths = rivals.stream().map(DataPath::text).toList();
        return new RowtapException("its rows could be at " + String.join(" or ", paths) + ". Set repeat.element");
    }

    /** Whether a URL's path ends in this name, or in this name and one word for what is done with it. */
    static boolean asksFor(String request, String name) {
        return request.matches("(?i)[A-Z]+ https?://[^?]*/" + Pattern.quote(name) + "(/[a-z]+)?(\\.\\w+)?/?(\\?.*)?");
    }

    /** Whether its name is the singular of its parent's, as in {@code /boats/boat}, which is a list even of one. */
    private static boolean isItem(Outline node) {
        String name = Spelling.loose(node.name());
        String parent = node.path.size() < 2 ? "" : Spelling.loose(node.path.get(node.path.size() - 2));
        return node.objects > 0
                && name.length() > 1
                && parent.length() > name.length()
                && parent.startsWith(name.substring(0, name.length() - 1));
    }

    /** A list beside an id is part of a record, as the lines of an order are. */
    private static boolean belongsToRecord(Outline list, Outline response) {
        return !hasUsualName(list)
                && response.outsideLists()
                        .anyMatch(holder -> holder.path.size() < list.path.size()
                                && list.path.subList(0, holder.path.size()).equals(holder.path)
                                && (holder.hasId() || (isItem(holder) && holder.members.size() > 1)));
    }

    /** For a row path that found nothing: the likeliest list, or else an object that has most of the columns. */
    public static Optional<DataPath> alternative(Outline response, List<Column> columns, Format.Syntax syntax) {
        Stream<Outline> objects = response.outsideLists()
                .filter(node ->
                        node.objects > 0 && 2 * columnsWithin(node, response, columns, syntax) > columns.size());
        return Stream.concat(lists(response).stream(), objects).findFirst().map(Outline::place);
    }

    /** With only absolute paths, the top of the response holds every column. A list is then preferred to it. */
    private static boolean holdsOnlyAbsolute(List<Column> columns) {
        return columns.stream().allMatch(column -> column.path().absolute());
    }

    private static long columnsWithin(Outline row, Outline response, List<Column> columns, Format.Syntax syntax) {
        List<DataPath.PathStep> base = row.place().steps();
        return columns.stream()
                .filter(column -> !column.path().steps().contains(DataPath.Special.PARENT))
                .map(column -> column.path().resolve(base, syntax))
                .filter(steps -> steps.size() > base.size()
                        && steps.subList(0, base.size()).equals(base))
                .filter(steps -> response.at(steps) != null)
                .count();
    }

    private static Optional<Outline> likeliest(Outline response, Format.Syntax syntax) {
        if (response.list) {
            return Optional.of(response);
        }
        boolean xml = syntax == Format.Syntax.XML;
        Optional<Outline> feed = Stream.of("/rss/channel", "/feed", "/RDF")
                .map(path -> response.at(DataPath.parse(path).steps()))
                .filter(node -> xml && node != null)
                .findFirst();
        if (feed.isPresent()) {
            return Optional.ofNullable(
                    feed.get().members.getOrDefault("item", feed.get().members.get("entry")));
        }
        List<Outline> lists = lists(response).stream()
                .filter(list -> !belongsToRecord(list, response))
                .toList();
        // An empty list with a usual name, such as data, is a page without rows, whatever other lists it has.
        int depth = lists.isEmpty() ? Integer.MAX_VALUE : lists.get(0).path.size();
        boolean emptyPage = response.outsideLists()
                .anyMatch(node -> node.list
                        && node.objects + node.scalars == 0
                        && hasUsualName(node)
                        && node.path.size() <= depth);
        if (emptyPage && (lists.isEmpty() || !hasUsualName(lists.get(0)))) {
            return Optional.empty();
        }
        if (lists.isEmpty()) {
            return single(response, xml);
        }
        Outline rows = lists.get(0);
        return Optional.of(rows.name().equals("edges") ? rows.members.getOrDefault("node", rows) : rows);
    }

    /** With no list of objects, the row is the object inside the wrappers: in XML, that is also a list of one. */
    private static Optional<Outline> single(Outline node, boolean xml) {
        List<Outline> content = node.members.values().stream()
                .filter(member -> (xml && (node.path.isEmpty() || isItem(member))) || !isEnvelopeMember(member.name()))
                .toList();
        if (content.size() != 1 || (xml && isItem(node))) {
            boolean nothing = node.members.isEmpty()
                    || (content.isEmpty() && (xml ? node.path.size() == 1 : countsNothing(node)));
            return nothing ? Optional.empty() : Optional.of(node);
        }
        Outline only = content.get(0);
        if (only.list) {
            boolean holdsRows = only.scalars > 0 || (xml && only.objects > 0 && !NOT_ROWS.test(only.name()));
            return holdsRows ? Optional.of(only) : Optional.empty();
        }
        if (only.objects > 0 && (xml || hasUsualName(only))) {
            return single(only, xml);
        }
        // In XML an empty element is all that is left of an empty list.
        boolean isEmpty = xml ? !only.hasText : only.objects + only.scalars == 0;
        boolean isNull = isEmpty && (hasUsualName(only) || countsNothing(node) || (xml && node.members.size() == 1));
        return isNull || (xml && node.path.isEmpty()) ? Optional.empty() : Optional.of(node);
    }

    /** Whether an object has a total of 0 beside other members. Some APIs leave an empty list out. */
    private static boolean countsNothing(Outline node) {
        return node.members.size() > 1
                && node.members.values().stream()
                        .anyMatch(member -> member.name().matches("(?i)total_?(count|results|items|size)?|count")
                                && member.scalars > 0
                                && !member.holdsSomething);
    }
}
