// Plots, as SVG. Inputs span from subnormals to infinity and NaN, so an axis ranks its values and is not to scale.

/** @import { BoundedCurve, Child, Plot } from "./types.js" */

import { h, svg } from "./dom.js";
import { required } from "./required.js";
import { ulpText } from "./units.js";
import { count, counted } from "./widgets.js";

/**
 * @typedef {object} Axis
 * @property {(value: number) => number} place
 * @property {number[]} ticks
 * @property {(value: number) => string} text
 */

const BOX = { width: 520, height: 210, left: 70, right: 494, top: 12, bottom: 180 };
/** @type {Record<string, number>} */
const SPECIALS = { nan: NaN, inf: Infinity, "-inf": -Infinity };

/** @param {string} text numbers between spaces */
const wordsOf = (text) => text.split(" ").filter(Boolean);

/** @param {string} word */
const parsed = (word) => SPECIALS[word] ?? Number(word);

/** @param {number} value */
function tickText(value, digits = 3) {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "NaN" : value > 0 ? "∞" : "−∞";
  const plain = value === 0 || (Math.abs(value) >= 1e-3 && Math.abs(value) < 1e5);
  const text = plain
    ? String(Number.isInteger(value) ? value : Number(value.toPrecision(digits)))
    : value.toExponential(1);
  return text.replace("+", "").replace(/^-/, "−");
}

/** @type {(values: number[], from: number, to: number, tickCount: number) => Axis} */
function rankedAxis(values, from, to, tickCount) {
  const sorted = [...new Set(values)].sort((a, b) => Number(Number.isNaN(a)) - Number(Number.isNaN(b)) || a - b);
  const last = sorted.length - 1;
  const places = new Map(sorted.map((value, rank) => [value, from + (to - from) * (last ? rank / last : 0.5)]));
  // Counted from the end, so that NaN, which sorts last, always has its label.
  const step = Math.ceil(last / (tickCount - 1)) || 1;
  const ticks = sorted.filter((_, rank) => (last - rank) % step === 0);
  const digits = new Set(ticks.map((value) => tickText(value))).size < ticks.length ? 6 : 3;
  return { place: (value) => required(places.get(value)), ticks, text: (value) => tickText(value, digits) };
}

/** @type {(caption: string, height: number, ...marks: Child[]) => HTMLElement} */
function figure(caption, height, ...marks) {
  const image = svg("svg", { viewBox: `0 0 ${BOX.width} ${height}`, role: "img", "aria-label": caption }, marks);
  return h("figure", {}, image, h("figcaption", {}, caption));
}

/** @type {(x: Axis, y: Axis) => Child} */
const axes = (x, y) => [
  y.ticks.map((value) => [
    svg("line", { class: "rule", x1: BOX.left - 6, x2: BOX.right + 6, y1: y.place(value), y2: y.place(value) }),
    svg("text", { x: BOX.left - 10, y: y.place(value) + 4, "text-anchor": "end" }, y.text(value)),
  ]),
  x.ticks.map((value) =>
    svg("text", { x: x.place(value), y: BOX.bottom + 22, "text-anchor": "middle" }, x.text(value)),
  ),
];

/** @param {Plot} plot Its wrong points come last, and only they have an expected value. */
function samplesOf(plot) {
  const [inputs, actual, expected] = [wordsOf(plot.at), wordsOf(plot.actual), wordsOf(plot.expected)];
  const firstWrong = inputs.length - expected.length;
  return inputs.map((input, place) => {
    const [got, meant] = [required(actual[place]), expected[place - firstWrong]];
    const verdict = meant === undefined ? "" : meant === got ? ", wrong in later digits" : `, not ${meant}`;
    const words = `${input} gives ${got}${verdict} (to six digits)`;
    return { input: parsed(input), got: parsed(got), meant: parsed(meant ?? got), wrong: meant !== undefined, words };
  });
}

/**
 * @param {Plot} plot
 * @param {string} output
 */
