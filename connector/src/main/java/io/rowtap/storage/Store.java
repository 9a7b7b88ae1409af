package io.rowtap.storage;

import io.rowtap.RowtapException;
import io.rowtap.token.Body;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Somewhere that files are kept. A failure that may pass is a {@link RetriableSourceException}. */
@FunctionalInterface
public interface Store {
    /** What is at a path, which has / between its steps and ends in one only if it is a folder's. */
    Optional<Entry> find(String path) throws IOException;

    /** Refuses a folder that cannot be written to, as far as that is known without a request. */
    default Writer writer(String folder) throws IOException {
        throw new RowtapException("it must be a local folder, or one in S3, Azure or Google Cloud Storage");
    }

    /** How many small files are to be under way for each that {@code concurrency} allows. They take no more logins. */
    default int smallFilesAtOnce() {
        return 1;
    }

    /** Closes idle connections, which are made again if they are needed. */
    default void rest() {}

    default Entry.File file(String path) throws IOException {
        if (find(path).orElse(null) instanceof Entry.File file) {
            return file;
        }
        throw new NoSuchFileException(path);
    }

    /** Changes the files of one folder. Each call makes one attempt, and may be repeated. */
    interface Writer {
        /**
         * Nobody sees the file before it is whole, and once this returns it outlasts a crash. It replaces a file of the
         * same name. The body can be read more than once.
         */
        void write(String name, Body body) throws IOException;

        /** Deleting what is not there is no error. */
        void delete(String name) throws IOException;
    }

    static List<String> steps(String path) {
        return Stream.of(path.split("/", -1)).filter(step -> !step.isEmpty()).toList();
    }

    static String inside(String folder, String name) {
        return folder.replaceFirst("/$", "") + "/" + name;
    }

    static String lastStep(String path) {
        return path.replaceFirst("/$", "").replaceFirst("(?s).*/", "");
    }
}
