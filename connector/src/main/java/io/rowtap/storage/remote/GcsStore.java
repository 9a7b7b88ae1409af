package io.rowtap.storage.remote;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowtap.http.UnsignedRequest;
import io.rowtap.http.VendorClient;
import io.rowtap.retry.RejectedRequestException;
import io.rowtap.storage.Entry;
import io.rowtap.storage.Store;
import io.rowtap.token.Body;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import okhttp3.HttpUrl;

/** Google Cloud Storage, by its JSON API. */
final class GcsStore extends ObjectStore {
    private static final String HOST = "https://storage.googleapis.com";

    private final Access access;
    private final String bucket;
    private final VendorClient api;

    GcsStore(Access access) {
        this.access = access;
        this.bucket = access.host("a bucket");
        this.api = access.rest(DriveStore.googleDefaults(
                access.settings(), access.writes() ? "devstorage.read_write" : "devstorage.read_only"));
    }

    private HttpUrl.Builder objects(String api) {
        return access.url(HOST).addPathSegments(api).addPathSegment(bucket).addPathSegment("o");
    }

    private HttpUrl.Builder object(String key) {
        return objects("storage/v1/b").addPathSegment(key);
    }

    @Override
    Optional<Entry> head(String key) {
        return RejectedRequestException.emptyIfMissing(() -> api.json(object(key)))
                .map(this::file);
    }

    @Override
    void list(String prefix, boolean flat, Consumer<ListedKeys> replies) {
        HttpUrl.Builder url = objects("storage/v1/b")
                .query((flat ? "" : "delimiter=/&")
                        + "fields=nextPageToken,prefixes,items(name,size,updated,generation)")
                .addQueryParameter("prefix", prefix);
        api.pages(url, "nextPageToken", "pageToken", page -> {
            Map<String, Entry> objects = new HashMap<>();
            page.path("items").forEach(object -> objects.put(object.path("name").asText(), file(object)));
            replies.accept(new ListedKeys(
                    objects,
                    page.path("prefixes").valueStream().map(JsonNode::asText).toList()));
        });
    }

    private Entry file(JsonNode object) {
        String key = object.path("name").asText();
        Entry.Opener content = Access.download(api, object(key).query("alt=media"));
        return Access.file(Store.lastStep(key), object, "updated", "generation", content);
    }

    @Override
    void put(String key, Body body) {
        HttpUrl.Builder url = objects("upload/storage/v1/b").query("uploadType=media");
        api.upload(UnsignedRequest.of("POST", url.addQueryParameter("name", key).build()), body);
    }

    @Override
    void remove(String key) {
        api.delete(UnsignedRequest.of("DELETE", object(key).build()));
    }
}
