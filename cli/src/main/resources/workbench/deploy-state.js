import { ask, attempt, button, empty, field, fill, h, notice, redraw, toast } from "./dom.js";

const POLL_MS = 2000;

/** What was shown stops counting when the next answer takes longer than this. */
const PATIENCE_MS = 5000;

/** Shows how the connector is doing for as long as the screen is open, and has the buttons that operate it. */
export function statePane(send, signal, onDifference) {
  const [body, errors] = [h(".live"), h(".failures")];
  let view;
  let followed;
  let shown;
  let round = 0;
  let timer;

  function draw(what, parts) {
    if (shown === JSON.stringify(what)) return;
    shown = JSON.stringify(what);
    redraw(body, parts);
  }

  const heading = (tone, summary) =>
    h("h2", {}, h("span.name", {}, view.name), h(`span.status.${tone}`, { role: "status" }, summary));

  const drawPlain = (tone, summary, ...parts) =>
    draw([view.name, summary, parts.map((part) => part.textContent)], () => [heading(tone, summary), parts]);

  async function poll() {
    const own = ++round;
    clearTimeout(timer);
    if (signal.aborted) return;
    if (!view.target.url) {
      drawPlain("", "No address", empty("No cluster yet", "Enter a worker's address to see the connector there."));
      return;
    }
    const late = () => drawPlain("hint", "No answer", notice("hint", `${view.target.url} has not answered yet.`));
    timer = setTimeout(late, PATIENCE_MS);
    const look = await send("state").catch((error) => ({ error: error.message }));
    if (own !== round) return;
    clearTimeout(timer);
    timer = setTimeout(poll, POLL_MS);

    const warnings = look.warnings?.map((warning) => notice("hint", warning));
    if (look.error) drawPlain("bad", "Not known", notice("bad", look.error));
    else if (look.taken) drawPlain("hint", "Another profile's", ...warnings);
    else if (look.state) draw(look, () => running(look, warnings));
    else
      drawPlain("", "Not deployed", ...warnings, empty("Not deployed", `${look.url} has no connector ${look.name}.`));
  }

  /** Forgets what was shown, as it is of another connector or from before a change. */
  function restart() {
    fill(errors);
    drawPlain("busy", "Asking…");
    poll();
  }

  function running({ name, url, state }, warnings) {
    async function operate(action, done, more) {
      await send(action, { name, url, ...more });
      toast(done);
      poll();
    }
    const direct = (label, action, done) =>
      button(label, ({ currentTarget }) => attempt(currentTarget, errors, () => operate(action, done)));
    const reset = () =>
      ask(
        {
          title: `Reset the offsets of ${name}?`,
          text: "The connector stops, forgets where it was, and loads every table in full. Its topics get all rows again, and a rotated refresh token is lost.",
          verb: "Reset offsets",
          danger: true,
        },
        () => operate("reset", `${name} reads every table from the beginning.`),
      );
    const resync = (table) => {
      const from = h("input", { name: "from", spellcheck: false, autocomplete: "off", placeholder: "the beginning" });
      const text = `The table forgets its state, and its topic gets its rows again${state.halted ? " once the connector is resumed" : ""}. The other tables go on from where they are.`;
      ask(
        {
          title: `Resync ${table}?`,
          text: [text, h("span.resync", {}, field("From the mark", from))],
          verb: "Resync",
          danger: true,
        },
        () => operate("resync", `${table} is to be read again.`, { table, from: from.value }),
      );
    };
    const lines = ({ label, table, health, tone, message, mark, lastRun }) =>
      h(
        "tbody",
        { "data-table": label },
        h(
          "tr",
          {},
          h("th", { scope: "row" }, label),
          h("td", {}, h(`span.health.${tone}`, {}, health)),
          h("td.mono", {}, mark || "none"),
          h("td", {}, lastRun),
          h(
            "td",
            {},
            table &&
              button("Resync", () => resync(table), "quiet", {
                "data-id": `resync ${label}`,
                "aria-label": `Resync ${table}`,
              }),
          ),
        ),
        message && h("tr", {}, h("td", { colSpan: 5 }, h(`.notice.${tone}`, {}, message))),
      );
    return [
      heading(state.tone, state.summary),
      h(
        ".controls",
        {},
        direct("Restart", "restart", `${name} is restarting.`),
        state.halted
          ? direct("Resume", "resume", `${name} is resuming.`)
          : direct("Pause", "pause", `${name} is pausing.`),
        h(".spacer"),
        button("Reset offsets", reset, "quiet"),
      ),
      warnings,
      state.differs &&
        h(
          ".notice.hint.differs",
          {},
          "The profile differs from what runs.",
          button("Show the difference", onDifference),
        ),
      h(
        "table.tables",
        {},
        h(
          "thead",
          {},
          h(
            "tr",
            {},
            ["Table", "Health", "Mark", "Last run", ""].map((title) => h("th", {}, title)),
          ),
        ),
        state.tables.map(lines),
      ),
      state.kept.length > 0 && h("small", {}, `Set only on the worker: ${state.kept.join(", ")}.`),
      h(
        "small",
        {},
        "Tables report through status.topic. Connect shows that once it has stored offsets, by default every minute.",
      ),
    ];
  }

  /** Is told of each save. */
  function follow(saved) {
    view = saved;
    const before = followed;
    followed = JSON.stringify([view.name, view.target.url]);
    if (followed === before) poll();
    else restart();
  }

  return { element: h("section.pane.state", {}, body, errors), follow, restart };
}
