import { button, fill, h, notice } from "./dom.js";

/** Values with a switch each, set as proposed. `chosen()` gives those that are switched on. */
export function secretSwitches(values) {
  const sorted = [...values].sort((a, b) => (b.secrecy !== "UNLIKELY") - (a.secrecy !== "UNLIKELY"));
  const boxes = sorted.map(({ name, secrecy }) =>
    h("input", {
      type: "checkbox",
      role: "switch",
      checked: secrecy !== "UNLIKELY",
      disabled: secrecy === "CERTAIN",
      "data-id": `secret is ${name}`,
    }),
  );
  const element = h(
    ".values",
    {},
    sorted.map(({ kind, name, value, secrecy }, i) =>
      h(
        "label.value",
        {},
        boxes[i],
        h("code", { title: name }, name),
        h("small", {}, kind),
        h("code", {}, secrecy === "UNLIKELY" ? value : masked(value)),
      ),
    ),
  );
  return { element, chosen: () => sorted.filter((_, i) => boxes[i].checked) };
}

/** Enough to tell which one it is, to someone who knows it. */
const masked = (value) => `${value.slice(0, value.length > 11 ? 4 : 1)}••••••`;

export const SWITCH_HELP = "A value that is switched on is a secret: it stays in memory, and out of the profile.";

/** Gives the values that the user says are secrets, or null if they would rather not save. */
export function askForSecrets(values) {
  const { element, chosen } = secretSwitches(values);
  return new Promise((resolve) => {
    const close = (answer) => {
      resolve(answer);
      dialog.close();
      dialog.remove();
    };
    const save = h("button.primary", { "data-id": "confirm", autofocus: true }, "Save");
    const onsubmit = (event) => {
      event.preventDefault();
      close(chosen());
    };
    const dialog = h(
      "dialog",
      { "aria-label": "Secrets", oncancel: () => close(null) },
      h(
        "form",
        { onsubmit },
        h("h2", {}, values.length === 1 ? "Is this a secret?" : "Are these secrets?"),
        h("p", {}, SWITCH_HELP),
        element,
        h(
          ".actions",
          {},
          button("Cancel", () => close(null)),
          save,
        ),
      ),
    );
    document.body.append(dialog);
    dialog.showModal();
  });
}

const dismissal = (table, { name }) => `no secret ${table.profile.title}/${table.file}/${name}`;

/** Remembers the values that the user has said are no secrets, so that no notice asks again. */
export function dismiss(table, values) {
  for (const value of values) localStorage.setItem(dismissal(table, value), "true");
}

/** A notice for each value in the file that looks secret, and for each secret that cannot be used. */
export function secretNotices(table) {
  const suspects = table.view.suspects.filter((value) => !localStorage.getItem(dismissal(table, value)));
  const suspect = (value) => {
    const line = notice(
      "hint",
      h("span", {}, `The value of ${value.name} looks like a secret, and is in the file in clear.`),
      button("Make it a secret", () => table.edit({ kind: "nothing" }, [value]), "", {
        "data-id": `hide ${value.name}`,
      }),
      value.secrecy !== "CERTAIN" &&
        button("It is none", () => {
          dismiss(table, [value]);
          fill(line).remove();
        }),
    );
    return line;
  };
  const problems = Object.values(table.view.secrets).filter(({ problem }) => problem);
  return [suspects.map(suspect), problems.map(({ problem }) => notice("bad", problem))];
}
