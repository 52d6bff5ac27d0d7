// Divergences: legal, and a hazard for a model that moves between backends.

/** @import { Address, Corner, CornerAnswer } from "./types.js" */

import { link } from "./address.js";
import { run, specOf, stateOf } from "./data.js";
import { h } from "./dom.js";
import { matchesSearch } from "./selection.js";
import { aside, assignments, badge, counted, empty, errorText, quiet, table } from "./widgets.js";

/** @type {Record<string, string>} */
const GENERAL_CORNERS = {
  rounding: "Each answer is within the tolerance.",
  "zero-sign": "The sign of a zero is not judged.",
  "unspecified-value": "No reading tells these answers apart.",
};

/** @param {Corner} corner A spec may give a corner of its own the name of a general one, as Cast does. */
const isOfTheSpec = ({ op, name }) =>
  Object.keys(specOf(op).readings).some((reading) => reading.startsWith(`${name}/`));

/**
 * @param {Corner} corner
 * @param {CornerAnswer} answer
 * @param {string} sharedInputs those that the row's link shows
 */
function cornerAnswer({ op, name }, { readings, error, same_as: sameAs }, sharedInputs) {
  if (name === "rounding" && !readings.length && error) return [aside("at worst "), errorText(error)];
  if (!readings.length) {
    const same = sameAs.length > 0 && h("div", { class: "quiet" }, `same output as ${sameAs.join(", ")}`);
    return [aside(name === "zero-sign" ? "the spec's sign" : "not recorded"), same];
  }
  return readings.map(({ reading, inputs, actual }) => {
    const given = assignments(inputs);
    return [
      h("div", {}, h("b", { class: "mono" }, actual), given !== sharedInputs && h("code", {}, ` at ${given}`)),
      h("div", { class: "quiet", title: specOf(op).readings[`${name}/${reading}`] }, reading),
    ];
  });
}

/** @param {Corner} corner */
function cornerRow(corner) {
  const { op, name, cases, example, answers } = corner;
  const [shown] = Object.values(answers).flatMap((answer) => answer.readings);
  const inputs = shown ? assignments(shown.inputs) : "";
  const cells = run.backends.map((backend) => {
    const answer = answers[backend.backend];
    const content = answer ? cornerAnswer(corner, answer, inputs) : badge(stateOf(backend, run.cases.indexOf(example)));
    return h("td", { "data-title": backend.backend }, content);
  });
  return h(
    "tr",
    {},
    h(
      "td",
      {},
      h("b", {}, `${op}: ${name}`),
      !isOfTheSpec(corner) && h("div", { class: "quiet" }, GENERAL_CORNERS[name]),
      cases.length > 0 && h("a", { href: link("cases", { corner: `${op}/${name}` }) }, counted(cases.length, "case")),
    ),
    h("td", {}, h("a", { class: "mono", href: link("case", { case: example }) }, inputs || "a case")),
    cells,
  );
}

/** @param {Corner[]} corners */
const cornerTable = (corners) =>
  table("portability", ["Corner", "Example", ...run.backends.map(({ backend }) => backend)], corners.map(cornerRow));

/** @param {Address} at */
export function portabilityView(at) {
  const corners = run.corners.filter(({ op, name }) => (!at.op || op === at.op) && matchesSearch(at, op, name));
  const diverging = corners.filter(({ cases }) => cases.length);
  const others = corners.filter(({ cases }) => !cases.length);
  return [
    h("h1", {}, "Divergences"),
    quiet(
      "These backends pass the same case with different answers. Each is legal, and a model that moves between them ",
      "may change. A row shows one example: in other cases a backend may answer otherwise.",
    ),
    diverging.length
      ? cornerTable(diverging)
      : empty(run.backends.length < 2 ? "A divergence takes two backends." : "None."),
    others.length > 0 && [
      h("h2", {}, "Other readings taken"),
      quiet("The standard allows several answers here too, and no two backends of this run took different readings."),
      cornerTable(others),
    ],
  ];
}
