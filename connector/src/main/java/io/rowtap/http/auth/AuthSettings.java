package io.rowtap.http.auth;

import io.rowtap.http.Locator;
import io.rowtap.http.Target;
import io.rowtap.settings.Group;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Settings;
import io.rowtap.settings.Trait;
import io.rowtap.settings.Type;
import io.rowtap.text.Template;
import java.util.Map;
import java.util.stream.Stream;

/** The authentication settings. */
public final class AuthSettings {
    private static final Type<String> PRIVATE = Type.STRING.with(Type.Secrecy.MIXED);

    public static final Group GROUP = new Group("Authentication", Setting.Reach.TABLE);
    private static final Group AWS = GROUP.with(Trait.CLOUD_ACCOUNT);
    public static final Setting<String> SCHEME = GROUP.define(
            "auth.scheme",
            Type.choice("none", "basic", "digest", "bearer", "oauth", "login", "aws"),
            "none",
            "How requests are authenticated.",
            "AuthScheme");
    public static final Setting<String> USER = GROUP.optional(
            "user", PRIVATE, "For `basic`, `digest`, OAuth's `password` grant, FTP, SFTP and MongoDB.", "User");
    public static final Setting<String> PASSWORD =
            GROUP.optional("password", Type.SECRET, "The user's password.", "Password");
    public static final Setting<String> TOKEN =
            GROUP.optional("auth.token", Type.SECRET, "For `bearer`: a token or an API key.", "OAuthAccessToken");
    static final Setting<Target> TOKEN_PARAM = GROUP.optional(
            "auth.token.param",
            Target.TYPE,
            "Where the token of `bearer`, `oauth` or `login` is sent: a query parameter or `header:<Name>`. By default as `Authorization: Bearer`.");

    public static final Setting<String> GRANT = GROUP.optional(
            "oauth.grant.type",
            Type.choice("client", "password", "refresh", "jwt"),
            "The OAuth 2 grant. By default `refresh` with a refresh token, `jwt` with a key, else `client`.",
            "OAuthGrantType");
    public static final Setting<String> CLIENT_ID =
            GROUP.optional("oauth.client.id", PRIVATE, "The client's id.", "OAuthClientId");
    public static final Setting<String> CLIENT_SECRET =
            GROUP.optional("oauth.client.secret", Type.SECRET, "The client's secret.", "OAuthClientSecret");
    static final Setting<String> CLIENT_AUTH = GROUP.define(
            "oauth.client.auth",
            Type.choice("auto", "header", "body", "raw_header"),
            "auto",
            "How the client's secret is sent: in a Basic header, URL-encoded as RFC 6749 asks or raw, or in the body. `auto` keeps the first that works.");
    public static final Setting<Template> TOKEN_URL =
            GROUP.optional("oauth.access.token.url", Type.TEMPLATE, "The token endpoint.", "OAuthAccessTokenURL");
    static final Setting<Template> REFRESH_URL = GROUP.optional(
            "oauth.refresh.token.url",
            Type.TEMPLATE,
            "The endpoint for the `refresh` grant, if it is another.",
            "OAuthRefreshTokenURL");
    public static final Setting<String> REFRESH_TOKEN = GROUP.optional(
            "oauth.refresh.token",
            Type.SECRET,
            "The refresh token, as `rowtap authorize` prints it.",
            "OAuthRefreshToken");
    public static final Setting<String> SCOPE =
            GROUP.optional("oauth.scope", Type.STRING, "The scopes, with spaces between them.", "OAuthScope");
    static final Setting<Template> PARAMS = GROUP.optional(
            "oauth.params", Type.TEMPLATE, "More parameters for the token endpoint, as `a=1&b=2`.", "OAuthParams");
    static final Setting<Template> AUTHORIZATION_PARAMS = GROUP.optional(
            "oauth.authorization.params",
            Type.TEMPLATE,
            "For `rowtap authorize`: more parameters for the consent page.");
    static final Setting<Template> AUTHORIZATION_URL = GROUP.optional(
            "oauth.authorization.url",
            Type.TEMPLATE,
            "For `rowtap authorize`: the page where a user consents.",
            "OAuthAuthorizationURL");
    public static final Setting<String> REDIRECT_URL = GROUP.optional(
            "oauth.redirect.url",
            Type.STRING,
            "For `rowtap authorize`: the loopback URL that is registered with the provider. By default one on a free port.",
            "CallbackURL");
    public static final Setting<String> JWT_KEY = GROUP.optional(
            "oauth.jwt.key",
            Type.SECRET,
            "The RSA or P-256 key that signs the assertion, as PEM text, a Google service account's JSON or a Box app's JSON.");
    static final Setting<String> JWT_KEY_PASSWORD =
            GROUP.optional("oauth.jwt.key.password", Type.SECRET, "That key's passphrase.");
    static final Setting<String> JWT_KEY_ID = GROUP.optional("oauth.jwt.key.id", Type.STRING, "The assertion's `kid`.");
    static final Setting<String> JWT_ISSUER = GROUP.optional(
            "oauth.jwt.issuer",
            PRIVATE,
            "Its `iss`. By default the service account, or the client's id.",
            "OAuthJWTIssuer");
    static final Setting<String> JWT_SUBJECT =
            GROUP.optional("oauth.jwt.subject", PRIVATE, "Its `sub`.", "OAuthJWTSubject");
    static final Setting<String> JWT_AUDIENCE = GROUP.optional(
            "oauth.jwt.audience", Type.STRING, "Its `aud`. By default the token endpoint.", "OAuthJWTAudience");
    static final Setting<String> JWT_CLAIM = GROUP.optional("oauth.jwt.claim.<name>", PRIVATE, "Any other claim.");

