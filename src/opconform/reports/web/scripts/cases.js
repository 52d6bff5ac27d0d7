// The list of cases.

import { FILTERS, SUBSETS, link, only } from "./address.js";
import { run, stateOf, usable } from "./data.js";
import { h } from "./dom.js";
import { listedCases, subsetOf } from "./selection.js";
import { badge, counted, empty, paged, quiet, table } from "./widgets.js";

const CASES_A_PAGE = 50;

export function caseTable(numbers, filters) {
  const row = (number) =>
    h(
      "tr",
      {},
      h("td", {}, h("a", { class: "mono", href: link("case", { case: run.cases[number], ...filters }) }, run.cases[number])),
      usable.map((backend) => h("td", { "data-title": backend.backend }, badge(stateOf(backend, number)))),
    );
  return table("cases", ["Case", ...usable.map((backend) => backend.backend)], h("tbody", {}, numbers.map(row)));
}

export function casesView(at) {
  const numbers = listedCases(at);
  const filters = only(at, [...FILTERS, ...SUBSETS]);
  const [shown, pager] = paged("cases", at, numbers, CASES_A_PAGE);
  const subset = subsetOf(at);
  return [
    h("h1", {}, counted(numbers.length, "case")),
    quiet("Failures come first."),
    subset && quiet(subset.title, " ", h("a", { href: link("cases", only(at, FILTERS)) }, "Show the others too")),
    numbers.length ? caseTable(shown, filters) : empty(),
    pager,
  ];
}
