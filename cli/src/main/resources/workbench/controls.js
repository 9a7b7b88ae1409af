import { button, field, h, input, select } from "./dom.js";

export const set = (table, values) => table.edit({ kind: "settings", values });

export const group = (title, ...content) => h("fieldset", {}, h("legend", {}, title), content);

/** The second click of a double one would meet the button of the line that has moved up. */
export const remove = (name, action) =>
  button("×", ({ detail }) => detail < 2 && action(), "quiet", {
    "aria-label": `Remove ${name}`,
    "data-id": `remove ${name}`,
  });

export const about = (table, key) => table.catalog.find((setting) => setting.key === key) ?? { choices: [] };

/** The connection value that a setting consists of, if it does. */
export const secretOf = (table, key) => table.view.settings[key]?.match(/^\[_connection\.([^\]|]+)]$/)?.[1];

/** The field of one setting. */
export function control(table, key, { save = (text) => set(table, { [key]: text }), ...properties } = {}) {
  const { secret, choices, fallback, help } = about(table, key);
  const value = table.view.settings[key] ?? "";
  if (secret) {
    const keep = (text) => table.edit({ kind: "settings", values: { [key]: text }, isSecret: true });
    return secretField(table, key, secretOf(table, key), keep, value && "In the file");
  }
  if (choices.length)
    return select(key, value || (fallback ?? ""), [...(fallback ? [] : [["", "automatic"]]), ...choices], save);
  return input(
    key,
    value,
    save,
    { placeholder: fallback ?? "", title: help, ...properties },
    properties.rows ? "textarea" : "input",
  );
}

/** Whatever is typed here stays in memory. */
export function secretField(table, id, name, keep, placeholder = "") {
  const state = table.view.secrets[name];
  const given = state?.kept && !state.problem && !state.withheldFrom.length;
  return h(
    ".secret",
    {},
    input(id, "", (value) => value && keep(value), {
      type: "password",
      autocomplete: "new-password",
      placeholder: given ? "In memory" : name ? "Enter it to test" : placeholder,
    }),
    state?.kept &&
      button("Clear", () => table.edit({ kind: "clear secret", name }), "quiet", { "data-id": `clear ${id}` }),
  );
}

/** The fields of some settings, by their keys and labels, after any others. */
export const fields = (table, labels, ...first) =>
  h(
    ".fields",
    {},
    first,
    Object.entries(labels).map(([key, label]) => field(label, control(table, key))),
  );

/** The same for settings that few tables have. It is open if this one has any. */
export function section(table, title, labels, help, ...more) {
  table.drafts.open ??= {};
  const inUse = Object.keys(labels).some((key) => key in table.view.settings);
  return h(
    "details",
    {
      open: inUse || Boolean(table.drafts.open[title]),
      ontoggle: ({ target }) => {
        table.drafts.open[title] = target.open;
      },
    },
    h("summary", { "data-id": title }, title),
    h("small", {}, help),
    fields(table, labels),
    more,
  );
}

/**
 * Names with values, and an empty line for one more. A value of null removes its name.
 * `valueField` may give an entry another field than one of text.
 */
export function pairs(table, noun, entries, save, { suggestions, valueField, isSecret } = {}) {
  table.drafts[noun] ??= {};
  const draft = table.drafts[noun];
  const add = (part) => (text) => {
    draft[part] = text.trim();
    entry.value.type = isSecret?.(draft.name) ? "password" : "text";
    // Enter leaves the focus here, and the user wants to go on. Otherwise it has gone where they sent it.
    const goesOn = Object.values(entry).includes(document.activeElement);
    if (draft.name && draft.value) {
      save(draft.name, draft.value);
      draft.name = draft.value = entry.name.value = entry.value.value = "";
    }
    if (goesOn) (draft.name ? entry.value : entry.name).focus();
  };
  const entry = {
    name: input(`new ${noun}`, draft.name, add("name"), { placeholder: `Add ${noun}`, list: suggestions?.id }),
    value: input(`value of the new ${noun}`, draft.value, add("value"), {
      placeholder: "Value",
      type: isSecret?.(draft.name) ? "password" : "text",
    }),
  };
  return h(
    ".pairs",
    {},
    entries.map(([name, value]) => [
      h("code", { title: name }, name),
      valueField?.(name) || input(`${noun} ${name}`, value, (text) => save(name, text)),
      remove(name, () => save(name, null)),
    ]),
    entry.name,
    entry.value,
    h("span", {}, suggestions),
  );
}
