package io.rowtap.storage.remote;

import io.rowtap.LocatedException;
import io.rowtap.RowtapException;
import io.rowtap.retry.RejectedRequestException;
import io.rowtap.retry.RetriableSourceException;
import io.rowtap.storage.Entry;
import io.rowtap.storage.Store;
import io.rowtap.token.Body;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.Uncheck;

/** A bucket, in which a folder is only what some keys start with. */
abstract class ObjectStore implements Store {
    /** One reply of a listing: objects and folders, by their whole keys. */
    record ListedKeys(Map<String, Entry> objects, List<String> folders) {}

    abstract Optional<Entry> head(String key) throws IOException;

    /**
     * For {@code logs/a}: objects such as {@code logs/a.csv}, and folders such as {@code logs/april/}.
     *
     * @param flat whether the objects in those folders come in their place, however deep they are
     */
    abstract void list(String prefix, boolean flat, Consumer<ListedKeys> replies) throws IOException;

    abstract void put(String key, Body body) throws IOException;

    /** Passes over an object that is not there. */
    abstract void remove(String key) throws IOException;

    @Override
    public Optional<Entry> find(String path) throws IOException {
        String key = key(path);
        if (key.isEmpty() || key.endsWith("/")) {
            return Optional.of(folder(key));
        }
        Optional<Entry> object;
        try {
            object = head(key);
        } catch (RejectedRequestException refusal) {
            if (refusal.status() != 403) {
                throw refusal;
            }
            return Optional.of(folderDespite(refusal, key));
        }
        return object.isPresent() ? object : filledFolder(key);
    }

    /**
     * Leave to read {@code orders/*} is none to ask for {@code orders}. Without a folder to show for it the refusal
     * stands, as it does not say that there is no such object.
     */
    private Entry folderDespite(RejectedRequestException refusal, String key) throws IOException {
        Optional<Entry> folder;
        try {
            folder = filledFolder(key);
        } catch (RejectedRequestException ofListing) {
            // The reply to a HEAD has no body, so only the listing's may say what is wrong.
            throw new RejectedRequestException(
                    403,
                    key + " is refused as an object (403), and as a folder: " + RowtapException.describe(ofListing));
        }
        return folder.orElseThrow(() -> new RejectedRequestException(
                403, RowtapException.describe(refusal) + ". If it is an empty folder, end it with /"));
    }

    private Optional<Entry> filledFolder(String key) throws IOException {
        List<Entry> inside = list(key + "/");
        return inside.isEmpty()
                ? Optional.empty()
                : Optional.of(new Entry.Folder(Store.lastStep(key), prefix -> inside));
    }

    Entry.Folder folder(String key) {
        return new Entry.Folder(Store.lastStep(key), new Entry.Lister() {
            @Override
            public List<Entry> list(String prefix) throws IOException {
                return ObjectStore.this.list(key + prefix);
            }

            @Override
            public boolean listAllDepths(IOConsumer<Entry.Lister> parts) throws IOException {
                return listFlat(key, parts);
            }
        });
    }

    private List<Entry> list(String prefix) throws IOException {
        List<Entry> entries = new ArrayList<>();
        list(prefix, false, reply -> {
            entries.addAll(reply.objects.values());
            reply.folders.forEach(key -> entries.add(folder(key)));
        });
        return entries;
    }

    /**
     * Each reply is a part, so that objects which are not wanted are never held. A lasting failure may be that of this way
     * alone: a policy can demand a delimiter, or forbid a folder that the caller would not enter.
     */
    private boolean listFlat(String folder, IOConsumer<Entry.Lister> parts) throws IOException {
        try {
            list(folder, true, reply -> {
                if (!reply.folders.isEmpty()) {
                    throw new LocatedException("the server gives folders in a flat listing");
                }
                Uncheck.accept(parts, asTree(reply.objects, folder.length()));
            });
            return true;
        } catch (LocatedException e) {
            if (e instanceof RetriableSourceException || e.getCause() instanceof RetriableSourceException) {
                throw e;
            }
            return false;
        }
    }

    /** Lists the folder whose key is the first so many characters of all these. */
    private static Entry.Lister asTree(Map<String, Entry> objects, int start) {
        return prefix -> {
            List<Entry> entries = new ArrayList<>();
            Map<String, Map<String, Entry>> folders = new HashMap<>();
            objects.forEach((key, object) -> {
                int slash = key.indexOf('/', start);
                if (slash < 0) {
                    entries.add(object);
                } else {
                    folders.computeIfAbsent(key.substring(start, slash), name -> new HashMap<>())
                            .put(key, object);
                }
            });
            folders.forEach((name, inside) ->
                    entries.add(new Entry.Folder(name, asTree(inside, start + name.length() + 1))));
            return entries;
        };
    }

    @Override
    public Writer writer(String folder) {
        return new Writer() {
            @Override
            public void write(String name, Body body) throws IOException {
                put(key(Store.inside(folder, name)), body);
            }

            @Override
            public void delete(String name) throws IOException {
                remove(key(Store.inside(folder, name)));
            }
        };
    }

    private static String key(String path) {
        return path.replaceFirst("^/", "");
    }
}
