// The worst measured error, op by dtype by backend, and its course over the input.

import { link } from "./address.js";
import { errorDetails, run } from "./data.js";
import { h } from "./dom.js";
import { grid, opGroups } from "./grid.js";
import { errorPlot } from "./plots.js";
import { chosenBackends, matchesSearch } from "./selection.js";
import { SIGNS, assignments, cell, empty, facts, legend, quiet, ulpText } from "./widgets.js";

const toneOfError = (measured) => (measured.failed ? "fail" : "pass");
const errorWords = (measured) => `${SIGNS[toneOfError(measured)]} ${ulpText(measured.worst_ulps)}`;

function errorCell(measured) {
  if (!measured) return cell("none", SIGNS.none);
  const { op, dtype, backend, bound } = measured;
  const label = `${op} ${dtype} on ${backend}: ${ulpText(measured.worst_ulps)} ULP. Bound: ${bound}`;
  return cell(toneOfError(measured), errorWords(measured), link("error", { op, dtype }), label);
}

export function accuracyView(at) {
  const rows = run.accuracy.filter(
    (each) => (!at.op || each.op === at.op) && (!at.dtype || each.dtype === at.dtype) && matchesSearch(at, each.op, each.dtype),
  );
  const dtypes = run.dtypes.filter((dtype) => rows.some((each) => each.dtype === dtype));
  const backends = chosenBackends(at).map((each) => each.backend);
  const byOp = Map.groupBy(rows, (each) => each.op);
  const cells = (op, backend) =>
    dtypes.map((dtype) => errorCell(byOp.get(op).find((each) => each.backend === backend && each.dtype === dtype)));
  const groups = opGroups([...byOp.keys()], backends, cells);
  return [
    h("h1", {}, backends.length === 1 ? `Accuracy of ${backends[0]}` : "Accuracy"),
    quiet(`The worst error in ULP, pass or fail. ${run.tolerancePolicy} A large error can pass where a bound has an absolute floor.`),
    legend([
      ["pass", "within the bound"],
      ["fail", "some values are not allowed"],
      ["none", "not measured"],
    ]),
    groups.length ? grid(dtypes, groups) : empty(),
  ];
}

export async function errorView(at) {
  const rows = (await errorDetails()).filter((each) => each.op === at.op && each.dtype === at.dtype);
  const card = (measured) => {
    const { backend, worst, bound, curve } = measured;
    const tone = toneOfError(measured);
    return h(
      "article",
      { class: `card edged ${tone}` },
      h("div", { class: "row spread" }, h("h3", {}, backend), h("span", { class: `badge ${tone}` }, `${errorWords(measured)} ULP`)),
      curve.length > 0 && errorPlot(curve, rows.map((each) => each.curve)),
      facts([
        ["Bound", bound],
        ["Worst at", h("code", {}, assignments(worst.inputs))],
        ["Expected", h("code", {}, worst.expected.map((allowed) => allowed.value.text).join(" or "))],
        ["Actual", h("code", {}, worst.actual.text)],
        ["Case", h("a", { class: "mono", href: link("case", { case: measured.case, backend }) }, measured.case)],
      ]),
    );
  };
  return [
    h("p", { class: "screen-only" }, h("a", { href: link("accuracy") }, "← Accuracy")),
    h("h1", {}, `Error of ${at.op} in ${at.dtype}`),
    quiet(run.tolerancePolicy),
    rows.length ? h("section", { class: "cards wide" }, rows.map(card)) : empty("No error was measured here."),
  ];
}
