// Divergences: legal, and a hazard for a model that moves between backends.

import { link } from "./address.js";
import { run, specOf, stateOf, usable } from "./data.js";
import { h } from "./dom.js";
import { matchesSearch } from "./selection.js";
import { assignments, badge, counted, empty, quiet, table, ulpText } from "./widgets.js";

const GENERAL_CORNERS = {
  rounding: "Each answer is within the tolerance.",
  "zero-sign": "The sign of a zero is not judged.",
  "unspecified-value": "No reading tells these answers apart.",
};

function cornerAnswer(corner, answer, sharedInputs) {
  if (corner.name === "rounding") return `${ulpText(answer.ulps)} ULP`;
  if (!answer.readings.length) {
    const plain = corner.name === "zero-sign" ? "the spec's sign" : `output ${answer.digest?.slice(0, 6)}`;
    return h("span", { class: "quiet" }, plain);
  }
  return answer.readings.map(({ reading, inputs, actual }) => [
    h("div", {}, h("b", { class: "mono" }, actual), assignments(inputs) !== sharedInputs && h("code", {}, ` at ${assignments(inputs)}`)),
    h("div", { class: "quiet", title: specOf(corner.op).readings[`${corner.name}/${reading}`] }, reading),
  ]);
}

function cornerRow(corner) {
  const { op, name, cases, example, answers } = corner;
  const shown = Object.values(answers).find((answer) => answer.readings.length)?.readings[0];
  const inputs = shown ? assignments(shown.inputs) : "";
  const answerOf = (backend) =>
    backend.backend in answers
      ? cornerAnswer(corner, answers[backend.backend], inputs)
      : badge(stateOf(backend, run.cases.indexOf(example)));
  return h(
    "tr",
    {},
    h(
      "td",
      {},
      h("b", {}, `${op}: ${name}`),
      h("div", { class: "quiet" }, GENERAL_CORNERS[name]),
      cases.length > 0 && h("a", { href: link("cases", { corner: `${op}/${name}` }) }, counted(cases.length, "case")),
    ),
    h("td", {}, h("a", { class: "mono", href: link("case", { case: example }) }, inputs || "a case")),
    usable.map((backend) => h("td", { "data-title": backend.backend }, answerOf(backend))),
  );
}

export function portabilityView(at) {
  const corners = run.corners.filter((each) => (!at.op || each.op === at.op) && matchesSearch(at, each.op, each.name));
  const titles = ["Corner", "Example", ...usable.map((backend) => backend.backend)];
  const listing = (rows) => table("portability", titles, h("tbody", {}, rows.map(cornerRow)));
  const diverging = corners.filter((each) => each.cases.length);
  const others = corners.filter((each) => !each.cases.length);
  return [
    h("h1", {}, "Divergences"),
    quiet("These backends pass the same case with different answers. Each is legal, and a model that moves between them may change."),
    diverging.length ? listing(diverging) : empty(usable.length < 2 ? "A divergence takes two backends." : "None."),
    others.length > 0 && [
      h("h2", {}, "Other readings taken"),
      quiet("The standard allows several answers here too, and no two backends of this run were seen to differ."),
      listing(others),
    ],
  ];
}
