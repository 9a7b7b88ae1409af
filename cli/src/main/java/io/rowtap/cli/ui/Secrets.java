package io.rowtap.cli.ui;

import java.util.List;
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

    /** The same value again keeps its origins. Another one has none until they are allowed. */
    void put(String name, String value) {
        byName.merge(name, new Secret(value, Set.of()), (old, given) -> old.value.equals(value) ? old : given);
    }

    void allow(String name, Set<String> origins) {
        byName.computeIfPresent(
                name,
                (same, old) -> new Secret(
                        old.value,
                        Stream.concat(old.origins.stream(), origins.stream()).collect(Collectors.toSet())));
    }

    void clear(String name) {
        byName.remove(name);
    }

    boolean has(String name) {
        return byName.containsKey(name);
    }

    boolean isFor(String name, Set<String> origins) {
        Secret secret = byName.get(name);
        return secret != null && secret.origins.containsAll(origins);
    }

    /** Those of these origins that it was not given for. */
    List<String> newOrigins(String name, Set<String> origins) {
        return origins.stream().filter(origin -> !isFor(name, Set.of(origin))).toList();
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
