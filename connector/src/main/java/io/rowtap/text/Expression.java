package io.rowtap.text;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A name and the formatters that its value goes through: what stands between {@code [ ]} or {@code {{ }}}. */
public record Expression(Interpolation subject, List<FormatterStep> steps) implements Interpolation.TextOrExpression {
    record FormatterStep(Formatter formatter, List<Interpolation> arguments) {}

    @Override
    public Text evaluate(Scope scope) {
        String name = subject.evaluate(scope).toString().strip();
        Text value = name.isEmpty() ? null : scope.find(name);
        for (FormatterStep step : steps) {
            if (value == null && step.formatter.needsValue()) {
                value = scope.missing(name);
            }
            List<Text> arguments = step.arguments.stream()
                    .map(argument -> argument.evaluate(scope))
                    .toList();
            value = step.formatter.apply(new Formatter.FormatterCall(name, value, arguments, scope));
        }
        return value != null ? value : scope.missing(name);
    }

    /** Whether the expression has a result even when its name has no value. */
    boolean optional() {
        return !steps.isEmpty() && !steps.get(0).formatter.needsValue();
    }

    /** The name, unless it is computed. */
    public Optional<String> name() {
        return subject.constant().map(String::strip);
    }

    /** This expression and all that are nested in it. */
    Stream<Expression> expressions() {
        Stream<Interpolation> nested =
                Stream.concat(Stream.of(subject), steps.stream().flatMap(step -> step.arguments.stream()));
        return Stream.concat(Stream.of(this), nested.flatMap(Interpolation::expressions));
    }
}
