package io.rowtap.source.http;

import io.rowtap.rows.Envelope;
import okhttp3.Headers;
import okhttp3.HttpUrl;

/** What paging needs to know of a reply. */
record Page(HttpUrl url, Headers headers, Envelope envelope) {
    int rows() {
        return envelope.rowCount();
    }
}
