package io.rowtap.sql;

import io.rowtap.RowtapException;
import io.rowtap.row.Column;
import io.rowtap.row.ConversionException;
import io.rowtap.row.Conversions;
import io.rowtap.row.Layout;
import io.rowtap.row.Row;
import io.rowtap.settings.Setting;
import io.rowtap.settings.SettingException;
import io.rowtap.settings.Settings;
import io.rowtap.text.Template;
import io.rowtap.text.Text;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.sf.jsqlparser.JSQLParserException;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;
import org.jspecify.annotations.Nullable;

/** One SELECT over a table's stream of rows. It is parsed once, and compiled once for each layout that the rows have. */
public final class Select {
    private static final int MAX_LENGTH = 100_000;

    private final Settings settings;
    private final Setting<String> key;
    private final List<SelectItem<?>> items;
    private final List<Expression> conditions = new ArrayList<>();
    private final Map<String, Template> inputs = new HashMap<>();
    private final Predicate<String> isInput;
    private final List<String> qualifiers;
    private final long limit;
    private final String where;
    private volatile @Nullable Compiled compiled;

    /** @param read the columns that its output or its conditions read */
    record Compiled(
            Layout input, Layout output, List<Term> filters, List<Term> values, boolean keepsAll, Set<Integer> read) {}

    /** @param hasMark false for the first run, which ignores every condition on {@code ?} */
    Select(Settings settings, Setting<String> key, String table, Predicate<String> isInput, boolean hasMark) {
        this.settings = settings;
        this.key = key;
        String sql = settings.get(key);
        PlainSelect select = parse(sql);
        refuseWhatAStreamCannotDo(select, table);
        if (sql.matches("(?s).*('\\?'|\\$\\{\\w+}).*")
                && (key.equals(SqlSettings.UPDATE_QUERY) || sql.contains("${"))) {
            throw mistake(
                    "for the mark, write ? without quotes in update.query. Variables such as ${name} are not filled in");
        }
        this.isInput = isInput;
        var alias = select.getFromItem().getAlias();
        this.qualifiers =
                alias == null ? List.of(table + ".") : List.of(table + ".", Terms.unquote(alias.getName()) + ".");
        this.items = select.getSelectItems();
        this.limit = limit(select);
        this.where = String.valueOf(select.getWhere());
        for (Expression condition : conjuncts(select.getWhere()).toList()) {
            if ((hasMark || !usesMark(condition)) && !feedsInput(condition)) {
                conditions.add(condition);
            }
        }
    }

    private PlainSelect parse(String sql) {
        try {
            if (sql.length() > MAX_LENGTH) {
                throw mistake("it is longer than " + MAX_LENGTH + " characters, which is the limit");
            }
            var statements = CCJSqlParserUtil.parseStatements(sql, parser -> parser.withSquareBracketQuotation(true));
            if (statements != null && statements.size() == 1 && statements.get(0) instanceof PlainSelect select) {
                return select;
            }
            throw mistake("it must be one SELECT. For a UNION, read each part as a table and combine them downstream");
        } catch (JSQLParserException e) {
            String cause = RowtapException.describe(e)
                    .replaceFirst("(?s)Was expecting.*", "")
                    .replaceAll("^[\\w.]+Exception: ", "");
            throw mistake("it is not valid SQL: " + RowtapException.excerpt(cause));
        }
    }

    private void refuseWhatAStreamCannotDo(PlainSelect select, String table) {
        Map<String, @Nullable Object> clauses = new LinkedHashMap<>();
        clauses.put("JOIN", select.getJoins());
        clauses.put("GROUP BY", select.getGroupBy());
        clauses.put("ORDER BY", select.getOrderByElements());
        clauses.put("HAVING", select.getHaving());
        clauses.put("QUALIFY", select.getQualify());
        clauses.put("DISTINCT", select.getDistinct());
        clauses.put("WITH", select.getWithItemsList());
        clauses.put("INTO", select.getIntoTables());
        boolean limitHasOffset = select.getLimit() != null && select.getLimit().getOffset() != null;
        clauses.put("OFFSET", limitHasOffset ? select.getLimit() : select.getOffset());
        clauses.forEach((name, clause) -> {
            if (clause != null && !(clause instanceof List<?> list && list.isEmpty())) {
                throw mistake(name + " is for a whole result, and Rowtap sees one row at a time."
                        + " Do it downstream, in the warehouse");
            }
        });
        if (!(select.getFromItem() instanceof Table from)
                || !Terms.unquote(from.getName()).equalsIgnoreCase(table)) {
            throw mistake(
                    "it must select FROM " + table + ". For one of several tables, write it as table.<name>." + key);
        }
        PlainSelect known = new PlainSelect()
                .withSelectItems(select.getSelectItems())
                .withFromItem(from)
                .withWhere(select.getWhere())
                .withTop(select.getTop());
        known.setLimit(select.getLimit());
        known.setFetch(select.getFetch());
        if (!known.toString().equals(select.toString()) || from.getSampleClause() != null) {
            throw mistake("it has a clause that Rowtap would pass over. Keep to SELECT, FROM, WHERE and LIMIT");
        }
    }

