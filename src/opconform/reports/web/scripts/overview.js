// The first view: each backend's verdict, and the findings.

/** @import { Address, Backend, Departure, Finding, Sweep } from "./types.js" */

import { link } from "./address.js";
import { dtypeOf, run } from "./data.js";
import { h } from "./dom.js";
import { modelSection } from "./model.js";
import { chosenBackends, matchesSearch } from "./selection.js";
import { count, counted, empty, paged, quiet, SIGNS } from "./widgets.js";

const FINDINGS_A_PAGE = 50;

/** @param {Backend} backend */
function verdictCard({ backend, about, tone, verdict, total }) {
  const shares = [
    { outcome: "pass", cases: total.passed, words: "passed" },
    { outcome: "fail", cases: total.failed, words: "failed" },
    { outcome: "unjudged", cases: total.unjudged, words: "unjudged" },
    { outcome: "unsupported", cases: total.unsupported, words: "unsupported" },
    { outcome: "not-run", cases: total.not_run, words: "not run" },
  ].filter(({ cases }) => cases);
  const segments = shares.map(({ outcome, cases }) => h("span", { class: outcome, style: `flex-grow: ${cases}` }));
  const tallies = shares.map(({ outcome, cases, words }) =>
    h("a", { href: link("cases", { backend, outcome }) }, `${count(cases)} ${words}`),
  );
  return h(
    "article",
    { class: `card ${tone}` },
    h("h3", {}, h("a", { href: link("overview", { backend }) }, backend)),
    quiet(about),
    h("p", { class: "toned" }, `${SIGNS[tone]} ${verdict}`),
    h("div", { class: "bar" }, segments),
    h("div", { class: "counts" }, tallies),
  );
}

/** @param {Finding} finding */
export const findingLabels = (finding) =>
  h(
    "div",
    { class: "row" },
    h("b", {}, finding.backend),
    h("span", { class: `badge ${finding.known ? "known" : "fail"}` }, finding.label),
    finding.known && h("span", { class: "badge known" }, "known to the baseline"),
    finding.uncovered && h("span", { class: "badge known" }, "not covered by the baseline"),
    h("span", { class: "tag" }, finding.outcome),
    h("span", { class: "tag" }, finding.cause ?? "unexplained"),
  );

/** @param {Finding} finding */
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
      finding.where && h("p", {}, finding.where),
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

/**
 * @param {Departure} departure
 * @param {number} place
 */
function departureCard({ kind, backend, message, advice, cases }, place) {
  const href = link("cases", { departure: String(place + 1) });
  return h(
    "article",
    { class: "card edged fail" },
    h("div", { class: "row" }, backend && h("b", {}, backend), h("span", { class: "badge fail" }, kind)),
    h("p", {}, message, cases.length > 0 && [" ", h("a", { href }, `See ${counted(cases.length, "case")}`)]),
    quiet(advice),
  );
}

/** @param {Sweep} sweep */
function sweepCard({ backend, title, case: id, tone, words }) {
  return h(
    "article",
    { class: `card edged ${tone}` },
    h("div", { class: "row" }, h("b", {}, backend), h("a", { class: "mono", href: link("case", { case: id }) }, title)),
    h("p", {}, `${SIGNS[tone]} ${words}`),
  );
}

/** @param {Address} at */
const chosenFindings = (at) =>
  run.findings.filter(
    ({ backend, op, cases, cause, outcome, sentence, happened, reach }) =>
      (!at.backend || backend === at.backend) &&
      (!at.op || op === at.op) &&
      (!at.dtype || cases.some((number) => dtypeOf(number) === at.dtype)) &&
      matchesSearch(at, backend, op, cause ?? "", outcome, sentence, happened, reach),
  );

/** @param {Address} at */
export function overviewView(at) {
  const [verdict, counts] = run.headline.split(/: (.*)/s);
  const { shown, pager } = paged("overview", at, chosenFindings(at), FINDINGS_A_PAGE);
  const absent = run.absent.map(({ backend }) => backend).join(", ");
  const none = run.incomplete.length ? "None in what did run." : "None: every case that was judged passed.";
  return [
    h("h1", { class: run.tone }, `${SIGNS[run.tone]} ${verdict}`),
    quiet(`${counts} · ${run.selection} · ${counted(run.cases.length, "case")} · ${run.header.started.slice(0, 10)}`),
    run.incomplete.map((reason) => h("p", { class: "banner not-run" }, h("b", {}, "Incomplete: "), reason)),
    run.baselineNotes.map((note) => h("p", { class: "banner known" }, h("b", {}, "Baseline: "), note)),
    h("section", { class: "cards verdicts" }, chosenBackends(at).map(verdictCard)),
    run.model && modelSection(run.model, at),
    run.departures.length > 0 && [h("h2", {}, `Departures from ${run.baseline}`), run.departures.map(departureCard)],
    run.sweeps.length > 0 && [h("h2", {}, "Sweeps"), run.sweeps.map(sweepCard)],
    h("h2", {}, "Findings, worst first"),
    shown.length ? shown.map(findingCard) : empty(run.findings.length ? undefined : none),
    pager,
    run.notes.map((note) => quiet(note)),
    absent && quiet(`Did not run: ${absent}. `, h("a", { href: link("environment") }, "Why")),
  ];
}
