import { about, control, fields, group, pairs, secretField, secretOf, section, set } from "./controls.js";
import { field, h, select } from "./dom.js";
import { valuesInClear } from "./secrets.js";

const AUTH = {
  basic: { user: "User", password: "Password" },
  digest: { user: "User", password: "Password" },
  bearer: { "auth.token": "Token" },
  oauth: {
    "oauth.access.token.url": "Token URL",
    "oauth.scope": "Scope",
    "oauth.client.id": "Client id",
    "oauth.client.secret": "Client secret",
    "oauth.refresh.token": "Refresh token",
  },
  login: { "login.uri": "Login URL", "login.data": "Login body", "login.token.path": "Token path" },
  aws: {
    "aws.access.key.id": "Access key id",
    "aws.secret.access.key": "Secret key",
    "aws.region": "Region",
    "aws.service": "Service",
  },
};
const JOB = {
  "job.uri": "Start at",
  "job.method": "Method",
  "job.data": "Body",
  "job.id.path": "Job's id at",
  "job.status.uri": "Status at",
  "job.poll.ms": "Ask every, ms",
  "job.done.when": "Done when",
  "job.failed.when": "Failed when",
  "job.result.path": "Rows' URLs at",
};
const FAMILIES = { parameter: "request.param.", header: "request.header." };

/** Which parts of the form a table has. */
function shape({ settings }) {
  const isHttp = /^(http|\[|\{)/i.test(settings.uri ?? "http");
  const scheme = (settings["auth.scheme"] ?? "none").toLowerCase();
  return {
    isHttp,
    scheme,
    hasBody: isHttp && (!/^(get)?$/i.test(settings.method ?? "") || "data" in settings),
    auth: isHttp || settings.uri.includes(":") ? (AUTH[scheme] ?? {}) : null,
  };
}

export function requestKeys({ view }) {
  const { isHttp, hasBody, auth } = shape(view);
  const members = Object.keys(view.settings).filter((key) => key.startsWith("request."));
  return [
    "uri",
    ...(isHttp ? ["method", ...members, ...Object.keys(JOB)] : []),
    ...(hasBody ? ["data", "content.type"] : []),
    ...(auth ? ["auth.scheme", ...Object.keys(auth)] : []),
  ];
}

export function requestForm(table) {
  const { isHttp, scheme, hasBody, auth } = shape(table.view);
  const chooseScheme = (chosen) => {
    const left = Object.keys(auth).filter((key) => !(key in (AUTH[chosen] ?? {})));
    set(table, { ...Object.fromEntries(left.map((key) => [key, ""])), "auth.scheme": chosen });
  };
  const schemes = select("auth.scheme", scheme, about(table, "auth.scheme").choices, chooseScheme);
  return [
    h(".address", {}, isHttp && control(table, "method"), control(table, "uri", { placeholder: "https://…" })),
    hasBody && group("Body", control(table, "data", { rows: 4 }), fields(table, { "content.type": "Content type" })),
    otherSecrets(table, Object.keys(auth ?? {})),
    auth && group("Authentication", fields(table, auth, field("Scheme", schemes))),
    isHttp && [group("Parameters", family(table, "parameter")), group("Headers", family(table, "header"))],
    group(
      "Inputs",
      pairs(table, "input", Object.entries(table.view.inputs), (name, value) =>
        table.edit({ kind: "input", name, value }),
      ),
      h("small", {}, "Write {{input.name}} anywhere in the request. The test value is its default."),
    ),
    table.view.values.length > 0 &&
      section(table, "Values in the file", {}, "Whoever has the profile can read these.", valuesInClear(table)),
    isHttp &&
      section(table, "Export job", JOB, "For an API that prepares its rows first. Write {{job.id}} in the URLs."),
  ];
}

/** The connection values that have no field among these settings. */
function otherSecrets(table, keys) {
  const inFields = keys.filter((key) => about(table, key).secret).map((key) => secretOf(table, key));
  const names = Object.keys(table.view.secrets).filter((name) => !inFields.includes(name));
  const line = (name) => [
    h("code", { title: name }, name),
    secretField(table, `secret ${name}`, name, (value) => table.edit({ kind: "secret", name, value })),
    h("span"),
  ];
  return names.length > 0 && group("Secrets", h(".pairs", {}, names.map(line)));
}

function family(table, noun) {
  const prefix = FAMILIES[noun];
  const entries = Object.entries(table.view.settings)
    .filter(([key]) => key.startsWith(prefix))
    .map(([key, value]) => [key.slice(prefix.length), value]);
  return pairs(table, noun, entries, (name, value) => set(table, { [prefix + name]: value ?? "" }));
}
