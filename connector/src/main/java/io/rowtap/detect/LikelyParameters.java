package io.rowtap.detect;

import io.rowtap.text.Numbers;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The parameters that an API may take for its next page, the likeliest first. */
public final class LikelyParameters {
    private static final List<String> CURSORS = names(
            "cursor page_token pageToken after next_token nextToken continuation start_cursor marker next token since");
    /** A token that is a time may be where a list of the newest first goes on. */
    private static final List<String> TIME_BOUNDS = names("until before");

    private static final List<String> COMMON = names("offset page skip start");
    private static final List<String> RARE = names(
            "$skip $offset startAt startIndex from page_number pageNumber page[number] page[offset] pageNo pageIndex resultOffset p");
    private static final Pattern SIZE =
            Pattern.compile("(?i)(.*?)(per_?page|page_?size|limit|size|top|take|count)(]?)");

    public enum ParameterKind {
        TOKEN,
        LAST_ID,
        OFFSET,
        NUMBER
    }

    /**
     * One way to ask for another page.
     *
     * @param name that of a query parameter, or {@code header:<Name>}
     * @param token where the reply has the value to send; empty unless it is for a token
     */
    public record Parameter(String name, ParameterKind kind, String token) {}

    private LikelyParameters() {}

    private static List<String> names(String all) {
        return List.of(all.split(" ", -1));
    }

    /** Whether so many rows look like a page that a server has cut. */
    public static boolean isRound(long rows) {
        return rows > 0 && rows <= 10_000 && (rows % 10 == 0 || rows % 25 == 0);
    }

    /** Whether a request's parameter is a page's size, number or offset. */
    public static boolean isOfPaging(String name, String value) {
        return Numbers.isPlain(value, 9, false)
                && (PagingGuess.isPageSize(name, value) || isCounted(name) || name.matches("(?i).*limit]?"));
    }

    /** Whether a parameter of this name can hardly be anything else, as {@code from} or {@code after} can. */
    public static boolean isOnlyForPaging(String name) {
        return name.matches("(?i).*(page|offset|skip|cursor|token|_id).*");
    }

    public static boolean isCounted(String name) {
        return PagingGuess.namesOffset(name) || PagingGuess.namesPageNumber(name);
    }

    /**
     * All that are worth a try.
     *
     * @param given the parameters that the request has
     * @param ids those of the page's rows; none if they have none
     */
    public static List<Parameter> of(PageSigns signs, Map<String, String> given, List<String> ids) {
        Stream<String> echoes = signs.values().keySet().stream()
                .filter(place -> !place.startsWith("header:")
                        && Numbers.isPlain(signs.at(place).text(), 9, false))
                .map(PagingGuess::lastName)
                .filter(name -> isCounted(name) && !name.matches("(?i).*(total|last|next|prev|max|first|current).*"));
        Stream<String> hinted = Stream.of(
                        given.keySet().stream().filter(LikelyParameters::isCounted),
                        echoes,
                        given.keySet().stream().flatMap(LikelyParameters::besideSize))
                .flatMap(names -> names);
        return Stream.of(
                        signs.likelyTokens().stream()
                                .flatMap(place -> spellingsOf(place)
                                        .map(name -> new Parameter(name, ParameterKind.TOKEN, place))),
                        signs.likelyToken().stream()
                                .flatMap(place -> usualFor(signs.at(place).text())
                                        .map(name -> new Parameter(name, ParameterKind.TOKEN, place))),
                        Stream.concat(hinted, COMMON.stream()).map(LikelyParameters::counted),
                        forLastId(ids).stream().map(name -> new Parameter(name, ParameterKind.LAST_ID, "")),
                        RARE.stream().map(LikelyParameters::counted))
                .flatMap(parameters -> parameters)
                .distinct()
                .toList();
    }

    private static Parameter counted(String name) {
        return new Parameter(name, PagingGuess.namesPageNumber(name) ? ParameterKind.NUMBER : ParameterKind.OFFSET, "");
    }

    /** APIs name these alike: {@code sysparm_limit} goes with {@code sysparm_offset}, and {@code page[size]} with {@code page[number]}. */
    private static Stream<String> besideSize(String size) {
        Matcher parts = SIZE.matcher(size);
        if (!parts.matches() || parts.group(1).isEmpty()) {
            return Stream.empty();
        }
        return Stream.of("offset", "skip", "page", "number")
                .map(word -> parts.group(1) + word + parts.group(3))
                .filter(LikelyParameters::isCounted);
    }

    /** The names that a token's own suggests: {@code NextPageToken} is sent as pageToken, page_token, page-token... */
    private static Stream<String> spellingsOf(String place) {
        String own = PagingGuess.parameterFor(place);
        String words = own.replaceAll("(?<=[a-z])(?=[A-Z])|-", "_").toLowerCase(Locale.ROOT);
        return Stream.of(
                own,
                words,
                place.startsWith("header:") ? place : PagingGuess.lastName(place),
                words.replace('_', '-'),
                own.replaceFirst(".*-", "").toLowerCase(Locale.ROOT));
    }

    /** A number is not sent under a name that counts: as an offset, an id would skip rows. */
    private static Stream<String> usualFor(String token) {
        boolean time = token.matches("[12]\\d{9}(\\d{3})?|\\d{4}-\\d\\d-\\d\\dT.*");
        return Stream.concat(
                Stream.concat(time ? TIME_BOUNDS.stream() : Stream.empty(), CURSORS.stream()),
                Numbers.isPlain(token, 18, false) ? Stream.empty() : Stream.of("page", "offset", "start"));
    }

    /** Most of these compare ids, and so would skip rows of a list in another order. */
    private static List<String> forLastId(List<String> ids) {
        if (ids.isEmpty() || !ids.stream().allMatch(id -> Numbers.isPlain(id, 40, false))) {
            return ids.isEmpty() ? List.of() : names("starting_after after after_id marker");
        }
        List<BigInteger> numbers = ids.stream().map(BigInteger::new).toList();
        // One row is in both orders.
        boolean rising = numbers.equals(numbers.stream().sorted().toList());
        boolean falling = numbers.equals(
                numbers.stream().sorted(Comparator.reverseOrder()).toList());
        return names("starting_after" + (rising ? " after since_id after_id" : "") + (falling ? " before max_id" : ""));
    }

    /** Whether a column with this path may tell rows apart, and how surely: 0 is surest, and -1 is not at all. */
    public static int rankAsId(String column) {
        return column.matches("(?i)[_@]?id")
                ? 0
                : column.matches("(?i)(uu|gu|[gsu])id|key") ? 1 : column.matches(".*([_./](?i:id)|Id|ID)") ? 2 : -1;
    }
}
