// The backends side by side: ranked where they have cases in common, and otherwise a card for each.

/** @import { Address, Backend, Child, Faults, Kind, Scoreboard, Standing } from "./types.js" */

import { link } from "./address.js";
import { backendNamed, run } from "./data.js";
import { h } from "./dom.js";
import { letterOf } from "./packing.js";
import { areMany, chosenBackends } from "./selection.js";
import { count, counted, quiet, SIGNS, table } from "./widgets.js";

const hasShares = run.backends.some((backend) => backend.states.includes(letterOf(run, "none")));

/** @param {Backend} backend */
function outcomeBar({ backend, total }) {
  const shares = [
    { outcome: "pass", cases: total.passed, words: "passed" },
    { outcome: "fail", cases: total.failed, words: "failed" },
    { outcome: "unjudged", cases: total.unjudged, words: "unjudged" },
    ...(total.refused + total.not_attempted < total.unsupported
      ? [{ outcome: "unsupported", cases: total.unsupported, words: "unsupported" }]
      : [
          { outcome: "refused", cases: total.refused, words: "refused" },
          { outcome: "not-attempted", cases: total.not_attempted, words: "not attempted" },
        ]),
    { outcome: "not-run", cases: total.not_run, words: "not run" },
  ].filter(({ cases }) => cases);
  const segments = shares.map(({ outcome, cases }) => h("span", { class: outcome, style: `flex-grow: ${cases}` }));
  const tallies = shares.map(({ outcome, cases, words }) =>
    h("a", { href: link("cases", { backend, outcome }) }, `${count(cases)} ${words}`),
  );
  return [h("div", { class: "bar" }, segments), h("div", { class: "counts" }, tallies)];
}

/** @param {Backend} backend */
const backendTitle = ({ backend, about }) => [
  h("h3", {}, h("a", { href: link("overview", { backend }) }, backend)),
  quiet(about),
];

/** @param {Backend} backend */
const verdictLine = ({ tone, verdict }) => h("p", { class: `toned ${tone}` }, `${SIGNS[tone]} ${verdict}`);

/** @param {Backend} backend */
const verdictCard = (backend) =>
  h("article", { class: "card" }, backendTitle(backend), verdictLine(backend), outcomeBar(backend));

/** @type {(backend: string, harm: Kind, faults: Faults, isOfAShare: boolean) => Child} */
function faultsCell(backend, harm, { groups, ops, elsewhere }, isOfAShare) {
  const href = link("overview", { backend, harm });
  const none = isOfAShare ? quiet("none seen") : h("span", { class: "figure" }, "0");
  const figure = h("a", { class: "figure fail", href }, isOfAShare && h("small", {}, "≥ "), count(groups));
  return [
    groups ? [figure, quiet(`in ${counted(ops, "op")}`)] : none,
    elsewhere > 0 && quiet(h("a", { href }, `${count(elsewhere)} ${groups ? "more " : ""}in other cases`)),
  ];
}

/** @type {(titles: string[], scores: Standing["scores"]) => Child} The one that decides its rank stands out. */
function scoreCells(titles, scores) {
  const deciding = scores.findIndex((score) => score !== null);
  return scores.map((score, place) =>
    h(
      "td",
      { class: "score", "data-title": titles[place] },
      score !== null && h("span", { class: place === deciding ? "figure" : "figure lesser" }, `${score}%`),
    ),
  );
}

/** @type {(board: Scoreboard, standing: Standing, isBrief: boolean) => HTMLElement} */
function standingRow(board, { backend: name, rank, scores, supported, ops, faults, share }, isBrief) {
  const { titles } = board;
  const backend = backendNamed(name);
  const place = h("span", { class: "rank", title: !rank && "It passed nothing" }, rank ?? "–");
  const harms = /** @type {(keyof typeof faults)[]} */ (Object.keys(faults));
  const isOfAShare = scores[0] === null;
  return h(
    "tr",
    {},
    h("th", { scope: "row" }, h("div", { class: "ranked" }, place, h("div", {}, backendTitle(backend)))),
    scoreCells(board.score_titles, scores),
    h(
      "td",
      { class: "supported", "data-title": titles.supported },
      h("span", { class: "figure" }, count(supported)),
      quiet(`of ${count(ops)}`),
    ),
    harms.map((harm) => h("td", { "data-title": titles[harm] }, faultsCell(name, harm, faults[harm], isOfAShare))),
    isBrief
      ? h("td", { title: share }, outcomeBar(backend))
      : h("td", {}, verdictLine(backend), outcomeBar(backend), hasShares && quiet(share)),
  );
}

/** @param {Address} at */
export function backendsSection(at) {
  const board = run.scoreboard;
  if (!board) return h("section", { class: "cards verdicts" }, chosenBackends(at).map(verdictCard));
  const standings = board.standings.filter(({ backend }) => !at.backend || backend === at.backend);
  const isBrief = areMany(standings);
  const style = ["scoreboard", isBrief && "brief", board.score_titles.length > 1 && "shares"].filter(Boolean).join(" ");
  const titles = ["Backend", ...board.score_titles, ...Object.values(board.titles), "All of its cases"];
  const rows = standings.map((standing) => standingRow(board, standing, isBrief));
  return h("section", { class: "verdicts" }, table(style, titles, rows), quiet(board.method));
}
