// The search. Each word must be found, in any letter case.

/** @import { Address, Backend, Finding } from "./types.js" */

import { groupOf, run } from "./data.js";

const SHORTEST_TAG = 3;

/** @param {Address} at */
const searchWords = (at) => (at.q ?? "").toLowerCase().split(/\s+/).filter(Boolean);

/** @type {(words: string[], texts: (string | null)[]) => string[]} */
function wordsLacking(words, texts) {
  const text = words.length ? texts.join(" ").toLowerCase() : "";
  return words.filter((word) => !text.includes(word));
}

/** @type {(at: Address, ...texts: string[]) => boolean} */
export const matchesSearch = (at, ...texts) => !wordsLacking(searchWords(at), texts).length;

/** @type {string[] | undefined} */
let foldedIds;

/** @type {(number: number, word: string) => boolean} */
function idHas(number, word) {
  foldedIds ??= run.cases.map((id) => id.toLowerCase());
  return Boolean(foldedIds[number]?.includes(word));
}

/**
 * Whether a name in the text starts with the word. So `float32` finds cases of that dtype, and not those whose cause is
 * `computed-in-float32`.
 * @type {(text: string, word: string) => boolean}
 */
const hasTag = (text, word) =>
  word.length >= SHORTEST_TAG &&
  ` ${text.toLowerCase()} ${text.toLowerCase().replaceAll("/", " ")}`.includes(` ${word}`);

/** @type {(finding: Finding, word: string) => number[]} */
const casesWithTerm = ({ terms }, word) =>
  Object.entries(terms).flatMap(([term, cases]) => (hasTag(term, word) ? cases : []));

/** @param {Finding} finding */
const tagsOf = ({ label, cause, outcome, basis, reach }) =>
  [label.words, cause ?? "unexplained", outcome, basis, reach].join(" ");

/** @type {(words: string[], tagged: (word: string) => number[]) => (number: number) => boolean} */
function caseTest(words, tagged) {
  const tests = words.map((word) => ({ word, cases: new Set(tagged(word)) }));
  return (number) => tests.every(({ word, cases }) => cases.has(number) || idHas(number, word));
}

/**
 * A case is found by its id, by the labels and cause of its finding, by a NaN or an infinity at a wrong element, and by
 * the readings that were taken in it.
 * @param {Address} at
 * @param {Backend[]} backends
 */
export function caseSearch(at, backends) {
  const names = new Set(backends.map(({ backend }) => backend));
  const findings = run.findings.filter(({ backend }) => names.has(backend));
  return caseTest(searchWords(at), (word) => [
    ...findings.flatMap((finding) => (hasTag(tagsOf(finding), word) ? finding.cases : casesWithTerm(finding, word))),
    ...run.corners.flatMap(({ name, taken }) =>
      taken.flatMap(({ backend, reading, cases }) =>
        names.has(backend) && hasTag(`${name}/${reading}`, word) ? cases : [],
      ),
    ),
  ]);
}

/**
 * Words that the texts lack may all be in one of the cases.
 * @param {Address} at
 * @param {string[]} texts
 * @param {number[][]} caseLists
 * @param {(word: string) => number[]} tagged
 */
export function matchesSearchOrCase(at, texts, caseLists, tagged = () => []) {
  const lacking = wordsLacking(searchWords(at), texts);
  const test = caseTest(lacking, tagged);
  return !lacking.length || caseLists.some((cases) => cases.some(test));
}

/** @param {Finding} finding */
const shownTexts = (finding) => {
  const { backend, op, sentence, happened, extent, where } = finding;
  return [backend, op, sentence, happened, extent, where, tagsOf(finding), groupOf(finding).title];
};

/** @type {(at: Address, finding: Finding) => boolean} */
export const findingMatches = (at, finding) =>
  matchesSearchOrCase(
    at,
    [...shownTexts(finding), ...finding.evidence, finding.known ? "known" : ""],
    [finding.cases],
    (word) => casesWithTerm(finding, word),
  );

/** @type {(at: Address, finding: Finding) => boolean} Whether a reader of its card sees why it was found. */
export const matchShows = (at, finding) => matchesSearch(at, ...shownTexts(finding));