    private long limit(PlainSelect select) {
        Expression count = select.getLimit() != null
                ? select.getLimit().getRowCount()
                : select.getTop() != null
                        ? select.getTop().getExpression()
                        : select.getFetch() != null ? select.getFetch().getExpression() : new LongValue(Long.MAX_VALUE);
        boolean percentage = (select.getTop() != null && select.getTop().isPercentage())
                || (select.getFetch() != null
                        && select.getFetch().getFetchParameters().contains("PERCENT"));
        if (!(count instanceof LongValue number) || percentage) {
            throw mistake("LIMIT takes a number of rows");
        }
        BigInteger rows = number.getBigIntegerValue();
        return rows.bitLength() < Long.SIZE ? rows.longValue() : Long.MAX_VALUE;
    }

    private static Stream<Expression> conjuncts(@Nullable Expression condition) {
        if (condition instanceof AndExpression both) {
            return Stream.concat(conjuncts(both.getLeftExpression()), conjuncts(both.getRightExpression()));
        }
        return condition instanceof ParenthesedExpressionList<?> inner && inner.size() == 1
                ? conjuncts(inner.get(0))
                : Stream.ofNullable(condition);
    }

    private static boolean usesMark(Expression condition) {
        String unquoted = condition.toString().replaceAll("'[^']*'|\\[[^]]*]|\"[^\"]*\"", "");
        return unquoted.contains("?");
    }

    /** Notes the value that {@code name = 'x'} gives an input. True if the name is only an input, so no row is tested. */
    private boolean feedsInput(Expression condition) {
        if (!(condition instanceof ComparisonOperator comparison)) {
            return false;
        }
        boolean nameFirst = comparison.getLeftExpression() instanceof net.sf.jsqlparser.schema.Column;
        Expression subject = nameFirst ? comparison.getLeftExpression() : comparison.getRightExpression();
        Expression value = nameFirst ? comparison.getRightExpression() : comparison.getLeftExpression();
        if (!(subject instanceof net.sf.jsqlparser.schema.Column column)) {
            return false;
        }
        String written = Terms.nameOf(column);
        String name = qualifiers.stream()
                .filter(prefix -> written.regionMatches(true, 0, prefix, 0, prefix.length()))
                .findFirst()
                .map(prefix -> written.substring(prefix.length()))
                .orElse(written);
        String sign = comparison.getStringExpression();
        boolean sinceMark = value instanceof JdbcParameter && isInput.test(name) && nameFirst && sign.startsWith(">");
        Optional<Text> given = value instanceof JdbcParameter
                ? Optional.of(Text.of("{{cursor}}"))
                : Terms.literal(value).map(text -> Text.of(text, Text.Origin.USER));
        if (given.isEmpty() || !(sign.equals("=") || sinceMark)) {
            return false;
        }
        inputs.put(name, Template.parse(given.get()));
        return isInput.test(name);
    }

    /** The values that the WHERE clause gives to {@code _input}. */
    public Map<String, Template> inputs() {
        return Collections.unmodifiableMap(inputs);
    }

    /** Refuses {@code state IN ('a', 'b')} on an input with a default: the request would bring only the default's rows. */
    public void refuseChoices(Predicate<String> hasDefault) {
        for (String name : conditions.stream().flatMap(Select::choices).toList()) {
            if (!inputs.containsKey(name) && hasDefault.test(name)) {
                throw mistake("the request takes one value of " + name + ", so IN and OR would lose rows. "
                        + "List the values in foreach, and set input." + name + " to {{loop}}");
            }
        }
    }

