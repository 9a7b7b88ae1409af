import { fill, h, input } from "./dom.js";

const RSD =
  /(?<comment><!--[\s\S]*?(?:-->|$))|(?<keyword><\/?[\w:]+|\/?>)|(?<attribute>[\w:]+(?==))|(?<text>"[^"]*"|'[^'\n]*')/g;
const SQL =
  /(?<comment>--.*)|(?<text>'[^']*')|(?<keyword>\b(?:select|from|where|and|or|not|as|in|is|null|like|between|case|when|then|else|end|cast|limit|true|false)\b)|(?<attribute>\b\d+(?:\.\d+)?)/gi;
const VALUE = /(\[[_a-z][^\]]*]|\{\{[^}]*}})/i;

/** The RSD and the SQL as text. They are saved when the user leaves them, or presses Ctrl+S or Ctrl+Enter. */
export function advanced(table) {
  const { text, version, settings, problems, parses } = table.view;
  const findings = (which) => problems.filter(({ editor }) => editor === which);
  // Text that is being typed, or that was not saved, is of the version that the typing began on.
  const unsaved = table.queue.failures.find(({ typed }) => typed !== undefined);
  const saveRsd = (typed) => {
    const base = table.drafts.base ?? table.view;
    table.drafts.base = undefined;
    table.edit({ kind: "text", typed, value: withLineEnds(typed, base.text), version: base.version });
  };
  const rsd = editor("RSD", unsaved?.typed ?? text, RSD, findings("rsd"), saveRsd);
  rsd.addEventListener("input", () => {
    table.drafts.base ??= { text, version: unsaved?.version ?? version };
  });
  return [
    rsd,
    parses &&
      editor(
        "SQL",
        settings.query ?? "",
        SQL,
        findings("sql"),
        (query) => table.edit({ kind: "settings", values: { query: query.trim() } }),
        "Optional SQL: SELECT id, total * 2 AS doubled FROM … WHERE …",
      ),
  ];
}

/** A text area has only line feeds. A line that the old text has too gets back the ending that it had there. */
function withLineEnds(typed, old) {
  const before = old.split(/(?<=\n)/);
  const lines = typed.split(/(?<=\n)/);
  const same = (i) => before.at(i)?.replace("\r\n", "\n") === lines.at(i);
  let head = 0;
  while (head < lines.length && same(head)) head++;
  let tail = 0;
  while (head + tail < Math.min(lines.length, before.length) && same(-1 - tail)) tail++;
  const middle = lines.slice(head, lines.length - tail).join("");
  return [
    ...before.slice(0, head),
    old.includes("\r\n") ? middle.replaceAll("\n", "\r\n") : middle,
    ...before.slice(before.length - tail),
  ].join("");
}

/** A text area whose own text is invisible, over a copy of it in colour. */
function editor(name, text, syntax, findings, save, placeholder = "") {
  const copy = h(".copy", { "aria-hidden": "true" });
  const area = input(name, text, save, { wrap: "off", placeholder }, "textarea");
  const paint = () =>
    fill(
      copy,
      colour(area.value, syntax).map((pieces, i) => {
        const finding = findings.find(({ line }) => line === i + 1);
        return h(
          `.row.${finding ? "wrong" : ""}`,
          { "data-line": i + 1 },
          pieces,
          finding && h("span.finding", {}, finding.message.replace(/^.*?line \d+: /, "")),
        );
      }),
    );
  area.addEventListener("input", paint);
  paint();
  const scroller = h(`.editor.${name.toLowerCase()}`, {}, h(".sheet", {}, copy, area));
  scroller.onscroll = () => positions.set(name, scroller.scrollTop);
  queueMicrotask(() => {
    paint();
    scroller.scrollTop = positions.get(name) ?? 0;
    if (!area.dataset.typing) copy.querySelector(".wrong")?.scrollIntoView({ block: "nearest" });
  });
  return scroller;
}

const positions = new Map();

/** The pieces of each line. */
function colour(text, syntax) {
  const lines = [[]];
  const add = (kind, piece) =>
    piece.split("\n").forEach((part, i) => {
      if (i > 0) lines.push([]);
      lines
        .at(-1)
        .push(
          kind
            ? h(
                `span.${kind}`,
                {},
                kind === "text" ? part.split(VALUE).map((bit, j) => (j % 2 ? h("b", {}, bit) : bit)) : part,
              )
            : part,
        );
    });
  let at = 0;
  for (const found of text.matchAll(syntax)) {
    add("", text.slice(at, found.index));
    add(
      Object.keys(found.groups).find((kind) => found.groups[kind]),
      found[0],
    );
    at = found.index + found[0].length;
  }
  add("", text.slice(at));
  return lines;
}
