import { button, fill, h, notice } from "./dom.js";

/** Values with a switch each, set as proposed or as `choices` remembers by name. `chosen()` gives those that are switched on. */
export function secretSwitches(values, choices = new Map()) {
  const proposed = values.filter(({ secrecy }) => secrecy !== "UNLIKELY");
  const sorted = [...values].sort((a, b) => (b.secrecy !== "UNLIKELY") - (a.secrecy !== "UNLIKELY"));
  const boxes = sorted.map(({ name, secrecy }) =>
    h("input", {
      type: "checkbox",
      role: "switch",
      checked: secrecy === "CERTAIN" || (choices.get(name) ?? secrecy !== "UNLIKELY"),
      onchange: ({ target }) => choices.set(name, target.checked),
      disabled: secrecy === "CERTAIN",
      "data-id": `secret is ${name}`,
    }),
  );
  const element = h(
    ".values",
    {},
    sorted.map(({ kind, name, value }, i) =>
      h(
        "label.value",
        {},
        boxes[i],
        h("code", { title: name }, name),
        h("small", {}, kind),
        h("code", {}, proposed.some((secret) => overlap(secret.value, value)) ? masked(value) : value),
      ),
    ),
  );
  return { element, chosen: () => sorted.filter((_, i) => boxes[i].checked) };
}

const overlap = (secret, value) =>
  secret === value || (Math.min(secret.length, value.length) > 7 && (secret.includes(value) || value.includes(secret)));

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

const hideButton = (table, value, id) =>
  button("Make it a secret", () => table.edit({ kind: "nothing" }, [value]), "", { "data-id": `${id} ${value.name}` });

/** For a secret that does not look like one. */
export const valuesInClear = (table) =>
  h(
    ".pairs.in-clear",
    {},
    table.view.values.map((value) => [
      h("code", {}, value.name),
      h("code", {}, value.secrecy === "UNLIKELY" ? value.value : masked(value.value)),
      hideButton(table, value, "make secret"),
    ]),
  );

/** A notice for each value in the file that looks secret, and for each secret that cannot be used. */
export function secretNotices(table) {
  const suspects = table.view.suspects.filter((value) => !localStorage.getItem(dismissal(table, value)));
  const suspect = (value) => {
    const line = notice(
      "hint",
      h("span", {}, `The value of ${value.name} looks like a secret, and is in the file in clear.`),
      hideButton(table, value, "hide"),
      value.secrecy !== "CERTAIN" &&
        button("It is none", () => {
          dismiss(table, [value]);
          fill(line).remove();
        }),
    );
    return line;
  };
  const unusable = ([name, { withheldFrom, problem }]) => [
    problem && notice("bad", problem),
    withheldFrom.length > 0 &&
      notice(
        "bad",
        h("span", {}, `The secret ${name} was not given for ${withheldFrom.join(", ")}, so it is not sent.`),
        button("Allow it there", () => table.edit({ kind: "allow secret", name }), "", { "data-id": `allow ${name}` }),
      ),
  ];
  return [
    suspects.map(suspect),
    table.view.exposed.map((name) =>
      notice("hint", `The file has the value of the secret ${name}. Take it out under Advanced.`),
    ),
    Object.entries(table.view.secrets).map(unusable),
  ];
}