    private static Stream<String> choices(Expression condition) {
        if (condition instanceof InExpression in) {
            return choices(in.getLeftExpression());
        } else if (condition instanceof BinaryExpression both) {
            return Stream.of(both.getLeftExpression(), both.getRightExpression())
                    .flatMap(Select::conjuncts)
                    .flatMap(Select::choices);
        }
        return condition instanceof net.sf.jsqlparser.schema.Column column
                ? Stream.of(Terms.nameOf(column))
                : Stream.empty();
    }

    public long limit() {
        return limit;
    }

    /** What it selects, in a form that depends on neither spacing nor order, unless a column is named by its place. */
    public String selection() {
        return IntStream.range(0, items.size())
                .mapToObj(i -> items.get(i) + (isNamed(items.get(i)) ? "" : " " + i))
                .sorted()
                .toList()
                .toString();
    }

    private static boolean isNamed(SelectItem<?> item) {
        Expression value = item.getExpression();
        return item.getAlias() != null
                || value instanceof net.sf.jsqlparser.schema.Column
                || value instanceof AllColumns;
    }

    String where() {
        return where;
    }

    boolean readsClock() {
        String unquoted = (items + " " + where).replaceAll("'[^']*'", "");
        return Functions.CLOCK.matcher(unquoted).find();
    }

    /** The row as it is selected, or null if it does not meet the conditions. A bad row stays, to be reported. */
    public @Nullable Row apply(Row row, Moment moment) {
        Compiled plan = compiledFor(row.layout());
        @Nullable Object[] values = new Object[plan.keepsAll ? 0 : plan.values.size()];
        try {
            for (int i = 0; i < plan.filters.size() && row.problem() == null && !row.deleted(); i++) {
                if (!Boolean.TRUE.equals(plan.filters.get(i).evaluate(row, moment))) {
                    return null;
                }
            }
            for (int i = 0; i < values.length; i++) {
                values[i] = plan.values.get(i).evaluate(row, moment);
            }
            return plan.keepsAll ? row : row.with(plan.output, values);
        } catch (ConversionException | ArithmeticException | DateTimeException e) {
            // The row is still there, so its key is needed.
            for (int i = 0; i < values.length; i++) {
                values[i] = plan.values.get(i).orNull(row, moment);
            }
            return (plan.keepsAll ? row : row.with(plan.output, values))
                    .withProblem(key + " cannot be worked out for it: " + e.getMessage());
        }
    }

    @SuppressWarnings("ReferenceEquality") // Rows with the same columns share their layout.
    Compiled compiledFor(Layout input) {
        Compiled known = compiled;
        if (known == null || known.input != input) {
            try {
                known = compile(input);
            } catch (RowtapException e) {
                throw mistake(RowtapException.describe(e));
            }
            compiled = known;
        }
        return known;
    }

    private Compiled compile(Layout input) {
        Terms terms = new Terms(input, new Types(Conversions.of(settings)), isInput, new TreeSet<>());
        List<Column> columns = new ArrayList<>();
        List<Term> values = new ArrayList<>();
        Set<Integer> selected = new HashSet<>();
        for (SelectItem<?> item : items) {
            Optional<String> alias = Optional.ofNullable(item.getAlias()).map(given -> Terms.unquote(given.getName()));
            boolean all = item.getExpression() instanceof AllColumns star
                    && star.getExceptColumns() == null
                    && star.getReplaceExpressions() == null;
            List<Integer> plain = all
                    ? IntStream.range(0, input.columns().size()).boxed().toList()
                    : terms.columnOf(item.getExpression()).stream().toList();
            for (int index : plain) {
                Column column = input.columns().get(index);
                boolean isKey = column.key() && selected.add(index);
                columns.add(column.named(alias.orElse(column.name()), isKey));
                values.add(terms.column(index));
            }
            if (!all && plain.isEmpty()) {
                Term term = terms.value(item.getExpression());
                columns.add(new Column(alias.orElse("col" + (columns.size() + 1)), term.type()));
                values.add(term);
            }
        }
        // Some of a key's columns do not identify a row, so the result then has no key.
        if (selected.size() < input.keyIndexes().length) {
            columns.replaceAll(column -> column.named(column.name(), false));
        }
        boolean keepsAll = columns.equals(input.columns());
        Layout output = keepsAll ? input : new Layout(input.table(), List.copyOf(columns));
        List<Term> filters = conditions.stream().map(terms::condition).toList();
        return new Compiled(input, output, filters, values, keepsAll, terms.columnsRead());
    }

    SettingException mistake(String problem) {
        return settings.mistake(key, problem);
    }
}
