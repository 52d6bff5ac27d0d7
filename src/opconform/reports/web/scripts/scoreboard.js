// The backends side by side: ranked where they have cases in common, and otherwise a card for each.

/** @import { Address, Backend, Child, Faults, Kind, League, Scoreboard, Standing } from "./types.js" */

import { link } from "./address.js";
import { backendNamed, run } from "./data.js";
import { h } from "./dom.js";
import { letterOf } from "./packing.js";
import { chosenBackends } from "./selection.js";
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

/** @type {(backend: string, harm: Kind, faults: Faults) => Child} */
function faultsCell(backend, harm, { groups, ops, elsewhere }) {
  const href = link("overview", { backend, harm });
  return [
    groups
      ? [h("a", { class: "figure fail", href }, count(groups)), quiet(`in ${counted(ops, "op")}`)]
      : h("span", { class: "figure" }, "0"),
    elsewhere > 0 && quiet(h("a", { href }, `${count(elsewhere)} ${groups ? "more " : ""}in other cases`)),
  ];
}

/** @type {(board: Scoreboard, league: League, standing: Standing) => HTMLElement} */
function standingRow(
  { titles },
  { ops, peers, ranked },
  { backend: name, rank, equals, score, supported, faults, share },
) {
  const backend = backendNamed(name);
  const among = rank && peers && [equals > 0 && `–${rank + equals}`, h("small", {}, ` of ${ranked}`)];
  const place = h("span", { class: "rank", title: !rank && "It passed nothing" }, rank ?? "–", among);
  const harms = /** @type {(keyof typeof faults)[]} */ (Object.keys(faults));
  return h(
    "tr",
    {},
    h("th", { scope: "row" }, h("div", { class: "ranked" }, place, h("div", {}, backendTitle(backend)))),
    h("td", { "data-title": "Score" }, h("span", { class: "figure" }, `${score}%`)),
    h(
      "td",
      { "data-title": titles.supported },
      h("span", { class: "figure" }, count(supported)),
      quiet(`of ${count(ops)}`),
    ),
    harms.map((harm) => h("td", { "data-title": titles[harm] }, faultsCell(name, harm, faults[harm]))),
    h("td", {}, verdictLine(backend), outcomeBar(backend), hasShares && quiet(share)),
  );
}

/** @type {(titles: string[], peers: NonNullable<League["peers"]>) => HTMLElement} */
function peersRow(titles, { title, cells }) {
  const figures = cells.map((text, place) => h("td", { "data-title": titles[place] }, text));
  return h("tr", { class: "peers" }, h("th", { scope: "row" }, title), figures, h("td", {}));
}

/** @type {(board: Scoreboard, league: League, at: Address) => Child} */
function leagueTable(board, league, at) {
  const standings = league.standings.filter(({ backend }) => !at.backend || backend === at.backend);
  const titles = ["Score", ...Object.values(board.titles)];
  const rows = [
    standings.map((standing) => standingRow(board, league, standing)),
    league.peers && peersRow(titles, league.peers),
  ];
  return (
    standings.length > 0 && [
      league.title && h("h2", {}, league.title),
      league.note && quiet(league.note),
      table(league.title ? "scoreboard league" : "scoreboard", ["Backend", ...titles, "All of its cases"], rows),
    ]
  );
}

/** @param {Address} at */
export function backendsSection(at) {
  const board = run.scoreboard;
  if (!board) return h("section", { class: "cards verdicts" }, chosenBackends(at).map(verdictCard));
  const leagues = board.leagues.map((league) => leagueTable(board, league, at));
  return h("section", { class: "verdicts" }, leagues, quiet(board.method));
}
