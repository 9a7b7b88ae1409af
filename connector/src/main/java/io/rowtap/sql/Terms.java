package io.rowtap.sql;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Pattern;
import io.rowtap.RowtapException;
import io.rowtap.row.ColumnType;
import io.rowtap.row.ColumnType.Base;
import io.rowtap.row.ConversionException;
import io.rowtap.row.Conversions;
import io.rowtap.row.Layout;
import io.rowtap.text.Numbers;
import io.rowtap.text.Patterns;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.DateTimeLiteralExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExtractExpression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.TimeKeyExpression;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;

/** Compiles the parser's expressions against a layout. Conditions have three values, with null for unknown. */
record Terms(Layout layout, Types types, Predicate<String> isInput, Set<Integer> columnsRead) {

    static String unquote(String name) {
        return name.matches("(?s)\\[.*]|\".*\"|`.*`|'.*'")
                ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
                : name;
    }

    /** The text of a plain value. */
    static Optional<String> literal(Expression value) {
        if (value instanceof StringValue text) {
            return Optional.of(text.getValue().replace("''", "'"));
        }
        boolean plain = value instanceof LongValue
                || value instanceof DoubleValue
                || value instanceof BooleanValue
                || (value instanceof SignedExpression signed
                        && literal(signed.getExpression()).isPresent());
        return plain ? Optional.of(value.toString()) : Optional.empty();
    }

    /** The index of the column that an expression merely names. */
    Optional<Integer> columnOf(Expression expression) {
        if (!(expression instanceof Column column)) {
            return Optional.empty();
        }
        // In hull.length the dot may be part of the name, or follow the table's.
        String name = nameOf(column);
        int index = layout.indexOf(layout.indexOf(name) >= 0 ? name : name.substring(name.indexOf('.') + 1));
        if (index < 0 && isInput.test(name)) {
            throw new RowtapException(name + " is an input and no column, so it can only be given one value: WHERE "
                    + name + " = 'value' AND ...");
        } else if (index < 0) {
            throw new RowtapException(layout.lacks(name));
        }
        return Optional.of(index);
    }

    /** The parser splits even a quoted name at its dots. */
    static String nameOf(Column column) {
        return column.getFullyQualifiedName()
                .replaceAll("(?<=^|\\.)[\\[\"`]|[]\"`](?=$|\\.)", "")
                .replace("\"\"", "\"");
    }

    Term column(int index) {
        columnsRead.add(index);
        return new Term(layout.columns().get(index).type(), null, (row, moment) -> row.get(index));
    }

    /** A selected value, which must have its column's exact scale. */
    Term value(Expression expression) {
        Term term = term(expression);
        if (term.base() == Base.DECIMAL) {
            return Term.strict(
                    term.type(), List.of(term), values -> Conversions.decimal((BigDecimal) values[0], term.type()));
        }
        return types.as(term, term.base());
    }

    Term condition(Expression expression) {
        return types.as(term(expression), Base.BOOLEAN);
    }

    private Term term(Expression expression) {
        Optional<Term> plain = columnOf(expression).map(this::column).or(() -> constant(expression));
        if (plain.isPresent()) {
            return plain.get();
        } else if (expression instanceof ParenthesedExpressionList<?> inner && inner.size() == 1) {
            return term(inner.get(0));
        } else if (expression instanceof SignedExpression signed && signed.getSign() != '~') {
            return types.arithmetic(signed.getSign(), Term.constant(Base.LONG, 0L), term(signed.getExpression()));
        } else if (expression instanceof CaseExpression choice) {
            return choice(choice);
        } else if (expression instanceof CastExpression cast && cast.getFormat() == null) {
            return types.cast(
                    term(cast.getLeftExpression()), type(cast.getColDataType().toString()));
        } else if (expression instanceof Function function) {
            return call(function);
        } else if (expression instanceof TrimFunction trim) {
            return trim(trim);
        } else if (expression instanceof ExtractExpression part) {
            return function(part.getName(), List.of(term(part.getExpression())));
        } else if (expression instanceof TimeKeyExpression key) {
            return function(key.getStringValue().replace("()", ""), List.of());
        }
        return predicate(expression);
    }

