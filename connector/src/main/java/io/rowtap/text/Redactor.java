package io.rowtap.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.net.URLEncoder;
import java.util.Base64;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Knows the secrets of one connector and takes them out of any text that leaves it. Each secret has a label, so that a
 * stored next-page link can refer to it and be made whole again.
 */
public final class Redactor {
    private static final String MASK = "***";
    private static final String PARAMETER = "|parameter";
    private static final int SHORTEST = 4;
    private static final Comparator<String> LONGEST_FIRST =
            Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder());

    private static final Pattern REFERENCE = Pattern.compile("\\{secret:([^}]*)}");

    private final Map<String, String> byLabel = new ConcurrentHashMap<>();
    private volatile Predicate<String> revealed = value -> false;

    /** Has {@link #redactSecrets} show some values that only look secret, to a reader who can see them anyway. */
    public void reveal(Predicate<String> values) {
        revealed = values;
    }

    /** Adds a secret in each form that it takes on the wire. A later one with the same label replaces it. */
    public void add(String label, String secret) {
        String value = secret.strip();
        if (value.length() < SHORTEST) {
            return;
        }
        byLabel.put(label, value);
        byLabel.put(label + "|url", Escaping.percent(value));
        byLabel.put(label + "|form", URLEncoder.encode(value, UTF_8));
        byLabel.put(label + "|json", Escaping.json(value));
        byLabel.put(label + "|base64", Base64.getEncoder().withoutPadding().encodeToString(value.getBytes(UTF_8)));
    }

    /** Gives the header for HTTP Basic credentials, which is a secret in a form of its own. */
    public String basic(String label, String user, String password) {
        String encoded = Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
        add(label, encoded);
        return "Basic " + encoded;
    }

    /** Adds a query parameter that is probably public. Its value is hidden only where it follows its name. */
    public void addParameter(String label, String name, String value) {
        if (value.length() >= SHORTEST) {
            byLabel.put(label + PARAMETER, name + "=" + value);
        }
    }

    public String redact(String text) {
        BiFunction<String, MatchResult, String> masked =
                (label, found) -> label.endsWith(PARAMETER) ? found.group().replaceFirst("=.*", "=" + MASK) : MASK;
        return replace(text, label -> true, masked);
    }

    /** Like {@link #redact}, but shows the parameters of {@link #addParameter}. It is for the config's own author. */
    public String redactSecrets(String text) {
        Predicate<String> hidden = label -> !label.endsWith(PARAMETER)
                && !revealed.test(byLabel.getOrDefault(label.replaceFirst("\\|\\w+$", ""), ""));
        return replace(text, hidden, (label, found) -> MASK);
    }

    /** Tells a secret from text that only happens to be the same, by what stands around it. */
    public interface Occurrences {
        boolean isSecret(String before, String found, String after);
    }

    /** The text with references in place of its secrets. */
    public String seal(String text, Occurrences occurrences) {
        return replace(text, label -> true, (label, found) -> {
            String before = text.substring(0, found.start());
            boolean secret = occurrences.isSecret(before, found.group(), text.substring(found.end()));
            return secret ? "{secret:" + label + "}" : found.group();
        });
    }

    /** Undoes {@link #seal}; empty if a secret is no longer known. */
    public Optional<String> unseal(String text) {
        Matcher references = REFERENCE.matcher(text);
        if (references.results().anyMatch(reference -> !byLabel.containsKey(reference.group(1)))) {
            return Optional.empty();
        }
        return Optional.of(references.replaceAll(
                reference -> Matcher.quoteReplacement(requireNonNull(byLabel.get(reference.group(1))))));
    }

    private String replace(
            String text, Predicate<String> labelled, BiFunction<String, MatchResult, String> replacement) {
        // The longest goes first, as one secret may contain another. One with several labels takes the least.
        Map<String, String> labels = new TreeMap<>(LONGEST_FIRST);
        byLabel.forEach((label, secret) -> {
            if (text.contains(secret) && labelled.test(label)) {
                labels.merge(secret, label, BinaryOperator.minBy(Comparator.naturalOrder()));
            }
        });
        if (labels.isEmpty()) {
            return text;
        }
        return Pattern.compile(labels.keySet().stream().map(Pattern::quote).collect(joining("|")))
                .matcher(text)
                .replaceAll(found ->
                        Matcher.quoteReplacement(replacement.apply(requireNonNull(labels.get(found.group())), found)));
    }
}
