// Plots, as SVG. Inputs span from subnormals to infinity and NaN, so an axis ranks its values and is not to scale.

import { h, svg } from "./dom.js";
import { count, counted, ulpText } from "./widgets.js";

const BOX = { width: 520, height: 210, left: 70, right: 494, top: 12, bottom: 180 };
const SPECIALS = { nan: NaN, inf: Infinity, "-inf": -Infinity };

const parsed = (text) => text.split(" ").filter(Boolean).map((word) => (word in SPECIALS ? SPECIALS[word] : Number(word)));

function tickText(value) {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "NaN" : value > 0 ? "∞" : "−∞";
  const plain = value === 0 || (Math.abs(value) >= 1e-3 && Math.abs(value) < 1e5);
  const text = plain ? String(Number.isInteger(value) ? value : Number(value.toPrecision(3))) : value.toExponential(1);
  return text.replace("+", "").replace(/^-/, "−");
}

function rankedAxis(values, from, to, tickCount) {
  const sorted = [...new Set(values)].sort((a, b) => Number.isNaN(a) - Number.isNaN(b) || a - b);
  const last = sorted.length - 1;
  const places = new Map(sorted.map((value, rank) => [value, from + (to - from) * (last ? rank / last : 0.5)]));
  // Counted from the end, so that NaN, which sorts last, always has its label.
  const step = Math.ceil(last / (tickCount - 1)) || 1;
  const ticks = sorted.filter((_, rank) => (last - rank) % step === 0);
  return { place: (value) => places.get(value), ticks, text: tickText };
}

function figure(caption, height, ...marks) {
  const image = svg("svg", { viewBox: `0 0 ${BOX.width} ${height}`, role: "img", "aria-label": caption }, marks);
  return h("figure", {}, image, h("figcaption", {}, caption));
}

const axes = (x, y) => [
  y.ticks.map((value) => [
    svg("line", { class: "rule", x1: BOX.left - 6, x2: BOX.right + 6, y1: y.place(value), y2: y.place(value) }),
    svg("text", { x: BOX.left - 10, y: y.place(value) + 4, "text-anchor": "end" }, y.text(value)),
  ]),
  x.ticks.map((value) => svg("text", { x: x.place(value), y: BOX.bottom + 22, "text-anchor": "middle" }, x.text(value))),
];

export function answersPlot(plot, output) {
  const [inputs, actual, expected] = [plot.at, plot.actual, plot.expected].map(parsed);
  const right = inputs.length - expected.length;
  const x = rankedAxis(inputs, BOX.left, BOX.right, 7);
  const y = rankedAxis([...actual, ...expected], BOX.bottom, BOX.top, 6);
  const points = inputs.map((input, n) => ({
    input,
    cx: x.place(input),
    got: y.place(actual[n]),
    meant: y.place(n < right ? actual[n] : expected[n - right]),
    wrong: n >= right,
    words: `${tickText(input)} gives ${tickText(actual[n])}${n < right ? "" : `, not ${tickText(expected[n - right])}`}`,
  }));
  const trace = points
    .filter(({ input, meant }) => !Number.isNaN(input) && meant !== y.place(NaN))
    .sort((a, b) => a.cx - b.cx)
    .map(({ cx, meant }) => `${cx},${meant}`);
  const marks = points.map(({ cx, got, meant, wrong, words }) =>
    svg(
      "g",
      {},
      svg("title", {}, words),
      wrong && svg("line", { class: "miss", x1: cx, x2: cx, y1: meant, y2: got }),
      svg("circle", { class: wrong ? "meant" : "right", cx, cy: meant, r: wrong ? 4 : 3 }),
      wrong && svg("path", { class: "wrong", d: `M${cx - 4} ${got - 4}l8 8m0 -8l-8 8` }),
    ),
  );
  const caption = `${output} over ${plot.input || "the index"}, sampled, in order and not to scale: ● right, ✕ wrong, ○ expected.`;
  return figure(caption, BOX.height, axes(x, y), svg("polyline", { class: "trace", points: trace.join(" ") }), marks);
}

export function spreadPlot(plot) {
  const counts = parsed(plot.spread);
  const most = Math.max(...counts);
  const width = (BOX.right - BOX.left) / counts.length;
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

// `peers` are the curves that this one is compared with, and shares its axes with.
export function errorPlot(curve, peers = [curve]) {
  const all = peers.flat();
  const x = rankedAxis(all.map(([input]) => input), BOX.left, BOX.right, 7);
  const height = (ulps) => Math.min(Math.log2(1 + ulps), 64);
  const top = Math.max(1, ...all.map(([, ulps]) => Math.ceil(Math.min(Math.log2(ulps), 64))));
  const step = Math.ceil(top / 4);
  const powers = Array.from({ length: Math.floor(top / step) + 1 }, (_, n) => 2 ** (top - n * step));
  const place = (ulps) => BOX.bottom - ((BOX.bottom - BOX.top) * height(ulps)) / height(2 ** top);
  const y = { place, ticks: [...powers.filter((each) => BOX.bottom - place(each) > 14), 0], text: ulpText };
  const marks = curve.map(([input, ulps]) => {
    const [cx, cy] = [x.place(input), place(ulps)];
    const words = svg("title", {}, `${ulpText(ulps)} ULP at ${tickText(input)}`);
    return [
      svg("line", { class: "stem", x1: cx, x2: cx, y1: BOX.bottom, y2: cy }),
      svg("circle", { class: "error", cx, cy, r: 3 }, words),
    ];
  });
  return figure("Worst error in ULP over the first input, in order and not to scale.", BOX.height, axes(x, y), marks);
}