    private Optional<Term> constant(Expression expression) {
        if (expression instanceof StringValue) {
            return literal(expression).map(text -> new Term(ColumnType.STRING, text, (row, moment) -> text));
        } else if (expression instanceof LongValue || expression instanceof DoubleValue) {
            BigDecimal number = Optional.ofNullable(Numbers.parse(expression.toString(), Numbers.Decimals.POINT))
                    .orElseThrow(() -> unsupported(expression));
            boolean whole =
                    expression instanceof LongValue && number.toBigInteger().bitLength() < Long.SIZE;
            return Optional.of(
                    whole ? Term.constant(Base.LONG, number.longValue()) : Term.constant(Base.DECIMAL, number));
        } else if (expression instanceof BooleanValue flag) {
            return Optional.of(Term.constant(Base.BOOLEAN, flag.getValue()));
        } else if (expression instanceof DateTimeLiteralExpression date) {
            return constant(new StringValue(date.getValue()))
                    .map(text -> types.as(text, type(date.getType().name()).base()));
        } else if (expression instanceof NullValue || expression instanceof JdbcParameter) {
            return Optional.of(
                    new Term(null, null, (row, moment) -> expression instanceof NullValue ? null : moment.mark()));
        }
        return Optional.empty();
    }

    private Term predicate(Expression expression) {
        if (expression instanceof NotExpression not) {
            return negated(true, condition(not.getExpression()));
        } else if (expression instanceof IsNullExpression test) {
            Term value = term(test.getLeftExpression());
            boolean wantsNull = !test.isNot() && !test.isUseNotNull();
            return Term.of(Base.BOOLEAN, (row, moment) -> (value.evaluate(row, moment) == null) == wantsNull);
        } else if (expression instanceof IsBooleanExpression test) {
            Term value = condition(test.getLeftExpression());
            Boolean wanted = test.isTrue();
            return Term.of(Base.BOOLEAN, (row, moment) -> wanted.equals(value.evaluate(row, moment)) != test.isNot());
        } else if (expression instanceof Between range && !range.isUsingSymmetric()) {
            Term above = comparison(">=", range.getLeftExpression(), range.getBetweenExpressionStart());
            Term below = comparison("<=", range.getLeftExpression(), range.getBetweenExpressionEnd());
            return negated(range.isNot(), junction(false, List.of(above, below)));
        } else if (expression instanceof InExpression in
                && in.getRightExpression() instanceof ExpressionList<?> options) {
            Stream<Term> tests = options.stream().map(option -> comparison("=", in.getLeftExpression(), option));
            return negated(in.isNot(), junction(true, tests.toList()));
        } else if (expression instanceof LikeExpression like
                && like.getLikeKeyWord().name().matches("I?LIKE")) {
            return negated(like.isNot(), like(like));
        } else if (expression instanceof BinaryExpression binary) {
            return binary(binary);
        }
        throw unsupported(expression);
    }

    private Term binary(BinaryExpression binary) {
        String operator = binary.getStringExpression();
        Expression left = binary.getLeftExpression();
        Expression right = binary.getRightExpression();
        return switch (operator) {
            case "=", "<>", "!=", "<", "<=", ">", ">=" -> comparison(operator.replace("!=", "<>"), left, right);
            case "AND", "&&", "OR" -> junction(operator.equals("OR"), List.of(condition(left), condition(right)));
            case "+", "-", "*", "/", "%" -> types.arithmetic(operator.charAt(0), term(left), term(right));
            case "||" -> types.arithmetic('+', types.as(term(left), Base.STRING), types.as(term(right), Base.STRING));
            default -> throw unsupported(binary);
        };
    }

    private Term comparison(String operator, Expression left, Expression right) {
        List<Term> sides = List.of(term(left), term(right));
        if (right instanceof JdbcParameter) {
            return comparison(operator, sides, types::compareWithMark);
        } else if (left instanceof JdbcParameter) {
            return comparison(operator, sides, (mark, value) -> -types.compareWithMark(value, mark));
        }
        return comparison(operator, types.unify(sides), Types::compare);
    }

    @FunctionalInterface
    private interface Comparer {
        int compare(Object left, Object right) throws ConversionException;
    }

    private static Term comparison(String operator, List<Term> sides, Comparer comparer) {
        boolean[] holds = {operator.contains("<"), operator.contains("="), operator.contains(">")};
        return Term.condition(
                sides,
                values -> (Types.isNaN(values[0]) || Types.isNaN(values[1]))
                        ? operator.equals("<>")
                        : holds[1 + Integer.signum(comparer.compare(values[0], values[1]))]);
    }

