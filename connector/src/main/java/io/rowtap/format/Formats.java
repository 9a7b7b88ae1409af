package io.rowtap.format;

import io.rowtap.RowtapException;
import io.rowtap.settings.Group;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Settings;
import io.rowtap.settings.Type;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The format settings, and the choice of a format for a response. */
public final class Formats {
    public static final Group GROUP = new Group("Formats", Setting.Reach.MAIN_CALL);
    public static final Setting<String> FORMAT = GROUP.define(
            "format",
            Type.choice("json", "xml"),
            null,
            "The format of the responses. By default the RSD's operation decides, then the media type, then the extension.");
    static final Setting<Charset> CHARSET = GROUP.define(
            "charset",
            Type.of("charset", Formats::charset),
            null,
            "The encoding of the responses. By default the one that they declare, else UTF-8.",
            "Charset");

    private static final Pattern HTML =
            Pattern.compile("(?is)(?:<\\?xml[^>]*+>|<!--[^>]*+>|\\s++)*+<(?:!doctype +html|html)\\b");

    private final @Nullable String named;
    private final @Nullable Charset charset;

    public Formats(Settings settings) {

        this.named = settings.find(FORMAT).orElse(null);
        this.charset = settings.find(CHARSET).orElse(null);
    }

    private static Charset charset(String name) {
        if (!name.matches("\\w[\\w.:+-]*") || !Charset.isSupported(name)) {
            throw new RowtapException("there is no encoding " + name + ". Try UTF-8, UTF-16 or windows-1252");
        }
        return Charset.forName(name);
    }

    /** For a reply that holds no rows, such as an error or a token. */
    public static Format ofDocument(Body body) {
        return new Formats(Settings.of(Map.of())).choose(body);
    }

    public Format choose(Body body) {
        Charset encoding = charset != null ? charset : body.label().charset();
        String start = body.start(1024).stripLeading();
        String name = named != null ? named : start.startsWith("<") ? "xml" : "json";
        if (start.startsWith("<") && HTML.matcher(start).lookingAt()) {
            throw new MalformedException(
                    "it is an HTML page: " + RowtapException.excerpt(start.replaceAll("<[^>]*>", " ")));
        }
        if (start.isEmpty() && body.headBytes().length < 1024) {
            throw new MalformedException("it is empty");
        }
        return name.equals("xml") ? new XmlFormat(encoding) : new JsonFormat(encoding);
    }
}
