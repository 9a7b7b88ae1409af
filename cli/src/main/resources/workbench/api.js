import { showWait } from "./activity.js";
import { handsOff } from "./dom.js";

const token = new URLSearchParams(location.search).get("token");

const post = (path, body, { id = "", signal } = {}) =>
  fetch(`/api/${path}`, { method: "POST", headers: { "X-Rowtap-Token": token, "X-Rowtap-Request": id }, body, signal });

/** A request that takes a while is shown with its progress, and can be cancelled there or by the signal. */
async function send(path, body, { label = "Working", signal, cancellable = true } = {}) {
  const id = crypto.randomUUID();
  const ask = (action) => post(action, JSON.stringify({ id })).then((reply) => reply.json(), String);
  const cancelled = new AbortController();
  const cancel = () => {
    cancelled.abort();
    ask("cancel");
  };
  signal?.addEventListener("abort", cancel);
  if (signal?.aborted) cancelled.abort();
  const hide = showWait(label, () => ask("progress"), cancellable && cancel);
  try {
    const reply = await post(path, body, { id, signal: cancelled.signal }).catch(() => {
      throw cancelled.signal.aborted
        ? Object.assign(new Error("Cancelled."), { cancelled: true })
        : new Error("The workbench has stopped. Start rowtap ui again, and open the address that it prints.");
    });
    if (reply.status === 403) throw new Error(await reply.text());
    const result = await reply.json();
    // Every answer leads to drawing.
    await handsOff();
    if (!reply.ok) throw new Error(result.error);
    return result;
  } finally {
    signal?.removeEventListener("abort", cancel);
    hide();
  }
}

export const call = (action, request = {}, options = {}) => send(action, JSON.stringify(request), options);

export const upload = (profile, file) =>
  send(`upload?${new URLSearchParams({ profile, file: file.name })}`, file, { label: `Copying ${file.name}` });

/** The page's address: a screen, and the profile and file that it shows. */
export const link = (screen, profile = "", file = "") => `#${new URLSearchParams({ screen, profile, file })}`;

export function go(screen, profile, file) {
  history.pushState(null, "", link(screen, profile, file));
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export const isTable = (file) => /\.rsd$/i.test(file);

export const isScript = (file) => /\.rs[dbt]$/i.test(file);

export const openFile = (profile, file) => go(isScript(file) ? "table" : "sample", profile, file);

/** What a table's screen does first: "detect" its columns, or "wait" until the user has seen where it leads. */
export const firstStep = {
  set: (profile, file, step) => sessionStorage.setItem(`first ${profile}/${file}`, step),
  get: (profile, file) => sessionStorage.getItem(`first ${profile}/${file}`),
  clear: (profile, file) => sessionStorage.removeItem(`first ${profile}/${file}`),
};

export function openNewTable(profile, file) {
  firstStep.set(profile, file, "detect");
  openFile(profile, file);
}
