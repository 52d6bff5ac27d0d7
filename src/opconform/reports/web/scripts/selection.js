// Applies the address's filters.

import { dtypeOf, opOf, run, statePlace, toneOf, usable } from "./data.js";

const wordsOf = (at) => (at.q ?? "").toLowerCase().split(/\s+/).filter(Boolean);

export function matchesSearch(at, ...texts) {
  const text = texts.join(" ").toLowerCase();
  return wordsOf(at).every((word) => text.includes(word));
}

export const chosenBackends = (at) => usable.filter((backend) => !at.backend || backend.backend === at.backend);

// The finding, corner or departure to whose cases the address is narrowed.
export function subsetOf(at) {
  if (at.finding) {
    const finding = run.findings.find((each) => each.name === at.finding);
    return { title: finding?.sentence ?? at.finding, cases: finding?.cases ?? [] };
  }
  if (at.corner) {
    const corner = run.corners.find((each) => `${each.op}/${each.name}` === at.corner);
    return { title: `Divergences at ${at.corner}`, cases: corner?.cases ?? [] };
  }
  if (at.departure) {
    const departure = run.departures[at.departure - 1];
    return { title: departure?.message ?? at.departure, cases: departure?.cases ?? [] };
  }
  return null;
}

const foldedIds = run.cases.map((id) => id.toLowerCase());

const hasOutcome = (state, wanted) =>
  wanted ? state === wanted || toneOf(state) === wanted || (wanted === "fail" && state === "known") : state !== "none";

// The numbers of the cases that pass every filter, on at least one of the chosen backends.
export function chosenCases(at) {
  const words = wordsOf(at);
  const backends = chosenBackends(at);
  const wanted = run.stateNames.map((state) => hasOutcome(state, at.outcome));
  return (subsetOf(at)?.cases ?? [...run.cases.keys()]).filter(
    (number) =>
      (!at.op || opOf(number) === at.op) &&
      (!at.dtype || dtypeOf(number) === at.dtype) &&
      backends.some((backend) => wanted[statePlace(backend, number)]) &&
      words.every((word) => foldedIds[number].includes(word)),
  );
}

const URGENCY = { fail: 0, "not-run": 1, known: 2, pass: 3, unsupported: 4, none: 5 };

// The order in which cases are listed and stepped through: failures first.
export function listedCases(at) {
  const backends = chosenBackends(at);
  const ranks = Object.keys(URGENCY).map(() => []);
  const urgency = run.stateNames.map((state) => URGENCY[toneOf(state)]);
  for (const number of chosenCases(at)) {
    let rank = URGENCY.none;
    for (const backend of backends) rank = Math.min(rank, urgency[statePlace(backend, number)]);
    ranks[rank].push(number);
  }
  return ranks.flat();
}