export function answersPlot(plot, output) {
  const samples = samplesOf(plot);
  const inputs = samples.map(({ input }) => input);
  const values = samples.flatMap(({ got, meant }) => [got, meant]);
  const [x, y] = [rankedAxis(inputs, BOX.left, BOX.right, 7), rankedAxis(values, BOX.bottom, BOX.top, 6)];
  const trace = samples
    .filter(({ input, meant }) => !Number.isNaN(input) && !Number.isNaN(meant))
    .sort((a, b) => x.place(a.input) - x.place(b.input))
    .map(({ input, meant }) => `${x.place(input)},${y.place(meant)}`);
  const marks = samples.map(({ wrong, words, ...sample }) => {
    const [cx, got, meant] = [x.place(sample.input), y.place(sample.got), y.place(sample.meant)];
    return svg(
      "g",
      {},
      svg("title", {}, words),
      wrong && svg("line", { class: "miss", x1: cx, x2: cx, y1: meant, y2: got }),
      svg("circle", { class: wrong ? "meant" : "right", cx, cy: meant, r: wrong ? 4 : 3 }),
      wrong && svg("path", { class: "wrong", d: `M${cx - 4} ${got - 4}l8 8m0 -8l-8 8` }),
    );
  });
  const subject = `${output} over ${plot.input || "the index"}`;
  const caption = `${subject}, sampled, in order and not to scale: ● not wrong, ✕ wrong, ○ expected.`;
  return figure(caption, BOX.height, axes(x, y), svg("polyline", { class: "trace", points: trace.join(" ") }), marks);
}

/** @param {Plot} plot */
export function spreadPlot(plot) {
  const counts = wordsOf(plot.spread).map(Number);
  const most = Math.max(...counts);
  const width = (BOX.right - BOX.left) / counts.length;
  /** @param {number} stretch */
  const start = (stretch) => Math.ceil((stretch * plot.size) / counts.length);
  const bars = counts.map((wrong, stretch) => {
    const height = wrong ? 8 + (22 * wrong) / most : 3;
    const shape = { x: BOX.left + stretch * width, y: 34 - height, width: width - 1.5, height };
    const words = `${count(start(stretch))} to ${count(start(stretch + 1) - 1)}: ${count(wrong)} wrong`;
    return svg("rect", { class: wrong ? "hit" : "clear", ...shape }, svg("title", {}, words));
  });
  const ends = [
    svg("text", { x: BOX.left, y: 50 }, "0"),
    svg("text", { x: BOX.right, y: 50, "text-anchor": "end" }, count(plot.size - 1)),
  ];
  return figure(`Where the wrong ones lie among the ${counted(plot.size, "element")}, flattened.`, 56, bars, ends);
}

/**
 * @param {BoundedCurve} curve
 * @param {string} unit of the errors
 * @param {BoundedCurve[]} peers the curves that this one is compared with, and shares its axes with
 */
export function errorPlot(curve, unit, peers = [curve]) {
  const points = peers.flat();
  const inputs = points.map(([input]) => input);
  const x = rankedAxis(inputs, BOX.left, BOX.right, 7);
  /** @param {number} ulps */
  const height = (ulps) => Math.min(Math.log2(1 + ulps), 64);
  const top = Math.max(
    1,
    ...points.map(([, ulps, bound]) => Math.ceil(Math.min(Math.log2(Math.max(ulps, bound || 0)), 64))),
  );
  const step = Math.ceil(top / 4);
  const powers = Array.from({ length: Math.floor(top / step) + 1 }, (_, n) => 2 ** (top - n * step));
  /** @param {number} ulps */
  const place = (ulps) => BOX.bottom - ((BOX.bottom - BOX.top) * height(ulps)) / height(2 ** top);
  const y = { place, ticks: [...powers.filter((power) => BOX.bottom - place(power) > 14), 0], text: ulpText };
  const marks = curve.map(([input, ulps, bound]) => {
    const [cx, cy] = [x.place(input), place(ulps)];
    const words = svg(
      "title",
      {},
      `${ulpText(ulps)} ${unit} at ${tickText(input)}, where the bound is ${ulpText(bound)}`,
    );
    return [
      svg("line", { class: "stem", x1: cx, x2: cx, y1: BOX.bottom, y2: cy }),
      svg("circle", { class: ulps > bound ? "error past" : "error", cx, cy, r: 3 }, words),
    ];
  });
  const bounded = curve.filter(([, , bound]) => bound > 0);
  const bounds = new Set(bounded.map(([, , bound]) => bound));
  const line = bounded.map(([input, , bound]) => `${x.place(input)},${place(bound)}`);
  const ends = [bounded[0], bounded.at(-1)].map((point) => place(point?.[2] ?? 0));
  const trace = [`${BOX.left - 6},${ends[0]}`, ...line, `${BOX.right + 6},${ends[1]}`].join(" ");
  const which = bounds.size > 1 ? "the bound at each point" : `the bound, ${ulpText([...bounds][0] ?? 0)}`;
  return figure(
    `Worst error in ${unit} over the first input, in order and not to scale.${bounds.size ? ` The dashed line is ${which}.` : ""}`,
    BOX.height,
    axes(x, y),
    bounds.size > 0 && svg("polyline", { class: "bound", points: trace }),
    marks,
  );
}
