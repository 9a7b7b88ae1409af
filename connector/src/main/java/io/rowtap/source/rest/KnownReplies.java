package io.rowtap.source.rest;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.rowtap.RowtapException;
import io.rowtap.detect.MessageGuess;
import io.rowtap.http.Reply;
import io.rowtap.offset.Learned;
import io.rowtap.path.DataPath;
import io.rowtap.row.Row;
import io.rowtap.settings.Type;
import io.rowtap.token.Cell;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a table has learned of one call's replies. Only hashes of names and values are kept, as they go into offsets.
 *
 * <p>The stored text is {@code <rows of a full page> <end reply> <empty pages> <members>}, with commas in the lists.
 * A member is {@code name:value}; {@code name:} if its value varies, and with {@code ?} before it if some page lacked it.
 */
final class KnownReplies {
    private static final int MAX_MEMBERS = 200;
    private static final int MAX_EMPTY_PAGES = 8;
    private static final String VARIES = "";
    private static final String NONE = "-";
    private static final String ARRAY = "array";

    private record Usual(String value, boolean always) {}

    private final Learned learned;
    private final String name;
    private final String listName;
    private final List<String> emptyPages = new ArrayList<>();
    /** Null until a page has had rows. */
    private @Nullable Map<String, Usual> members;

    private long fullPage;
    private String endReply = NONE;
    /** Whether the source has refused an offset that overlaps. A restart tries again. */
    boolean refusesOverlap;
    /** The members of the reply before, if it had no rows. */
    private Map<DataPath, Cell> lastEmpty = Map.of();

    KnownReplies(Learned learned, String site) {
        this.learned = learned;
        this.name = "replies" + site;
        this.listName = "list" + site;
        String[] parts = learned.get(name).split(" ", 4);
        if (parts.length == 4) {
            fullPage = Long.parseLong(parts[0]);
            endReply = parts[1];
            emptyPages.addAll(Type.split(parts[2], ","));
            members = parts[3].equals(NONE)
                    ? null
                    : Type.split(parts[3], ",").stream()
                            .collect(Collectors.toMap(
                                    text -> text.replaceAll("^\\?|:.*", ""),
                                    text -> new Usual(text.replaceFirst(".*:", ""), !text.startsWith("?")),
                                    (one, other) -> one,
                                    TreeMap::new));
        }
    }

    private void store() {
        String usual = members == null
                ? NONE
                : members.entrySet().stream()
                        .map(member ->
                                (member.getValue().always ? "" : "?") + member.getKey() + ":" + member.getValue().value)
                        .collect(joining(","));
        learned.put(name, fullPage + " " + endReply + " " + String.join(",", emptyPages) + " " + usual);
    }

    /** Learns from the members of a page with rows. */
    void sawRows(Map<DataPath, Cell> page) {
        lastEmpty = Map.of();
        Map<String, Usual> next = new TreeMap<>();
        Map<String, Usual> before = members;
        page.forEach((path, cell) -> {
            Usual known = before == null ? null : before.get(hash(path.text()));
            String value = hash(cell.text());
            if (known != null || before == null || before.size() < MAX_MEMBERS) {
                next.put(
                        hash(path.text()),
                        known == null
                                ? new Usual(value, before == null)
                                : new Usual(known.value.equals(value) ? value : VARIES, known.always));
            }
        });
        Objects.requireNonNullElse(before, Map.<String, Usual>of())
                .forEach((member, known) -> next.putIfAbsent(member, new Usual(known.value, false)));
        if (!next.equals(before)) {
            // What passed for an empty page while there was nothing to compare it with must be judged again.
            emptyPages.removeIf(unused -> before == null);
            members = next;
            store();
        }
    }

    /** Whether any page has had several rows, or has been an array. */
    boolean hasHadList() {
        return !learned.get(listName).isEmpty();
    }

    /** Whether any page has been a JSON array, with no envelope around it. */
    boolean hasHadArray() {
        return learned.get(listName).equals(ARRAY);
    }

    void sawList(boolean asArray) {
        if (asArray ? !hasHadArray() : !hasHadList()) {
            learned.put(listName, asArray ? ARRAY : "rows");
        }
    }

    boolean hasEnvelope() {
        return members != null;
    }

    boolean isNew(DataPath member) {
        return members != null && !members.containsKey(hash(member.text()));
    }

    /** Whether a member that has never varied has another value. */
    boolean hasChanged(DataPath member, Cell value) {
        Usual known = members == null ? null : members.get(hash(member.text()));
        return known != null && !known.value.equals(VARIES) && !known.value.equals(hash(value.text()));
    }

    /** Whether a reply with these members lacks one that every page with rows had. */
    boolean lacksUsualMember(Set<DataPath> present) {
        Set<String> names = present.stream().map(path -> hash(path.text())).collect(Collectors.toSet());
        return members != null
                && members.entrySet().stream()
                        .anyMatch(member -> member.getValue().always && !names.contains(member.getKey()));
    }

    /**
     * Learns which members differ from reply to reply, as the id of a request does. Errors differ among themselves too,
     * so neither an outcome nor a sentence counts.
     */
    void sawNoRows(Map<DataPath, Cell> reply) {
        reply.forEach((member, value) -> {
            Cell before = lastEmpty.get(member);
            if (before != null
                    && !before.text().equals(value.text())
                    && hasChanged(member, before)
                    && hasChanged(member, value)
                    && !value.text().contains(" ")
                    && !MessageGuess.namesOutcome(member)) {
                requireNonNull(members)
                        .computeIfPresent(hash(member.text()), (unused, known) -> new Usual(VARIES, known.always));
                store();
            }
        });
        lastEmpty = reply;
    }

    boolean isEmptyPage(String form) {
        return emptyPages.contains(hash(form));
    }

    void addEmptyPage(String form) {
        emptyPages
                .subList(0, Math.max(0, emptyPages.size() + 1 - MAX_EMPTY_PAGES))
                .clear();
        emptyPages.add(hash(form));
        store();
    }

    /** The rows of the largest page that had another after it; 0 if none has. */
    long fullPage() {
        return fullPage;
    }

    void sawFullPage(long rows) {
        if (rows != fullPage) {
            fullPage = rows;
            store();
        }
    }

    /** Whether this is the refusal that the source gives for a page past its last. */
    boolean isEnd(Reply refusal) {
        return endReply.equals(formOf(refusal));
    }

    void setEnd(Reply refusal) {
        endReply = formOf(refusal);
        store();
    }

    /** Words with digits in them are page numbers, times and ids of requests. */
    private static String formOf(Reply refusal) {
        return hash(refusal.status()
                + RowtapException.firstWords(refusal.opening()).replaceAll("[\\w.:-]*\\d[\\w.:-]*", ""));
    }

    private static String hash(String text) {
        return Integer.toHexString((int) Row.HASH.hashCharsToLong(text));
    }
}
