// One case: its rule and program, and what each backend made of it.

import { FILTERS, SUBSETS, link, only } from "./address.js";
import { dtypeOf, findingOf, opOf, resultsOf, run, specOf, stateOf, toneOf, usable } from "./data.js";
import { h } from "./dom.js";
import { elementTables } from "./elements.js";
import { answersPlot, errorPlot, spreadPlot } from "./plots.js";
import { listedCases } from "./selection.js";
import { assignments, badge, command, copyable, count, counted, empty, quiet, rule, table, ulpText } from "./widgets.js";

function sweepDetail({ inputs, failing, ranges = [], worst_ulps: worst, worst_input: input }) {
  const rows = ranges.map((range) =>
    h("tr", {}, [range.first.text, range.last.text, count(range.count)].map((each) => h("td", { class: "mono" }, each))),
  );
  const error = worst === undefined ? "" : ` The worst error is ${ulpText(worst)} ULP${input ? `, at ${input.text}` : ""}.`;
  return [
    h("p", {}, `Swept ${counted(inputs, "input")}, of which ${count(failing)} fail.${error}`),
    rows.length > 0 && table("", ["From", "To", "Failing inputs"], h("tbody", {}, rows)),
  ];
}

export function mismatchDetail({ mismatch, elements }) {
  if (!mismatch) return null;
  const { plot, output } = mismatch;
  return [
    h("p", {}, `Wrong: ${count(mismatch.count)} of ${counted(elements, "element")}.`),
    plot && plot.size > 1 && [answersPlot(plot, output), spreadPlot(plot)],
    !plot && run.abridged && quiet("A run this large keeps plots for a few cases of each finding. results.jsonl has all."),
  ];
}

function accuracyDetail({ worst_ulps: ulps, worst, bound, curve = [] }) {
  const where = worst && [" where ", h("code", {}, assignments(worst.inputs)), " gives ", h("code", {}, worst.actual.text)];
  return [
    h("h4", {}, "Accuracy"),
    h("p", {}, `The worst error is ${ulpText(ulps)} ULP`, where, `. The bound, by this suite's policy: ${bound}.`),
    curve.length > 1 && errorPlot(curve),
  ];
}

function readingDetail(op, { corner, reading, inputs, actual }) {
  const why = specOf(op).readings[`${corner}/${reading}`];
  return quiet(h("span", { class: "tag" }, `${corner}/${reading}`), " ", h("code", {}, `${assignments(inputs)} gives ${actual}`), ". ", why);
}

function answerCard(backend, number, result) {
  const [op, state, finding] = [opOf(number), stateOf(backend, number), findingOf(backend, number)];
  const standIn = backend.reads_onnx && result.program && specOf(op).exported_as;
  const given = ["-b", backend.given ?? backend.backend];
  return h(
    "article",
    { class: `card edged ${toneOf(state)}` },
    h("div", { class: "row spread" }, h("h3", {}, backend.backend), badge(state)),
    finding && h("p", {}, h("a", { href: link("finding", { finding: finding.name }) }, finding.sentence)),
    state === "pass" && !result.sweep && h("p", {}, `All of ${counted(result.elements ?? 0, "element")} are allowed answers.`),
    result.sweep ? sweepDetail(result.sweep) : [result.message && h("pre", {}, result.message), mismatchDetail(result)],
    result.accuracy && accuracyDetail(result.accuracy),
    result.readings && [h("h4", {}, "Readings that it needed"), result.readings.map((each) => readingDetail(op, each))],
    result.stdout !== undefined && [h("h4", {}, "What it printed"), h("pre", {}, result.stdout)],
    result.mapping && [h("h4", {}, "Mapping"), h("pre", {}, result.mapping)],
    standIn && quiet(`It reads ONNX, so it ran ${standIn} in place of ${op}.`),
    toneOf(state) !== "unsupported" && [
      h("h4", {}, "Run it again"),
      result.sweep
        ? command("sweep", ...given, "--op", op, "--dtype", dtypeOf(number))
        : command("run", ...given, "--case", run.cases[number]),
    ],
    finding?.reproduction &&
      h("details", {}, h("summary", {}, "The finding's standalone script"), copyable(finding.reproduction.script)),
  );
}

function stepper(at, number) {
  const filters = only(at, [...FILTERS, ...SUBSETS]);
  const numbers = listedCases(at);
  const place = numbers.indexOf(number);
  const step = (to, rel, words, key) =>
    place >= 0 &&
    to in numbers &&
    h("a", { class: "button", rel, title: `Key: ${key}`, href: link("case", { case: run.cases[numbers[to]], ...filters }) }, words);
  return h(
    "div",
    { class: "row spread screen-only" },
    h("p", {}, h("a", { href: link("cases", filters) }, `← ${counted(numbers.length, "case")}`)),
    h("div", { class: "row" }, step(place - 1, "prev", "Previous", "k"), step(place + 1, "next", "Next", "j")),
  );
}

function scenarioOf(op, id) {
  const layout = id.slice(id.lastIndexOf("/") + 1);
  const names = Object.keys(specOf(op).scenarios).filter((name) => `${layout}-`.startsWith(`${name}-`));
  return specOf(op).scenarios[names.sort((a, b) => b.length - a.length)[0]];
}

export async function caseView(at) {
  const number = run.cases.indexOf(at.case);
  if (number < 0) return empty(`This report has no case ${at.case ?? ""}.`);
  const results = await resultsOf(number);
  const op = opOf(number);
  const { program, extension } = results.find((each) => each?.program) ?? {};
  const first = at.backend ?? run.findings.find((each) => each.name === at.finding)?.backend;
  const [tables, further] = elementTables(number, results, first);
  const cards = Map.groupBy(
    usable.filter((backend) => results[backend.column]),
    (backend) => ["pass", "unsupported"].indexOf(toneOf(stateOf(backend, number))),
  );
  const section = (group, title) =>
    cards.has(group) && [
      h("h2", {}, title),
      h("section", { class: "cards wide" }, cards.get(group).map((each) => answerCard(each, number, results[each.column]))),
    ];
  return [
    stepper(at, number),
    h("h1", { class: "id" }, at.case),
    quiet(scenarioOf(op, at.case), extension && ` This case is outside ONNX (the extension '${extension}').`),
    h(
      "section",
      { class: "cards wide" },
      h("article", { class: "card" }, h("h3", {}, `The rule of ${op}`), rule(op)),
      h(
        "article",
        { class: "card" },
        h("h3", {}, "Program"),
        program && h("pre", {}, program),
        !results.some((each) => each?.sweep) && command("show", at.case),
      ),
    ),
    tables.length > 0 && [h("h2", {}, "Answers side by side"), tables],
    further.length > 0 && h("details", {}, h("summary", {}, counted(further.length, "more wrong element")), further),
    section(-1, "Did not pass"),
    section(0, "Passed"),
    section(1, "Declined"),
  ];
}
