package io.rowtap.source.http.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtap.settings.Group;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Settings;
import io.rowtap.settings.Type;
import io.rowtap.source.http.Authenticator;
import io.rowtap.source.http.Credentials;
import io.rowtap.text.Redactor;

/** The authentication settings, and the scheme that they choose. */
public final class AuthSettings {
    public static final Group GROUP = new Group("Authentication", Setting.Reach.TABLE);
    static final Setting<String> SCHEME = GROUP.define(
            "auth.scheme", Type.choice("none", "basic"), null, "How requests are authenticated.", "AuthScheme");
    static final Setting<String> USER =
            GROUP.define("user", Type.STRING.with(Type.Secrecy.MIXED), null, "The user name.", "User");
    static final Setting<String> PASSWORD = GROUP.define("password", Type.SECRET, null, "The password.", "Password");

    private AuthSettings() {}

    public static Authenticator authenticator(Settings settings, Redactor redactor) {
        if (settings.find(SCHEME).orElse(settings.has(USER) ? "basic" : "none").equals("none")) {
            return () -> Credentials.NONE;
        }
        String header = okhttp3.Credentials.basic(
                settings.get(USER), settings.find(PASSWORD).orElse(""), UTF_8);
        redactor.add("basic", header.substring("Basic ".length()));
        return () ->
                request -> request.newBuilder().header("Authorization", header).build();
    }
}
