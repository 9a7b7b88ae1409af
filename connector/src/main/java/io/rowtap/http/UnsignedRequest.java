package io.rowtap.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.rowtap.RowtapException;
import io.rowtap.text.Escaping;
import io.rowtap.text.Redactor;
import io.rowtap.token.Cell;
import java.util.Locale;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.jspecify.annotations.Nullable;

/** A request before credentials are added. */
public record UnsignedRequest(
        String method,
        HttpUrl url,
        Headers headers,
        @Nullable String body,
        @Nullable String contentType) {
    public static final String JSON = "application/json";
    public static final String FORM = "application/x-www-form-urlencoded";

    public static UnsignedRequest of(String method, HttpUrl url) {
        return new UnsignedRequest(method, url, Headers.of(), null, null);
    }

    public static UnsignedRequest post(HttpUrl url, String body, String contentType) {
        return new UnsignedRequest("POST", url, Headers.of(), body, contentType);
    }

    /** The media type of a body that was given none. */
    public static String typeOf(String body) {
        String start = body.stripLeading();
        return start.startsWith("{") || start.startsWith("[")
                ? JSON
                : start.startsWith("<") ? "text/xml; charset=utf-8" : FORM;
    }

    public static Escaping escapingFor(String contentType) {
        String type = contentType.toLowerCase(Locale.ROOT);
        if (type.contains("json") || type.contains("graphql")) {
            return Escaping.JSON;
        }
        return type.contains("xml") ? Escaping.XML : type.contains("form-urlencoded") ? Escaping.FORM : Escaping.NONE;
    }

    public UnsignedRequest at(HttpUrl other) {
        return new UnsignedRequest(method, other, headers, body, contentType);
    }

    UnsignedRequest asGet() {
        return new UnsignedRequest("GET", url, headers, null, null);
    }

    /** What may be sent to an origin that nobody configured. */
    UnsignedRequest bare() {
        return of("GET", Origins.withoutLogin(url));
    }

    public UnsignedRequest withHeader(String name, String value) {
        if (!name.matches("[\\w!#$%&'*+.^`|~-]+") || value.strip().chars().anyMatch(c -> c < ' ' && c != '\t')) {
            throw new RowtapException(
                    "the header " + name + " has a line break or another character that HTTP does not allow");
        }
        Headers.Builder all = headers.newBuilder().removeAll(name).addUnsafeNonAscii(name, value.strip());
        return new UnsignedRequest(method, url, all.build(), body, contentType);
    }

    public UnsignedRequest with(Target target, Cell value) {
        return switch (target.place()) {
            case QUERY ->
                at(url.newBuilder()
                        .setQueryParameter(target.name(), value.text())
                        .build());
            case HEADER -> withHeader(target.name(), value.text());
            case BODY -> {
                String type = requireNonNullElse(contentType, JSON);
                String filled = Bodies.put(requireNonNullElse(body, ""), escapingFor(type), target.name(), value);
                yield new UnsignedRequest(method, url, headers, filled, type);
            }
        };
    }

    /** The method and URL, for messages. */
    public String describe() {
        return method + " " + Origins.withoutLogin(url);
    }

    /** @param redactor learns the header that a user and password in the URL become, as a reply may quote it */
    Request request(Redactor redactor) {
        Request.Builder request =
                new Request.Builder().url(Origins.withoutLogin(url)).headers(headers);
        // An encoding that is asked for by hand is not undone by the client.
        request.removeHeader("Accept-Encoding");
        if (Origins.hasLogin(url) && headers.get("Authorization") == null) {
            request.header(
                    "Authorization",
                    redactor.basic("login@" + url.host() + ":" + url.port(), url.username(), url.password()));
        }
        if (headers.get("User-Agent") == null) {
            request.header("User-Agent", "Rowtap");
        }
        if (method.equals("GET") || method.equals("HEAD")) {
            return (contentType == null ? request : request.header("Content-Type", contentType))
                    .method(method, null)
                    .build();
        }
        MediaType type = contentType == null ? null : MediaType.parse(contentType);
        byte[] bytes =
                requireNonNullElse(body, "").getBytes(type == null ? UTF_8 : requireNonNull(type.charset(UTF_8)));
        return request.method(method, RequestBody.create(bytes, type)).build();
    }
}
