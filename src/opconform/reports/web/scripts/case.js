// One case: its rule and program, and what each backend made of it.

/** @import { Address, CaseResults, Tone } from "./types.js" */

import { FILTERS, link, only, SUBSETS } from "./address.js";
import { CASES_A_PAGE } from "./cases.js";
import { showCommand } from "./commands.js";
import { findingNamed, idOf, opOf, resultsOf, run, specOf, stateOf, toneOf } from "./data.js";
import { h } from "./dom.js";
import { ELEMENTS_NOTE, elementTables } from "./elements.js";
import { answerCard } from "./evidence.js";
import { listedCases } from "./selection.js";
import { counted, empty, pageOf, quiet, ruleCard, stepper, upLink } from "./widgets.js";

/** @type {{ title: string, tones: Tone[], note?: string }[]} */
const CASE_SECTIONS = [
  { title: "Failed", tones: ["fail", "known"] },
  { title: "Not run", tones: ["not-run"] },
  { title: "Unjudged", tones: ["unjudged"], note: run.phrases.unjudged },
  { title: "Passed", tones: ["pass"] },
  { title: "Declined", tones: ["unsupported"] },
];

/**
 * Links to the list from which the reader came, and to this case's neighbours in it.
 * @param {Address} at
 * @param {number} number
 */
function caseStepper(at, number) {
  const filters = only(at, [...FILTERS, ...SUBSETS]);
  const numbers = listedCases(at);
  const place = numbers.indexOf(number);
  /** @param {number | undefined} to */
  const step = (to) => place >= 0 && to !== undefined && link("case", { case: idOf(to), ...filters });
  const up = upLink(link("cases", { ...filters, page: pageOf(place, CASES_A_PAGE) }), counted(numbers.length, "case"));
  return stepper(up, step(numbers[place - 1]), step(numbers[place + 1]));
}

/**
 * Why the case exists, if the last piece of its id begins with the name of one of the spec's scenarios.
 * @param {string} op
 * @param {string} id
 */
function scenarioOf(op, id) {
  const layout = id.slice(id.lastIndexOf("/") + 1);
  const fitting = Object.entries(specOf(op).scenarios).filter(([name]) => `${layout}-`.startsWith(`${name}-`));
  return fitting.sort(([a], [b]) => b.length - a.length)[0]?.[1];
}

/**
 * @param {number} number
 * @param {CaseResults} results
 */
function answerSections(number, results) {
  return CASE_SECTIONS.map(({ title, tones, note }) => {
    const cards = run.backends.flatMap((backend) => {
      const result = results[backend.column];
      return result && tones.includes(toneOf(stateOf(backend, number))) ? [answerCard(backend, number, result)] : [];
    });
    return cards.length > 0 && [h("h2", {}, title), note && quiet(note), h("section", { class: "cards wide" }, cards)];
  });
}

/** @param {Address} at */
export async function caseView(at) {
  const id = at.case ?? "";
  const number = run.cases.indexOf(id);
  if (number < 0) return empty(`This report has no case ${id}.`);
  const results = await resultsOf(number);
  const op = opOf(number);
  const { program, extension } = results.find((result) => result?.program) ?? {};
  const nodes = results.find((result) => result?.nodes)?.nodes ?? [];
  const { leading, further } = elementTables(number, results, at.backend ?? findingNamed(at.finding)?.backend);
  return [
    caseStepper(at, number),
    h("h1", { class: "id" }, id),
    nodes.length > 0 && quiet(`${nodes.length > 1 ? "Nodes" : "Node"}: `, h("code", {}, nodes.join(", "))),
    quiet(scenarioOf(op, id), extension && ` This case is outside ONNX (the extension '${extension}').`),
    h(
      "section",
      { class: "cards wide" },
      ruleCard(op),
      h("article", { class: "card" }, h("h3", {}, "Program"), program && h("pre", {}, program), showCommand(id)),
    ),
    leading.length > 0 && [h("h2", {}, "Answers side by side"), leading, quiet(ELEMENTS_NOTE)],
    further.length > 0 && h("details", {}, h("summary", {}, counted(further.length, "more wrong element")), further),
    answerSections(number, results),
  ];
}
