package io.rowtap.source;

import io.rowtap.format.Body;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** The files that belong to a profile. */
@FunctionalInterface
public interface ProfileFiles {
    /** A file's bytes, and something that changes when they do. */
    record File(Body.Label label, String version, Opener opener) {
        public static File of(Path path) throws IOException {
            String version = Files.size(path) + "@" + Files.getLastModifiedTime(path);
            return new File(Body.Label.of(path.toString()), version, () -> Files.newInputStream(path));
        }
    }

    @FunctionalInterface
    interface Opener {
        InputStream open() throws IOException;
    }

    /** Finds the file that a path names, absolute or relative to the profile, if it may be read. */
    File find(String path) throws IOException;
}
