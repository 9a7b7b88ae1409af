/** Makes an element from "tag.class". Children that are not elements become text, never markup. */
export function h(kind, properties = {}, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  fill(element, children);
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined) continue;
    if (name in element && name !== "list") element[name] = value;
    else element.setAttribute(name, value);
  }
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

let pressed = false;
for (const kind of ["pointerdown", "pointerup", "pointermove", "pointercancel"])
  addEventListener(
    kind,
    ({ buttons, target }) => {
      // An open list keeps the release to itself.
      pressed = buttons === 1 && !target.closest?.("select");
    },
    true,
  );

/** Waits for the end of a click, which is lost if its target is replaced between the press and the release. */
export async function handsOff() {
  while (pressed || (CSS.supports("selector(:open)") && document.querySelector("select:open")))
    await new Promise((resolve) => setTimeout(resolve, 20));
}

/** Draws a part anew, and leaves the focus, and what is being typed, where they were. */
export function redraw(element, draw) {
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  const { selectionStart, selectionEnd, value, dataset } = focused ?? {};
  const scroll = element.scrollTop;
  // A field that is taken away in the middle of typing must not be saved as it is then.
  if (focused) focused.onchange = null;
  fill(element, draw());
  element.scrollTop = scroll;
  const successor = dataset?.id && successorOf(focused, element);
  if (!successor) {
    if (dataset?.typing && focused.type !== "password") toast(`The field is gone, so this was not saved: ${value}`);
    return;
  }
  successor.focus({ preventScroll: true });
  if (dataset.typing) {
    successor.value = value;
    successor.dataset.typing = "true";
    successor.onblur = () => successor.dataset.typing && successor.onchange?.({ target: successor });
  }
  if (selectionStart != null) successor.setSelectionRange(selectionStart, selectionEnd);
}

/** A field whose id is only its place in a list has `marks` too, by any of which it is known again. */
function successorOf({ dataset, marks }, within) {
  if (!marks) return within.querySelector(`[data-id="${CSS.escape(dataset.id)}"]`);
  const all = [...within.querySelectorAll("[data-id]")];
  return marks.map((mark) => all.find((field) => field.marks?.includes(mark))).find(Boolean);
}

/** A text field that reports its value when the user leaves it or presses Enter. */
export function input(id, value, onValue, properties = {}, tag = "input") {
  return h(tag, {
    "data-id": id,
    "aria-label": id,
    spellcheck: false,
    autocomplete: "off",
    value: value ?? "",
    oninput: ({ target }) => {
      target.dataset.typing = "true";
    },
    onchange: ({ target }) => {
      if (!target.dataset.typing) return;
      delete target.dataset.typing;
      onValue(target.value);
    },
    // The browser sees no change in text that was typed before a redraw.
    onkeydown: (event) => {
      if (event.key === "Enter" && !event.isComposing && tag === "input") event.target.onchange?.(event);
    },
    ...properties,
  });
}

/** Options are values, or pairs of a value and its label. A value that is not among them is added. */
export function select(id, value, options, onValue) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  const known = pairs.find(([own]) => own.toLowerCase() === value.toLowerCase());
  return h(
    "select",
    { "data-id": id, "aria-label": id, value: known?.[0] ?? value, onchange: ({ target }) => onValue(target.value) },
    [...pairs, ...(known ? [] : [[value, value]])].map(([own, label]) => h("option", { value: own }, label)),
  );
}

export const button = (label, onclick, kind = "", properties = {}) =>
  h(`button.${kind}`, { type: "button", "data-id": label, onclick, ...properties }, label);

export const field = (label, control, help) =>
  h("label.field", {}, h("span", {}, label), control, help && h("small", {}, withCode(help)));

const withCode = (text) =>
  text
    .replace(/\[([^\]]+)]\([^)]*\)/g, "$1")
    .split("`")
    .map((part, i) => (i % 2 ? h("code", {}, part) : part));

export const notice = (kind, ...content) =>
  h(`.notice.${kind}`, { role: kind === "bad" ? "alert" : undefined }, content);

export const empty = (title, text, ...more) => h(".empty", {}, h("strong", {}, title), h("p", {}, text), more);

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export function tabs(label, names, current, onChoice) {
  const move = (event) => {
    const step = { ArrowRight: 1, ArrowLeft: names.length - 1 }[event.key];
    if (!step) return;
    const next = (names.indexOf(current) + step) % names.length;
    event.currentTarget.children[next].focus();
    onChoice(names[next]);
  };
  return h(
    ".tabs",
    { role: "tablist", "aria-label": label, onkeydown: move },
    names.map((name) =>
      button(name, () => onChoice(name), "", {
        role: "tab",
        "aria-selected": name === current,
        tabIndex: name === current ? 0 : -1,
      }),
    ),
  );
}

let toastTimer;

export function toast(message) {
  const element = fill(document.getElementById("toast"), message);
  element.classList.add("shown");
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.classList.remove("shown"), 3000 + 40 * message.length);
}

/** Runs an action, and while it does keeps a button from starting another and shows a failure beside it. */
export async function attempt(trigger, errors, action) {
  trigger.disabled = true;
  fill(errors);
  try {
    await action();
  } catch (error) {
    fill(errors, notice("bad", error.message));
  } finally {
    trigger.disabled = false;
  }
}

/** Asks for a name, or with none given for a confirmation. The dialog stays open until the action has succeeded. */
export function ask({ title, text, name, verb, danger }, action) {
  const entry =
    name === undefined ? null : h("input", { value: name, required: true, "aria-label": "Name", spellcheck: false });
  const errors = h("div");
  const confirm = h(`button.${danger ? "danger" : "primary"}`, { "data-id": "confirm" }, verb);
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(confirm, errors, async () => {
      await action(entry?.value.trim());
      dialog.close();
    });
  };
  const dialog = h(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    h(
      "form",
      { onsubmit },
      h("h2", {}, title),
      text && h("p", {}, text),
      entry,
      errors,
      h(
        ".actions",
        {},
        button("Cancel", () => dialog.close()),
        confirm,
      ),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  entry?.setSelectionRange(0, name.replace(/\.\w+$/, "").length);
}
