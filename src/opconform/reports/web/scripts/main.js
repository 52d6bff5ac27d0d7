// The page's frame: tabs, filters and theme, and the view that the address asks for.

/** @import { Address, Child, FilterName } from "./types.js" */

import { accuracyView, errorView } from "./accuracy.js";
import { address, amend, FILTERS, link, only } from "./address.js";
import { caseView } from "./case.js";
import { casesView } from "./cases.js";
import { coverageView } from "./coverage.js";
import { run } from "./data.js";
import { fill, h } from "./dom.js";
import { environmentView } from "./environment.js";
import { findingView } from "./finding.js";
import { onKey } from "./keys.js";
import { matrixView } from "./matrix.js";
import { overviewView } from "./overview.js";
import { portabilityView } from "./portability.js";
import { required } from "./required.js";

/**
 * @typedef {object} View
 * @property {(at: Address) => Child | Promise<Child>} show
 * @property {string | false} [title] of its tab, if it has one
 * @property {string} [under] the view whose tab is marked while this one is shown
 * @property {FilterName[]} [filters]
 */

/** @type {FilterName[]} */
const ALL_BUT_OUTCOME = ["q", "backend", "op", "dtype"];
const hasCoverage = Object.keys(run.header.coverage).length > 0;

/** @type {Record<string, View>} */
const VIEWS = {
  overview: { show: overviewView, title: "Findings", filters: ALL_BUT_OUTCOME },
  matrix: { show: matrixView, title: "Matrix", filters: FILTERS },
  cases: { show: casesView, title: "Cases", filters: FILTERS },
  portability: { show: portabilityView, title: "Portability", filters: ["q", "op"] },
  accuracy: { show: accuracyView, title: run.accuracy.length > 0 && "Accuracy", filters: ALL_BUT_OUTCOME },
  coverage: { show: coverageView, title: hasCoverage && "Coverage", filters: ["q"] },
  environment: { show: environmentView, title: "Environment" },
  finding: { show: findingView, under: "overview" },
  case: { show: caseView, under: "cases" },
  error: { show: errorView, under: "accuracy" },
};

const frameTop = required(document.getElementById("top"));
const filterForm = required(document.getElementById("filters"));
const mainArea = required(document.getElementById("main"));

/**
 * @param {FilterName} name
 * @param {string[]} values
 */
function filterChoice(name, values) {
  const options = values.map((value) => h("option", { value }, value));
  return h("select", { name, "aria-label": name }, new Option(`Any ${name}`, ""), options);
}

function clearFilters() {
  amend(only({}, [...FILTERS, "page"]));
  show();
}

const backendNames = run.backends.map(({ backend }) => backend);
const filterControls = {
  q: h("input", {
    name: "q",
    type: "search",
    placeholder: "Search (press /)",
    "aria-label": "Search",
    autocomplete: "off",
  }),
  backend: filterChoice("backend", backendNames),
  op: filterChoice("op", run.ops),
  dtype: filterChoice("dtype", run.dtypes),
  outcome: filterChoice("outcome", ["fail", ...run.stateNames.filter((state) => state !== "none")]),
};
const clearButton = h("button", { type: "button", name: "clear", onclick: clearFilters }, "Clear");

/**
 * @param {Address} at
 * @param {FilterName[]} offered
 */
function showFilters(at, offered = []) {
  filterForm.hidden = !offered.length;
  for (const name of FILTERS) {
    const [control, value] = [filterControls[name], at[name] ?? ""];
    control.hidden = !offered.includes(name);
    control.classList.toggle("set", Boolean(value));
    if (control.value !== value) control.value = value;
  }
  clearButton.hidden = !offered.some((name) => at[name]);
}

function themeButton() {
  const chosen = document.documentElement.dataset.theme;
  const other = (chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches) ? "light" : "dark";
  async function switchTheme() {
    amend({ theme: other });
    await show();
    frameTop.querySelector("button")?.focus();
  }
  return h("button", { type: "button", onclick: switchTheme }, other === "dark" ? "Dark" : "Light");
}

/**
 * @param {Address} at
 * @param {string} current the view whose tab is marked
 */
function showTop(at, current) {
  const tabs = Object.entries(VIEWS).map(
    ([name, { title, filters = [] }]) =>
      title && h("a", { href: link(name, only(at, filters)), "aria-current": name === current && "page" }, title),
  );
  fill(frameTop, h("a", { class: "brand", href: link("overview") }, "opconform"), h("nav", {}, tabs), themeButton());
}

async function show() {
  const [at, asked] = [address(), location.hash];
  const name = at.view && Object.hasOwn(VIEWS, at.view) ? at.view : "overview";
  const view = required(VIEWS[name]);
  document.documentElement.dataset.theme = at.theme === "light" || at.theme === "dark" ? at.theme : "";
  const content = await view.show(at);
  if (location.hash !== asked) return; // the reader has moved on while a chunk was unpacked
  showTop(at, view.under ?? name);
  showFilters(at, view.filters);
  fill(mainArea, content);
  mainArea.dataset.view = name;
  document.title = `${mainArea.querySelector("h1")?.textContent ?? "Not found"} · opconform`;
}

fill(filterForm, Object.values(filterControls), clearButton);
filterForm.addEventListener("submit", (event) => event.preventDefault());
for (const control of Object.values(filterControls)) {
  control.addEventListener("input", () => {
    amend({ [control.name]: control.value, page: undefined });
    show();
  });
}
addEventListener("keydown", onKey);

/** @type {Map<string, number>} By address, so that going back returns to where the reader was. */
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
