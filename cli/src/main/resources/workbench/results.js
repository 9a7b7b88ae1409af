import { count, empty, h, redraw, tabs } from "./dom.js";

/** Green only for a source that was read to its end, with nothing in doubt. */
export function outcome(result, running, mistakes) {
  const status = (tone, text) => h(`span.status.${tone}`, { role: "status" }, text);
  if (mistakes) return status("bad", count(mistakes, "mistake"));
  if (running) return status("busy", "Reading…");
  if (!result) return null;
  if (result.cancelled) return status("", "Cancelled");
  if (result.error) return status("bad", result.tree ? "Connected, but the table fails" : "Failed");
  const read = `${count(result.rows, "row")} from ${count(result.requests, "request")}`;
  const doubts = result.checks.filter((check) => check.result === "DOUBT").length;
  if (doubts) return status("hint", `${count(doubts, "doubt")}: ${read}`);
  return result.ended
    ? status(result.rows ? "good" : "hint", `Read to the end: ${read}`)
    : status("", `The start: ${read}`);
}

/** The rows of each topic, one topic at a time. */
export function grids({ grids: all, error, cancelled, ended, requests }) {
  if (!all.length)
    return [
      h("h2", {}, "Rows"),
      error
        ? empty("No rows", cancelled ? "The reading was cancelled." : "The message above says why.")
        : ended
          ? empty("The source has no rows", "If it should have, check the repeating element and the filters.")
          : empty(
              `No rows in the first ${count(requests, "request")}`,
              "Later ones may have some. Read to the end to see.",
            ),
    ];
  const holder = h(".grids");
  const show = (name) =>
    redraw(holder, () => [
      all.length > 1
        ? tabs(
            "Topic",
            all.map(({ table }) => table),
            name,
            show,
          )
        : h("h2", {}, "Rows", h("small", {}, "as Kafka will get them")),
      grid(all.find(({ table }) => table === name)),
    ]);
  show(all[0].table);
  return holder;
}

function grid({ columns, rows }) {
  const kinds = columns.map(({ type }) => (/long|double|decimal/.test(type) ? "number" : ""));
  // A table of thousands of columns gets fewer rows, so that drawing it stays quick.
  const shown = rows.slice(0, Math.max(5, 4000 / columns.length));
  return h(
    ".scroll",
    { tabIndex: 0, role: "region", "aria-label": "Rows" },
    h(
      "table.grid",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          columns.map(({ name, type, key }, i) =>
            h(`th.${kinds[i]}`, {}, name, h("small", {}, type, key && h("span.tag.key", {}, "key"))),
          ),
        ),
      ),
      h(
        "tbody",
        {},
        shown.map((row) =>
          h(
            "tr",
            {},
            row.map((value, i) =>
              h(`td.${kinds[i]}.${value === null ? "null" : ""}`, { title: value ?? "" }, value ?? "null"),
            ),
          ),
        ),
      ),
    ),
  );
}

const SIGNS = { PASSED: ["good", "✓"], OPEN: ["", "?"], DOUBT: ["hint", "!"] };

/** What was checked, and then the requests. `remedies` gives the button for each kind that a check may offer. */
export function evidence({ trace: steps, checks }, remedies) {
  const check = ({ result, text, remedy }) =>
    h(
      "li",
      {},
      h(`span.tag.${SIGNS[result][0]}`, { title: result.toLowerCase() }, SIGNS[result][1]),
      h("span", {}, text, " ", remedies[remedy]?.()),
    );
  const size = (bytes) =>
    bytes < 1e3 ? `${bytes} B` : bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
  const step = ({ text, outcome: status, bytes, rows }) =>
    status
      ? h(
          "li",
          {},
          h(`span.tag.${status >= 400 ? "bad" : "good"}`, {}, status),
          h("code", { title: text }, text.replace(/https?:\/\/[^/]+|^\/.*\//, "")),
          h("small", {}, `${count(rows, "row")} · ${size(bytes)}`),
        )
      : h("li.note", {}, text);
  return h(".scroll", {}, h("ul.checks", {}, checks.map(check)), h("ol.steps", {}, steps.map(step)));
}
