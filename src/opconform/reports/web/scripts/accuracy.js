// The worst measured error, op by dtype by backend, and its course over the input.

/** @import { Address, Curve, ErrorDetail, MeasuredError } from "./types.js" */

import { link } from "./address.js";
import { errorDetails, run } from "./data.js";
import { h } from "./dom.js";
import { grid, opGroups } from "./grid.js";
import { errorPlot } from "./plots.js";
import { chosenBackends, matchesSearch } from "./selection.js";
import { assignments, cell, empty, errorText, facts, legend, quiet, SIGNS, ulpText, unitOf } from "./widgets.js";

/** @param {MeasuredError} measured */
const toneOfError = (measured) => (measured.failed ? "fail" : "pass");

/** @param {MeasuredError} measured */
const errorWords = (measured) => `${SIGNS[toneOfError(measured)]} ${ulpText(measured.worst_ulps)}`;

/** @param {MeasuredError | undefined} measured */
function errorCell(measured) {
  if (!measured) return cell("none", SIGNS.none);
  const { op, dtype, backend, bound } = measured;
  const label = `${op} ${dtype} on ${backend}: ${errorText(measured)}. Bound: ${bound}`;
  return cell(toneOfError(measured), errorWords(measured), { href: link("error", { op, dtype }), label });
}

/** @param {Address} at */
export function accuracyView(at) {
  const chosen = run.accuracy.filter(
    ({ op, dtype }) => (!at.op || op === at.op) && (!at.dtype || dtype === at.dtype) && matchesSearch(at, op, dtype),
  );
  const dtypes = run.dtypes.filter((dtype) => chosen.some((measured) => measured.dtype === dtype));
  const backends = chosenBackends(at);
  const byOp = Map.groupBy(chosen, (measured) => measured.op);
  const groups = opGroups([...byOp.keys()], backends, (op, { backend }) => {
    const own = byOp.get(op)?.filter((measured) => measured.backend === backend);
    return dtypes.map((dtype) => errorCell(own?.find((measured) => measured.dtype === dtype)));
  });
  return [
    h("h1", {}, backends.length === 1 ? `Accuracy of ${backends[0]?.backend}` : "Accuracy"),
    quiet(
      `The worst error, pass or fail, in ULP. For long sums it is in units of roundoff, as a cell's bound says. ${run.phrases.tolerancePolicy} `,
      "A large error can pass where a bound has an absolute floor.",
    ),
    legend({ pass: "within the bound", fail: "some values are not allowed", none: "not measured" }),
    groups.length ? grid(dtypes, groups) : empty(),
  ];
}

/**
 * @param {MeasuredError & ErrorDetail} measured
 * @param {Curve[]} peers the curves of all backends, which share their axes
 */
function errorCard(measured, peers) {
  const { backend, worst, bound, curve } = measured;
  const tone = toneOfError(measured);
  const error = h("span", { class: `badge ${tone}` }, `${errorWords(measured)} ${unitOf(bound)}`);
  return h(
    "article",
    { class: `card edged ${tone}` },
    h("div", { class: "row spread" }, h("h3", {}, backend), error),
    curve.length > 0 && errorPlot(curve, unitOf(bound), peers),
    facts([
      ["Bound", bound],
      ["Worst at", h("code", {}, assignments(worst.inputs) || `index [${worst.index.join(", ")}]`)],
      ["Expected", h("code", {}, worst.expected.map((allowed) => allowed.value.text).join(" or "))],
      ["Actual", h("code", {}, worst.actual.text)],
      ["Case", h("a", { class: "mono", href: link("case", { case: measured.case, backend }) }, measured.case)],
    ]),
  );
}

/** @param {Address} at */
export async function errorView(at) {
  const chosen = (await errorDetails()).filter(({ op, dtype }) => op === at.op && dtype === at.dtype);
  const curves = chosen.map(({ curve }) => curve);
  const cards = chosen.map((measured) => errorCard(measured, curves));
  return [
    h("p", { class: "screen-only" }, h("a", { href: link("accuracy") }, "← Accuracy")),
    h("h1", {}, `Error of ${at.op} in ${at.dtype}`),
    quiet(run.phrases.tolerancePolicy),
    cards.length ? h("section", { class: "cards wide" }, cards) : empty("No error was measured here."),
  ];
}
