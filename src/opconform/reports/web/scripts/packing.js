// Undoes the compact forms in which the page holds its data. reports/packing.py describes each.

/** @import { Allowed, BoundedCurve, CaseResults, Curve, ErrorDetail, FindingDetail, Index, OutputElement } from "./types.js" */
/** @import { PackedAllowed, PackedElement, PackedError, PackedFindings, PackedIndex, PackedNumber } from "./types.js" */
/** @import { PackedResult, Pool, Result, State, StoredNumber } from "./types.js" */

import { required } from "./required.js";

/** @type {Record<string, [bytes: number, fraction: number, leastExponent: number]>} */
const FLOAT_FORMATS = { h: [2, 10, -14], b: [2, 7, -126], f: [4, 23, -126] };

/** @type {<Item>(pool: Pool<Item>) => (Item | undefined)[]} */
function unpooled([items, picks]) {
  let [seen, last] = [0, 0];
  return picks.map((pick) => {
    if (!pick) return undefined;
    last = pick === 1 ? seen++ : pick % 2 ? last - (pick - 1) / 2 : last + (pick - 2) / 2;
    return items[last];
  });
}

/** @param {number[]} numbers which hold steps, and then their sums */
function addUp(numbers) {
  for (let place = 1; place < numbers.length; place++) {
    numbers[place] = required(numbers[place]) + required(numbers[place - 1]);
  }
}

/** @type {(letter: string, text: string) => [bytes: number, bits: number | bigint]} */
function bitsOfText(letter, text) {
  const format = FLOAT_FORMATS[letter];
  if (format) {
    const [bytes, fraction, least] = format;
    const size = Math.abs(Number(text));
    const exponent = Math.max(Math.floor(Math.log2(size)), least);
    const magnitude = (exponent - least) * 2 ** fraction + Math.round(size * 2 ** (fraction - exponent));
    return [bytes, magnitude + (text.startsWith("-") ? 256 ** bytes / 2 : 0)];
  }
  if (letter === "d") return [8, required(new BigUint64Array(Float64Array.of(Number(text)).buffer)[0])];
  return [Number(letter), BigInt.asUintN(8 * Number(letter), BigInt(text))];
}

/** @type {(packed: PackedNumber) => StoredNumber} */
function unpackNumber(packed) {
  if (typeof packed !== "string") return { text: packed[0], bits: packed[1] };
  const text = packed.slice(1);
  const [bytes, bits] = bitsOfText(packed.charAt(0), text);
  return { text, bits: `0x${bits.toString(16).padStart(2 * bytes, "0")}` };
}

/** @type {(packed: PackedAllowed) => Allowed} */
const unpackAllowed = ([value, low, high, readings]) => ({
  value: unpackNumber(value),
  ...(low && { low: unpackNumber(low) }),
  ...(high && { high: unpackNumber(high) }),
  ...(readings && { readings }),
});

/** @type {(packed: PackedElement) => OutputElement} */
const unpackElement = ([run, index, inputs, expected, actual, ulps, all, omitted]) => ({
  run,
  index,
  inputs: Object.fromEntries(Object.entries(inputs).map(([name, number]) => [name, unpackNumber(number)])),
  expected: expected.map(unpackAllowed),
  actual: unpackNumber(actual),
  ...(typeof ulps === "number" && { ulps }),
  ...(all && { all_allowed: (all === true ? expected : all).map(unpackAllowed) }),
  ...(omitted !== undefined && { omitted }),
});

/** @type {(index: Pick<Index, "stateNames">, state: State) => string} In `Backend.states`. */
export const letterOf = ({ stateNames }, state) => String.fromCharCode("a".charCodeAt(0) + stateNames.indexOf(state));

/** @param {number[][]} axes */
const pointsOf = (axes) => axes[0]?.map((_, place) => axes.map((axis) => required(axis[place]))) ?? [];

/** @type {(packed: PackedResult) => Result} */
function unpackResult({ mismatch, plot, bound, worst_ulps: worstUlps = 0, course, ...plain }) {
  /** @type {Result} */
  const result = plain;
  if (mismatch) {
    const [output, count, elements, held, whole] = mismatch;
    const more = { held_to: held, whole_tensor: whole, ...(plot && { plot }) };
    result.mismatch = { output, count, elements: elements.map(unpackElement), ...more };
  }
  if (bound !== undefined) {
    const more = course && {
      worst: unpackElement(course[0]),
      curve: /** @type {Curve} */ (pointsOf(course[1])),
      other_bounds: course[2],
    };
    result.accuracy = { bound, worst_ulps: worstUlps, ...more };
  }
  return result;
}

/**
 * A chunk has a row for each result that `index` shows for its cases, case by case.
 * @type {(packed: unknown, index: Index, chunk: number) => (number: number) => CaseResults}
 */
export function unpackChunk(packed, { backends, cases, chunk: size, stateNames }, chunk) {
  const pools = Object.entries(/** @type {Record<string, Pool<unknown>>} */ (packed));
  const columns = pools.map(([name, pool]) => ({ name, values: unpooled(pool) }));
  const none = letterOf({ stateNames }, "none");
  /** @param {number} number */
  const answering = (number) => backends.filter(({ states }) => states[number] !== none);
  const firstRows = [
    0,
    ...cases.slice(chunk * size, (chunk + 1) * size).map((_, n) => answering(chunk * size + n).length),
  ];
  addUp(firstRows);
  return (number) => {
    /** @type {CaseResults} */
    const results = Array(1 + Math.max(...backends.map(({ column }) => column))).fill(null);
    let row = required(firstRows[number % size]);
    for (const { column } of answering(number)) {
      const fields = columns.flatMap(({ name, values }) => (values[row] === undefined ? [] : [[name, values[row]]]));
      results[column] = unpackResult(Object.fromEntries(fields));
      row++;
    }
    return results;
  };
}

/** @type {(packed: unknown) => FindingDetail[]} */
export function unpackFindings(packed) {
  const { details, ...pools } = /** @type {PackedFindings} */ (packed);
  const [lines, models] = [unpooled(pools.lines), unpooled(pools.models)];
  let end = 0;
  /** @param {number} count */
  function nextText(count) {
    end += count;
    return lines.slice(end - count, end).join("\n");
  }
  return details.map(([element, found], place) => {
    const [program = "", script = "", markdown = "", pinned] = found?.[1].map(nextText) ?? [];
    const files = { program, script, markdown, pinned: pinned || null, onnx: models[place] ?? null };
    return { element: element && unpackElement(element), reproduction: found && { elements: found[0], ...files } };
  });
}

/** @type {(packed: unknown) => ErrorDetail[]} */
export const unpackErrors = (packed) =>
  /** @type {PackedError[]} */ (packed).map((error) => ({
    ...error,
    worst: unpackElement(error.worst),
    curve: /** @type {BoundedCurve} */ (pointsOf(error.curve)),
  }));

/** @type {(packed: unknown) => Index} */
export function unpackIndex(packed) {
  const index = /** @type {PackedIndex} */ (packed);
  const { findings, corners, departures, entries } = index;
  const listing = [...findings, ...corners, ...corners.flatMap(({ taken }) => taken), ...departures, ...entries];
  for (const { cases } of listing) addUp(cases);
  for (const { terms } of findings) Object.values(terms).forEach(addUp);
  const tails = unpooled(index.cases[1]);
  return { ...index, cases: unpooled(index.cases[0]).map((head, number) => `${head}${tails[number]}`) };
}
