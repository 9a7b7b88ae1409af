import { button, fill, h } from "./dom.js";

const TICK_MS = 600;

/** Shows a request once it has taken a moment, with its time, its progress and Cancel. Gives what hides it. */
export function showWait(label, progress, cancel) {
  const start = Date.now();
  const text = h("span");
  const line = h(".wait", {}, h("progress", { "aria-label": label }), text, cancel && button("Cancel", cancel));
  const timer = setInterval(async () => {
    if (!line.isConnected) document.getElementById("activity").append(line);
    const seconds = Math.round((Date.now() - start) / 1000);
    fill(text, `${label}, ${seconds} s `, h("small", {}, await progress()));
  }, TICK_MS);
  return () => {
    clearInterval(timer);
    line.remove();
  };
}
