// The first view: the backends, then the findings in groups that share a root cause, in the order of harm.

/** @import { Address, Child, Finding, Phrase, Sweep } from "./types.js" */

import { FILTERS, link, only } from "./address.js";
import { baselineNotes, departureCard } from "./baseline.js";
import { groupOf, run, siblingsOf } from "./data.js";
import { h } from "./dom.js";
import { modelSection } from "./model.js";
import { required } from "./required.js";
import { backendsSection } from "./scoreboard.js";
import { matchShows } from "./search.js";
import { chosenGroups } from "./selection.js";
import { aside, count, counted, empty, howMany, paged, quiet, SIGNS } from "./widgets.js";

export const GROUPS_A_PAGE = 50;
const KNOWN_SECTION = { words: "Known to the baseline", meaning: "These do not fail the run." };

/**
 * @param {Finding[]} findings of one group, the worst first
 * @param {Phrase} label
 */
export function findingLabels(findings, label) {
  const { backend, known, outcome, cause } = required(findings[0]);
  const uncovered = !known && findings.every((finding) => finding.known || finding.uncovered);
  return h(
    "div",
    { class: "row" },
    h("b", {}, backend),
    h("span", { class: `badge ${known ? "known" : "fail"}`, title: label.meaning }, label.words),
    known && h("span", { class: "badge known" }, "known to the baseline"),
    uncovered && h("span", { class: "badge known" }, "not covered by the baseline"),
    h("span", { class: "tag" }, outcome),
    h("span", { class: "tag" }, cause ?? "unexplained"),
  );
}

/** @type {(finding: Finding, at: Address) => string} The address keeps the filters, for the way back. */
export const findingLink = ({ name }, at) => link("finding", { finding: name, ...only(at, FILTERS) });

/** @type {(findings: Finding[], at: Address) => HTMLElement} */
export const memberTags = (findings, at) =>
  h(
    "div",
    { class: "row tags members" },
    findings.map((own) =>
      h(
        "a",
        { class: "tag", href: findingLink(own, at), title: own.sentence },
        own.op,
        " ",
        aside(count(own.cases.length)),
      ),
    ),
  );

/** @type {(findings: Finding[], all: Finding[]) => Child} */
function groupExtent(findings, all) {
  const lead = required(findings[0]);
  if (findings.length === 1) {
    const share = h("span", { style: `width: ${(100 * lead.cases.length) / lead.executed}%` });
    const href = link("cases", { finding: lead.name });
    return [h("div", { class: "meter" }, share), quiet(h("a", { href }, lead.extent))];
  }
  const cases = counted(all.flatMap((finding) => finding.cases).length, "failing case");
  const words = `${cases} of ${counted(new Set(all.map(({ op }) => op)).size, "op")}`;
  return quiet(h("a", { href: link("cases", { group: lead.name }) }, words));
}

/**
 * @param {Finding[]} findings those of one group that pass the filters
 * @param {Address} at
 */
function groupCard(findings, at) {
  const lead = required(findings[0]);
  const all = siblingsOf(lead);
  const isWhole = findings.length === all.length;
  const { title, label } = isWhole ? groupOf(lead) : { title: lead.sentence, label: lead.label };
  const nodes = new Set(findings.map(({ where }) => where).filter(Boolean));
  return h(
    "article",
    { class: `card edged finding ${lead.known ? "known" : "fail"}` },
    h(
      "div",
      {},
      findingLabels(findings, label),
      h("h3", {}, h("a", { href: findingLink(lead, at) }, title)),
      nodes.size > 0 && h("p", {}, [...nodes].join(" ")),
      quiet(all.length > 1 && `${lead.op}: `, h("code", {}, lead.happened)),
      findings.length > 1 && memberTags(findings, at),
      !isWhole && quiet(`${count(findings.length)} of the ${count(all.length)} findings with this root cause.`),
      !matchShows(at, lead) && quiet("The search matches its cases or its evidence."),
      baselineNotes(findings),
    ),
    h("aside", {}, groupExtent(findings, all)),
  );
}

/** @param {Finding[]} findings */
const sectionOf = ([lead]) => (lead?.known ? KNOWN_SECTION : run.kinds[required(lead).kind]);

/** @param {Address} at */
function groupSections(at) {
  const groups = chosenGroups(at);
  const { shown, pager } = paged("overview", at, groups, GROUPS_A_PAGE);
  const sizes = Map.groupBy(groups, sectionOf);
  const sections = [...Map.groupBy(shown, sectionOf)].map(([section, members]) => [
    h("h2", {}, section.words, " ", aside(counted(required(sizes.get(section)).length, "group"))),
    h("p", { class: "quiet lead" }, section.meaning),
    members.map((findings) => groupCard(findings, at)),
  ]);
  const none = run.incomplete.length ? "No finding in what did run." : "No finding: every case that was judged passed.";
  const isFiltered = FILTERS.some((name) => at[name]) && run.findings.length > 0;
  return [
    isFiltered &&
      howMany(groups.flat().length, run.findings.length, "finding", `, in ${counted(groups.length, "group")}`),
    shown.length ? sections : empty(run.findings.length ? undefined : none),
    pager,
  ];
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

/** @param {Address} at What is said of the run as a whole, which only the choice of a backend can narrow. */
function wholeRun(at) {
  /** @param {{ backend: string | null }} item */
  const isChosen = ({ backend }) => !at.backend || !backend || backend === at.backend;
  const departures = run.departures.flatMap((own, place) => (isChosen(own) ? [departureCard(own, place)] : []));
  const sweeps = run.sweeps.filter(isChosen).map(sweepCard);
  return [
    backendsSection(at),
    run.model && modelSection(run.model, at),
    departures.length > 0 && [h("h2", {}, `Departures from ${run.baseline}`), departures],
    sweeps.length > 0 && [h("h2", {}, "Sweeps"), sweeps],
  ];
}

/** @param {Address} at */
export function overviewView(at) {
  const [verdict, counts] = run.headline.split(/: (.*)/s);
  const absent = run.absent.map(({ backend }) => backend).join(", ");
  const isNarrowed = at.q || at.op || at.dtype || at.harm || Number(at.page) > 1;
  return [
    h("h1", { class: run.tone }, `${SIGNS[run.tone]} ${verdict}`),
    quiet(`${counts} · ${run.selection} · ${counted(run.cases.length, "case")} · ${run.header.started.slice(0, 10)}`),
    run.incomplete.map((reason) => h("p", { class: "banner not-run" }, h("b", {}, "Incomplete: "), reason)),
    run.baselineNotes.map((note) => h("p", { class: "banner known" }, h("b", {}, "Baseline: "), note)),
    !isNarrowed && wholeRun(at),
    groupSections(at),
    run.notes.map((note) => quiet(note)),
    absent && quiet(`Did not run: ${absent}. `, h("a", { href: link("environment") }, "Why")),
  ];
}
