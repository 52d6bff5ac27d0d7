// The list of cases.

/** @import { Address, Tone } from "./types.js" */

import { FILTERS, link, only, SUBSETS } from "./address.js";
import { idOf, run, stateOf, toneOf } from "./data.js";
import { h } from "./dom.js";
import { areMany, listedCases, subsetOf } from "./selection.js";
import { aside, badge, counted, empty, howMany, paged, quiet, table } from "./widgets.js";

export const CASES_A_PAGE = 50;
/** @type {Tone[]} */
const GRAVEST_FIRST = ["fail", "not-run", "known", "unjudged", "pass", "unsupported"];

/** @param {number} number A column for each of many backends would push failures out of sight. */
function backendsByOutcome(number) {
  const byState = Map.groupBy(run.backends, (backend) => stateOf(backend, number));
  const outcomes = GRAVEST_FIRST.flatMap((tone) =>
    [...byState]
      .filter(([state]) => state !== "none" && toneOf(state) === tone)
      .map(([state, backends]) => {
        const names = backends.map(({ backend }) => backend).join(", ");
        return h("span", {}, badge(state), " ", tone === "fail" ? h("b", {}, names) : aside(names));
      }),
  );
  return h("td", {}, h("div", { class: "outcomes" }, outcomes));
}

/**
 * @param {number[]} numbers
 * @param {Address} filters which the links to the cases keep
 */
export function caseTable(numbers, filters) {
  const isGrouped = areMany(run.backends);
  const rows = numbers.map((number) =>
    h(
      "tr",
      {},
      h("td", {}, h("a", { class: "mono", href: link("case", { case: idOf(number), ...filters }) }, idOf(number))),
      isGrouped
        ? backendsByOutcome(number)
        : run.backends.map((backend) => h("td", { "data-title": backend.backend }, badge(stateOf(backend, number)))),
    ),
  );
  if (isGrouped) return table("cases grouped", ["Case", "Backends that were given it"], rows);
  return table("cases", ["Case", ...run.backends.map((backend) => backend.backend)], rows);
}

/** @param {Address} at */
export function casesView(at) {
  const numbers = listedCases(at);
  const { shown, pager } = paged("cases", at, numbers, CASES_A_PAGE);
  const subset = subsetOf(at);
  return [
    h("h1", {}, counted(numbers.length, "case")),
    numbers.length < run.cases.length && howMany(numbers.length, run.cases.length, "case"),
    quiet(at.outcome === "unjudged" ? run.phrases.unjudged : "Failures come first."),
    subset && quiet(subset.title, " ", h("a", { href: link("cases", only(at, FILTERS)) }, "Show the others too")),
    numbers.length ? caseTable(shown, only(at, [...FILTERS, ...SUBSETS])) : empty(),
    pager,
  ];
}
