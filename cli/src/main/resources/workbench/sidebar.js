import { call, go, isScript, isTable, link, openFile } from "./api.js";
import { ask, button, h } from "./dom.js";

export function sidebar(profiles, route) {
  const createProfile = () =>
    ask(
      {
        title: "New profile",
        text: "A profile is a folder of tables, and becomes one connector.",
        name: "",
        verb: "Create",
      },
      async (name) => go("new", await call("profile.create", { name })),
    );
  return [
    h(".brand", {}, h("img", { src: "/icon.svg", alt: "" }), "Rowtap"),
    h(
      ".profiles",
      {},
      profiles.map((profile) =>
        profile.name === route.profile
          ? opened(profile, route)
          : h(
              "a.profile",
              { href: link("diagram", profile.name), "data-id": link("diagram", profile.name) },
              profile.title,
            ),
      ),
    ),
    h(
      ".foot",
      {},
      button("New profile", createProfile),
      button("◐", switchTheme, "quiet", { "aria-label": "Switch between light and dark", title: "Light or dark" }),
    ),
  ];
}

function opened(profile, route) {
  const entry = (label, screen, file = "", kind = "") =>
    h(
      `a.${kind}`,
      {
        href: link(screen, profile.name, file),
        "data-id": link(screen, profile.name, file),
        "aria-current": route.screen === screen && route.file === file ? "page" : undefined,
        title: file,
      },
      label,
    );
  const others = profile.files.filter((file) => !isTable(file));
  return h(
    ".opened",
    {},
    entry(profile.title, "diagram", "", "profile"),
    profile.files.filter(isTable).map((file) => entry(file.slice(0, -4), "table", file, "table")),
    others.map((file) => entry(file, isScript(file) ? "table" : "sample", file, "file")),
    entry("New table", "new", "", "add"),
    entry("Deploy", "deploy", "", "ship"),
  );
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
  localStorage.setItem("theme", dataset.theme);
}

export function fileActions(profile, file) {
  const request = { profile: profile.name, file };
  const rename = () =>
    ask(
      {
        title: `Rename ${file}`,
        text: isTable(file) && "A table's topic and offsets go by its name.",
        name: file,
        verb: "Rename",
      },
      async (name) => openFile(profile.name, await call("file.rename", { ...request, name })),
    );
  const remove = async () => {
    // If this fails, so will the deletion, and the dialog says why.
    const dependants = await call("file.dependants", request).catch(() => []);
    const warning = dependants.length ? ` These tables need it and will fail: ${dependants.join(", ")}.` : "";
    ask(
      { title: `Delete ${file}?`, text: `The file is deleted from the disk.${warning}`, verb: "Delete", danger: true },
      async () => {
        await call("file.delete", request);
        go("diagram", profile.name);
      },
    );
  };
  return [button("Rename", rename, "quiet"), button("Delete", remove, "quiet")];
}

export function profileActions({ name: profile, files }) {
  const rename = () =>
    ask({ title: `Rename ${profile}`, name: profile, verb: "Rename" }, async (name) =>
      go("diagram", await call("profile.rename", { profile, name })),
    );
  const remove = () =>
    ask(
      {
        title: `Delete ${profile}?`,
        text: `The folder is deleted from the disk${files.length ? `, with ${files.join(", ")}` : ""}.`,
        verb: "Delete",
        danger: true,
      },
      async () => {
        await call("profile.delete", { profile });
        go("");
      },
    );
  return profile === "." ? [] : [button("Rename", rename, "quiet"), button("Delete", remove, "quiet")];
}
