// The page's frame: tabs, filters and theme, and the view that the address asks for.

/** @import { Address, Child, FilterName } from "./types.js" */

import { accuracyView, errorView } from "./accuracy.js";
import { address, advance, amend, FILTERS, link, only } from "./address.js";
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
import { lastPlace, rememberPlace, returnTo } from "./places.js";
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
const USUAL_FILTERS = ["q", "backend", "op", "dtype"];
const hasCoverage = Object.keys(run.header.coverage).length > 0;

/** @type {Record<string, View>} */
const VIEWS = {
  overview: { show: overviewView, title: "Findings", filters: [...USUAL_FILTERS, "harm"] },
  matrix: { show: matrixView, title: "Matrix", filters: [...USUAL_FILTERS, "outcome"] },
  cases: { show: casesView, title: "Cases", filters: [...USUAL_FILTERS, "outcome"] },
  portability: { show: portabilityView, title: "Portability", filters: ["q", "backend", "op"] },
  accuracy: { show: accuracyView, title: run.accuracy.length > 0 && "Accuracy", filters: USUAL_FILTERS },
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
 * @param {string[]} titles
 */
function filterChoice(name, values, titles = values) {
  const options = values.map((value, place) => h("option", { value }, titles[place]));
  return h("select", { name, "aria-label": name }, new Option(`Any ${name}`, ""), options);
}

/** Whether the newest entry of the history is a search that is still being typed. Back undoes all of it at once. */
let isTyping = false;

/** @param {Address} fields */
function filterBy(fields) {
  const isSearch = Object.keys(fields).join() === "q";
  if (!(isSearch && isTyping)) rememberPlace();
  (isSearch && isTyping ? amend : advance)({ ...fields, page: undefined });
  isTyping = isSearch;
  return show();
}

async function clearFilters() {
  await filterBy(only({}, FILTERS));
  mainArea.focus({ preventScroll: true });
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
  harm: filterChoice(
    "harm",
    Object.keys(run.kinds),
    Object.values(run.kinds).map(({ words }) => words),
  ),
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
    const place = rememberPlace();
    document.documentElement.dataset.theme = other;
    if (await show()) returnTo(place);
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

/** The address of what is on the screen. It lags behind the URL while a view is being made. */
let shownAddress = "";

/** Returns false if the reader moved on while a chunk was unpacked. */
async function show() {
  amend({ theme: document.documentElement.dataset.theme });
  const [given, asked] = [address(), location.hash];
  const name = given.view && Object.hasOwn(VIEWS, given.view) ? given.view : "overview";
  const view = required(VIEWS[name]);
  // A filter that has no control in this view must not narrow it unseen.
  const at = {
    ...given,
    ...only(
      {},
      FILTERS.filter((filter) => view.filters?.includes(filter) === false),
    ),
  };
  const content = await view.show(at);
  if (location.hash !== asked) return false;
  showTop(at, view.under ?? name);
  showFilters(at, view.filters);
  fill(mainArea, content);
  mainArea.dataset.view = name;
  document.title = `${mainArea.querySelector("h1")?.textContent ?? "Not found"} · opconform`;
  shownAddress = asked;
  return true;
}

/** Whether the last click was on a link that leads back to a list. */
let isGoingUp = false;

/** @param {boolean} isFirst */
async function arrive(isFirst) {
  // The theme is the reader's and not an entry's, so Back and Forward keep it.
  const { theme } = address();
  if ((isFirst || !history.state) && (theme === "light" || theme === "dark"))
    document.documentElement.dataset.theme = theme;
  const place = history.state?.place ?? (isGoingUp ? lastPlace() : undefined);
  isTyping = isGoingUp = false;
  history.replaceState({ place }, "");
  if ((await show()) && (place || !isFirst)) returnTo(place);
}

fill(filterForm, Object.values(filterControls), clearButton);
filterForm.addEventListener("submit", (event) => event.preventDefault());
for (const control of Object.values(filterControls)) {
  control.addEventListener("input", () => filterBy({ [control.name]: control.value }));
}
filterControls.q.addEventListener("change", () => {
  isTyping = false;
});
addEventListener("keydown", onKey);
addEventListener("hashchange", () => arrive(false));
addEventListener("scrollend", () => location.hash === shownAddress && rememberPlace());
addEventListener(
  "click",
  ({ target }) => {
    if (!(target instanceof Element) || location.hash !== shownAddress) return;
    isGoingUp = Boolean(target.closest("[rel=up]"));
    rememberPlace(target);
  },
  { capture: true },
);
history.scrollRestoration = "manual";
await arrive(true);
