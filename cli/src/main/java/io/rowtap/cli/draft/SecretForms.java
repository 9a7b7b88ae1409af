package io.rowtap.cli.draft;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.rowtap.detect.SecretGuess;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okio.ByteString;

/** Finds a secret in a text however it is written there: as it is, escaped for a URL, JSON, XML or an RSD, or in Base64. */
public final class SecretForms {
    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/_-]{8,}={0,2}");
    private static final Map<Character, String> ENTITIES =
            Map.of('&', "amp", '<', "lt", '>', "gt", '"', "quot", '\'', "apos");
    private static final Map<Character, String> SHORT_FORMS =
            Map.of(' ', "\\+", '\n', "\\\\+n", '\r', "\\\\+r", '\t', "\\\\+t");

    private final String secret;
    private final Pattern escaped;

    public SecretForms(String secret) {
        this.secret = secret;
        this.escaped = Pattern.compile(
                secret.codePoints().mapToObj(SecretForms::anyForm).collect(joining()));
    }

    /** The escapes may be laid over each other, as for JSON in a JSON string in an RSD's attribute. */
    private static String anyForm(int codePoint) {
        String character = Character.toString(codePoint);
        if (character.matches("[A-Za-z0-9]")) {
            return character;
        }
        StringBuilder percent = new StringBuilder();
        for (byte octet : character.getBytes(UTF_8)) {
            percent.append("%%(?:25)?%02X".formatted(octet));
        }
        String unicode = character.chars().mapToObj("\\\\+u%04X"::formatted).collect(joining());
        String entity = "&(?:amp;)*(?:#0*%d|#x0*%1$X|%s);"
                .formatted(codePoint, ENTITIES.getOrDefault(character.charAt(0), "(?!)"));
        return "(?:\\{\\{'\\\\?%3$s'}}|(?:\\\\|%%5[Cc])*(?:(?i:%s|%s)|%s)|(?i:%s)|%s)"
                .formatted(
                        percent,
                        entity,
                        Pattern.quote(character),
                        unicode,
                        SHORT_FORMS.getOrDefault(character.charAt(0), "(?!)"));
    }

    /** Whether it would hardly be part of a request by chance. */
    public boolean isRare() {
        return secret.length() >= 8;
    }

    /** Whether it would hardly be part of any text by chance, as the word "password" would. */
    public boolean isUnmistakable() {
        return SecretGuess.isLong(secret) || (isRare() && !secret.matches("\\p{L}+"));
    }

    /** Where it stands as text, perhaps escaped. */
    List<MatchResult> in(String text) {
        return escaped.matcher(text).results().toList();
    }

    /** The stretches of Base64 that have it in them, such as Basic credentials. */
    List<MatchResult> inBase64(String text) {
        return BASE64.matcher(text)
                .results()
                .filter(found -> decodesToSecret(found.group()))
                .toList();
    }

    private boolean decodesToSecret(String base64) {
        ByteString bytes = ByteString.decodeBase64(base64);
        return secret.length() >= 4 && bytes != null && bytes.utf8().contains(secret);
    }

    /** The offsets of all its forms in a text. */
    public List<Integer> offsetsIn(String text) {
        return Stream.concat(in(text).stream(), inBase64(text).stream())
                .map(MatchResult::start)
                .toList();
    }
}
