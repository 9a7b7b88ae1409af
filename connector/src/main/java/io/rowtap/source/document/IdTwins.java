package io.rowtap.source.document;

import static io.rowtap.source.document.IdOrder.ID;
import static java.util.stream.Collectors.joining;

import com.mongodb.client.FindIterable;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Sorts;
import io.rowtap.RowtapException;
import io.rowtap.row.Column;
import io.rowtap.row.ColumnType;
import io.rowtap.row.ConversionException;
import io.rowtap.row.Conversions;
import io.rowtap.row.Layout;
import io.rowtap.row.LayoutCache;
import io.rowtap.row.Row;
import io.rowtap.row.RowSettings;
import io.rowtap.settings.Settings;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonType;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.bson.json.JsonMode;
import org.bson.json.JsonWriterSettings;
import org.jspecify.annotations.Nullable;

/**
 * Finds the documents of one scan whose different ids give the same key, such as 1 and "1". Both are bad, since either
 * may have been sent before the other came. The server is asked for them, so nothing is remembered from page to page,
 * and a twin is found even if it is another shard's or behind the mark.
 */
final class IdTwins {
    private static final int IDS_IN_A_QUERY = 1000;
    private static final JsonWriterSettings SHELL =
            JsonWriterSettings.builder().outputMode(JsonMode.SHELL).build();

    /** The problems of a page's rows, by the value that they have in a column. */
    private record Problems(int column, Map<Object, String> byKey) {
        static final Problems NONE = new Problems(0, Map.of());

        Row applyTo(Row row) {
            Object key = byKey.isEmpty() ? null : row.get(column);
            String problem = key == null ? null : byKey.get(key);
            return problem == null ? row : row.withProblem(problem);
        }
    }

    private final Settings settings;
    private final MongoCollection<RawBsonDocument> collection;
    private final Function<FindIterable<RawBsonDocument>, List<RawBsonDocument>> fetchIds;
    private final LayoutCache<Problems> problems = new LayoutCache<>(this::problemsIn);
    private List<RawBsonDocument> page = List.of();
    private @Nullable List<RawBsonDocument> collectionEnds;

    /** @param fetchIds runs a query for only the ids of its documents */
    IdTwins(
            Settings settings,
            MongoCollection<RawBsonDocument> collection,
            Function<FindIterable<RawBsonDocument>, List<RawBsonDocument>> fetchIds) {
        this.settings = settings;
        this.collection = collection;
        this.fetchIds = fetchIds;
    }

    /** @param documents in the order of _id */
    void startPage(List<RawBsonDocument> documents) {
        page = documents;
        problems.clear();
    }

    /** Rows of the page, with a problem on each that has a twin. */
    List<Row> checked(List<Row> rows) {
        return rows.stream().map(row -> problems.get(row.layout()).applyTo(row)).toList();
    }

    private Problems problemsIn(Layout layout) {
        int index = IntStream.range(0, layout.columns().size())
                .filter(i -> isKeyFromId(layout, i))
                .findFirst()
                .orElse(-1);
        if (index < 0) {
            return Problems.NONE;
        }
        Column column = layout.columns().get(index);
        // Ids sort by their kinds, so the ends show whether there are several. The page's ends may be newer.
        List<RawBsonDocument> pageEnds = List.of(page.get(0), page.get(page.size() - 1));
        List<Integer> kinds = Stream.concat(idsOf(pageEnds), idsOf(collectionEnds()))
                .map(id -> IdOrder.rank(id.getBsonType()))
                .distinct()
                .toList();
        boolean mixed = kinds.size() > 1;
        boolean convertsText =
                column.type().base() != ColumnType.Base.STRING && kinds.contains(IdOrder.rank(BsonType.STRING));
        return mixed || convertsText ? new Problems(index, twinsIn(column, withLookalikes(mixed))) : Problems.NONE;
    }

    /** A name in key.columns that the layout lacks is an alias, and may be that of _id. */
    private boolean isKeyFromId(Layout layout, int index) {
        Column column = layout.columns().get(index);
        if (!column.path().hasOnlyNames() || !column.path().leadingNames().equals(List.of(ID))) {
            return false;
        }
        return settings.mentions(RowSettings.KEY_COLUMNS)
                ? settings.find(RowSettings.KEY_COLUMNS).orElse(List.of()).stream()
                        .map(layout::indexOf)
                        .anyMatch(named -> named == index || named < 0)
                : column.key();
    }

    private List<RawBsonDocument> collectionEnds() {
        if (collectionEnds == null) {
            collectionEnds = Stream.of(Sorts.ascending(ID), Sorts.descending(ID))
                    .flatMap(order ->
                            fetchIds.apply(collection.find().sort(order).limit(1)).stream())
                    .toList();
        }
        return collectionEnds;
    }

    /** The page's ids, and those in the collection that are spelled like them. */
    private Set<BsonValue> withLookalikes(boolean ofAnyKind) {
        Set<BsonValue> ids = new LinkedHashSet<>(idsOf(page).toList());
        List<BsonValue> wanted = ids.stream()
                .flatMap(IdSpellings::of)
                .filter(other -> ofAnyKind || other.isString())
                .toList();
        for (int from = 0; from < wanted.size(); from += IDS_IN_A_QUERY) {
            List<BsonValue> some = wanted.subList(from, Math.min(from + IDS_IN_A_QUERY, wanted.size()));
            idsOf(fetchIds.apply(collection.find(Filters.in(ID, some)))).forEach(ids::add);
        }
        return ids;
    }

    private Map<Object, String> twinsIn(Column column, Set<BsonValue> ids) {
        Conversions conversions = Conversions.of(settings);
        Map<Object, BsonValue> firsts = new HashMap<>();
        Map<Object, String> twins = new HashMap<>();
        for (BsonValue id : ids) {
            keyOf(id, column, conversions).ifPresent(key -> {
                BsonValue first = firsts.putIfAbsent(key, id);
                if (first != null) {
                    twins.putIfAbsent(
                            key,
                            "the ids " + names(first, id) + " are two documents, but would be one key in the column "
                                    + column.name() + ". Give one of them another _id, or set key.columns");
                }
            });
        }
        return twins;
    }

    /** Empty if it gives none, which makes its row bad by itself. */
    private static Optional<Object> keyOf(BsonValue id, Column column, Conversions conversions) {
        try {
            return Optional.ofNullable(conversions.convert(column.type(), column.extractFrom(BsonAsJson.cell(id))));
        } catch (ConversionException doesNotFit) {
            return Optional.empty();
        }
    }

    /** A view's documents may have no id, and a null one is no key. */
    private static Stream<BsonValue> idsOf(List<RawBsonDocument> documents) {
        return documents.stream()
                .flatMap(document -> Stream.ofNullable(document.get(ID)))
                .filter(id -> !id.isNull());
    }

    private static String names(BsonValue one, BsonValue other) {
        return Stream.of(one, other)
                .map(id -> RowtapException.excerpt(new BsonDocument(ID, id).toJson(SHELL)))
                .collect(joining(" and "));
    }
}
