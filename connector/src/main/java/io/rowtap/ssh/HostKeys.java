package io.rowtap.ssh;

import static java.util.Objects.requireNonNullElse;

import com.hierynomus.sshj.userauth.certificate.Certificate;
import java.security.PublicKey;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.schmizz.sshj.common.Buffer;
import net.schmizz.sshj.common.KeyType;
import net.schmizz.sshj.transport.verification.HostKeyVerifier;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/** The host keys that a setting names, as fingerprints or public keys. No other is ever trusted. */
final class HostKeys implements HostKeyVerifier {
    private static final Pattern KEY = Pattern.compile("SHA256:[A-Za-z0-9+/]{43}|\\bAAAA[A-Za-z0-9+/]{40,}=*");

    private final String written;
    private final Set<String> fingerprints = new HashSet<>();
    private volatile @Nullable String refused;

    HostKeys(String setting) {
        // In known_hosts, such a line has a comment, a revoked key or that of an authority.
        this.written = setting.replaceAll("(?m)^\\h*[#@].*", "");
        for (Matcher found = KEY.matcher(written); found.find(); ) {
            String key = found.group();
            ByteString bytes = requireNonNullElse(ByteString.decodeBase64(key), ByteString.EMPTY);
            fingerprints.add(key.startsWith("SHA256:") ? key : fingerprint(bytes));
        }
    }

    private static String fingerprint(ByteString key) {
        return "SHA256:" + key.sha256().base64().replace("=", "");
    }

    /** These are asked for first, as a server with several keys shows the first kind that is asked for. */
    @Override
    public List<String> findExistingAlgorithms(String host, int port) {
        return Stream.of(KeyType.values())
                .map(KeyType::toString)
                .filter(written::contains)
                .toList();
    }

    @Override
    public boolean verify(String host, int port, PublicKey key) {
        PublicKey plain = key instanceof Certificate<?> certificate ? certificate.getKey() : key;
        String shown = fingerprint(
                ByteString.of(new Buffer.PlainBuffer().putPublicKey(plain).getCompactData()));
        refused = fingerprints.contains(shown) ? null : shown;
        return refused == null;
    }

    /** The fingerprint that the server showed, if it is not a known one. */
    @Nullable
    String refused() {
        return refused;
    }
}
