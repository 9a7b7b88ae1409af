package io.rowtap.source.rest;

import io.rowtap.http.Http;
import io.rowtap.http.Origins;
import io.rowtap.http.Reply;
import io.rowtap.paging.PagingStyles;
import io.rowtap.source.Prefetcher;
import io.rowtap.source.Source;
import io.rowtap.source.SourceContext;
import io.rowtap.text.Scope;
import io.rowtap.text.Text;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Opens the HTTP sources of one table, and holds what they share. */
public final class HttpSources {
    final Http http;
    final Origins origins = new Origins();
    final Prefetcher<Reply> prefetcher;
    private final Map<String, KnownReplies> known = new HashMap<>();
    private final Map<String, PagingDiscovery> discoveries = new HashMap<>();

    /** The last that was opened. All slices of a table have the same, and it takes long to read from the settings. */
    private @Nullable OpenResource last;

    /** @param found what discovery had found by then */
    private record OpenResource(SourceContext context, String found, RestResource resource) {}

    public HttpSources(Http http) {
        this.http = http;
        this.prefetcher = new Prefetcher<>(http.executor());
    }

    public Source open(SourceContext context, Scope scope) {
        PagingDiscovery discovery = context.main() && PagingStyles.isDetected(context.settings())
                ? discoveries.computeIfAbsent(context.site(), site -> new PagingDiscovery(context.session(), site))
                : null;
        String found = discovery == null ? "" : discovery.found.text();
        if (last == null || !last.context.equals(context) || !last.found.equals(found)) {
            last = new OpenResource(
                    context,
                    found,
                    new RestResource(
                            discovery == null ? context : context.with(discovery.over(context.settings())), discovery));
        }
        RestResource resource = last.resource;
        return new HttpSource(
                resource,
                Requester.of(resource, scope, this),
                known.computeIfAbsent(
                        context.site(),
                        site -> new KnownReplies(context.session().learned(), site)));
    }

    /** The source of an export job, whose rows are read from the sources that {@code results} opens. */
    public Source openJob(SourceContext context, Scope scope, Source.Factory results) {
        return new JobSource(context, scope, this, results);
    }

    /** A scope with stand-ins for the values that each request gets only when it is made. */
    public Scope beforeRequest(Scope scope) {
        return Requester.withAttemptValues(scope, null, Text.EMPTY, http.clock());
    }

    /** Drops what was begun for reads that will not follow. */
    public void rest() {
        prefetcher.drop(any -> true);
    }
}