    /** @param deciding the value that settles the whole: true for OR, false for AND */
    private static Term junction(boolean deciding, List<Term> parts) {
        return Term.of(Base.BOOLEAN, (row, moment) -> {
            boolean unknown = false;
            for (Term part : parts) {
                Object value = part.evaluate(row, moment);
                if (value != null && (Boolean) value == deciding) {
                    return deciding;
                }
                unknown |= value == null;
            }
            return unknown ? null : !deciding;
        });
    }

    private static Term negated(boolean negate, Term condition) {
        return negate ? Term.condition(List.of(condition), values -> !(Boolean) values[0]) : condition;
    }

    private Term like(LikeExpression like) {
        String escaper =
                like.getEscape() == null ? "" : literal(like.getEscape()).orElseThrow(() -> unsupported(like));
        int escape = escaper.isEmpty() ? -1 : escaper.codePointAt(0);
        boolean anyCase = like.getLikeKeyWord().name().equals("ILIKE");
        List<Term> operands = Stream.of(like.getLeftExpression(), like.getRightExpression())
                .map(side -> anyCase ? function("LOWER", List.of(term(side))) : types.as(term(side), Base.STRING))
                .toList();
        String fixed = operands.get(1).literal();
        Pattern pattern = fixed == null ? null : Patterns.like(fixed, escape);
        return Term.condition(
                operands,
                values -> (pattern != null ? pattern : Patterns.like((String) values[1], escape))
                        .matches((String) values[0]));
    }

    private Term choice(CaseExpression choice) {
        Expression subject = choice.getSwitchExpression();
        List<Term> tests = new ArrayList<>();
        List<Term> outcomes = new ArrayList<>();
        for (var when : choice.getWhenClauses()) {
            Expression test = when.getWhenExpression();
            tests.add(subject == null ? condition(test) : comparison("=", subject, test));
            outcomes.add(term(when.getThenExpression()));
        }
        outcomes.add(term(requireNonNullElse(choice.getElseExpression(), new NullValue())));
        List<Term> results = types.unify(outcomes);
        return Term.of(results.get(0).base(), (row, moment) -> {
            int chosen = 0;
            while (chosen < tests.size()
                    && !Boolean.TRUE.equals(tests.get(chosen).evaluate(row, moment))) {
                chosen++;
            }
            return results.get(chosen).evaluate(row, moment);
        });
    }

    private Term function(String name, List<Term> arguments) {
        return new Functions(types).call(name, arguments);
    }

    /** With both of its expressions, the first would name the characters to trim. */
    private Term trim(TrimFunction trim) {
        List<Term> texts = Stream.of(trim.getExpression(), trim.getFromExpression())
                .filter(Objects::nonNull)
                .map(this::term)
                .toList();
        if (texts.size() != 1) {
            throw unsupported(trim);
        }
        String name = switch (requireNonNullElse(trim.getTrimSpecification(), TrimFunction.TrimSpecification.BOTH)) {
            case LEADING -> "LTRIM";
            case TRAILING -> "RTRIM";
            case BOTH -> "TRIM";
        };
        return function(name, texts);
    }

    private Term call(Function function) {
        String name = function.getName().toUpperCase(Locale.ROOT);
        if (name.matches("COUNT|SUM|AVG|MIN|MAX")) {
            throw new RowtapException(
                    name + " needs all rows at once, as GROUP BY does. Do it downstream, in the warehouse");
        }
        List<Expression> arguments = new ArrayList<>();
        Stream.of(function.getParameters(), function.getNamedParameters())
                .filter(Objects::nonNull)
                .forEach(arguments::addAll);
        if (name.matches("DATE_?(ADD|DIFF|TRUNC)") && !arguments.isEmpty()) {
            arguments.set(0, new StringValue(unquote(arguments.get(0).toString())));
        }
        return function(name, arguments.stream().map(this::term).toList());
    }

    private static ColumnType type(String sqlType) {
        String name = sqlType.toLowerCase(Locale.ROOT)
                .replaceFirst("^(decimal|numeric|number) *\\(", "decimal(")
                .replaceFirst("^n?(var)?char.*", "string")
                .replaceFirst("^(small|tiny)int$", "int")
                .replaceFirst("^(real|double precision)$", "double");
        return ColumnType.named(name)
                .orElseThrow(() -> new RowtapException("there is no type " + sqlType + " to CAST to"));
    }

    private static RowtapException unsupported(Expression expression) {
        return new RowtapException("Rowtap cannot work out " + RowtapException.excerpt(expression.toString())
                + ". Do it downstream, in the warehouse");
    }
}
