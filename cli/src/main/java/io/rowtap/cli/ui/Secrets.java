package io.rowtap.cli.ui;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The connection values of one profile. They are never written anywhere, and go only to the origins that they were given for. */
final class Secrets {
    private record Secret(String value, Set<String> origins) {}

    /** The engine ignores the case of their names. */
    private final Map<String, Secret> byName = new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER);

    /** The same value for another origin is for both. Another value replaces it for all. */
    void put(String name, String value, String origin) {
        byName.merge(
                name,
                new Secret(value, Set.of(origin)),
                (old, given) -> old.value.equals(value)
                        ? new Secret(
                                value,
                                Stream.concat(old.origins.stream(), Stream.of(origin))
                                        .collect(Collectors.toSet()))
                        : given);
    }

    void clear(String name) {
        byName.remove(name);
    }

    boolean has(String name) {
        return byName.containsKey(name);
    }

    boolean isFor(String name, String origin) {
        return originsOf(name).contains(origin);
    }

    Set<String> originsOf(String name) {
        Secret secret = byName.get(name);
        return secret == null ? Set.of() : secret.origins;
    }

    /** By their names, as they were typed. */
    Map<String, String> values() {
        Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        byName.forEach((name, secret) -> values.put(name, secret.value));
        return values;
    }

    /** Follows a refresh token that its provider has replaced. */
    void replace(String old, String current) {
        byName.replaceAll(
                (name, secret) -> secret.value.strip().equals(old) ? new Secret(current, secret.origins) : secret);
    }
}
