import { about, control, fields, group, pairs, section, set } from "./controls.js";
import { field, h, notice, select } from "./dom.js";

const FOUND = "Found by trying";
const PAGING = {
  "Next URL": { "page.url.path": "Next URL at" },
  Token: { "page.token.path": "Token at", "page.token.param": "Sent as" },
  "Last row's key": { "page.key.path": "Key at", "page.token.param": "Sent as" },
  Offset: { "page.offset.param": "Offset parameter" },
  "Page number": { "page.number.param": "Page parameter", "page.start": "First page" },
};
const SIZE = {
  "page.size": "Page size",
  "page.size.param": "Size parameter",
  "page.more.path": "More flag at",
  "page.total.path": "Total rows at",
};
const RUNS = { mode: "Mode", "poll.interval.ms": "Wait between runs, ms", concurrency: "Requests at once" };
const MARK = { "incremental.param": "Mark sent as", "incremental.start": "First mark" };
const SWEEPS = { "sweep.interval.ms": "Sweep every, ms", "sweep.schedule": "Or by cron", deletes: "Send deletes" };

function styleOf({ view: { settings }, drafts }) {
  if (settings["page.url.path"] === "auto") return FOUND;
  return Object.keys(PAGING).find((name) => settings[Object.keys(PAGING[name])[0]]) ?? drafts.paging ?? "None";
}

const pagingLabels = (style) => (PAGING[style] ? { ...PAGING[style], ...SIZE } : {});

const runLabels = ({ view: { settings } }) =>
  settings["incremental.column"] || /last.?run|token/i.test(settings.mode ?? "") ? { ...RUNS, ...MARK } : RUNS;

export const runKeys = (table) => [
  "incremental.column",
  "parent",
  ...(styleOf(table) === FOUND ? ["page.url.path"] : []),
  ...Object.keys({ ...pagingLabels(styleOf(table)), ...runLabels(table), ...SWEEPS }),
];

export function runsForm(table) {
  const { settings, advice, columns } = table.view;
  const style = styleOf(table);
  const chooseStyle = (chosen) => {
    table.drafts.paging = chosen in PAGING ? chosen : undefined;
    table.edit({ kind: "paging", value: { None: "none", [FOUND]: "auto" }[chosen] ?? chosen });
  };
  const choice = (key, options, save) => select(key, settings[key] ?? "", [["", "none"], ...options], save);
  const others = table.profile.files.filter((file) => /\.rsd$/i.test(file) && file !== table.file);
  return [
    group(
      "Paging",
      fields(
        table,
        pagingLabels(style),
        field("Style", select("paging style", style, ["None", FOUND, ...Object.keys(PAGING)], chooseStyle)),
      ),
    ),
    advice.map((text) => notice("hint", text)),
    group(
      "Runs",
      fields(
        table,
        runLabels(table),
        field(
          "Mark column",
          choice(
            "incremental.column",
            columns.map(({ name }) => name),
            (value) => set(table, { "incremental.column": value }),
          ),
        ),
        field(
          "Parent table",
          choice(
            "parent",
            others.map((file) => file.slice(0, -4)),
            (value) => table.edit({ kind: "parent", value }),
          ),
        ),
      ),
    ),
    section(table, "Sweeps and deletes", SWEEPS, "A sweep reads everything, and sends what the mark did not show."),
  ];
}

/** The settings that are not among those shown, and the ones that only the editor or Deploy can change. */
export function otherSettings(table, shown) {
  const others = Object.entries(table.view.settings).filter(([key]) => !shown.has(key));
  const suggestions = h(
    "datalist",
    { id: "setting-keys" },
    table.catalog.map(({ key, help }) => h("option", { value: key.replace(/<.*/, "") }, help.replaceAll("`", ""))),
  );
  const isSecret = (key) => about(table, key).secret;
  const save = (key, value) =>
    table.edit({ kind: "settings", values: { [key]: value ?? "" }, isSecret: isSecret(key) });
  const valueField = (key) => isSecret(key) && control(table, key);
  const elsewhere = Object.entries(table.view.elsewhere);
  return [
    group("Other settings", pairs(table, "setting", others, save, { suggestions, valueField, isSecret })),
    elsewhere.length > 0 &&
      group(
        "Set by the script or by Deploy",
        h(
          ".pairs.elsewhere",
          {},
          elsewhere.map(([key, value]) => [
            h("code", { title: key }, key),
            h("code", { title: value }, value),
            h("span"),
          ]),
        ),
      ),
  ];
}
