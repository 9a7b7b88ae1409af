import { call, openNewTable } from "./api.js";
import { attempt, button, count, empty, field, fill, h, input, notice, select } from "./dom.js";
import { FORMAT } from "./form-columns.js";
import { grids } from "./results.js";
import { fileActions } from "./sidebar.js";
import { responseTree } from "./tree.js";

const LABELS = { "repeat.element": "Repeating element", ...FORMAT };

/** Shows how a file is read. The settings that are tried here go into the table that is made of it. */
export function sampleScreen(screen, { profile, file, signal }) {
  const settings = {};
  const request = { profile: profile.name, file, settings };
  const [errors, verdict, sheets, panes] = [h("div"), h(".verdict"), h("div"), h(".panes.sample")];
  const create = button(
    "Create table",
    () => attempt(create, errors, async () => openNewTable(profile.name, await call("sample.table", request))),
    "primary",
  );
  let trial;

  function change(changed) {
    Object.assign(settings, changed);
    for (const key of Object.keys(settings)) if (!settings[key]) delete settings[key];
    read();
  }

  async function read() {
    trial?.abort();
    const own = new AbortController();
    trial = own;
    fill(verdict, notice("busy", "Reading the file. Every row is checked."));
    const options = { label: `Reading ${file}`, signal: AbortSignal.any([signal, own.signal]) };
    const result = await call("sample.test", request, options).catch((error) => ({ error: error.message, grids: [] }));
    if (own === trial) show(result);
  }

  function show(result) {
    const columns = result.grids[0]?.columns.length ?? 0;
    const doubts = (result.checks ?? []).filter((check) => check.result !== "PASSED");
    fill(
      verdict,
      result.error
        ? notice("bad", result.error)
        : notice(
            result.rows ? "good" : "hint",
            `Valid: ${count(result.rows, "row")} with ${count(columns, "column")}.`,
          ),
      doubts.map(({ text }) => notice("hint", text)),
    );
    if (result.sheets?.length > 1) {
      const choices = [["", "the first"], ...result.sheets, ["*", "all"]];
      fill(
        sheets,
        field(
          "Sheet",
          select("sheet", settings.sheet ?? "", choices, (sheet) => change({ sheet })),
        ),
      );
    }
    fill(
      panes,
      h(
        "section.pane",
        {},
        h("h2", {}, "Structure"),
        h(".scroll", {}, result.tree ? responseTree(result.tree) : empty("No structure", "The file does not parse.")),
      ),
      h("section.pane", {}, grids(result)),
    );
  }

  const setting = (key) =>
    field(
      LABELS[key],
      input(key, "", (value) => change({ [key]: value.trim() }), { placeholder: "detected" }),
    );
  let others = {};
  const more = (text) => {
    const gone = Object.fromEntries(Object.keys(others).map((key) => [key, ""]));
    others = Object.fromEntries([...text.matchAll(/([\w.]+)=(\S+)/g)].map(([, key, value]) => [key, value]));
    change({ ...gone, ...others });
  };
  fill(sheets, setting("sheet"));
  fill(
    screen,
    h("header", {}, h("h1", {}, file), fileActions(profile, file), h(".spacer"), create),
    errors,
    h(
      ".fields.options",
      {},
      Object.keys(LABELS).map((key) => (key === "sheet" ? sheets : setting(key))),
      field("Other settings", input("other settings", "", more, { placeholder: "footer.lines=1" })),
    ),
    verdict,
    panes,
  );
  return read();
}
