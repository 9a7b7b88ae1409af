package io.rowtap.cli.draft;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** An API's description of itself, as a source of tables: an OpenAPI spec, or OData's $metadata. */
public sealed interface ApiSpec permits OpenApi, OData {
    int MAX_BYTES = 64 << 20;

    /** An operation that could be a table. */
    record ReadOperation(String name, String method, String path, String summary) {}

    /** At least one. */
    List<ReadOperation> operations();

    /** Makes no request. */
    String rsd(ReadOperation operation);

    /** A URL is judged by its name alone. */
    static boolean seemsToBeAt(String source) throws IOException {
        if (source.matches("(?i)https?://.*")) {
            return source.matches("(?i).*(openapi|swagger)[^/]*\\.(json|ya?ml)|.*\\.(ya?ml|edmx)")
                    || OData.isAt(HttpUrl.parse(source));
        } else if (source.matches("(?i).*\\.(json|ya?ml)")) {
            return declares(source, OpenApi.DECLARATION, MAX_BYTES);
        }
        return source.matches("(?i).*(\\.xml|\\.edmx|metadata)") && declares(source, OData.DECLARATION, 1 << 16);
    }

    private static boolean declares(String file, Pattern declaration, int withinBytes) throws IOException {
        if (!Files.isRegularFile(Path.of(file))) {
            return false;
        }
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            return declaration
                    .matcher(new String(in.readNBytes(withinBytes), ISO_8859_1))
                    .find();
        }
    }

    /** From a URL or a file. A download ends with an InterruptedIOException as soon as the thread is interrupted. */
    static ApiSpec load(String source) throws IOException {
        HttpUrl url = HttpUrl.parse(source);
        return parse(url == null ? Files.readString(Path.of(source)) : SpecDownload.text(url, SpecDownload.LIMIT), url);
    }

    /** From a text, with the URL that it came from, if any. */
    static ApiSpec parse(String text, @Nullable HttpUrl address) {
        String content = text.replaceFirst("^\\uFEFF", "");
        return content.stripLeading().startsWith("<") || OData.isAt(address)
                ? new OData(Csdl.parse(content.stripLeading()), address)
                : OpenApi.parse(content, address);
    }
}
