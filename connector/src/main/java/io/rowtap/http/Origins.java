package io.rowtap.http;

import io.rowtap.RowtapException;
import io.rowtap.text.Escaping;
import io.rowtap.text.Text;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** The origins that a table's config or profile names. Only they get credentials, configured headers and bodies. */
public final class Origins {
    private final Set<String> written = ConcurrentHashMap.newKeySet();

    /** The URL that was rendered last. Most are the same for every page, and parsing one is slow. */
    private volatile Map.@Nullable Entry<String, HttpUrl> last;

    static Origins of(HttpUrl only) {
        Origins origins = new Origins();
        origins.trust(only);
        return origins;
    }

    public static HttpUrl parse(String url) {
        HttpUrl parsed = HttpUrl.parse(url.strip());
        if (parsed == null) {
            throw new RowtapException(
                    RowtapException.excerpt(url.replaceFirst("\\?.*", "").replaceFirst("//.*@", "//"))
                            + " is not a valid http or https URL");
        }
        return parsed;
    }

    /** Resolves a link that a reply gave. It has the user and password of {@code from} if it stays at that origin, and else none. */
    public static HttpUrl follow(HttpUrl from, String link) {
        HttpUrl to = from.resolve(link.strip());
        if (to == null) {
            throw new RowtapException(
                    "it leads to " + RowtapException.excerpt(link) + ", and only http and https URLs are followed");
        }
        if (from.isHttps() && !to.isHttps()) {
            throw new RowtapException("it leads from HTTPS down to " + to.redact() + ", which is refused. "
                    + "If the link is the source's mistake, page by token, offset or number instead");
        }
        return withLoginOf(from, to);
    }

    static HttpUrl withLoginOf(HttpUrl from, HttpUrl to) {
        return hasLogin(from) && of(from).trusts(to)
                ? to.newBuilder()
                        .encodedUsername(from.encodedUsername())
                        .encodedPassword(from.encodedPassword())
                        .build()
                : withoutLogin(to);
    }

    static boolean hasLogin(HttpUrl url) {
        return !url.encodedUsername().isEmpty() || !url.encodedPassword().isEmpty();
    }

    /** Without {@code user:password@}, as a URL is shown, stored and sent. */
    public static HttpUrl withoutLogin(HttpUrl url) {
        return hasLogin(url) ? url.newBuilder().username("").password("").build() : url;
    }

    /** A URL that credentials are meant for, and that therefore must not come from a response. */
    public static HttpUrl written(Text url) {
        if (!isWritten(url)) {
            throw new RowtapException(
                    "the URL for a token cannot come from a response. Write it in the config or the profile");
        }
        return parse(url.toString());
    }

    /** Parses a request's URL, and trusts its origin if no response had a say in that. */
    public HttpUrl learn(Text source) {
        String text = source.toString();
        Map.Entry<String, HttpUrl> known = last;
        if (known == null || !known.getKey().equals(text)) {
            known = Map.entry(text, parse(text));
            last = known;
        }
        if (isWritten(source)) {
            trust(known.getValue());
        }
        return known.getValue();
    }

    /** Whether no response had a say in the URL's origin. */
    public static boolean isWritten(Text url) {
        StringBuilder start = new StringBuilder();
        for (Text.Part part : url.parts()) {
            if (part.origin() == Text.Origin.RESPONSE && !Escaping.pastOrigin(start + firstCharacter(part, start))) {
                return false;
            }
            start.append(part.text());
        }
        return true;
    }

    /** A link that a response gave, such as {@code /more/1}, may itself be what ends the origin. */
    private static String firstCharacter(Text.Part part, StringBuilder before) {
        String text = part.text();
        return text.isEmpty() || before.toString().endsWith("/") ? "" : text.substring(0, 1);
    }

    private void trust(HttpUrl url) {
        written.add(origin(url));
    }

    /** The step from HTTP up to HTTPS on one host stays with the same party. */
    boolean trusts(HttpUrl url) {
        return written.contains(origin(url))
                || (url.isHttps() && url.port() == 443 && written.contains("http://" + url.host() + ":80"));
    }

    private static String origin(HttpUrl url) {
        return url.scheme() + "://" + url.host() + ":" + url.port();
    }
}
