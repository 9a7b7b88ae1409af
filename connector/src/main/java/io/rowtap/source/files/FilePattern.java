package io.rowtap.source.files;

import static java.util.stream.Collectors.toSet;

import io.rowtap.RowtapException;
import io.rowtap.source.Monitor;
import io.rowtap.storage.Entry;
import io.rowtap.storage.Store;
import io.rowtap.text.Escaping;
import io.rowtap.text.Patterns;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The path of a file or a folder, or one with {@code *}, {@code ?} and {@code **}.
 *
 * @param root as far as there is no wildcard
 * @param steps the rest, still with percent escapes
 */
record FilePattern(String root, List<String> steps) {
    private static final String ANY_FOLDERS = "**";
    private static final int MAX_DEPTH = 50;
    private static final int MAX_FILES = 1_000_000;
    private static final Pattern WILDCARD = Pattern.compile("[*?]");

    /** What programs write beside their data, or before it is complete. */
    private static final Pattern NOT_DATA = Pattern.compile(
            "(?is)(\\.|~\\$).*|_(SUCCESS|temporary|(started|committed)_.*)|(readme|licen[cs]e)(\\.txt|\\.md)?|thumbs\\.db|desktop\\.ini|.*\\.(tmp|part|partial|filepart|crdownload)");

    /** The files, in the order of their names, and whether the path names just the one. */
    record Listing(List<Listed> files, boolean single) {}

    static FilePattern parse(String path) {
        Matcher wildcard = WILDCARD.matcher(path);
        int end = wildcard.find() ? path.lastIndexOf('/', wildcard.start()) + 1 : path.length();
        String rest =
                path.substring(end).replaceAll("(?<=^|/)\\*\\*(?!/)", "**/*").replaceFirst("/$", "/*");
        return new FilePattern(Escaping.percentDecode(path.substring(0, end)), Store.steps(rest));
    }

    Listing list(Store store, Monitor monitor) throws IOException {
        Entry top = store.find(root).orElseThrow(() -> new NoSuchFileException(root));
        if (top instanceof Entry.File file) {
            if (!steps.isEmpty()) {
                throw new NoSuchFileException(root);
            }
            return new Listing(List.of(Listed.of(root, file.name(), file)), true);
        }
        Search search = new Search(root, steps.isEmpty() ? List.of("*") : steps);
        search.enter((Entry.Folder) top, "", Set.of(0));
        if (search.sawFolder && steps.isEmpty() && search.files.isEmpty()) {
            monitor.note("it has folders but no file. To read the files in those, end uri with /**");
        }
        search.files.sort(Comparator.comparing(Listed::name).thenComparing(Listed::id));
        return new Listing(search.files, false);
    }

    /** Enters each folder once, with all the steps that can come next there, as a path can match in several ways. */
    private static final class Search {
        final List<Listed> files = new ArrayList<>();
        boolean sawFolder;
        private boolean triesAllDepths = true;
        private final String root;
        private final List<String> steps;
        private final List<Predicate<String>> matchers;

        Search(String root, List<String> steps) {
            this.root = root;
            this.steps = steps;
            this.matchers = IntStream.range(0, steps.size())
                    .mapToObj(step -> matcher(steps.get(step), step > 0))
                    .toList();
        }

        private boolean isDeep(int step) {
            return steps.get(step).equals(ANY_FOLDERS);
        }

        /** @param reached the indexes of the steps that come next. A {@code **} may also stand for no folder */
        void enter(Entry.Folder folder, String above, Set<Integer> reached) throws IOException {
            if (Store.steps(above).size() > MAX_DEPTH || files.size() > MAX_FILES) {
                throw new RowtapException(
                        "it has folders more than " + MAX_DEPTH + " deep, or over a million files. Narrow the pattern");
            }
            List<Integer> next = new ArrayList<>();
            for (int step = 0; step < steps.size(); step++) {
                if (reached.contains(step) || (next.contains(step - 1) && isDeep(step - 1))) {
                    next.add(step);
                }
            }
            if (next.stream().noneMatch(this::isDeep) || !collectAllDepths(folder, above, next)) {
                collect(folder.lister().list(above.isEmpty() ? prefixOf(steps.get(0)) : ""), above, next);
            }
        }

        /** Is not tried within itself, nor again once the store has failed at it. */
        private boolean collectAllDepths(Entry.Folder folder, String above, List<Integer> next) throws IOException {
            if (triesAllDepths) {
                int before = files.size();
                triesAllDepths = false;
                triesAllDepths = folder.lister().listAllDepths(part -> collect(part.list(""), above, next));
                if (!triesAllDepths) {
                    files.subList(before, files.size()).clear();
                }
            }
            return triesAllDepths;
        }

        private void collect(List<Entry> entries, String above, List<Integer> next) throws IOException {
            int last = steps.size() - 1;
            for (Entry entry : entries) {
                String name = above + entry.name();
                if (entry instanceof Entry.Folder folder) {
                    sawFolder = true;
                    Set<Integer> reached = next.stream()
                            .filter(step -> step < last && matchers.get(step).test(folder.name()))
                            .map(step -> isDeep(step) ? step : step + 1)
                            .collect(toSet());
                    if (!reached.isEmpty()) {
                        enter(folder, name + "/", reached);
                    }
                } else if (entry instanceof Entry.File file && next.contains(last) && isWanted(file)) {
                    files.add(Listed.of(root.isEmpty() ? name : Store.inside(root, name), name, file));
                }
            }
        }

        /** An empty file has no rows, and is often one that is about to be written. */
        private boolean isWanted(Entry.File file) {
            return file.size() != 0 && matchers.get(steps.size() - 1).test(file.name());
        }
    }

    private static String prefixOf(String step) {
        return Escaping.percentDecode(WILDCARD.split(step, 2)[0]);
    }

    /** Case counts only before the path's first wildcard, where a store does the matching, so that *.csv finds A.CSV. */
    private static Predicate<String> matcher(String step, boolean afterWildcard) {
        StringBuilder regex = new StringBuilder(afterWildcard ? "(?is)" : "(?s)");
        for (String piece : step.split("(?=[*?])|(?<=[*?])", -1)) {
            regex.append(
                    switch (piece) {
                        case "*" -> "(?i).*";
                        case "?" -> "(?i).";
                        default -> com.google.re2j.Pattern.quote(Escaping.percentDecode(piece));
                    });
        }
        com.google.re2j.Pattern pattern = Patterns.regex(regex.toString());
        boolean asksForOthers = NOT_DATA.matcher(step).matches();
        return name -> pattern.matches(name)
                && (asksForOthers || !NOT_DATA.matcher(name).matches());
    }
}
