// Op by dtype by backend.

/** @import { Address, Backend, Tone } from "./types.js" */

import { link } from "./address.js";
import { dtypeOf, opOf, run, stateOf, toneOf } from "./data.js";
import { h } from "./dom.js";
import { grid, opGroups } from "./grid.js";
import { chosenBackends, chosenCases } from "./selection.js";
import { cell, count, empty, legend, quiet, SIGNS } from "./widgets.js";

/** @type {[Tone | "allowed", string][]} */
const TALLY_WORDS = [
  ["pass", "passed"],
  ["fail", "failed"],
  ["known", "known failures"],
  ["unjudged", "unjudged"],
  ["unsupported", "unsupported"],
  ["allowed", "allowed refusals"],
  ["not-run", "not run"],
];
/** @type {Tone[]} The first that any of its cases has is what a cell shows. */
const CELL_TONES = ["fail", "not-run", "known", "pass", "unjudged"];

/**
 * @param {Address} at
 * @param {Backend} backend
 * @param {string} op
 * @param {string} dtype
 * @param {number[]} numbers of the cases
 */
function matrixCell(at, backend, op, dtype, numbers = []) {
  const kinds = Map.groupBy(numbers, (number) => {
    const state = stateOf(backend, number);
    return state === "allowed" ? state : toneOf(state);
  });
  /** @param {Tone | "allowed"} kind */
  const tally = (kind) => count(kinds.get(kind)?.length ?? 0);
  const counts = TALLY_WORDS.filter(([kind]) => kinds.has(kind)).map(([kind, words]) => `${tally(kind)} ${words}`);
  if (!counts.length) return cell("none", SIGNS.none);
  const shown = CELL_TONES.find((kind) => kinds.has(kind)) ?? "unsupported";
  const tone = shown === "pass" && (kinds.has("unsupported") || kinds.has("unjudged")) ? "partial" : shown;
  return cell(tone, shown === "unsupported" ? SIGNS[tone] : `${SIGNS[tone]} ${tally(shown)}`, {
    href: link("cases", { q: at.q, backend: backend.backend, op, dtype, outcome: at.outcome }),
    label: `${op} ${dtype} on ${backend.backend}: ${counts.join(", ")}`,
  });
}

/** @param {Address} at */
export function matrixView(at) {
  const numbers = chosenCases(at);
  const occurring = new Set(numbers.map(dtypeOf));
  const dtypes = run.dtypes.filter((dtype) => occurring.has(dtype));
  const backends = chosenBackends(at);
  const byOp = Map.groupBy(numbers, opOf);
  const groups = opGroups([...byOp.keys()], backends, (op, backend) => {
    const byDtype = Map.groupBy(byOp.get(op) ?? [], dtypeOf);
    return dtypes.map((dtype) => matrixCell(at, backend, op, dtype, byDtype.get(dtype)));
  });
  const someUnjudged = run.backends.some(({ total }) => total.unjudged);
  return [
    h("h1", {}, backends.length === 1 ? `Matrix of ${backends[0]?.backend}` : "Matrix"),
    legend({
      pass: "passed",
      partial: `passed, and others unsupported${someUnjudged ? " or unjudged" : ""}`,
      fail: "failed",
      known: run.baseline !== null && "known failures",
      unjudged: someUnjudged && "unjudged",
      unsupported: "unsupported",
      "not-run": "not run",
      none: "no case",
    }),
    groups.length ? grid(dtypes, groups) : empty(),
    quiet("A cell counts the cases that its sign stands for, and leads to all. The arrow keys move between cells."),
    run.notes.map((note) => quiet(note)),
  ];
}
