import { call } from "./api.js";
import { askForSecrets, dismiss } from "./secrets.js";

const WATCH_MS = 1500;

/**
 * Saves a table's edits one after the other, each on the version of the file that the user saw, and notices changes that
 * are made elsewhere. `onChange` is told whether the table may now read other rows.
 */
export function editQueue(table, signal, onChange) {
  const request = { profile: table.profile.name, file: table.file };
  let last = Promise.resolve();
  let waiting = 0;
  let outsideChanges = 0;
  const proposals = new Map();
  const queue = {
    /** The texts before each edit of ours since the last from elsewhere. */
    history: [],
    /** The edits that were not saved, each with its reason. */
    failures: [],
    changedOutside: false,
    edit,
    propose,
    undo,
    settled: () => last,
    /** Detecting columns is left out, as it loses nothing that the user has typed or chosen. */
    hasUnsaved: () =>
      waiting > 0 ||
      queue.failures.some(({ again }) => again) ||
      [...proposals.keys()].some((kind) => kind !== "detect"),
    /** Why the file cannot be read any more, if that is so. */
    unreadable: "",
    forget(failure) {
      queue.failures = queue.failures.filter((other) => other !== failure);
      onChange(false);
    },
  };

  function enqueue(work) {
    waiting++;
    last = last.then(work).finally(() => waiting--);
    return last;
  }

  /** @param secrets the values that are to be secrets; without them the user is asked about any that look so */
  function edit(change, secrets) {
    const seen = outsideChanges;
    return enqueue(() => save(change, change.version ?? (seen === outsideChanges ? table.view.version : ""), secrets));
  }

  async function save(change, version, secrets, undoing = false) {
    const before = table.view.text;
    try {
      const answer = await call(
        "table.edit",
        { ...request, version, edit: change, secrets },
        { label: "Saving", cancellable: false },
      );
      if (answer.ask) {
        const chosen = await askForSecrets(answer.ask);
        if (!chosen) throw new Error("You have yet to say which of its values are secrets.");
        dismiss(
          table,
          answer.ask.filter((value) => !chosen.includes(value)),
        );
        return await save(change, version, chosen);
      }
      table.view = answer;
      queue.changedOutside = false;
      // Going back past this would write the secret into the file again.
      if (secrets?.length && change.kind === "nothing") queue.history = [];
      else if (undoing) queue.history.pop();
      else if (answer.text !== before) queue.history.push(before);
      if (change.kind === "text") queue.failures = queue.failures.filter(({ typed }) => typed === undefined);
      onChange(true);
    } catch (error) {
      await refresh();
      if (undoing) fail(`Nothing was undone. ${error.message}`);
      else {
        if (change.typed !== undefined) queue.failures = queue.failures.filter(({ typed }) => typed === undefined);
        const again = () => edit({ ...change, version: undefined }, secrets);
        fail(`${describe(change)} is not saved. ${error.message}`, again, change);
      }
    }
  }

  function fail(message, again, { typed, version } = {}) {
    queue.failures.push({ message, again, typed, version });
    onChange(false);
  }

  /**
   * For an edit that asks the source. Others go on meanwhile, and it is then worked out anew. A later one of its kind
   * takes its place.
   */
  async function propose(change, label, onError = (error) => fail(error.message, () => propose(change, label))) {
    const kind = change.kind.replace("pick ", "");
    const own = new AbortController();
    proposals.get(kind)?.abort();
    proposals.set(kind, own);
    const options = { label, signal: AbortSignal.any([signal, own.signal]) };
    try {
      for (let done = false; !done; ) {
        await last;
        const { version, text } = await call("table.propose", { ...request, edit: change }, options);
        await enqueue(async () => {
          await refresh();
          done = own.signal.aborted || version === table.view.version;
          if (done && !own.signal.aborted) await save({ kind: "text", value: text }, version, []);
        });
      }
    } catch (error) {
      if (!error.cancelled) onError(error);
      else if (!own.signal.aborted) onChange(false);
    } finally {
      if (proposals.get(kind) === own) proposals.delete(kind);
    }
  }

  function undo() {
    return enqueue(
      () => queue.history.length && save({ kind: "text", value: queue.history.at(-1) }, table.view.version, [], true),
    );
  }

  /** Takes over a change from elsewhere. Undo cannot go back past one without erasing it. */
  async function refresh() {
    const { version = table.view.version, message = "" } = await call("file.version", request).then(
      (version) => ({ version }),
      (error) => error,
    );
    if (signal.aborted) return;
    if (message !== queue.unreadable) {
      queue.unreadable = message;
      onChange(false);
    }
    if (version === table.view.version) return;
    table.view = await call("table.open", request).catch(() => table.view);
    outsideChanges++;
    queue.history = [];
    queue.changedOutside = true;
    onChange(true);
  }

  const watch = setInterval(() => {
    if (!waiting) last = last.then(refresh);
  }, WATCH_MS);
  signal.addEventListener("abort", () => clearInterval(watch));
  return queue;
}

/** Says what was typed, so that it is not lost, unless that is a secret. */
function describe({ kind, values, parts, name, value, isSecret }) {
  const typed = values ?? parts ?? (kind === "input" || kind === "add column" ? { [name]: value } : {});
  const pairs = Object.entries(isSecret ? {} : typed).map(([key, text]) => `${key} = ${text}`);
  return kind === "text" ? "The RSD's text" : pairs.length === 1 ? pairs[0] : "The last change";
}
