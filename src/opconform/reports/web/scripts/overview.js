// The first view: each backend's verdict, and the findings.

import { link } from "./address.js";
import { dtypeOf, run } from "./data.js";
import { h } from "./dom.js";
import { chosenBackends, matchesSearch } from "./selection.js";
import { SIGNS, count, counted, empty, paged, quiet } from "./widgets.js";

const FINDINGS_A_PAGE = 50;

function verdictCard({ backend, about, tone, verdict, total }) {
  const shares = [
    ["pass", total.passed, "passed"],
    ["fail", total.failed, "failed"],
    ["unsupported", total.unsupported, "unsupported"],
    ["not-run", total.not_run, "not run"],
  ].filter(([, number]) => number);
  const segment = ([share, number]) => h("span", { class: share, style: `flex-grow: ${number}` });
  const tally = ([outcome, number, words]) => h("a", { href: link("cases", { backend, outcome }) }, `${count(number)} ${words}`);
  return h(
    "article",
    { class: `card ${tone}` },
    h("h3", {}, h("a", { href: link("overview", { backend }) }, backend)),
    quiet(about),
    h("p", { class: "toned" }, `${SIGNS[tone]} ${verdict}`),
    h("div", { class: "bar" }, shares.map(segment)),
    h("div", { class: "counts" }, shares.map(tally)),
  );
}

export const findingLabels = (finding) =>
  h(
    "div",
    { class: "row" },
    h("b", {}, finding.backend),
    h("span", { class: `badge ${finding.known ? "known" : "fail"}` }, finding.label),
    finding.known && h("span", { class: "badge known" }, "known to the baseline"),
    h("span", { class: "tag" }, finding.outcome),
    h("span", { class: "tag" }, finding.cause ?? "unexplained"),
  );

function findingCard(finding) {
  const share = h("span", { style: `width: ${(100 * finding.cases.length) / finding.executed}%` });
  return h(
    "article",
    { class: `card edged finding ${finding.known ? "known" : "fail"}` },
    h(
      "div",
      {},
      findingLabels(finding),
      h("h3", {}, h("a", { href: link("finding", { finding: finding.name }) }, finding.sentence)),
      quiet(h("code", {}, finding.happened)),
    ),
    h(
      "aside",
      {},
      h("div", { class: "meter" }, share),
      quiet(h("a", { href: link("cases", { finding: finding.name }) }, finding.reach)),
    ),
  );
}

function departureCard({ kind, backend, message, advice, cases }, place) {
  const href = link("cases", { departure: place + 1 });
  return h(
    "article",
    { class: "card edged fail" },
    h("div", { class: "row" }, backend && h("b", {}, backend), h("span", { class: "badge fail" }, kind)),
    h("p", {}, message, cases.length > 0 && [" ", h("a", { href }, `See ${counted(cases.length, "case")}`)]),
    quiet(advice),
  );
}

function sweepCard({ backend, title, case: id, failed, words }) {
  const tone = failed ? "fail" : "pass";
  return h(
    "article",
    { class: `card edged ${tone}` },
    h("div", { class: "row" }, h("b", {}, backend), h("a", { class: "mono", href: link("case", { case: id }) }, title)),
    h("p", {}, `${SIGNS[tone]} ${words}`),
  );
}

const chosenFindings = (at) =>
  run.findings.filter(
    (each) =>
      (!at.backend || each.backend === at.backend) &&
      (!at.op || each.op === at.op) &&
      (!at.dtype || each.cases.some((number) => dtypeOf(number) === at.dtype)) &&
      matchesSearch(at, each.backend, each.op, each.cause, each.outcome, each.sentence, each.happened, each.reach),
  );

export function overviewView(at) {
  const [verdict, counts] = run.headline.split(": ");
  const [shown, pager] = paged("overview", at, chosenFindings(at), FINDINGS_A_PAGE);
  const absent = run.backends.filter((backend) => !backend.usable).map((backend) => backend.backend);
  const none = run.incomplete.length ? "None in what did run." : "None: every case that was executed passed.";
  return [
    h("h1", { class: run.tone }, `${SIGNS[run.tone]} ${verdict}`),
    quiet(`${counts} · ${run.selection} · ${counted(run.cases.length, "case")} · ${run.header.started.slice(0, 10)}`),
    run.incomplete.map((reason) => h("p", { class: "banner not-run" }, h("b", {}, "Incomplete: "), reason)),
    h("section", { class: "cards verdicts" }, chosenBackends(at).map(verdictCard)),
    run.departures.length > 0 && [h("h2", {}, `Departures from ${run.gate.baseline}`), run.departures.map(departureCard)],
    run.sweeps.length > 0 && [h("h2", {}, "Sweeps"), run.sweeps.map(sweepCard)],
    h("h2", {}, "Findings, worst first"),
    shown.length ? shown.map(findingCard) : empty(run.findings.length ? undefined : none),
    pager,
    run.notes.map((note) => quiet(note)),
    absent.length > 0 && quiet(`Did not run: ${absent.join(", ")}. `, h("a", { href: link("environment") }, "Why")),
  ];
}
