package io.rowtap.http;

import io.rowtap.path.Condition;
import io.rowtap.row.RowSettings;
import io.rowtap.settings.Group;
import io.rowtap.settings.Setting;
import io.rowtap.settings.Trait;
import io.rowtap.settings.Type;
import io.rowtap.text.Template;

/** The settings that make a request, and those that judge its reply. */
public final class HttpSettings {
    public static final Group GROUP = new Group("HTTP requests", Setting.Reach.MAIN_CALL);
    public static final Setting<String> METHOD = GROUP.with(Trait.SELECTS_ROWS)
            .define("method", Type.choice("GET", "POST", "PUT", "PATCH"), "GET", "The HTTP method.", "method");
    public static final Setting<Template> DATA = GROUP.with(Trait.SELECTS_ROWS, Trait.REQUEST_ONLY)
            .optional("data", Type.TEMPLATE, "The request's body.", "data");
    public static final Setting<String> CONTENT_TYPE = GROUP.optional(
            "content.type",
            Type.STRING,
            "The body's media type. By default JSON, XML or a form, by how the body starts.",
            "ContentType");
    public static final Setting<Template> HEADER = GROUP.with(Trait.REQUEST_ONLY, Trait.HEADER)
            .define(Setting.Reach.TABLE, "request.header.<Name>", Type.TEMPLATE, null, "A request header.");
    public static final Setting<Template> PARAM = GROUP.with(Trait.SELECTS_ROWS, Trait.REQUEST_ONLY)
            .optional("request.param.<name>", Type.TEMPLATE, "A query parameter. Rowtap encodes it.");
    static final Setting<Condition> ERROR_PATH = GROUP.optional(
            "error.path",
            RowSettings.CONDITION,
            "Conditions that make a reply an error, also as `header:<Name>=value`, beside a top-level `error` or `errors`, a `success` or `ok` that is false, or a `timed_out` or `incomplete_results` that is true. Set to nothing, it turns that rule off too.");
    public static final Setting<ReplyRule> RETRY_WHEN = GROUP.define(
            Setting.Reach.TABLE,
            "retry.when",
            Type.of("condition", ReplyRule::parse),
            null,
            "Statuses and conditions that make a reply a passing failure, such as `409;/error/code=BUSY`.");

    static final Setting<ReplyRule> EMPTY_WHEN = GROUP.optional(
            "empty.when",
            Type.of("condition", ReplyRule::parse),
            "Statuses and conditions that mean that there are no rows here, such as `404;/message~archived`. They end the paging of a slice.");
    public static final Setting<RateLimit> RATE_LIMIT = GROUP.define(
            Setting.Reach.TABLE,
            "rate.limit",
            Type.of("rate", RateLimit::parse),
            null,
            "The most requests in any such window, such as `10/s` or `100/min`. As a plain key it is for the whole connector, and is divided among its tasks; a table's own is for that table.");

    private HttpSettings() {}
}
