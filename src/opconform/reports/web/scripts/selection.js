// Applies the address's filters.

/** @import { Address, State, Tone } from "./types.js" */

import { dtypeOf, findingNamed, opOf, run, statePlace, toneOf } from "./data.js";
import { required } from "./required.js";

/** @param {Address} at */
const searchWords = (at) => (at.q ?? "").toLowerCase().split(/\s+/).filter(Boolean);

/**
 * @param {Address} at
 * @param {...string} texts
 */
export function matchesSearch(at, ...texts) {
  const text = texts.join(" ").toLowerCase();
  return searchWords(at).every((word) => text.includes(word));
}

/** @param {Address} at */
export const chosenBackends = (at) => run.backends.filter(({ backend }) => !at.backend || backend === at.backend);

/**
 * The finding, corner or departure to whose cases the address is narrowed.
 * @param {Address} at
 */
export function subsetOf(at) {
  if (at.finding) {
    const finding = findingNamed(at.finding);
    return { title: finding?.sentence ?? at.finding, cases: finding?.cases ?? [] };
  }
  if (at.corner) {
    const corner = run.corners.find(({ op, name }) => `${op}/${name}` === at.corner);
    return { title: `Divergences at ${at.corner}`, cases: corner?.cases ?? [] };
  }
  if (at.departure) {
    const departure = run.departures[Number(at.departure) - 1];
    return { title: departure?.message ?? at.departure, cases: departure?.cases ?? [] };
  }
  return null;
}

const foldedIds = run.cases.map((id) => id.toLowerCase());

/** @type {(state: State, wanted: string | undefined) => boolean} */
const hasOutcome = (state, wanted) =>
  wanted ? state === wanted || toneOf(state) === wanted || (wanted === "fail" && state === "known") : state !== "none";

/**
 * The numbers of the cases that pass every filter, on at least one of the chosen backends.
 * @param {Address} at
 */
export function chosenCases(at) {
  const words = searchWords(at);
  const backends = chosenBackends(at);
  const wanted = run.stateNames.map((state) => hasOutcome(state, at.outcome));
  return (subsetOf(at)?.cases ?? [...run.cases.keys()]).filter(
    (number) =>
      (!at.op || opOf(number) === at.op) &&
      (!at.dtype || dtypeOf(number) === at.dtype) &&
      backends.some((backend) => wanted[statePlace(backend, number)]) &&
      words.every((word) => foldedIds[number]?.includes(word)),
  );
}

/** @type {Record<Tone, number>} */
const URGENCY = { fail: 0, "not-run": 1, known: 2, unjudged: 3, pass: 4, unsupported: 5, none: 6 };

/**
 * The chosen cases in the order in which they are listed and stepped through: failures first.
 * @param {Address} at
 */
export function listedCases(at) {
  const backends = chosenBackends(at);
  /** @type {number[][]} */
  const ranks = Object.keys(URGENCY).map(() => []);
  const urgency = run.stateNames.map((state) => URGENCY[toneOf(state)]);
  for (const number of chosenCases(at)) {
    let rank = URGENCY.none;
    for (const backend of backends) rank = Math.min(rank, required(urgency[statePlace(backend, number)]));
    required(ranks[rank]).push(number);
  }
  return ranks.flat();
}
