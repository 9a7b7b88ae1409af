import { button, count, empty, fill, h } from "./dom.js";

const isList = (node) => node.kind === "array";
const hasParts = (node) => isList(node) || node.kind === "object";

/**
 * A response as a collapsible tree, with the keys of a file manager's. Only open nodes are drawn.
 * The state lets it be drawn again as it was.
 */
export function responseTree(root, { state = {}, roles = {}, onChoice = () => {} } = {}) {
  state.open ??= {};
  const tree = h(".tree", { role: "tree", "aria-label": "Response", "data-id": "tree", tabIndex: 0, onkeydown: press });
  let lines = [];

  function flatten(node, id, steps, isFirst, parents) {
    const open = node.children.length > 0 && (state.open[id] ?? (isFirst && steps.length < 4));
    const seen = new Set();
    const children = (open ? node.children : []).flatMap((child, i) => {
      const first = isList(node) ? i === 0 : !seen.has(child.step);
      seen.add(child.step);
      return flatten(child, `${id}-${i}`, [...steps, child.step], first, [...parents, node]);
    });
    const rest =
      open && node.size > node.children.length
        ? [{ steps: [...steps, ""], more: node.size - node.children.length }]
        : [];
    return [{ node, id, steps, open, parents }, ...children, ...rest];
  }

  function drawLine(line) {
    const { node, id, steps, open, more } = line;
    const element = more
      ? h(".line.more", {}, `${more.toLocaleString("en")} more`)
      : h(
          ".line",
          {
            id,
            role: "treeitem",
            "aria-level": steps.length + 1,
            "aria-selected": id === state.chosen,
            "aria-expanded": node.children.length ? open : undefined,
            "data-place": node.place,
            onclick: () => choose(line),
            ondblclick: () => toggle(line),
          },
          h("span.twisty", { onclick: () => toggle(line) }),
          h("span.name", {}, typeof node.step === "number" ? `[${node.step}]` : node.step || "response"),
          hasParts(node)
            ? h("span.size", {}, count(node.size, isList(node) ? "element" : "member"))
            : h(`span.value.${node.kind}`, {}, node.value),
          typeof node.step !== "number" &&
            (roles[node.place] ?? []).map((role) => h(`span.tag.${role.split(" ")[0]}`, {}, role)),
        );
    element.style.setProperty("--depth", steps.length);
    return element;
  }

  function draw() {
    lines = flatten(root, "node", [], true, []);
    fill(tree, lines.map(drawLine));
    tree.setAttribute("aria-activedescendant", state.chosen ?? "");
    onChoice(lines.find(({ id }) => id && id === state.chosen));
  }

  function choose(line) {
    if (state.chosen === line.id) return;
    state.chosen = line.id;
    draw();
    document.getElementById(line.id).scrollIntoView({ block: "nearest" });
  }

  function toggle(line, open = !line.open) {
    state.open[line.id] = open;
    draw();
  }

  function press(event) {
    const nodes = lines.filter(({ node }) => node);
    const at = nodes.findIndex(({ id }) => id === state.chosen);
    const line = nodes[Math.max(at, 0)];
    const action = {
      ArrowDown: () => choose(nodes[Math.min(at + 1, nodes.length - 1)]),
      ArrowUp: () => choose(nodes[Math.max(at - 1, 0)]),
      ArrowRight: () => toggle(line, true),
      ArrowLeft: () =>
        line.open ? toggle(line, false) : choose(nodes.find(({ id }) => id === line.id.replace(/-\d+$/, ""))),
      Enter: () => toggle(line),
    }[event.key];
    if (action && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      action();
    }
  }

  draw();
  return tree;
}

function pick(table, role, { node, steps, parents }) {
  if (role === "rows") return table.propose({ kind: "pick rows", steps }, "Finding the columns");
  if (role !== "next") return table.edit({ kind: "pick", role, steps, type: node.type });
  const siblings = Object.fromEntries((parents.at(-1)?.children ?? []).map(({ step, value }) => [step, value]));
  const listed = parents.some((parent) => isList(parent) && parent.size > 1);
  return table.edit({ kind: "next page", steps, value: node.value, siblings, listed });
}

/** Gives a function that draws the tree with the buttons that give its chosen node a role in the table. */
export function rolePicker(table) {
  const state = {};
  const ROLES = [
    ["rows", "Repeating element", "r"],
    ["column", "Column", "c"],
    ["key", "Key", "k"],
    ["mark", "Mark", "m"],
    ["next", "Next page", "n"],
  ];
  return (root) => {
    if (!root)
      return empty(
        "No response yet",
        "Once the source answers, click a value here to make it a column, the key, the mark or the next page.",
      );
    const bar = h(".roles", { role: "toolbar", "aria-label": "Use the chosen node as" });
    const onChoice = (line) =>
      fill(
        bar,
        ROLES.map(([role, label, key]) => {
          const held = table.view.roles[line?.node.place] ?? [];
          const fits =
            line && (role === "column" || (role === "rows" ? line.node.children.length > 0 : !hasParts(line.node)));
          return button(label, () => pick(table, role, line), "", {
            disabled: !fits,
            title: line ? `Key: ${key}` : "Choose a node first",
            "data-key": key,
            "aria-pressed": held.some((own) => own.startsWith(role) || (role === "column" && own === "key")),
          });
        }),
      );
    const tree = responseTree(root, { state, roles: table.view.roles, onChoice });
    const scroller = h(
      ".scroll",
      {
        onscroll: () => {
          state.scroll = scroller.scrollTop;
        },
        onkeydown: (event) =>
          !event.ctrlKey &&
          !event.metaKey &&
          [...bar.children].find(({ dataset }) => dataset.key === event.key)?.click(),
      },
      tree,
    );
    queueMicrotask(() => {
      scroller.scrollTop = state.scroll ?? 0;
    });
    return [bar, scroller];
  };
}
