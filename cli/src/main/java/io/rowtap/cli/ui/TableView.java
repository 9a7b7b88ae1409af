package io.rowtap.cli.ui;

import io.rowtap.cli.draft.GivenValues;
import io.rowtap.cli.draft.Literal;
import io.rowtap.cli.draft.RsdColumn;
import io.rowtap.cli.draft.RsdDocument;
import io.rowtap.cli.draft.RsdSecrets;
import io.rowtap.plan.AllSettings;
import io.rowtap.plan.Plan;
import io.rowtap.plan.Problem;
import io.rowtap.plan.TablePlan;
import io.rowtap.rsd.vendor.Info;
import io.rowtap.rsd.vendor.ScriptSettings;
import io.rowtap.settings.Setting;
import io.rowtap.sql.SqlSettings;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A table as the form and the editor show it.
 *
 * @param parses whether the text is sound enough for the form
 * @param elsewhere the settings that are in force but that the form cannot edit, as a script or the connector sets them
 * @param values those that its requests are made of
 * @param suspects those of them that look secret
 * @param exposed the secrets that it has in some other place
 * @param roles what the table uses the nodes of a response for, by {@link TreePaths#id}
 */
record TableView(
        String text,
        String version,
        boolean parses,
        Map<String, String> settings,
        Map<String, String> elsewhere,
        List<RsdColumn> columns,
        List<String> unknownTypes,
        Map<String, String> inputs,
        Map<String, SecretState> secrets,
        List<Literal> values,
        List<Literal> suspects,
        List<String> exposed,
        Map<String, List<String>> roles,
        List<EditorProblem> problems,
        List<String> advice) {

    /**
     * A mistake.
     *
     * @param line in the RSD, or in the statement if it is about SQL; 0 if it has none
     */
    record EditorProblem(String message, String editor, int line) {}

    /**
     * A connection value that the table uses.
     *
     * @param kept whether one has been given
     * @param withheldFrom the table's origins that it was not given for
     * @param problem why a reference that has been given has no value; else empty
     */
    record SecretState(boolean kept, List<String> withheldFrom, String problem) {}

    static TableView of(ProfileFolder profile, String file) throws IOException {
        RsdDocument document = profile.read(file);
        RsdDocument form = document.orBlank();
        Map<String, String> inputs = form.info().inputs();
        GivenValues.inputsIn(document.text()).forEach(name -> inputs.putIfAbsent(name, ""));
        Optional<Plan> plan =
                ProfileFolder.isTable(file) ? Optional.of(new ProfileReading(profile).plan(file)) : Optional.empty();
        Stream<Problem> problems = plan.stream().flatMap(own -> own.problems().stream());
        List<Literal> values = RsdSecrets.literals(document);
        TableSecrets secrets = new TableSecrets(profile, file);
        return new TableView(
                document.text(),
                document.version(),
                document.parses(),
                form.settings(),
                plan.map(own -> elsewhere(own, form)).orElse(Map.of()),
                form.columns(),
                form.columns().stream()
                        .map(RsdColumn::type)
                        .filter(type -> !Info.isType(type))
                        .toList(),
                inputs,
                secrets(profile.secrets(), document, Destinations.of(profile).originsOf(file, document), plan),
                values,
                secrets.suspects(values),
                secrets.exposed(document, values),
                TreePaths.roles(form),
                problems.map(problem -> finding(problem.message(), file, form)).toList(),
                plan.stream()
                        .flatMap(own -> own.advice().stream())
                        .map(TableView::withoutTable)
                        .toList());
    }

    private static Map<String, String> elsewhere(Plan plan, RsdDocument form) {
        Map<String, String> others = new TreeMap<>();
        for (TablePlan table : plan.tables()) {
            Set<String> configured = table.table().configured().keys().collect(Collectors.toSet());
            table.settings()
                    .keys()
                    .filter(key -> configured.contains(key) || !form.settings().containsKey(key))
                    .filter(key -> !AllSettings.catalog().reaches(key, Setting.Reach.CONNECTOR)
                            && !ScriptSettings.CONNECTION.matches(key))
                    .forEach(key -> others.put(
                            key, plan.redactor().redactSecrets(table.settings().written(key))));
        }
        return others;
    }

    private static Map<String, SecretState> secrets(
            Secrets kept, RsdDocument document, Set<String> origins, Optional<Plan> plan) {
        Set<String> names = TableSecrets.namesIn(document);

        plan.stream()
                .flatMap(own -> own.tables().stream())
                .flatMap(table -> table.needs().all().stream())
                .forEach(key -> GivenValues.connectionOf(key).ifPresent(names::add));
        Map<String, SecretState> states = new TreeMap<>();
        for (String name : names) {
            String problem = plan.stream()
                    .flatMap(own -> own.missing().stream())
                    .filter(missing ->
                            missing.key().equalsIgnoreCase(GivenValues.keyOf(name)) && kept.isFor(name, origins))
                    .map(Problem::message)
                    .findFirst()
                    .orElse("");
            states.put(
                    name,
                    new SecretState(
                            kept.has(name), kept.has(name) ? kept.newOrigins(name, origins) : List.of(), problem));
        }
        return states;
    }

    static String withoutTable(String message) {
        return message.replaceAll("(?m)^Table [^:]+: ", "");
    }

    private static EditorProblem finding(String problem, String file, RsdDocument document) {
        String message = withoutTable(problem);
        String key = message.replaceFirst("(?s): .*", "");
        boolean sql = SqlSettings.QUERY.matches(key);
        String place = sql ? "" : Pattern.quote(file) + ", ";
        Matcher line = Pattern.compile(place + "line (\\d+)").matcher(message);
        int number = line.find() ? Integer.parseInt(line.group(1)) : sql ? 1 : document.lineOf(key);
        return new EditorProblem(message, sql ? "sql" : "rsd", number);
    }
}
