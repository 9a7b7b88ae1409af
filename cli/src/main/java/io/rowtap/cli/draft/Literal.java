package io.rowtap.cli.draft;

import io.rowtap.detect.SecretGuess;

/**
 * A value that is written out in a request, and so might be a secret.
 *
 * @param kind such as header or parameter
 * @param value as a connection value would have it, without the escapes of its place
 */
public record Literal(String kind, String name, String value, Secrecy secrecy) {
    public enum Secrecy {
        UNLIKELY,
        LIKELY,
        /** It is a setting that takes nothing but secrets, such as a password. */
        CERTAIN
    }

    static Literal guessed(String kind, String name, String value) {
        return new Literal(
                kind, name, value, SecretGuess.isLikelySecret(name, value) ? Secrecy.LIKELY : Secrecy.UNLIKELY);
    }

    /** One that is known to be secret, wherever it may turn up. */
    public static Literal known(String name, String value) {
        return new Literal("secret", name, value, Secrecy.CERTAIN);
    }

    public boolean proposed() {
        return secrecy != Secrecy.UNLIKELY;
    }
}
