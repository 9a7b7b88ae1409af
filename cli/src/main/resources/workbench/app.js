import { call, link } from "./api.js";
import { createScreen } from "./create.js";
import { deployScreen } from "./deploy.js";
import { diagramScreen } from "./diagram.js";
import { empty, fill, h, redraw, toast } from "./dom.js";
import { sampleScreen } from "./sample.js";
import { sidebar } from "./sidebar.js";
import { tableScreen } from "./table.js";

const screens = {
  new: createScreen,
  table: tableScreen,
  sample: sampleScreen,
  diagram: diagramScreen,
  deploy: deployScreen,
};
let leaving = new AbortController();
let shown;

async function show() {
  if (shown?.screen.mayLeave && !(await shown.screen.mayLeave())) {
    history.replaceState(null, "", shown.address);
    toast("A change is not saved yet. Wait for it, or cancel or discard it first.");
    return;
  }
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const route = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const screen = h(".screen");
  shown = { screen, address: location.hash };
  try {
    const profiles = await call("profiles");
    if (signal.aborted) return;
    const profile = profiles.find(({ name }) => name === route.profile);
    if (!screens[route.screen] || (!profile && route.screen !== "new")) {
      history.replaceState(null, "", link(profiles.length ? "diagram" : "new", profiles[0]?.name));
      show();
      return;
    }
    const side = document.getElementById("sidebar");
    const scroll = side.querySelector(".profiles")?.scrollTop;
    redraw(side, () => sidebar(profiles, route));
    side.querySelector(".profiles").scrollTop = scroll ?? 0;
    fill(document.getElementById("main"), screen);
    await screens[route.screen](screen, { profile, file: route.file, signal });
  } catch (error) {
    if (!signal.aborted) fill(document.getElementById("main"), empty("This cannot be shown", error.message));
  }
}

document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
addEventListener("hashchange", show);
show();