    static final Setting<Template> LOGIN_URI =
            GROUP.optional("login.uri", Type.TEMPLATE, "For `login`: where to POST for a token.");
    static final Setting<Template> LOGIN_DATA = GROUP.optional(
            "login.data", Type.TEMPLATE, "The body of that POST: JSON, XML or a form, by how it starts.");
    static final Setting<Template> LOGIN_HEADER =
            GROUP.with(Trait.HEADER).optional("login.header.<Name>", Type.TEMPLATE, "A header of that POST.");
    static final Setting<Locator> LOGIN_TOKEN_PATH = GROUP.optional(
            "login.token.path",
            Locator.TYPE,
            "Where the token is in the reply. It is sent as a bearer token, or wherever `{{login.token}}` stands.");

    public static final Setting<String> AWS_KEY_ID = AWS.optional(
            "aws.access.key.id", Type.SECRET, "For `aws`, S3 and DynamoDB: the access key's id.", "AWSAccessKey");
    public static final Setting<String> AWS_SECRET =
            AWS.optional("aws.secret.access.key", Type.SECRET, "The secret key.", "AWSSecretKey");
    static final Setting<String> AWS_SESSION = AWS.optional(
            "aws.session.token", Type.SECRET, "The session token of temporary credentials.", "AWSSessionToken");
    public static final Setting<Boolean> AWS_AMBIENT = AWS.define(
            "aws.worker.credentials",
            Type.BOOLEAN,
            "false",
            "Whether, with no access key, the worker's own credentials are used: its environment, profile or role. MongoDB's Kerberos and OIDC logins need it too.");
    public static final Setting<String> AWS_REGION =
            AWS.optional("aws.region", Type.STRING, "The region, such as `eu-west-1`.", "AWSRegion");
    static final Setting<String> AWS_SERVICE =
            AWS.define("aws.service", Type.STRING, "execute-api", "The service's signing name.");

    private AuthSettings() {}

    static String grant(Settings settings) {
        return settings.find(GRANT)
                .orElse(settings.has(REFRESH_TOKEN) ? "refresh" : settings.has(JWT_KEY) ? "jwt" : "client");
    }

    /** Whether the table uses a refresh token. One may be good for a single use, so only one task may hold it. */
    public static boolean usesRefreshToken(Settings settings) {
        return (settings.mentions(SCHEME) ? settings.get(SCHEME) : evidentScheme(settings)).equals("oauth")
                && grant(settings).equals("refresh");
    }

    /** The scheme that the given credentials imply, for a store whose API takes only tokens. */
    public static String evidentScheme(Settings settings) {
        return Stream.of(CLIENT_ID, JWT_KEY, REFRESH_TOKEN).anyMatch(settings::has)
                ? "oauth"
                : settings.has(TOKEN) ? "bearer" : "none";
    }

    /** Credentials that no scheme would send are a mistake, which the source's 401 would explain less well. */
    public static void checkSchemeIsNamed(Settings configured, Settings all) {
        Map<Setting<?>, String> schemes = Map.of(
                PASSWORD, "basic or digest", TOKEN, "bearer", TOKEN_URL, "oauth", JWT_KEY, "oauth", LOGIN_URI, "login");
        schemes.forEach((credential, scheme) -> {
            if (configured.has(credential) && !all.mentions(SCHEME)) {
                throw configured.mistake(credential, "no scheme would use it. Set auth.scheme to " + scheme);
            }
        });
    }

    /** Whether there are credentials but no scheme. In an RSD that is no mistake: its script may use them. */
    public static boolean hasUnusedCredentials(Settings settings) {
        return !settings.mentions(SCHEME)
                && Stream.of(PASSWORD, TOKEN, CLIENT_SECRET, AWS_SECRET).anyMatch(settings::has);
    }
}
