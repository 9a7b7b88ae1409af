import { call, firstStep, go, isScript, link, openFile, openNewTable, upload } from "./api.js";
import { attempt, count, field, fill, h, redraw, tabs } from "./dom.js";
import { SWITCH_HELP, secretSwitches } from "./secrets.js";

/** The ways to start a table. With no profile yet, the first table makes one. */
export function createScreen(screen, { profile }) {
  let target = profile?.name;
  const profileName = async () => {
    target ??= await call("profile.first");
    // Back and a reload then come to this profile.
    history.replaceState(null, "", link("new", target));
    return target;
  };
  const ways = {
    URL: () =>
      fromText(
        profileName,
        "URL",
        "An API, a feed, a file in a store, or a database.",
        h("input", { placeholder: "https://api.example.com/orders" }),
      ),
    "Sample file": () => fromSample(profileName),
    curl: () =>
      fromText(
        profileName,
        "curl command",
        "From an API's manual, or your browser's Copy as cURL. ",
        h("textarea", { rows: 7, placeholder: "curl https://api.example.com/orders -H 'Authorization: Bearer …'" }),
      ),
    OpenAPI: () =>
      fromSpec(profileName, "OpenAPI 3, in JSON or YAML.", "https://api.example.com/openapi.json", ".json,.yaml,.yml"),
    OData: () =>
      fromSpec(profileName, "A service's $metadata, in XML.", "https://api.example.com/odata/$metadata", ".xml,.edmx"),
  };
  const body = h(".card");
  const made = {};
  const choose = (way) => {
    made[way] ??= ways[way]();
    redraw(body, () => [tabs("Start from", Object.keys(ways), way, choose), made[way]]);
  };
  fill(
    screen,
    h(
      ".narrow",
      {},
      h("h1", {}, profile ? "New table" : "From a URL to rows in Kafka"),
      h("p.lead", {}, "Rowtap finds the rows, the columns and the paging. You check them and deploy."),
      body,
    ),
  );
  choose("URL");
  body.querySelector("input").focus();
}

function form(verb, action, ...fields) {
  const errors = h("div");
  const submit = h("button.primary", { "data-id": verb }, verb);
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(submit, errors, action);
  };
  return h("form.stack", { onsubmit }, fields, errors, h(".actions", {}, submit));
}

/**
 * Lists the values in what is being imported, as the user types. `chosen()` gives the secrets among them, or null if it
 * has only now shown some that the user has to see first.
 */
function foundValues(textOf) {
  const element = h(".found");
  const choices = new Map();
  let shown = { text: "", chosen: () => [] };
  let timer;
  async function update() {
    const text = await textOf();
    if (text === shown.text) return false;
    const values = text.trim() ? await call("source.values", { source: text }) : [];
    if (text !== (await textOf()) || text === shown.text) return values.length > 0;
    const switches = secretSwitches(values, choices);
    shown = { text, chosen: switches.chosen };
    fill(element, values.length > 0 && [h("strong", {}, "Secrets"), h("small", {}, SWITCH_HELP), switches.element]);
    return values.length > 0;
  }
  return {
    element,
    oninput() {
      clearTimeout(timer);
      // What is typed only in part may not parse yet. Creating the table says why.
      timer = setTimeout(() => update().catch(() => fill(element)), 200);
    },
    chosen: async () => ((await update()) ? null : shown.chosen()),
  };
}

function fromText(profileName, label, help, source) {
  const found = foundValues(() => source.value);
  Object.assign(source, {
    required: true,
    spellcheck: false,
    name: "source",
    autocomplete: "off",
    oninput: found.oninput,
  });
  const name = h("input", { name: "name", placeholder: "By default the URL's last step" });
  return form(
    "Create table",
    async () => {
      const secrets = await found.chosen();
      if (!secrets) return;
      const profile = await profileName();
      openNewTable(profile, await call("table.create", { profile, name: name.value, source: source.value, secrets }));
    },
    field(label, source, help),
    found.element,
    field("Table name", name),
  );
}

function fromSample(profileName) {
  const script = () => (isScript(chooser.files[0]?.name ?? "") ? textOfScript(chooser.files[0]) : "");
  const found = foundValues(script);
  const chooser = h("input", { type: "file", required: true, name: "sample", onchange: found.oninput });
  return form(
    "Upload and validate",
    async () => {
      const [file] = chooser.files;
      const secrets = await found.chosen();
      if (!secrets) return;
      const profile = await profileName();
      const made = isScript(file.name)
        ? call("script.create", { profile, file: file.name, source: await script(), secrets })
        : upload(profile, file);
      openFile(profile, await made);
    },
    field("File", chooser, "JSON, XML, CSV or Excel, perhaps zipped, or an RSD. It is copied into the profile."),
    found.element,
  );
}

async function textOfScript(file) {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(await file.arrayBuffer());
  } catch {
    throw new Error(`${file.name} is not UTF-8 text. Save it as UTF-8.`);
  }
}

function fromSpec(profileName, help, placeholder, accept) {
  const spec = h("textarea", {
    rows: 4,
    required: true,
    spellcheck: false,
    name: "spec",
    placeholder,
  });
  let chosenFile = "";
  const chooser = h("input", {
    type: "file",
    accept,
    onchange: async () => {
      chosenFile = (await chooser.files[0]?.text()) ?? "";
      spec.required = !chosenFile;
    },
  });
  const holder = h("div");
  const list = async () => {
    const text = chosenFile || spec.value;
    const operations = await call("spec.operations", { spec: text }, { label: "Reading the spec" });
    // A table may take over the parameters of the spec's own URL.
    const values = /^\s*https?:\S+\s*$/i.test(text) ? await call("source.values", { source: text }) : [];
    fill(holder, pickOperations(profileName, text, operations, values));
  };
  return fill(
    holder,
    form("List operations", list, field("The spec's URL or text", spec, help), field("Or its file", chooser)),
  );
}

function pickOperations(profileName, spec, operations, values) {
  const switches = secretSwitches(values);
  const rows = operations.map(({ name, method, path, summary }) =>
    h(
      "label.operation",
      {},
      h("input", { type: "checkbox", value: name }),
      h("span.tag", {}, method),
      h("code", {}, path),
      h("small", {}, summary),
    ),
  );
  const filter = h("input", {
    type: "search",
    "aria-label": "Filter",
    placeholder: `Filter ${count(rows.length, "operation")}`,
    oninput: () => {
      for (const row of rows) row.hidden = !row.textContent.toLowerCase().includes(filter.value.toLowerCase());
    },
  });
  return form(
    "Create tables",
    async () => {
      const chosen = rows
        .map((row) => row.firstChild)
        .filter((box) => box.checked)
        .map((box) => box.value);
      if (!chosen.length) throw new Error("Tick at least one operation.");
      const profile = await profileName();
      const request = { profile, spec, operations: chosen, secrets: switches.chosen() };
      const files = await call("spec.create", request, { label: "Reading the spec" });
      // A spec's tables are not tried until the user has seen where they lead.
      for (const file of files) firstStep.set(profile, file, "wait");
      if (files.length === 1) openFile(profile, files[0]);
      else go("diagram", profile);
    },
    filter,
    h(".operations", {}, rows),
    values.length > 0 && [h("small", {}, SWITCH_HELP), switches.element],
  );
}
