package io.rowtap.detect;

import io.rowtap.RowtapException;
import io.rowtap.path.Arrangement;
import io.rowtap.path.DataPath;
import io.rowtap.row.ColumnType;
import io.rowtap.text.Dates;
import io.rowtap.token.Cell;
import io.rowtap.token.Format;
import io.rowtap.token.Kind;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds rows that are arrays, and the names of their values. */
public final class ArrangementGuess {
    private static final Pattern NAMES = Pattern.compile("(?i)(column|field|header)s?_?(names|headers|metadata)?|cols");

    public record Found(DataPath rows, Arrangement arrangement) {}

    private ArrangementGuess() {}

    /** Looks at the given row paths or, if there are none, all over the response. Of like tables, it takes the one that the request names. */
    public static Optional<Found> find(Outline response, List<DataPath> given, String request) {
        Stream<Outline> candidates = given.isEmpty()
                ? outsideRecords(response).sorted(Comparator.comparingInt(node -> node.path.size()))
                : Stream.ofNullable(response.at(given.get(0).resolve(List.of(), Format.Syntax.JSON)));
        // Within a list of objects, arrays with an unusual name are part of those records.
        List<Outline> tables = candidates
                .filter(rows -> rows.hasArraysOfValues()
                        || (rows.list && rows.objects + rows.scalars == 0 && RowPathGuess.hasUsualName(rows)))
                .filter(rows -> !given.isEmpty()
                        || RowPathGuess.hasUsualName(rows)
                        || response.outsideLists().anyMatch(rows::equals))
                .toList();
        List<Found> named = tables.stream()
                .flatMap(rows -> namesBeside(rows, response)
                        .map(names ->
                                new Found(rows.place(), new Arrangement(Arrangement.Naming.BESIDE, namesIn(names))))
                        .stream())
                .toList();
        List<Found> rivals = named.stream()
                .filter(table -> isLike(table.rows(), named.get(0).rows()))
                .toList();
        if (rivals.size() > 1) {
            return Optional.of(rivals.stream()
                    .filter(table -> isAskedFor(table.rows(), request))
                    .findFirst()
                    .orElseThrow(() -> RowPathGuess.undecided(
                            rivals.stream().map(Found::rows).toList())));
        }
        // With no names to show that they are rows, arrays may as well be coordinates within a record.
        Stream<Found> others = tables.stream()
                .filter(Outline::hasArraysOfValues)
                .filter(rows -> !given.isEmpty()
                        || rows.path.isEmpty()
                        || (RowPathGuess.hasUsualName(rows)
                                && response.outsideLists().anyMatch(rows::equals)
                                && RowPathGuess.lists(response).isEmpty()))
                .map(rows -> new Found(
                        rows.place(),
                        startsWithNames(rows.firstArrays)
                                ? new Arrangement(Arrangement.Naming.FIRST_ROW, null)
                                : Arrangement.OBJECTS));
        return Stream.concat(named.stream(), others).findFirst();
    }

    private static boolean isAskedFor(DataPath rows, String request) {
        return rows.steps().get(rows.steps().size() - 2) instanceof DataPath.Name holder
                && RowPathGuess.asksFor(request, holder.name());
    }

    /** Whether two tables are as deep, and have their rows under one name. */
    private static boolean isLike(DataPath one, DataPath other) {
        int depth = one.steps().size();
        return depth > 0
                && depth == other.steps().size()
                && one.steps().get(depth - 1).equals(other.steps().get(depth - 1));
    }

    /** Whether a list of objects gives the names and types of another list's columns. With ids they are rows themselves. */
    static boolean describesColumns(Outline list) {
        return NAMES.matcher(list.name()).matches()
                && !list.hasId()
                && list.members.keySet().containsAll(List.of("name", "type"));
    }

    /** A list of objects with ids is rows itself, whatever they hold. */
    private static Stream<Outline> outsideRecords(Outline node) {
        return node.list && node.hasId()
                ? Stream.empty()
                : Stream.concat(
                        Stream.of(node), node.members.values().stream().flatMap(ArrangementGuess::outsideRecords));
    }

    private static Optional<Outline> namesBeside(Outline rows, Outline response) {
        Outline holder =
                rows.path.isEmpty() ? null : response.at(rows.place().steps().subList(0, rows.path.size() - 1));
        return Stream.ofNullable(holder)
                .flatMap(node -> node.members.values().stream())
                .flatMap(Outline::outsideLists)
                .filter(node -> node.list
                        && !node.hasArraysOfValues()
                        && NAMES.matcher(node.name()).matches()
                        && node.scalars + node.objects > 0)
                .min(Comparator.comparingInt(node -> node.path.size()));
    }

    /** A list of descriptions that have no {@code name} may name its columns by another member. */
    private static DataPath namesIn(Outline list) {
        return Stream.of("id", "field", "key", "label", "title")
                .filter(unused -> !list.members.containsKey("name"))
                .map(list.members::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(list)
                .place();
    }

    /** Whether the first row is distinct names, and another has something that is no name. */
    private static boolean startsWithNames(List<List<Cell>> rows) {
        List<Cell> first = rows.get(0);
        boolean names = first.size() > 0
                && first.stream().allMatch(ArrangementGuess::isName)
                && Set.copyOf(first).size() == first.size();
        if (names && rows.size() == 1) {
            throw new RowtapException(
                    "its one array may be a row, or the names of rows that are to come. Set has.header for this table");
        }
        return names
                && IntStream.range(0, first.size())
                        .anyMatch(column -> hasNoNames(rows.subList(1, rows.size()), column));
    }

    private static boolean hasNoNames(List<List<Cell>> rows, int column) {
        List<Cell> values = rows.stream()
                .filter(row -> column < row.size())
                .map(row -> row.get(column))
                .filter(cell -> !cell.isEmpty())
                .toList();
        return 2 * values.stream().filter(ArrangementGuess::isName).count() < values.size();
    }

    private static boolean isName(Cell cell) {
        return cell.kind() == Kind.STRING
                && cell.text().chars().anyMatch(Character::isLetter)
                && TrimmingGuess.isWord(cell.text())
                && TypeGuess.of(List.of(new Cell(Kind.TEXT, cell.text())), Dates.Order.UNKNOWN, false)
                        .equals(ColumnType.STRING);
    }
}
