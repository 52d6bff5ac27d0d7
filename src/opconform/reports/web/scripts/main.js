// The page's frame: tabs, filters and theme, and the view that the address asks for.

import { accuracyView, errorView } from "./accuracy.js";
import { FILTERS, address, amend, link, only } from "./address.js";
import { caseView } from "./case.js";
import { casesView } from "./cases.js";
import { coverageView } from "./coverage.js";
import { run, usable } from "./data.js";
import { fill, h } from "./dom.js";
import { environmentView } from "./environment.js";
import { findingView } from "./finding.js";
import { onKey } from "./keys.js";
import { matrixView } from "./matrix.js";
import { overviewView } from "./overview.js";
import { portabilityView } from "./portability.js";

// A view with a title has a tab, and the others lie under one.
const VIEWS = new Map(
  Object.entries({
    overview: { show: overviewView, title: "Findings", filters: ["q", "backend", "op", "dtype"] },
    matrix: { show: matrixView, title: "Matrix", filters: FILTERS },
    cases: { show: casesView, title: "Cases", filters: FILTERS },
    portability: { show: portabilityView, title: "Portability", filters: ["q", "op"] },
    accuracy: { show: accuracyView, title: run.accuracy.length > 0 && "Accuracy", filters: ["q", "backend", "op", "dtype"] },
    coverage: { show: coverageView, title: Object.keys(run.header.coverage).length > 0 && "Coverage", filters: ["q"] },
    environment: { show: environmentView, title: "Environment" },
    finding: { show: findingView, under: "overview" },
    case: { show: caseView, under: "cases" },
    error: { show: errorView, under: "accuracy" },
  }),
);

const [frameTop, filterForm, mainArea] = ["top", "filters", "main"].map((id) => document.getElementById(id));

function filterControls() {
  const choice = (name, values) =>
    h("select", { name, "aria-label": name }, new Option(`Any ${name}`, ""), values.map((value) => h("option", { value }, value)));
  const outcomes = new Set(["fail", ...run.stateNames.filter((state) => state !== "none")]);
  function clear() {
    amend(only({}, [...FILTERS, "page"]));
    show();
  }
  return [
    h("input", { name: "q", type: "search", placeholder: "Search (press /)", "aria-label": "Search", autocomplete: "off" }),
    choice("backend", usable.map((backend) => backend.backend)),
    choice("op", run.ops),
    choice("dtype", run.dtypes),
    choice("outcome", [...outcomes]),
    h("button", { type: "button", name: "clear", onclick: clear }, "Clear"),
  ];
}

function showFilters(at, offered = []) {
  filterForm.hidden = !offered.length;
  for (const name of FILTERS) {
    const control = filterForm.elements[name];
    control.hidden = !offered.includes(name);
    control.classList.toggle("set", Boolean(at[name]));
    if (control.value !== (at[name] ?? "")) control.value = at[name] ?? "";
  }
  filterForm.elements.clear.hidden = !offered.some((name) => at[name]);
}

function themeButton() {
  const chosen = document.documentElement.dataset.theme;
  const other = (chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches) ? "light" : "dark";
  async function switchTheme() {
    amend({ theme: other });
    await show();
    frameTop.querySelector("button").focus();
  }
  return h("button", { type: "button", onclick: switchTheme }, other === "dark" ? "Dark" : "Light");
}

function showTop(at, current) {
  const tab = ([name, { title, filters = [] }]) =>
    title && h("a", { href: link(name, only(at, filters)), "aria-current": name === current && "page" }, title);
  fill(frameTop, h("a", { class: "brand", href: link("overview") }, "opconform"), h("nav", {}, [...VIEWS].map(tab)), themeButton());
}

async function show() {
  const [at, asked] = [address(), location.hash];
  const name = VIEWS.has(at.view) ? at.view : "overview";
  const view = VIEWS.get(name);
  document.documentElement.dataset.theme = ["light", "dark"].includes(at.theme) ? at.theme : "";
  const content = await view.show(at);
  if (location.hash !== asked) return; // the reader has moved on while a chunk was unpacked
  showTop(at, view.under ?? name);
  showFilters(at, view.filters);
  fill(mainArea, content);
  mainArea.dataset.view = name;
  document.title = `${mainArea.querySelector("h1")?.textContent ?? "Not found"} · opconform`;
}

fill(filterForm, filterControls());
filterForm.addEventListener("submit", (event) => event.preventDefault());
filterForm.addEventListener("input", ({ target }) => {
  amend({ [target.name]: target.value, page: null });
  show();
});
addEventListener("keydown", onKey);

// Going back returns to where the reader was.
const scrollPositions = new Map();
addEventListener("hashchange", async ({ newURL }) => {
  await show();
  scrollTo(0, history.state?.visited ? (scrollPositions.get(newURL) ?? 0) : 0);
  history.replaceState({ visited: true }, "");
  mainArea.focus({ preventScroll: true });
});
addEventListener("click", () => scrollPositions.set(location.href, scrollY), { capture: true });
history.scrollRestoration = "manual";
history.replaceState({ visited: true }, "");
await show();
