package io.rowtap.source.http.auth;

import io.rowtap.source.http.Draft;
import io.rowtap.source.http.Reply;

/** Makes one attempt at a request for a token, with the table's TLS and proxy settings. */
@FunctionalInterface
public interface Poster {
    Reply send(Draft request);
}
