package io.rowtap.source.files;

import io.rowtap.source.ReplyBudget;
import io.rowtap.storage.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that a read has to get through. Each is a page, and the list outlives a pause in the read. */
final class Worklist {
    final boolean single;
    private final List<Listed> done = new ArrayList<>();
    private final List<Listed> unread = new ArrayList<>();
    private final long newest;

    /** Whether files have been left out, as they are still being written. */
    final boolean lacksSome;

    /** The paths in the latest listing that was made to see whether a file has gone; null if none was. */
    @Nullable
    Set<String> relisted;

    /** For each unread file, a hash of those before it. */
    private final long[] digests;

    /** A read that resumes leaves the files that have come since it began to the next one. */
    Worklist(List<Listed> listed, Set<Listed> changing, boolean single, Set<Long> known, FileCursor from) {
        List<Listed> files =
                listed.stream().filter(file -> !changing.contains(file)).toList();
        this.lacksSome = !changing.isEmpty();
        this.single = single;
        this.newest = from.newest() < Long.MAX_VALUE
                ? from.newest()
                : files.stream().mapToLong(Listed::time).max().orElse(0);
        for (Listed file : files) {
            if (known.contains(file.id())) {
                done.add(file);
            } else if (file.time() <= newest) {
                unread.add(file);
            }
        }
        this.digests = new long[unread.size() + 1];
        for (int i = 0; i < unread.size(); i++) {
            digests[i + 1] = digests[i] + unread.get(i).id();
        }
    }

    int size() {
        return unread.size();
    }

    Listed get(int index) {
        return unread.get(index);
    }

    /** How many small files follow each other from this one on, up to so many. */
    int smallFrom(int index, int most) {
        return (int) unread.subList(index, Math.min(size(), index + most)).stream()
                .mapToLong(listed -> listed.file().size())
                .takeWhile(size -> size >= 0 && size <= ReplyBudget.SMALL)
                .count();
    }

    FileCursor cursorAt(int index) {
        return new FileCursor(newest, unread.get(index).name(), index, digests[index], this);
    }

    /** Whether the files before a cursor are still those that were read. */
    boolean leadsTo(FileCursor cursor) {
        return cursor.index() < digests.length && digests[cursor.index()] == cursor.digest();
    }

    /** Takes the version that a file has now. */
    void replace(int index, Entry.File file) {
        unread.set(index, Listed.of(get(index).path(), get(index).name(), file));
    }

    /** Lets a file that has gone count as new if it comes back. */
    void forget(int index) {
        Listed gone = get(index);
        unread.set(index, new Listed(gone.path(), gone.name(), gone.file(), 0));
    }

    List<Listed> all() {
        return Stream.concat(done.stream(), unread.stream()).toList();
    }
}
