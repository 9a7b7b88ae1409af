import { button, field, fill, h, notice } from "./dom.js";

const USUAL_KEYS = ["tasks.max", "key.converter", "value.converter", "topic.prefix", "on.table.failure"];

/**
 * The fields of a profile's connector.json. They are drawn once, and each knows what the file has for it, so a save
 * sends only what was changed, and what could not be saved stays in its field.
 */
export function connectorForm(send, onView) {
  const stored = new WeakMap();
  const plain = new Set();
  let queue = Promise.resolve();

  const read = (control) => (control.type === "checkbox" ? control.checked : control.value);
  const isChanged = (control) => read(control) !== stored.get(control);
  function put(control, value) {
    if (read(control) !== value) control[control.type === "checkbox" ? "checked" : "value"] = value;
    stored.set(control, read(control));
  }
  function control(properties, tag = "input") {
    const element = h(tag, { spellcheck: false, autocomplete: "off", onchange: save, ...properties });
    stored.set(element, read(element));
    return element;
  }

  const name = control({ name: "name", required: true });
  const password = control({ name: "password", type: "password", autocomplete: "new-password" });
  const target = {
    url: control({ name: "url", required: true, placeholder: "http://localhost:8083" }),
    user: control({ name: "user" }),
    cacert: control({ name: "cacert" }),
    sendSecrets: control({ name: "secrets", type: "checkbox" }),
  };
  const rows = [];
  const [list, errors, tally, secretsHelp] = [h(".settings"), h("div"), h("small"), h("small")];
  const secrets = h(
    "label.check",
    {},
    target.sendSecrets,
    h("span", {}, "Send the secrets that were typed here", secretsHelp),
  );
  const login = h(
    "details",
    {},
    h("summary", { "data-id": "login" }, "Login and certificate"),
    h(
      ".fields",
      {},
      field("User", target.user),
      field("Password", password, "It is never written to a file."),
      field("CA file", target.cacert, "The path of a PEM file, for a private authority."),
    ),
  );

  function addRow(key = "", value = "") {
    const row = {
      key: control({ className: "mono key", "aria-label": "Key", placeholder: "key", list: "usual-keys", value: key }),
      // A text area, as a field would drop the line breaks of a value.
      value: control({ className: "value", "aria-label": "Value", placeholder: "value", rows: 1, value }, "textarea"),
    };
    row.value.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      save();
    };
    const remove = () => {
      row.removed = true;
      row.element.remove();
      save();
    };
    row.element = h(".setting", {}, row.key, row.value, button("×", remove, "quiet", { "aria-label": "Remove" }));
    rows.push(row);
    list.append(row.element);
    return row;
  }

  const keyOf = (row) => (row.removed ? "" : row.key.value.trim());
  // A new row waits for its value, as an empty one means something.
  const isReady = (row) => row.removed || stored.get(row.key) || (keyOf(row) && row.value.value);
  const isEdited = (row) => row.removed || isChanged(row.key) || isChanged(row.value);

  async function saveChanges() {
    const keys = rows.map(keyOf).filter(Boolean);
    const twice = keys.find((key, index) => keys.indexOf(key) !== index);
    if (twice) throw new Error(`${twice} is there twice. Remove one.`);

    const edited = rows.filter((row) => isEdited(row) && isReady(row));
    const settings = Object.fromEntries([
      ...edited.filter((row) => stored.get(row.key)).map((row) => [stored.get(row.key).trim(), null]),
      ...edited.filter(keyOf).map((row) => [keyOf(row), row.value.value]),
      ...(isChanged(name) ? [["name", name.value.trim()]] : []),
    ]);
    // A password is kept for a user at an address, so it waits for both.
    const fields = Object.entries({ ...target, ...(target.url.value && target.user.value ? { password } : {}) }).filter(
      ([, own]) => isChanged(own),
    );
    const sent = [name, ...fields.map(([, own]) => own), ...edited.flatMap((row) => [row.key, row.value])].map(
      (own) => [own, read(own)],
    );
    const gone = edited.filter((row) => row.removed);

    const request = Object.fromEntries(fields.map(([member, own]) => [member, read(own)]));
    const view = await send("save", { ...request, settings, plain: [...plain] });
    if (view.doubtful) return showDoubt(view);
    for (const [own, value] of sent) stored.set(own, value);
    for (const row of gone) rows.splice(rows.indexOf(row), 1);
    fill(errors);
    show(view);
    return view;
  }

  function showDoubt({ doubtful, reference }) {
    const refer = () => {
      for (const row of rows) if (keyOf(row) === doubtful) row.value.value = reference;
      save();
    };
    const allow = () => {
      plain.add(doubtful);
      save();
    };
    fill(
      errors,
      notice(
        "bad",
        `${doubtful} seems to hold a secret, so it is not saved. The workers can read it from ${reference}.`,
        h(".actions", {}, button("It is no secret", allow), button("Use that reference", refer)),
      ),
    );
  }

  /** After the saves before it. Gives the file's view, or nothing if the form says why it is not saved. */
  function save() {
    queue = queue.then(saveChanges).catch((error) => {
      fill(errors, notice("bad", error.message));
    });
    return queue;
  }

  function show(view) {
    const values = [
      [name, view.name],
      [password, ""],
      ...Object.entries(target).map(([member, own]) => [own, view.target[member]]),
    ];
    for (const [own, value] of values) if (!isChanged(own)) put(own, value);
    password.placeholder = view.hasPassword ? "Kept in memory" : "";
    if (view.target.user && !view.hasPassword) login.open = true;

    const settings = new Map(Object.entries(view.settings));
    tally.textContent = ` ${settings.size}`;
    for (const row of rows.filter((own) => stored.get(own.key))) {
      const key = stored.get(row.key).trim();
      if (!isEdited(row) && settings.has(key)) put(row.value, settings.get(key));
      else if (!isEdited(row)) rows.splice(rows.indexOf(row), 1)[0].element.remove();
      settings.delete(key);
    }
    for (const [key, value] of settings) addRow(key, value);

    const untyped = view.secrets.filter(({ typed }) => !typed).map(({ key }) => key);
    secrets.hidden = view.secrets.length === 0;
    secretsHelp.textContent = [
      "Connect then stores them with the config. Otherwise the workers fill in the references of the JSON.",
      untyped.length > 0 && `Not typed: ${untyped.join(", ")}. What the connector was sent before stays.`,
    ]
      .filter(Boolean)
      .join(" ");
    onView(view);
  }

  const parts = [
    h(
      ".fields",
      {},
      field("Connect's REST address", target.url),
      field("Connector name", name, "Topics are named `<connector>.<table>`."),
    ),
    login,
    h(
      "details",
      {},
      h("summary", { "data-id": "settings" }, "Settings", tally),
      list,
      h(
        "datalist",
        { id: "usual-keys" },
        USUAL_KEYS.map((value) => h("option", { value })),
      ),
      button("Add setting", () => addRow().key.focus()),
    ),
    secrets,
    errors,
  ];
  return { parts, show, save };
}
