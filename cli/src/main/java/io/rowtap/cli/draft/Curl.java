package io.rowtap.cli.draft;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.rowtap.RowtapException;
import io.rowtap.http.HttpSettings;
import io.rowtap.http.UnsignedRequest;
import io.rowtap.http.auth.AuthSettings;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Type;
import io.rowtap.source.SourceContext;
import java.net.URLEncoder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import okhttp3.Credentials;
import org.jspecify.annotations.Nullable;

/** Reads a curl command, as a browser or an API's manual gives it, into the settings of a table that sends the same request. */
public final class Curl {
    private static final String START = "\\s*(\\$ )?curl(\\.exe)?";
    private static final String LETTERS_WITH_VALUE = "XHdubAeFomwD";
    private static final Pattern IGNORED = Pattern.compile(
            "-[sSLvifkN#46]|--(silent|show-error|location|verbose|include|fail.*|insecure|compressed|no-.*|http.*|ipv[46]|basic|progress-bar)");
    private static final Pattern IGNORED_WITH_VALUE =
            Pattern.compile("-[omwD]|--(output|max-time|write-out|dump-header|connect-timeout|retry.*|max-redirs)");

    /** The client writes these itself, and a condition from a browser's cache would hide the rows. */
    private static final Pattern TRANSPORT_HEADER =
            Pattern.compile("(?i)host|content-length|connection|accept-encoding|te|priority|sec-.*|if-.*");

    /** A range such as [1-9], or a list such as {a,b}, of which curl makes several URLs. */
    private static final Pattern GLOB =
            Pattern.compile("(?<!\\\\)(\\[(\\d+-\\d+|\\p{Alpha}-\\p{Alpha})(:\\d+)?]|\\{[\\w.-]*+,[\\w.,-]*+})");

    private final Map<String, String> settings = new LinkedHashMap<>();
    private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<String> urls = new ArrayList<>();
    private final CurlForm form = new CurlForm();
    private @Nullable String data;
    private @Nullable String method;
    private @Nullable String login;
    private boolean dataInQuery;
    private boolean json;
    private boolean digest;
    private boolean globs = true;

    private Curl() {}

    public static boolean isCommand(String text) {
        return text.matches("(?s)" + START + "\\s.*");
    }

    /** Whatever in a value would be read as a placeholder or a reference is escaped. */
    public static Map<String, String> settings(String command) {
        Curl curl = new Curl();
        Deque<String> words = new ArrayDeque<>(ShellWords.of(command.replaceFirst("^" + START, "")));
        while (!words.isEmpty()) {
            curl.take(words.remove(), words);
        }
        return curl.finish();
    }

    private void take(String word, Deque<String> rest) {
        if (word.matches("(?s)-[^-].+")) {
            // A letter is followed by its value, as in -XPOST, or by more letters, as in -sSL.
            rest.addFirst((LETTERS_WITH_VALUE.indexOf(word.charAt(1)) < 0 ? "-" : "") + word.substring(2));
            take(word.substring(0, 2), rest);
        } else if (!word.startsWith("-")) {
            urls.add(word);
        } else if (word.matches("-G|--get")) {
            dataInQuery = true;
        } else if (word.matches("-g|--globoff")) {
            globs = false;
        } else if (word.equals("--digest")) {
            digest = true;
        } else if (!IGNORED.matcher(word).matches()) {
            option(word, requireNonNullElse(rest.poll(), ""));
        }
    }

    private void option(String name, String value) {
        if ((value.startsWith("@") && name.matches("-[dH]|--(json|header|data(-binary|-ascii)?)"))
                || (name.equals("--data-urlencode") && !value.contains("=") && value.contains("@"))
                || (name.matches("-b|--cookie") && !value.contains("=") && !value.isEmpty())) {
            throw new RowtapException("the command takes " + name + " from a file. Put the file's text in its place");
        }
        switch (name) {
            case "--url" -> urls.add(value);
            case "-X", "--request" -> method = value.toUpperCase(Locale.ROOT);
            case "-H", "--header" ->
                header(
                        value.split(":", 2)[0].strip(),
                        value.replaceFirst("^[^:]*:?", "").strip());
            case "-A", "--user-agent" -> headers.put("User-Agent", value);
            case "-e", "--referer" -> headers.put("Referer", value);
            case "-b", "--cookie" -> header("Cookie", value);
            case "--oauth2-bearer" -> headers.putIfAbsent("Authorization", "Bearer " + value);
            case "-u", "--user" -> login = value;
            case "-F", "--form" -> form.add(value, false);
            case "--form-string" -> form.add(value, true);
            case "-d", "--data", "--data-raw", "--data-binary", "--data-ascii" -> addData("&", value);
            case "--data-urlencode" -> {
                int start = value.indexOf('=') + 1;
                String encoded = URLEncoder.encode(value.substring(start), UTF_8)
                        .replace("*", "%2A")
                        .replace("%7E", "~");
                addData("&", value.substring(0, start == 1 ? 0 : start) + encoded);
            }
            case "--json" -> {
                addData("", value);
                json = true;
            }
            default -> {
                if (!IGNORED_WITH_VALUE.matcher(name).matches()) {
                    throw new RowtapException(
                            "Rowtap has nothing for curl's option " + RowtapException.excerpt(name) + ". Leave it out");
                }
            }
        }
    }

