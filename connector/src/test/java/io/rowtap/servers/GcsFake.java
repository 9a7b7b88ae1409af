package io.rowtap.servers;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowtap.FakeApi;
import io.rowtap.FakeApi.Answer;
import io.rowtap.FakeApi.Asked;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import okio.ByteString;

/** Google Cloud Storage's JSON API. */
public final class GcsFake extends VendorFake {
    private static final String BUCKET = "bucket";
    private static final String SCOPE = "https://www.googleapis.com/auth/devstorage.";

    private final ServiceAccount account = new ServiceAccount(tokenUrl());

    private volatile Fault ofFlatListings = Fault.NONE;

    /** What a server can do to a listing without a delimiter. */
    public enum Fault {
        NONE,
        REFUSED,
        SECOND_REPLY_REFUSED,
        GIVES_FOLDERS
    }

    public GcsFake() {
        super("/token");
    }

    public void answerFlatListings(Fault with) {
        ofFlatListings = with;
    }

    @Override
    public String uri(String path) {
        return "gs://" + BUCKET + "/" + path;
    }

    @Override
    public List<String> settings() {
        return List.of("endpoint=" + endpoint(), "auth.scheme=oauth", "oauth.jwt.key=" + account.keyFile());
    }

    @Override
    public List<String> wrongCredentials() {
        return List.of("oauth.jwt.key=" + new ServiceAccount(tokenUrl()).keyFile());
    }

    @Override
    public Map<String, byte[]> filesUnder(String folder) {
        return objects(Folders.prefix(folder)).stream()
                .collect(toMap(Item::path, file -> file.content().toByteArray()));
    }

    @Override
    Answer token(Asked asked) {
        Map<String, String> form = TokenEndpoint.form(asked);
        if (!"urn:ietf:params:oauth:grant-type:jwt-bearer".equals(form.get("grant_type"))) {
            return TokenEndpoint.refusal(400, "unsupported_grant_type", "A service account sends an assertion");
        }
        return account.scope(form.getOrDefault("assertion", ""))
                .map(scope -> scope.contains(SCOPE)
                        ? tokens.issue(scope)
                        : TokenEndpoint.refusal(400, "invalid_scope", "The assertion has no devstorage scope"))
                .orElseGet(() -> TokenEndpoint.refusal(400, "invalid_grant", "Wrong signature or claims"));
    }

    @Override
    Answer unauthorized() {
        return Google.unauthorized();
    }

    @Override
    Answer rateLimited() {
        return Google.error(429, "rateLimitExceeded", "Too many requests");
    }

    @Override
    Answer route(Asked asked) {
        String objects = "/storage/v1/b/" + BUCKET + "/o";
        if (asked.method().equals("POST") && asked.path().equals("/upload" + objects)) {
            return upload(asked);
        }
        if (get(asked, objects).isPresent()) {
            return list(asked);
        }
        // A name is one segment: its slashes must be encoded.
        if (asked.method().equals("GET") && asked.path().matches("(/download)?" + objects + "/[^/]+")) {
            return read(asked, asked.url().pathSegments().get(asked.url().pathSize() - 1));
        }
        if (asked.method().equals("DELETE") && asked.path().matches(objects + "/[^/]+")) {
            return remove(asked, asked.url().pathSegments().get(asked.url().pathSize() - 1));
        }
        return Google.error(404, "notFound", "No such bucket or route");
    }

    private List<Item> objects(String prefix) {
        return tree.all(item -> !item.isFolder() && item.path().startsWith(prefix));
    }

