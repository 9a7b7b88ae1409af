package io.rowtap.storage;

import io.rowtap.RowtapException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.function.IOConsumer;

/** A file or a folder of a {@link Store}. */
public sealed interface Entry {
    /** The last step of its path. */
    String name();

    /**
     * A file as it was when it was listed.
     *
     * @param size -1 if the store cannot tell
     * @param tag what the store has, beside size and time, to tell versions apart
     */
    record File(String name, long size, Instant modified, String tag, Opener opener) implements Entry {
        /** For a store that shows files while they are being written, whose last line could then pass for a row. */
        public static File inPlace(String name, long size, Instant modified, Opener opener) {
            return new File(name, size, modified, "", new InPlace(opener, size));
        }

        public boolean isInPlace() {
            return opener instanceof InPlace;
        }

        private record InPlace(Opener plain, long size) implements Opener {
            @Override
            public InputStream open() throws IOException {
                return new SizedStream(plain.open(), size);
            }
        }

        public static File of(String name, byte[] content, Instant modified) {
            return new File(name, content.length, modified, "", () -> new ByteArrayInputStream(content));
        }

        public InputStream open() throws IOException {
            return opener.open();
        }
    }

    record Folder(String name, Lister lister) implements Entry {
        /**
         * Follows a path by listing each folder on it, for a store that knows its entries only by id. A name there may
         * have slashes, and then stands for several steps.
         */
        public Optional<Entry> descend(List<String> steps) throws IOException {
            if (steps.isEmpty()) {
                return Optional.of(this);
            }
            List<Entry> found = new ArrayList<>();
            Set<String> names = new HashSet<>();
            for (Entry entry : lister.list(steps.get(0))) {
                List<String> own = Store.steps(entry.name());
                if (own.isEmpty() || Collections.indexOfSubList(steps, own) != 0) {
                    continue;
                } else if (!names.add(entry.name())) {
                    throw ambiguous(entry.name());
                }
                if (own.size() == steps.size()) {
                    found.add(entry);
                } else if (entry instanceof Folder folder) {
                    folder.descend(steps.subList(own.size(), steps.size())).ifPresent(found::add);
                }
            }
            if (found.size() > 1) {
                throw ambiguous(String.join("/", steps));
            }
            return found.stream().findFirst();
        }

        private static RowtapException ambiguous(String name) {
            return new RowtapException("several files or folders are named " + name + ". Rename all but one");
        }
    }

    /** Makes one attempt, on any thread. */
    @FunctionalInterface
    interface Opener {
        InputStream open() throws IOException;
    }

    @FunctionalInterface
    interface Lister {
        /** All that is directly in the folder, in any order. Names that do not start with the prefix may be left out. */
        List<Entry> list(String prefix) throws IOException;

        /**
         * Lists all depths without a request for each folder, as listers that together have each file once. False if the
         * store cannot, even after some parts: the caller drops those, and lists folder by folder.
         */
        default boolean listAllDepths(IOConsumer<Lister> parts) throws IOException {
            return false;
        }
    }
}
