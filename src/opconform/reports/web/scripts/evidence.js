// The card that shows what one backend made of one case.

/** @import { Accuracy, Backend, BoundedCurve, Leeway, ReadingUsed, Result, Swept } from "./types.js" */

import { link } from "./address.js";
import { baselineOfCase } from "./baseline.js";
import { rerunCommand } from "./commands.js";
import { findingOf, idOf, meaningOf, opOf, run, specOf, stateOf, toneOf } from "./data.js";
import { h } from "./dom.js";
import { answersPlot, errorPlot, spreadPlot } from "./plots.js";
import { errorText, ulpText, unitMeanings, unitOf } from "./units.js";
import { assignments, badge, count, counted, quiet, table } from "./widgets.js";

/**
 * @param {Swept} sweep
 * @param {string} unit
 */
function sweepDetail({ inputs, failing, ranges = [], nans, worst_ulps: worst, worst_input: input }, unit) {
  /** @param {string} text */
  const rangeCell = (text) => h("td", { class: "mono" }, text);
  const rows = ranges.map((range) =>
    h("tr", {}, [range.first.text, range.last.text, count(range.count)].map(rangeCell)),
  );
  const where = input && worst ? `, at ${input.text}` : "";
  const apart = nans ? `, apart from ${count(nans)} where the output or the answer is NaN` : "";
  const error = worst !== undefined && ` The worst error is ${ulpText(worst)} ${unit}${where}${apart}.`;
  return [
    h("p", {}, `Swept ${counted(inputs, "input")}, of which ${count(failing)} fail.`, error),
    rows.length > 0 && table("", ["From", "To", "Failing inputs"], rows),
  ];
}

/** @param {Result} result */
export function mismatchDetail({ mismatch, elements = 0 }) {
  if (!mismatch) return null;
  const { plot, output } = mismatch;
  const wrong = mismatch.whole_tensor
    ? `${counted(mismatch.count, "element")} beyond the typical error, which the plots mark as wrong`
    : counted(mismatch.count, "wrong element");
  const total = counted(elements, run.phrases.elements);
  return [
    h("p", {}, `${output} has ${wrong}. The case has ${total}.`),
    plot && plot.size > 1 && [plot.at ? answersPlot(plot, output) : null, spreadPlot(plot)],
    !plot &&
      run.abridged &&
      quiet("A run this large keeps plots for a few cases of each finding. Run this one again to see its own."),
  ];
}

/** @param {Accuracy} accuracy */
function accuracyDetail(accuracy) {
  const { worst, bound, curve = [], other_bounds: others } = accuracy;
  const bounds = new Map(others);
  /** @type {BoundedCurve} */
  const points = curve.map(([input, error]) => [input, error, bounds.get(input) ?? Number.parseFloat(bound)]);
  const given = worst && assignments(worst);
  const where = worst && [
    given ? [", where ", h("code", {}, given), " gives "] : ", where it gives ",
    h("code", {}, worst.actual.text),
  ];
  return [
    h("h4", {}, "Accuracy"),
    h("p", {}, `The worst error is ${errorText(accuracy)}`, where, `. The bound, by this suite's policy: ${bound}.`),
    unitOf(bound) !== "ULP" && unitMeanings([bound]),
    points.length > 1 && errorPlot(points, unitOf(bound)),
  ];
}

/**
 * @param {string} op
 * @param {ReadingUsed} used
 */
function readingDetail(op, used) {
  const name = `${used.corner}/${used.reading}`;
  const example = h("code", {}, `${assignments(used) || "It"} gives ${used.actual}`);
  return quiet(h("span", { class: "tag" }, name), " ", example, ". ", meaningOf(op, name));
}

/** @param {Leeway} leeway */
const leewayDetail = (leeway) =>
  leeway.actual !== leeway.nominal &&
  quiet(
    "Several answers are allowed. Furthest from the oracle's own: ",
    h("code", {}, `${assignments(leeway) || leeway.place} gives ${leeway.actual}`),
    ", for ",
    h("code", {}, leeway.nominal),
    ".",
  );

/** @param {Result} result */
function passSentence({ elements }) {
  if (!elements) return "The dtype and the shape are right, and there is no element.";
  return `It has ${counted(elements, run.phrases.elements)}, and none is wrong.`;
}

/**
 * @param {Backend} backend
 * @param {number} number
 * @param {Result} result
 */
export function answerCard(backend, number, result) {
  const [op, state, finding] = [opOf(number), stateOf(backend, number), findingOf(backend, number)];
  const standIn = backend.reads_onnx && result.program && specOf(op).exported_as;
  return h(
    "article",
    { class: `card edged ${toneOf(state)}` },
    h("div", { class: "row spread" }, h("h3", {}, backend.backend), badge(state)),
    finding && h("p", {}, h("a", { href: link("finding", { finding: finding.name }) }, finding.sentence)),
    state === "pass" && !result.sweep && h("p", {}, passSentence(result)),
    result.retried && quiet(`It ran alone after ${result.retried}`),
    result.message && h("pre", {}, result.message),
    result.sweep ? sweepDetail(result.sweep, unitOf(result.accuracy?.bound ?? "")) : mismatchDetail(result),
    result.leeway && leewayDetail(result.leeway),
    baselineOfCase(backend, number),
    result.accuracy && accuracyDetail(result.accuracy),
    result.readings && [h("h4", {}, "Readings that it needed"), result.readings.map((used) => readingDetail(op, used))],
    result.stdout !== undefined && [h("h4", {}, "What it printed"), h("pre", {}, result.stdout)],
    result.mapping && [h("h4", {}, "Mapping"), h("pre", {}, result.mapping)],
    standIn && quiet(`It reads ONNX, so it ran ${standIn} in place of ${op}.`),
    toneOf(state) !== "unsupported" && [h("h4", {}, "Run it again"), rerunCommand(backend, idOf(number))],
  );
}
