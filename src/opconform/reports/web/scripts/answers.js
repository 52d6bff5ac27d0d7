// What the records tell of one backend's answer at one element.
//
// A result stores only its first few wrong elements. Any other value is known only if the element was not wrong there
// and a single value is allowed.

/** @import { Allowed, Mismatch, PlacedElement, Result, StoredNumber } from "./types.js" */

/**
 * @typedef {{ kind: "wrong", element: PlacedElement }
 *   | { kind: "not-wrong", value: StoredNumber | null }
 *   | { kind: "unknown" }} Answer
 */

/** @param {PlacedElement} element */
export const placeOf = ({ output, index, run }) => `${output}[${index.join(", ")}]${run ? ` on run ${run + 1}` : ""}`;

/** @type {(result: Result) => PlacedElement[]} */
export const wrongElements = ({ mismatch }) =>
  mismatch?.elements.map((element) => ({
    ...element,
    output: mismatch.output,
    typical: Boolean(mismatch.whole_tensor),
  })) ?? [];

/**
 * Whether a failing result's records show that this element is not among its wrong ones.
 * @param {Mismatch} mismatch
 * @param {PlacedElement} element
 */
function isCleared({ output, elements, count: wrong, plot, whole_tensor: wholeTensor }, element) {
  const [first] = elements;
  // A later run may never have happened, and another run may follow another reading.
  if (!first || wholeTensor || output !== element.output || first.run !== element.run) return false;
  const lead = element.index.map((at, axis) => at - (first.index[axis] ?? 0)).find(Boolean) ?? 0;
  if (lead < 0 || wrong === elements.length) return true;
  const [flat, ...otherAxes] = element.index;
  if (!plot || flat === undefined || otherAxes.length) return false;
  const stretches = plot.spread.split(" ");
  return stretches[Math.floor((flat * stretches.length) / plot.size)] === "0";
}

/** @param {string} reading as `corner/reading` */
const cornerOf = (reading) => reading.slice(0, reading.lastIndexOf("/"));

/**
 * The readings that a passing result followed throughout, of the corners in which a case must keep to one.
 * @param {Result} result
 * @param {string[]} held another backend's readings of those corners
 */
function readingsKept(result, held) {
  return held.flatMap((reading) => {
    const used = result.readings?.filter(({ corner }) => corner === cornerOf(reading)) ?? [];
    return used.length === 1 ? used.map(({ corner, reading: name }) => `${corner}/${name}`) : [];
  });
}

/**
 * @param {Allowed[]} answers
 * @param {string[]} kept readings
 */
function soleValue(answers, kept) {
  /** @param {string} reading */
  const ruledOut = (reading) => kept.some((own) => cornerOf(own) === cornerOf(reading) && own !== reading);
  const left = answers.filter(({ readings = [] }) => !readings.some(ruledOut));
  const value = left[0]?.value;
  return value && left.every((allowed) => !allowed.low && allowed.value.text === value.text) ? value : null;
}

/**
 * @param {Result} result of the backend that is asked about
 * @param {PlacedElement} element at which some backend was wrong
 * @param {string[]} held the readings to which that backend was held
 * @returns {Answer}
 */
export function answerAt(result, element, held) {
  const own = wrongElements(result).find((wrong) => placeOf(wrong) === placeOf(element));
  if (own) return { kind: "wrong", element: own };
  const allowed = element.all_allowed ?? [];
  if (result.outcome === "pass") return { kind: "not-wrong", value: soleValue(allowed, readingsKept(result, held)) };
  // A failing sweep may have left some of its inputs out.
  if (result.mismatch && !result.sweep && isCleared(result.mismatch, element)) {
    return { kind: "not-wrong", value: soleValue(allowed, result.mismatch.held_to ?? []) };
  }
  return { kind: "unknown" };
}
