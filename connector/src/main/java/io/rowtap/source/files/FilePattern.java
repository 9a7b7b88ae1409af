package io.rowtap.source.files;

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
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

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
        List<Listed> files = new ArrayList<>();
        Entry.Folder folder = (Entry.Folder) top;
        if (!steps.isEmpty()) {
            enter(folder, "", steps, files);
        } else if (collect(folder.lister(), "", List.of("*"), files) && files.isEmpty()) {
            monitor.note("it has folders but no file. To read the files in those, end uri with /**");
        }
        files.sort(Comparator.comparing(Listed::name).thenComparing(Listed::id));
        return new Listing(files, false);
    }

    private void enter(Entry.Folder folder, String above, List<String> wanted, List<Listed> files) throws IOException {
        if (wanted.get(0).equals(ANY_FOLDERS)) {
            folder.lister().inParts(part -> collect(part, above, wanted, files));
        } else {
            collect(folder.lister(), above, wanted, files);
        }
    }

    /** Says whether there were folders in this one. */
    private boolean collect(Entry.Lister folder, String above, List<String> wanted, List<Listed> files)
            throws IOException {
        if (Store.steps(above).size() > MAX_DEPTH || files.size() > MAX_FILES) {
            throw new RowtapException(
                    "it has folders more than " + MAX_DEPTH + " deep, or over a million files. Narrow the pattern");
        }
        boolean deep = wanted.get(0).equals(ANY_FOLDERS);
        List<String> here = deep ? wanted.subList(1, wanted.size()) : wanted;
        Predicate<String> matches = matcher(here.get(0));
        boolean hasFolders = false;
        for (Entry entry : folder.list(deep ? "" : prefixOf(here.get(0)))) {
            String name = above + entry.name();
            // An empty file has no rows, and is often one that is about to be written.
            if (entry instanceof Entry.File file && here.size() == 1 && file.size() != 0 && matches.test(file.name())) {
                files.add(Listed.of(root.isEmpty() ? name : Store.inside(root, name), name, file));
            } else if (entry instanceof Entry.Folder inner) {
                hasFolders = true;
                if (here.size() > 1 && matches.test(inner.name())) {
                    enter(inner, name + "/", here.subList(1, here.size()), files);
                }
                if (deep && !NOT_DATA.matcher(inner.name()).matches()) {
                    enter(inner, name + "/", wanted, files);
                }
            }
        }
        return hasFolders;
    }

    private static String prefixOf(String step) {
        return Escaping.percentDecode(WILDCARD.split(step, 2)[0]);
    }

    /** Case counts only before the first wildcard, where a store does the matching, so that *.csv finds A.CSV. */
    private static Predicate<String> matcher(String step) {
        StringBuilder regex = new StringBuilder("(?s)");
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
