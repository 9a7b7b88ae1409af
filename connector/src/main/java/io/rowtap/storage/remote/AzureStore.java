package io.rowtap.storage.remote;

import static java.util.Objects.requireNonNullElse;

import io.rowtap.http.Credentials;
import io.rowtap.http.Reply;
import io.rowtap.http.UnsignedRequest;
import io.rowtap.http.VendorClient;
import io.rowtap.http.auth.AuthSettings;
import io.rowtap.retry.RejectedRequestException;
import io.rowtap.settings.Settings;
import io.rowtap.storage.Entry;
import io.rowtap.storage.Store;
import io.rowtap.text.Escaping;
import io.rowtap.token.Body;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import okhttp3.HttpUrl;
import org.w3c.dom.Element;
import org.xml.sax.SAXException;

/** Azure Blob Storage, whose API serves Data Lake accounts too. */
final class AzureStore extends ObjectStore {
    private static final String VERSION = "2021-12-02";

    private final HttpUrl container;
    private final VendorClient api;

    /** Takes {@code container}, or Hadoop's {@code container@account.dfs.core.windows.net}. */
    AzureStore(Access access) {
        Settings settings = access.settings();
        String[] nameAndHost = access.host("a container").split("@", 2);
        boolean hosted = nameAndHost.length == 2;
        String account = hosted ? nameAndHost[1].replaceFirst("\\..*", "") : settings.get(StoreSettings.AZURE_ACCOUNT);
        String host = hosted ? nameAndHost[1].replace(".dfs.", ".blob.") : account + ".blob.core.windows.net";
        this.container =
                access.url("https://" + host).addPathSegment(nameAndHost[0]).build();
        VendorClient plain = access.rest(Map.of(AuthSettings.SCOPE, "https://storage.azure.com/.default"));
        Optional<Credentials> own =
                AzureCredentials.of(settings, account, access.http().clock());
        this.api = own.map(plain::with).orElse(plain);
    }

    private static UnsignedRequest request(String method, HttpUrl.Builder url) {
        return UnsignedRequest.of(method, url.build()).withHeader("x-ms-version", VERSION);
    }

    private HttpUrl.Builder blob(String key) {
        return container.newBuilder().addPathSegments(key);
    }

    @Override
    Optional<Entry> head(String key) {
        return RejectedRequestException.emptyIfMissing(() -> api.read(request("HEAD", blob(key)), Reply::headers))
                .map(about -> "true".equals(about.get("x-ms-meta-hdi_isfolder"))
                        ? folder(key + "/")
                        : file(key, name -> requireNonNullElse(about.get(name), "")));
    }

    @Override
    void list(String prefix, boolean flat, Consumer<ListedKeys> replies) {
        HttpUrl.Builder url =
                container.newBuilder().query("restype=container&comp=list" + (flat ? "" : "&delimiter=/"));
        if (!prefix.isEmpty()) {
            url.addQueryParameter("prefix", prefix);
        }
        String marker;
        do {
            Element page = api.read(request("GET", url), AzureStore::parse);
            Map<String, Entry> blobs = new HashMap<>();
            all(page, "Blob").forEach(blob -> blobs.put(nameOf(blob), file(nameOf(blob), name -> text(blob, name))));
            replies.accept(new ListedKeys(
                    blobs,
                    all(page, "BlobPrefix").stream().map(AzureStore::nameOf).toList()));
            marker = text(page, "NextMarker");
            url.setQueryParameter("marker", marker);
        } while (!marker.isEmpty());
    }

    /** A listing names a blob's properties as its headers do. */
    private Entry file(String key, UnaryOperator<String> property) {
        long size = Long.parseLong(property.apply("Content-Length"));
        Instant modified = Access.time(property.apply("Last-Modified"));
        Entry.Opener content = () -> api.download(request("GET", blob(key)));
        return new Entry.File(Store.lastStep(key), size, modified, property.apply("Etag"), content);
    }

    @Override
    void put(String key, Body body) {
        api.upload(request("PUT", blob(key)).withHeader("x-ms-blob-type", "BlockBlob"), body);
    }

    @Override
    void remove(String key) {
        api.delete(request("DELETE", blob(key)));
    }

    private static Element parse(Reply reply) throws IOException {
        try {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            Element root =
                    factory.newDocumentBuilder().parse(reply.body().open()).getDocumentElement();
            if (!root.getTagName().equals("EnumerationResults")) {
                throw new IOException("it is no listing");
            }
            return root;
        } catch (ParserConfigurationException | SAXException e) {
            throw new IOException(e);
        }
    }

    private static List<Element> all(Element parent, String name) {
        var found = parent.getElementsByTagName(name);
        return IntStream.range(0, found.getLength())
                .mapToObj(i -> (Element) found.item(i))
                .toList();
    }

    private static String text(Element parent, String name) {
        List<Element> found = all(parent, name);
        return found.isEmpty() ? "" : found.get(0).getTextContent();
    }

    /** A name that XML cannot hold comes encoded. */
    private static String nameOf(Element entry) {
        Element name = all(entry, "Name").get(0);
        String text = name.getTextContent();
        return name.getAttribute("Encoded").equals("true") ? Escaping.percentDecode(text) : text;
    }
}
