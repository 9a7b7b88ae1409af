package io.rowtap.detect;

import static java.util.Objects.requireNonNull;

import io.rowtap.RowtapException;
import io.rowtap.path.DataPath;
import io.rowtap.text.Numbers;
import io.rowtap.text.Spelling;
import io.rowtap.token.Cell;
import io.rowtap.token.Kind;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a reply shows, by the names in its envelope and headers, of pages after it.
 *
 * @param values by their place as a setting would name it: {@code /meta/next} or {@code header:X-Total}
 * @param holder the path of the object that has the list of rows, with a slash at its end. What stands there counts as at the top
 */
public record PageSigns(Map<String, Cell> values, String holder) {
    /** The last step under which an envelope has the link of an element such as {@code {"rel": "next", "href": ...}}. */
    public static final String LISTED_LINK = "rel=next";

    private static final int MOST_TOKENS = 3;
    private static final Set<String> LINK_MEMBERS = Set.of("href", "@href", "url", "uri", "link");
    private static final Pattern HEADER = Pattern.compile(
            "(?i).*(next|total|cursor|continuation|more|content-range|count|pages|locator|marker|after)(?<!retry-after|reset-after).*");
    private static final Pattern LIKE_TOKEN = Pattern.compile(
            "(?!.*(edges|prev|before|start|sync)).*(pag(e|ing|ination)token|cursor|marker|locator|offset|bookmark|after|continue)");
    private static final Pattern LAST_OF_PAGE = Pattern.compile(".*last(seq|id|key)");
    private static final Pattern TOTAL = Pattern.compile(
            "(meta(data)?|pagination|paging|page|info|odata|header(x|xwp)?)*(total|count)|hitstotalvalue|headercontentrange"
                    + "|.*(total(number|num)?(of)?(count|size|items|results|records|elements|entries|rows|hits)(count)?|numfound|nbhits|hitcount)");
    private static final Pattern PAGES =
            Pattern.compile(".*(totalpages|pagecount|(num(berof)?|nb)pages|lastpage)|(\\d|info|meta|pagination)*pages");
    /** A reply that was not cut short may still be one page of several. */
    private static final Pattern CUT = Pattern.compile(".*(partial|(?<!is)truncated)");

    private static final Pattern LIKE_TOTAL = Pattern.compile(".*(total|count|found|hits|available|matches|matched).*");

    public static PageSigns of(Map<DataPath, Cell> envelope, Map<String, String> headers, String rowPath) {
        Map<String, Cell> values = new LinkedHashMap<>();
        // Of two that are named alike, the one nearer the top is about the page.
        envelope.entrySet().stream()
                .sorted(Comparator.comparingInt(value -> value.getKey().steps().size()))
                .forEach(value -> values.put(value.getKey().text(), value.getValue()));
        headers.forEach((name, value) -> {
            if (HEADER.matcher(name).matches()) {
                values.put("header:" + name, new Cell(Kind.TEXT, value));
            }
        });
        return new PageSigns(values, rowPath.substring(0, rowPath.lastIndexOf('/') + 1));
    }

    public static boolean isNextRelation(String member, String value) {
        return value.equalsIgnoreCase("next") && member.matches("(?i)@?rel(ation)?");
    }

    public static boolean namesLink(String member) {
        return LINK_MEMBERS.contains(member);
    }

    public Cell at(String place) {
        return requireNonNull(values.get(place));
    }

    /** Such as {@code /has_more is true}. */
    public String describe(String place) {
        return place.replaceFirst("^header:", "the header ") + " is "
                + RowtapException.excerpt(at(place).text());
    }

    /** Whether a flag says that this is the last page, and none says otherwise. */
    public boolean saysLastPage() {
        Stream<String> flags = Stream.concat(
                all(PagingGuess.MORE, value -> isFlag(value, "false")),
                all(PagingGuess.LAST, value -> isFlag(value, "true")));
        return flag().isEmpty() && flags.anyMatch(this::tellsOfPages);
    }

    /** Whether a flag stands around the rows, or beside a page number or the way to the next page, and not in some other list, such as a facet. */
    public boolean tellsOfPages(String flag) {
        // It is about an object, unless that only holds figures of the reply, as meta does.
        String subject = objectOf(flag);
        while (!subject.isEmpty()
                && RowPathGuess.isEnvelopeMember(
                        subject.substring(objectOf(subject).length() + 1))) {
            subject = objectOf(subject);
        }
        String prefix = subject + "/";
        return !CUT.matcher(Spelling.loose(flag)).matches()
                && (subject.isEmpty()
                        || hasPageFigure(objectOf(flag))
                        || Stream.of(Optional.of(holder), nextLink(), nextToken())
                                .flatMap(Optional::stream)
                                .anyMatch(place -> place.startsWith(prefix)));
    }

