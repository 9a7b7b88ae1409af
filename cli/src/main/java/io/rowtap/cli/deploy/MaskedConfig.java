package io.rowtap.cli.deploy;

import io.rowtap.cli.draft.GivenValues;
import io.rowtap.cli.draft.Literal;
import io.rowtap.cli.draft.RsdDocument;
import io.rowtap.cli.draft.RsdSecrets;
import io.rowtap.detect.SecretGuess;
import io.rowtap.plan.ConfigSecrets;
import io.rowtap.settings.ProviderReference;
import io.rowtap.text.Redactor;
import java.util.List;
import java.util.regex.Pattern;

/** Gives a config's values without their secrets. A reference to a secret, such as {@code ${env:TOKEN}}, stays. */
public record MaskedConfig(List<Redactor> redactors) {
    private static final String MASK = "***";
    private static final Pattern TOKEN_AS_USER = Pattern.compile("(?i)(?<=https?://)[^/:@\\s]+(?=@)");
    private static final String TAKEN_FROM_RSD = "rowtap_masked";

    /** Keys of converters and clients that hold credentials, but are not named like any. */
    private static final Pattern HOLDS_LOGIN = Pattern.compile(".*(jaas\\.config|user\\.info|request\\.header\\..+)");

    /** Keys of converters and clients that only tell about a key or a credential. */
    private static final Pattern DESCRIBES =
            Pattern.compile(".*\\.(converter|type|class|location|strategy|source|enable|url)");

    /** Whether a value is one reference and nothing else. */
    public static boolean isReference(String value) {
        return ProviderReference.in(value, true).anyMatch(found -> found.text().equals(value.strip()));
    }

    public static boolean hasReference(String value) {
        return ProviderReference.in(value, true).findAny().isPresent();
    }

    /** Whether a setting seems, by its names alone, to have a secret that is written out. */
    public static boolean looksSecret(String key, String value) {
        boolean refers = isSecret(key) && hasReference(value);
        return !value.isBlank()
                && !refers
                && !new MaskedConfig(List.of()).value(key, value).equals(value);
    }

    String value(String key, String value) {
        if (isSecret(key)) {
            return masked(value);
        }
        String text = SecretGuess.replaceSecrets(
                key.matches("(?i)table\\..+\\.rsd") ? maskedRsd(value) : value,
                (name, secret) -> SecretGuess.isReference(secret) ? secret : masked(secret));
        return redactedAroundReferences(TOKEN_AS_USER.matcher(text).replaceAll(MASK));
    }

    /** A redactor takes a reference for the secret itself. */
    private String redactedAroundReferences(String text) {
        StringBuilder shown = new StringBuilder();
        int done = 0;
        for (ProviderReference reference : ProviderReference.in(text, true).toList()) {
            int start = text.indexOf(reference.text(), done);
            shown.append(redacted(text.substring(done, start))).append(reference.text());
            done = start + reference.text().length();
        }
        return shown + redacted(text.substring(done));
    }

    private static boolean isSecret(String key) {
        String lastTwoWords = key.replaceFirst(".*\\.(?=[^.]+\\.[^.]+$)", "");
        return ConfigSecrets.isWhollySecret(key)
                .orElseGet(() -> HOLDS_LOGIN.matcher(key).matches()
                        || (SecretGuess.maybeSecret(lastTwoWords)
                                && !DESCRIBES.matcher(key).matches()));
    }

    private static String masked(String secret) {
        return isReference(secret.replaceFirst("(?i)^(Bearer|Basic|Token) ", "")) ? secret : MASK;
    }

    /** Needs no plan, so it also serves for an RSD that does not load on this machine. */
    private static String maskedRsd(String rsd) {
        RsdDocument shown = new RsdDocument(rsd);
        for (Literal literal : RsdSecrets.longestFirst(RsdSecrets.literals(shown))) {
            if ((literal.proposed() || SecretGuess.maybeSecret(literal.name()))
                    && masked(literal.value()).equals(MASK)) {
                shown = RsdSecrets.hide(shown, literal, (name, secret) -> TAKEN_FROM_RSD);
            }
        }
        return shown.text()
                .replace(GivenValues.expression(TAKEN_FROM_RSD), MASK)
                .replace(GivenValues.placeholder(TAKEN_FROM_RSD), MASK);
    }

    private String redacted(String text) {
        String redacted = text;
        for (Redactor redactor : redactors) {
            redacted = redactor.redactSecrets(redacted);
        }
        return redacted;
    }
}
