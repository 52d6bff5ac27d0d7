// The list of cases.

import { FILTERS, SUBSETS, link, only } from "./address.js";
import { run, stateOf, usable } from "./data.js";
import { h } from "./dom.js";
import { listedCases, subsetOf } from "./selection.js";
import { badge, count, counted, empty, quiet, table } from "./widgets.js";

const PAGE = 100;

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
  const pages = Math.ceil(numbers.length / PAGE);
  const page = Math.max(1, Math.min(parseInt(at.page) || 1, pages));
  const turn = (to, rel, words) =>
    to >= 1 && to <= pages && h("a", { class: "button", rel, href: link("cases", { ...filters, page: to }) }, words);
  const subset = subsetOf(at);
  return [
    h("h1", {}, counted(numbers.length, "case")),
    subset && quiet(subset.title, " ", h("a", { href: link("cases", only(at, FILTERS)) }, "Show the others too")),
    numbers.length ? caseTable(numbers.slice((page - 1) * PAGE, page * PAGE), filters) : empty(),
    pages > 1 &&
      h(
        "div",
        { class: "row" },
        turn(page - 1, "prev", "← Previous"),
        quiet(`Page ${count(page)} of ${count(pages)}, failures first`),
        turn(page + 1, "next", "Next →"),
      ),
  ];
}
