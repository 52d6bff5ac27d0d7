// The worst measured error, op by dtype by backend, and its course over the input.

/** @import { Address, BoundedCurve, ErrorDetail, MeasuredError } from "./types.js" */

import { FILTERS, link, only } from "./address.js";
import { errorDetails, run } from "./data.js";
import { h } from "./dom.js";
import { grid, opGroups } from "./grid.js";
import { errorPlot } from "./plots.js";
import { matchesSearch } from "./search.js";
import { chosenBackends } from "./selection.js";
import { errorText, ulpText, unitMeanings, unitOf } from "./units.js";
import { assignments, cell, count, counted, empty, facts, howMany, legend, quiet, SIGNS, upLink } from "./widgets.js";

/** @param {MeasuredError} measured */
const toneOfError = ({ reason }) => (reason ? "fail" : "pass");

/** @type {(measured: MeasuredError) => [string, string]} What matters most, and what qualifies it. */
function errorLines(measured) {
  const { reason, bound_ulps: bound } = measured;
  const figure = errorText(measured);
  if (reason && !measured.past_bound) return [`${SIGNS.fail} ${reason.words}`, `measured: ${figure}`];
  return [`${SIGNS[toneOfError(measured)]} ${figure}`, `bound ${ulpText(bound)}`];
}

/** @type {(at: Address, measured: MeasuredError | undefined) => HTMLElement} */
function errorCell(at, measured) {
  if (!measured) return cell("none", SIGNS.none);
  const { op, dtype, backend, bound, reason } = measured;
  const [first, second] = errorLines(measured);
  return cell(toneOfError(measured), [first, h("small", {}, second)], {
    href: link("error", { of: `${op}/${dtype}`, ...only(at, FILTERS) }),
    label: `${op} ${dtype} on ${backend}: ${errorText(measured)}. Bound: ${bound}. ${reason?.meaning ?? ""}`.trim(),
  });
}

/** @param {Address} at */
export function accuracyView(at) {
  const chosen = run.accuracy.filter(
    ({ op, dtype, backend, bound, reason, case: id }) =>
      (!at.op || op === at.op) &&
      (!at.dtype || dtype === at.dtype) &&
      (!at.backend || backend === at.backend) &&
      matchesSearch(at, backend, id, op, dtype, bound, reason?.words ?? ""),
  );
  const dtypes = run.dtypes.filter((dtype) => chosen.some((measured) => measured.dtype === dtype));
  const backends = chosenBackends(at);
  const byOp = Map.groupBy(chosen, (measured) => measured.op);
  const groups = opGroups([...byOp.keys()], backends, (op, { backend }) => {
    const own = byOp.get(op)?.filter((measured) => measured.backend === backend);
    return dtypes.map((dtype) =>
      errorCell(
        at,
        own?.find((measured) => measured.dtype === dtype),
      ),
    );
  });
  return [
    h("h1", {}, backends.length === 1 ? `Accuracy of ${backends[0]?.backend}` : "Accuracy"),
    quiet(`The worst error of each approximate op, in the unit of its bound. ${run.phrases.tolerancePolicy}`),
    unitMeanings(chosen.map(({ bound }) => bound)),
    howMany(chosen.length, run.accuracy.length, "measurement"),
    legend({ pass: "no wrong value", fail: "some values are wrong", none: "not measured" }),
    groups.length ? grid(dtypes, groups, 150, 220) : empty(),
  ];
}

/** @param {MeasuredError & ErrorDetail} measured */
function failureWords({ reason, failure, backend, past_bound: isPast }) {
  if (!(reason && failure)) return null;
  const href = link("case", { case: failure.case, backend });
  return [
    h("p", {}, `Wrong values in ${counted(failure.count, "case")}. ${reason.meaning}`),
    !isPast && quiet("Such as ", h("a", { class: "mono", href }, failure.case), ": ", h("code", {}, failure.happened)),
  ];
}

/**
 * @param {MeasuredError & ErrorDetail} measured
 * @param {BoundedCurve[]} peers the curves of the backends with which it shares its axes
 */
function errorCard(measured, peers) {
  const { backend, worst, bound, curve, plain_ulps: plain } = measured;
  const tone = toneOfError(measured);
  const isScaled = unitOf(bound) !== "ULP" && plain !== null;
  const steps = plain !== null && (plain < 1e6 ? count(plain) : ulpText(plain));
  return h(
    "article",
    { class: `card edged ${tone}` },
    h(
      "div",
      { class: "row spread" },
      h("h3", {}, backend),
      h("span", { class: `badge ${tone}` }, errorLines(measured)[0]),
    ),
    failureWords(measured),
    curve.length > 0 && errorPlot(curve, unitOf(bound), peers),
    facts([
      [
        "Worst error",
        [errorText(measured), isScaled && `. That answer is ${steps} plain ULP from the rounded result.`],
      ],
      ["Bound", bound],
      ["At", h("code", {}, assignments(worst) || `index [${worst.index.join(", ")}]`)],
      ["Expected", h("code", {}, worst.expected.map((allowed) => allowed.value.text).join(" or "))],
      ["Actual", h("code", {}, worst.actual.text)],
      ["Case", h("a", { class: "mono", href: link("case", { case: measured.case, backend }) }, measured.case)],
    ]),
  );
}

/** @param {Address} at */
export async function errorView(at) {
  const chosen = (await errorDetails()).filter(({ op, dtype }) => `${op}/${dtype}` === at.of);
  const byUnit = Map.groupBy(chosen, ({ bound }) => unitOf(bound));
  const cards = chosen.map((own) => errorCard(own, byUnit.get(unitOf(own.bound))?.map(({ curve }) => curve) ?? []));
  return [
    h("p", { class: "screen-only" }, upLink(link("accuracy", only(at, FILTERS)), "Accuracy")),
    h("h1", {}, `Error of ${(at.of ?? "").replace(/\/(?=[^/]*$)/, " in ")}`),
    quiet(run.phrases.tolerancePolicy),
    unitMeanings(chosen.map(({ bound }) => bound)),
    cards.length ? h("section", { class: "cards wide" }, cards) : empty("No error was measured here."),
  ];
}
