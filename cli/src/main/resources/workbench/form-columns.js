import { control, remove, section } from "./controls.js";
import { ask, button, empty, field, h, input, select } from "./dom.js";

const TYPES = ["string", "long", "double", "decimal", "boolean", "date", "time", "datetime"];
const MODELS = [
  ["Document", "Document: lists as text"],
  ["FlattenedDocuments", "Flattened: lists joined"],
  ["Relational", "Relational: a topic a list"],
];
const HIDDEN = { "exclude.columns": "Dropped", "hash.columns": "Hashed", "hash.key": "Key of the hash" };
export const FORMAT = {
  format: "Format",
  charset: "Charset",
  sheet: "Sheet",
  delimiter: "Delimiter",
  "header.line": "Header's line",
  "date.order": "Order of dates",
};

export const columnKeys = () => ["data.model", "repeat.element", ...Object.keys({ ...HIDDEN, ...FORMAT })];

export function columnsForm(table) {
  const { settings, columns } = table.view;
  const finding = "Finding the columns";
  const chooseModel = (value) => table.propose({ kind: "model", value }, finding);
  const add = () =>
    ask(
      {
        title: "Add a column",
        text: "Its path in a row, such as customer/name; or {parent.id}, {loop} or {file.name}.",
        name: "",
        verb: "Add",
      },
      (value) => table.edit({ kind: "add column", name: "", value }),
    );
  return [
    h(
      ".fields.two",
      {},
      field("Data model", select("data.model", settings["data.model"] ?? "Document", MODELS, chooseModel)),
      field(
        "Repeating element",
        control(table, "repeat.element", {
          placeholder: "detected",
          save: (value) => table.propose({ kind: "rows", value }, finding),
        }),
      ),
    ),
    columns.length
      ? h(
          "table.columns",
          {},
          h(
            "thead",
            {},
            h(
              "tr",
              {},
              ["Name", "Type", "Path", "Key", "Mark", ""].map((title) => h("th", {}, title)),
            ),
          ),
          h(
            "tbody",
            {},
            columns.map((column, index) => row(table, column, index + 1)),
          ),
        )
      : empty(
          "Columns are inferred at run time",
          "Detect them to fix their names and types, or pick them in the response.",
        ),
    h(
      ".buttons",
      {},
      button("Detect columns", () => table.propose({ kind: "detect" }, finding), "", {
        title: "Adds the columns that the response has and the table lacks",
      }),
      button("Add column", add),
    ),
    section(
      table,
      "Dropped and hashed columns",
      HIDDEN,
      "Names with commas between them. Their values never reach Kafka.",
    ),
    section(table, "Format", FORMAT, "Needed only where what Rowtap finds by itself is wrong."),
  ];
}

function row(table, { name, type, path, key }, number) {
  // A second edit may be made before the first is saved, and must then name the column as that leaves it.
  const column = { name, path };
  const change = (part) => (value) => {
    table.edit({ kind: "column", column: { ...column }, parts: { [part]: value } });
    if (part in column) column[part] = value.trim();
  };
  const box = (role, checked) =>
    h("input", {
      type: "checkbox",
      checked,
      onchange: ({ target }) => change(role)(target.checked),
      "aria-label": `${name} is the ${role}`,
      "data-id": `${role} of column ${number}`,
    });
  // An edit changes the name or the path, so the other still tells which column a field is of.
  const marked = (cell, place) => {
    [cell].flat()[0].marks = [[name, path], [null, path], [name]].map((parts) => JSON.stringify([place, ...parts]));
    return h("td", {}, cell);
  };
  const mistyped = table.view.unknownTypes.includes(type);
  return h(
    "tr",
    {},
    [
      input(`name of column ${number}`, name, change("name")),
      [
        select(`type of column ${number}`, type, TYPES, change("type")),
        mistyped && h("small.wrong", {}, "No such type: read as string"),
      ],
      input(`path of column ${number}`, path, change("path"), { className: "mono" }),
      box("key", key),
      box("mark", table.view.settings["incremental.column"]?.toLowerCase() === name.toLowerCase()),
      remove(name, () => table.edit({ kind: "remove column", column: { ...column } })),
    ].map(marked),
  );
}
