// Applies the address's filters.

/** @import { Address, Finding, State, Tone } from "./types.js" */

import { dtypeOf, findingNamed, groupOf, opOf, run, siblingsOf, statePlace, toneOf } from "./data.js";
import { required } from "./required.js";
import { caseSearch, findingMatches } from "./search.js";

/** @param {Address} at */
export const chosenBackends = (at) => run.backends.filter(({ backend }) => !at.backend || backend === at.backend);

/**
 * The finding, group, corner or departure to whose cases the address is narrowed.
 * @param {Address} at
 */
export function subsetOf(at) {
  if (at.finding) {
    const finding = findingNamed(at.finding);
    return { title: finding?.sentence ?? at.finding, cases: finding?.cases ?? [] };
  }
  if (at.group) {
    const member = findingNamed(at.group);
    const cases = member ? siblingsOf(member).flatMap((finding) => finding.cases) : [];
    return { title: member ? groupOf(member).title : at.group, cases };
  }
  if (at.corner) {
    const corner = run.corners.find(({ op, name }) => `${op}/${name}` === at.corner);
    if (!at.reading) return { title: `Backends differ at ${at.corner}.`, cases: corner?.cases ?? [] };
    const taken = corner?.taken.find(({ backend, reading }) => backend === at.backend && reading === at.reading);
    return { title: `${at.backend} takes the reading ${at.reading} at ${at.corner}.`, cases: taken?.cases ?? [] };
  }
  if (at.departure) {
    const departure = run.departures[Number(at.departure) - 1];
    return { title: departure?.message ?? at.departure, cases: departure?.cases ?? [] };
  }
  return null;
}

/** @type {Partial<Record<State, string>>} The choice of the outcome filter that takes in a state, beside its tone. */
const WIDER_OUTCOME = { known: "fail", allowed: "refused" };

/** @type {(state: State, wanted: string | undefined) => boolean} */
export const hasOutcome = (state, wanted) =>
  wanted ? [state, toneOf(state), WIDER_OUTCOME[state]].includes(wanted) : state !== "none";

/**
 * The numbers of the cases that pass every filter, on at least one of the chosen backends.
 * @param {Address} at
 */
export function chosenCases(at) {
  const backends = chosenBackends(at);
  const isFound = caseSearch(at, backends);
  const wanted = run.stateNames.map((state) => hasOutcome(state, at.outcome));
  return (subsetOf(at)?.cases ?? [...run.cases.keys()]).filter(
    (number) =>
      (!at.op || opOf(number) === at.op) &&
      (!at.dtype || dtypeOf(number) === at.dtype) &&
      backends.some((backend) => wanted[statePlace(backend, number)]) &&
      isFound(number),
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

/** @type {(finding: Finding, op: string) => boolean} One that was traced from graphs is named by the ops at fault. */
const isOfOp = (finding, op) => finding.op.split("+").includes(op) || finding.cases.some((n) => opOf(n) === op);

/** @param {Finding[]} members of a group, the worst first */
const harmRank = ([lead]) => (lead?.known ? Infinity : Object.keys(run.kinds).indexOf(lead?.kind ?? ""));

/**
 * For each group, its findings that pass the filters. The groups are in the order of the harm that those do.
 * @param {Address} at
 */
export function chosenGroups(at) {
  const findings = run.findings.filter(
    (finding) =>
      (!at.backend || finding.backend === at.backend) &&
      (!at.harm || finding.kind === at.harm) &&
      (!at.op || isOfOp(finding, at.op)) &&
      (!at.dtype || finding.cases.some((number) => dtypeOf(number) === at.dtype)) &&
      findingMatches(at, finding),
  );
  return [...Map.groupBy(findings, ({ group }) => group).values()].sort((a, b) => harmRank(a) - harmRank(b) || 0);
}

/** @param {unknown[]} backends More than fit side by side with all that a view can say of each. */
export const areMany = (backends) => backends.length > 6;
