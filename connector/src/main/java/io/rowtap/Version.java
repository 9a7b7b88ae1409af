package io.rowtap;

import static java.util.Objects.requireNonNullElse;

/** The version that Rowtap's plugins report to a worker. */
public final class Version {
    private Version() {}

    /** From the jar's manifest. */
    public static String current() {
        return requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "unknown");
    }
}
