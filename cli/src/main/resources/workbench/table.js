import { call, firstStep, isTable } from "./api.js";
import { button, empty, fill, h, notice, redraw, tabs } from "./dom.js";
import { advanced } from "./editor.js";
import { editQueue } from "./edits.js";
import { forms } from "./forms.js";
import { evidence, grids, outcome } from "./results.js";
import { secretNotices } from "./secrets.js";
import { fileActions } from "./sidebar.js";
import { rolePicker } from "./tree.js";

let catalog;

/** A table's file is all that is kept. Each change is saved at once, and the server answers with the table as it is then. */
export async function tableScreen(screen, { profile, file, signal }) {
  const request = { profile: profile.name, file };
  catalog ??= await call("catalog");
  const parts = {
    header: h("header"),
    problems: h(".problems"),
    tabbar: h("div"),
    form: h(".form.scroll"),
    response: h("section.pane"),
    rows: h("section.pane"),
    trace: h("section.pane"),
  };
  const table = { profile, file, catalog, view: await call("table.open", request), drafts: {} };
  if (signal.aborted) return;
  const queue = editQueue(table, signal, (readsOtherRows) => {
    if (readsOtherRows && tried) test();
    draw();
  });
  Object.assign(table, { edit: queue.edit, propose: queue.propose, queue });
  const picker = rolePicker(table);
  let tab = table.view.parses && isTable(file) ? "Request" : "Advanced";
  let trial;
  let tried = false;
  let wantsColumns = firstStep.get(profile.name, file) === "detect";

  async function test(how = {}) {
    trial?.abort();
    tried = true;
    firstStep.clear(profile.name, file);
    const own = isTable(file) && !table.view.problems.length ? new AbortController() : undefined;
    trial = own;
    drawHeader();
    if (!own) return;
    const options = { label: "Reading the source", signal: AbortSignal.any([signal, own.signal]) };
    const answer = await call("table.test", { ...request, ...how }, options).catch((error) => ({
      error: error.message,
      cancelled: error.cancelled,
      grids: [],
      trace: [],
      checks: [],
    }));
    if (own !== trial) return;
    table.result = answer;
    trial = undefined;
    draw();
    // A new table whose first request was refused gets its columns once it is let in.
    if (wantsColumns && answer.rows) detectColumns();
  }

  async function detectColumns() {
    wantsColumns = false;
    tried = true;
    if (table.view.columns.length) return test();
    await queue.propose({ kind: "detect" }, "Finding the rows, columns and paging", () => {
      // The test shows the same failure, with its trace.
      wantsColumns = !table.result?.rows;
      if (wantsColumns) test();
    });
    // If the user has left meanwhile, it is done when they come back.
    if (!signal.aborted) firstStep.clear(profile.name, file);
  }

  async function testOnRequest() {
    await queue.settled();
    wantsColumns ||= !table.view.columns.length && !table.result?.rows;
    await test({ afresh: true });
  }

  const remedies = {
    whole: () => button("Read to the end", () => test({ whole: true })),
    "find paging": () => button("Find the paging", () => queue.propose({ kind: "find paging" }, "Finding the paging")),
  };

  function drawHeader() {
    redraw(parts.header, () => [
      h("h1", {}, isTable(file) ? file.slice(0, -4) : file),
      fileActions(profile, file),
      button("Undo", queue.undo, "quiet", { disabled: !queue.history.length }),
      h(".spacer"),
      !queue.unreadable && outcome(table.result, Boolean(trial), table.view.problems.length),
      isTable(file) && button("Test", testOnRequest, "primary", { title: "Ctrl+Enter", "data-id": "test" }),
    ]);
    const messages = table.view.problems.length
      ? table.view.problems.map(({ message }) => message)
      : [!trial && !table.result?.cancelled && table.result?.error].filter(Boolean);
    redraw(parts.problems, () => [
      queue.failures.map(failed),
      queue.unreadable && notice("bad", queue.unreadable),
      queue.changedOutside && notice("hint", `${file} was changed outside the workbench, and has been read again.`),
      messages.slice(0, 3).map((message) => notice("bad", message)),
      secretNotices(table),
    ]);
  }

  function failed(failure) {
    const again = () => {
      queue.forget(failure);
      failure.again();
    };
    const replaces = failure.typed !== undefined && failure.version !== table.view.version;
    return notice(
      "bad",
      h("span", {}, failure.message),
      failure.again && button(replaces ? "Save mine over it" : "Try again", again),
      button("Discard", () => queue.forget(failure)),
    );
  }

  function drawForm() {
    const names = [...(table.view.parses && isTable(file) ? Object.keys(forms) : []), "Advanced"];
    if (!names.includes(tab)) tab = "Advanced";
    redraw(parts.tabbar, () =>
      tabs("Table", names, tab, (name) => {
        tab = name;
        parts.form.scrollTop = 0;
        draw();
      }),
    );
    parts.form.classList.toggle("code", tab === "Advanced");
    redraw(parts.form, () => (tab === "Advanced" ? advanced(table) : forms[tab](table)));
  }

  function drawResult() {
    const { result } = table;
    redraw(parts.response, () => [h("h2", {}, "Response"), picker(result?.tree)]);
    redraw(parts.rows, () =>
      result
        ? grids(result)
        : [h("h2", {}, "Rows"), empty("No preview yet", "Test the table to see the rows that Kafka will get.")],
    );
    redraw(parts.trace, () => [
      h("h2", {}, "Checks and requests"),
      result ? evidence(result, remedies) : empty("No requests yet", "The first five pages are shown here."),
    ]);
  }

  function draw() {
    drawHeader();
    drawForm();
    drawResult();
  }

  addEventListener(
    "keydown",
    (event) => {
      if ((event.ctrlKey || event.metaKey) && (event.key === "Enter" || event.key === "s")) {
        event.preventDefault();
        const focused = document.activeElement;
        focused.blur();
        focused.focus();
        if (event.key === "Enter") testOnRequest();
      }
    },
    { signal },
  );
  addEventListener(
    "beforeunload",
    (event) => {
      if (queue.hasUnsaved() || screen.querySelector("[data-typing]")) event.preventDefault();
    },
    { signal },
  );
  // An edit that fails as the user leaves, or before, keeps them here until it is saved or discarded.
  screen.mayLeave = async () => {
    await queue.settled();
    return !queue.hasUnsaved();
  };
  fill(
    screen,
    parts.header,
    parts.problems,
    h(".panes.table", {}, h("section.pane", {}, parts.tabbar, parts.form), parts.response, parts.rows, parts.trace),
  );
  draw();
  if (wantsColumns) detectColumns();
  // Only a GET is surely harmless to send unasked.
  else if (!firstStep.get(profile.name, file) && /^(get)?$/i.test(table.view.settings.method ?? "")) test();
}
