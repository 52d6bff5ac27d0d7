// A checked model: the verdict on it as a whole, and its errors along the graph, each of which leads to its node.

/** @import { Address, CheckedModel, Child, ModelErrors, ModelRun } from "./types.js" */

import { link } from "./address.js";
import { idOf } from "./data.js";
import { h, svg } from "./dom.js";
import { required } from "./required.js";
import { count, SIGNS } from "./widgets.js";

const GRAPH_BOX = { width: 1100, height: 250, left: 58, right: 1086, top: 14, bottom: 196, exact: 216 };
const INFINITE = 1e30;
const MOST_DECADES = 14;
/** @type {[string, string, string][]} A tone, a sign and its meaning. */
const GRAPH_KEY = [
  ["", "▬", "what rounding explains up to a node"],
  ["pass", "●", "the node's own error"],
  ["known", "◇", "the error of the model up to there"],
  ["fail", "✕", "at fault"],
];

/** @param {number | null | undefined} share */
function shareText(share) {
  if (share === null || share === undefined) return "not measured";
  return share >= INFINITE ? "∞" : share ? share.toExponential(1).replace("+", "") : "0";
}

/** @param {number[]} shares A logarithmic axis for them, with a row of its own for 0. */
function shareAxis(shares) {
  const decades = shares.filter((share) => share > 0 && share < INFINITE).map(Math.log10);
  const top = Math.min(Math.ceil(decades.reduce((a, b) => Math.max(a, b), decades[0] ?? -6)), 3);
  const least = Math.floor(decades.reduce((a, b) => Math.min(a, b), top - 2));
  const bottom = Math.max(least, top - MOST_DECADES);
  /** @param {number} share */
  function place(share) {
    const height = Math.min(Math.max((Math.log10(share) - bottom) / (top - bottom), 0), 1);
    return share ? GRAPH_BOX.bottom - height * (GRAPH_BOX.bottom - GRAPH_BOX.top) : GRAPH_BOX.exact;
  }
  const step = Math.ceil((top - bottom) / 7);
  const powers = Array.from({ length: Math.floor((top - bottom) / step) + 1 }, (_, n) => top - n * step);
  const ticks = [...powers.map((power) => ({ y: place(10 ** power), text: `1e${power}` })), { y: place(0), text: "0" }];
  const marks = ticks.map(({ y, text }) => [
    svg("line", { class: "rule", x1: GRAPH_BOX.left, x2: GRAPH_BOX.right, y1: y, y2: y }),
    svg("text", { x: GRAPH_BOX.left - 8, y: y + 4, "text-anchor": "end" }, text),
  ]);
  return { place, marks };
}

/**
 * @param {CheckedModel} model
 * @param {ModelRun} modelRun
 * @param {ModelErrors} errors
 */
function graphPlot({ names, ops }, { cases, spreads }, { backend, own, along, blamed }) {
  const y = shareAxis([...spreads, ...own.map(Number), ...along.map(([, share]) => share)]);
  const width = (GRAPH_BOX.right - GRAPH_BOX.left) / names.length;
  /** @param {number} node */
  const x = (node) => GRAPH_BOX.left + (node + 0.5) * width;
  // The nodes that work out shapes are exact, and would cut the band to pieces.
  const band = spreads.flatMap((share, node) => (share ? [{ at: x(node), height: y.place(share) }] : []));
  const edge = band.flatMap(({ at, height }) => [`${at - width / 2},${height}`, `${at + width / 2},${height}`]);
  const feet = [(band.at(-1)?.at ?? 0) + width / 2, (band[0]?.at ?? 0) - width / 2];
  const culprits = new Map(blamed);
  const nodes = names.map((name, node) => {
    const [number, share] = [culprits.get(node) ?? cases[node], own[node]];
    const [cx, cy] = [x(node), y.place(share ?? 0)];
    const words = `${name} (${ops[node]}): own error ${shareText(share)}, rounding ${shareText(spreads[node])}`;
    const column = { x: cx - width / 2, y: GRAPH_BOX.top, width, height: GRAPH_BOX.exact + 6 - GRAPH_BOX.top };
    const radius = Math.min(Math.max(width / 2, 1.6), 4);
    return svg(
      "a",
      { href: typeof number === "number" && link("case", { case: idOf(number), backend }), tabindex: -1 },
      svg("title", {}, words),
      svg("rect", { class: "column", ...column }),
      culprits.has(node)
        ? svg("path", { class: "wrong", d: `M${cx - 5} ${cy - 5}l10 10m0 -10l-10 10` })
        : share !== null && svg("circle", { class: "own", cx, cy, r: radius }),
    );
  });
  const gathered = along.map(([node, share]) =>
    svg(
      "path",
      { class: "gathered", d: `M${x(node)} ${y.place(share) - 6}l6 6l-6 6l-6 -6z` },
      svg("title", {}, `up to ${required(names[node])}: ${shareText(share)}`),
    ),
  );
  const label = `${backend}: error over the size of each node's output, in the order of the nodes`;
  const key = GRAPH_KEY.map(([tone, sign, words]) =>
    h("span", { class: "key" }, h("b", { class: tone }, sign), ` ${words}`),
  );
  const image = svg(
    "svg",
    { viewBox: `0 0 ${GRAPH_BOX.width} ${GRAPH_BOX.height}`, role: "group", "aria-label": label },
    y.marks,
    svg("polygon", { class: "spread", points: [...edge, ...feet.map((at) => `${at},${GRAPH_BOX.bottom}`)].join(" ") }),
    // The marks of a culprit are wider than its column, and must be on top to be clicked.
    nodes.filter((_, node) => !culprits.has(node)),
    nodes.filter((_, node) => culprits.has(node)),
    gathered,
    svg("text", { x: GRAPH_BOX.left, y: GRAPH_BOX.height - 8 }, "node 1"),
    svg("text", { x: GRAPH_BOX.right, y: GRAPH_BOX.height - 8, "text-anchor": "end" }, `node ${count(names.length)}`),
  );
  return h("figure", { class: "along" }, image, h("figcaption", {}, key));
}

/** @type {(model: CheckedModel, at: Address) => Child} */
export function modelSection(model, at) {
  const plots = model.inputs.flatMap((modelRun, number) =>
    modelRun.backends
      .filter(({ backend }) => model.names.length && (!at.backend || backend === at.backend))
      .map((errors) => {
        const title = `${errors.backend}${model.inputs.length > 1 ? `, inputs ${number + 1}` : ""}`;
        return h("article", { class: "card" }, h("h3", {}, title), graphPlot(model, modelRun, errors));
      }),
  );
  return [
    h("h2", {}, "The model as a whole"),
    model.wholes.map(({ tone, words }) => h("p", { class: `card edged ${tone}` }, `${SIGNS[tone]} ${words}`)),
    plots.length > 0 && [
      h("h2", {}, "Error along the graph"),
      h("p", { class: "quiet" }, "Root mean square, over the size of each node's output. A click leads to the node."),
      plots,
    ],
  ];
}
