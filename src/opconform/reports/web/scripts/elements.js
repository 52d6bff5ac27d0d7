// Every backend's answer for one element, side by side.

/** @import { Allowed, Backend, CaseResults, Child, PlacedElement, Result, StoredNumber } from "./types.js" */

import { answerAt, placeOf, wrongElements } from "./answers.js";
import { run, stateOf } from "./data.js";
import { h } from "./dom.js";
import { required } from "./required.js";
import { ulpText } from "./units.js";
import { aside, assignments, badge, count, table } from "./widgets.js";

const COLUMNS = ["Decimal", "Bits", "ULP distance"];
const WITHOUT_OUTPUT = ["unsupported", "not-run", "error", "crash", "timeout"];

export const ELEMENTS_NOTE =
  "A run records only the first few wrong elements. Another value is shown only where the records leave no other.";

/**
 * The digits that differ from `other` are marked.
 * @param {StoredNumber} number
 * @param {StoredNumber | undefined} other
 */
function markedBits({ bits }, other) {
  if (other?.bits.length !== bits.length) return bits;
  return [...bits].map((digit, place) => (digit === other.bits[place] ? digit : h("mark", {}, digit)));
}

/** @type {(style: string, title: string, values: Child[], remark: Child) => HTMLElement} */
function answerRow(style, title, values, remark) {
  const cells = COLUMNS.map((column, place) => h("td", { class: "mono", "data-title": column }, values[place]));
  return h("tr", { class: style }, h("th", { scope: "row" }, title), cells, h("td", {}, remark));
}

/** @type {(allowed: Allowed, form: keyof StoredNumber) => string} */
const allowedText = ({ value, low, high }, form) => (low && high ? `${low[form]} to ${high[form]}` : value[form]);

/**
 * The answers that the backend which was wrong here could have given, then those of the readings that it did not follow.
 * @param {PlacedElement} element
 */
function expectedRows({ expected, typical, all_allowed: all = [] }) {
  const own = new Set(expected.map((allowed) => allowedText(allowed, "text")));
  const byText = Map.groupBy([...expected, ...all], (allowed) => allowedText(allowed, "text"));
  return [...byText].map(([text, alike], place) => {
    const title = !own.has(text) ? "By other readings" : place ? "or" : typical ? "Typical" : "Expected";
    const readings = new Set(byText.size > 1 ? alike.flatMap((allowed) => allowed.readings ?? []) : []);
    const bits = allowedText(required(alike[0]), "bits");
    return answerRow("expected", title, [text, bits], aside([...readings].join(", ")));
  });
}

/**
 * The sign of a zero and the payload of a NaN are not judged, so a pass does not tell them.
 * @param {StoredNumber} value the only one allowed
 */
function deducedCells({ text, bits }) {
  if (text === "nan") return [text, aside("any NaN"), ""];
  return /^-?0\.0$/.test(text) ? ["±0.0", aside("either zero"), "0"] : [text, bits, "0"];
}

/**
 * @param {Backend} backend
 * @param {number} number
 * @param {Result} result
 * @param {PlacedElement} element
 * @param {string[]} held
 */
function backendRow(backend, number, result, element, held) {
  const answer = answerAt(result, element, held);
  const outcome = badge(stateOf(backend, number));
  if (answer.kind === "wrong") {
    const { actual, expected, ulps, typical } = answer.element;
    const distance = ulps === undefined ? aside("none") : ulps < 1e15 ? count(ulps) : ulpText(ulps);
    const text = h("b", { class: !typical && "toned fail" }, actual.text);
    const remark = typical ? aside("the output fails as a whole, and this one is within its bound") : outcome;
    return answerRow("", backend.backend, [text, markedBits(actual, expected[0]?.value), distance], remark);
  }
  // A badge beside an element reads as a verdict on it, so a case that is wrong elsewhere gets words.
  const isWrong = result.outcome.startsWith("wrong");
  if (answer.kind === "unknown") {
    const words = WITHOUT_OUTPUT.includes(result.outcome) ? "no answer recorded" : "not recorded";
    const remark = isWrong ? aside(`the case is ${result.outcome}, and this element may be right`) : outcome;
    return answerRow("", backend.backend, [aside(words)], remark);
  }
  const values = answer.value ? deducedCells(answer.value) : [aside("not recorded")];
  return answerRow("", backend.backend, values, isWrong ? aside("wrong elsewhere, not here") : outcome);
}

/**
 * A table for each backend's first wrong element, starting with the backend `first`, and tables for the further ones.
 * @param {number} number
 * @param {CaseResults} results
 * @param {string | undefined} first
 */
export function elementTables(number, results, first) {
  const answering = run.backends.flatMap((backend) => {
    const result = results[backend.column];
    return result ? [{ backend, result }] : [];
  });
  const lists = answering
    .toSorted((a, b) => Number(b.backend.backend === first) - Number(a.backend.backend === first))
    .map(({ result }) => wrongElements(result).map((element) => ({ element, held: result.mismatch?.held_to ?? [] })));
  /** @type {Set<string>} */
  const shown = new Set();
  /** @param {{ element: PlacedElement, held: string[] }} wrong */
  function tableIfNew({ element, held }) {
    if (shown.has(placeOf(element))) return [];
    shown.add(placeOf(element));
    const rows = answering.map(({ backend, result }) => backendRow(backend, number, result, element, held));
    const given = assignments(element);
    const caption = [h("b", { class: "mono" }, placeOf(element)), given && [" where ", h("code", {}, given)]];
    return [table("elements", ["", ...COLUMNS, ""], [expectedRows(element), rows], caption)];
  }
  const leading = lists.flatMap((list) => list.slice(0, 1)).flatMap(tableIfNew);
  return { leading, further: lists.flat().flatMap(tableIfNew) };
}
