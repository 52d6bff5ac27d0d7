// The list of cases.

/** @import { Address } from "./types.js" */

import { FILTERS, link, only, SUBSETS } from "./address.js";
import { idOf, run, stateOf } from "./data.js";
import { h } from "./dom.js";
import { listedCases, subsetOf } from "./selection.js";
import { badge, counted, empty, howMany, paged, quiet, table } from "./widgets.js";

export const CASES_A_PAGE = 50;

/**
 * @param {number[]} numbers
 * @param {Address} filters which the links to the cases keep
 */
export function caseTable(numbers, filters) {
  const rows = numbers.map((number) =>
    h(
      "tr",
      {},
      h("td", {}, h("a", { class: "mono", href: link("case", { case: idOf(number), ...filters }) }, idOf(number))),
      run.backends.map((backend) => h("td", { "data-title": backend.backend }, badge(stateOf(backend, number)))),
    ),
  );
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