    private Answer list(Asked asked) {
        String prefix = Objects.toString(asked.param("prefix"), "");
        String delimiter = Objects.toString(asked.param("delimiter"), "");
        Fault fault = delimiter.isEmpty() ? ofFlatListings : Fault.NONE;
        if (fault == Fault.REFUSED || (fault == Fault.SECOND_REPLY_REFUSED && asked.param("pageToken") != null)) {
            return Google.error(403, "forbidden", "The policy does not allow this listing");
        }
        delimiter = fault == Fault.GIVES_FOLDERS ? "/" : delimiter;
        // A name without an object is a prefix.
        Map<String, Optional<Item>> names = new TreeMap<>();
        for (Item object : objects(prefix)) {
            int cut = delimiter.isEmpty() ? -1 : object.path().indexOf(delimiter, prefix.length());
            if (cut < 0) {
                names.put(object.path(), Optional.of(object));
            } else {
                names.put(object.path().substring(0, cut + delimiter.length()), Optional.empty());
            }
        }
        Page<String> page = Page.of(List.copyOf(names.keySet()), asked.param("pageToken"));
        ObjectNode reply = Json.of("kind", "storage#objects", "nextPageToken", page.next());
        for (String name : page.entries()) {
            names.get(name)
                    .ifPresentOrElse(
                            object -> reply.withArrayProperty("items").add(describe(object)),
                            () -> reply.withArrayProperty("prefixes").add(name));
        }
        return Google.reply(asked, reply, "*");
    }

    private Answer read(Asked asked, String name) {
        String generation = asked.param("generation");
        return tree.find(item -> !item.isFolder() && item.path().equals(name))
                .filter(object -> generation == null || generation.equals(generation(object)))
                .map(object -> unmet(asked, generation(object))
                        .orElseGet(() -> "media".equals(asked.param("alt"))
                                ? Downloads.bytes(asked, object.content())
                                        .header("x-goog-generation", generation(object))
                                : Google.reply(asked, describe(object), "*")))
                .orElseGet(() -> Google.error(404, "notFound", "No such object: " + BUCKET + "/" + name));
    }

    private boolean mayWrite(Asked asked) {
        String scope = tokens.scope(asked).orElse("");
        return scope.contains(SCOPE + "read_write") || scope.contains(SCOPE + "full_control");
    }

    private Answer remove(Asked asked, String name) {
        if (!mayWrite(asked)) {
            return Google.error(403, "insufficientPermissions", "The token's scope does not allow deleting");
        } else if (tree.find(item -> !item.isFolder() && item.path().equals(name))
                .isEmpty()) {
            return Google.error(404, "notFound", "No such object: " + BUCKET + "/" + name);
        }
        tree.delete(name);
        return FakeApi.status(204, "");
    }

    private Answer upload(Asked asked) {
        if (!mayWrite(asked)) {
            return Google.error(403, "insufficientPermissions", "The token's scope does not allow writing");
        }
        String name = asked.param("name");
        if (name == null || !"media".equals(asked.param("uploadType"))) {
            return Google.error(400, "required", "Give name and uploadType=media");
        }
        return unmet(
                        asked,
                        tree.find(item -> item.path().equals(name))
                                .map(GcsFake::generation)
                                .orElse("0"))
                .orElseGet(() -> Google.reply(
                        asked, describe(tree.put(name, asked.bytes().toByteArray())), "*"));
    }

    private static Optional<Answer> unmet(Asked asked, String generation) {
        return Optional.ofNullable(asked.param("ifGenerationMatch"))
                .filter(wanted -> !wanted.equals(generation))
                .map(wanted -> Google.error(412, "conditionNotMet", "The generation is not " + wanted));
    }

    private static String generation(Item object) {
        return Long.toString(1_700_000_000_000_000L + object.version());
    }

    private static ObjectNode describe(Item object) {
        return Json.of("kind", "storage#object")
                .put("id", BUCKET + "/" + object.path() + "/" + generation(object))
                .put("name", object.path())
                .put("bucket", BUCKET)
                .put("generation", generation(object))
                .put("metageneration", "1")
                .put("contentType", "application/octet-stream")
                .put("size", Integer.toString(object.content().size()))
                .put("md5Hash", object.content().md5().base64())
                .put("etag", ByteString.encodeUtf8(generation(object)).base64())
                .put("timeCreated", object.fineTime())
                .put("updated", object.fineTime());
    }
}
