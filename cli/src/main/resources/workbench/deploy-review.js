import { attempt, button, fill, h, notice, redraw, toast } from "./dom.js";

/** Deploys at once if that replaces nothing and there is nothing to warn of. Otherwise shows the difference and asks. */
export async function review(send, { name, alwaysAsk, signal }, onDeployed) {
  let shown = await send("review");
  let keep = shown.keepable.filter(({ kept }) => kept).map(({ key }) => key);
  if (signal.aborted) return;
  // With settings from the worker, the dialog lets the user drop one that is at fault.
  if (shown.refusal && keep.length === 0) throw new Error(shown.refusal);

  async function deploy() {
    await send("deploy", { keep, version: shown.version });
    toast(`${shown.creates ? "Created" : "Updated"} ${name}.`);
    onDeployed();
  }
  if (shown.creates && shown.warnings.length === 0 && !alwaysAsk) return deploy();

  const [body, errors] = [h(".difference"), h("div")];
  const replaces = !shown.creates && !shown.own;
  const verb = shown.creates ? "Create" : replaces ? "Replace" : "Update";
  const confirm = h(`button.${replaces ? "danger" : "primary"}`, { "data-id": "confirm" }, verb);

  async function lookAgain() {
    const asked = keep;
    const answer = await send("review", { keep });
    if (asked !== keep) return;
    shown = answer;
    redraw(body, difference);
  }

  const choice = ({ key, text }) =>
    h(
      "label.check",
      {},
      h("input", {
        type: "checkbox",
        "data-id": `keep ${key}`,
        checked: keep.includes(key),
        onchange: ({ target }) => {
          keep = target.checked ? [...keep, key] : keep.filter((other) => other !== key);
          attempt(confirm, errors, lookAgain);
        },
      }),
      h("code", {}, text),
    );
  const line = (text) => h(`.line.${{ "+": "good", "-": "bad" }[text[0]] ?? "hint"}`, {}, text);
  const difference = () => [
    shown.warnings.map((warning) => notice(replaces ? "bad" : "hint", warning)),
    shown.refusal && notice("bad", shown.refusal),
    shown.lines.length > 0 && h(".lines", { tabIndex: 0 }, shown.lines.map(line)),
    shown.effects.map((effect) => h("p", {}, effect)),
    !shown.creates &&
      !shown.refusal &&
      shown.lines.length === 0 &&
      h("p", {}, "It has this config already. Only a task that has failed is restarted."),
    shown.keepable.length > 0 &&
      h("fieldset", {}, h("legend", {}, "Keep what is set only on the worker"), shown.keepable.map(choice)),
  ];

  const onsubmit = (event) => {
    event.preventDefault();
    attempt(confirm, errors, async () => {
      await deploy().catch(async (error) => {
        await lookAgain();
        throw error;
      });
      dialog.close();
    });
  };
  const dialog = h(
    "dialog.review",
    { "aria-label": `${verb} ${name}?`, onclose: () => dialog.remove() },
    h(
      "form",
      { onsubmit },
      h("h2", {}, `${verb} ${name}?`),
      fill(body, difference()),
      errors,
      h(
        ".actions",
        {},
        button("Cancel", () => dialog.close(), "", { autofocus: true }),
        confirm,
      ),
    ),
  );
  signal.addEventListener("abort", () => dialog.close());
  document.body.append(dialog);
  dialog.showModal();
}
