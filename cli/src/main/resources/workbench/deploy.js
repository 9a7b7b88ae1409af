import { call } from "./api.js";
import { connectorForm } from "./deploy-form.js";
import { review } from "./deploy-review.js";
import { statePane } from "./deploy-state.js";
import { attempt, button, fill, h, notice, toast } from "./dom.js";

export async function deployScreen(screen, { profile, signal }) {
  const send = (action, request = {}) => call(`connector.${action}`, { ...request, profile: profile.name });
  const [errors, json] = [h("div"), h(".exported")];
  const deploy = h("button.primary", { "data-id": "deploy" }, "Deploy");
  const state = statePane(send, signal, () => propose({ alwaysAsk: true }));
  const form = connectorForm(send, (view) => {
    fill(
      json,
      view.problems.map((problem) => notice("bad", problem)),
      view.hints.map((hint) => notice("hint", hint)),
      h("pre", { tabIndex: 0 }, view.json),
    );
    state.follow(view);
  });

  function copy() {
    const saved = form.save();
    const text = saved.then((view) => (view ? new Blob([view.json], { type: "text/plain" }) : Promise.reject()));
    // A browser allows copying only during the click, so it is given the promise of the text.
    navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]).then(
      () => toast("Copied."),
      async () =>
        toast(
          (await saved)
            ? "The browser does not allow copying. Select the text instead."
            : "Nothing was copied, as the form is not saved.",
        ),
    );
  }

  const propose = ({ alwaysAsk }) =>
    attempt(deploy, errors, async () => {
      const view = await form.save();
      if (view) await review(send, { name: view.name, alwaysAsk, signal }, state.restart);
    });
  const onsubmit = (event) => {
    event.preventDefault();
    propose({ alwaysAsk: false });
  };
  form.show(await send("json"));
  fill(
    screen,
    h("header", {}, h("h1", {}, `Deploy ${profile.title}`)),
    h(
      ".deployment",
      {},
      h(
        "section.pane.target",
        {},
        h("h2", {}, "To a Connect cluster", h(".spacer"), h("small", {}, "Kept in connector.json")),
        h("form.stack", { onsubmit, oninput: () => fill(errors) }, form.parts, errors, h(".actions", {}, deploy)),
      ),
      state.element,
      h("section.pane.export", {}, h("h2", {}, "Connector JSON", h(".spacer"), button("Copy", copy)), json),
    ),
  );
}