    private boolean hasPageFigure(String object) {
        return values.keySet().stream()
                .filter(place -> objectOf(place).equals(object))
                .anyMatch(place -> LikelyParameters.isOfPaging(
                                PagingGuess.lastName(place), at(place).text())
                        && !place.matches("(?i).*/(count|size)"));
    }

    private static String objectOf(String place) {
        return place.substring(0, Math.max(0, place.lastIndexOf('/')));
    }

    /** Whether it has a place for the next page's link, with nothing in it. */
    public boolean hasEmptyLink() {
        return find(PagingGuess.NEXT, Cell::isEmpty).isPresent();
    }

    private static boolean isFlag(Cell value, String word) {
        return value.text().equalsIgnoreCase(word);
    }

    public Optional<String> nextLink() {
        return all(PagingGuess.NEXT, Cell::isTrue)
                .filter(place -> PagingGuess.isLink(at(place).text())
                        || (place.matches("(?i).*(link|url|uri|href|" + LISTED_LINK + ")\\W*")
                                && at(place).text().matches("\\S*[/.]\\S*")))
                .findFirst();
    }

    /** A flag which says that there is more: one that is true, or one for the last page that is false. */
    public Optional<String> flag() {
        return find(PagingGuess.MORE, Cell::isTrue).or(() -> find(PagingGuess.LAST, value -> isFlag(value, "false")));
    }

    /** A value whose name says that it is for the next page. */
    public Optional<String> nextToken() {
        return find(
                PagingGuess.TOKEN, value -> mayBeToken(value) && !value.text().matches("\\d{4}-\\d\\d-\\d\\d.*"));
    }

    /** Those, and then the ones with a name such as {@code cursor}, which are no number and so no echo of an offset. */
    List<String> likelyTokens() {
        Predicate<Cell> isOpaque = value ->
                mayBeToken(value) && !Numbers.isPlain(value.text(), 6, false) && !MessageGuess.isTime(value.text());
        return Stream.of(
                        all(PagingGuess.TOKEN, PageSigns::mayBeToken),
                        all(LIKE_TOKEN, isOpaque),
                        all(LAST_OF_PAGE, PageSigns::mayBeToken))
                .flatMap(places -> places)
                .distinct()
                .limit(MOST_TOKENS)
                .toList();
    }

    public Optional<String> likelyToken() {
        return likelyTokens().stream().findFirst();
    }

    private static boolean mayBeToken(Cell value) {
        return value.kind() != Kind.BOOLEAN && value.isTrue() && !value.text().matches("-1|null");
    }

    public Optional<Long> total() {
        return totalAbove(-1).map(this::numberAt);
    }

    /** That of a total of rows or pages. */
    public long numberAt(String place) {
        return Long.parseLong(afterSlash(at(place)));
    }

    public Optional<String> totalAbove(long rows) {
        return find(TOTAL, value -> isAbove(value, rows));
    }

    public Optional<String> pagesAboveOne() {
        return find(PAGES, value -> isAbove(value, 1));
    }

    /** Whether some figure may be a total above the rows, which is reason enough to look for more but not to fail. */
    public boolean mayCountMoreThan(long rows) {
        return find(LIKE_TOTAL, value -> isAbove(value, rows))
                .filter(place -> !place.startsWith("header:"))
                .isPresent();
    }

    private static boolean isAbove(Cell value, long count) {
        return Numbers.isPlain(afterSlash(value), 18, false) && Long.parseLong(afterSlash(value)) > count;
    }

    /** A Content-Range has its total there. */
    private static String afterSlash(Cell value) {
        return value.text().substring(value.text().lastIndexOf('/') + 1);
    }

    private Optional<String> find(Pattern name, Predicate<Cell> test) {
        return all(name, test).findFirst();
    }

    private Stream<String> all(Pattern name, Predicate<Cell> test) {
        return values.keySet().stream()
                .filter(place -> (name.matcher(Spelling.loose(place)).matches()
                                || (place.startsWith(holder)
                                        && name.matcher(Spelling.loose(place.substring(holder.length())))
                                                .matches()))
                        && test.test(at(place)));
    }
}
