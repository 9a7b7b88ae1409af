package io.rowtap.source;

import io.rowtap.RowtapException;
import io.rowtap.source.http.Http;
import io.rowtap.source.http.auth.Poster;
import io.rowtap.text.Escaping;
import io.rowtap.text.Scope;
import io.rowtap.text.Template;
import io.rowtap.text.Text;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Opens the right source for a call. One instance serves a task, and holds what its tables share. */
public final class Sources implements AutoCloseable {
    private static final Pattern SCHEME = Pattern.compile("\\s*([A-Za-z][\\w+-]+):");

    private final Http http;

    public Sources(Http http) {
        this.http = http;
    }

    /** Checks the call's settings, and makes no request. */
    public Source open(Call call, Scope scope) {
        Template uri = call.settings()
                .find(Call.URI)
                .orElseThrow(() -> call.settings().mistake(Call.URI, "the table has none. Set it, or URI in the RSD"));

        Text target = uri.render(scope, Escaping.URL);
        String scheme = schemeOf(target.toString());
        if (scheme.equals("http") || scheme.equals("https")) {
            return http.source(call, scope);
        }
        if (target.parts().stream()
                .filter(part -> !part.text().isEmpty())
                .limit(1)
                .anyMatch(part -> part.origin() == Text.Origin.RESPONSE)) {
            throw new RowtapException(
                    "a URI that comes from a response must be an http or https URL, and cannot name a file");
        }
        if (scheme.isEmpty() || scheme.equals("file")) {
            return new FileSource(call);
        }
        throw call.settings()
                .mistake(Call.URI, "Rowtap cannot read " + scheme + ": URIs. It reads http, https and file");
    }

    /** Sends single requests that are not to the source, with a call's TLS and proxy. */
    public Poster poster(Call call) {
        return http.unlimitedPoster(call);
    }

    /** Empty for a bare path, also one with a drive letter. */
    public static String schemeOf(String uri) {
        Matcher scheme = SCHEME.matcher(uri);
        return scheme.lookingAt() ? scheme.group(1).toLowerCase(Locale.ROOT) : "";
    }

    /** Aborts all requests. */
    @Override
    public void close() {
        http.close();
    }
}