    private void addData(String separator, String more) {
        data = data == null ? more : data + separator + more;
    }

    /** A setting has one value, and HTTP lets a repeated header be written as one list. */
    private void header(String name, String value) {
        if (!value.isEmpty() && !TRANSPORT_HEADER.matcher(name).matches()) {
            boolean single = name.matches("(?i)authorization|content-type|user-agent|referer");
            String separator = name.equalsIgnoreCase("Cookie") ? "; " : ", ";
            headers.merge(name, value, (first, next) -> single ? next : first + separator + next);
        }
    }

    private Map<String, String> finish() {
        String url = url();
        if (dataInQuery && data != null) {
            url += (url.contains("?") ? "&" : "?") + data;
            data = null;
        }
        set(SourceContext.URI, url);
        set(HttpSettings.METHOD, requireNonNullElse(method, data == null && form.isEmpty() ? "" : "POST"));
        if (json) {
            headers.putIfAbsent("Accept", UnsignedRequest.JSON);
            headers.putIfAbsent("Content-Type", UnsignedRequest.JSON);
        }
        setBody(requireNonNullElse(headers.remove("Content-Type"), ""));
        setCredentials();
        headers.forEach((name, value) -> settings.put(HttpSettings.HEADER.prefix() + name, Verbatim.template(value)));
        settings.values().removeIf(String::isEmpty);
        return settings;
    }

    /** Brackets and braces that are no range or list stay, though curl would refuse or drop them. */
    private String url() {
        if (urls.size() != 1) {
            throw new RowtapException(
                    urls.isEmpty() ? "the command has no URL" : "the command has more than one URL. Check its quotes");
        }
        String url = urls.get(0).replaceFirst("(?s)#.*", "");
        if (globs && GLOB.matcher(url).find()) {
            throw new RowtapException("the command's URL has a range or a list, for which curl makes several requests. "
                    + "Give one URL, or add -g if that is only text");
        }
        return (url.matches("(?s)[\\w+.-]+://.*") ? "" : "http://")
                + (globs ? url.replaceAll("\\\\([\\[\\]{}])", "$1") : url);
    }

    /** A body with no type is left to be known by how it starts. To curl even JSON is a form, in which no paging could be set. */
    private void setBody(String type) {
        if (form.isEmpty()) {
            String body = requireNonNullElse(data, "");
            // A command for cmd cannot hold the carriage returns that multipart needs.
            boolean lacksReturns = type.matches("(?i)multipart/.*") && !body.contains("\r");
            set(HttpSettings.CONTENT_TYPE, type);
            set(HttpSettings.DATA, lacksReturns ? body.replace("\n", "\r\n") : body);
        } else if (data == null) {
            set(
                    HttpSettings.CONTENT_TYPE,
                    (type.isEmpty() ? "multipart/form-data" : type) + "; boundary=" + form.boundary());
            set(HttpSettings.DATA, form.body());
        } else {
            throw new RowtapException(
                    "the command has both form fields and data, which curl refuses too. Keep one kind");
        }
    }

    /** Credentials that the settings of their scheme cannot hold are sent as the header that they make. */
    private void setCredentials() {
        String header = headers.getOrDefault("Authorization", "");
        if (header.matches("(?i)Bearer \\S+") && Verbatim.isPlain(header)) {
            headers.remove("Authorization");
            set(AuthSettings.SCHEME, "bearer");
            set(AuthSettings.TOKEN, header.substring("Bearer ".length()));
        } else if (header.isEmpty() && login != null) {
            String[] parts = login.split(":", 2);
            String password = parts.length == 2 ? parts[1] : "";
            // Many APIs take their key as the user, with no password, or as the password with no user.
            boolean onlyKey = parts.length == 2 && (parts[0].isEmpty() || password.isEmpty());
            if (!digest && (onlyKey || !Verbatim.isPlain(login))) {
                headers.put("Authorization", Credentials.basic(parts[0], password, UTF_8));
            } else {
                set(AuthSettings.SCHEME, digest ? "digest" : "basic");
                set(AuthSettings.USER, parts[0]);
                set(AuthSettings.PASSWORD, password);
            }
        }
    }

    private void set(Setting<?> setting, String text) {
        boolean template = setting.type().equals(Type.TEMPLATE);
        if (!template && !Verbatim.isPlain(text)) {
            throw new RowtapException("the command's " + setting.key()
                    + " would be read as a reference to another value. Leave it out, and set it afterwards");
        }
        settings.put(setting.key(), template ? Verbatim.template(text) : text);
    }
}
